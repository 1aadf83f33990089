"""No layer drops or doubles what another gave, and nothing given is misread or passed over."""

import random
from collections import Counter

import pytest
import tomli_w

from sim import InputError, Simulation
from sim.commands import Entry, Praise, Set
from sim.lab.export import repeatable, scenario_text
from sim.settings.scenario import to_table
from sim.settings.timelines import added_up
from tests.lab.support import dosadi, plan_of

PRAISE = '[[timeline]]\nday = 3\ndo = "praise"\ncouncillor = "Ada"\n'


def acts(scenario):
    return [entry.command.do for entry in scenario.timeline]


def test_timelines_add_up_and_only_a_file_itself_can_double_an_entry(write, scenario):
    once, twice = write("once.toml", PRAISE), write("twice.toml", PRAISE * 2)
    assert acts(scenario("drought", configs=[once, once])) == ["shock", "praise", "shock"]
    assert acts(scenario(twice, configs=[once, twice])) == ["praise", "praise"]
    plan = plan_of(
        f"config=none,{once}", source="drought", assignments=['timeline=[{day=1,do="hire"}]']
    )
    assert [len(variant.origin.timeline) for variant in plan.variants] == [3, 4]


def test_what_dosadi_wrote_changes_nothing_over_its_own_scenario(write, scenario, tmp_path):
    run = Simulation.new("drought", population=24)
    printed = write("printed.toml", tomli_w.dumps(to_table(run.scenario)))
    run.apply(Praise("Ada"))
    run.save(tmp_path / "save.toml")
    exported = write("scenario.toml", scenario_text(repeatable(run.capture())))
    assert scenario("drought", configs=[printed]).timeline == run.scenario.timeline
    assert acts(scenario("drought", configs=[exported])) == ["praise", "shock", "shock"]
    assert scenario(tmp_path / "save.toml", configs=[exported]).timeline == run.scenario.timeline


def test_any_two_timelines_add_up_to_the_larger_count_of_each_entry():
    chance = random.Random(1)
    for _ in range(200):
        one, other = (
            sorted(
                (Entry(chance.randrange(3), Praise(chance.choice("AB"))) for _ in range(size)),
                key=lambda entry: entry.tick,
            )
            for size in (chance.randrange(6), chance.randrange(6))
        )
        both = added_up(one, other)
        assert Counter(both) == Counter(one) | Counter(other)
        assert added_up(both, one) == added_up(both, other) == both


def test_alerts_add_up_by_name_and_an_empty_list_clears_them(write, scenario):
    def alerts(*lists):
        texts = [f"monitoring.alerts = [{each}]" for each in lists]
        configs = [write(f"{number}.toml", text) for number, text in enumerate(texts)]
        return [(a.name, a.condition) for a in scenario(configs=configs).settings.monitoring.alerts]

    dry, drier = (f'{{name = "dry", condition = "water < {level}"}}' for level in (1, 0.5))
    late = '{Name = "late", condition = "day > 9"}'
    assert alerts(dry, late) == [("dry", "water < 1"), ("late", "day > 9")]
    assert alerts(dry, drier) == [("dry", "water < 0.5")]
    assert alerts(dry, "") == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.toml", "colony.population = 24.000"),
        ("c.yaml", "colony: {population: 24.000}"),
        ("c.json", '{"colony": {"population": 24.000}}'),
        ("c.toml", 'timeline = [{day = 24.000, do = "hire"}]'),
        (
            "c.toml",
            'timeline = [{day = 1, do = "set", key = "staffing.calm_days", value = 24.000}]',
        ),
    ],
)
def test_a_point_that_may_part_thousands_is_refused(name, text, config):
    with pytest.raises(InputError, match=r"24\.000: .* thousands .* Write 24 or 24000"):
        config(text, name)


@pytest.mark.parametrize(
    "flags",
    [
        "--population 24.000",
        "--days 24.000",
        "--set colony.population=24.000",
        "--until day>24.000",
    ],
)
def test_so_it_is_in_a_flag(flags):
    result = dosadi("run", *flags.split())
    assert (result.code, "24000" in result.err) == (2, True)


def test_a_number_that_can_only_be_a_fraction_is_taken(config):
    shocks = config(
        "shocks: {max_load: 1.800, mean_gap_days: 2.125, max_days: 9.0}"
    ).settings.shocks
    assert (shocks.max_load, shocks.mean_gap_days, shocks.max_days) == (1.8, 2.125, 9)


@pytest.mark.parametrize(
    ("assignment", "mend"),
    [
        ("specializations.coder.weight_bonus=5", "Did you mean 'coding'"),
        ("specializations.coding.description=x", "Leave it out"),
        ("council.competitive.num_sets=4", "without council.mode=competitive"),
        ("shocks.max_load=3", "without shocks.enabled=true"),
    ],
)
def test_a_flag_that_can_have_no_effect_names_the_mend(assignment, mend, scenario):
    with pytest.raises(InputError, match=f"has no effect.*{mend}"):
        scenario("drought", assignments=[assignment])


def test_an_effect_in_one_variant_or_on_a_later_day_is_enough(scenario):
    assert len(plan_of("policy=none,council", rule="borda").variants) == 2
    with pytest.raises(InputError, match="rule has no effect"):
        plan_of("policy=none,oracle", rule="borda")
    later = 'timeline=[{day=9, do="set", key="shocks.enabled", value=true}]'
    assert (
        scenario("drought", assignments=["shocks.max_load=3", later]).settings.shocks.max_load == 3
    )


def test_a_field_that_nobody_has_is_refused_but_a_stored_run_with_one_opens(write, tmp_path):
    bonus = Set("specializations.coder.weight_bonus", 5)
    run = Simulation.new(population=24)
    with pytest.raises(InputError, match="nobody has that field"):
        Simulation.new(write("c.toml", f"{bonus.key} = 5"))
    with pytest.raises(InputError, match="nobody has that field"):
        run.apply(bonus)
    run.follow([Entry(0, bonus, "operator")], 0)
    run.save(tmp_path / "old.toml")
    exported = write("scenario.toml", scenario_text(repeatable(run.capture())))
    for again in (Simulation.load(tmp_path / "old.toml"), Simulation.new(exported)):
        assert again.settings.voting.weights.specialization["coder"] == 5


def test_a_flag_may_repeat_what_a_save_has_though_it_is_switched_off_there(tmp_path):
    run = Simulation.new(population=24, rule="borda")
    run.apply(Set("policy", "none"))
    run.save(path := tmp_path / "save.toml")
    assert Simulation.load(path, rule="borda").digest() == run.digest()
    with pytest.raises(InputError, match="rule has no effect"):
        Simulation.load(path, rule="approval")
