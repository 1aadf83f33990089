"""Saving a run, and replacing it with another."""

import os
import time

from dosadi_tui.protocol.saves import (
    ListSaves,
    ListScenarios,
    Load,
    Restart,
    Save,
    SaveRow,
    ScenarioRow,
)
from dosadi_tui.worker.client import Client, Later
from sim.core.clock import when
from sim.live.naming import SaveExistsError
from sim.live.notices import Notice
from sim.settings.catalogue import SCENARIOS, scenarios
from sim.storage.folders import SaveInfo, newest_first
from sim.storage.start import Start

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


def list_saves(client: Client, _: ListSaves) -> Later[tuple[SaveRow, ...]]:
    yield from writes_finished(client)  # A save that is being written belongs in the list.
    rows: list[SaveRow] = []
    resumed = time.monotonic()
    for info in newest_first(client.run.saves):
        rows.append(_row(info))
        if time.monotonic() - resumed > _LISTING_SLICE_SECONDS:
            yield 0
            resumed = time.monotonic()
    return tuple(rows)


def list_scenarios(_client: Client, _: ListScenarios) -> tuple[ScenarioRow, ...]:
    return tuple(
        ScenarioRow(str(SCENARIOS / f"{name}.toml"), name, story)
        for name, story in scenarios().items()
    )


def load(client: Client, request: Load) -> Later[None]:
    yield from writes_finished(client)  # It may name a save that is being written.
    path = client.path(request.source)
    start = Start(str(path) if os.path.lexists(path) else request.source)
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


def _row(info: SaveInfo) -> SaveRow:
    modified = info.saved_at.timestamp()
    row = SaveRow(
        str(info.path), info.name, info.automatic, info.age(), modified, problem=info.problem
    )
    if (heading := info.heading) is None:
        return row
    return row._replace(
        scenario=heading.scenario,
        day=heading.day,
        seed=heading.seed,
        population=heading.population,
        lockdown=heading.lockdown,
    )
