"""Incidents of the council: a task that loops, a councillor in trouble, a change of members."""

from operator import attrgetter

from dosadi_tui.protocol.frames import Remedy
from dosadi_tui.worker.frames import remedies
from dosadi_tui.worker.frames.council import governor
from dosadi_tui.worker.frames.incidents.incident import Incident, task_of
from dosadi_tui.worker.wording import (
    and_list,
    councillor_name,
    event_text,
    rounds_of,
    task_name,
    worker_days,
)
from sim.core.text import plural
from sim.events import (
    AlertRaised,
    DelegationExceeded,
    DelegationMonitored,
    Event,
    HaltEnforced,
    Hired,
    InspectionIssued,
    LoopExceeded,
    LoopMonitored,
    OrderIssued,
    QuarantineEnforced,
    ReflectionExceeded,
    ReflectionMonitored,
    RunawayEnded,
    TaskClosed,
    TaskHalted,
    WarningCleared,
)
from sim.views import Choice, RunView, TaskView, WorkType

# The gravest first.
_MISHAPS = {
    LoopExceeded: "was halted at its cap",
    TaskHalted: "was halted for a while",
    HaltEnforced: "was held up by a halt",
    QuarantineEnforced: "was held up by the quarantine",
    DelegationExceeded: "was handed down too far",
}
_ALARMING = (LoopExceeded, ReflectionExceeded, TaskHalted, RunawayEnded)
_ROUTINE_ROUNDS = 3
"""The tries, rethinks or levels handed down that an honest order may take."""


class TaskTrouble(Incident):
    """It begins, unseen, with the order or the inspection, and shows once a monitor speaks up."""

    @property
    def lead(self) -> Event:
        runaway = (event for event in self.events if isinstance(event, RunawayEnded))
        return next(runaway, self.alarm)

    @property
    def _rounds(self) -> int:
        handed_down = self.kinds[DelegationMonitored] + self.kinds[DelegationExceeded]
        return max(self.kinds[LoopMonitored], self.kinds[ReflectionMonitored], handed_down)

    @property
    def is_listed(self) -> bool:
        return super().is_listed or self._rounds > _ROUTINE_ROUNDS or RunawayEnded in self.kinds

    def risk(self, view: RunView) -> str:
        """It is urgent while it runs, even under a cap so loose that no monitor speaks up."""
        task = self._running(view)
        return "high" if task and task.id not in view.halted else "medium"

    def is_routine(self, view: RunView) -> bool:
        task = self._task(view)
        alarming = any(kind in self.kinds for kind in _ALARMING) or (task and task.tied_up)
        return self._rounds <= _ROUTINE_ROUNDS and not alarming

    def remedies(self, view: RunView) -> list[Remedy]:
        if not (task := self._running(view)):
            ordered = isinstance(self.first, OrderIssued)
            return remedies.for_shortage(view, [WorkType(self.first.subject)] if ordered else [])
        return remedies.for_halt(view, task.id, task_name(view, task))

    def takes(self, event: Event) -> bool:
        return True

    def goes_on(self, view: RunView) -> bool:
        if task := self._task(view):
            return task.under_way
        return TaskHalted in self.kinds and super().goes_on(view)

    def sentence(self, view: RunView) -> str:
        if not isinstance(self.first, OrderIssued | InspectionIssued):
            return event_text(view, self.latest)  # It is an audit, or its order has aged out.
        name = councillor_name(view, self.first.councillor)
        work, running = WorkType(self.first.subject).label, self._running(view)
        return self._cost(view, name, work, running) or (
            f"{name}'s {self.first.kind} for {work} {self._course(view, running)}"
        )

    def _cost(self, view: RunView, name: str, work: str, running: TaskView | None) -> str:
        """Empty if it has cost the work nothing that can be counted."""
        its, order = f"{name}'s {self.first.kind}", self.first
        wanted = (
            order.workers if isinstance(order, OrderIssued) and order.choice == Choice.RAISE else 0
        )
        short = wanted - self.latest.workers_found if isinstance(self.latest, TaskClosed) else 0
        if running and running.tied_up:
            return f"{plural(running.tied_up, 'worker')} tied up in {work}: {its} runs away"
        if ended := [event for event in self.events if isinstance(event, RunawayEnded)]:
            if lost := 0 if view.veil.is_down else round(ended[0].work_lost):
                return f"{work} lost {worker_days(lost)}: {its} ran away"
            return f"{its} for {work} ran away for {plural(round(ended[0].hours), 'hour')}"
        if running and running.id not in view.halted and self._rounds > _ROUTINE_ROUNDS:
            return f"{rounds_of(running)}: {its} for {work}"
        if LoopExceeded in self.kinds:
            return f"{work} is {short:,} short: {its} was halted at its cap" if short > 0 else ""
        if days := self.kinds[ReflectionExceeded]:
            wait = f"{'waits' if running else 'waited'} {plural(days, 'day')}"
            hands = f" for {plural(wanted, 'worker')}" if wanted else ""
            return f"{work} {wait}{hands}: {name} kept rethinking"
        return ""

    def _course(self, view: RunView, running: TaskView | None) -> str:
        if running and running.id in view.halted:
            return "is halted"
        if mishap := next((words for kind, words in _MISHAPS.items() if kind in self.kinds), ""):
            return mishap
        tries, rethinks = self.kinds[LoopMonitored], self.kinds[ReflectionMonitored]
        if max(tries, rethinks) < 2 and self._rounds > 2:
            return f"was handed down {self._rounds:,} times"
        if max(tries, rethinks) < 2:
            return "was handed down" if DelegationMonitored in self.kinds else "neared a cap"
        steps = f"{tries:,} tries" if tries >= rethinks else f"{rethinks:,} rethinks"
        return f"has taken {steps} so far" if running else f"took {steps}"

    def _running(self, view: RunView) -> TaskView | None:
        task = self._task(view)
        return task if task and task.under_way else None

    def _task(self, view: RunView) -> TaskView | None:
        identity = task_of(self.first) or self.first.id
        return view.tasks.get(identity)


class HaltIncident(Incident):
    """Of a councillor, by the operator."""

    def goes_on(self, view: RunView) -> bool:
        return self.first.subject in view.halted

    def remedies(self, view: RunView) -> list[Remedy]:
        who = self.first.subject
        return remedies.for_halt(view, who, councillor_name(view, who))


class _OfTheCouncil(Incident):
    """It matters only while the council governs."""

    def is_routine(self, view: RunView) -> bool:
        return bool(governor(view))


class JobAtRisk(_OfTheCouncil):
    """A councillor's probation and warnings."""

    @property
    def lead(self) -> Event:
        return self.alarm

    def takes(self, event: Event) -> bool:
        return not isinstance(self.latest, WarningCleared)

    def goes_on(self, view: RunView) -> bool:
        member = view.councillors.get(self.first.subject)
        cleared = isinstance(self.latest, WarningCleared)
        return bool(member and (member.warning or member.on_probation) and not cleared)

    def sentence(self, view: RunView) -> str:
        return event_text(view, self.latest)

    def remedies(self, view: RunView) -> list[Remedy]:
        return remedies.for_councillor(view.councillors[self.first.subject])


class Turnover(_OfTheCouncil):
    """All who leave and join at one moment, as in a cull."""

    @property
    def lead(self) -> Event:
        return self.first

    def sentence(self, view: RunView) -> str:
        leavings = [event for event in self.events if not isinstance(event, Hired)]
        hires = [councillor_name(view, e.subject) for e in self.events if isinstance(e, Hired)]
        if not leavings:
            one = event_text(view, self.first)
            return one if len(hires) == 1 else f"{and_list(hires)} join the council"
        leavers = and_list([councillor_name(view, event.subject) for event in leavings])
        goes = (
            event_text(view, self.first) if len(leavings) == 1 else f"{leavers} leave the council"
        )
        joins = "joins" if len(hires) == 1 else "join"
        return f"{goes}; {and_list(hires)} {joins}" if hires else goes


class CouncilAlert(_OfTheCouncil):
    """One of the conditions under `monitoring.alerts`."""

    def goes_on(self, view: RunView) -> bool:
        assert isinstance(self.first, AlertRaised)
        return self.first.alert in view.raised_alerts

    def remedies(self, view: RunView) -> list[Remedy]:
        """For the unhappiest councillor or, if it is not about happiness, the weakest."""
        assert isinstance(self.first, AlertRaised)
        worst_by = attrgetter("happiness" if "happiness" in self.first.condition else "performance")
        member = min(view.councillors.values(), key=worst_by, default=None)
        return remedies.for_councillor(member) if member else []
