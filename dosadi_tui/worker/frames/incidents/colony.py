"""Incidents of the colony: a shock, a shortage of hands, a surge, a stoppage, an audit."""

from dosadi_tui.worker.frames.incidents.incident import Incident, is_hand_on
from dosadi_tui.worker.wording import and_list, duration
from sim.core.clock import TICKS_PER_DAY, day_of
from sim.core.text import plural
from sim.events import (
    AuditBegan,
    ContagionTraced,
    Event,
    LockdownEnforced,
    LockdownLifted,
    QuarantineEnforced,
    QuarantineLifted,
    ShockBegan,
    SupervisionEvent,
    SupervisorDismissed,
    SurgeEnded,
)
from sim.views import RunView, WorkType

_WORTH_SAYING = 0.005
_SURGE_RESUMES_WITHIN_TICKS = 2 * TICKS_PER_DAY


class ShockIncident(Incident):
    @property
    def lead(self) -> Event:
        return self.first

    def takes(self, event: Event) -> bool:
        return True

    def goes_on(self, view: RunView) -> bool:
        shocks = view.shocks
        return any(shock.record.id == self.first.id for shock in shocks)

    def sentence(self, view: RunView) -> str:
        work, shock = WorkType(self.first.subject), self.first
        if not isinstance(shock, ShockBegan):  # Its beginning has aged out.
            return self.latest.text
        trouble = shock.title or work.trouble.capitalize()
        end = self.first.tick + round(shock.days * TICKS_PER_DAY)
        unmet = _unmet(view, f"unmet_{work}", self.first.tick, end)
        if not self.goes_on(view):
            cost = f" left {unmet:.0%} of its work unmet" if unmet > _WORTH_SAYING else " is over"
            return f"{trouble} in {work.label}{cost}"
        cost = f", {unmet:.0%} unmet" if unmet > _WORTH_SAYING else ""
        return f"{trouble}: {work.label} has {shock.load:.1f}× the work to d{day_of(end)}{cost}"


class NobodyToSpare(Incident):
    def goes_on(self, view: RunView) -> bool:
        return any(work.stranded for work in view.work.values())

    def sentence(self, view: RunView) -> str:
        states = view.work.items()
        if not self.closed and (short := [work.label for work, each in states if each.stranded]):
            return f"Nobody can be spared for {and_list(short)}"
        labels = dict.fromkeys(WorkType(event.subject).label for event in self.events)
        return f"Nobody could be spared for {and_list(list(labels))}"


class Spread(Incident):
    """Crews handing an instruction on, the surge that this sets off, and what is traced later."""

    hand_ons = 0

    @property
    def lead(self) -> Event:
        return self.alarm

    @property
    def _traced(self) -> bool:
        return ContagionTraced in self.kinds

    def takes(self, event: Event) -> bool:
        if isinstance(event, SurgeEnded | ContagionTraced):
            return True
        return not self._traced and event.tick - self.latest.tick <= _SURGE_RESUMES_WITHIN_TICKS

    def add(self, event: Event) -> None:
        super().add(event)
        self.hand_ons += is_hand_on(event)

    def is_graver(self, event: Event) -> bool:
        """The all-clear is news too. A hand-on that is refused only shows the cure at work."""
        if isinstance(event, ContagionTraced):
            return True
        refused = isinstance(event, LockdownEnforced | QuarantineEnforced)
        return not refused and super().is_graver(event)

    def goes_on(self, view: RunView) -> bool:
        if self._traced:
            return super().goes_on(view)
        if isinstance(self.latest, SurgeEnded):
            return False
        return _is_surging(view) or super().goes_on(view)

    def sentence(self, view: RunView) -> str:
        if self._traced:
            return self.alarm.text
        if not self.hand_ons:
            return self.latest.text
        times = plural(self.hand_ons, "time")
        if self.closed or not self.goes_on(view):
            return f"An instruction was handed on {times}, and no more"
        if _is_surging(view) or not is_hand_on(self.first):
            return f"Surge: an instruction is handed on, {times} so far"
        return f"An instruction from {self.first.crew} is handed on, {times} so far"


class Stoppage(Incident):
    """The lockdown or one quarantine, and the tasks that it holds up."""

    @property
    def lead(self) -> Event:
        return self.first

    @property
    def _lifted(self) -> bool:
        return isinstance(self.latest, LockdownLifted | QuarantineLifted)

    def takes(self, event: Event) -> bool:
        return not self._lifted

    def goes_on(self, view: RunView) -> bool:
        return not self._lifted

    def sentence(self, view: RunView) -> str:
        if not self._lifted:
            return self.first.text
        work = self.first.work_type if isinstance(self.first, SupervisionEvent) else None
        what = f"quarantine stopped {WorkType(work).label}" if work else "lockdown stopped all work"
        return f"The {what} for {duration(self.latest.tick - self.first.tick)}"


class AuditIncident(Incident):
    """One crew's audit, its finding and any dismissal."""

    @property
    def is_alert(self) -> bool:
        """An operator who has asked for it wants the answer, even if that is good."""
        causes = (cause for event in self.events for cause in event.caused_by)
        return super().is_alert or any(cause.id.startswith("command:") for cause in causes)

    def takes(self, event: Event) -> bool:
        return not (isinstance(event, AuditBegan) or isinstance(self.latest, SupervisorDismissed))

    def sentence(self, view: RunView) -> str:
        return self.latest.text


def _is_surging(view: RunView) -> bool:
    return view.outlook.surging


def _unmet(view: RunView, series: str, start: int, end: int) -> float:
    """0 if it is not known, so that nothing is said of it."""
    return view.records.mean(series, day_of(start), min(day_of(end), view.day)) or 0.0
