"""Ending long work at a clean point when ctrl+c, `kill` or a closed terminal asks for it."""

import contextlib
import signal
import sys
from collections.abc import Callable, Iterator

import typer

from dosadi_tui.cli.progress import progress_bar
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


def tell(text: str) -> None:
    """One line on standard error, if that is still there."""
    with contextlib.suppress(OSError):
        print(printable(text), file=sys.stderr)
