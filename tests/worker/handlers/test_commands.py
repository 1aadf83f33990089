import pytest

from dosadi_tui.protocol.commands import Give, ListFields
from sim.colony.work_types import WorkType
from sim.commands import COMMANDS, Fire, Hire, Pin, Release, Reseed, Shock
from sim.core.errors import InputError
from tests.worker.support import ask, journal, told, under_both_models

pytestmark = under_both_models

WATER = WorkType.WATER_HANDLING


@pytest.mark.parametrize(
    ("do", "happiness"),
    [("praise", 78), ("criticise", 60), ("bonus", 85), ("vacation", 90), ("promote", 95)],
)
def test_a_gesture_is_journalled_and_its_effect_told(client, do, happiness):
    ask(client, Give(COMMANDS[do]("ada_001")))
    assert journal(client) == [f"{do} ada_001"]
    assert f"happiness 70 → {happiness}, weight " in told(client)


def test_a_firing_names_the_replacement_and_cannot_be_repeated(client):
    ask(client, Give(Fire("ada")))
    assert told(client) == f"Ada is fired: {client.sim.world.council.councillors[-1].name} joins."
    with pytest.raises(InputError, match="has left the council"):
        ask(client, Give(Fire("ada_001")))


def test_a_hire_fills_the_chosen_field_which_then_comes_last(client):
    ask(client, Give(Hire("coding")))
    assert ask(client, ListFields())[-1] == ("coding", 3, 2, 1.3, "Water, Climate")


def test_pin_release_and_shock(client):
    ask(client, Give(Pin(WATER.value, 7)))
    assert client.sim.world.colony.departments[WATER].staff == 7
    ask(client, Give(Release(WATER.value)))
    ask(client, Give(Shock(WATER.value, 2.5, 1000)))
    assert journal(client)[1:] == [
        "release water_handling",
        "shock water_handling, load 2.5, days 1000",
    ]


def test_a_target_beyond_the_colony_is_refused_and_changes_nothing(client):
    before = client.sim.digest()
    with pytest.raises(InputError, match="at most"):
        ask(client, Give(Pin(WATER.value, 999)))
    assert (client.sim.digest(), journal(client)) == (before, [])


def test_a_command_with_no_sentence_of_its_own_is_given_and_told(client):
    ask(client, Give(Reseed(5)))
    assert (journal(client), told(client)) == (["reseed 5"], "Done: reseed 5.")
