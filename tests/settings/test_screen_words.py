from pathlib import Path

import pytest

from sim import InputError, Simulation
from sim.breakpoints import Breakpoint
from sim.colony.work_types import WORK_TYPES, condition_in_stored_names
from sim.commands import Hire, Set
from sim.governance.condition_names import READINGS
from sim.storage.own_scenarios import own_scenarios

EXAMPLE = Path(__file__).parents[2] / "examples" / "long-winter.toml"
SCENARIO = """
seed = 5
colony.population = 48
colony.shares.{food} = 0.3
specializations.{design}.required_count = 2
voting.weights.specialization.{testing} = 2.0
council.councillors = [{{ id = "a", name = "Ada", specialization = "{coding}" }}]
councils.near.specializations = [{both}, "{design}"]
councils.far.specializations = ["{testing}", "review", "architecture"]
monitoring.alerts = [{{ name = "few", condition = "staff_{food} < 900" }}]
timeline = [
  {{ day = 0, do = "hire", specialization = "{testing}" }},
  {{ day = 1, do = "shock", work_type = "{food}" }},
  {{ day = 1, do = "set", key = "voting.weights.specialization.{design}", value = 3.0 }},
]
"""


def opened(tmp_path, text):
    (path := tmp_path / "mine.toml").write_text(text)
    return Simulation.new(path)


def fields(run):
    return [member.specialization for member in run.view.councillors.values()]


def test_the_screens_words_give_the_run_that_the_stored_names_give(tmp_path):
    stored = {"food": "food_processing", "design": "design", "testing": "testing"}
    words = {"food": "FOOD", "design": "Food", "testing": "suits"}
    old = opened(tmp_path, SCENARIO.format(**stored, coding="coding", both='"coding"'))
    new = opened(tmp_path, SCENARIO.format(**words, coding="Climate", both='"Water", "Climate"'))
    assert new.scenario == old.scenario


def test_a_command_is_journalled_in_stored_names():
    run = Simulation.new(seed=1, population=48)
    run.apply(Hire("Water+Climate"))
    run.apply(Set("voting.weights.specialization.Scouts", 2.0))
    assert [entry.command for entry in run.journal] == [
        Hire("coding"),
        Set("voting.weights.specialization.architecture", 2.0),
    ]


def test_a_field_of_ones_own_keeps_its_name_also_in_a_save(tmp_path):
    run = opened(
        tmp_path,
        "seed = 1\n[specializations]\ndesign.required_count = 1\nfood.required_count = 1\n",
    )
    run.apply(Hire("Food"))
    run.save(tmp_path / "saved.toml")
    loaded = Simulation.load(tmp_path / "saved.toml")
    assert fields(loaded).count("food") == 2
    assert loaded.scenario.settings == run.scenario.settings


@pytest.mark.parametrize(
    "text",
    [
        "voting.weights.specialization = { Water = 2, Climate = 3 }",
        'councils = { a.specializations = ["Water"], b.specializations = ["Climate"] }',
    ],
)
def test_two_kinds_of_work_in_one_field_cannot_be_parted(tmp_path, text):
    with pytest.raises(InputError, match=r"mine\.toml.*Water and Climate"):
        opened(tmp_path, text)


def test_councillors_with_only_names_fill_the_fields_that_are_short(tmp_path):
    named = '"Ann", {name = "Ann"}, "C", "D", "É é", {NAME = "F", specialization = "Food"}'
    run = opened(tmp_path, f"council.councillors = [{named}]")
    assert list(run.view.councillors)[:2] == ["ann_001", "ann_002"]
    assert sorted(fields(run)) == [
        "architecture",
        "coding",
        "coding",
        "design",
        "review",
        "testing",
    ]
    with pytest.raises(InputError, match=r"councillors\[1\]\.name is missing"):
        opened(tmp_path, "council.councillors = [{initial_happiness = 5}]")


def test_conditions_take_the_screens_words_and_keep_their_own():
    assert [condition_in_stored_names(name) for name in READINGS] == list(READINGS)
    run = Simulation.new(seed=1, population=48)
    for work in WORK_TYPES:
        staff = run.view.work[work].staff
        point = Breakpoint(f"staff_{work.label} == {staff} and {work.label} == {work.gauge}")
        assert point.trips(run.world, ())


def test_a_policy_may_answer_in_the_screens_words():
    def answers(hands):
        run = Simulation.new(seed=1, population=48, policy=lambda _: hands)
        run.advance(2)
        return [recorded.answer for recorded in run.answers.recorded]

    in_words = answers({"Water": 3, "SCOUTS": 4})
    assert in_words
    assert in_words == answers({"water_handling": 3, "scout_interior": 4})


def test_the_commented_example_runs():
    run = Simulation.new(EXAMPLE)
    assert not run.warnings
    run.advance(15)
    assert fields(run).count("review") == 2
    names = [shock.title for shock in run.world.colony.shocks.active]
    assert names == ["Cold snap", "Frozen stores"]


@pytest.mark.parametrize("model", [1, 2, 3])
def test_a_shock_keeps_its_name_through_a_save(model):
    run = Simulation.new(seed=1, population=24, model=model)
    run.apply("shock", work_type="Suits", days=1, name="Moths")
    loaded = Simulation(run.capture())
    assert loaded.digest() == run.digest()
    loaded.advance(1.5)
    assert "Moths in Suits is over" in [event.text for event in loaded.history.events]


def test_own_scenarios_are_told_from_other_toml_files(tmp_path):
    files = {
        "s10": 'Description = "Ten"\nseed = 1\npolicy = "boom.py:boom"',
        "s9": "seed = 1\ncolny.population = 50",
        "s11": 'seed = 3\ndays = 10\npause_at = ["surge"]',
        "pyproject": '[project]\nname = "x"\n[tool.ruff]',
        "crate": 'name = "x"\ndescription = "y"',
        "broken": "seed = = 1",
        "._s9": "seed = 1",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.toml").write_text(text)
    (tmp_path / "folder.toml").mkdir()
    Simulation.new(seed=1, population=48).save(tmp_path / "save.toml")
    listed = [(path.stem, story) for path, story in own_scenarios([tmp_path, tmp_path])]
    assert [each for each in listed if each[1] is not None] == [
        ("s9", ""),
        ("s10", "Ten"),
        ("s11", ""),
    ]
