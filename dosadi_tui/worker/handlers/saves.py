"""Saving a run, keeping the saves in order, and replacing the run with another."""

import os
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from dosadi_tui.protocol.saves import (
    DeleteSaves,
    ListSaves,
    ListScenarios,
    ListTrash,
    Load,
    NoteSave,
    RenameSave,
    Restart,
    RestoreSave,
    Save,
    SaveRow,
    ScenarioRow,
)
from dosadi_tui.worker.client import Client, Later
from sim.core.clock import when
from sim.core.errors import InputError
from sim.core.files import real_path
from sim.core.notices import Notice
from sim.core.text import plural
from sim.live.naming import SaveExistsError, remove_saves, rename_save
from sim.live.recovery import recover_killed
from sim.settings.catalogue import SCENARIOS, scenarios
from sim.storage import places, trash
from sim.storage.folders import DatedSave, age_of, dated_saves, describe
from sim.storage.own_scenarios import own_scenarios
from sim.storage.savefile import write_note
from sim.storage.start import StartOptions

T = TypeVar("T")

_LISTING_SLICE_SECONDS = 0.005
_MOST_WAITING_WRITES = 2
"""Each may hold a copy of a large colony."""
_WAIT_ON_SAVE_SECONDS = 0.01


def save(client: Client, request: Save) -> Later[bool]:
    yield from writes_finished(client, but=_MOST_WAITING_WRITES)
    client.sim.paused = client.session.pacer.paused and not request.playing
    try:
        client.run.save(request.name, request.overwrite, client.path(""))
    except SaveExistsError:
        return False
    client.tell("Saving…")
    return True


def list_saves(client: Client, request: ListSaves) -> Later[tuple[SaveRow, ...]]:
    yield from writes_finished(client)  # A save that is being written belongs in the list.
    for problem in recover_killed(client.run.saves):
        client.session.announce(Notice(problem, "warning"))
    named: list[DatedSave] = []
    automatic: list[DatedSave] = []
    for dated in dated_saves(client.run.saves):
        (automatic if dated.automatic else named).append(dated)
    now = datetime.now(UTC)
    rows = (
        _row(dated, now, read=request.first is None or at < request.first)
        for kind in (named, automatic)
        for at, dated in enumerate(kind)
    )
    return (yield from _in_slices(rows))


def list_trash(client: Client, _: ListTrash) -> Later[tuple[SaveRow, ...]]:
    return (yield from _in_slices(map(_trash_row, trash.items(client.run.saves))))


def rename(client: Client, request: RenameSave) -> Later[str]:
    yield from writes_finished(client)
    run = client.run
    path = rename_save(run.saves, request.path, request.name, client.path(""))
    if run.named and real_path(run.named.path) == real_path(Path(request.path)):
        run.named.move_to(path)
    return str(path)


def note(client: Client, request: NoteSave) -> Later[None]:
    yield from writes_finished(client)
    places.check_writable(path := Path(request.path))
    write_note(path, request.note)


def delete(client: Client, request: DeleteSaves) -> Later[None]:
    yield from writes_finished(client)
    first, *rest = remove_saves(client.run.saves, request.paths)
    client.tell(f"Moved {plural(len(rest) + 1, 'save') if rest else first.name} to the trash.")


def restore(client: Client, request: RestoreSave) -> Later[None]:
    yield from writes_finished(client)
    held = (item for item in trash.items(client.run.saves) if str(item.content) == request.path)
    if (item := next(held, None)) is None:
        raise InputError("That is no longer in the trash.")
    displaced = places.restore(item, item.origin) and " What stood in its place is in the trash."
    client.tell(f"Restored {item.name}.{displaced}")


def list_scenarios(client: Client, _: ListScenarios) -> Later[tuple[ScenarioRow, ...]]:
    built_in = (
        ScenarioRow(str(SCENARIOS / f"{name}.toml"), name, story)
        for name, story in scenarios().items()
    )
    own = (
        None if story is None else ScenarioRow(str(path), path.name, story or f"In {path.parent}")
        for path, story in own_scenarios([client.path(""), client.run.saves])
    )
    return (*built_in, *(yield from _in_slices(own)))


def load(client: Client, request: Load) -> Later[None]:
    yield from writes_finished(client)  # It may name a save that is being written.
    path = client.path(request.source)
    start = StartOptions(str(path) if os.path.lexists(path) else request.source)
    client.run.load(start, client.session.lift_check(request, client.name))
    sim = client.sim
    if sim.paused:
        client.session.pause()
    text = f"Loaded {sim.scenario.name}, seed {sim.seed}, at {when(sim.tick)}"
    client.session.announce(Notice(text))


def restart(client: Client, request: Restart) -> None:
    client.run.restart(client.session.lift_check(request, client.name))
    client.session.announce(Notice(f"Restarted seed {client.sim.seed} with the current settings."))


def writes_finished(client: Client, but: int = 0) -> Later[None]:
    while client.run.writer.backlog > but:
        yield _WAIT_ON_SAVE_SECONDS


def _in_slices(rows: Iterable[T | None]) -> Later[tuple[T, ...]]:
    """Those that are not None. The run goes on while their files are read."""
    found, resumed = [], time.monotonic()
    for row in rows:
        if row is not None:
            found.append(row)
        if time.monotonic() - resumed > _LISTING_SLICE_SECONDS:
            yield 0
            resumed = time.monotonic()
    return tuple(found)


def _row(save: DatedSave, now: datetime, *, read: bool) -> SaveRow | None:
    """None for a file that turns out to be no save."""
    age, modified = age_of(save.saved_at, now), save.saved_at.timestamp()
    row = SaveRow(save.path, save.name, save.automatic, age, modified, unread=not read)
    if not read:
        return row
    if (info := describe(save)) is None:
        return None
    if (heading := info.heading) is None:
        return row._replace(problem=info.problem)
    return row._replace(
        scenario=heading.scenario,
        day=heading.day,
        seed=heading.seed,
        population=heading.population,
        lockdown=heading.lockdown,
        trend=tuple(heading.trend),
        note=heading.note,
    )


def _trash_row(item: trash.Trashed) -> SaveRow:
    """Results, figures and settings may be there too."""
    dated, now = DatedSave(item.name, str(item.content), item.trashed_at), datetime.now(UTC)
    may_be_a_save = item.content.suffix.lower() == ".toml" and item.content.is_file()
    row = _row(dated, now, read=may_be_a_save) or _row(dated, now, read=False)
    assert row
    return row._replace(unread=False, note="Not a save") if row.unread else row
