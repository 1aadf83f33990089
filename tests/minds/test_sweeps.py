"""Outside minds in `dosadi sweep` and `dosadi score`."""

import json
import os
from pathlib import Path

import pytest

from dosadi_tui.cli import sweep_runner
from sim import Simulation
from sim.lab.scores import read_scores
from tests.lab.support import SMALL, InlinePool, dosadi, table
from tests.minds.support import ERRATIC, reply, write

SWEEP = ("sweep", "drought", *SMALL, "--seeds", 2, "--days", 6, "--out", "out")
SCORE = ("score", *SMALL, "--scenario", "drought", "--seeds", 2, "--days", 8)
RUNS = Path("out/runs.csv")
COUNTING = """\
meetings = []

def policy(briefing):
    meetings.append(briefing.day)
    return {"water_handling": 3 + len(meetings)}
"""


@pytest.fixture
def pool(monkeypatch):
    pool = InlinePool()
    monkeypatch.setattr(sweep_runner, "LocalPool", lambda jobs: pool)
    return pool


def test_each_row_is_the_run_that_its_flags_give_however_much_the_file_remembers():
    write("mine.py", COUNTING)
    assert dosadi(*SWEEP, "--vary", "policy=none,mine.py:policy", "--jobs", 1).code == 0
    flags = "--policy", "mine.py:policy", "--seed", 2, "--days", 6, "--json"
    assert table(RUNS)[3]["digest"] == dosadi("run", "drought", *SMALL, *flags).json["digest"]


@pytest.mark.parametrize("vary", ["rule=borda,mine.py:rule", "seats.Ada=council,mine.py:policy"])
def test_a_row_opens_without_its_code(vary, pool):
    write("mine.py", ERRATIC)
    result = dosadi(*SWEEP, "--vary", vary)
    assert (result.code, "thinking" in result.out) == (0, False)
    Path("mine.py").unlink()
    assert dosadi("sweep", "--out", "out", "--open", 4).code == 0
    assert Simulation.load("out/row-4.toml").digest() == table(RUNS)[3]["digest"]


def test_an_exception_in_a_worker_shows_the_users_frames_once():
    write("mine.py", "class Own(Exception): pass\ndef policy(briefing):\n    raise Own('no')\n")
    result = dosadi(*SWEEP, "--policy", "mine.py:policy", "--jobs", 1)
    assert (result.code, result.err.count("raise Own('no')")) == (1, 1)
    assert "Row 1 (seed 1): mine.py:policy raised Own: no, at line 3" in result.err


@pytest.mark.parametrize(
    ("flags", "line"),
    [
        (("--vary", "policy=none,absent.py:f"), "absent.py does not exist"),
        (("--seat", "Zed=oracle"), "no councillor 'zed'"),
        (("--vary", "policy=none,oracle", "--policy", "none"), "both varied and given"),
    ],
)
def test_a_wrong_name_is_refused_before_any_run(flags, line):
    result = dosadi(*SWEEP, *flags)
    assert (result.code, line in result.err, Path("out").exists()) == (2, True, False)


def test_the_cap_is_for_the_whole_sweep_and_the_same_command_goes_on(pool, serve):
    server = serve(reply(hands=4))
    command = (*SWEEP, "--policy", "llm:small", "--max-calls", 8)
    assert "The cap of 8 calls" in dosadi(*command).err
    assert (len(server.requests), len(table(RUNS))) == (8, 1)
    assert "6 calls, 90 tokens" in dosadi(*command).err
    assert len(table(RUNS)) == 2


def test_a_score_has_every_contender_beside_the_baselines(pool):
    write("mine.py", ERRATIC + "\nidle = lambda briefing: {}")
    flags = "--seat", "Ada=mine.py:policy", "--rule", "borda", "--json", "--out", "out"
    scores = {row["policy"]: row for row in dosadi(*SCORE, "mine.py:idle", "none", *flags).json}
    seated = "council --seat Ada=mine.py:policy --rule borda"
    assert list(scores) == ["none", "rulebook", "council", "oracle", "mine.py:idle", seated]
    assert [scores[name]["score"] for name in ("none", "oracle")] == [0, 100]

    def unmet(name):
        return sum(float(row["unmet_percent"]) for row in table(RUNS) if row["policy"] == name)

    own = scores[seated]
    expected = 100 * (unmet("none") - unmet(seated)) / (unmet("none") - unmet("oracle"))
    assert own["low"] < own["score"] == round(expected, 1) < own["high"]
    assert own["unmet_percent"] == pytest.approx(unmet(seated) / 2, abs=1e-4)
    assert read_scores(Path("out"))[-1].score == own["score"]


def test_after_an_edit_only_the_users_runs_are_done_again(pool):
    command = (*SCORE, write("mine.py", COUNTING) + ":policy", "--out", "out")
    first = dosadi(*command)
    assert dosadi(*command).out == first.out
    assert len(pool.trials) == 10
    write("mine.py", COUNTING.replace("3 +", "0 *"))
    second = dosadi(*command)
    assert "Your code has changed, so 2 runs will be done again." in second.err
    assert len(pool.trials) == 12
    assert second.out != first.out


def test_a_score_resumes_with_no_folder_named_and_then_leaves_nothing(pool):
    command = (*SCORE, write("mine.py", "policy = lambda briefing: 1 / 0") + ":policy")
    assert dosadi(*command)[:2] == (1, "")
    write("mine.py", COUNTING)
    assert "4 of 10 runs are done already" in dosadi(*command).err
    assert not list(Path(os.environ["XDG_CACHE_HOME"]).rglob("*.*"))


def test_a_score_with_no_scale_says_so(pool):
    command = ("score", *SMALL, "--scenario", "founding", "--seeds", 1, "--days", 0.1)
    assert "Try more --days." in dosadi(*command).out
    assert {row["score"] for row in json.loads(dosadi(*command, "--json").out)} == {None}
