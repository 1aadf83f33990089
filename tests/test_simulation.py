import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim import InputError, Simulation, commands
from sim.breakpoints import Breakpoint
from sim.colony import needs
from tests.runs import DAY, any_run, any_script, calm, events, play


@settings(max_examples=40)
@given(any_run, any_script)
def test_invariants_hold_whatever_is_done(sim, script):
    world = sim.world
    for _ in play(sim, [*script, (3 * DAY, commands.Lockdown(False))]):
        state, rates = world.colony.state, sim.settings.colony.needs
        crews = [crew for department in state.departments for crew in department.crews]
        placed = [member for crew in crews for member in crew.members] + state.reserve
        assert sorted(c.number for c in placed) == list(range(sim.settings.colony.population))
        assert all(member.crew is crew for crew in crews for member in crew.members)
        assert all(colonist.crew is None for colonist in state.reserve)
        assert all(1 <= len(crew.members) <= 12 for crew in crews)
        assert all(d.staff == sum(len(c.members) for c in d.crews) > 0 for d in state.departments)
        assert all(0 <= d.level <= 1 for d in state.departments)
        for c in state.colonists:
            assert 0 <= c.stress <= 1 and 0 <= c.morale <= 1
            assert 0 <= needs.hunger(c, sim.tick, rates) <= 2
        tasks = [task for task in world.office.state.tasks.values() if task.under_way]
        assert len(world.council.councillors) <= 10
        for c in world.council.councillors:
            assert 0 <= c.happiness <= 100 and 0 <= c.performance.overall <= 1
            assert c.open_tasks == sum(task.councillor_id == c.id for task in tasks)


@settings(max_examples=15)
@given(st.integers(0, 99), st.lists(st.integers(0, DAY), max_size=12))
def test_slicing_and_looking_change_nothing(seed, slices):
    whole, sliced = (Simulation.new(seed=seed, population=24) for _ in range(2))
    whole.advance(ticks=sum(slices))
    for ticks in slices:
        sliced.advance(ticks=ticks, until="avg_happiness < 0")
        sliced.summary()
        sliced.world.colony.episodes_of(sliced.world.colony.state.colonists[0])
        sliced.world.colony.report_metrics()
    assert sliced.digest() == whole.digest()
    assert sliced.history == whole.history


GO_ON = """
import contextlib, sys
from dosadi_tui.cli.main import main
for save in sys.argv[1:]:
    with contextlib.suppress(SystemExit):
        main(["run", save, "--days", "25", "--json"])
    print(end="\\0")
"""


def test_forty_days_equal_fifteen_and_twenty_five_in_another_process(tmp_path):
    locked = tmp_path / "locked.toml"
    locked.write_text(
        'timeline = [{day = 10, do = "lockdown"}, {day = 20, do = "lockdown", on = false}]'
    )
    summaries = {}
    for number, scenario in enumerate(["founding", "arena", "two-councils", locked]):
        sim, half = Simulation.new(scenario, seed=7, population=36), tmp_path / f"{number}.toml"
        sim.advance(15)
        sim.save(half)
        sim.advance(25)
        summaries[half] = sim.summary()
    argv, environment = [sys.executable, "-c", GO_ON], os.environ | {"PYTHONHASHSEED": "4242"}
    printed = subprocess.check_output([*argv, *summaries], env=environment, text=True)
    assert list(map(json.loads, printed.split("\0")[:-1])) == list(summaries.values())


def test_the_seed_matters():
    assert calm(seed=1).digest() != calm(seed=2).digest()


def test_the_digest_ignores_history_marks_and_authors():
    long, short = calm(shocks__enabled=True), calm(shocks__enabled=True, history__records=10)
    for sim, author in ((long, "Noor"), (short, "Vik")):
        sim.apply("praise", councillor="Ada", by=author)
        sim.advance(12)
    long.history.unread.clear()
    assert long.digest() == short.digest()
    assert len(short.history.reports) == 10
    assert short.history.unread <= {report.id for report in short.history.reports}


def test_a_timeline_equals_the_same_commands_given_by_hand(tmp_path):
    path = tmp_path / "s.toml"
    path.write_text(
        '[[timeline]]\ntick = 130_001\ndo = "shock"\nwork_type = "env_control"\nload = 2\ndays = 3'
    )
    scripted, by_hand = (
        Simulation.new(path, seed=1, population=24),
        Simulation.new(seed=1, population=24),
    )
    scripted.advance(4)
    by_hand.advance(ticks=130_001)
    by_hand.apply(commands.Shock("env_control", 2, 3))
    by_hand.advance(ticks=4 * DAY - 130_001)
    assert scripted.digest() == by_hand.digest()


def test_a_timeline_s_command_that_cannot_be_carried_out_becomes_an_alert(tmp_path):
    path = tmp_path / "s.toml"
    path.write_text('[[timeline]]\nday = 1\ndo = "praise"\ncouncillor = "Adaa"')
    sim = Simulation.new(path, population=24)
    sim.advance(2)
    assert "Did you mean 'Ada'" in events(sim, "skipped")[0].text


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"do": "praise", "councillor": "Nobody"}, "no councillor 'Nobody'"),
        ({"do": "reinstate", "councillor": "Ada"}, "not suspended"),
        ({"do": "set", "key": "colony.population", "value": 99}, "cannot change in the middle"),
        ({"do": "set", "key": "happiness.events.praise", "value": float("nan")}, "praise must be"),
        ({"do": "shock", "work_type": "wate", "load": 2}, "Did you mean 'water_handling'"),
        ({"do": "shock", "work_type": "env_control", "load": -1}, "load must be from 0"),
        ({"do": "release", "work_type": "env_control"}, "not pinned"),
        ({"do": "hire", "specialization": "codign"}, "Did you mean 'coding'"),
        ({"do": "halt", "target": "order:999"}, "no open task"),
        ({"do": "prase"}, "Did you mean 'praise'"),
    ],
)
def test_a_refused_command_changes_nothing(table, message):
    sim = calm(24)
    before = sim.digest(), sim.history.copy(), sim.settings
    with pytest.raises(InputError, match=message):
        sim.apply(table)
    sim.advance(0)
    assert (sim.digest(), sim.history, sim.settings, sim.journal) == (*before, [])


@pytest.mark.parametrize(
    ("do", "happiness"),
    [("praise", 78), ("criticise", 60), ("bonus", 85), ("vacation", 90), ("promote", 95)],
)
def test_the_operator_s_gestures(do, happiness):
    sim = calm(24)
    sim.apply(do, councillor="ada")
    assert sim.world.council.find("Ada").happiness == happiness


@pytest.mark.parametrize("days", [-1, float("nan"), float("inf")])
def test_time_only_runs_forward(days):
    with pytest.raises(InputError, match="advances by 0 to"):
        calm(24).advance(days)


def test_daily_rows_are_thinned_but_keep_both_ends(monkeypatch):
    monkeypatch.setattr("sim.history.DAYS_KEPT", 60)
    sim = calm(24, council__enabled=False)
    sim.apply("lockdown")
    sim.advance(65)
    days = [row.day for row in sim.history.days]
    assert len(days) < 60
    assert days[:3] == [1, 3, 5]
    assert days[-35:] == list(range(31, 66))


def test_a_breakpoint_stops_at_the_tick_of_the_event():
    free, stopped = calm(shocks__enabled=True), calm(shocks__enabled=True)
    free.advance(15)
    point = Breakpoint("move")
    for move in events(free, "move")[:2]:
        assert stopped.advance(15, until=[point]) is point
        assert stopped.tick == move.tick


def test_a_breakpoint_trips_when_it_becomes_true_and_not_while_it_stays_so():
    sim, point = calm(24), Breakpoint("day >= 2")
    assert (sim.advance(5, until=[point]), sim.tick) == (point, 2 * DAY)
    assert (sim.advance(1, until=[point]), sim.tick) == (None, 3 * DAY)


def test_a_breakpoint_may_throw_the_lockdown():
    sim = calm(24)
    sim.advance(5, until=[Breakpoint("day == 1", lockdown=True)])
    assert [(stop.by, stop.since) for stop in sim.view.stops][-1] == ("breakpoint", DAY)


def test_an_unknown_name_in_a_breakpoint_lists_the_valid_ones():
    with pytest.raises(InputError, match=r"Did you mean 'firing'.*avg_happiness"):
        Breakpoint("firng")


def test_advance_takes_ticks_as_a_float_and_several_conditions_as_text():
    sim = Simulation.new(seed=1, population=24)
    sim.advance(ticks=2500.0)
    assert (sim.tick, type(sim.tick)) == (2500, int)
    assert sim.advance(3, until=["day >= 2", "day >= 1"]).condition == "day >= 1"


def test_a_preset_with_no_name_is_refused():
    with pytest.raises(InputError, match="preset"):
        Simulation.new(seed=1, population=24).apply("preset", name="")
