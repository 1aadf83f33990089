"""`dosadi stop`: autosave a live run, and end it."""

import contextlib
from typing import Annotated

import typer

from dosadi_tui.cli import options
from dosadi_tui.cli.output import tell
from dosadi_tui.client import runs
from dosadi_tui.protocol.lifecycle import Stop
from sim.core.errors import StorageError

Run = Annotated[
    str,
    typer.Argument(
        metavar="RUN",
        help="Its name, as `dosadi ps` lists it.",
        autocompletion=options.complete_run,
    ),
]
Force = Annotated[bool, typer.Option("--force", help="End it even if it cannot be autosaved.")]


def command(run: Run, force: Force = False) -> None:
    """Autosave a live run, and end it."""
    entry = runs.find_run(run)
    connection, _ = runs.join(entry)
    with contextlib.closing(connection):
        connection.be_patient()  # A large colony takes a while to save.
        try:
            kept_in = connection.ask(Stop(force))
        except StorageError as error:
            raise StorageError(
                f"{entry.name} goes on, since it could not be saved. {error} "
                "To end it anyway, add --force."
            ) from None
        last_words = connection.wait_for_end()
    tell(f"Stopped {entry.name}. It is saved as {kept_in}" if kept_in else last_words)
