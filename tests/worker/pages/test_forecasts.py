"""From a move to the forecast behind it, to its author, and to what came of it."""

import pytest

from dosadi_tui.protocol.council import GetCouncil
from dosadi_tui.text.page import Link
from sim import commands
from tests.worker.pages.reading import (
    WATER,
    events_of,
    links_of,
    opening_of,
    read,
    rows_of,
    text_of,
    titles_by_enter,
)
from tests.worker.support import ask


@pytest.fixture
def warned(open_client):
    """A shock is coming to Water, and those who walk that beat cannot miss its signs."""
    settings = {"shocks.enabled": False, "forecasts.notice": 1.0, "forecasts.false_alarms": 0.0}
    client = open_client(days=1.1, population=120, **settings)
    client.apply(commands.Shock(WATER, 3, 6, within_days=0.1))
    return client


def test_a_work_type_shows_what_a_lone_policy_asked_for(open_client):
    def page(**settings):
        client = open_client(days=0.5, population=120, **settings)
        return client.sim.history.estimates[-1], read(client, Link("work", WATER))

    estimate, alone = page(policy="formula")
    assert f"On day 0 the policy asked for {round(estimate.hands[WATER])} workers" in text_of(alone)
    assert Link("record", estimate.id, estimate.tick) in links_of(alone)
    assert "policy" not in text_of(page()[1])


def test_a_move_leads_to_its_warning_and_shows_both_kinds_of_work_before_and_after(warned):
    sim = warned.sim
    before = {work.label: each.staff for work, each in sim.view.work.items()}
    before["Reserve"] = sim.view.reserve
    assert sim.advance(3, until="move")
    (move,), (forecast, *_) = events_of(warned, "move"), events_of(warned, "forecast")
    assert "Nothing yet" not in text_of(read(warned, forecast))
    assert Link("record", forecast.id, forecast.tick) in links_of(read(warned, Link("work", WATER)))
    sim.advance(4)

    page = read(warned, move)
    assert f"to Water, as {forecast.by}" in opening_of(page)
    staff = {row[0]: (int(row[1]), int(row[3])) for row in rows_of(page)[5:7]}
    source = next(iter(staff))
    assert staff == {
        source: (before[source], before[source] - move.count),
        "Water": (before["Water"], before["Water"] + move.count),
    }
    assert titles_by_enter(warned, page.start)[0] == ["Forecast", forecast.by]
    page = read(warned, page.start)
    assert opening_of(page).endswith(f"was believed {forecast.belief:.0%}. It came true.")
    assert f"{forecast.weight:.2f}× the council's mean" in text_of(page)
    assert "1 of 1 warning came true" in text_of(read(warned, page.start))
    author = next(row for row in ask(warned, GetCouncil()).standings if row.name == forecast.by)
    assert (author.beat, author.forecasts) == ("Water+Climate", (True,))


def test_which_warnings_are_real_and_the_shock_to_come_are_told_only_on_request(warned):
    warned.apply(commands.Set("forecasts.false_alarms", 1.0))
    for councillor in warned.sim.world.council.councillors:
        councillor.aptitude = 0.0
    warned.sim.advance(0.2)
    forecasts = events_of(warned, "forecast")
    assert {each.subject == WATER for each in forecasts} == {True, False}
    for forecast in forecasts:
        hidden, revealed = (text_of(read(warned, forecast, reveals)) for reveals in (False, True))
        assert "eal " not in hidden
        assert ("Not real" not in revealed) == (forecast.subject == WATER)
    assert "Shock to come" not in text_of(read(warned, Link("work", WATER)))
    assert "Shock to come  3.0× the work" in text_of(read(warned, Link("work", WATER), True))
