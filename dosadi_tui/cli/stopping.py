"""Long work and its terminal: stopping at a clean point, and outliving whoever was reading."""

import contextlib
import errno
import os
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

import typer

from dosadi_tui.cli.progress import progress_bar
from sim.core.errors import StorageError
from sim.core.files import reason
from sim.core.text import printable


class Stop:
    def __init__(self) -> None:
        self.signal = 0

    def asked(self) -> bool:
        return bool(self.signal)

    def exit_if_asked(self) -> None:
        """With the code that a shell gives a program ended by that signal."""
        if self.signal:
            raise typer.Exit(128 + self.signal)


@contextlib.contextmanager
def stop_on_signals() -> Iterator[Stop]:
    """Inside, a signal only sets a flag, so that a second ctrl+c cannot spoil a save."""
    stop = Stop()

    def note(number: int, _frame: object) -> None:
        stop.signal = number

    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under `nohup`
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, note) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextlib.contextmanager
def lasting_bar(label: str, total: float, unit: str) -> Iterator[Callable[[float], None]]:
    """A progress bar whose terminal may close without taking the work with it."""
    stack = contextlib.ExitStack()
    draw = stack.enter_context(progress_bar(label, total, unit))

    def show(done: float) -> None:
        with contextlib.suppress(OSError):
            draw(done)

    try:
        yield show
    finally:
        with contextlib.suppress(OSError):
            stack.close()


@contextlib.contextmanager
def results_to_stdout() -> Iterator[None]:
    """A reader who has left, such as `head` or a closed terminal, is no error. A full disk is."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        _give_up(sys.stdout)
        if error.errno not in (errno.EPIPE, errno.EIO):
            raise StorageError(f"Cannot print the results: {reason(error)}.") from None


def tell(text: str) -> None:
    """One line on standard error, if that is still there."""
    try:
        print(printable(text), file=sys.stderr)
    except OSError:
        _give_up(sys.stderr)


def _give_up(stream: TextIO) -> None:
    """Or Python would try what is left in its buffer once more at exit, and change the code."""
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
