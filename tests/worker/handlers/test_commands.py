import pytest

from dosadi_tui.operator.requests import hand
from sim.colony.work_types import WorkType
from sim.core.errors import InputError
from tests.worker.support import journal, told

WATER = WorkType.WATER_HANDLING


@pytest.mark.parametrize(
    ("do", "happiness"),
    [("praise", 78), ("criticise", 60), ("bonus", 85), ("vacation", 90), ("promote", 95)],
)
def test_a_gesture_is_journalled_and_its_effect_told(desk, do, happiness):
    hand.treat(desk, do, "ada_001")
    assert journal(desk) == [f"{do} ada_001"]
    assert f"happiness 70 → {happiness}, weight " in told(desk)


def test_a_firing_names_the_replacement_and_cannot_be_repeated(desk):
    hand.treat(desk, "fire", "ada_001")
    assert told(desk) == f"Ada is fired: {desk.sim.world.council.councillors[-1].name} joins."
    with pytest.raises(InputError, match="has left the council"):
        hand.treat(desk, "fire", "ada_001")


def test_a_hire_fills_the_chosen_field_which_then_comes_last(desk):
    hand.hire(desk, "coding")
    assert hand.list_fields(desk)[-1] == ("coding", 3, 2, 1.3, "Water, Climate")


def test_pin_release_and_shock(desk):
    hand.pin(desk, WATER.value, "7")
    assert desk.sim.world.colony.departments[WATER].staff == 7
    hand.release(desk, WATER.value)
    hand.shock(desk, WATER.value, "2.5x", "1,000")
    assert journal(desk)[1:] == [
        "release water_handling",
        "shock water_handling, load 2.5, days 1000",
    ]


@pytest.mark.parametrize("typed", ["", "many", "0", "-3", "2.5", "1,5", "nan", "1e999", "999"])
def test_a_bad_target_is_refused_and_changes_nothing(desk, typed):
    before = desk.sim.digest()
    with pytest.raises(InputError, match=r"Workers|target|at most"):
        hand.pin(desk, WATER.value, typed)
    assert (desk.sim.digest(), journal(desk)) == (before, [])
