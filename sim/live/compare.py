"""Two runs side by side: where they part, what was done differently, and what came of it."""

import math
from itertools import zip_longest
from typing import Any

import attrs

from sim.commands import Entry
from sim.core.clock import day_of, when
from sim.core.text import first_few
from sim.live.replay import rewound
from sim.settings.schema import Settings, walk
from sim.settings.timelines import not_among
from sim.simulation import Simulation
from sim.summary import totals_of
from sim.views import RecordsView
from sim.views.veil import Veil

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
    records: RecordsView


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
        """The totals that both runs count, which under two models is not all."""
        a, b = self.a.totals, self.b.totals
        return {name: (a[name], b[name]) for name in a if name in b}

    @property
    def days(self) -> tuple[int, int]:
        """The last day that ended before they parted, and the last that both have finished."""
        return day_of(self.parts_at or 0), day_of(self.shared_until)

    def means(self, name: str) -> tuple[float, float] | None:
        """Of a series, over `days`. None if there are none, or if either run lacks the sums."""
        a, b = (side.records.mean(name, *self.days) for side in (self.a, self.b))
        return None if a is None or b is None else (a, b)


def compare(a: Simulation, b: Simulation) -> Comparison:
    parts_at, verdict = _parting(a, b)
    return Comparison(
        _side(a, b), _side(b, a), parts_at, verdict, _differing(a.settings, b.settings)
    )


def compare_in_full(a: Simulation, b: Simulation) -> Comparison:
    """As `compare`, but a run that lacks the sums for its means, as older saves do, is replayed."""
    found = compare(a, b)
    since, until = found.days

    def summed(side: Side, run: Simulation) -> Side:
        means = (side.records.mean(name, since, until) for name in KEY_SERIES)
        if since == until or None not in means:
            return side
        return attrs.evolve(side, records=_records_of(rewound(run, found.shared_until)))

    return attrs.evolve(found, a=summed(found.a, a), b=summed(found.b, b))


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
    own = not_among(run.entries(), other.entries())
    return Side(run.seed, run.tick, tuple(own), totals_of(run.world), _records_of(run))


def _records_of(run: Simulation) -> RecordsView:
    """A comparison holds the truth. The screen takes from it only what it may show."""
    return RecordsView(run.history.copy(), Veil(run.world, run.journal, lifted=True))


def _differing(a: Settings, b: Settings) -> dict[str, tuple[Any, Any]]:
    ours, theirs = ({setting.key: setting.value for setting in walk(each)} for each in (a, b))
    pairs = {key: (ours.get(key), theirs.get(key)) for key in ours | theirs}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
