import math

import pytest

from sim import InputError, Simulation
from sim.commands import Fire, Lockdown, Set, Shock
from sim.governance.judgement.seats import source_of
from tests.runs import DAY, calm, events

TWO = {
    "north": {"specializations": ["coding"]},
    "south": {"specializations": ["design", "testing", "review", "architecture"]},
}


def shocked(days=12, **settings):
    sim = calm(120, **settings)
    sim.apply(Shock("water_handling", 1.9, 20))
    sim.advance(days)
    return sim


@pytest.fixture(scope="module")
def run():
    return shocked(40)


def leader(vote, weight_of):
    """By the guide's tally. A tie holds."""
    sums = {
        option: math.fsum(weight_of(b) * b.confidence for b in vote.ballots if b.choice == option)
        for option in vote.tally
    }
    leaders = [option for option in sums if math.isclose(sums[option], max(sums.values()))]
    return leaders[0] if len(leaders) == 1 else "hold"


def test_the_tally_is_weight_times_confidence_and_a_swing_is_told_by_equal_weights(run):
    for vote in run.history.votes:
        assert vote.winner == leader(vote, lambda ballot: ballot.weight)
        assert vote.swung == (vote.winner != leader(vote, lambda ballot: 1))
    assert 0 < run.summary()["totals"]["votes_swung"] == sum(v.swung for v in run.history.votes)


def test_each_councillor_moves_one_motion_at_most_and_holding_always_stands(run):
    for vote in run.history.votes:
        movers = [name for names in vote.movers.values() for name in names]
        councillors = [name for name in movers if name != "the rulebook"]
        assert len(councillors) == len(set(councillors))
        assert vote.tally.keys() == {"hold", *vote.movers}
        assert all(sorted(ballot.ranking) == sorted(vote.tally) for ballot in vote.ballots)


def test_the_rulebook_s_motion_stands_beside_theirs():
    sim = shocked(4, staffing__move_price=2)
    assert {option: tuple(names) for option, names in sim.history.votes[0].movers.items()} == {
        "2 reserve → Water": ("the rulebook",)  # one worker for each of two crews
    }


def test_a_second_ballot_follows_only_one_that_carried(run):
    by_day = {}
    for vote in run.history.votes:
        by_day.setdefault(vote.tick // DAY, []).append(vote.winner)
    assert {len(winners) for winners in by_day.values()} == {1, 2}
    assert all("hold" not in winners[:-1] for winners in by_day.values())


def test_a_move_is_the_transfer_that_won_and_leads_back_to_estimates_and_reports(run):
    get = run.history.get
    for move in events(run, "move"):
        vote = get(get(move.caused_by[0].id).caused_by[0].id)
        count, *sources, _, goal = vote.winner.split()
        route = f"from {sources[0]} to {goal}" if len(sources) == 1 else f" to {goal}"
        assert move.text.replace("the ", "").endswith(route)
        assert move.details["count"] <= int(count)
    estimates = [get(link.id) for link in vote.caused_by]
    assert [each.name for each in estimates] == [ballot.councillor for ballot in vote.ballots]
    briefing = get(estimates[0].caused_by[0].id)
    assert get(briefing.caused_by[0].id) in run.history.reports


def test_daily_contests_drive_no_mood_to_an_extreme(run):
    assert all(20 < day.values["avg_happiness"] < 90 for day in run.history.days)


@pytest.mark.parametrize("tick", [30_000, 30_001])
def test_a_lockdown_calls_a_meeting_off_at_any_step(tick):
    sim = calm(staffing__reading_noise=5)
    sim.advance(ticks=tick)
    assert sim.world.office.state.judgement.meeting
    sim.apply(Lockdown())
    sim.advance(0.5)
    assert (sim.world.office.state.judgement.meeting, list(sim.history.votes)) == (None, [])


@pytest.mark.parametrize("tick", [30_000, 30_001, 30_002])
@pytest.mark.parametrize("scenario", ["founding", "arena", "two-councils"])
def test_a_meeting_can_be_saved_and_lose_a_member_at_any_step(scenario, tick):
    sim = Simulation.new(scenario, seed=1, population=48, settings={"staffing.reading_noise": 3})
    sim.advance(ticks=tick)
    twin = Simulation(sim.capture())
    for each in (sim, twin):
        each.apply(Fire(each.world.council.councillors[0].id))
        each.advance(2)
    assert sim.digest() == twin.digest()


def test_a_council_votes_alone_on_its_own_work_and_jointly_on_another_s_workers():
    votes = shocked(20, councils=TWO).history.votes
    north = ("Water", "Climate", "reserve")
    for vote in votes:
        ends = {end for option in vote.movers for end in option.split()[1::2]} - {"reserve"}
        concerned = {"north" if end in north else "south" for end in ends}
        assert set(vote.councils) == concerned
        assert len(vote.ballots) == sum({"north": 2, "south": 4}[name] for name in concerned)
    assert {len(vote.councils) for vote in votes} == {1, 2}


def test_without_joint_votes_a_council_keeps_to_its_own_workers():
    sim = shocked(councils=TWO, coordination__joint_votes__enabled=False)
    to_water = [m for m in events(sim, "move") if m.details["to"] == "water_handling"]
    assert {move.details["from"] for move in to_water} == {"reserve", "env_control"}


def test_a_council_that_owns_no_work_takes_part_in_joint_votes_only():
    councils = {"works": {"specializations": ["coding"]}, "arts": {"specializations": ["painting"]}}
    for vote in shocked(councils=councils).history.votes:
        between_work_types = any("reserve" not in option for option in vote.movers)
        assert vote.councils == (("works", "arts") if between_work_types else ("works",))


def test_in_the_arena_sets_plan_by_their_members_estimates_and_only_the_winner_acts():
    sim = shocked(council__mode="competitive")
    get = sim.history.get
    for plan in events(sim, "plan"):
        a, b = (get(link.id).hands for link in plan.caused_by)
        assert plan.details == pytest.approx({w: (a[w] + b[w]) / 2 for w in a}, abs=0.051)
    for vote in sim.history.votes:
        plans = {p.subject: p for c in vote.caused_by if (p := get(c.id)).id.startswith("plan:")}
        assert all(ballot.councillor not in plans[ballot.choice].text for ballot in vote.ballots)
        orders = [each for each in sim.history.effects_of(vote.id) if each.id.startswith("order:")]
        assert len(orders) == plans[vote.winner].text.count("→")
    assert events(sim, "order")


def test_a_seat_goes_with_its_councillor():
    sim = calm(seats={"ada": "none"})
    office = sim.world.office
    assert source_of(office, office.council.find("Ada")) == "none"
    digest = sim.digest()
    with pytest.raises(InputError, match=r"no councillor 'adda'\. Did you mean 'Ada'"):
        sim.apply(Set("seats.adda", "none"))
    assert (sim.digest(), sim.settings.seats) == (digest, {"ada": "none"})
    sim.apply(Fire("Ada"))
    assert not any(source_of(office, each) for each in office.council.councillors)
