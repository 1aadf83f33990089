"""Outside minds in `dosadi sweep` and `dosadi score`."""

import json
import os
import threading
from pathlib import Path

import pytest

from sim import Simulation
from sim.lab.scores import read_scores
from tests.lab.support import SMALL, dosadi, started, table
from tests.minds.support import ERRATIC, reply, write
from tests.supervision.support import PATIENCE, until

SWEEP = ("sweep", "drought", *SMALL, "--seeds", 2, "--days", 6, "--out", "out")
SCORE = ("score", *SMALL, "--scenario", "drought", "--seeds", 2, "--days", 8)
RUNS = Path("out/runs.csv")
COUNTING = """\
meetings = []

def policy(briefing):
    meetings.append(briefing.day)
    return {"water_handling": 3 + len(meetings)}
"""


def test_each_row_is_the_run_that_its_flags_give_however_much_the_file_remembers():
    write("memory.py", COUNTING)
    write("mine.py", "from memory import policy")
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


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.slow
def test_the_cap_is_for_the_whole_sweep_and_no_answer_is_paid_for_twice(serve, jobs):
    server = serve(reply(hands=4))
    command = (*SWEEP, "--policy", "llm:small", "--max-calls", 8, "--jobs", jobs)
    assert "The cap of 8 calls" in dosadi(*command).err
    assert len(server.requests) == 8
    assert "4 calls, 60 tokens" in dosadi(*command).err
    assert (len(server.requests), len(table(RUNS))) == (12, 2)


def test_a_sweep_that_is_killed_keeps_what_it_has_paid_for(serve):
    done = threading.Event()
    server = serve(*[reply()] * 4, lambda request: done.wait(PATIENCE) and reply())
    command = (*SWEEP, "--policy", "llm:small", "--jobs", 1)
    with started(*command):
        until(lambda: len(server.requests) == 5)
    done.set()
    assert "Language models: 8 calls" in dosadi(*command).err


def test_a_score_that_cannot_fit_its_cap_spends_nothing(pool, serve):
    server = serve(reply())
    result = dosadi(*SCORE, "llm:small", "--max-calls", 15, "--out", "out")
    assert (result.code, "needs 16 calls" in result.err, server.requests) == (2, True, [])
    assert "--max-tokens" in dosadi(*SCORE, "llm:small", "--max-tokens", 2000).err
    assert not Path("out").exists()
    assert dosadi(*SCORE, "llm:small", "--max-calls", 16).code == 0


def test_abstentions_are_told(pool, serve):
    serve(lambda request: "No" if "Day 1." in request.prompt else reply())
    command = (*SCORE, "llm:small", "--out", "score")
    assert "llm:small abstained 2 of the 16 times" in dosadi(*command).out
    rows = {row["name"]: (row["role"], row["abstained"]) for row in dosadi(*command, "--json").json}
    assert (rows["llm:small"], rows["council"]) == (("policy", 2), ("policy", 0))
    assert "abstained 2 of the 12 times" in dosadi(*SWEEP, "--seat", "Ada=llm:small").err


def test_a_rival_joins_a_scores_folder(pool, tmp_path):
    def scores(*named):
        result = dosadi(*SCORE, *named, "--out", "out", "--json")
        return {row["name"]: row["score"] for row in result.json}

    for folder, hands in (("a", 3), ("b", 12)):
        write(f"{folder}/params.py", f"HANDS = {hands}")
        write(f"{folder}/p.py", "import params\nf = lambda b: {'water_handling': params.HANDS}")
    rival = f"{tmp_path}/b/p.py:f"
    first, both = scores("a/p.py:f"), scores(rival)
    assert both == first | {rival: both[rival]}
    assert both[rival] != both["a/p.py:f"]
    assert scores(rival, "a/p.py:f") == both
    assert len(pool.trials) == 14
    assert not [path for path in Path("out/variants").iterdir() if rival in path.read_text()]
    write("a/params.py", "HANDS = 4")
    assert "a/p.py:f" not in scores(rival)
    assert dosadi(*SCORE, "--rule", "borda", "--out", "out").code == 0
    assert "a/p.py:f" in scores("a/p.py:f")
    assert len(scores("a/p.py:f", rival, "--rule", "borda")) == 8
    assert dosadi(*SCORE, rival, "--set", "colony.reserve=0.3", "--out", "out").code == 2


@pytest.mark.parametrize(
    ("expression", "file"),
    [
        ("__import__('params').HANDS", "params.py"),
        ("int(open('hands.txt').read()[-1])", "hands.txt"),
    ],
)
def test_an_edit_to_whatever_the_code_reads_is_noticed(pool, expression, file):
    write("mine.py", f"def f(briefing): return {{'water_handling': {expression}}}")
    for hands, trials in ((3, 2), (3, 2), (4, 4)):
        write(file, f"HANDS = {hands}")
        assert dosadi(*SWEEP, "--policy", "mine.py:f").code == 0
        assert len(pool.trials) == trials


def test_a_score_has_every_contender_beside_the_baselines(pool):
    write("mine.py", ERRATIC + "\nidle = lambda briefing: {}")
    flags = "--seat", "Ada=mine.py:policy", "--rule", "borda", "--json", "--out", "out"
    scores = {row["policy"]: row for row in dosadi(*SCORE, "mine.py:idle", "none", *flags).json}
    seated = "council --seat Ada=mine.py:policy --rule borda"
    baselines = ["none", "rulebook", "formula", "council", "oracle"]
    assert list(scores) == [*baselines, "mine.py:idle", seated]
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
    assert len(pool.trials) == 12
    write("mine.py", COUNTING.replace("3 +", "0 *"))
    second = dosadi(*command)
    assert "Your code has changed, so 2 runs will be done again." in second.err
    assert len(pool.trials) == 14
    assert second.out != first.out


def test_a_score_resumes_with_no_folder_named_and_then_leaves_nothing(pool):
    command = (*SCORE, write("mine.py", "policy = lambda briefing: 1 / 0") + ":policy")
    assert dosadi(*command)[:2] == (1, "")
    write("mine.py", COUNTING)
    assert "5 of 12 runs are done already" in dosadi(*command).err
    assert not list(Path(os.environ["XDG_CACHE_HOME"]).rglob("*.*"))


@pytest.mark.parametrize("rivals", [[], ["mine.py:a", "mine.py:b"]], ids=["fewer", "more"])
def test_a_score_of_other_rivals_leaves_an_unfinished_one_alone(rivals, pool):
    write("mine.py", "a = b = lambda briefing: 1 / 0")
    assert dosadi(*SCORE, "mine.py:a").code == 1
    (unfinished,) = Path(os.environ["XDG_CACHE_HOME"]).rglob("sweep.json")
    held = unfinished.read_text()
    assert "Resuming" not in dosadi(*SCORE, *rivals).err
    assert unfinished.read_text() == held


def test_a_score_under_model_1_goes_without_the_formula(pool):
    rows = dosadi(*SCORE, "--model", 1, "--json").json
    assert [row["policy"] for row in rows] == ["none", "rulebook", "council", "oracle"]


def test_a_score_with_no_scale_says_so(pool):
    command = ("score", *SMALL, "--scenario", "founding", "--seeds", 1, "--days", 0.1)
    assert "Try more --days." in dosadi(*command).out
    assert {row["score"] for row in json.loads(dosadi(*command, "--json").out)} == {None}
