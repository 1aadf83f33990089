import pytest

from sim.commands import Halt, Shock
from sim.governance.oversight.runaways import confusion_of
from sim.governance.oversight.state import Runaway
from tests.runs import HOUR, audit, calm, events

UNCAPPED = {"max_loops_per_task": 1000, "max_delegation_depth": 1000}


def running_away(how, **settings):
    """A run, and an order of the rulebook's that has just run away in that way."""
    for seed in range(1, 30):
        sim = calm(
            120,
            seed,
            policy="rulebook",
            council__aptitude={"lowest": 0.2, "highest": 0.2},
            tasks={"runaway": 1, "coming_round": 0, "hand_down": 0},
            **settings,
        )
        sim.apply(Shock("water_handling", 2, 3))
        sim.advance(6, until="runaway")
        task = next(task for task in sim.world.office.state.tasks.values() if task.runaway)
        if task.runaway is how:
            return sim, task
    raise AssertionError(f"No order {how}.")


def ending_of(sim, task):
    return next((e for e in events(sim, "runaway_over") if e.details["task_id"] == task.id), None)


def test_confusion_comes_from_low_skill_burnout_and_a_divided_council():
    ada = calm().world.council.find("Ada")
    ada.aptitude, ada.happiness = 0.9, 70
    assert (confusion_of(ada, 0), confusion_of(ada, 0.5)) == (0, 0.25)
    ada.happiness = 10  # skill 0.9 × 0.7
    assert confusion_of(ada, 0) == pytest.approx(1.5 * 0.27 + 0.5)


def test_a_runaway_names_its_cause_and_its_order():
    sim, task = running_away(Runaway.LOOPS, happiness__max_value=20)
    (event,) = events(sim, "runaway")
    assert "burnt out" in event.text
    assert event.caused_by[0] == task.record


@pytest.mark.parametrize(
    ("how", "breach"),
    [
        (Runaway.LOOPS, "loop_exceeded"),
        (Runaway.FANS_OUT, "delegation_depth_exceeded"),
        (Runaway.DWELLS, "reflection_recursion"),
    ],
)
def test_its_cap_ends_it_and_without_the_cap_it_goes_on(how, breach):
    sim, task = running_away(how)
    sim.advance(3)
    assert "the cap on" in ending_of(sim, task).details["ended_by"]
    assert task.id in {event.details["task_id"] for event in audit(sim, breach)}

    sim, free = running_away(how, system_caps=UNCAPPED)
    sim.advance(3)
    assert ending_of(sim, free) is None
    if how is Runaway.DWELLS:
        assert free.found == 0 < task.loops
    else:
        assert free.work_lost > 10 * task.work_lost > 0


def test_a_fan_out_ties_up_twice_as_many_each_time_up_to_most_of_the_staff():
    sim, task = running_away(Runaway.FANS_OUT, system_caps=UNCAPPED)
    sim.apply("set", key="policy", value="none")
    seen = {}
    for _ in range(48):
        sim.advance(ticks=HOUR)
        seen[task.tied_up] = None
    assert list(seen) == [0, 2, 4, 8, 16, int(0.8 * 23)]


def test_the_operator_s_halt_stops_the_loss():
    sim, task = running_away(Runaway.LOOPS, system_caps=UNCAPPED)
    sim.advance(1)
    sim.apply(Halt(task.id))
    sim.advance(0.5)
    lost = task.work_lost
    sim.advance(2)
    assert task.work_lost == lost > 0
