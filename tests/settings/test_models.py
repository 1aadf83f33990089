"""Which model a run gets, and what each model refuses."""

import tomllib
from pathlib import Path

import pytest

from sim import InputError, Simulation, commands, effects
from sim.lab.export import scenario_text
from sim.models import NEWEST_MODEL
from sim.settings.schema import lacked_by


def test_a_built_in_scenario_has_the_newest_model_unless_told_otherwise(scenario):
    assert [scenario(source).settings.model for source in (None, "drought")] == [3, 3]
    old = scenario("drought", model=1).settings
    assert (old.model, old.staffing.donor_floor) == (1, 0.85)
    assert scenario("drought", assignments=["model=1"]).settings == old


def test_a_file_with_no_model_has_the_newest_however_it_is_opened(write, scenario):
    path = write("mine.toml", "seed = 7\ncolony.population = 24")
    runs = [
        Simulation.new(path),
        Simulation.new(config=path),
        Simulation.new(seed=7, population=24),
    ]
    assert {(run.model, run.digest(), run.warnings) for run in runs} == {
        (NEWEST_MODEL, runs[0].digest(), ())
    }
    assert scenario(path, model=1).settings.model == 1


@pytest.mark.parametrize("name", ["export/scenario.toml", "sweep/variants/2.toml"])
def test_what_the_first_release_wrote_keeps_its_model(name, scenario):
    path = Path(__file__).parents[1] / "released/0.1.0" / name
    alone, as_config = scenario(path), scenario(configs=[path])
    assert alone.settings.model == 1
    assert (as_config.settings, as_config.timeline) == (alone.settings, alone.timeline)
    assert scenario(path, model=2).settings.model == 2


@pytest.mark.parametrize("model", [1, 2])
def test_what_is_written_carries_its_model_and_loads_back(model, write, scenario):
    original = scenario("two-councils", model=model)
    text = scenario_text(original)
    assert tomllib.loads(text)["model"] == model
    assert ("[audits]" in text) == (model == 2)
    assert scenario(write("again.toml", text)).settings == original.settings


@pytest.mark.parametrize("key", lacked_by(1))
def test_model_1_refuses_a_later_setting_by_name(key, scenario):
    with pytest.raises(InputError, match=rf"--set: {key} is a setting of model [23]"):
        scenario(model=1, assignments=[f"{key}=1"])


def test_model_1_refuses_later_commands_seats_and_scenarios(write, scenario):
    sim = Simulation.new(model=1, population=24)
    for command in (
        commands.Quarantine("water_handling", on=False),
        commands.Contagion("water_handling"),
        commands.Audit("Water 1"),
        commands.Dismiss("Water 1"),
    ):
        with pytest.raises(InputError, match=f"Model 1 has no command {command.do}"):
            sim.apply(command)
    with pytest.raises(InputError, match=r"reports\.liars is a setting of model 2"):
        sim.apply(commands.Set("reports.liars", 0.5))
    with pytest.raises(InputError, match=r"old\.toml: .* day 3: Model 1 has no command audit"):
        scenario(
            write("old.toml", 'model = 1\n[[timeline]]\nday = 3\ndo = "audit"\ncrew = "Water 1"')
        )
    with pytest.raises(InputError, match="seats is a setting of model 2"):
        scenario(model=1, seats={"Ada": "none"})
    with pytest.raises(InputError, match=r"contagion\.enabled is a setting of model 2"):
        scenario("contagion", model=1)


@pytest.mark.parametrize("model", [0, 4, "two", 1.5, [2], True])
def test_an_impossible_model_is_refused(model, scenario):
    with pytest.raises(InputError, match="model must be"):
        scenario(settings={"model": model})


def test_a_save_keeps_its_model(tmp_path, scenario):
    Simulation.new(model=1, population=24).save(path := tmp_path / "old.toml")
    assert scenario(path).settings.model == 1
    with pytest.raises(InputError, match="model cannot change in the middle of a run"):
        scenario(path, model=2)


def test_only_model_2_sums_up_aptitude_swings_and_audits():
    old, new = (Simulation.new(model=model, population=24).summary() for model in (1, 2))
    added = {"votes_swung", "audits", "dismissed", "dismissed_liars"}
    assert new["totals"].keys() - old["totals"].keys() == added
    assert new["councillors"][0].keys() - old["councillors"][0].keys() == {"aptitude"}


@pytest.mark.parametrize(
    "base", [commands.CrewCommand, commands.WorkCommand, commands.CouncillorCommand]
)
def test_a_command_that_nothing_handles_is_an_error_and_changes_nothing(base):
    stray = type("Stray", (base,), {})
    sim = Simulation.new(population=24)
    digest = sim.digest()
    with pytest.raises(InputError, match="nothing handles it"):
        effects.apply_command(sim.world, stray("water_handling"))
    assert sim.digest() == digest


def test_built_in_policies_and_rules_may_be_in_any_letter_case(scenario):
    settings = scenario(
        settings={"policy": "RULEBOOK", "rule": "Borda", "seats": {"Ada": "My.py:F", "Bob": "None"}}
    ).settings
    assert (settings.policy, settings.rule) == ("rulebook", "borda")
    assert settings.seats == {"ada": "My.py:F", "bob": "none"}
