import math

import pytest

from sim.core.errors import InputError
from sim.settings import load_settings
from sim.settings.schema import Settings, walk

ADA = "{id: a, name: A, specialization: coding}"


def refusal(config, text):
    with pytest.raises(InputError, match=r"c\.yaml") as error:
        config(text)
    return str(error.value)


@pytest.mark.slow
def test_every_number_is_refused_by_name_when_out_of_range():
    numbers = [s for s in walk(Settings()) if type(s.value) in (int, float) or s.value == "auto"]
    assert len(numbers) > 150
    for each in numbers:
        for value in (
            math.nan,
            math.inf,
            each.rule.low - 1,
            each.rule.high + 1,
            10**400,
            "1",
            True,
        ):
            with pytest.raises(InputError) as error:
                load_settings(settings={each.key: value})
            assert str(error.value).startswith(f"settings: {each.key} must be")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("council: {min_councillors: 11}", "council.min_councillors max_councillors"),
        ("council: {max_councillors: 2}", "council.min_councillors max_councillors"),
        ("happiness: {min_value: 60, max_value: 50}", "happiness.min_value max_value"),
        ("voting.weights.performance.max_coefficient: 0.4", "min_coefficient max_coefficient"),
        ("voting.weights.happiness.max_modifier: 0.7", "min_modifier max_modifier"),
        ("performance.thresholds.critical: 0.6", "thresholds.critical warning"),
        ("performance.thresholds.excellent: 0.6", "thresholds.good excellent"),
        ("council.probation.minimum_performance: 0.8", "minimum_performance graduation_threshold"),
        ("council.aptitude: {lowest: 1, highest: 0}", "aptitude.lowest highest"),
        ("shocks: {min_days: 9, max_days: 8}", "shocks.min_days max_days"),
        ("council: {mode: competitive, max_councillors: 5}", "num_sets max_councillors"),
        ("council.competitive.num_to_terminate: 7", "num_to_terminate num_sets"),
        (f"council.councillors: [{ADA}, {ADA}]", "council.councillors twice"),
        ("councils.a: {specializations: [x], min_councillors: 11}", "min_councillors max_coun"),
        ("councils: {a.specializations: [x], b.specializations: [X]}", "councils.b councils.a"),
        ("{council.mode: competitive, councils.a.specializations: [x]}", "councils council.mode"),
        ("coordination.joint_votes.requires: [senate]", "joint_votes.requires senate"),
        (
            "performance.metrics: {quality.weight: 0, speed.weight: 0, feedback.weight: 0, "
            "success_rate.weight: 0}",
            "performance.metrics.quality.weight",
        ),
    ],
)
def test_contradictions_are_refused_by_name(config, text, names):
    message = refusal(config, text)
    assert [name for name in names.split() if name not in message] == []


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("colony: {populaton: 30}", "colony.population"),
        ("population: 30", "colony.population"),
        ("hapiness: {events: {praise: 3}}", "happiness.events.praise"),
        ("council: {happiness: {events: {prase: 3}}}", "happiness.events.praise"),
        ("council.firing.conditions: [performance_bellow: 1]", "conditions.performance_below"),
        ("council.councillors: [{id: a, nme: A}]", "'name'"),
        ("voting.weights.specialization.codng: 2", "'coding'"),
        ("council.mode: competetive", "'competitive'"),
        ("happiness.effects.burnout.effects: [reduced_outpt]", "'reduced_output'"),
        ("monitoring.alerts: [{name: a, condition: avg_hapiness < 5}]", "'avg_happiness'"),
        ("performance.metrics.qualty.sources: [x]", "quality"),
    ],
)
def test_a_slip_of_the_pen_gets_a_suggestion(config, text, hint):
    assert hint in refusal(config, text).partition("Did you mean")[2]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("colony.population: 30.5", "colony.population must be a whole number"),
        ("colony.population: '30'", "Remove the quotes"),
        ("council.councillors: [{id: 7}]", "id must be text, not 7. Put it in quotes"),
        ("colony.population:", "colony.population has no value"),
        ("monitoring.alerts:", "Write [] for an empty list"),
        ("shocks.enabled: 0", "shocks.enabled must be true or false"),
        ("performance.actions.critical: final_warning", "must be a list"),
        ("council.councillors: [{specialization: Food}]", "councillors[1].name is missing"),
        ("council.councillors: [{id: a, name: , specialization: coding}]", "name has no value"),
        ("council.councillors: [{id: a, ID: b}]", "councillors[1].id is given twice"),
        ("performance.thresholds.scale: 1-5", "not a known key"),
        ('specializations: {"": {required_count: 1}}', "cannot have the name ''"),
        ('councils: {"\\e[2J": {specializations: [coding]}}', "cannot have the name '\\x1b"),
        ("monitoring.alerts: [{name: a, condition: 'len(x)'}]", "alerts[1].condition is refused"),
        ("monitoring.alerts: [{name: a, condition: zzz > 1}]", "Valid names: avg_happiness,"),
        ("council.dynamic_weights.rules: [{condition: day > 1, adjustment: cap at 1}]", "Valid"),
        ("council.dynamic_weights.rules: [{condition: 'true', adjustment: halve}]", "'cap at N'"),
        ("council.dynamic_weights.rules: [{condition: 'true', adjustment: cap at 0}]", "above 0"),
        ("seed: -1", "seed must be from 0"),
    ],
)
def test_a_bad_value_says_how_to_mend_it(config, text, words):
    assert words in refusal(config, text)


def test_the_layer_at_fault_is_the_one_named(write, scenario):
    bad, good = write("bad.toml", "tasks.rethink = 2"), write("good.toml", "tasks.hand_down = 1")
    with pytest.raises(InputError, match=r"bad\.toml: tasks\.rethink"):
        scenario(configs=[bad, good], assignments=["colony.population=30"])


@pytest.mark.parametrize(
    ("flags", "message"),
    [({"presets": ["stabel"]}, "Did you mean 'stable'"), ({"assignments": ["x"]}, "KEY=VALUE")],
)
def test_bad_flags(scenario, flags, message):
    with pytest.raises(InputError, match=message):
        scenario(**flags)
