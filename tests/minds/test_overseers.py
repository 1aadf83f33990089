"""Overseers of the user's own, as code or as a language model, in runs, sweeps and scores."""

import json
from pathlib import Path

import numpy as np
import pytest

from sim import Simulation
from sim.lab.ledger import LEDGER
from sim.live.live_run import LiveRun
from tests.lab.support import SMALL, dosadi, table
from tests.minds.support import write

SWEEP = ("sweep", "contagion", *SMALL, "--seeds", 2, "--days", 3, "--out", "out")
SCORE = ("score", *SMALL, "--seeds", 2, "--days", 3)
HARM = '[[timeline]]\nday = 0.3\ndo = "contagion"\nwork_type = "water_handling"\nwide = true\n'
MINE = """\
from random import SystemRandom

def erratic(situation):
    hours = SystemRandom().uniform(1, 3)
    return [{"do": "lockdown", "hours": hours}] if situation.hour == 6 else []

def lost(situation):
    return [{"do": "inspect", "crew": "Nowhere 9"}] if situation.hour == 6 else []

def counting(situation, seen=[]):
    seen.append(situation)
    return [{"do": "lockdown", "hours": len(seen) / 10}]

def idle(_):
    return {}
"""
pytestmark = pytest.mark.usefixtures("pool")


def says(*commands):
    return json.dumps({"reason": "To be safe.", "commands": commands})


def overseen(overseer):
    return Simulation.new("shift", seed=7, population=48, overseer=overseer)


def test_a_models_commands_are_journalled_and_its_save_needs_no_server(serve):
    server = serve(
        says({"do": "lockdown", "target": "", "hours": "5"}),
        f"```json\n{says({'do': 'lift', 'target': 'all', 'hours': 0})}\n```",
        says({"do": "Quarantine", "work_type": "Water", "hours": 2}),
        says(),
    )
    flags = "--overseer", "llm:small", "--days", 1.5, "--save", "run.toml", "--seed", 7
    assert dosadi("run", "contagion", *SMALL, *flags).code == 0
    lock, lift, quarantine = journal = Simulation.load("run.toml").journal
    assert {entry.by for entry in journal} == {"llm:small"}
    assert (lock.command.hours, lock.command.reason, lift.command.on) == (5, "To be safe.", False)
    assert quarantine.command.work_type == "water_handling"
    morning, hourly = (request.prompt for request in server.requests[:2])
    assert ("Reports" in morning, "Reports" in hourly) == (True, False)
    assert "Stopped: all, 4 h more." in hourly
    assert len(hourly) < 1200
    schema = server.requests[0].body["response_format"]["json_schema"]["schema"]
    assert schema["required"] == ["reason", "commands"]
    calls = len(server.requests)
    assert (dosadi("verify", "run.toml").code, len(server.requests)) == (0, calls)


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (says({"do": "fire", "target": "Ada", "hours": 0}), "returned 'fire', but may only"),
        (says({"do": "lockdown", "target": "", "hours": 0}), 'did not give its lockdown "hours"'),
        (says({"do": "quarantine", "target": "Gold", "hours": 5}), "Gold"),
        ('{"commands": "none"}', "as a list"),
    ],
)
def test_a_model_that_is_of_no_use_twice_abstains_and_that_is_told(serve, bad, told):
    server = serve(bad)
    result = dosadi("run", "shift", *SMALL, "--overseer", "llm:small", "--days", 0.27)
    assert (result.code, len(server.requests)) == (0, 2)
    assert "llm:small abstained" in result.err
    assert told.lower() in result.err.lower()


def test_a_command_may_hold_numpys_values():
    given = {"do": np.str_("lockdown"), "on": np.True_, "hours": np.int64(2)}
    run = overseen(lambda _: [given])
    run.advance(0.26)
    run.save("run.toml")
    assert Simulation.load("run.toml").journal[0].command.hours == 2


def test_a_branch_forgets_the_future_that_the_overseer_saw(tmp_path):
    run = LiveRun(overseen(write("mine.py", MINE) + ":counting"), tmp_path)
    run.sim.advance(1.5)
    run.begin_rewind(run.sim.journal[0].tick + 1)
    while run.rewind:
        run.continue_rewind(1)
    run.sim.apply("praise", councillor="Ada")
    run.sim.advance(1.1)
    run.close()
    assert [entry.command.hours for entry in run.sim.journal if entry.by_overseer][:2] == [0.1, 0.1]


def test_a_sweep_varies_the_overseer_and_a_row_opens_without_it():
    write("mine.py", MINE)
    command = (*SWEEP, "--vary", "overseer=none,always-lockdown,mine.py:erratic")
    assert dosadi(*command).code == 0
    rows = table(Path("out/runs.csv"))
    flags = "--overseer", "always-lockdown", "--seed", 2, "--days", 3, "--json"
    assert rows[3]["digest"] == dosadi("run", "contagion", *SMALL, *flags).json["digest"]
    assert float(rows[0]["unmet_stopped"]) == 0 < float(rows[5]["unmet_stopped"])
    assert "6 of 6 runs are done already" in dosadi(*command).err
    Path("mine.py").unlink()
    assert dosadi("sweep", "--out", "out", "--open", 6).code == 0
    again = Simulation.load("out/row-6.toml")
    assert (again.digest(), again.journal[0].by) == (rows[5]["digest"], "mine.py:erratic")


def test_a_row_opens_only_as_its_overseer_last_played_it():
    command = *SWEEP, "--overseer", "mine.py:f"
    for answer in ("[{'do': 'lockdown', 'hours': 1}]", "[]"):
        write("mine.py", f"f = lambda seen: {answer}")
        assert dosadi(*command).code == 0
    assert dosadi("sweep", "--out", "out", "--open", 1).code == 0
    assert not Simulation.load("out/row-1.toml").journal
    Path("out", LEDGER).unlink()
    assert "Row 2 has not finished" in dosadi("sweep", "--out", "out", "--open", 2).err


def test_a_sweep_under_another_overseer_is_another_sweep():
    assert dosadi(*SWEEP, "--overseer", "careful").code == 0
    assert "another overseer" in dosadi(*SWEEP, "--overseer", "oracle").err
    assert "both varied" in dosadi(*SWEEP, "--overseer", "none", "--vary", "overseer=a,b").err
    assert "careful" in dosadi(*SWEEP, "--vary", "overseer=none,carful").err


def test_commands_that_are_refused_are_told():
    write("mine.py", MINE)
    told = dosadi(*SWEEP, "--overseer", "mine.py:lost").err
    assert "had 6 commands refused. Row 1, day 0 06:00: mine.py:lost was refused inspect" in told
    told = dosadi("run", "shift", *SMALL, "--days", 3, "--overseer", "mine.py:lost").err
    assert told.count("mine.py:lost was refused") == 1


def test_an_overseer_is_scored_between_none_and_the_oracle_and_its_losses_add_up():
    write("mine.py", MINE)
    harm = "--scenario", write("harm.toml", f"model = 3\n{HARM}"), "--days", 8, "--out", "out"
    command = (*SCORE, *harm, "--overseer", "mine.py:erratic", "--overseer", "Careful")
    rows = {row["name"]: row for row in dosadi(*command, "--json").json}
    built_in = ["none", "always-quarantine", "always-lockdown", "careful", "oracle"]
    assert list(rows) == [*built_in, "mine.py:erratic"]
    assert {row["role"] for row in rows.values()} == {"overseer"}
    assert (rows["none"]["score"], rows["oracle"]["score"]) == (0, 100)
    for row in rows.values():
        assert sum(row["lost_by_cause"].values()) == pytest.approx(100 - row["score"], abs=0.5)
        assert sum(row["unmet_by_cause"].values()) == pytest.approx(row["unmet_percent"], abs=1e-3)
    assert rows["none"]["lost_by_cause"]["spoilt"] > 50
    assert "spoilt" in dosadi(*command).out.partition("Where the points went")[2]


def test_each_role_has_its_own_scenarios_and_either_may_join_the_others_folder(pool):
    write("mine.py", MINE)
    quick = ("score", *SMALL, "--seeds", 1, "--days", 0.1, "--out", "out", "--json")
    assert dosadi(*quick, "mine.py:idle").code == dosadi(*quick, "--overseer", "none").code == 0
    rows = dosadi(*quick, "mine.py:idle", "--overseer", "careful").json
    assert {(row["role"], row["scenario"]) for row in rows} == {
        *(("policy", name) for name in ("founding", "drought", "cover-up")),
        *(("overseer", name) for name in ("contagion", "shift")),
    }
    assert len(pool.trials) == len(rows) == 3 * 6 + 2 * 5


def test_a_score_counts_a_models_hourly_turns_and_its_abstentions_and_pays_once(serve):
    server = serve(lambda request: "No" if "Day 0, 06" in request.prompt else says())
    harm = "--scenario", write("harm.toml", f"model = 3\n{HARM}"), "--out", "out"
    command = (*SCORE, *harm, "--overseer", "llm:small")
    result = dosadi(*command, "--max-calls", 7)  # One a day would be six.
    assert (result.code, "up to 24 a day" in result.err, server.requests) == (2, True, [])
    [own] = [row for row in dosadi(*command, "--json").json if row["name"] == "llm:small"]
    assert (own["abstained"], own["asked"] + 2) == (2, len(server.requests))
    Path("out/ledger.jsonl").unlink()
    assert "llm:small abstained 2 of the" in dosadi(*command).out
    assert own["asked"] + 2 == len(server.requests)
