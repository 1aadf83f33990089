"""The operator's side of quarantines, audits and surges, and who is shown to govern."""

from pathlib import Path

import pytest

from dosadi_tui.monitor.dashboard.vote import vote_lines
from dosadi_tui.protocol.commands import Give, ListCrews
from dosadi_tui.protocol.frames import MilestoneSpan
from dosadi_tui.protocol.watching import Reveal, UnfoldReports
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import plain
from dosadi_tui.worker.frames.colony import vitals
from sim import Simulation
from sim.commands import Audit, Contagion, Dismiss, Quarantine
from sim.core.clock import TICKS_PER_DAY as DAY
from sim.core.errors import InputError
from tests.worker.support import ask, frame_of, journal, told

FOOD = "food_processing"


@pytest.fixture
def colony(open_client):
    def opened(days=1, **settings):
        settings = {"shocks.enabled": False, "audits.enabled": False, **settings}
        return open_client(days=days, population=120, model=2, **settings)

    return opened


def test_a_quarantine_shows_in_staffing_in_the_lockdown_pane_and_on_the_timeline(colony):
    client = colony()
    ask(client, Give(Quarantine(FOOD, True)))
    client.sim.advance(2)
    frame = frame_of(client)
    assert [row.label for row in frame.staffing if row.stopped] == ["Food"]
    assert (frame.lockdown.active, frame.lockdown.quarantined) == (False, "Food")
    ask(client, Give(Quarantine(FOOD, False)))
    client.sim.advance(1)
    frame = frame_of(client)
    assert frame.lockdown.quarantined == ""
    assert MilestoneSpan("quarantine", DAY, 3 * DAY) in frame.milestones
    assert "The quarantine of Food lasted 48 hours" in [row.text for row in frame.alerts]


def test_an_audit_from_a_report_ends_in_a_finding_and_the_authors_credibility(colony):
    client = colony()
    first, *_ = ask(client, UnfoldReports(FOOD, 1))
    (crew,) = ask(client, ListCrews(first.link))
    assert (crew.label, plain(crew.credibility)) == ("Food 1", "")
    ask(client, Give(Audit(crew.key)))
    client.sim.advance(1)
    (finding,) = [row for row in frame_of(client).alerts if "audit_finding" in row.kinds]
    assert finding.text.startswith(f"{crew.supervisor} of Food 1 told the truth")
    assert f"{crew.supervisor} · cleared" in plain(ask(client, UnfoldReports(FOOD, 1))[0].text)


def test_a_dismissed_authors_report_no_longer_stands_for_the_crew(colony):
    client = colony()
    first, *_ = ask(client, UnfoldReports(FOOD, 1))
    crew, *_ = ask(client, ListCrews(Link("work", FOOD)))
    ask(client, Give(Dismiss(crew.key)))
    assert told(client).startswith(f"{crew.supervisor} is dismissed")
    with pytest.raises(InputError, match=f"{crew.supervisor} no longer leads Food 1"):
        ask(client, ListCrews(first.link))


def test_a_report_that_has_aged_out_stands_for_no_crew(open_client):
    client = open_client(days=1.5, **{"history.records": 10})
    first = Link("record", "admin_log:0", 0)
    client.sim.advance(15)
    assert client.sim.view.records.get(first.id) is None
    with pytest.raises(InputError, match="no longer kept"):
        ask(client, ListCrews(first))


def test_liars_are_named_only_when_the_truth_is_revealed(colony):
    client = colony(**{"reports.liars": 1})
    for reveals in (False, True):
        ask(client, Reveal(reveals))
        rows = ask(client, UnfoldReports(FOOD, 1))
        assert {plain(row.text).startswith(("pads", "hides")) for row in rows} == {reveals}


def test_model_1_refuses_what_it_lacks(open_client):
    client = open_client(days=1, model=1)
    for request in (Give(Quarantine(FOOD, True)), Give(Contagion(FOOD)), Give(Audit("Food 1"))):
        with pytest.raises(InputError, match="model"):
            ask(client, request)
    assert journal(client) == []


def test_the_vote_in_view_has_its_winner_first_and_every_ballot(colony):
    client = colony(days=6, **{"shocks.enabled": True})
    shown = frame_of(client).vote
    vote = client.sim.history.get(shown.key)
    assert shown.options[0].label == vote.winner
    assert {(name, each.label) for each in shown.options for name, _ in each.backers} == {
        (ballot.councillor, ballot.choice) for ballot in vote.ballots
    }


def test_a_seat_shows_its_source_and_another_policy_who_governs(colony):
    frame = frame_of(colony(seats={"Ada": "oracle"}))
    assert {row.name: row.seat for row in frame.councillors if row.seat} == {"Ada": "oracle"}
    assert (frame.councillors[0].knows, frame.governor) == ("Water, Climate", "")
    assert frame_of(colony(policy="rulebook")).governor == "the rulebook"


def test_a_released_save_shows_no_unmet_work_until_it_has_measured_some():
    sim = Simulation.load(Path(__file__).parents[2] / "released/0.1.0/saves/drought.toml")
    assert vitals(sim.view)[0].label == "water"
    sim.advance(1)
    assert vitals(sim.view)[0].label == "unmet work"


@pytest.mark.parametrize("model", [1, 2])
def test_a_round_in_which_no_set_has_a_plan_is_shown_as_without_quorum(open_client):
    client = open_client("arena")
    for member in client.sim.world.council.councillors:
        client.sim.apply("suspend", councillor=member.id)
    client.sim.advance(1)
    frame = frame_of(client)
    assert plain(frame.headline).endswith("the council has no quorum")
    (heading,) = vote_lines(frame.vote, frame.governor, width=60, height=4)
    assert "no quorum" in plain(heading)
