"""The hidden truth of a run. Only the code that reveals it on request may import this."""

from operator import attrgetter

import attrs

from sim.colony.episodes import Episode
from sim.colony.honesty import Honesty as Honesty
from sim.colony.people import Crew, Workload
from sim.colony.work_types import WorkType
from sim.governance.oversight.instructions import spoilage_of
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

    def episodes_of(self, colonist_id: str) -> list[Episode]:
        """What they remember, oldest first, with how each stint went."""
        person = self._colony.colonist_by_id(colonist_id)
        return self._colony.episodes_of(person) if person else []

    def series(self) -> dict[str, tuple[float, ...]]:
        """The hidden daily series, by name."""
        records = self.unveiled.records
        return {name: records.series(name) for name in self._view.veil.series}

    def _spoilage(self, crew: Crew) -> float:
        return spoilage_of(self._world.office, crew)
