"""What the council's settings mean for votes and orders in a colony of model 1."""

from collections import Counter

from sim import Simulation
from sim.council import Vote
from tests.settings.cases import BY_VOTE, CHAMBERS, HARD, JOINT, doing


def run(settings, days):
    sim = Simulation.new(seed=1, model=1, settings=settings)
    sim.advance(days)
    return sim


def votes(sim, kind="staffing"):
    return [r for r in sim.history.records() if isinstance(r, Vote) and r.kind == kind]


def details(sim, kind):
    return [r.details for r in sim.history.records() if getattr(r, "kind", "") == kind]


def test_a_disabled_council_freezes_staffing():
    off, on = (
        run(HARD | {"council.enabled": flag}, 5).summary()["totals"] for flag in (False, True)
    )
    assert off["votes"] == off["workers_moved"] == 0 < on["workers_moved"]


def test_the_suspended_get_no_vote_and_no_task():
    sim = run(HARD | doing({"do": "suspend", "councillor": "Ada"}), 6)
    voters = {ballot.councillor_id for vote in votes(sim) for ballot in vote.ballots}
    holders = {order["councillor"] for order in details(sim, "order")}
    assert "dara_004" in voters & holders
    assert "ada_001" not in voters | holders


def test_with_no_quorum_nobody_moves():
    away = doing({"do": "vacation", "councillor": "Ada"})
    sim = run(HARD | away | {"voting.quorum_percentage": 1, "happiness.vacation_days": 30}, 6)
    assert {(vote.outcome, vote.winner) for vote in votes(sim)} == {("no_quorum", "hold")}
    assert sim.summary()["totals"]["workers_moved"] == 0


def test_each_council_votes_on_its_own_work():
    sim = run(HARD | CHAMBERS, 3)
    seen = {(v.subject, v.councils, len(v.ballots)) for v in votes(sim) if len(v.councils) == 1}
    assert {("water_handling", ("wet",), 2), ("food_processing", ("dry",), 4)} <= seen


def test_a_move_between_councils_takes_a_joint_vote():
    sim = run(JOINT, 8)
    assert ("wet", "dry") in {vote.councils for vote in votes(sim)}
    assert {move["from"] for move in details(sim, "move")} - {"env_control"}

    apart = run(JOINT | {"coordination.joint_votes.enabled": False}, 8)
    sources = {move["from"] for move in details(apart, "move") if move["to"] == "water_handling"}
    assert sources <= {"env_control", "reserve"}


def test_a_council_that_owns_no_work_takes_part_in_joint_votes_only():
    chambers = {
        "councils.work.specializations": ["coding"],
        "councils.art.specializations": ["painting"],
    }
    short = {key: value for key, value in JOINT.items() if key not in CHAMBERS}
    assert {vote.councils for vote in votes(run(short | chambers, 6))} == {("work", "art")}
    assert votes(run(HARD | chambers, 3))[0].councils == ("work",)


def test_an_order_follows_the_pattern_that_won():
    sim = run(BY_VOTE, 6)
    won = Counter(vote.winner for vote in votes(sim, "pattern"))
    assert won and won == Counter(order["pattern"] for order in details(sim, "order"))


def test_sequential_orders_loop_and_hierarchical_ones_delegate():
    def counts(pattern):
        table = {"patterns.selection.fallback_on_tie": pattern, "staffing.workers_per_crew": 2}
        return Counter(run(HARD | table, 6).summary()["events"])

    sequential, hierarchical = counts("sequential"), counts("hierarchical")
    assert sequential["loop_monitored"] > hierarchical["loop_monitored"]
    assert sequential["delegation_monitored"] < hierarchical["delegation_monitored"]


def test_a_competitive_council_holds_a_round_a_day_and_culls_after_ten():
    sim = run(HARD | {"council.mode": "competitive"}, 10)
    totals = sim.summary()["totals"]
    assert (len(votes(sim, "plan")), totals["fired"], totals["spawned"]) == (10, 3, 3)
    assert totals["workers_moved"] > 0
