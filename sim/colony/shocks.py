"""Shocks: for some days, one work type has more to do."""

import math
from random import Random

import attrs

from sim import events
from sim.colony.settings import ShockSettings
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import ticks
from sim.core.records import Link, Recorder
from sim.core.text import plural

OPENING_DAYS = (2, 4)


@attrs.frozen
class ActiveShock:
    work_type: WorkType
    load: float
    until: int
    record: Link


@attrs.define
class Shocks:
    next_seeded: int
    opened: bool = False
    active: list[ActiveShock] = attrs.Factory(list)

    @classmethod
    def begin(cls, rng: Random) -> "Shocks":
        return cls(ticks(rng.uniform(*OPENING_DAYS)))

    def load_on(self, work_type: WorkType) -> float:
        """Times normal demand. What overlapping shocks add is summed, not multiplied."""
        added = [shock.load - 1 for shock in self.active if shock.work_type is work_type]
        return max(0.0, 1 + math.fsum(added)) if added else 1.0

    def start(
        self, recorder: Recorder, work: WorkType, load: float, days: float, *causes: Link
    ) -> None:
        record = recorder.note(
            events.ShockBegan,
            f"{work.trouble.capitalize()}: {work.label} has {load:.1f}× the work "
            f"for {plural(max(1, round(days)), 'day')}",
            work.value,
            risk="high",
            work_type=work.value,
            load=round(load, 3),
            days=round(days, 2),
            caused_by=causes,
        )
        self.active.append(ActiveShock(work, load, recorder.tick + ticks(days), record))

    def update(self, recorder: Recorder, settings: ShockSettings, rng: Random) -> None:
        """End those that are over, and start the next seeded one if it is due."""
        for shock in [shock for shock in self.active if shock.until <= recorder.tick]:
            self.active.remove(shock)
            work = shock.work_type
            text = f"The {work.trouble} in {work.label} is over"
            recorder.note(events.ShockEnded, text, work.value, caused_by=(shock.record,))
        if recorder.tick < self.next_seeded:
            return
        # Drawn even when shocks are off, so that switching them on again meets the same ones.
        work = rng.choice(WORK_TYPES)
        load = rng.uniform(settings.min_load, settings.max_load)
        days = rng.uniform(settings.min_days, settings.max_days)
        self.next_seeded = recorder.tick + ticks(settings.mean_gap_days * rng.uniform(0.3, 1.7))
        if not self.opened:
            self.opened, load, days = True, settings.opening_load, settings.opening_days
        if settings.enabled:
            self.start(recorder, work, load, days)
