"""The colony's own trouble: spells in which gauges run low, or work goes unmet.

They are read from the daily figures, so a run that is loaded shows the same ones as one watched.
"""

import math
from collections.abc import Mapping
from typing import ClassVar

from dosadi_tui.protocol.frames import AlertRow
from dosadi_tui.text.grades import GAUGE, UNMET
from dosadi_tui.text.page import Link
from dosadi_tui.worker.frames import remedies
from dosadi_tui.worker.frames.incidents.incident import level_id
from dosadi_tui.worker.wording import and_list, duration
from sim.core.clock import TICKS_PER_DAY
from sim.core.records import RISKS
from sim.views import WORK_TYPES, RunView, WorkType

Figures = Mapping[str, float]

_UNMET_OF = {work: f"unmet_{work}" for work in WORK_TYPES}
_SERIES = ("unmet", "stopped", *_UNMET_OF.values(), *(work.gauge for work in WORK_TYPES))
_WORKS_NAMED = 2


class _Spell:
    """Some days running on which a figure was past its limit."""

    kind: ClassVar[str]

    def __init__(self, day: int) -> None:
        self.first_day = self.last_day = day
        self.over = False
        self.unmet = self.stopped = 0.0

    @classmethod
    def holds(cls, figures: Figures, *, already: bool) -> bool:
        """Whether such a day begins a spell or, by a laxer limit, continues one."""
        raise NotImplementedError

    def add(self, day: int, figures: Figures) -> None:
        self.last_day = day
        self.unmet += figures["unmet"]
        self.stopped += figures["stopped"]

    def ranks(self) -> dict[str, int]:
        """The risk of each of its figures, as a place in `RISKS`. Once it is over, their worst."""
        raise NotImplementedError

    def works(self) -> list[WorkType]:
        """The kinds of work that it is about, the worst off first."""
        raise NotImplementedError

    def sentence(self, view: RunView) -> str:
        raise NotImplementedError

    def row(self, view: RunView) -> AlertRow:
        key, ranks, works = f"{self.kind}:{self.first_day}", self.ranks(), self.works()
        levels = tuple(
            level_id(f"{key}:{name}", risk)
            for name, rank in ranks.items()
            for risk in RISKS[1 : rank + 1]
        )
        by_stops = self.stopped > self.unmet / 2
        return AlertRow(
            key=key,
            began=(self.first_day * TICKS_PER_DAY, -1),
            when=f"d{self.first_day}",
            risk=RISKS[max(ranks.values())],
            kinds=(self.kind,),
            subject=" ".join(work.label for work in works),
            text=self.sentence(view) + (", as work was stopped" if by_stops else ""),
            records=levels,
            tick=self.first_day * TICKS_PER_DAY,
            acknowledged=all(map(view.records.is_acknowledged, levels)),
            over=self.over,
            opens=Link("lockdown", "") if by_stops else Link("work", works[0].value),
            remedies=() if self.over else tuple(remedies.for_shortage(view, works)),
        )

    @property
    def _lasted(self) -> str:
        days = self.last_day - self.first_day + 1
        return duration(days * TICKS_PER_DAY) if days > 2 else ("a day", "2 days")[days - 1]


class _LowGauges(_Spell):
    kind = "gauge"
    _LIMITS = GAUGE.warn, GAUGE.bad, GAUGE.bad / 2
    _BACK_ABOVE = GAUGE.warn + 0.05

    def __init__(self, day: int) -> None:
        super().__init__(day)
        self._lowest: dict[WorkType, float] = {}
        self._latest: dict[WorkType, float] = {}

    @classmethod
    def holds(cls, figures: Figures, *, already: bool) -> bool:
        lowest = min(figures[work.gauge] for work in WORK_TYPES)
        return lowest < (cls._BACK_ABOVE if already else GAUGE.warn)

    def add(self, day: int, figures: Figures) -> None:
        super().add(day, figures)
        self._latest = {work: figures[work.gauge] for work in WORK_TYPES}
        for work, level in self._latest.items():
            if level < self._lowest.get(work, GAUGE.warn):
                self._lowest[work] = level

    def ranks(self) -> dict[str, int]:
        levels = self._lowest if self.over else self._latest
        return {
            work.gauge: max(1, sum(levels[work] < each for each in self._LIMITS))
            for work in self.works()
        }

    def works(self) -> list[WorkType]:
        if self.over:
            return sorted(self._lowest, key=self._lowest.__getitem__)
        low = [work for work in self._lowest if self._latest[work] < self._BACK_ABOVE]
        return sorted(low or self._lowest, key=self._latest.__getitem__)

    def sentence(self, view: RunView) -> str:
        works = self.works()
        levels = self._lowest if self.over else {work: view.work[work].level for work in works}
        named = [f"{work.label} {levels[work]:.0%}" for work in works[:_WORKS_NAMED]]
        more = [f"{len(works) - _WORKS_NAMED} more"] * (len(works) > _WORKS_NAMED)
        gauges = "Gauges" if works[1:] else "Gauge"
        heading = f"{gauges} low for {self._lasted}" if self.over else f"{gauges} running low"
        return f"{heading}: {and_list(named + more)}"


class _UnmetWork(_Spell):
    kind = "unmet"
    _LIMITS = UNMET.warn, UNMET.bad, 0.4
    _BACK_BELOW = UNMET.warn * 2 / 3

    def __init__(self, day: int) -> None:
        super().__init__(day)
        self._shares: list[float] = []
        self._peak = 0.0
        self._by_work: dict[WorkType, float] = {}

    @classmethod
    def holds(cls, figures: Figures, *, already: bool) -> bool:
        return figures["unmet"] > (cls._BACK_BELOW if already else UNMET.warn)

    def add(self, day: int, figures: Figures) -> None:
        super().add(day, figures)
        self._shares = [*self._shares[-1:], figures["unmet"]]
        self._peak = max(self._peak, figures["unmet"])
        self._by_work = {work: figures[series] for work, series in _UNMET_OF.items()}

    def ranks(self) -> dict[str, int]:
        share = self._peak if self.over else self._shares[-1]
        return {"all": max(1, sum(share > each for each in self._LIMITS))}

    def works(self) -> list[WorkType]:
        worst = max(self._by_work.values())
        short = (work for work, unmet in self._by_work.items() if unmet >= worst / 2)
        return sorted(short, key=lambda work: -self._by_work[work])

    def sentence(self, view: RunView) -> str:
        if self.over:
            return f"Up to {self._peak:.0%} of work went unmet for {self._lasted}"
        labels = [work.label for work in self.works()]
        where = f", most in {and_list(labels)}" if len(labels) <= _WORKS_NAMED else ""
        way = "stands at" if self._shares[-1] < self._shares[0] else "climbs to"
        return f"Unmet work {way} {self._shares[-1]:.0%}{where}"


class TroubleFeed:
    """It reads each finished day once."""

    def __init__(self) -> None:
        self._day = 0
        self._spells: dict[type[_Spell], _Spell] = {}

    def rows(self, view: RunView) -> list[AlertRow]:
        """The spells that go on, and those that have ended since it was last asked."""
        ended = []
        for day, figures in self._new_days(view):
            for kind in (_UnmetWork, _LowGauges):
                if kind.holds(figures, already=kind in self._spells):
                    self._spells.setdefault(kind, kind(day)).add(day, figures)
                elif spell := self._spells.pop(kind, None):
                    spell.over = True
                    ended.append(spell)
        return [spell.row(view) for spell in (*ended, *self._spells.values())]

    def _new_days(self, view: RunView) -> list[tuple[int, Figures]]:
        if view.day == self._day:
            return []
        days = [day for day in view.records.days() if day > self._day]
        self._day = view.day
        series = {name: view.records.series(name, len(days)) for name in _SERIES}
        # An older save lacks some figures, and nothing is said of those.
        return [
            (
                day,
                {name: 0.0 if math.isnan(each[at]) else each[at] for name, each in series.items()},
            )
            for at, day in enumerate(days)
        ]
