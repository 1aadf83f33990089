"""What the council, graveyard and trends screens are told."""

import pytest

from dosadi_tui.protocol.council import GetCouncil
from dosadi_tui.protocol.graveyard import GetGraves
from dosadi_tui.protocol.series import GetSeries
from dosadi_tui.protocol.watching import Reveal
from sim.commands import Fire, Lockdown, Shock
from sim.governance.series import SERIES
from tests.worker.support import ask, under_both_models

pytestmark = under_both_models


def test_votes_are_sent_once_and_afresh_after_a_restart(open_client):
    client = open_client("arena", days=4)
    first = ask(client, GetCouncil(0, ""))
    client.sim.advance(2)
    more = ask(client, GetCouncil(first.generation, first.votes[0].key))
    kept = client.sim.history.votes
    assert [row.key for row in more.votes + first.votes] == [vote.id for vote in reversed(kept)]
    assert [b.name for b in more.votes[0].ballots] == [b.councillor for b in kept[-1].ballots]
    client.run.restart()
    client.sim.advance(4)
    assert ask(client, GetCouncil(first.generation, first.votes[0].key)).votes == first.votes


def test_the_leaderboard_marks_those_whom_the_cull_would_take(open_client):
    found = ask(open_client("arena", days=4), GetCouncil(0, ""))
    assert [(row.rank, row.at_risk) for row in found.standings] == [(n, n > 3) for n in range(1, 7)]
    assert found.status.rounds + found.status.rounds_to_cull == 10


def test_each_council_is_listed_with_its_quorum_and_work(open_client):
    first, second = ask(open_client("two-councils"), GetCouncil(0, "")).status.chambers
    assert (first.name, first.quorum, first.work) == (
        "life-support",
        0.6,
        ("Water", "Food", "Climate"),
    )
    assert "Ada" in set(first.members) - set(second.members)


def test_a_raised_alert_leads_to_its_record(open_client):
    rules = [{"name": "always", "condition": "day > 0"}, {"name": "never", "condition": "day < 0"}]
    client = open_client(days=3, monitoring={"alerts": rules})
    always, never = ask(client, GetCouncil(0, "")).status.alert_rules
    assert (always.raised, never.raised) == (True, False)
    assert client.sim.history.get(always.link.id).text.startswith("Always")


def test_the_graveyard_counts_those_who_left(open_client):
    client = open_client(days=2)
    empty = ask(client, GetGraves())
    assert (empty.rows, ask(client, GetGraves(empty.stamp))) == ((), None)
    client.apply(Fire("Ada"))
    client.sim.advance(2)
    client.apply(Fire("Bob"))
    found = ask(client, GetGraves(empty.stamp))
    rows = [(row.name, row.served, row.tenure) for row in found.rows]
    assert rows == [("Bob", 4, (0, 1)), ("Ada", 2, (0, 0.5))]
    assert (found.fired, found.served) == (2, pytest.approx(3))


def test_every_series_comes_with_shocks_and_lockdowns(open_client):
    client = open_client(shocks={"enabled": False})
    for command in (Shock("water_handling", 2, 9), Lockdown(True), Lockdown(False), Lockdown(True)):
        client.sim.advance(1)
        client.apply(command)
    client.sim.advance(2)
    public = ask(client, GetSeries())
    assert "avg_aptitude" not in [curve.key for curve in public.curves]
    ask(client, Reveal(True))
    found = ask(client, GetSeries(public.stamp))
    assert [moment[:3] for moment in found.moments] == [
        ("shock", 1, 1),
        ("lockdown", 2, 3),
        ("lockdown", 4, 6),
    ]
    curves = {curve.key: curve for curve in found.curves}
    assert list(curves) == list(SERIES)
    assert len({curve.label for curve in found.curves}) == len(SERIES)
    assert curves["load_water_handling"].on(3) == 2
    assert ask(client, GetSeries(found.stamp)).curves is None


def test_the_council_screen_has_marks_and_swings_only_under_model_2(open_client, model):
    client = open_client("drought", days=8, population=48)
    found, votes = ask(client, GetCouncil()), client.sim.history.votes
    assert [bool(row.right) for row in found.standings] == [model == 2] * 6
    assert [bool(row.swung_from) for row in found.votes] == [v.swung for v in reversed(votes)]
    assert all(row.tally[0][0] == row.winner for row in found.votes if row.outcome == "carried")
    swung = sum(vote.swung for vote in votes)
    assert (found.status.judging and found.status.judging.votes_swung) == [None, swung][model - 1]
