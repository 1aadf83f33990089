"""A file for each part of the council's settings, and the presets."""

import json
import re
from pathlib import Path

import pytest
import yaml

from dosadi_tui.cli.main import main
from sim import Simulation
from sim.settings import load_settings
from sim.settings.catalogue import presets, scenarios
from sim.settings.changes import differences
from sim.settings.schema import Settings

_PARTS = re.split(r"^--- # (.*)\n", Path(__file__).with_name("tuning.yaml").read_text(), flags=re.M)
FILES = dict(zip(_PARTS[1::2], _PARTS[2::2], strict=True))
DEFAULTS = (
    *("fields", "events", "effects", "metrics", "thresholds"),
    *("firing", "spawning", "probation", "alerts"),
)


@pytest.fixture
def printed(capsys, write):
    """The output of `dosadi config`, as a file."""

    def run(*arguments):
        with pytest.raises(SystemExit) as end:
            main(["config", *map(str, arguments)])
        assert end.value.code == 0
        return write("printed.toml", capsys.readouterr().out)

    return run


@pytest.mark.parametrize("name", DEFAULTS)
def test_these_are_the_defaults(config, name):
    assert config(FILES[name]).settings == Settings()


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("dynamic", {"council.dynamic_weights.enabled": True}),
        ("patterns", {"patterns.selection.method": "council_vote"}),
        (
            "weights",
            {
                "voting.weights.performance.max_coefficient": 2,
                "voting.weights.happiness.max_modifier": 1.2,
            },
        ),
    ],
)
def test_a_file_changes_only_what_it_names(config, name, changes):
    assert differences(Settings(), config(FILES[name]).settings) == changes


def test_founders_replace_the_founders(config):
    founders = config(FILES["founders"]).settings.council.councillors
    assert founders == Settings().council.councillors[:3]


@pytest.mark.parametrize("name", FILES)
def test_json_means_the_same_and_the_printed_result_loads_back(write, scenario, printed, name):
    path = write("c.yaml", FILES[name])
    wanted = scenario(configs=[path]).settings
    as_json = write("c.json", json.dumps(yaml.safe_load(FILES[name])))
    output = printed("--config", as_json)
    assert scenario(output).settings == scenario(configs=[output]).settings == wanted
    assert not any("only describe" in warning for warning in scenario(output).warnings)


@pytest.mark.parametrize("name", scenarios())
def test_a_printed_scenario_loads_back(scenario, printed, name):
    original, output = scenario(name), printed(name)
    for copy in (scenario(output), scenario(configs=[output])):
        assert (copy.seed, copy.settings) == (original.seed, original.settings)
        assert (copy.timeline, copy.warnings) == (original.timeline, ())


def test_all_twenty_together_run(write, scenario):
    paths = [write(f"{name}.yaml", text) for name, text in FILES.items()]
    assert len(paths) == 20
    sim = Simulation(scenario(configs=paths, population=48, seed=1))
    sim.apply("shock", work_type="water_handling", load=5)
    sim.advance(10)
    assert {c.chamber for c in sim.world.council.councillors} == {"engineering", "design"}
    assert sim.summary()["totals"]["workers_moved"] > 0


def test_descriptive_keys_get_one_warning(config):
    (warning,) = config(FILES["metrics"]).warnings
    assert re.findall(r"performance\.metrics\.(\w+\.\w+)", warning) == [
        *("quality.sources", "speed.sources", "speed.baseline_ms"),
        *("feedback.sources", "feedback.scale"),
    ]


def test_unknown_fields_and_unowned_work_get_warnings(config):
    loaded = config(FILES["councils"])
    _, fields, work = loaded.warnings
    assert "ui_design, ux_research; they get the bonus 1.0" in fields
    assert "Food, Stores; the first, engineering" in work
    assert [loaded.settings.chamber_of(f) for f in ("review", "ui_design")] == [
        "engineering",
        "design",
    ]
    assert [loaded.settings.quorum_of(name) for name in ("engineering", "design")] == [0.6, 0.5]


def test_a_new_field_that_looks_like_a_typo_gets_a_warning(config):
    assert config("specializations: {medicine: {required_count: 1}}").warnings == ()
    with pytest.warns(UserWarning, match="Did you mean 'coding'"):
        load_settings(settings={"specializations.codng.required_count": 1})


@pytest.mark.parametrize("shape", ["%s", '{"system_caps": %s}'])
def test_a_caps_file(config, shape):
    text = shape % '{"max_loops_per_task": 5, "max_delegation_depth": 1}'
    caps = config(text, "system_caps.json").settings.system_caps
    assert list(caps.in_force().values()) == [5, 1, 5]


def test_there_are_nine_presets():
    assert set(presets()) == {
        *("conservative", "balanced", "aggressive", "high-performance", "stable"),
        *("specialist", "democratic", "high-stakes", "collaborative"),
    }


@pytest.mark.parametrize(
    "name", ["high-performance", "stable", "specialist", "high-stakes", "collaborative"]
)
def test_the_strategies(config, name):
    assert load_settings(preset=name) == config(FILES[name]).settings != Settings()


def test_democratic_levels_all_five_bonuses(config):
    changes = differences(config(FILES["democratic"]).settings, load_settings(preset="Democratic"))
    assert changes == {f"voting.weights.specialization.{f}": 1 for f in ("review", "architecture")}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("conservative", (5, 0.3, 7, 15, 14, 1.0, 0.6)),
        ("balanced", (4, 0.4, 5, 20, 7, 1.5, 0.4)),
        ("aggressive", (3, 0.5, 3, 30, 3, 2.0, 0.2)),
    ],
)
def test_the_starting_points(scenario, name, values):
    keys = (
        "council.min_councillors",
        "council.firing.conditions.performance_below",
        "council.firing.conditions.consecutive_failures",
        "council.firing.conditions.happiness_below",
        "council.firing.process.warning_period_days",
        "voting.weights.performance.scaling_factor",
        "voting.weights.happiness.scaling_factor",
    )
    wanted = load_settings(settings=dict(zip(keys, values, strict=True)))
    assert scenario(presets=["aggressive", "conservative", name]).settings == wanted
