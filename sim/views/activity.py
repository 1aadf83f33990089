"""What anybody walking through the colony could see, and the warnings, checks and stops in it."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from sim.colony.episodes import EpisodeVerb
from sim.colony.people import Colonist, Goal, crew_id
from sim.colony.wards import STAFFED_PLACES
from sim.colony.work_types import WORK_TYPES, WorkType, work_name
from sim.core.records import Link
from sim.events import DelegationMonitored
from sim.governance.office import Office
from sim.governance.oversight import checks, stops
from sim.models import Model
from sim.views.records import RecordsView

T = TypeVar("T")

_CREWS_SAMPLED, _WARDS_SAMPLED = 5, 40


class Headcount(NamedTuple):
    """What the members of some crews are doing."""

    working: int = 0
    queuing: int = 0
    resting: int = 0
    """Asleep, eating or drinking."""
    stopped: int = 0


class CrewPlace(NamedTuple):
    work_type: WorkType
    number: int

    @property
    def id(self) -> str:
        return crew_id(self.work_type, self.number)

    @property
    def label(self) -> str:
        return f"{self.work_type.label} {self.number}"

    @classmethod
    @functools.lru_cache(maxsize=16_384)
    def named(cls, text: str) -> "CrewPlace":
        """From a crew's id or its label, also if it is no more."""
        *_, work, number = text.lower().replace(":", " ").split()
        return cls(WorkType(work_name(work)), int(number))


class HandoffView(NamedTuple):
    tick: int
    giver: CrewPlace
    taker: CrewPlace


class CheckView(NamedTuple):
    """An inspection, or an audit that is under way."""

    tick: int
    crew: CrewPlace
    spoilt: bool | None = None
    """What it found. None until it has a finding."""
    is_audit: bool = False
    """An audit checks a report, and will tell nothing of spoilt work."""


class WarningView(NamedTuple):
    """A forecast that has yet to be settled."""

    record: Link
    by: str
    work_type: WorkType
    starts: int
    """The tick at which its author expects the shock."""


class ActivityView:
    """In a large colony, counts are scaled up from an even sample, and so cost no more."""

    def __init__(self, office: Office, model: Model, records: RecordsView) -> None:
        self._has_forecasts = model.forecasts
        self._office, self._records, self._now = office, records, office.recorder.tick
        self._departments = office.colony.departments
        self.crew_counts = {work: len(each.crews) for work, each in self._departments.items()}
        self.checks_left = checks.left_today(office) if office.procedure.rations_checks else None
        """None in a model that has no allowance, and no inspections."""

    def headcount(self, work: WorkType, numbers: range) -> Headcount:
        """Of the crews with those numbers. Its parts add up to their members."""
        crews = self._departments[work].crews[numbers.start - 1 : numbers.stop - 1]
        people = [member for crew in _sample(crews, _CREWS_SAMPLED) for member in crew.members]
        stopped = self._office.store.lockdown or self._departments[work].quarantined
        seen = Counter([self._doing(person, stopped) for person in people])
        everyone, counts, so_far = sum([len(crew.members) for crew in crews]), [0], 0
        for doing in Headcount._fields:
            so_far += seen[doing]
            counts.append(round(everyone * so_far / len(people)) - sum(counts))
        return Headcount(*counts[1:])

    def _doing(self, person: Colonist, stopped: bool) -> str:
        if person.goal is Goal.REST:
            return "resting"
        if self._office.store.lockdown:
            return "stopped"
        last = person.episodes[-1] if person.episodes else None
        if last and last[1] == EpisodeVerb.VISITED.value and last[0] + last[4] > self._now:
            return "queuing"
        if person.goal in (Goal.DRINK, Goal.EAT):
            return "resting"
        return "stopped" if stopped else "working" if person.goal is Goal.WORK else "resting"

    def queue_at(self, work: WorkType) -> tuple[int, int]:
        """Those being served and those waiting, of any crew, at the places that it staffs."""
        wards = self._office.colony.state.wards
        sampled = () if self._office.store.lockdown else _sample(wards, _WARDS_SAMPLED)
        places = [ward[at] for ward in sampled for at in STAFFED_PLACES[WORK_TYPES.index(work)]]
        busy = [each for each in places if each.free_at > self._now]
        waiting = sum((each.free_at - self._now - 1) // max(1, each.service) for each in busy)
        scale = len(wards) / max(1, len(sampled))
        return round(len(busy) * scale), round(waiting * scale)

    def troubled(self, work: WorkType) -> set[int]:
        """The numbers of the crews whose latest report flags strain or queues."""
        reading = self._office.colony.readings().get(work)
        if not reading or not (reading.strain_flags or reading.queue_flags):
            return set()
        latest = {report.crew_id: report for report in reversed(reading.reports)}
        return {CrewPlace.named(key).number for key, report in latest.items() if report.flagged}

    def handoffs(self, since: int) -> list[HandoffView]:
        """Those that got through after that tick, oldest first."""
        named, delegations = CrewPlace.named, self._records.since(since, DelegationMonitored)
        return [
            HandoffView(event.tick, named(event.crew), named(taker))
            for event in delegations
            if (taker := event.to_crew)
        ]

    def checks(self) -> list[CheckView]:
        """The audits under way, and then the inspections of the last days, oldest first."""
        state = self._office.state
        return [
            CheckView(task.record.tick, CrewPlace.named(task.audit.crew_id), is_audit=True)
            for task in state.tasks.values()
            if task.audit
        ] + [
            CheckView(i.record.tick, CrewPlace.named(i.crew_id), i.spoilt if i.done else None)
            for i in state.oversight.inspections
        ]

    def warnings(self) -> list[WarningView] | None:
        """Oldest first. None in a model that has no forecasts."""
        waiting = [f for f in self._office.state.judgement.forecasts.open if not f.confirmed]
        views = [WarningView(each.record, each.by, each.work_type, each.starts) for each in waiting]
        return views if self._has_forecasts else None

    def ticks_to_quarantine(self, work: WorkType) -> int:
        """Until one that has been thrown comes into force. 0 once it has, and with none."""
        return (stops.takes_hold_at(self._office, work) or self._now) - self._now


def _sample(everything: Sequence[T], most: int) -> Sequence[T]:
    return everything[:: -(-len(everything) // most)]
