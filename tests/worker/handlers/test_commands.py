import pytest

from dosadi_tui.protocol.commands import CommandCouncillor, Hire, ListFields, Pin, Release, Shock
from sim.colony.work_types import WorkType
from sim.core.errors import InputError
from tests.worker.support import ask, journal, told, under_both_models

pytestmark = under_both_models

WATER = WorkType.WATER_HANDLING


@pytest.mark.parametrize(
    ("do", "happiness"),
    [("praise", 78), ("criticise", 60), ("bonus", 85), ("vacation", 90), ("promote", 95)],
)
def test_a_gesture_is_journalled_and_its_effect_told(client, do, happiness):
    ask(client, CommandCouncillor(do, "ada_001"))
    assert journal(client) == [f"{do} ada_001"]
    assert f"happiness 70 → {happiness}, weight " in told(client)


def test_a_firing_names_the_replacement_and_cannot_be_repeated(client):
    ask(client, CommandCouncillor("fire", "ada_001"))
    assert told(client) == f"Ada is fired: {client.sim.world.council.councillors[-1].name} joins."
    with pytest.raises(InputError, match="has left the council"):
        ask(client, CommandCouncillor("fire", "ada_001"))


def test_a_hire_fills_the_chosen_field_which_then_comes_last(client):
    ask(client, Hire("coding"))
    assert ask(client, ListFields())[-1] == ("coding", 3, 2, 1.3, "Water, Climate")


def test_pin_release_and_shock(client):
    ask(client, Pin(WATER.value, "7"))
    assert client.sim.world.colony.departments[WATER].staff == 7
    ask(client, Release(WATER.value))
    ask(client, Shock(WATER.value, "2.5x", "1,000"))
    assert journal(client)[1:] == [
        "release water_handling",
        "shock water_handling, load 2.5, days 1000",
    ]


@pytest.mark.parametrize("typed", ["", "many", "0", "-3", "2.5", "1,5", "nan", "1e999", "999"])
def test_a_bad_target_is_refused_and_changes_nothing(client, typed):
    before = client.sim.digest()
    with pytest.raises(InputError, match=r"Workers|target|at most"):
        ask(client, Pin(WATER.value, typed))
    assert (client.sim.digest(), journal(client)) == (before, [])
