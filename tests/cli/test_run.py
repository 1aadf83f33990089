"""`dosadi run`."""

import json
import os
import re
import signal
from pathlib import Path

import pytest

from dosadi_tui.cli import headless
from sim import Simulation
from sim.events import Event
from sim.lab.record_files import RecordFiles
from sim.live import headless_run
from tests.lab.support import SMALL, contents, dosadi, lines, started, table
from tests.supervision.support import PATIENCE, until
from tests.terminal import DOSADI, Terminal

RUN = ("run", "--seed", 7, *SMALL)
FOR_EVER = ("--days", 1_000_000)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DOSADI_SAVES", str(tmp_path / "saves"))


def test_json_is_one_object_and_the_rest_goes_to_stderr():
    result = dosadi(*RUN, "--days", 2.5, "--json", "--save", "a.toml", "--out", "out")
    run = Simulation.new(seed=7, population=24)
    run.advance(2.5)
    assert result.json == run.summary()
    keys = "model seed tick day population lockdown digest unmet_percent unmet_by_cause totals"
    keys += " events staffing councillors"
    assert list(result.json) == keys.split()
    assert result.err == "Saved as a.toml\nThe records up to day 2 12:00 are in out\n"


def test_the_overview():
    Path("[b]locked.toml").write_text('[[timeline]]\nday = 2\ndo = "lockdown"\n')
    out = dosadi(*RUN, "[b]locked.toml", "--days", 3).out
    summary = dosadi(*RUN, "[b]locked.toml", "--days", 3, "--json").json
    assert out.startswith("[b]locked, seed 7, day 3 00:00, 24 colonists, LOCKDOWN ACTIVE\n")
    assert out.splitlines()[1].startswith(f"Unmet work: {summary['unmet_percent']:.2f}% ")
    assert re.search(rf"^Water +{summary['staffing']['water_handling']['actual']} ", out, re.M)
    assert re.search(
        rf"^Ada +Water, Climate .* {summary['councillors'][0]['vote_weight']:.2f}$", out, re.M
    )
    assert re.search(rf"^Reports +{summary['totals']['reports']} \(", out, re.M)
    assert summary["digest"] in out
    assert re.search("^Votes +0$", dosadi(*RUN, "--days", 0).out, re.M)


def test_a_save_runs_on_into_itself_and_exports_from_tick_0():
    whole = dosadi(*RUN, "--days", 20, "--json", "--out", "whole")
    dosadi(*RUN, "--days", 7.3, "--save", "a.toml")
    rest = dosadi("run", "a.toml", "--days", 12.7, "--json", "--save", "a.toml", "--out", "rest")
    assert rest.json == whole.json == Simulation.load("a.toml").summary()
    assert contents(Path("rest")) == contents(Path("whole"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        *((["--days", days], "--days must be") for days in ("nan", "inf", -1, 1e7)),
        (["--until", "avg_hapiness < 5"], "Did you mean 'avg_happiness'"),
        (["--save", "results"], "is a folder"),
        (["--save", "notes.txt", "--overwrite"], "Dosadi did not write it"),
        (["--save", "LOCKDOWN"], "a file that agents use"),
        (["--save", "notes.txt/a.toml"], "not a folder"),
        (["--save", "pipe", "--overwrite"], "not a regular file"),
        (["--save", "x" * 300], "too long"),
        (["--out", "notes.txt"], "not a folder"),
        (["--out", "results", "--overwrite"], "votes.jsonl exists, and Dosadi did not write it"),
        (["--out", "new", "--save", "new/scenario.toml"], "Give --save another"),
        (["--out", "new", "--save", "new"], "Give --save another"),
        (["--out", "new", "--set", "nonsense=1"], "nonsense"),
    ],
)
def test_bad_input_is_refused_before_the_run(flags, message, monkeypatch):
    monkeypatch.setattr(Simulation, "advance", lambda *_, **__: pytest.fail("It ran."))
    Path("results").mkdir()
    for name in ("results/votes.jsonl", "notes.txt"):
        Path(name).write_text('format = "mine"')
    os.mkfifo("pipe")
    before = sorted(Path().rglob("*"))
    result = dosadi(*RUN, *flags)
    assert (result.code, result.out) == (2, "")
    assert re.fullmatch(f"dosadi: .*{message}.*\n", result.err)
    assert sorted(Path().rglob("*")) == before


def test_overwrite_empty_files_and_links():
    Path("cut.toml").write_text('format = 1\nname = "a"\ndescription = "b')
    Path("empty").touch()
    Path("link").symlink_to("cut.toml")
    assert dosadi(*RUN, "--days", 1, "--save", "empty", "--out", "out").code == 0
    for flags in (["--save", "link"], ["--out", "out"]):
        assert "add --overwrite" in dosadi(*RUN, *flags).err
    assert dosadi(*RUN, "--days", 2, "--save", "link", "--out", "out", "--overwrite").code == 0
    assert [Simulation.load(name).day for name in ("empty", "cut.toml")] == [1, 2]
    assert len(table(Path("out/daily.csv"))) == 2


def test_until_stops_at_the_tick():
    Path("s.toml").write_text(
        'model = 2\n[[timeline]]\ntick = 250_017\ndo = "fire"\ncouncillor = "Ada"\n'
    )
    met = dosadi(*RUN, "s.toml", "--until", "day > 9", "--until", "firing", "--json", "--out", "o")
    assert (met.code, met.json["tick"]) == (0, 250_017)
    assert met.err.startswith("'firing' was met at day 2 02:00.\n")
    assert "firing" in [event["kind"] for event in lines(Path("o/events.jsonl"))]


@pytest.mark.parametrize(
    ("flags", "day", "message"),
    [
        (["--until", "day >= 0"], 0, "is met already"),
        (["--until", "lockdown", "--days", 2], 2, "was not met by day 2"),
        (["--until", "day == 31"], 31, "was met"),
    ],
)
def test_until_says_whether_it_was_met(flags, day, message):
    result = dosadi(*RUN, *flags, "--json")
    assert (result.code, result.json["day"]) == (0, day)
    assert message in result.err


def during_the_run(monkeypatch, action):
    advance_for = headless_run.advance_for

    def first_act(*arguments):
        action()
        return advance_for(*arguments)

    monkeypatch.setattr(headless_run, "advance_for", first_act)


def test_a_save_that_fails_late_goes_elsewhere(monkeypatch):
    during_the_run(monkeypatch, Path("gone").touch)
    result = dosadi(*RUN, "--days", 2, "--json", "--save", "gone/a.toml", "--out", "out")
    (rescued,) = Path("saves").absolute().iterdir()
    assert result.code == 1
    assert f"The run is saved as {rescued} instead" in result.err
    assert Simulation.load(rescued).summary() == result.json
    assert len(table(Path("out/daily.csv"))) == 2


def test_an_export_that_fails_late_costs_neither_save_nor_summary(monkeypatch):
    def full(_files, record, _by):
        if not isinstance(record, Event):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(RecordFiles, "_route", full)
    result = dosadi(*RUN, "--days", 3, "--json", "--save", "a.toml", "--out", "out")
    assert (result.code, result.json["day"]) == (1, 3)
    assert f"The export is cut short. Cannot write in {Path.cwd()}/out: no space left" in result.err
    assert Simulation.load("a.toml").summary() == result.json


def test_ctrl_c_while_the_past_is_replayed(monkeypatch):
    dosadi(*RUN, "--days", 9, "--save", "a.toml")
    monkeypatch.setattr(headless, "REPLAY_SLICE_SECONDS", 0)
    monkeypatch.setattr(
        headless.Interruption, "asked", lambda stop: setattr(stop, "signal", 2) or True
    )
    result = dosadi("run", "a.toml", "--json", "--out", "out", "--save", "b.toml")
    assert (result.code, result.json["day"], Simulation.load("b.toml").day) == (130, 9, 9)
    assert "The records up to day 1 00:00" in result.err
    assert json.loads(Path("out/summary.json").read_text())["day"] == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_what_was_done(number):
    with started(*RUN, *FOR_EVER, "--json", "--save", "a.toml", "--out", "out") as process:
        until(lambda: table(Path("out/daily.csv")))
        process.send_signal(number)
        out, err = process.communicate(timeout=PATIENCE)
    summary = json.loads(out)
    assert process.returncode == 128 + number
    assert re.fullmatch(r"Interrupted at day .*\nSaved as a.toml\nThe records .*\n", err)
    assert Simulation.load("a.toml").summary() == summary
    assert len(lines(Path("out/reports.jsonl"))) == summary["totals"]["reports"]
    assert len(table(Path("out/daily.csv"))) == summary["day"]


def test_a_terminal_shows_an_estimate_and_may_be_closed():
    with Terminal(DOSADI, *RUN, *FOR_EVER, "--save", "a.toml", TERM="xterm") as terminal:
        terminal.until(r"Running .* of 1,000,000 days +\d[\d:]+ left")
        terminal.hang_up()
        assert terminal.exit_code() == 128 + signal.SIGHUP
    assert Simulation.load("a.toml").day > 0
