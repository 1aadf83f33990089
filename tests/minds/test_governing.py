"""What a policy, a seat and a rule do to the world."""

import pytest

from sim import InputError, Simulation
from sim.policy import Explained, hands_needed
from sim.policy.elections import RULES
from tests.minds.support import drought, estimates_of
from tests.runs import audit, events


def staff_of(sim):
    return {name: staff["actual"] for name, staff in sim.summary()["staffing"].items()}


def thirsty(briefing):
    return {"water_handling": 2 * briefing.work["water_handling"].founding, "scout_interior": 1}


def test_a_policy_that_names_no_need_moves_nobody():
    sim = drought(policy=lambda briefing: {})
    before = staff_of(sim)
    sim.advance(10)
    assert staff_of(sim) == before
    assert len(estimates_of(sim, "The policy")) == 10


def test_a_policy_moves_workers_by_orders_and_holds_no_vote():
    sim = drought(policy=thirsty)
    before = staff_of(sim)
    sim.advance(0.26)
    assert staff_of(sim) == before  # The meeting is over, and its orders take hours.
    sim.advance(5)
    assert staff_of(sim)["water_handling"] > before["water_handling"]
    assert not [vote for vote in sim.history.votes if vote.kind == "staffing"]


def test_a_policys_orders_meet_the_caps():
    settings = {"system_caps.max_delegation_depth": 1, "tasks.hand_down": 1}
    sim = drought(policy=thirsty, settings=settings)
    sim.advance(10)
    assert audit(sim, "delegation_depth_exceeded")


def test_nobody_is_asked_during_a_lockdown():
    asked = []
    sim = drought(policy=lambda briefing: asked.append(briefing.day) or {})
    sim.advance(2)
    sim.apply("lockdown")
    sim.advance(2)
    sim.apply("lockdown", on=False)
    sim.advance(1)
    assert asked == [0, 1, 4]


def test_a_seat_gives_its_estimate_and_reason_and_is_marked():
    sim = drought(seats={"ada": lambda b: Explained(hands_needed(b), "As\nreported\x1b")})
    sim.advance(6)
    estimate = estimates_of(sim, "Ada")[-1]
    assert (estimate.source, estimate.reason) == (f"{__name__}:<lambda>", "As reported�")
    assert [mark for mark in sim.history.estimate_marks if mark.name == "Ada"]
    assert estimates_of(sim, "Bob")[-1].source == ""


def test_two_lambdas_are_two_seats():
    sim = drought(seats={"Ada": lambda b: {"env_control": 3}, "Bob": lambda b: {"env_control": 30}})
    sim.advance(1)
    assert [estimates_of(sim, name)[0].hands["env_control"] for name in ("Ada", "Bob")] == [3, 30]


def test_a_hopeless_seat_is_fired_and_a_built_in_newcomer_follows():
    asked = []

    def hopeless(briefing):
        asked.append(briefing.day)
        return dict.fromkeys(briefing.work, 0)

    sim = drought(seats={"Ada": hopeless})
    while sim.day < 200 and "Ada" in [each.name for each in sim.world.council.councillors]:
        sim.advance(1)
    assert "Ada" in " ".join(event.text for event in events(sim, "firing") + events(sim, "quit"))
    last = asked[-1]
    sim.advance(10)
    assert asked[-1] == last
    today = [estimate for estimate in sim.history.estimates if estimate.tick > sim.tick - 120_000]
    assert today
    assert not any(estimate.source for estimate in today)


@pytest.mark.parametrize("scenario", ["drought", "arena", "two-councils"])
@pytest.mark.parametrize("name", ["borda", "condorcet"])
def test_a_users_copy_of_a_built_in_rule_elects_the_same_winners(scenario, name):
    runs = [
        Simulation.new(scenario, seed=2, population=48, rule=rule)
        for rule in (name, lambda election: RULES[name](election))
    ]
    for run in runs:
        run.advance(12)
    ours, theirs = ([(vote.winner, vote.swung) for vote in run.history.votes] for run in runs)
    assert ours == theirs != []


def test_a_rule_that_always_holds_moves_nobody():
    sim = drought(rule=lambda election: "hold")
    sim.advance(10)
    assert sim.history.votes
    assert sim.summary()["totals"]["workers_moved"] == 0


def test_a_rule_is_not_asked_about_an_election_with_no_voters():
    sim = Simulation.new("arena", population=48, rule=lambda election: election.options[0])
    for councillor in sim.world.council.councillors:
        sim.apply("suspend", councillor=councillor.id)
    sim.advance(1)
    assert [vote.outcome for vote in sim.history.votes] == ["no_quorum"]


def test_a_seat_beside_a_lone_policy_is_refused():
    with pytest.raises(InputError, match="no effect without policy=council"):
        drought(policy="none", seats={"Ada": thirsty})


def test_model_1_takes_no_outside_policy():
    with pytest.raises(InputError, match="Use model 3"):
        drought(model=1, policy=thirsty)
