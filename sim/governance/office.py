"""The office: the one place that holds the colony, the council and the task supervisor together."""

import contextlib
import hashlib
import uuid
from collections.abc import Callable, Iterator
from typing import Any

import attrs

from sim.colony.colony import Colony
from sim.colony.work_types import WorkType
from sim.core.clock import moment, timestamp
from sim.core.numbers import share
from sim.core.records import RISKS, Link, Recorder
from sim.core.schedule import Schedule
from sim.core.streams import Streams
from sim.council.council import Council
from sim.events import SupervisionEvent
from sim.governance.outside import Answer
from sim.governance.settings import ContagionSettings, WorldSettings
from sim.governance.state import Choice, OfficeState, Task
from sim.supervision.memory import MemoryStore
from sim.supervision.rules import Supervision
from sim.supervision.settings import SystemCaps

MEMORIES_KEPT = 5
TRAIL_KEPT = 20


@attrs.frozen(kw_only=True)
class Procedure:
    """The parts of governing that differ from model to model."""

    decide_staffing: Callable[["Office"], None]
    """The council's part of the daily meeting."""
    after_meeting: Callable[["Office"], None]
    hourly: tuple[Callable[["Office"], None], ...] = ()
    after_delegation: tuple[Callable[["Office", WorkType], None], ...] = ()
    """Each is called when a councillor has handed down an order for that work, or tried to."""
    restores_founding_staff: bool = False
    """Whether a work type that gave up workers is meant to get them back."""
    whole_motions: bool = False
    """Whether a motion takes workers from as many sources as it needs, and not from one."""
    marks_skill: bool = False
    """Whether an estimate is marked against "nothing will change", and not by its error alone."""
    rations_checks: bool = False
    """Whether audits and inspections draw on a daily allowance."""
    start_instruction: Callable[["Office", WorkType, bool, bool, Link], None] | None = None
    """It is given the work, whether the instruction is harmful and wide, and the command."""
    hours_to_forget: Callable[[ContagionSettings, bool], float] = lambda rules, _: (
        rules.forget_hours + 1
    )
    """How long a lockdown, or else a quarantine, takes to make crews drop an instruction."""


class Office:
    def __init__(
        self,
        state: OfficeState,
        colony: Colony,
        council: Council,
        store: MemoryStore,
        schedule: Schedule,
        recorder: Recorder,
        streams: Streams,
        seed: int,
        procedure: Procedure,
    ) -> None:
        self.state = state
        self.procedure = procedure
        self.colony = colony
        self.council = council
        self.store = store
        self.schedule = schedule
        self.recorder = recorder
        self.streams = streams
        self.rng = streams["office"]
        self.answers: dict[str, Answer] = {}
        """To the questions of the step that is next due, by key."""
        self.last_logged = Link("", 0)
        """The latest supervision event."""
        self._causes: tuple[Link, ...] = ()
        self._seed = seed
        self.supervision = Supervision(
            store, SystemCaps(), stamp=self._stamp, on_event=self._audit, memory=self._remember
        )

    def retune(self, settings: WorldSettings) -> None:
        self.settings, self.supervision.caps = settings, settings.system_caps
        self.staffing, self.task_settings = settings.staffing, settings.tasks

    @contextlib.contextmanager
    def because_of(self, *causes: Link) -> Iterator[None]:
        """Link the supervision events that are logged meanwhile to these records."""
        before, self._causes = self._causes, causes
        try:
            yield
        finally:
            self._causes = before

    def is_fixed(self, work: WorkType) -> bool:
        """Whether no order can move its workers: it is pinned, or in quarantine."""
        return self.state.work[work].pinned is not None or self.colony.departments[work].quarantined

    def is_stopped(self, work: WorkType) -> bool:
        return self.store.lockdown or self.colony.departments[work].quarantined

    def orders(self, work: WorkType) -> list[Task]:
        """The open orders for `work`, those that await review included."""
        tasks = self.state.tasks.values()
        return [t for t in tasks if t.work_type is work and t.choice is not Choice.HOLD]

    def target(self, work: WorkType) -> int:
        """The staff that `work` is meant to have."""
        department, pinned = self.colony.departments[work], self.state.work[work].pinned
        if pinned is not None:
            return pinned
        if orders := [task for task in self.orders(work) if task.under_way]:
            signs = {Choice.RAISE: 1, Choice.LOWER: -1}
            return department.staff + sum(signs[o.choice] * (o.wanted - o.found) for o in orders)
        if self.procedure.restores_founding_staff:
            return max(department.founding, department.staff)
        return department.staff

    def true_strain(self, work: WorkType) -> float:
        """Yesterday's share of strained episodes. Crews feel it; the council never sees it."""
        day = self.colony.departments[work].yesterday
        return share(day.strain, day.episodes)

    def _stamp(self) -> dict[str, Any]:
        self.recorder.serial += 1
        tick, serial = self.recorder.tick, self.recorder.serial
        bits = hashlib.sha256(f"{self._seed}/{tick}/{serial}".encode()).digest()[:16]
        event_id = str(uuid.UUID(bytes=bits, version=4))
        return {"timestamp": timestamp(moment(tick)), "event_id": event_id, "tick": tick}

    def _audit(self, event: dict[str, Any]) -> None:
        task = self.state.tasks.get(event.get("task_id", ""))
        holder = self.council.by_id(event.get("agent_id"))
        kind = SupervisionEvent.class_for(event)
        self.last_logged = record = self.recorder.emit(
            kind(
                f"{kind.kind}:{self.recorder.serial}",
                self.recorder.tick,
                kind.describe(event, holder.name if holder else "", task.title if task else ""),
                holder.id if holder else event.get("work_type", ""),
                event["risk_level"],
                (task.record, *self._causes) if task else self._causes,
                line=event,
            )
        )
        if task:
            task.trail.append(record)
            if task.runaway:  # it may go on for as long as the caps allow
                del task.trail[TRAIL_KEPT // 2 : -TRAIL_KEPT // 2]

    def _remember(self, alert: dict[str, Any]) -> None:
        """The councillor remembers it, and so does the supervisor to whom it was handed down."""
        if holder := self.council.by_id(alert.get("agent_id")):
            memory = (self.recorder.tick, alert["content"])
            holder.memories = [*holder.memories, memory][-MEMORIES_KEPT:]
        task = self.state.tasks.get(alert.get("task_id", ""))
        if task and task.depth:
            self.colony.alert_supervisor(task.work_type, RISKS.index(alert["risk_level"]))
