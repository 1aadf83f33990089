import pytest
from pytest import approx

from sim.core.errors import InputError
from sim.core.structure import unstructure
from sim.council import Charter
from tests.council.support import (
    LOST,
    WON,
    council_of,
    events,
    felt,
    pass_days,
    peers,
    perform_at,
)

ALERTS = {"monitoring.alerts": unstructure(Charter().monitoring.alerts)}


def raised(council):
    return [event.details["alert"] for event in events(council, "alert")]


def test_status():
    council = council_of((0.8, 48), (0.6, 28), (0.9, 58))
    council.hire()
    council.suspend("Cy")
    assert council.get_status() == {
        "active_count": 2,
        "probation_count": 1,
        "suspended_count": 1,
        "avg_performance": approx(0.75),
        "avg_happiness": 55,
        "total_tasks": 0,
        "alerts": [],
        "evaluations_paused": False,
    }
    council.record_task("Ada", WON)
    council.record_task("Bob", LOST)
    council.fire("Bob")
    assert council.get_status()["total_tasks"] == 2


def test_an_empty_council_goes_on():
    council = council_of(settings={**ALERTS, "council.spawning.triggers.below_minimum": False})
    pass_days(council, 8)
    assert (council.get_status()["active_count"], council.get_performance_trends()) == (0, {})
    assert council.vote("?", {}).outcome == "no_quorum"


def test_trends_look_back_so_many_days():
    council = council_of((0.5, 50), (0.8, 50))
    for day in range(1, 36):
        perform_at(council.find("Ada"), 0.5 + day / 100)
        council.end_day()
    assert council.get_performance_trends(days=30) == {
        "ada_1": {"start": 0.55, "end": 0.85, "change": approx(0.3), "improving": True},
        "bob_1": {"start": 0.8, "end": 0.8, "change": 0, "improving": False},
    }
    assert council.get_performance_trends(days=365)["ada_1"]["start"] == 0.5


def test_an_alert_is_raised_each_time_that_it_becomes_true():
    council = peers(1, ALERTS)
    counts = []
    for event in (None, "vote_ignored", None, "praise", "criticism"):
        if event:
            council.apply_event("Ada", event)
        council.end_day()
        counts.append(len(raised(council)))
    assert counts == [0, 1, 1, 1, 2]
    assert council.get_status()["alerts"] == ["low_council_morale"]
    assert events(council, "alert")[0].details["avg_happiness"] == 45


@pytest.mark.parametrize(("grumpy", "day"), [(2, 8), (3, 14)])
def test_a_pause_lets_one_evaluation_through_each_week(grumpy, day):
    council = council_of(*[(0.8, 10)] * grumpy, settings=ALERTS)
    pass_days(council, day - 1)
    assert council.state.fired == 0
    assert council.get_status()["evaluations_paused"] == (grumpy > 2)
    pass_days(council, 1)
    assert council.state.fired == grumpy


def test_an_imbalance_caps_the_heaviest_until_it_passes():
    steep = {"min_coefficient": 0, "scaling_factor": 10}
    rules = {**ALERTS, "voting.weights.performance": steep, "performance.actions.warning": []}
    council = council_of(
        (0.8, 50), (0.2, 50), (0.15, 50), settings=rules | {"performance.actions.critical": []}
    )
    pass_days(council, 2)
    assert raised(council) == ["vote_weight_imbalance"]
    assert [c.vote_weight for c in council.councillors] == approx([3, 2, 1.5])
    perform_at(council.find("Cy"), 0.2)
    pass_days(council, 1)
    assert council.find("Ada").vote_weight == approx(8)


def test_a_decline_is_investigated():
    council = peers(3, ALERTS)
    ada, bob, cy = council.councillors
    perform_at(ada, 0.55)
    pass_days(council, 1)
    assert raised(council) == []
    perform_at(bob, 0.7)
    pass_days(council, 1)
    assert raised(council) == ["performance_decline"]
    assert (felt(ada), ada.mentor, felt(bob)) == (["criticism"], cy.id, [])


def test_an_alert_of_ones_own():
    own = [
        {"name": "green", "condition": "probation_count / councillors >= 0.5 and total_tasks < 1"}
    ]
    council = peers(1, {"monitoring.alerts": own})
    council.end_day()
    assert raised(council) == []
    council.hire()
    council.end_day()
    assert raised(council) == ["green"]


def test_a_council_alone_cannot_read_a_colony():
    with pytest.raises(InputError, match=r"Unknown name 'water'.*Valid names: avg_happiness"):
        peers(1, {"monitoring.alerts": [{"name": "dry", "condition": "water < 0.5"}]})
    with pytest.raises(InputError, match="Did you mean 'avg_happiness'"):
        peers(1).read("avg_hapiness")
