"""Shocks: for some days, one work type has more to do."""

import math
from collections.abc import Callable
from random import Random

import attrs

from sim import events
from sim.colony.settings import ShockSettings
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import ticks
from sim.core.records import Link, Recorder
from sim.core.text import plural

OPENING_DAYS = (2, 4)
GAPS = (0.3, 1.7)
"""The least and the most time between shocks, in times its mean."""
LENGTHS = (0.5, 1.5)
"""The same for the length of a scripted shock that varies."""


@attrs.frozen
class ActiveShock:
    work_type: WorkType
    load: float
    until: int
    record: Link
    name: str = ""

    @property
    def title(self) -> str:
        """Its own name, or else what any shock to its work is called."""
        return self.name or self.work_type.trouble.capitalize()


@attrs.frozen
class ComingShock:
    """One that has been drawn and has not begun. Councillors may notice its signs."""

    work_type: WorkType
    load: float
    days: float
    starts: int
    caused_by: tuple[Link, ...] = ()
    usual_days: float = 0.0
    again_days: float = 0.0
    """If not 0, it comes back about so long after its end, for about `usual_days`."""
    name: str = ""


@attrs.define
class Shocks:
    next_seeded: int
    opened: bool = False
    active: list[ActiveShock] = attrs.Factory(list)
    coming: list[ComingShock] = attrs.Factory(list)

    @classmethod
    def begin(cls, rng: Random) -> "Shocks":
        return cls(ticks(rng.uniform(*OPENING_DAYS)))

    def load_on(self, work_type: WorkType) -> float:
        """Times normal demand. What overlapping shocks add is summed, not multiplied."""
        added = [shock.load - 1 for shock in self.active if shock.work_type is work_type]
        return max(0.0, 1 + math.fsum(added)) if added else 1.0

    def start(
        self,
        recorder: Recorder,
        work: WorkType,
        load: float,
        days: float,
        *causes: Link,
        name: str = "",
    ) -> None:
        record = recorder.note_hidden(
            events.ShockBegan,
            f"{name or work.trouble.capitalize()}: {work.label} has {load:.1f}× the work "
            f"for {plural(max(1, round(days)), 'day')}",
            work.value,
            risk="high",
            work_type=work.value,
            load=round(load, 3),
            days=round(days, 2),
            title=name or None,
            caused_by=causes,
        )
        self.active.append(ActiveShock(work, load, recorder.tick + ticks(days), record, name))

    def recall_names(self, find: Callable[[str], object]) -> None:
        """Take each active shock's name from its event: the world of an older model stores none."""
        for at, shock in enumerate(self.active):
            if isinstance(began := find(shock.record.id), events.ShockBegan) and began.title:
                self.active[at] = attrs.evolve(shock, name=began.title)

    def plan(self, shock: ComingShock, rng: Random) -> None:
        """Add `shock`, with a length that the seed varies around `usual_days`."""
        self.coming.append(attrs.evolve(shock, days=shock.usual_days * rng.uniform(*LENGTHS)))

    def update(self, recorder: Recorder, settings: ShockSettings, rng: Random) -> None:
        """End those that are over, draw the next seeded one in time for its signs, and start it."""
        now = recorder.tick
        for shock in [shock for shock in self.active if shock.until <= now]:
            self.active.remove(shock)
            work = shock.work_type
            text = f"{shock.name or f'The {work.trouble}'} in {work.label} is over"
            recorder.note_hidden(events.ShockEnded, text, work.value, caused_by=(shock.record,))
        if (starts := now + ticks(settings.signs_days)) >= self.next_seeded:
            self._draw(starts, settings, rng)
        for due in [each for each in self.coming if each.starts <= now]:
            self.coming.remove(due)
            self.start(recorder, due.work_type, due.load, due.days, *due.caused_by, name=due.name)
            if due.again_days:
                back = now + ticks(due.days + due.again_days * rng.uniform(*GAPS))
                self.plan(attrs.evolve(due, starts=back), rng)

    def _draw(self, starts: int, settings: ShockSettings, rng: Random) -> None:
        # Drawn even when shocks are off, so that switching them on again meets the same ones.
        work = rng.choice(WORK_TYPES)
        load = rng.uniform(settings.min_load, settings.max_load)
        days = rng.uniform(settings.min_days, settings.max_days)
        self.next_seeded = starts + ticks(settings.mean_gap_days * rng.uniform(*GAPS))
        if not self.opened:
            self.opened, load, days = True, settings.opening_load, settings.opening_days
        if settings.enabled:
            self.coming.append(ComingShock(work, load, days, starts))
