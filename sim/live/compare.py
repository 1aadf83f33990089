"""Two runs side by side: where they part, what was done differently, and what came of it."""

import math
from itertools import zip_longest
from typing import Any

import attrs

from sim.commands import Entry
from sim.core.clock import when
from sim.core.numbers import mean
from sim.core.text import first_few
from sim.governance.series import DayRecord
from sim.settings.schema import Settings, walk
from sim.simulation import Simulation
from sim.summary import totals_of

KEY_SERIES = (
    "unmet",
    "strain",
    "queue",
    "incidents",
    "water",
    "food",
    "avg_happiness",
    "avg_performance",
)


@attrs.frozen
class Side:
    seed: int
    tick: int
    commands: tuple[Entry, ...]
    """Those that the other run did not have."""
    totals: dict[str, int]
    days: tuple[DayRecord, ...]

    def series(
        self, name: str, since: int = 0, until: int | None = None
    ) -> list[tuple[int, float]]:
        """`(day, value)` for the days that ended after tick `since`, and by tick `until`."""
        rows = (
            row for row in self.days if since < row.tick <= (self.tick if until is None else until)
        )
        return [(row.day, row.values[name]) for row in rows if name in row.values]


@attrs.frozen
class Comparison:
    a: Side
    b: Side
    parts_at: int | None
    """None if, as far as both have run, they are the same run."""
    verdict: str
    settings: dict[str, tuple[Any, Any]]
    """Those now in force that differ. None stands for one that a run does not have."""

    @property
    def shared_until(self) -> int:
        return min(self.a.tick, self.b.tick)

    @property
    def totals(self) -> dict[str, tuple[int, int]]:
        """Those that both runs count, which under two models is not all."""
        a, b = self.a.totals, self.b.totals
        return {name: (a[name], b[name]) for name in a if name in b}

    def means(self, name: str) -> tuple[float, float] | None:
        """Of a series, over the days that both have run since they parted, if there are any."""
        a, b = (
            dict(s.series(name, self.parts_at or 0, self.shared_until)) for s in (self.a, self.b)
        )
        days = sorted(a.keys() & b.keys())
        return (mean(a[day] for day in days), mean(b[day] for day in days)) if days else None


def compare(a: Simulation, b: Simulation) -> Comparison:
    parts_at, verdict = _parting(a, b)
    return Comparison(
        _side(a, b), _side(b, a), parts_at, verdict, _differing(a.settings, b.settings)
    )


def _parting(a: Simulation, b: Simulation) -> tuple[int | None, str]:
    if a.seed != b.seed:
        return 0, f"They differ from the start: seed {a.seed} against seed {b.seed}."
    founding = _differing(a.scenario.settings, b.scenario.settings)
    if keys := [key for key in founding if not key.startswith("history.")]:
        return 0, f"They differ from the start, in {first_few(keys)}."
    tick = min(_first_other_command(a, b), _first_other_answer(a, b))
    if tick <= min(a.tick, b.tick):
        return int(tick), f"They part on {when(int(tick))}."
    return None, "They are the same run" + (", at different times." if a.tick != b.tick else ".")


def _first_other_command(a: Simulation, b: Simulation) -> float:
    for ours, theirs in zip_longest(a.entries(), b.entries()):
        if _act(ours) != _act(theirs):
            return min(entry.tick for entry in (ours, theirs) if entry)
    return math.inf


def _first_other_answer(a: Simulation, b: Simulation) -> float:
    """The same settings can give two runs: a language model varies, and a file may be edited."""
    theirs = {(each.tick, each.key): each.answer.figures for each in b.answers.recorded}
    differing = (
        each.tick
        for each in a.answers.recorded
        if theirs.get((each.tick, each.key), each.answer.figures) != each.answer.figures
    )
    return min(differing, default=math.inf)


def _act(entry: Entry | None) -> object:
    return entry and (entry.tick, entry.command)


def _side(run: Simulation, other: Simulation) -> Side:
    theirs = list(map(_act, other.entries()))
    own = []
    for entry in run.entries():
        if _act(entry) in theirs:
            theirs.remove(_act(entry))
        else:
            own.append(entry)
    return Side(run.seed, run.tick, tuple(own), totals_of(run.world), tuple(run.history.days))


def _differing(a: Settings, b: Settings) -> dict[str, tuple[Any, Any]]:
    ours, theirs = ({setting.key: setting.value for setting in walk(each)} for each in (a, b))
    pairs = {key: (ours.get(key), theirs.get(key)) for key in ours | theirs}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
