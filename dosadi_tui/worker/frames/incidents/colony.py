"""Incidents of the colony: a shock, a shortage of hands, a surge, a stop, a check of a crew."""

from dosadi_tui.protocol.frames import AlertRow, Remedy
from dosadi_tui.text.page import Link
from dosadi_tui.worker.frames import remedies
from dosadi_tui.worker.frames.incidents.incident import Incident, level_id
from dosadi_tui.worker.frames.lockdown import countdown
from dosadi_tui.worker.frames.surge import evidence_in
from dosadi_tui.worker.wording import and_list, duration, event_text, in_screen_words
from sim import commands, events
from sim.core.clock import TICKS_PER_HOUR
from sim.events import Event
from sim.views import RunView, WorkType

_LONG_STOP_HOURS = 24
"""A stop is long after this, or after twice what crews need to forget if that is more."""
_DIRE_TIMES_LONG = 4


class ShockIncident(Incident):
    """It tells neither how large the shock is nor when it will end."""

    @property
    def lead(self) -> Event:
        return self.first

    @property
    def awaits_its_end(self) -> bool:
        return events.ShockEnded not in self.kinds

    def takes(self, event: Event) -> bool:
        return True

    def goes_on(self, view: RunView) -> bool:
        return any(shock.record.id == self.first.id for shock in view.shocks)

    def sentence(self, view: RunView) -> str:
        work, shock = WorkType(self.first.subject), self.first
        if not isinstance(shock, events.ShockBegan):  # Its beginning has aged out.
            return event_text(view, self.latest)
        has = "has" if self.goes_on(view) else "had"
        trouble = shock.title or work.trouble.capitalize()
        return f"{trouble}: {work.label} {has} {'less' if shock.load < 1 else 'more'} to do"

    def remedies(self, view: RunView) -> list[Remedy]:
        return remedies.for_shortage(view, [WorkType(self.first.subject)])


class NobodyToSpare(Incident):
    def goes_on(self, view: RunView) -> bool:
        return any(work.stranded for work in view.work.values())

    def sentence(self, view: RunView) -> str:
        if not self.closed and (short := self._stranded(view)):
            return f"Nobody can be spared for {and_list([work.label for work in short])}"
        labels = dict.fromkeys(WorkType(event.subject).label for event in self.events)
        return f"Nobody could be spared for {and_list(list(labels))}"

    def remedies(self, view: RunView) -> list[Remedy]:
        return remedies.for_shortage(view, self._stranded(view))

    def _stranded(self, view: RunView) -> list[WorkType]:
        return [work for work, each in view.work.items() if each.stranded]


class SurgeIncident(Incident):
    """One surge, from its alert until it dies down or a stop answers it."""

    @property
    def lead(self) -> Event:
        return self.first

    @property
    def awaits_its_end(self) -> bool:
        return events.SurgeEnded not in self.kinds

    def takes(self, event: Event) -> bool:
        return isinstance(event, events.SurgeEnded)

    def goes_on(self, view: RunView) -> bool:
        return self.awaits_its_end and view.outlook.surging

    def sentence(self, view: RunView) -> str:
        if not isinstance(self.first, events.SurgeBegan):  # Its beginning has aged out.
            return event_text(view, self.latest)
        if not self.goes_on(view):
            return f"A surge died down after {duration(self.latest.tick - self.first.tick)}"
        if (evidence := evidence_in(view)).calls_for_answer:
            return f"{evidence.again or 'Surge'}: {', '.join(filter(None, evidence.spread))}"
        return "A surge has been met with a stop"

    def remedies(self, view: RunView) -> list[Remedy]:
        evidence = evidence_in(view)
        return remedies.for_surge(view, evidence) if evidence.calls_for_answer else []

    def risk(self, view: RunView) -> str:
        """It is urgent only while there is something to decide."""
        answered = self.goes_on(view) and not evidence_in(view).calls_for_answer
        return "medium" if answered else self.alarm.risk

    def row(self, view: RunView) -> AlertRow:
        """While there is something to decide, it opens the evidence."""
        row = super().row(view)
        return row._replace(opens=Link("lockdown", "")) if row.remedies else row


class InstructionGone(Incident):
    """The truth about an instruction. A harmless one that raised no surge is routine."""

    is_listed = True

    def is_routine(self, view: RunView) -> bool:
        causes = view.records.causes_of(self.first, events.SurgeBegan)
        return self.first.risk == "low" and not causes


class StopIncident(Incident):
    """The lockdown or one quarantine. It gets graver as it lasts, and then asks anew."""

    @property
    def lead(self) -> Event:
        return self.first

    @property
    def awaits_its_end(self) -> bool:
        return not isinstance(self.latest, events.LockdownLifted | events.QuarantineLifted)

    @property
    def _work(self) -> WorkType | None:
        quarantine = isinstance(self.first, events.QuarantineEngaged | events.QuarantineLifted)
        return WorkType(self.first.subject) if quarantine else None

    def takes(self, event: Event) -> bool:
        return self.awaits_its_end

    def goes_on(self, view: RunView) -> bool:
        return self.awaits_its_end and view.stop_on(self._work) is not None

    def sentence(self, view: RunView) -> str:
        work, lasted = self._work, duration(self._lasted(view))
        if not (self.awaits_its_end and (stop := view.stop_on(work))):
            what = f"quarantine of {work.label} lasted" if work else "lockdown stopped all work for"
            return f"The {what} {lasted}"
        timing, name = countdown(view, stop), f"{work.label} quarantine" if work else "Lockdown"
        state = f"{work.label} in quarantine" if work else "Locked down"
        gist = f"{name} {timing}" if timing else f"{state} for {lasted}"
        return f"{gist}: {stop.reason}" if stop.reason else gist

    def remedies(self, view: RunView) -> list[Remedy]:
        stop = view.stop_on(self._work)
        return remedies.for_stop(view, stop) if stop else []

    def risk(self, view: RunView) -> str:
        usual = view.usual_stop_hours(lockdown=not self._work)
        times_long = self._lasted(view) / TICKS_PER_HOUR / max(_LONG_STOP_HOURS, 2 * usual)
        return ("medium", "high", "critical")[(times_long > 1) + (times_long > _DIRE_TIMES_LONG)]

    def row(self, view: RunView) -> AlertRow:
        row = super().row(view)
        level = level_id(self.key, row.risk)
        return row._replace(
            records=(*row.records, level),
            acknowledged=view.records.is_acknowledged(level),
            opens=Link("lockdown", str(self._work or ""), row.tick),
        )

    def _lasted(self, view: RunView) -> int:
        stop = view.stop_on(self._work) if self.awaits_its_end else None
        return view.tick - stop.since if stop else self.latest.tick - self.first.tick


class CheckIncident(Incident):
    """One audit or inspection of a crew, its finding and any dismissal."""

    @property
    def is_listed(self) -> bool:
        """Whoever has asked for it wants the answer, even if that is good."""
        causes = (cause for event in self.events for cause in event.caused_by)
        return super().is_listed or any(cause.id.startswith("command:") for cause in causes)

    def takes(self, event: Event) -> bool:
        begins = isinstance(event, events.AuditBegan | events.CrewInspectionBegan)
        return not (begins or isinstance(self.latest, events.SupervisorDismissed))

    def goes_on(self, view: RunView) -> bool:
        """An inspection's finding stands until it is a day old, or a stop has answered it."""
        if not isinstance(found := self.latest, events.CrewInspected):
            return super().goes_on(view)
        checks = evidence_in(view).checks if super().goes_on(view) else ()
        return any((each.crew.id, each.tick) == (found.crew_id, found.tick) for each in checks)

    def sentence(self, view: RunView) -> str:
        if isinstance(found := self.latest, events.CrewInspected):
            work = in_screen_words(view, f"{found.crew_id}'s work")
            return f"{work} looks {found.verdict} to its inspector"
        return event_text(view, found)

    def remedies(self, view: RunView) -> list[Remedy]:
        match self.latest:
            case events.CrewInspected(spoilt=True):
                return remedies.for_surge(view, evidence_in(view))
            case events.AuditConcluded(is_false=True, crew_id=crew_id, author=author):
                if (crew := view.crew(crew_id)) and crew.supervisor_id == author:
                    label = f"Dismiss {crew.supervisor_name}…"
                    return [Remedy(commands.Dismiss(crew.id), label, "asks first")]
        return []
