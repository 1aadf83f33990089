"""Votes, estimates and marks, from records whose figures are worked out here."""

import attrs
import pytest

from dosadi_tui.text.page import Link as PageLink
from sim import commands
from sim.colony.work_types import WORK_NAMES
from sim.core.records import link_to
from sim.council.records import Ballot, HappinessEvent, Vote
from sim.events import CouncilBriefed
from sim.governance.judgement.records import Estimate, EstimateMark
from tests.worker.pages.reading import events_of, links_of, opening_of, read, rows_of, text_of

MOVE = "6 Food → Water"
HOSTILE = "[/] [bold]more\x1b[2J water"


def hands(water):
    return dict(zip(WORK_NAMES, (water, 40, 30, 20, 20, 10), strict=True))


@pytest.fixture
def meeting(client):
    """Ada, a language model of weight 3, outvotes Bob and Charlie. Dara abstains."""
    ids = {each.name: each.id for each in client.sim.world.council.councillors}
    details = {"needed": hands(55), "staff": hands(50), "gauges": dict.fromkeys(WORK_NAMES, 1.0)}
    briefing = CouncilBriefed("briefing:901", 10, "Water is tightest", **details)
    on = (link_to(briefing),)
    estimates = [
        Estimate("estimate:902", 10, ids["Ada"], "Ada", hands(66), "llm:tiny", HOSTILE, "A\nB", on),
        Estimate("estimate:903", 10, ids["Bob"], "Bob", hands(48), caused_by=on),
        Estimate("estimate:904", 10, ids["Charlie"], "Charlie", hands(51), caused_by=on),
    ]
    abstention = Estimate(
        "estimate:905", 10, ids["Dara"], "Dara", {}, "llm:mute", "cut off", "", on
    )
    ballots = (
        Ballot("Ada", ids["Ada"], MOVE, 0.9, 3.0),
        Ballot("Bob", ids["Bob"], "hold", 0.5, 1.0),
        Ballot("Charlie", ids["Charlie"], "hold", 0.6, 1.0),
    )
    vote = Vote(
        "vote:906", 11, "Who is to be moved?", "staffing", "water_handling", (), ballots,
        {"hold": 1.1, MOVE: 2.7}, MOVE, "carried", tuple(map(link_to, estimates)),
        movers={MOVE: ["Ada"]}, unweighted_winner="hold",
    )  # fmt: skip
    mark = EstimateMark(
        "mark:907", 0, ids["Ada"], "Ada", hands(66), hands(60), 0.9, True, (link_to(estimates[0]),)
    )
    for record in (briefing, *estimates, abstention, vote, mark):
        client.sim.history.add(record)
    return vote


def test_a_vote_shows_each_estimate_motion_and_ballot_and_that_weight_swung_it(client, meeting):
    page = read(client, meeting)
    rows = rows_of(page)
    assert ["Staff", "50", "40", "30", "20", "20", "10"] in rows
    assert ["Ada", "▲66", "40", "30", "20", "20", "10"] in rows
    assert ["Bob", "48", "40", "30", "20", "20", "10"] in rows
    assert ["Dara", *"––––––"] in rows
    assert ["Ada", *MOVE.split(), *MOVE.split(), "3.00", "90%", "2.70"] in rows
    assert ["Bob", "–", "hold", "1.00", "50%", "0.50"] in rows
    assert opening_of(page) == (
        f"“{MOVE}” won with 1 of 3 ballots, by their weight: its backers reckon that Water needs "
        "66 workers, against a staff of 50."
    )
    assert "With equal weights, hold would have won" in text_of(page)


def test_a_seats_source_reason_and_prompt_are_on_the_votes_page_as_text(client, meeting):
    page = read(client, meeting)
    assert "Ada · llm:tiny\n  [/] [bold]more�[2J water" in text_of(page)
    assert "Dara · llm:mute\n  cut off" in text_of(page)
    (prompt,) = [link for link in links_of(page) if link.kind == "prompt"]
    assert "\nA\nB\n" in text_of(read(client, prompt))


def test_an_estimate_and_its_mark_stand_against_the_next_days_reports(client, meeting):
    estimate = read(client, read(client, meeting).start)
    mark = read(client, links_of(estimate, "mark:")[0])
    assert ["Water", "50", "66", "60", "+10%"] in rows_of(estimate)
    assert ["Water", "66", "60", "+10%"] in rows_of(mark)
    assert ["Food", "40", "40", "+0%"] in rows_of(mark)
    assert max(estimate.widest_table, mark.widest_table) <= 40  # beside a vote, in 120 columns
    assert opening_of(mark).endswith("passes at 90%: it was furthest out on Water, by +10%.")
    assert read(client, mark.start) == estimate


@pytest.mark.parametrize("model", [2])
def test_a_councillors_page_and_their_firing_lead_back_to_their_marks(client, meeting):
    row = ["d0", "90%", "✓", "66/60", "40/40", "30/30", "20/20", "20/20", "10/10"]
    assert row in rows_of(read(client, PageLink("councillor", meeting.ballots[0].councillor_id)))
    client.apply(commands.Fire("Ada"))
    firing = read(client, events_of(client, "firing")[0])
    assert row in rows_of(firing)
    assert read(client, links_of(firing, "mark:")[0]).title == "Ada's mark"


def test_a_mark_of_skill_stands_against_the_staff_as_it_was(client, meeting):
    """Of the 60 needed, 66 are 10% too many and so miss by 1.5%. The 50 there were miss by 17%."""
    old = client.sim.history.estimate_marks.pop()
    client.sim.history.add(attrs.evolve(old, mark=1.0, miss=0.015, miss_unchanged=0.167))
    page = read(client, old)
    assert opening_of(page).endswith("worst miss was 2%, against 17% for “nothing will change”.")
    assert ["Water", "50", "66", "60", "+10%"] in rows_of(page)


def test_an_unhappy_councillors_page_opens_with_what_cost_them_most_and_then_counts_it(client):
    council = client.sim.world.council
    bob = council.find("Bob")
    bob.happiness, bob.standing.wins, bob.standing.losses = 70, 8, 50
    for event in ["vote_ignored"] * 6 + ["criticism"]:
        council.apply_event(bob, HappinessEvent(event), "Why")
    points = client.sim.settings.happiness.events
    page = read(client, PageLink("councillor", bob.id))
    assert opening_of(page) == (
        f"Unhappy: outvoted in 50 of 58 split ballots, which cost {-6 * points.vote_ignored:g} "
        "points lately."
    )
    assert [f"{6 * points.vote_ignored:g}", "Outvoted", "6", "times"] in rows_of(page)[:6]
