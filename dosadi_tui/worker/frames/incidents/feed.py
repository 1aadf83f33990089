"""Which incident each event belongs to, and which rows have changed."""

from collections.abc import Iterable

from dosadi_tui.protocol.frames import AlertRow
from dosadi_tui.worker.frames.incidents import colony, council
from dosadi_tui.worker.frames.incidents.incident import (
    SAME_WITHIN_TICKS,
    Incident,
    is_hand_on,
    task_of,
)
from sim import events
from sim.events import Event
from sim.views import RunView

Topic = tuple[type[Incident], object]
"""A kind of incident, and what tells one of that kind from another."""


class IncidentFeed:
    """Give it each event once, whatever its risk, oldest first."""

    def __init__(self) -> None:
        self._latest: dict[Topic, Incident] = {}
        self._sent: dict[Incident, AlertRow] = {}

    def rows(self, view: RunView, new: Iterable[Event]) -> tuple[AlertRow, ...]:
        """The incidents that are new or have changed, oldest first."""
        watched = {each: None for each in self._latest.values() if not self._is_over(each)}
        for event in new:
            if topic := topic_of(event):
                if earlier := self._latest.get(topic):
                    watched[earlier] = None
                watched[self._file(event, topic)] = None
        changed = []
        for incident in watched:
            if incident.is_alert and (row := incident.row(view)) != self._sent.get(incident):
                self._sent[incident] = row
                changed.append(row)
        self._forget_the_old(view)
        return tuple(changed)

    def _is_over(self, incident: Incident) -> bool:
        return incident in self._sent and self._sent[incident].over

    def _file(self, event: Event, topic: Topic) -> Incident:
        incident = self._latest.get(topic)
        if incident and not incident.takes(event):
            incident.closed, incident = True, None
        if incident is None:
            incident = self._latest[topic] = topic[0](event)
        incident.add(event)
        return incident

    def _forget_the_old(self, view: RunView) -> None:
        cutoff = view.tick - SAME_WITHIN_TICKS
        self._latest = {
            topic: incident
            for topic, incident in self._latest.items()
            if incident.latest.tick >= cutoff or incident.goes_on(view)
        }
        self._sent = {
            each: self._sent[each] for each in self._latest.values() if each in self._sent
        }


def topic_of(event: Event) -> Topic | None:
    """The topic of an event's incident, or None for an everyday event that is part of none."""
    if is_hand_on(event):
        return colony.Spread, None
    match event:
        case events.SurgeBegan() | events.SurgeEnded() | events.ContagionTraced():
            return colony.Spread, None
        case events.LockdownEngaged() | events.LockdownEnforced() | events.LockdownLifted():
            return colony.Stoppage, None
        case events.QuarantineEngaged() | events.QuarantineLifted():
            return colony.Stoppage, event.subject
        case events.ShockBegan():
            return colony.ShockIncident, event.id
        case events.ShockEnded():
            return colony.ShockIncident, event.shock.id
        case events.WorkStranded():
            return colony.NobodyToSpare, None
        case events.CrewEvent():
            return colony.AuditIncident, event.crew_id
        case events.OrderIssued() | events.InspectionIssued():
            return council.TaskTrouble, event.id
        case events.TaskFailed():
            return council.TaskTrouble, event.task.id
        case events.PutOnProbation() | events.Warned() | events.WarningCleared():
            return council.JobAtRisk, event.subject
        case events.Fired() | events.Resigned() | events.Hired():
            return council.Turnover, event.tick
        case events.AlertRaised():
            return council.CouncilAlert, event.alert
    if task := task_of(event):
        return council.TaskTrouble, task
    if isinstance(event, events.SupervisionEvent):
        return council.HaltIncident, event.subject
    return None if event.risk == "low" else (Incident, (type(event), event.subject or event.text))
