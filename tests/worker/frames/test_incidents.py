import re
from pathlib import Path

import attrs
import pytest

from dosadi_tui.protocol.watching import Acknowledge
from dosadi_tui.worker.frames.feeds import Feeds
from sim import Simulation, commands
from sim.core.clock import day_of
from sim.settings.catalogue import scenarios
from tests.worker.support import ask, frame_of

MOST_OPEN = 12
RELEASED_RUNAWAY = Path(__file__).parents[2] / "released/0.1.0/saves/runaway.toml"


class Screen:
    """The rows of both feeds, as a screen keeps them."""

    def __init__(self, sim):
        self.sim, self.feeds, self.reports, self.alerts = sim, Feeds(), {}, {}

    def after(self, days):
        self.sim.advance(days)
        self.reports |= {row.key: row for row in self.feeds.reports(self.sim.view)}
        self.alerts |= {row.key: row for row in self.feeds.alerts(self.sim.view)}
        return self

    def only(self, kind):
        (row,) = [row for row in self.alerts.values() if kind in row.kinds]
        return row

    def urgent(self):
        waiting = (row for row in self.alerts.values() if not (row.over or row.acknowledged))
        return [row for row in waiting if row.risk in ("high", "critical")]


def quiet_colony(model=None, **settings):
    settings = {"shocks.enabled": False, **settings}
    return Screen(Simulation.new(seed=1, population=120, model=model, settings=settings))


def labels(row):
    return [remedy.label for remedy in row.remedies]


@pytest.mark.parametrize(
    ("scenario", "model"), [*((name, 3) for name in scenarios()), ("runaway", 2), ("drought", 1)]
)
def test_left_alone_few_alerts_are_open_and_watching_or_loading_gives_the_same(scenario, model):
    screen = Screen(Simulation.new(scenario, seed=3, population=96, model=model))
    for _ in range(40):
        screen.after(0.7)
        assert sum(not (row.over or row.routine) for row in screen.alerts.values()) <= MOST_OPEN
    days = {(each.work_type, day_of(each.tick)) for each in screen.sim.history.reports}
    assert len(screen.reports) == len(days)
    assert Screen(screen.sim).after(0).alerts == screen.alerts
    records = [record for row in screen.alerts.values() for record in row.records]
    alerts = [each for each in screen.sim.view.records.alerts if "to_crew" not in each.details]
    assert len(set(records)) == len(records)
    assert {alert.id for alert in alerts} <= set(records)


@pytest.mark.parametrize("locked", [False, True])
def test_watching_or_loading_groups_alike_after_long_silences_and_with_a_short_history(locked):
    def groups(screen):
        kept = {alert.id for alert in screen.sim.history.alerts}
        return {frozenset(kept.intersection(row.records)) for row in screen.alerts.values()}

    watched = Screen(Simulation(Simulation.load(RELEASED_RUNAWAY).scenario))
    for day in range(45):
        if locked and day in (5, 25):
            watched.sim.apply(commands.Lockdown(hours=9 * 24))
        loaded = Screen(watched.after(1).sim).after(0)
        assert groups(loaded) ^ groups(watched) <= {frozenset()}


@pytest.mark.parametrize("model", [1, 2, 3])
def test_a_shock_is_one_row_that_tells_neither_its_size_nor_its_end(model):
    screen = quiet_colony(model, policy="none")
    screen.sim.apply(commands.Shock("water_handling", 2, 5))
    assert screen.after(4).only("shock").text == "Pump fault: Water has more to do"
    assert not screen.only("shock").over
    assert screen.after(2).only("shock").over


def test_hidden_truth_that_nobody_could_notice_yet_changes_no_alert_and_no_id():
    def alerts(*hidden):
        scenario = quiet_colony(**{"contagion.hand_ons": 1}).sim.scenario
        timeline = tuple(commands.Entry(60_000, command) for command in hidden)
        screen = Screen(Simulation(attrs.evolve(scenario, timeline=timeline))).after(0.6)
        screen.sim.apply(commands.Lockdown(hours=1))
        return screen.after(0.1).alerts

    assert (
        alerts(commands.Shock("water_handling", 2), commands.Contagion("env_control")) == alerts()
    )
    assert len(alerts()) == 1


def test_six_days_of_lockdown_raise_three_alerts_that_blame_it_and_no_shock():
    screen = quiet_colony(2, policy="none")
    screen.sim.apply(commands.Shock("water_handling", 1.3, 5))
    screen.after(1).sim.apply(commands.Lockdown(reason="a leak"))
    assert [row.kinds for row in screen.after(0.5).urgent()] == [("shock",)]
    stop, unmet, gauge = sorted(screen.after(5.5).urgent(), key=lambda row: row.began)
    assert stop.text == "Locked down for 6 days: a leak"
    assert re.fullmatch(r"Unmet work climbs to \d\d%, as work was stopped", unmet.text)
    assert re.match(r"Gauges running low: Water 3\d%, .* as work was stopped", gauge.text)
    assert labels(unmet) == labels(gauge) == ["Lift the lockdown…"]
    screen.sim.apply(commands.Lockdown(False))
    assert screen.after(30).urgent() == []
    assert screen.only("unmet").text.endswith("as work was stopped")
    assert screen.only("shock").text == "Pump fault: Water had more to do"


def test_a_shortage_is_an_alert_that_names_its_work_and_not_its_hidden_shock():
    screen = Screen(Simulation.new("drought", seed=1, population=96, policy="none")).after(12)
    gauge = screen.only("gauge")
    assert gauge in screen.urgent()
    assert gauge.link.id == "water_handling"
    assert labels(gauge)[0] == "Pin the staff of Water…"
    assert not any("shock" in row.kinds or "stopped" in row.text for row in screen.alerts.values())


def test_what_gets_graver_with_no_event_asks_anew_and_is_saved_as_acknowledged(tmp_path):
    screen = quiet_colony(policy="none")
    screen.sim.apply(commands.Lockdown())
    seen = screen.after(2).urgent()
    screen.sim.acknowledge([record for row in seen for record in row.records])
    screen.sim.save(tmp_path / "seen.toml")
    assert len(seen) == 2
    assert Screen(Simulation.load(tmp_path / "seen.toml")).after(0).urgent() == []
    assert len(screen.after(4).urgent()) == 3


def test_a_few_tries_are_routine_and_a_runaway_is_urgent_under_any_cap_without_its_cost():
    caps = dict.fromkeys(["max_loops_per_task", "max_delegation_depth", "max_reflections"], 1000)
    settings = {"tasks.runaway": 1, "tasks.coming_round": 0, "system_caps": caps}
    screen = quiet_colony(**settings)
    screen.sim.apply(commands.Shock("water_handling", 2, 9))
    orders = [row for row in screen.after(9).urgent() if "order" in row.kinds]
    assert re.search(r"^\d+ (tries|rethinks|hand-downs), .* found: ", orders[0].text)
    screen.sim.apply(orders[0].remedies[0].command)
    assert labels(screen.after(0).alerts[orders[0].key])[0].startswith("Resume ")
    assert not any(re.search("worker-day|tied up", row.text) for row in screen.alerts.values())
    honest = Screen(Simulation.new(seed=3, population=120)).after(15).alerts.values()
    assert {row.routine for row in honest if row.text.endswith("took 2 tries")} == {True}


@pytest.mark.parametrize(("policy", "urgent"), [("council", True), ("formula", False)])
def test_the_morale_of_a_council_is_urgent_only_if_it_governs(policy, urgent):
    screen = quiet_colony(policy=policy)
    for member in screen.sim.world.council.councillors:
        member.happiness = 35
    (row,) = [row for row in screen.after(1.5).alerts.values() if "morale" in row.text]
    assert (row in screen.urgent(), row.routine) == (urgent, not urgent)


@pytest.mark.parametrize("model", [1, 2, 3])
def test_every_remedy_on_offer_can_be_carried_out(model):
    screen = Screen(
        Simulation.new("drought" if model == 1 else "runaway", seed=2, model=model, population=72)
    )
    tried = set()
    for day in range(16):
        if day == 3 and model > 1:
            screen.sim.apply(commands.Contagion("food_processing"))
        if day == 12:
            screen.sim.apply(commands.Lockdown(hours=200))
        offers = {r.command for row in screen.after(1).alerts.values() for r in row.remedies}
        for command in offers - tried:
            Simulation(screen.sim.capture()).apply(command)
        tried |= offers
    assert len({type(command) for command in tried}) >= 3


def test_a_halted_order_is_one_row_that_says_how_many_it_failed_to_find():
    refused = {"tasks.base_refusal": 1, "tasks.runaway": 0, "tasks.rethink": 0, "colony.reserve": 0}
    screen = quiet_colony(2, **refused)
    screen.sim.apply(commands.Shock("water_handling", 2, 9))
    halted = [row for row in screen.after(9).alerts.values() if "task_halted" in row.kinds]
    events = [each for each in screen.sim.history.alerts if each.text.startswith("Halted")]
    assert len(halted) == len(events) > 0
    assert re.fullmatch(r"\w+ is \d+ short: \w+'s order was halted at its cap", halted[0].text)
    assert halted[0].over


def test_an_order_says_what_of_the_operators_holds_it_up():
    screen = quiet_colony(**{"tasks.runaway": 0})
    sim = screen.sim
    sim.apply(commands.Shock("water_handling", 2, 9))
    while not sim.world.office.state.tasks:
        sim.advance(0.01)
    order, *_ = sim.world.office.state.tasks.values()
    sim.apply(commands.Quarantine(order.work_type.value))
    sim.apply(commands.Halt(order.id))
    (row,) = [row for row in screen.after(0).alerts.values() if order.id in row.records]
    assert row.text.endswith("is halted")
    assert [remedy.command for remedy in row.remedies] == [commands.Resume(order.id)]


@pytest.mark.parametrize("model", [2, 3])
def test_hand_offs_are_no_alert_until_the_surge_which_is_urgent_until_a_stop_meets_it(model):
    screen = quiet_colony(model, **{"contagion.hand_ons": 24, "policy": "none"})
    screen.sim.apply(commands.Contagion("food_processing"))
    while not screen.sim.view.outlook.surging:
        assert screen.alerts == {}
        screen.after(1 / 24)
    (row,) = screen.urgent()
    assert re.match(r"Surge: \d+ hand-offs in 12 h, all from Food", row.text)
    assert ("Inspect Food 1" in labels(row), "Lock down for a time…" in labels(row)) == (
        model == 3,
        True,
    )

    screen.sim.apply(commands.Lockdown(hours=30))
    assert screen.after(0.1).urgent() == []
    assert screen.only("surge").remedies == ()
    assert screen.after(3).only("surge").over
    assert screen.only("lockdown_lifted").text == "The lockdown stopped all work for 30 hours"
    assert any(
        "instruction is gone. It arose in Food" in row.text for row in screen.alerts.values()
    )


def test_a_surge_and_a_stop_are_listed_though_their_beginnings_have_aged_out():
    screen = quiet_colony(**{"contagion.hand_ons": 24, "history.records": 10})
    screen.sim.apply(commands.Quarantine("env_control"))
    screen.sim.apply(commands.Contagion("food_processing"))
    screen.sim.advance(1.5)
    assert not {"surge", "quarantine_engaged"} & {e.name() for e in screen.sim.history.alerts}
    assert screen.after(0).only("surge") in screen.urgent()
    assert screen.only("quarantine_engaged").text == "Climate in quarantine for 36 hours"
    screen.sim.apply(commands.Quarantine("env_control", on=False))
    assert screen.after(0).only("quarantine_engaged").over


def test_a_second_surge_asks_anew(open_client):
    client = open_client(population=120, **{"contagion.hand_ons": 24, "contagion.news_hours": 6})
    keys = []
    for _ in range(2):
        client.apply(commands.Contagion("food_processing", harmful=False))
        client.sim.advance(1, until="surge")
        (surge,) = [row for row in frame_of(client).alerts if "surge" in row.kinds and not row.over]
        assert not surge.acknowledged
        ask(client, Acknowledge(surge.records))
        keys.append(surge.key)
        client.sim.advance(2)
    assert keys[0] != keys[1]


def test_a_cull_is_one_row():
    screen = Screen(Simulation.new("arena", seed=2, population=48)).after(10)
    names = r"\w+, \w+ and \w+"
    assert re.fullmatch(f"{names} leave the council; {names} join", screen.only("firing").text)
