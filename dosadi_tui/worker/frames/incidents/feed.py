"""Which incident each event belongs to, and which rows have changed."""

from collections.abc import Iterable

from dosadi_tui.protocol.frames import AlertRow
from dosadi_tui.worker.frames.incidents import colony, council
from dosadi_tui.worker.frames.incidents.incident import SAME_WITHIN_TICKS, Incident, kind_of
from sim.core.records import Event
from sim.simulation import Simulation

Topic = tuple[type[Incident], object]
"""A kind of incident, and what tells one of that kind from another."""


class IncidentFeed:
    """Give it each event once, whatever its risk, oldest first."""

    def __init__(self) -> None:
        self._latest: dict[Topic, Incident] = {}
        self._sent: dict[Incident, AlertRow] = {}

    def rows(self, simulation: Simulation, new: Iterable[Event]) -> tuple[AlertRow, ...]:
        """Those that are new or have changed, oldest first."""
        watched = {each: None for each in self._latest.values() if not self._is_over(each)}
        for event in new:
            if topic := topic_of(event):
                if earlier := self._latest.get(topic):
                    watched[earlier] = None
                watched[self._file(event, topic)] = None
        changed = []
        for incident in watched:
            if incident.is_alert and (row := incident.row(simulation)) != self._sent.get(incident):
                self._sent[incident] = row
                changed.append(row)
        self._forget_the_old(simulation)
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

    def _forget_the_old(self, simulation: Simulation) -> None:
        cutoff = simulation.tick - SAME_WITHIN_TICKS
        self._latest = {
            topic: incident
            for topic, incident in self._latest.items()
            if incident.latest.tick >= cutoff or incident.goes_on(simulation)
        }
        self._sent = {
            each: self._sent[each] for each in self._latest.values() if each in self._sent
        }


def topic_of(event: Event) -> Topic | None:
    """None for an everyday event that is part of no incident."""
    kind, details = kind_of(event), event.details
    if "to_crew" in details:
        return colony.Spread, None
    match kind:
        case "surge" | "surge_ended" | "contagion_over":
            return colony.Spread, None
        case "lockdown_engaged" | "lockdown_enforced" | "lockdown_lifted":
            return colony.Stoppage, None
        case "quarantine_engaged" | "quarantine_lifted":
            return colony.Stoppage, event.subject
        case "shock":
            return colony.Shock, event.id
        case "shock_over":
            return colony.Shock, event.caused_by[0].id
        case "stranded":
            return colony.NobodyToSpare, None
        case "audit" | "audit_finding" | "dismissal":
            return colony.Audit, details["crew_id"]
        case "order" | "inspection":
            return council.TaskTrouble, event.id
        case "task_failed":
            return (council.TaskTrouble, event.caused_by[0].id) if event.caused_by else None
        case "probation" | "warning" | "warning_cleared":
            return council.JobAtRisk, event.subject
        case "firing" | "quit" | "hire":
            return council.Turnover, event.tick
        case "alert":
            return council.CouncilAlert, details["alert"]
    if "task_id" in details:
        return council.TaskTrouble, details["task_id"]
    if event.kind == "supervision":
        return council.Halt, event.subject
    return None if event.risk == "low" else (Incident, (kind, event.subject or event.text))
