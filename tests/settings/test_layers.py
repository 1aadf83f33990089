import re

import pytest
import tomli_w

from sim import Simulation
from sim.core.errors import InputError
from sim.settings import load_settings
from sim.settings.changes import changed_table, command_for, differences, settings_after
from sim.settings.documents import parse_value
from sim.settings.schema import Settings, walk

SPELLINGS = [
    ("council.voting.weights.base", "voting.weights.base"),
    ("council.happiness.events.praise", "happiness.events.praise"),
    ("council.specializations.coding.required_count", "specializations.coding.required_count"),
    ("specializations.coding.weight_bonus", "voting.weights.specialization.coding"),
    ("council.specializations.review.weight_bonus", "voting.weights.specialization.review"),
    ("council.firing.process.morale_impact", "happiness.events.colleague_fired"),
    ("council.spawning.probation_period_days", "council.probation.duration_days"),
    ("council.spawning.probation_tasks", "council.probation.required_tasks"),
    ("max_loops_per_task", "system_caps.max_loops_per_task"),
    ("Happiness.Events.PRAISE", "happiness.events.praise"),
]


def changes(scenario):
    return differences(Settings(), scenario.settings)


@pytest.mark.parametrize(("layers", "praise"), [(1, 1), (2, 12), (3, 3), (4, 4)])
def test_later_layers_win(write, scenario, layers, praise):
    flags = {
        "source": write("s.toml", "happiness.events = { praise = 1, vote_won = 9 }"),
        "presets": ["stable"],
        "configs": [write("c.json", '{"happiness": {"events": {"praise": 3}}}')],
        "assignments": ["happiness.events.praise=4"],
    }
    events = scenario(**dict(list(flags.items())[:layers])).settings.happiness.events
    assert (events.praise, events.vote_won, events.criticism) == (praise, 9, -10)


def test_lists_replace(config):
    loaded = config("monitoring: {alerts: [{name: dry, condition: water < 0.5}]}")
    assert [alert.name for alert in loaded.settings.monitoring.alerts] == ["dry"]


def test_only_the_result_must_be_free_of_contradictions(scenario):
    sizes = ["council.min_councillors=12", "council.max_councillors=15"]
    assert scenario(assignments=sizes).settings.council.min_councillors == 12


def test_a_value_in_place_of_a_table_is_refused_though_a_later_layer_covers_it(scenario):
    with pytest.raises(InputError, match="--set: council must be a table"):
        scenario("arena", assignments=["council=false", "council.enabled=true"])


def test_an_empty_yaml_table_changes_nothing(config):
    loaded = config("voting:\nhappiness:\n  events:\ncouncil:\n  voting:\n    quorum_percentage: 1")
    assert changes(loaded) == {"voting.quorum_percentage": 1}


def test_layers_leave_the_defaults_alone():
    before = list(walk(Settings()))
    load_settings(preset="specialist", settings={"specializations.medicine.weight_bonus": 2})
    assert list(walk(Settings())) == before


def test_auto_undoes_a_value(scenario):
    key = "voting.weights.performance.max_coefficient"
    assert changes(scenario(assignments=[f"{key}=1", f"{key}=AUTO"])) == {}


@pytest.mark.parametrize(("other", "key"), SPELLINGS)
def test_two_spellings_are_one_setting(config, scenario, other, key):
    assert changes(config(f"{other}: 7")) == changes(config(f"{other}: 7\n{key}: 7")) == {key: 7}
    assert changes(scenario(assignments=[f"{key}=6", f"{other}=7"])) == {key: 7}
    with pytest.raises(
        InputError, match=rf"c\.yaml: {key} \(6\) and {other.lower()} \(7\) are one"
    ):
        config(f"{other}: 7\n{key}: 6")


def test_a_list_of_conditions_merges_like_a_table(config):
    text = "council.firing.conditions: [happiness_below: 5, %s: 6]"
    assert len(changes(config(text % "consecutive_failures"))) == 2
    with pytest.raises(InputError, match="are one setting"):
        config(text % "happiness_below")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3", 3),
        (" .5 ", 0.5),
        ("1_000", 1000),
        ("False", False),
        ("competitive", "competitive"),
        ("'7'", "7"),
        ("2030-01-01", "2030-01-01"),
        ("[coder, tester]", ["coder", "tester"]),
        ("[]", []),
        ('{ a = "b" }', {"a": "b"}),
    ],
)
def test_values_typed_by_hand(text, value):
    assert parse_value(text) == value


def test_what_has_changed_can_be_written_out_and_applied_live(config):
    table = {"councils.all.specializations": ["coding"], "specializations.art.weight_bonus": 2}
    table["specializations.art.required_count"] = 1
    with pytest.warns(UserWarning, match="No council owns"):
        tuned = load_settings(preset="democratic", settings=table)
    assert config(tomli_w.dumps(changed_table(tuned)), "c.toml").settings == tuned
    assert settings_after(Settings(), command_for(Settings(), tuned)) == tuned
    assert command_for(tuned, tuned) is None


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("colony.population", 48, "colony.population cannot change"),
        ("council.mode", "competitive", "council.mode cannot change"),
        ("council.councillors", [], "council.councillors cannot change"),
        ("happiness.events.praise", 500, "happiness.events.praise must be"),
        ("performance.metrics.feedback.scale", "1-5", "performance.metrics.feedback.scale only"),
        ("a" + ".a" * 20, 1, "a is nested"),
    ],
)
def test_a_live_change_that_is_refused_changes_nothing(key, value, message):
    sim = Simulation.new(seed=1, population=24)
    before = sim.digest(), sim.settings
    with pytest.raises(InputError, match=f"^{re.escape(message)}"):
        sim.apply("set", key=key, value=value)
    assert (sim.digest(), sim.settings, sim.journal) == (*before, [])


def test_a_live_preset_moves_the_weights_at_once():
    sim = Simulation.new(seed=1, population=24)
    sim.apply("preset", name="democratic")
    assert sim.world.council.find("Ada").vote_weight == pytest.approx(1.1 * 1.05)


@pytest.mark.parametrize("count", [190, 201])
def test_a_file_full_of_unknown_keys_is_blamed_and_not_a_later_flag(write, scenario, count):
    path = write("many.toml", "".join(f"key{number} = 1\n" for number in range(count)))
    with pytest.raises(InputError, match=r"many\.toml: key0 is not a known key"):
        scenario(path, seed=1)


@pytest.mark.parametrize(("most", "warned"), [(7, True), (8, False)])
def test_a_council_with_no_room_to_reach_its_minimum_is_warned_of(config, most, warned):
    # Of the six founders one is an architect, so the second council needs two more seats.
    warnings = config(f"""
        council.max_councillors: {most}
        councils.first.specializations: [coding, design, testing, review]
        councils.second: {{specializations: [architecture], min_councillors: 3}}
    """).warnings
    expected = "councils.second seats only 2 of its min_councillors (3). Raise council.max"
    assert [warning.startswith(expected) for warning in warnings] == [True] * warned
