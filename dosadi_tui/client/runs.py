"""Finding a live run by its name or by a folder of its own, and connecting to it."""

import contextlib
import getpass
import os
from collections.abc import Sequence
from pathlib import Path

from dosadi_tui.client.connection import Connection
from dosadi_tui.protocol import registry
from dosadi_tui.protocol.lifecycle import Hello, RunStatus, version
from dosadi_tui.protocol.registry import Card
from dosadi_tui.protocol.wire import RunEndedError, WorkerGoneError
from sim.core.errors import DosadiError, InputError, quote, suggest
from sim.core.files import user_path

PATIENCE_SECONDS = 10.0


def find_run(word: str | None) -> Card:
    """The live run of that name or folder. With no `word`, the only one that there is."""
    cards = registry.live_runs()
    names = [card.name for card in cards]
    found = cards if word is None else runs_meant_by(word, cards)
    if len(found) == 1:
        return found[0]
    if found:
        raise several(found)
    if word is None or not cards:
        raise DosadiError("No run is live. Start one with: dosadi start")
    raise DosadiError(f"No live run is called {quote(word, 200)}. {suggest(word, names)}")


def runs_meant_by(word: str, cards: Sequence[Card]) -> list[Card]:
    """By name, else by any folder that it has logged in, else by its saves folder."""
    real = Path(os.path.realpath(user_path(word)))
    saves = str(real.parent if real.name == "runs" else real)
    return (
        [card for card in cards if card.name == word]
        or [card for card in cards if str(real) in card.folders]
        or [card for card in cards if card.saves in (saves, str(real))]
    )


def several(cards: Sequence[Card]) -> InputError:
    names = ", ".join(card.name for card in cards)
    return InputError(f"{len(cards)} runs are live. Name one: {names}")


def join(
    card: Card, name: str = "", *, read_only: bool = False, patience: float | None = None
) -> tuple[Connection, RunStatus]:
    """Raises `DosadiError` unless the run answers in time. Nothing has been asked of it then."""
    patience = patience or PATIENCE_SECONDS
    hello = Hello(version(), name or user_name(), read_only, os.path.realpath("."))
    try:
        with contextlib.ExitStack() as unless_joined:
            connection = Connection(registry.connect(registry.folder(), card.name, patience))
            unless_joined.callback(connection.close)
            status = connection.ask(hello)
            unless_joined.pop_all()
    except (TimeoutError, BlockingIOError):
        raise DosadiError(
            f"The run {card.name} (process {card.pid}) did not answer in {patience:g} s. "
            "Nothing was changed."
        ) from None
    except (OSError, WorkerGoneError):
        raise RunEndedError(f"The run {card.name} has just ended. Nothing was changed.") from None
    return connection, status


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "operator"
