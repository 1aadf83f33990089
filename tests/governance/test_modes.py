"""Several councils, patterns and the arena, under model 1."""

import statistics

import pytest

from sim import Simulation
from sim.commands import Shock
from tests.runs import audit, calm, events

TWO = {
    "north": {"specializations": ["coding"], "voting": {"quorum_percentage": 1.0}},
    "south": {"specializations": ["design", "testing", "review", "architecture"]},
}


def shocked(days=12, **settings):
    sim = calm(120, model=1, **settings)
    sim.apply(Shock("water_handling", 1.9, 20))
    sim.advance(days)
    return sim


def sources(sim):
    return {
        move.details["from"]
        for move in events(sim, "move")
        if move.details["to"] == "water_handling"
    }


def test_a_council_votes_alone_on_its_own_work_and_jointly_on_another_s_workers():
    sim = shocked(councils=TWO)
    water = [vote for vote in sim.history.votes if vote.subject == "water_handling"]
    assert (water[0].councils, [b.councillor for b in water[0].ballots]) == (
        ("north",),
        ["Ada", "Dara"],
    )
    joint = next(vote for vote in water if len(vote.councils) == 2)
    assert len(joint.ballots) == 6
    assert sources(sim) - {"reserve", "env_control"}


def test_without_joint_votes_an_order_keeps_to_its_own_council_s_workers():
    sim = shocked(councils=TWO, coordination__joint_votes__enabled=False)
    assert sources(sim) == {"reserve", "env_control"}


def test_a_council_without_its_own_quorum_changes_nothing():
    sim = calm(120, model=1, councils=TWO, happiness__vacation_days=30)
    sim.apply("vacation", councillor="Ada")
    sim.apply(Shock("water_handling", 1.9, 20))
    sim.advance(6)
    assert {(v.outcome, v.winner) for v in sim.history.votes} == {("no_quorum", "hold")}


def test_a_council_that_owns_no_work_takes_part_in_joint_votes_only():
    councils = {
        "works": {"specializations": ["coding"]},
        "arts": {"specializations": ["ui_design"]},
    }
    sim = shocked(councils=councils)
    assert {vote.councils for vote in sim.history.votes} == {("works",), ("works", "arts")}


def test_sequential_orders_loop_more_and_hierarchical_ones_delegate_more():
    def per_order(pattern):
        sim = shocked(20, patterns__selection__fallback_on_tie=pattern)
        counts = [len(audit(sim, kind)) for kind in ("loop_monitored", "delegation_monitored")]
        return [count / len(events(sim, "order")) for count in counts]

    sequential, hierarchical = per_order("sequential"), per_order("hierarchical")
    assert sequential[0] > hierarchical[0]
    assert hierarchical[1] > sequential[1]


def test_the_pattern_that_wins_its_vote_is_the_order_s():
    sim = shocked(patterns__selection__method="council_vote")
    orders = events(sim, "order")
    votes = [sim.history.get(order.caused_by[1].id) for order in orders]
    assert [order.details["pattern"] for order in orders] == [vote.winner for vote in votes]
    assert len({vote.winner for vote in votes}) > 1


@pytest.fixture(scope="module")
def arena():
    sim = Simulation.new("arena", population=48, model=1)
    sim.advance(30)
    return sim


def test_in_the_arena_nobody_votes_for_their_own_plan(arena):
    assert len(arena.history.votes) == 30
    for vote in arena.history.votes:
        plans = {
            plan.subject: plan.text for plan in (arena.history.get(c.id) for c in vote.caused_by)
        }
        assert len(plans) == 3
        assert all(ballot.councillor not in plans[ballot.choice].split() for ballot in vote.ballots)


def test_in_the_arena_only_the_winning_plan_is_carried_out(arena):
    assert events(arena, "order")
    for order in events(arena, "order"):
        vote = arena.history.get(order.caused_by[0].id)
        plan = next(
            p for c in vote.caused_by if (p := arena.history.get(c.id)).subject == vote.winner
        )
        assert order.text.partition(" is to ")[2] in plan.text


def test_in_the_arena_three_are_culled_every_ten_rounds(arena):
    assert [grave.tick // 120_000 for grave in arena.history.graves] == [9] * 3 + [19] * 3 + [
        29
    ] * 3
    assert len(arena.world.council.councillors) == 6


def test_selection_raises_mean_aptitude_above_that_of_newcomers():
    means = []
    for seed in (1, 2, 3):
        sim = Simulation.new("arena", seed=seed, population=24, model=1)
        sim.advance(150)
        means += [day.values["avg_aptitude"] for day in sim.history.days[50:]]
    assert statistics.mean(means) > (0.4 + 0.95) / 2
