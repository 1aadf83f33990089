import re

import pytest

from dosadi_tui.protocol.watching import Acknowledge
from dosadi_tui.worker.frames.feeds import Feeds
from sim import Simulation, commands
from sim.core.clock import day_of
from sim.settings.catalogue import scenarios
from tests.worker.support import ask, frame_of

MOST_ITEMS = 20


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


def quiet_colony(**settings):
    settings = {"shocks.enabled": False, **settings}
    return Screen(Simulation.new("founding", seed=1, population=120, settings=settings))


@pytest.mark.parametrize(
    ("scenario", "model"), [*((name, 2) for name in scenarios()), ("drought", 1)]
)
def test_left_alone_for_45_days_no_scenario_asks_for_over_20_items(scenario, model):
    screen = Screen(Simulation.new(scenario, seed=3, model=model))
    for _ in range(45):
        screen.after(1)
        assert sum(row.unread for row in screen.reports.values()) <= MOST_ITEMS
        assert sum(not row.over for row in screen.alerts.values()) <= MOST_ITEMS
    assert any(row.news for row in screen.reports.values())
    days = {(each.work_type, day_of(each.tick)) for each in screen.sim.history.reports}
    assert len(screen.reports) == len(days)


NO_SLACK = {
    "colony": {"reserve": 0, "work.demand": 0.96},
    "shocks.mean_gap_days": 6,
    "staffing.donor_floor": 0.7,
    "tasks": {"base_refusal": 0.7, "rethink": 0.6, "hand_down": 0.35},
}


@pytest.mark.parametrize("model", [1, 2])
def test_every_alert_is_in_one_incident_and_watching_or_loading_gives_the_same(model):
    source, settings = ("runaway", {}) if model == 2 else (None, NO_SLACK)
    watched = Screen(Simulation.new(source, seed=3, model=model, settings=settings))
    for _ in range(40):
        watched.after(0.5)
    records = [record for row in watched.alerts.values() for record in row.records]
    assert len(set(records)) == len(records)
    assert {alert.id for alert in watched.sim.history.alerts} <= set(records)
    assert Screen(watched.sim).after(0).alerts == watched.alerts


def test_a_shock_is_one_row_that_ends_by_saying_what_it_cost():
    screen = quiet_colony(policy="none")
    screen.sim.apply(commands.Shock("water_handling", 2, 5))
    assert screen.after(0).only("shock").text == "Pump fault: Water has 2.0× the work to d5"
    assert not screen.after(4).only("shock").over
    row = screen.after(2).only("shock")
    unmet = [day.values["unmet_water_handling"] for day in screen.sim.history.days[:5]]
    assert row.over
    assert row.text == f"Pump fault in Water left {sum(unmet) / 5:.0%} of its work unmet"


def test_a_halted_order_is_one_row_that_says_how_many_it_failed_to_find():
    refused = {"tasks.base_refusal": 1, "tasks.runaway": 0, "tasks.rethink": 0, "colony.reserve": 0}
    screen = quiet_colony(**refused)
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
    assert screen.after(1).alerts[order.id].text.endswith("was held up by the quarantine")
    sim.apply(commands.Halt(order.id))
    assert screen.after(0).alerts[order.id].text.endswith("is halted")


def test_hand_ons_their_surge_and_its_end_are_one_incident():
    screen = quiet_colony(**{"contagion.hand_ons": 24})
    screen.sim.apply(commands.Contagion("food_processing"))
    row = screen.after(2).only("surge")
    hand_ons = [each for each in screen.sim.history.alerts if "to_crew" in each.details]
    assert row.text == f"Surge: an instruction is handed on, {len(hand_ons)} times so far"
    assert (row.key, row.risk, row.over) == (hand_ons[0].id, "high", False)

    screen.sim.apply(commands.Lockdown(True))
    assert screen.after(1.5).only("surge").risk == "high"
    screen.sim.apply(commands.Lockdown(False))
    row = screen.after(0.5).only("surge")
    assert (row.risk, row.over) == ("medium", False)
    assert screen.after(1).only("surge").over
    assert row.text.startswith("A bad instruction is gone. It arose in Food")
    assert screen.only("lockdown_lifted").text == "The lockdown stopped all work for 36 hours"


def test_an_acknowledged_incident_asks_again_only_when_it_gets_graver(open_client):
    client = open_client(population=120, model=2, **{"contagion.hand_ons": 24})
    client.apply(commands.Contagion("food_processing"))
    client.sim.advance(2 / 24)
    (row,) = frame_of(client).alerts
    ask(client, Acknowledge(row.records))
    client.sim.advance(1 / 24)
    assert [(each.risk, each.acknowledged) for each in frame_of(client).alerts] == [
        ("medium", True)
    ]
    client.sim.advance(1)
    (surge,) = [each for each in frame_of(client).alerts if each.key == row.key]
    assert (surge.risk, surge.acknowledged) == ("high", False)


def test_a_cull_is_one_row():
    screen = Screen(Simulation.new("arena", seed=2, population=48)).after(10)
    names = r"\w+, \w+ and \w+"
    assert re.fullmatch(f"{names} leave the council; {names} join", screen.only("firing").text)
