"""What there is to go by in deciding on a lockdown. None of it is hidden from the council."""

import math
from collections import Counter

import attrs

from sim.colony.work_types import WORK_TYPES, WorkType
from sim.governance.office import Office
from sim.governance.oversight import surge

LOOPING_FROM = 2
"""Tries, rethinks or levels handed down. Any task may take one of each."""


@attrs.frozen
class Outlook:
    surging: bool
    delegations: int
    """In the surge alert's window, allowed or refused."""
    source: WorkType | None
    """Where most of the latest of those came from."""
    looping: tuple[str, ...]
    """The ids of the tasks that go round, the furthest gone first."""
    daily_work: dict[WorkType, float]
    """In worker-days: what a day without work would leave undone."""

    @property
    def lockdown_cost(self) -> float:
        return math.fsum(self.daily_work.values())


def outlook_of(office: Office) -> Outlook:
    """What there is to go by in deciding on a lockdown, as things stand."""
    sources = Counter(each.work_type for each in surge.recent_delegations(office))
    running = [task for task in office.state.tasks.values() if task.under_way and not task.held]
    looping = [task for task in running if task.rounds >= LOOPING_FROM]
    return Outlook(
        surging=office.state.oversight.surging,
        delegations=surge.delegations_in_window(office),
        source=max(sources, key=sources.__getitem__, default=None),
        looping=tuple(task.id for task in sorted(looping, key=lambda task: -task.rounds)),
        daily_work={work: _daily_work(office, work) for work in WORK_TYPES},
    )


def _daily_work(office: Office, work: WorkType) -> float:
    """As the council was last told, be that true or not. Until then, as on a quiet day."""
    briefed = office.state.judgement.recent.get(work, ())
    reported = (day.asked for day in reversed(briefed) if day.asked is not None)
    quiet = office.colony.departments[work].founding * office.settings.colony.work.demand
    return next(reported, quiet)
