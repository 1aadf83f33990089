"""Events keep the plain form that saves and exports have always held."""

import json

import attrs
import pytest

from sim import events
from sim.core.records import Link, Recorder
from sim.events import Event

COMMON = {"id": "x:1", "tick": 5, "text": "Words", "subject": "", "risk": "low"}


@pytest.mark.parametrize(
    ("kind", "details", "cls", "fields"),
    [
        ("quit", {}, events.Resigned, {}),
        (
            "move",
            {"from": "reserve", "to": "env_control", "count": 3},
            events.WorkersMoved,
            {"source": "reserve", "goal": "env_control", "count": 3},
        ),
        (
            "task_failed",
            {"work_type": "env_control", "workers_found": 0, "review": 0.0, "hours": 4.5},
            events.TaskFailed,
            {"feedback": None, "task": Link("order:2", 1)},
        ),
        (
            "alert",
            {"alert": "low", "condition": "water < 1", "action": "notify_admin", "water": 0.5},
            events.AlertRaised,
            {"alert": "low", "readings": {"water": 0.5}},
        ),
        (
            "supervision",
            {"tick": 5, "event_type": "loop_exceeded", "task_id": "order:2"},
            events.LoopExceeded,
            {"task_id": "order:2", "to_crew": None},
        ),
    ],
)
def test_a_stored_event_loads_into_its_class_and_is_stored_as_it_was(kind, details, cls, fields):
    table = {**COMMON, "kind": kind, "details": details, "caused_by": [["order:2", 1]]}
    event = Event.from_table(table)
    assert type(event) is cls
    assert {name: getattr(event, name) for name in fields} == fields
    assert json.loads(json.dumps(event.to_table())) == table
    assert list(event.details) == list(details)


def test_a_new_class_is_all_that_a_new_event_needs():
    @attrs.frozen(kw_only=True)
    class RoofLeaked(Event):
        kind = "roof_leaked"
        litres: int

    recorder = Recorder(tick=9)
    assert recorder.note(RoofLeaked, "It drips", litres=4) == Link("roof_leaked:1", 9)
    (event,) = recorder.outbox
    assert Event.from_table(json.loads(json.dumps(event.to_table()))) == event


def test_no_two_classes_are_stored_under_one_name():
    classes = [c for c in vars(events).values() if isinstance(c, type) and issubclass(c, Event)]
    names = [cls.name() for cls in classes if cls.kind]
    assert len(set(names)) == len(names) > 40
