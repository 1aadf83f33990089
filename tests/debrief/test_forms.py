"""The debrief as a command, a web page and a screen."""

import html
import json
import re
import shlex
from pathlib import Path

import attrs
import pytest

from dosadi_tui.monitor.app import MonitorApp
from dosadi_tui.protocol.clock import TryAgain
from dosadi_tui.protocol.debrief import GetPlayedRun
from dosadi_tui.protocol.watching import NextFrame, Reveal
from sim import Simulation
from sim.commands import Lockdown
from sim.debrief import judging
from sim.debrief.sources import PlayedRun
from tests.lab.support import dosadi
from tests.runs import DAY, calm
from tests.ui.driving import asynchronous, press, until
from tests.worker.support import ask, journal, model, open_client, served, settle  # noqa: F401

NAME = "<script>&"


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(judging, "MOST_FUTURES", 3)
    sim = calm(24)
    sim.scenario = attrs.evolve(sim.scenario, name=NAME)
    sim.advance(0.5)
    sim.apply(Lockdown(hours=24), by=NAME)
    sim.advance(2, ticks=7)
    sim.save("s.toml")
    return sim


def test_a_save_and_its_export_give_the_same_json_on_one_core_or_two(saved):
    assert dosadi("run", "s.toml", "--days", 0, "--out", "export")[0] == 0
    found = json.loads(dosadi("debrief", "s.toml", "--json", "--jobs", 1)[1])
    assert found == json.loads(dosadi("debrief", "export", "--json", "--jobs", 2)[1])
    assert {"grade", "untouched_percent", "oracle_percent", "unmet_by_cause"} <= found.keys()
    (decision,) = found["decisions"]
    told = [decision[key] for key in ("day", "what", "by", "clear", "best")]
    assert told == [0.5, "lockdown", NAME, True, None]
    assert decision["worth"] < 0


def test_the_page_keeps_text_as_text_repeats_the_run_and_replaces_only_its_own(saved):
    Path("mine.html").write_text("<!doctype html>\n<p>Mine")
    assert "Dosadi did not write it" in dosadi("debrief", "s.toml", "--out", "mine.html")[2]
    for _ in range(2):
        code, text, _ = dosadi("debrief", "s.toml", "--out", "page.html", "--jobs", 1)
        assert (code, "A lockdown · a clear cost" in text) == (0, True)
    page = Path("page.html").read_text()
    assert not re.search("<script|src=|href=", page)
    assert 'class="lockdown"' in page
    command, scenario = map(html.unescape, re.findall("<pre>(.*?)</pre>", page, re.DOTALL))
    Path("repeat.toml").write_text(scenario)
    assert dosadi(*shlex.split(command)[1:])[0] == 0
    assert Simulation.load("repeated.toml").digest() == saved.digest()


def test_what_has_not_been_run_is_refused(saved):
    assert "shift is a scenario, and has not been run" in dosadi("debrief", "shift")[2]
    assert "holds no export" in dosadi("debrief", "..")[2]


def test_a_live_run_is_going_until_its_end_or_its_truth(open_client):  # noqa: F811
    client = open_client("shift", days=1)
    sent = ask(client, GetPlayedRun())
    played = PlayedRun.from_text(**attrs.asdict(sent))
    copy = Simulation(played.scenario)
    copy.advance(ticks=played.tick)
    assert (copy.digest(), played.going) == (client.sim.digest(), True)
    ask(client, Reveal(True))
    sent = ask(client, GetPlayedRun())
    assert (sent.going, sent.truth_revealed) == (False, True)


def test_a_shift_that_is_played_past_its_end_is_not_going_again(open_client, tmp_path):  # noqa: F811
    (file := tmp_path / "short.toml").write_text("days = 1")
    client, going = open_client(str(file)), []
    for length in (DAY - 1, 1, DAY):
        client.sim.advance(ticks=length)
        going.append(ask(client, GetPlayedRun()).going)
    assert going == [True, False, False]


def test_trying_again_branches_before_the_decision_and_is_remembered(open_client):  # noqa: F811
    client = open_client(days=1)
    client.apply(Lockdown(hours=2))
    client.sim.advance(1)
    ask(client, TryAgain(DAY))
    settle(client)
    assert (client.sim.tick, client.sim.frontier, journal(client)) == (DAY, DAY, [])
    assert client.run.abandoned.capture.tick == 2 * DAY
    client.sim.save("again.toml")
    assert Simulation.load("again.toml").rewound


@asynchronous
async def test_a_shift_ends_in_its_debrief_and_enter_tries_again(open_client, tmp_path):  # noqa: F811
    (tmp_path / "short.toml").write_text("days = 1")
    client = open_client(str(tmp_path / "short.toml"), days=0.5)
    client.apply(Lockdown(hours=6))
    with served(client.session) as connection:
        app = MonitorApp(connection, connection.ask(NextFrame()))
        async with app.run_test(size=(80, 24)) as pilot:
            await press(pilot, "space")
            await until(pilot, "A lockdown ·")
            await until(pilot, "Try again")
            await press(pilot, "enter")
            await until(pilot, lambda: app.frame.tick == DAY // 2)
    assert journal(client) == []
