"""What there is to go by at a surge: the evidence, and the price of each answer."""

import math
from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

from dosadi_tui.worker.wording import worker_days
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR, ticks
from sim.core.text import plural
from sim.views import WORK_TYPES, CheckView, CrewPlace, HandoffView, RunView, WorkType

_QUIET_AFTER_HOURS = 3
_AGAIN_WITHIN_HOURS = 48


class StopPrice(NamedTuple):
    """What a stop of the usual length keeps from being done."""

    hours: int
    worker_days: float

    def __str__(self) -> str:
        return f"~{self.hours} h, {worker_days(self.worker_days)}"


class SurgeEvidence:
    """The hand-offs and findings that no stop has answered yet. It holds no hidden truth."""

    def __init__(self, view: RunView) -> None:
        self._view, self.hours = view, view.settings.surge.window_hours
        self._window_began = view.tick - ticks(self.hours / 24)

    @cached_property
    def handoffs(self) -> list[HandoffView]:
        """Those in the surge alert's window, oldest first."""
        return self._view.activity.handoffs(self._window_began)

    @cached_property
    def unanswered(self) -> list[HandoffView]:
        """Those by crews that have not been stopped since."""
        return [
            each for each in self.handoffs if each.tick >= self._stopped_until[each.giver.work_type]
        ]

    @cached_property
    def checks(self) -> list[CheckView]:
        """The last day's inspections of crews that have not been stopped since. Newest first."""
        return [
            each
            for each in sorted(self._view.activity.checks(), key=lambda each: -each.tick)
            if not each.is_audit
            and each.tick > self._view.tick - TICKS_PER_DAY
            and each.tick >= self._stopped_until[each.crew.work_type]
        ]

    @property
    def calls_for_answer(self) -> bool:
        """Whether something is left to decide. After a stop, that takes new evidence."""
        view = self._view
        if view.lockdown:
            return False
        if any(each.spoilt for each in self.checks):
            return True
        never_stopped = max(self._stopped_until.values()) <= max(0, self._window_began)
        return view.outlook.surging and (never_stopped or bool(self.unanswered))

    @cached_property
    def source(self) -> WorkType | None:
        """The work that is not in quarantine from which most is handed on, or found spoilt."""
        givers = [each.giver for each in self.unanswered] or [each.crew for each in self.checks]
        counts = Counter([crew.work_type for crew in givers])
        return max(counts, key=counts.__getitem__, default=None)

    @cached_property
    def givers(self) -> list[CrewPlace]:
        """The crews that have handed it on, the latest first."""
        return list(dict.fromkeys([each.giver for each in reversed(self.unanswered)]))

    @cached_property
    def again(self) -> str:
        """Such as `Surge again, 6 h after the lockdown`, if a stop has lately answered one."""
        view = self._view
        lasting = (stop for stop in view.stops if stop.until != stop.since)
        ended = [(stop.until or 0, stop) for stop in lasting if not stop.on]
        for until, stop in sorted(ended, key=lambda each: -each[0]):
            if (hours := (view.tick - until) // TICKS_PER_HOUR) >= _AGAIN_WITHIN_HOURS:
                break
            earlier = view.activity.handoffs(stop.since - ticks(self.hours / 24))
            if earlier and earlier[0].tick <= stop.since:
                return f"Surge again, {hours} h after {stop.name}"
        return ""

    @cached_property
    def spread(self) -> list[str]:
        """How much is handed on, from where and how far, in short phrases."""
        window, handoffs = f"in {self.hours:g} h", self.unanswered
        if not handoffs or not (source := self.source):
            handed_down = plural(self._view.outlook.delegations, "delegation")
            surging = self._view.outlook.surging and not self.handoffs
            return [f"{handed_down} {window}, none between crews" if surging else "No hand-offs"]
        most = sum([each.giver.work_type is source for each in handoffs]) / len(handoffs)
        reached = {crew.work_type for each in handoffs for crew in (each.giver, each.taker)}
        quiet = (self._view.tick - handoffs[-1].tick) // TICKS_PER_HOUR
        return [
            f"{plural(len(handoffs), 'hand-off')} {window}",
            f"{'all' if most == 1 else f'{most:.0%}'} from {source.label}",
            f"in {len(reached)} kinds of work" if len(reached) > 1 else "no other work reached",
            f"none for {quiet} h" if quiet >= _QUIET_AFTER_HOURS else "",
        ]

    def harm_a_day(self) -> float:
        """The worker-days that a harmful instruction would spoil in the crews seen to have it."""
        view = self._view
        crews = {*self.givers, *(each.crew for each in self.checks if each.spoilt)}
        sizes = [
            view.work[crew.work_type].staff / view.activity.crew_counts[crew.work_type]
            for crew in crews
        ]
        return view.settings.contagion.spoilage * sum(sizes)

    @cached_property
    def _stopped_until(self) -> dict[WorkType, float]:
        """By work type, the end of its latest stop. Infinite while one is on."""
        ends = dict.fromkeys(WORK_TYPES, 0.0)
        for stop in self._view.stops:
            if stop.until != stop.since:
                end = math.inf if stop.on else stop.until or 0
                for work in [stop.work_type] if stop.work_type else WORK_TYPES:
                    ends[work] = max(ends[work], end)
        return ends


@lru_cache(maxsize=1)
def evidence_in(view: RunView) -> SurgeEvidence:
    """The evidence of that view, worked out once for all the panes and alerts of a frame."""
    return SurgeEvidence(view)


def price_of_stop(view: RunView, work: WorkType | None) -> StopPrice:
    """The price of a quarantine of `work` or, for None, of the lockdown."""
    hours, outlook = view.usual_stop_hours(lockdown=not work), view.outlook
    if work is None:
        return StopPrice(hours, outlook.lockdown_cost * hours / 24)
    in_force = hours - view.settings.contagion.quarantine_delay_hours
    return StopPrice(hours, outlook.daily_work[work] * in_force / 24)
