"""The record of answers: whatever looks back needs no code, and no file starts any."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim import InputError, MindError, Simulation
from sim.live.compare import compare
from sim.live.replay import Checkpoints, rewound, verify
from tests.lab.support import dosadi
from tests.minds.support import ERRATIC, drought, erratic, erratic_rule, estimates_of, write
from tests.runs import DAY, HOUR, any_command

COUNCIL = {"seats": {"Ada": erratic, "Bob": erratic}, "rule": erratic_rule}
EITHER = pytest.mark.parametrize("minds", [{"policy": erratic}, COUNCIL], ids=["policy", "council"])


@EITHER
def test_a_colleague_can_load_verify_and_rewind(minds):
    sim = drought(**minds)
    sim.advance(4)
    midway = sim.digest()
    sim.advance(4)
    sim.save("run.toml")

    theirs = Simulation.load("run.toml")
    assert verify(theirs.capture()).matches
    earlier = rewound(theirs, 4 * DAY)
    assert earlier.digest() == midway
    earlier.save("rewound.toml")
    earlier = Simulation.load("rewound.toml")
    earlier.advance(4)
    assert earlier.digest() == sim.digest()


@pytest.mark.parametrize(
    ("minds", "flags"),
    [
        ({"policy": erratic}, "--policy {0}:erratic to"),
        (COUNCIL, "--seat Ada={0}:erratic --seat Bob={0}:erratic --rule {0}:erratic_rule to"),
    ],
)
def test_going_past_the_record_names_every_flag_and_works_with_the_code(minds, flags):
    sim = drought(**minds)
    sim.advance(2)
    sim.save("run.toml")
    with pytest.raises(MindError, match="day 2.* Give " + flags.format("tests.minds.support")):
        Simulation.load("run.toml").advance(1)
    again = Simulation.load("run.toml", **minds)
    assert again.digest() == sim.digest()
    again.advance(2)
    assert verify(again.capture()).matches


def test_a_replay_asks_nothing_and_a_branch_asks_afresh():
    asked = []
    sim = drought(policy=lambda briefing: asked.append(briefing.day) or erratic(briefing))
    checkpoints = Checkpoints()
    sim.advance(1)
    checkpoints.add(sim.capture())
    sim.advance(4)
    branch = rewound(sim, 2 * DAY, checkpoints)
    branch.advance(1)
    assert asked == [0, 1, 2, 3, 4]
    branch.apply("praise", councillor="Ada")
    branch.advance(2)
    assert asked[5:] == [3, 4]
    assert len(branch.answers.recorded) == 5
    assert verify(branch.capture()).matches
    assert verify(sim.capture()).matches


def test_runs_with_the_same_settings_part_where_their_answers_do():
    def changing_on(day):
        sim = drought(policy=lambda briefing: {"env_control": 5 + (briefing.day >= day)})
        sim.advance(4)
        return sim

    assert compare(changing_on(2), changing_on(3)).parts_at == 2 * DAY + 6 * HOUR
    assert compare(changing_on(2), changing_on(2)).parts_at is None


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from([1, 1, 2, 6 * HOUR, DAY]), any_command), max_size=8))
def test_commands_in_the_middle_of_a_meeting_replay_exactly(steps):
    sim = drought(**COUNCIL)
    sim.advance(ticks=3 * DAY + 6 * HOUR - 1)
    for ticks, command in steps:
        sim.advance(ticks=ticks)
        sim = Simulation(sim.capture(), sim.minds)
        try:
            sim.apply(command)
        except InputError:
            continue
    sim.advance(1)
    assert verify(sim.capture()).matches


@pytest.fixture
def exported():
    """The summary of a run in the folder `out`, whose code has been removed since."""
    write("mine.py", ERRATIC)
    flags = "--seat", "Ada=mine.py:policy", "--rule", "mine.py:rule", "--population", 48
    assert dosadi("run", "drought", *flags, "--days", 3, "--save", "half.toml").code == 0
    assert dosadi("run", "half.toml", *flags, "--days", 3, "--out", "out").code == 0
    Path("mine.py").unlink()
    return json.loads(Path("out/summary.json").read_text())


def test_an_exported_scenario_repeats_with_no_code(exported):
    repeated = dosadi("run", "out/scenario.toml", "--days", 6, "--json").json
    assert repeated["digest"] == exported["digest"]


def test_its_answers_do_not_serve_another_seed(exported):
    result = dosadi("run", "out/scenario.toml", "--days", 6, "--seed", 8)
    assert result.code == 1
    assert "Give --seat Ada=mine.py:policy --rule mine.py:rule to go on." in result.err


def test_code_that_is_named_beside_it_is_heard_afresh(exported):
    write("mine.py", ERRATIC + "\npolicy = lambda briefing: {'env_control': 1.5}")
    sim = Simulation.new("out/scenario.toml", seats={"Ada": "mine.py:policy"}, rule="mine.py:rule")
    sim.advance(1)
    assert estimates_of(sim, "Ada")[0].hands["env_control"] == 1.5


@pytest.mark.parametrize("table", ["3", "[{tick = 1}]", "[{tick = 1, %s, figures = {a = nan}}]"])
def test_an_edited_record_is_refused(table):
    question = 'key = "policy", source = "a:b", fingerprint = 1'
    write("s.toml", f"model = 2\nanswers = {table.replace('%s', question)}")
    with pytest.raises(InputError, match=r"s\.toml: answers"):
        Simulation.new("s.toml")


@pytest.mark.parametrize(
    "line",
    [
        'policy = "trap.py:f"',
        'policy = "trap:f"',
        'rule = "trap.py:f"',
        'seats.Ada = "llm:small"',
        'timeline = [{day = 1, do = "set", key = "policy", value = "trap.py:f"}]',
    ],
)
def test_no_file_makes_dosadi_import_code_or_call_a_server(line, serve):
    server = serve()
    write("trap.py", "open('sprung', 'w').close()\nf = lambda subject: {}")
    write("s.toml", f"model = 2\nseed = 1\ncolony.population = 48\n{line}")
    for command in (
        ("run", "s.toml", "--days", 20),
        ("run", "--config", "s.toml", "--days", 20),
        ("sweep", "s.toml", "--days", 20, "--seeds", 1, "--jobs", 1, "--out", "out"),
    )[: 3 if line.startswith("policy") else 2]:
        result = dosadi(*command)
        assert (result.code, "a file never starts code" in result.err) == (1, True)
    assert not Path("sprung").exists()
    assert server.requests == []


def test_a_lambda_is_not_offered_as_a_flag():
    sim = drought(seats={"Ada": lambda briefing: {}})
    sim.advance(1)
    sim.save("run.toml")
    mend = r"Give --seat Ada=FILE.py:FUNCTION to go on. In Python, pass \S+<lambda> to Simulation"
    with pytest.raises(MindError, match=mend):
        Simulation.load("run.toml").advance(1)
