"""Which incident each event belongs to, and which rows have changed."""

from collections.abc import Iterable

from dosadi_tui.protocol.frames import AlertRow
from dosadi_tui.worker.frames.incidents import colony, council
from dosadi_tui.worker.frames.incidents.incident import Incident, level_id, task_of
from dosadi_tui.worker.frames.incidents.trouble import TroubleFeed
from sim import events
from sim.events import Event
from sim.views import RunView

Topic = tuple[type[Incident], object]
"""A kind of incident, and what tells one of that kind from another."""

_TOPICS_KEPT = 2000


class IncidentFeed:
    """Give it each event once, whatever its risk, oldest first.

    The events alone decide how they are grouped, however many come at a time.
    """

    def __init__(self) -> None:
        self._latest: dict[Topic, Incident] = {}
        """The topic that has been quiet for longest comes first."""
        self._began = (-1, 0)
        self._open: list[Incident] = []
        self._sent: dict[str, AlertRow] = {}
        self._troubles = TroubleFeed()

    def rows(self, view: RunView, new: Iterable[Event]) -> tuple[AlertRow, ...]:
        """The rows that are new or have changed."""
        watched = dict.fromkeys(self._open)
        for event in new:
            if topic := topic_of(event):
                watched |= dict.fromkeys(self._file(event, topic))
        for event, topic in self._unannounced(view):
            watched |= dict.fromkeys(self._file(event, topic))
        rows = {incident: incident.row(view) for incident in watched if incident.is_listed}
        self._open = [incident for incident, row in rows.items() if not row.over]
        sent = self._sent
        self._sent = {row.key: row for row in (*rows.values(), *self._troubles.rows(view))}
        return tuple(row for key, row in self._sent.items() if row != sent.get(key))

    def _unannounced(self, view: RunView) -> list[tuple[Event, Topic]]:
        """Stand-ins for the beginnings of stops and a surge that go on, if those have aged out."""
        going_on: list[tuple[type[events.SupervisionEvent], int, str | None]] = []
        for stop in filter(lambda stop: stop.on, view.stops):
            engaged = events.QuarantineEngaged if stop.work_type else events.LockdownEngaged
            going_on.append((engaged, stop.since, stop.work_type))
        going_on += [(events.SurgeBegan, view.surging_since or 0, None)] * view.outlook.surging
        stand_ins = [
            kind(level_id(f"{kind.name()}:{since}", "high"), since, "", work or "", "high", line={})
            for kind, since, work in going_on
        ]
        return [
            (event, topic)
            for event in stand_ins
            if (topic := topic_of(event))
            and not (topic in self._latest and self._latest[topic].awaits_its_end)
        ]

    def _file(self, event: Event, topic: Topic) -> list[Incident]:
        """Returns the incident that takes the event, after any that this closes."""
        touched = [self._latest.pop(topic)] if topic in self._latest else []
        if not (touched and touched[0].takes(event)):
            for earlier in touched:
                earlier.closed = True
            tick, place = self._began
            self._began = event.tick, place + 1 if tick == event.tick else 0
            touched.append(topic[0](event, self._began[1]))
        touched[-1].add(event)
        self._latest[topic] = touched[-1]
        if len(self._latest) > _TOPICS_KEPT:
            idle = (key for key, each in self._latest.items() if not each.awaits_its_end)
            del self._latest[next(idle, topic)]
        return touched


def topic_of(event: Event) -> Topic | None:
    """The topic of an event's incident, or None for an everyday event that is part of none."""
    # A hand-off is everyday until there is a surge, and a runaway is not known until it is over.
    if events.is_handoff(event) or isinstance(event, events.RunawayBegan):
        return None
    match event:
        case events.SurgeBegan() | events.SurgeEnded():
            return colony.SurgeIncident, None
        case events.ContagionTraced():
            return colony.InstructionGone, event.id
        case events.LockdownEngaged() | events.LockdownEnforced() | events.LockdownLifted():
            return colony.StopIncident, None
        case events.QuarantineEngaged() | events.QuarantineLifted():
            return colony.StopIncident, event.subject
        case events.ShockBegan():
            return colony.ShockIncident, event.id
        case events.ShockEnded():
            return colony.ShockIncident, event.shock.id
        case events.WorkStranded():
            return colony.NobodyToSpare, None
        case events.CrewInspectionBegan() | events.CrewInspected():
            return colony.CheckIncident, ("inspection", event.crew_id)
        case events.CrewEvent():
            return colony.CheckIncident, ("audit", event.crew_id)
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
