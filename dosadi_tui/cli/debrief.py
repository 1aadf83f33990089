"""`dosadi debrief`: how a run went, and what each decision was worth."""

import contextlib
import json
import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import attrs
import typer

from dosadi_tui.cli import options
from dosadi_tui.cli.output import tell
from dosadi_tui.cli.progress import progress_bar
from dosadi_tui.cli.values import path_option, seats_in
from dosadi_tui.client import runs
from dosadi_tui.protocol import registry
from dosadi_tui.protocol.debrief import GetPlayedRun
from dosadi_tui.text.debrief import debrief_page
from dosadi_tui.text.spans import plain, wrap
from sim.core.errors import InputError, UnknownSourceError
from sim.core.files import user_path
from sim.storage.start import StartOptions

if TYPE_CHECKING:
    from sim.debrief.sources import PlayedRun

_WIDEST = 100


def _complete(incomplete: str) -> list[str]:
    return [*options.complete_run(incomplete), *options.complete_source(incomplete)]


Source = Annotated[
    str,
    typer.Argument(
        help="A save, by path or by name; the folder of an export; or a live run.",
        autocompletion=_complete,
    ),
]
Out = Annotated[Path | None, path_option(metavar="FILE.html", help="Also write it as one page.")]


def command(
    source: Source,
    out: Out = None,
    as_json: options.Json = False,
    jobs: options.Jobs = None,
    policy: Annotated[str | None, typer.Option(metavar="P", help="The run's own policy.")] = None,
    seats: options.Seats = None,
    rule: Annotated[str | None, typer.Option(metavar="R", help="Its own voting rule.")] = None,
    saves: options.Saves = None,
) -> None:
    """Grade a run, and say what each decision was worth."""
    from sim.debrief.judging import debrief
    from sim.lab.pools import cores
    from sim.storage import places
    from sim.storage.folders import saves_folder

    if out and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out {out} is no web page. End it in .html.")
    if out:
        places.check_file(out)
    played = _played(source, saves_folder(saves))
    flags = StartOptions(policy=policy, rule=rule, seats=seats_in(seats or ()))
    with progress_bar("Replaying", 100, "%") as show:
        found, course = debrief(played, jobs or cores(), flags, lambda share: show(100 * share))
    if as_json:
        print(json.dumps(found.as_json(), indent=2))
    else:
        page, width = debrief_page(found), min(_WIDEST, shutil.get_terminal_size().columns)
        print(page.title)
        for each in page.entries:
            print("\n".join(plain(spans).rstrip() for spans in wrap(each.text, width, each.hang)))
    if out:
        from sim.debrief.web_page import web_page

        replaced = places.replace_file(out, web_page(found, course, played), saves_folder(saves))
        tell(f"Wrote {out}. {replaced}".strip())


def _played(source: str, saves: Path) -> "PlayedRun":
    """A file or an export comes first, then a live run, and then a save of that name."""
    from sim.debrief.sources import PlayedRun
    from sim.lab.export import SUMMARY
    from sim.storage.opening import locate

    path = user_path(source)
    if os.path.isfile(path) or os.path.isfile(path / SUMMARY):  # noqa: PTH113 (`Path` may raise)
        return PlayedRun.read(path)
    if not (entries := runs.runs_meant_by(source, registry.live_runs())):
        try:
            return PlayedRun.read(locate(source, saves))
        except UnknownSourceError as error:
            raise InputError(f"{error} `dosadi ps` lists the live runs.") from None
    if len(entries) > 1:
        raise runs.several(entries)
    connection, _ = runs.join(entries[0], read_only=True)
    with contextlib.closing(connection):
        connection.be_patient()
        return PlayedRun.from_text(**attrs.asdict(connection.ask(GetPlayedRun())))
