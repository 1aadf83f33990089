"""The recorded series as curves, and the moments that are marked beneath them."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dosadi_tui.text.curves import Curve, Moment
from sim.core.clock import TICKS_PER_DAY

if TYPE_CHECKING:
    from dosadi_tui.worker.session import Desk
    from sim.governance.series import DayRecord
    from sim.simulation import Simulation

# Curves of one unit share an axis. A series that is not named here is a share.
_UNITS = {
    "incidents": "incidents",
    "work_episodes": "episodes",
    "reserve": "people",
    "staff": "people",
    "avg_happiness": "happiness",
    "weight_spread": "weight",
    "councillors": "councillors",
    "turnover": "councillors",
    "halts": "halts",
    "load": "times",
}
_LABELS = {
    "avg_happiness": "Council happiness",
    "avg_performance": "Council performance",
    "avg_aptitude": "Council aptitude",
    "queue": "Queues",
    "reported_strain": "Reported",
}


class Recorded(NamedTuple):
    stamp: object
    curves: tuple[Curve, ...] | None
    """None if they are still as they were at the stamp that the screen knows."""
    moments: tuple[Moment, ...]


def recorded(desk: "Desk", known: object) -> Recorded:
    from sim.governance.series import SERIES

    sim = desk.sim
    stamp = desk.run.generation, sim.day
    curves = None if stamp == known else curves_of(sim.history.days, SERIES)
    return Recorded(stamp, curves, moments_of(sim))


def curves_of(rows: "Sequence[DayRecord]", names: Iterable[str]) -> tuple[Curve, ...]:
    from sim.governance.series import SERIES

    days = tuple(row.day for row in rows)
    return tuple(
        Curve(
            name,
            *_label_and_unit(name),
            days,
            tuple([row.values.get(name, math.nan) for row in rows]),
            SERIES[name],
        )
        for name in names
    )


def moments_of(sim: "Simulation") -> tuple[Moment, ...]:
    moments: list[Moment] = []
    locked_on: float | None = None
    for mark in sim.history.marks:
        day = mark.tick / TICKS_PER_DAY
        if mark.kind == "lockdown":
            locked_on = day
        elif mark.kind == "lifted":
            # Its beginning may have aged out. It then reaches back at least to the oldest mark.
            start = sim.history.marks[0].tick / TICKS_PER_DAY if locked_on is None else locked_on
            moments.append(Moment("lockdown", start, day, "Lockdown"))
            locked_on = None
        elif mark.kind != "command":
            moments.append(Moment(mark.kind, day, day, mark.text))
    if locked_on is not None:
        moments.append(Moment("lockdown", locked_on, sim.tick / TICKS_PER_DAY, "Lockdown"))
    return tuple(moments)


def _label_and_unit(name: str) -> tuple[str, str]:
    from sim.colony.work_types import WORK_TYPES

    for work in WORK_TYPES:
        if name == work.gauge:
            return f"{work.label} gauge", "share"
        if name.endswith(f"_{work}"):
            kind = name.removesuffix(f"_{work}")
            words = _LABELS.get(kind, kind).lower().replace("_", " ")
            return f"{work.label} {words}", _UNITS.get(kind, "share")
    return _LABELS.get(name, name.replace("_", " ").capitalize()), _UNITS.get(name, "share")
