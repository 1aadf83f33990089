"""Reading `--vary`, and checking every variant before anything runs."""

import pytest

from sim import InputError, Simulation
from sim.lab.axes import parse_axes
from tests.lab.support import plan_of


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Key = 1, 2 ,3", ("1", "2", "3")),
        ("key=[1,2],[3,[4,5]]", ("[1,2]", "[3,[4,5]]")),
        ('key={a=1,b="},"},{a=2}', ('{a=1,b="},"}', "{a=2}")),
        ("key=\"a,b\", 'c,d'", ('"a,b"', "'c,d'")),
        ("key=O'Neil,D'Arcy", ("O'Neil", "D'Arcy")),
    ],
)
def test_values_part_at_outer_commas(text, values):
    (axis,) = parse_axes([text])
    assert (axis.key, axis.values) == ("key", values)


def test_axes_are_crossed_over_the_same_seeds():
    plan = plan_of("preset=none,stable", "staffing.use_reports=true,false", seed=7)
    assert [plan.seed_of(row) for row in plan.rows] == [7, 8] * 4
    settings = [variant.settings for variant in plan.variants]
    assert [(s.happiness.events.praise == 12, s.staffing.use_reports) for s in settings] == [
        (False, True), (False, False), (True, True), (True, False),
    ]  # fmt: skip
    assert plan.describe(6) == "Row 6 (preset=stable, staffing.use_reports=true, seed 8)"
    assert plan.warnings == ()


def test_config_files_are_varied_as_config_reads_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Kind.yaml").write_text("happiness: {events: {praise: 20}}")
    (tmp_path / "b.toml").write_text("[staffing]\ncalm_days = 9")
    plan = plan_of("config=none,Kind.yaml,b.toml")
    settings = [variant.settings for variant in plan.variants]
    found = [(each.happiness.events.praise, each.staffing.calm_days) for each in settings]
    assert found == [(8, 5), (20, 5), (8, 9)]
    with pytest.raises(InputError, match=r"--vary config=c\.yaml: c\.yaml does not exist"):
        plan_of("config=b.toml,c.yaml")


@pytest.mark.parametrize(
    ("vary", "options", "message"),
    [
        (["preset"], {}, "KEY=VALUE"),
        (["preset=stable,"], {}, "empty value"),
        (["preset=stable,stable"], {}, "'stable' twice"),
        (["preset=stable", "PRESET=none"], {}, "'preset' twice"),
        (["preset=stable,agressive"], {}, "Did you mean 'aggressive'"),
        (["seed=1,2"], {}, "Use --seeds"),
        (["days=2,4"], {}, "every variant runs for --days"),
        (["model=1,2"], {"model": 3}, "both varied and given"),
        (["staffing.use_report=true"], {}, "Did you mean 'staffing.use_reports'"),
        (["happiness.events.praise=1,nan"], {}, "praise=nan: happiness.events.praise"),
        (
            ["council.min_councillors=3,8", "council.max_councillors=9,7"],
            {},
            "min_councillors=8, council.max_councillors=7: ",
        ),
        (["colony.population=24,48"], {}, "both varied and given"),
        (["max_loops_per_task=1,2"], {"assignments": ["system_caps.max_loops_per_task=4"]}, "both"),
        (["preset=none,stable"], {"assignments": ["nonsense=1"]}, "^--set: "),
        (["preset=none,stable"], {"source": "nowhere"}, "^There is no file"),
        ([], {"seeds": 0}, "--seeds must be 1 or more"),
        ([], {"seeds": 10**30}, "runs at most"),
        ([f"k{n}=1,2" for n in range(40)], {}, "variants"),
        ([], {"seed": -1}, "--seed must be"),
    ],
)
def test_a_bad_sweep_is_refused(vary, options, message):
    with pytest.raises(InputError, match=message):
        plan_of(*vary, **options)


def test_what_cannot_change_in_a_save_is_refused_by_name(tmp_path):
    Simulation.new(population=24).save(path := tmp_path / "run.toml")
    with pytest.raises(InputError, match=r"population=48: .*cannot change in the middle"):
        plan_of("colony.population=24,48", source=str(path), population=None)


def test_variants_that_come_to_the_same_are_pointed_out():
    (warning,) = plan_of("happiness.events.praise=3,3.0").warnings
    assert "have the same settings" in warning
