"""What the screen may ask of the worker. Each runs there, between two slices.

The screen imports this module to name them, and must not pay for importing the simulation. So
what they need of it is imported where it is used.
"""

from typing import TYPE_CHECKING

from dosadi_tui.text.page import Link, Page
from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.protocol.frames import SaveRow
from sim.core.clock import when

if TYPE_CHECKING:
    from dosadi_tui.worker.session import Desk, Later
    from sim.commands import Command

_SAVES_A_TURN = 20


def toggle_pause(desk: "Desk") -> None:
    desk.pacer.pause(not desk.pacer.paused)
    desk.urgent = True


def set_paused(desk: "Desk", paused: bool) -> bool:
    """Returns whether it was paused before."""
    was = desk.pacer.paused
    if paused != was:
        toggle_pause(desk)
    return was


def shift_speed(desk: "Desk", by: int) -> None:
    desk.pacer.shift(by)
    desk.urgent = True


def step(desk: "Desk", ticks: int) -> None:
    desk.run.cancel_rewind()
    desk.pacer.step(desk.sim.tick, ticks)


def rewind(desk: "Desk", tick: int) -> None:
    """Pause, and begin the replay to `tick`. Frames tell of its progress."""
    desk.run.begin_rewind(tick)
    desk.pacer.pause(True)


def step_back(desk: "Desk", ticks: int) -> None:
    start = desk.run.rewind.goal if desk.run.rewind else desk.sim.tick
    if start == 0:
        desk.tell("This is the start of the run.")
    else:
        rewind(desk, max(0, start - ticks))


def cancel_rewind(desk: "Desk") -> None:
    desk.run.cancel_rewind()
    desk.urgent = True


def apply(desk: "Desk", command: "Command") -> None:
    desk.apply(command)


def set_lockdown(desk: "Desk", on: bool) -> LockdownRow:
    from sim.commands import Lockdown

    desk.apply(Lockdown(on))
    return desk.lockdown()


def page(desk: "Desk", link: Link) -> Page:
    return desk.page(link)


def mark_seen(desk: "Desk", ids: list[str]) -> None:
    """Mark reports as read, and acknowledge alerts."""
    history, seen = desk.sim.history, set(ids)
    history.unread -= seen
    history.acknowledged |= seen.intersection(alert.id for alert in history.alerts)


def save(desk: "Desk", name: str, overwrite: bool) -> bool:
    """False if it would replace a save unasked. A notice tells when the file is written."""
    from sim.live.live_run import SaveExistsError

    try:
        desk.run.save(name, overwrite)
    except SaveExistsError:
        return False
    desk.tell("Saving…")
    return True


def list_saves(desk: "Desk") -> "Later[list[SaveRow]]":
    from sim.storage.folders import newest_first

    while desk.run.writer.busy:  # A save that is still being written belongs in the list.
        desk.run.notices += desk.run.writer.collect()
        yield
    rows: list[SaveRow] = []
    for info in newest_first(desk.run.saves):
        if len(rows) % _SAVES_A_TURN == _SAVES_A_TURN - 1:
            yield
        modified = info.modified.timestamp()
        row = SaveRow(
            str(info.path), info.name, info.automatic, info.age(), modified, problem=info.problem
        )
        if at := info.heading:
            row = row._replace(
                scenario=at.scenario,
                day=at.day,
                seed=at.seed,
                population=at.population,
                lockdown=at.lockdown,
            )
        rows.append(row)
    return rows


def load(desk: "Desk", source: str) -> None:
    """Replace the run with a save or a scenario, by path or by name."""
    from sim.storage.start import Start

    desk.run.load(Start(source))
    desk.tell(f"Loaded {desk.sim.scenario.name}, seed {desk.sim.seed}, at {when(desk.sim.tick)}")
