"""The world: all state that a run's future depends on, and the clock that drives it. No I/O."""

import attrs

from sim.colony.colony import Colony
from sim.colony.founding import found_colony
from sim.colony.shocks import Shocks
from sim.colony.state import ColonyState
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR
from sim.core.records import Recorder
from sim.core.schedule import Schedule
from sim.core.streams import Streams
from sim.council.council import Council
from sim.council.roster import CouncilState
from sim.governance import baselines, meeting, overrides, series, tasks
from sim.governance.judgement import seats, steps
from sim.governance.office import Office
from sim.governance.outside import Question
from sim.governance.oversight import stops
from sim.governance.state import OfficeState
from sim.models import MODELS
from sim.settings.schema import Settings
from sim.supervision.memory import MemoryStore


@attrs.frozen
class WorldParts:
    """The plain state that a world is put together from."""

    colony: ColonyState
    shocks: Shocks
    council: CouncilState | None = None
    """None founds a new council."""
    office: OfficeState = attrs.Factory(OfficeState)
    store: MemoryStore = attrs.Factory(MemoryStore)
    schedule: Schedule = attrs.Factory(Schedule)
    recorder: Recorder = attrs.Factory(Recorder)


class World:
    def __init__(self, seed: int, settings: Settings, streams: Streams, parts: WorldParts) -> None:
        self.seed = seed
        self.model = model = MODELS[settings.model]
        self.streams = streams
        self.recorder = recorder = parts.recorder
        self.schedule = parts.schedule
        self.store = parts.store
        self.colony = Colony(parts.colony, parts.shocks, seed, streams, recorder, model.reporting)
        self.council = Council(
            settings, state=parts.council, recorder=recorder, rng=streams["council"]
        )
        self.office = Office(
            parts.office, self.colony, self.council, parts.store, parts.schedule, recorder,
            streams, seed, model.procedure,
        )  # fmt: skip
        self.retune(settings)

    @classmethod
    def found(cls, seed: int, settings: Settings) -> "World":
        streams = Streams(seed)
        parts = WorldParts(
            found_colony(settings.colony, streams["colonists"]), Shocks.begin(streams["shocks"])
        )
        parts.recorder.hidden = (0, 0) if MODELS[settings.model].forecasts else None
        world = cls(seed, settings, streams, parts)
        world.schedule.add(TICKS_PER_HOUR, "hour")
        world.colony.pass_hour(locked=False)
        return world

    def retune(self, settings: Settings) -> None:
        """Raises `InputError`, and changes nothing, if a seat names no councillor."""
        seats.bind_seats(self.office, settings.seats)
        self.settings = settings
        self.colony.retune(settings.colony, settings.reports, settings.shocks)
        self.council.retune(settings)
        self.office.retune(settings)

    @property
    def tick(self) -> int:
        return self.recorder.tick

    @property
    def lockdown(self) -> bool:
        return self.store.lockdown

    def questions(self) -> list[Question]:
        """What outside policies and rules must have answered before the next tick can run."""
        return steps.questions(self.office)

    def run_to(self, tick: int) -> None:
        """Let everything happen that is due up to and at `tick`."""
        while (due := self.schedule.next_tick) <= tick:
            self.colony.run_until(due, self.store.lockdown)
            self.recorder.tick = due
            kind, subject = self.schedule.pop()
            if kind == "hour":
                self._pass_hour()
            elif kind == "meeting":
                steps.step(self.office)
            elif kind in (stops.LIFT, stops.TAKE_HOLD):
                stops.come_due(self.office, kind, subject)
            else:
                tasks.step(self.office, self.office.state.tasks[subject])
        self.colony.run_until(tick, self.store.lockdown)
        self.recorder.tick = tick

    def _pass_hour(self) -> None:
        self.schedule.add(self.tick + TICKS_PER_HOUR, "hour")
        self.colony.pass_hour(self.store.lockdown)
        stops.book_an_hour(self.office)
        for rule in self.model.procedure.hourly:
            rule(self.office)
        if self.settings.policy == "oracle" and not self.lockdown:
            baselines.follow_oracle(self.office)
        hour = self.tick % TICKS_PER_DAY // TICKS_PER_HOUR
        if hour == 0:
            self.colony.close_day()
            self.recorder.emit(series.measure_day(self.office))
        elif hour == meeting.MEETING_HOUR:
            overrides.enforce_pins(self.office)
            meeting.meet(self.office)
            tasks.release_held(self.office)
