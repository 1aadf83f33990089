"""Stopping long work at a clean point."""

import contextlib
import signal
from collections.abc import Iterator

import typer

from sim.core.signals import ENDING_SIGNALS


class Interruption:
    def __init__(self) -> None:
        self.signal = 0

    def asked(self) -> bool:
        return bool(self.signal)

    def exit_if_asked(self) -> None:
        """Exit if a signal has come, with the code that a shell gives a program ended by it."""
        if self.signal:
            raise typer.Exit(128 + self.signal)


@contextlib.contextmanager
def stop_on_signals() -> Iterator[Interruption]:
    """Inside, a signal only sets a flag, so that a second ctrl+c cannot spoil a save."""
    stop = Interruption()

    def note(number: int, _frame: object) -> None:
        stop.signal = number

    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    numbers = [each for each in ENDING_SIGNALS if each != signal.SIGHUP or not under_nohup]
    before = {number: signal.signal(number, note) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
