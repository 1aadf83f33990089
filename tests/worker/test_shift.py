"""A scenario's own end, pace and pauses, as `shift` has them."""

import json
import math

import pytest

from dosadi_tui.protocol.lifecycle import Open
from dosadi_tui.worker.session import Session
from sim import InputError, Simulation, commands
from sim.storage.start import StartOptions
from tests.runs import DAY, audit, dosadi

SHORT = ["days=5", "colony.crew_size=3", "contagion.wide=1", "contagion.within_days=1"]


@pytest.fixture
def play(tmp_path):
    sessions = []

    def opened(source="shift", **start):
        request = Open(StartOptions(source, saves=tmp_path, **start), None, False)
        sessions.append(Session.open(request))
        return sessions[-1]

    yield opened
    for session in sessions:
        session.close()


def until_it_pauses(session):
    session.pacer.speed = math.inf
    session.pause(False)
    while not session.pacer.paused:
        session.work()
    return session.sim


def test_a_shift_pauses_at_a_surge_and_a_finding_and_ends_by_itself(play):
    session = play(seed=1, population=60, assignments=SHORT)
    assert session.pacer.speed == pytest.approx(1 / 12, rel=0.01)
    sim = until_it_pauses(session)
    assert sim.tick == audit(sim, "surge")[0].tick
    session.run.apply(commands.Inspect(sim.situation().handoffs[-1].crew))
    assert until_it_pauses(session).situation().inspections[0].hours_ago == 0
    while sim.tick < 5 * DAY:
        until_it_pauses(session)
    assert sim.tick == 5 * DAY
    assert "shift has come to its end" in session.notices_after(0, object())[-1].text


def test_with_an_overseer_it_pauses_only_at_its_end_and_keeps_it_over_a_restart(play):
    session = play(seed=1, population=60, assignments=SHORT, overseer="careful")
    session.run.restart()
    sim = until_it_pauses(session)
    assert sim.tick == 5 * DAY
    assert {entry.by for entry in sim.journal} == {"careful"}


def test_a_run_of_its_save_goes_to_its_end_with_an_overseer_from_a_file(tmp_path):
    sim = Simulation.new("shift", seed=1, population=24, settings={"days": 3})
    sim.advance(1)
    sim.save(tmp_path / "begun.toml")
    (tmp_path / "mine.py").write_text("def warden(s): return [{'do': 'inspect', 'crew': 'Food 1'}]")
    done = dosadi(
        "run", "begun.toml", "--json", "--overseer", f"{tmp_path}/mine.py:warden", cwd=tmp_path
    )
    summary = json.loads(done.stdout)
    assert summary["day"] == 3
    assert summary["totals"]["inspections"] == 2 * sim.settings.audits.checks_per_day


def test_a_pause_that_names_nothing_is_refused_with_its_file(tmp_path):
    (tmp_path / "mine.toml").write_text('pause_at = ["serge"]')
    with pytest.raises(InputError, match=r"mine\.toml: pause_at is refused.*surge"):
        Simulation.new(tmp_path / "mine.toml")
