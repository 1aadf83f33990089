import pytest

from benchmarks.council import repeats_the_staff, starves_the_neediest
from sim import InputError, Simulation
from sim.commands import Bonus, Criticise, Lockdown, Praise, Shock, Suspend
from sim.governance.judgement.belief import belief_in
from sim.governance.judgement.marks import mark_of_skill, worst_miss
from sim.policy import Briefing, Forecast, Report, Work, hands_foreseen, hands_needed
from tests.runs import DAY, HOUR, events

SURE = {"forecasts.notice": 1, "forecasts.false_alarms": 0}
DELUDED = {"forecasts.false_alarms": 100, "council.aptitude": {"lowest": 0.4, "highest": 0.4}}


def start(settings, seed=1, **options):
    return Simulation.new(seed=seed, model=3, population=120, settings=settings, **options)


def food_shock(settings=SURE, load=2.0, **options):
    """Food alone is to have a shock, which casts its signs from now on."""
    sim = start({"shocks.enabled": False} | settings, **options)
    sim.advance(3)
    sim.apply(Shock("food_processing", load, 6, within_days=0.01))
    return sim


def false_alarms(**options):
    """The only shock keeps coming back, and adds no work."""
    sim = start({"shocks.enabled": False} | DELUDED, **options)
    sim.apply(Shock("scout_interior", 1.0, 0.1, within_days=0.1, again_days=1))
    return sim


def staff(sim, work="food_processing"):
    return sim.summary()["staffing"][work]["actual"]


def test_the_walker_of_the_beat_warns_a_day_or_two_ahead_and_reports_bear_it_out():
    sim = food_shock()
    sim.advance(6)
    (warning,), (shock,) = events(sim, "forecast"), events(sim, "shock")
    (settled,) = events(sim, "forecast_settled")
    assert warning.text == "Bob warns: Food, in 2 days"
    assert warning.tick + warning.in_days * DAY == pytest.approx(shock.tick, abs=2 * HOUR)
    assert (settled.hit, settled.forecast.id) == (True, warning.id)
    assert sim.summary()["totals"]["forecasts"] == 1


def test_a_forecast_leads_to_no_hidden_record():
    sim = food_shock()
    sim.advance(2)
    assert events(sim, "forecast")[0].caused_by == ()


def test_the_council_moves_workers_before_any_report_shows_the_shock_and_says_why():
    council, formula = food_shock(), food_shock(policy="formula")
    for sim in (council, formula):
        sim.advance(2.9)
    assert staff(council) > 1.2 * staff(formula)
    (warning,) = events(council, "forecast")
    orders = [each for each in events(council, "order") if each.tick > warning.tick]
    first = next(order for order in orders if order.subject == "food_processing")
    assert warning.id in [link.id for link in first.caused_by]


def test_an_absent_councillor_leaves_the_beat_unwatched():
    sim = food_shock()
    sim.apply(Suspend("Bob"))
    sim.advance(4)
    assert events(sim, "shock")
    assert events(sim, "forecast") == []


def test_a_forecast_across_a_lockdown_counts_neither_way():
    sim = food_shock()
    sim.advance(1)
    sim.apply(Lockdown(True))
    sim.advance(12)
    sim.apply(Lockdown(False))
    sim.advance(1)
    assert [each.hit for each in events(sim, "forecast_settled")] == [None]
    assert sim.world.office.state.judgement.forecasts.all_outcomes == []


def test_false_alarms_are_found_out_and_cost_belief_and_performance():
    sim = false_alarms(policy="formula")
    before = sim.world.council.find("Bob").performance.overall
    sim.advance(8)
    settled = events(sim, "forecast_settled")
    assert len(settled) > 20
    assert sum(each.hit is False for each in settled) > 0.9 * len(settled)
    assert belief_in(sim.world.office, "bob_002") < 0.2
    assert sim.world.council.find("Bob").performance.overall < before - 0.1


def test_belief_is_the_odds_of_both_records_and_of_the_relative_weight():
    sim = start({"forecasts.weight_power": 2})
    office, state = sim.world.office, sim.world.office.state.judgement.forecasts
    state.outcomes["ada_001"], state.all_outcomes = [True] * 7, [True, True, True, False]
    weights = [each.vote_weight for each in office.council.councillors]
    odds = (8 / 1 * 4 / 2) ** 0.5 * (weights[0] * 6 / sum(weights)) ** 2
    assert belief_in(office, "ada_001") == pytest.approx(odds / (1 + odds))


def test_a_policy_is_given_the_forecasts_and_their_authors_records():
    seen = []
    sim = food_shock(policy=lambda briefing: seen.extend(briefing.forecasts) or {})
    sim.advance(5)
    sim.apply(Shock("food_processing", 2.0, 6, within_days=0.01))
    sim.advance(1)
    assert {(each.by, each.work_type) for each in seen} == {("Bob", "food_processing")}
    assert (seen[0].hits, seen[0].false_alarms, seen[0].in_days > 1) == (0, 0, True)
    assert (seen[-1].hits, seen[-1].false_alarms, seen[-1].in_days > 1) == (1, 0, True)


def test_a_forecast_raises_the_plain_reading_as_far_as_it_is_believed_and_near():
    def need(in_days, belief):
        report = Report("Food 1", "Kit", 1, 6, 1, 50, 0, 30, 0, 0, 0, False)
        warning = Forecast("Bob", "food", in_days, 2.0, 3, belief=belief, asked_before=50)
        work = {"food": Work(60, 60, 1, (report,))}
        return hands_foreseen(Briefing(5, 240, 0, work, forecasts=(warning,)))["food"]

    assert need(0, 1) == pytest.approx(60 + 60)
    assert need(0, 0.25) == pytest.approx(60 + 15)
    assert need(1.05, 1) == pytest.approx(60 + 30)
    assert need(2, 1) == need(0, 0) == pytest.approx(60)


@pytest.mark.parametrize("model", [2, 3])
def test_the_built_in_formula_is_the_plain_reading(model):
    def moves(policy):
        sim = Simulation.new(seed=2, model=model, population=60, policy=policy)
        sim.advance(12)
        return [(each.tick, each.text) for each in events(sim, "move")]

    assert moves("formula") == moves(hands_needed) != []


def test_every_policy_meets_the_same_shocks_and_another_seed_meets_others():
    def shocks(seed, policy):
        sim = Simulation.new("drought", seed=seed, model=3, population=24, policy=policy)
        sim.advance(23)
        return [(each.tick, each.text) for each in events(sim, "shock")]

    assert len(shocks(1, "none")) == 2
    assert shocks(1, "none") == shocks(1, "council") != shocks(2, "none")


def test_a_scripted_shock_comes_back_only_if_it_varies():
    with pytest.raises(InputError, match="again_days needs within_days"):
        start({}).apply("shock", work_type="Water", again_days=5)
    sim = start({"shocks.enabled": False}, policy="none")
    sim.apply(Shock("water_handling", 1.5, 1, within_days=1, again_days=1))
    sim.advance(10)  # The first begins by day 3, and each of the others within 3.2 days.
    assert len(events(sim, "shock")) >= 3


def test_a_mark_is_the_share_of_the_worst_miss_that_was_saved():
    needed = {"water": 100, "food": 50}
    assert worst_miss({"water": 90, "food": 30}, needed) == 0.4
    assert worst_miss({"water": 300, "food": 50}, needed) == 0.3
    marks = [mark_of_skill(miss, 0.4) for miss in (0.5, 0.4, 0.3, 0.2, 0)]
    assert marks == [0, 0, 0.5, 1, 1]


@pytest.mark.parametrize("seat", [repeats_the_staff, starves_the_neediest])
def test_a_seat_that_adds_nothing_is_marked_far_below_the_others(seat):
    sim = start({}, seats={"Ada": seat})
    sim.advance(20)
    marks = {True: [], False: []}
    for each in sim.history.estimate_marks:
        marks[each.name == "Ada"].append(each.mark)
    assert sum(marks[True]) / len(marks[True]) < 0.5 * sum(marks[False]) / len(marks[False])


def test_rewards_wear_thin_and_recover_but_criticism_does_not():
    def gain(command):
        before = ada.happiness
        sim.apply(command)
        return ada.happiness - before

    sim = start({"happiness.max_value": 100, "council.enabled": False})
    ada, points = sim.world.council.find("Ada"), sim.settings.happiness.events
    ada.happiness = 25.0
    assert [gain(Praise("Ada")) for _ in range(3)] == [points.praise / n for n in (1, 2, 4)]
    assert gain(Bonus("Ada")) == points.bonus_received / 8
    assert [gain(Criticise("Ada")) for _ in range(2)] == [points.criticism] * 2
    sim.advance(14)
    assert gain(Praise("Ada")) == points.praise


def test_a_save_with_open_forecasts_runs_on_as_the_run_does(tmp_path):
    sim = food_shock()
    sim.advance(1)
    sim.save(tmp_path / "s.toml")
    loaded = Simulation.load(tmp_path / "s.toml")
    for each in (sim, loaded):
        each.advance(4)
    assert loaded.digest() == sim.digest()
    assert events(loaded, "forecast_settled") == events(sim, "forecast_settled") != []
