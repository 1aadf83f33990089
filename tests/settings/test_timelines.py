import pytest
import tomli_w

from sim import Simulation
from sim.commands import Lockdown, Praise, Shock
from sim.core.errors import InputError
from sim.settings.scenario import to_table

TIMELINE = """
seed: 0
colony: {population: 24}
timeline:
  - {day: 2, do: lockdown, on: false}
  - {Tick: 7, Do: SHOCK, work_type: Water_Handling, load: 2, days: 3}
  - {day: 0.5, do: lockdown, on: true}
  - {day: 2, do: praise, councillor: Ada}
  - {day: 3, do: configure, settings: {council: {min_councillors: 11, max_councillors: 11}}}
  - {day: 3, do: set, key: system_caps.max_reflections, value: null}
"""


def test_entries_are_sorted_and_those_of_one_tick_keep_their_order(config):
    assert [(entry.tick, entry.command) for entry in config(TIMELINE).timeline[:4]] == [
        (7, Shock("water_handling", 2, 3)),
        (60_000, Lockdown(True)),
        (240_000, Lockdown(False)),
        (240_000, Praise("Ada")),
    ]


def test_a_timeline_acts_at_its_ticks(config):
    sim = Simulation(config(TIMELINE))
    sim.advance(ticks=59_999)
    assert (sim.seed, sim.world.lockdown) == (0, False)
    sim.advance(ticks=1)
    assert sim.world.lockdown
    sim.advance(3)
    assert (sim.world.lockdown, len(sim.world.council.councillors)) == (False, 11)


def test_a_printed_timeline_gives_the_same_run(config):
    original = config(TIMELINE)
    runs = Simulation(original), Simulation(config(tomli_w.dumps(to_table(original)), "c.toml"))
    for sim in runs:
        sim.advance(4)
    assert runs[0].digest() == runs[1].digest()


def test_a_null_in_a_command_is_printed_as_it_is_kept(config):
    original = config(TIMELINE)
    assert config(tomli_w.dumps(to_table(original)), "c.toml").timeline == original.timeline


def test_a_later_layer_keeps_the_timeline(scenario):
    assert scenario("drought", assignments=["seed=1"]).timeline == scenario("drought").timeline
    assert scenario("drought", settings={"timeline": []}).timeline == scenario("drought").timeline
    with pytest.raises(InputError, match="timelines add up"):
        scenario("drought", assignments=["timeline=[]"])


def test_a_command_that_no_longer_makes_sense_is_skipped_aloud(config):
    entry = "{day: 0, do: fire, councillor: Bob}"
    sim = Simulation(config(f"colony.population: 24\ntimeline: [{entry}, {entry}]"))
    (skipped,) = [r for r in sim.history.records() if getattr(r, "kind", "") == "skipped"]
    assert "no councillor 'Bob'" in skipped.text


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{do: lockdown}", r"timeline\[2\] needs either `day` or `tick`"),
        ("{day: 1, tick: 1, do: lockdown}", "either `day` or `tick`"),
        ("{day: -1, do: lockdown}", r"timeline\[2\]\.day must be from 0"),
        ("{day: .nan, do: lockdown}", r"timeline\[2\]\.day must be from 0"),
        ("{day: 1, Day: 2, do: lockdown}", "day is given twice"),
        ("{day: 1}", "do is missing"),
        ("{day: 1, do: shok}", "Did you mean 'shock'"),
        ("{day: 1, do: shock}", "work_type is missing"),
        ("{day: 1, do: shock, work_type: water_hand}", "Did you mean 'water_handling'"),
        ("{day: 1, do: shock, work_type: env_control, lod: 2}", "Did you mean 'load'"),
        ("{day: 4, do: set, key: tasks.rethink, value: 2}", "day 4: tasks.rethink must be"),
        ("{day: 4, do: set, key: colony.population, value: 30}", "cannot change"),
        ("{day: 4, do: preset, name: conservative}", "day 4: .*above max_councillors"),
        ("lockdown", "list of tables"),
    ],
)
def test_a_bad_entry_is_refused_before_the_run(config, entry, message):
    first = "{day: 0, do: set, key: council.max_councillors, value: 4}"
    with pytest.raises(InputError, match=rf"c\.yaml: .*{message}"):
        config(f"timeline: [{first}, {entry}]")


def test_a_work_type_may_be_named_as_on_screen(config):
    (entry,) = config("timeline: [{day: 1, do: shock, work_type: Climate}]").timeline
    assert entry.command == Shock("Climate") == Shock("env_control")
