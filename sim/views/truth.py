"""The hidden truth of a run. Only the code behind `v` may import this."""

from operator import attrgetter

import attrs

from sim.colony.episodes import Episode
from sim.colony.honesty import Honesty as Honesty
from sim.colony.honesty import careful_lie
from sim.colony.people import Crew, Workload, crew_label
from sim.colony.work_types import WorkType
from sim.core.clock import TICKS_PER_HOUR, ticks
from sim.core.records import link_to
from sim.events import Event, ForecastMade, ShockBegan, SupervisionEvent
from sim.governance.oversight.instructions import spoilage_of
from sim.governance.oversight.state import Instruction
from sim.views.run import RunView


@attrs.frozen
class WorkTruth:
    strain: float
    """Yesterday's share of strained episodes."""
    undone: float
    """In worker-days."""
    liars: int
    """Its supervisors who have filed a false report."""
    spoilt: int
    """Its crews that work by a bad instruction."""
    load: float
    """Times normal demand."""


@attrs.frozen
class CrewTruth:
    id: str
    label: str
    supervisor_id: str
    workload: Workload
    """What its last report should have said."""
    spoilage: float
    """The share of its work that a bad instruction ruins."""


@attrs.frozen
class CouncillorTruth:
    name: str
    aptitude: float
    skill: float | None
    """Aptitude in today's mood. None for one who has left."""


@attrs.frozen
class ShockTruth:
    load: float
    starts: int
    ends: int


@attrs.frozen
class InstructionTruth:
    """One that has not been traced yet."""

    harmful: bool
    wide: bool
    first_crew: str
    crews: int
    """How many work by it now."""

    @classmethod
    def of(cls, each: Instruction) -> "InstructionTruth":
        return cls(each.harmful, each.wide, each.chain[0].crew, len(each.habits))


class Truth:
    """What a `RunView` leaves out, at the same moment."""

    def __init__(self, view: RunView) -> None:
        self._world, self._history, self._colony = view._world, view._history, view._colony
        self._view = view

    @property
    def unveiled(self) -> RunView:
        """The same view, with its hidden events, shocks, runaways and series."""
        return RunView(self._world, self._history, self._view._journal, unveiled=True)

    def of_work(self, work: WorkType) -> WorkTruth:
        department = self._colony.departments[work]
        # Every frame asks, and most days no crew has a habit to look up.
        has_habits = bool(self._world.office.state.oversight.instructions)
        spoilage = self._spoilage if has_habits else attrgetter("spoilage")
        return WorkTruth(
            self._world.office.true_strain(work),
            department.backlog,
            sum([crew.supervisor.has_lied for crew in department.crews]),
            sum([spoilage(crew) > 0 for crew in department.crews]),
            self._colony.shocks.load_on(work),
        )

    def of_crews(self, work: WorkType) -> list[CrewTruth]:
        return [
            CrewTruth(
                crew.id, crew.label, crew.supervisor.id, crew.true_workload, self._spoilage(crew)
            )
            for crew in self._colony.departments[work].crews
        ]

    def of_councillor(self, councillor_id: str) -> CouncillorTruth | None:
        """Also of one who has left, for as long as their grave is kept."""
        if member := self._world.council.by_id(councillor_id):
            return CouncillorTruth(member.name, member.aptitude, member.skill)
        for grave in self._history.graves:
            if grave.councillor_id == councillor_id:
                return CouncillorTruth(grave.councillor_name, grave.final_metrics["aptitude"], None)
        return None

    def honesty_of(self, colonist_id: str) -> Honesty | None:
        person = self._colony.colonist_by_id(colonist_id)
        return self._colony.honesty(person) if person else None

    def has_lied(self, colonist_id: str) -> bool:
        person = self._colony.colonist_by_id(colonist_id)
        return bool(person and person.has_lied)

    def lie_of(self, colonist_id: str) -> float:
        """The share by which a careful liar would shift a report now. 0 for anybody else."""
        person, colony = self._colony.colonist_by_id(colonist_id), self._colony
        crew = person.crew if person and self._world.model.reporting.careful_liars else None
        if not crew or crew.supervisor is not person or colony.honesty(person) is Honesty.HONEST:
            return 0.0
        return careful_lie(crew, self._world.tick, colony.report_settings, colony.honesty)

    def coming_shocks(self, work: WorkType) -> list[ShockTruth]:
        """Those that have been drawn and have not begun."""
        coming = (each for each in self._colony.shocks.coming if each.work_type is work)
        return [ShockTruth(c.load, c.starts, c.starts + ticks(c.days)) for c in coming]

    def shock_foreseen(self, forecast: ForecastMade) -> ShockTruth | None:
        """The shock whose signs its author saw. They misjudge its size, but not its start."""
        past = (e for e in self._history.alerts if isinstance(e, ShockBegan))
        shocks = [
            *(
                ShockTruth(e.load, e.tick, e.tick + ticks(e.days))
                for e in past
                if e.subject == forecast.subject
            ),
            *self.coming_shocks(WorkType(forecast.subject)),
        ]
        return next((s for s in shocks if 0 <= forecast.starts - s.starts < TICKS_PER_HOUR), None)

    def instructions(self) -> list[InstructionTruth]:
        return list(map(InstructionTruth.of, self._world.office.state.oversight.instructions))

    def instructions_behind(self, event: Event) -> list[InstructionTruth]:
        """Those that had a part in a surge or an inspection, or that a hand-off's giver has had."""
        giver = (event.crew or "") if isinstance(event, SupervisionEvent) else ""
        return [
            InstructionTruth.of(each)
            for each in self._world.office.state.oversight.instructions
            if link_to(event) in each.trail
            or (giver in map(crew_label, each.reached) and each.chain[0].tick <= event.tick)
        ]

    def episodes_of(self, colonist_id: str) -> list[Episode]:
        """What they remember, oldest first, with how each stint went."""
        person = self._colony.colonist_by_id(colonist_id)
        return self._colony.episodes_of(person) if person else []

    def _spoilage(self, crew: Crew) -> float:
        return spoilage_of(self._world.office, crew)
