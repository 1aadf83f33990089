from collections import Counter

import pytest

from sim.core.errors import InputError
from sim.council import Council
from sim.settings import load_settings
from tests.council.support import council_of, names, pass_days, peers

REQUIRED = {"coding": 2, "design": 1, "testing": 1, "review": 1, "architecture": 1}
GAPS = {"council.spawning.triggers.specialization_gap": True}


def fields(council):
    return Counter(councillor.specialization for councillor in council.councillors)


def test_the_founding_six():
    council = Council()
    first = [(c.id, c.specialization, c.performance.overall) for c in council.councillors[:3]]
    assert first == [
        ("ada_001", "coding", 0.8),
        ("bob_002", "design", 0.75),
        ("charlie_003", "testing", 0.82),
    ]
    assert fields(council) == REQUIRED
    assert {(c.status, c.happiness) for c in council.councillors} == {("active", 70)}


def test_gaps_are_filled():
    assert fields(peers(1, GAPS)) == REQUIRED


def test_gaps_stay_when_the_council_is_full():
    council = peers(2, {**GAPS, "council.max_councillors": 3})
    pass_days(council, 2)
    assert len(council.councillors) == 3
    with pytest.raises(InputError, match="full at 3"):
        council.hire()


@pytest.mark.parametrize(("trigger", "size"), [(True, 4), (False, 1)])
def test_the_minimum(trigger, size):
    rules = {"council.min_councillors": 4, "council.spawning.triggers.below_minimum": trigger}
    assert len(peers(1, rules).councillors) == size


def test_each_council_hires_to_its_own_minimum():
    chambers = {
        "build": {"specializations": ["coding", "testing", "review", "architecture"]},
        "look": {"specializations": ["design"], "min_councillors": 3},
    }
    assert fields(peers(2, {"councils": chambers})) == {"coding": 2, "design": 3}


@pytest.mark.parametrize(("tasks", "size"), [(13, 3), (12, 2)])
def test_a_week_above_nine_tenths_of_capacity_brings_one_more(tasks, size):
    council = peers(2, {"happiness.events.overworked": 0})
    for place in range(14):
        assert len(council.councillors) == 2
        if place < tasks:
            council.assign_task(council.councillors[place % 2])
        if place % 2:
            council.end_day()
    assert len(council.councillors) == size


def test_hiring_on_request():
    council = council_of((0.8, 50), (0.8, 50), (0.8, 50, "design"))
    assert council.hire().specialization == "testing"
    assert council.hire("Architecture").specialization == "architecture"
    with pytest.raises(InputError, match="Did you mean 'review'"):
        council.hire("reviw")


def test_a_newcomer_is_as_the_settings_say():
    scores = {"quality_score": 1, "speed_score": 0.5, "feedback_score": 0.25, "success_rate": 0}
    rules = {"initial_status": "active", "initial_happiness": 33, "initial_performance": scores}
    newcomer = peers(1, {"council.spawning": rules}).hire()
    assert (newcomer.status, newcomer.happiness) == ("active", 33)
    assert {key: getattr(newcomer.performance, key) for key in scores} == scores


def test_names_never_clash_and_ids_never_return():
    sizes = {"council.min_councillors": 50, "council.max_councillors": 50}
    council = Council(load_settings(settings=sizes))
    ids = [councillor.id for councillor in council.councillors]
    for _ in range(40):
        council.fire(council.councillors[0])
        ids.append(council.councillors[-1].id)
        assert len(set(names(council))) == 50
    assert len(set(ids)) == 90


def test_namesakes_are_told_apart_by_id():
    twins = [{"id": key, "name": "Kim", "specialization": "coding"} for key in ("k1", "k2")]
    council = council_of(settings={"council.councillors": twins})
    with pytest.raises(InputError, match="Use an id: k1, k2"):
        council.find("kim")
    assert council.find("K2") is council.councillors[1]
