"""The welcome, the charts, and the keys of oversight, on made-up frames."""

import re

import attrs

from dosadi_tui.protocol.commands import CrewRow, ListCrews
from dosadi_tui.text.spans import line
from sim.commands import Audit, Contagion, Dismiss, Quarantine
from tests.monitor.samples import FRAME, LOCKED, later, monitor, report
from tests.ui.driving import asynchronous, press, screen_text, until

CREWS = tuple(CrewRow(f"crew:{n}", f"Water {n}", f"Leader {n}", (), ()) for n in (1, 2))


@asynchronous
async def test_only_the_first_start_says_what_this_is_and_a_key_clears_it_and_still_acts():
    young = attrs.evolve(FRAME, tick=0, description="Watch the pumps")
    for first in (True, False):
        app = monitor(young)
        async with app.run_test() as pilot:
            await until(pilot, "Watch the pumps")
            assert ("You oversee it" in screen_text(app)) == first
            await press(pilot, "2")
            await until(pilot, lambda app=app: "Watch the pumps" not in screen_text(app))
            assert app.focused is app.dashboard.councillors


@asynchronous
async def test_a_lockdown_clears_the_welcome_too():
    app = monitor(attrs.evolve(FRAME, tick=0))
    async with app.run_test() as pilot:
        await until(pilot, "You oversee it")
        await app.show(later(tick=1, lockdown=LOCKED))
        await until(pilot, lambda: "You oversee it" not in screen_text(app))


@asynchronous
async def test_the_welcome_leaves_the_vote_and_a_forecast_in_view_on_a_small_screen():
    young = attrs.evolve(FRAME, tick=0, description="Watch the pumps. " * 8)
    app = monitor(young)
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, "You oversee it")
        await until(pilot, "4 Climate → Water")
        assert "Ada warns" in screen_text(app)


@asynchronous
async def test_an_empty_pane_that_the_welcome_squeezes_ends_on_a_whole_sentence():
    app = monitor(attrs.evolve(FRAME, tick=0, description="Watch the pumps. " * 8, alerts=()))
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, lambda: re.search(r"No alerts\. +│", screen_text(app)))


@asynchronous
async def test_a_surge_clears_the_welcome_and_its_key_shows_despite_findings_and_a_message():
    findings = line("Checked: " + "Water 1 spoilt, " * 9)
    surge = attrs.evolve(FRAME.lockdown, prices=(("Lockdown", "~13 h"),), findings=findings)
    app = monitor(attrs.evolve(FRAME, tick=0, description="Watch the pumps"))
    async with app.run_test(size=(120, 36)) as pilot:
        await until(pilot, "Watch the pumps")
        await app.show(later(tick=1, lockdown=surge))
        app.say("Paused at a surge")
        await until(pilot, "Paused at a surge")
        assert "Watch the pumps" not in screen_text(app)
        assert all(each in screen_text(app) for each in ("3 Reports", "H answers"))


@asynchronous
async def test_the_charts_keep_their_places_whatever_worries():
    def places():
        row = next(each for each in screen_text(app).splitlines() if "Unmet work" in each)
        return [row.index(title) for title in ("Unmet work", "Water", "Food", "Comfort")]

    app = monitor()
    async with app.run_test(size=(110, 36)) as pilot:
        await until(pilot, "Unmet work")
        before, (*first, last) = places(), FRAME.vitals
        await app.show(later(vitals=(*first, last._replace(value=0.05, days=(0.9, 0.1)))))
        await pilot.pause()
        assert places() == before


@asynchronous
async def test_the_two_figures_that_worry_most_keep_their_order_in_the_header():
    unmet, water, food, *others = FRAME.vitals
    calm = [each._replace(value=1.0 * (each.bad < each.warn)) for each in others]
    app = monitor()
    async with app.run_test(size=(120, 24)) as pilot:
        low = water._replace(value=water.warn - 0.01), food._replace(value=0.05)
        await app.show(later(vitals=(unmet, *low, *calm)))
        await until(pilot, f"water {low[0].value:.0%}   food 5%")
        low = water._replace(value=0.2), food._replace(value=0.05)
        await app.show(later(vitals=(unmet, *low, *calm)))
        await pilot.resize_terminal(80, 24)  # There is room for the worse one alone.
        await until(
            pilot, lambda: "food 5%" in screen_text(app) and "water 2" not in screen_text(app)
        )


@asynchronous
async def test_at_a_surge_every_price_shows_and_the_chart_beside_them_stays_as_it_was():
    prices = tuple((f"Answer {n}", "a great many worker-days, and more") for n in range(4))
    app = monitor()
    async with app.run_test(size=(120, 36)) as pilot:
        await until(pilot, "Unmet work")
        before = app.dashboard.vitals_below.region
        await app.show(later(lockdown=attrs.evolve(FRAME.lockdown, prices=prices)))
        await until(pilot, "Answer 3")
        assert app.dashboard.vitals_below.region == before


@asynchronous
async def test_one_key_starts_a_quarantine_and_a_contagion_asks_first():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "%")
        await press(pilot, "#")
        await until(pilot, "Start a bad instruction")
        assert app.worker.given(Contagion) == []
        await press(pilot, "y")
        await until(pilot, lambda: app.worker.given(Contagion))
    assert app.worker.given(Quarantine) == [
        Quarantine("water_handling", True),
    ]


@asynchronous
async def test_a_report_stands_for_its_crew_and_elsewhere_the_crew_is_chosen():
    def crews(request):
        return CREWS[:1] if request.about == report(36).link else CREWS

    app = monitor(answers={ListCrews: crews})
    async with app.run_test() as pilot:
        await press(pilot, "3", "K")
        await until(pilot, "Audit: ")
        await press(pilot, "y")
        await until(pilot, lambda: app.worker.given(Audit) == [Audit("crew:1")])
        await press(pilot, "1", "X")
        await until(pilot, "Leader 2")
        await press(pilot, "down", "enter")
        await until(pilot, "Dismiss Leader 2, who leads Water 2?")
        await press(pilot, "y")
        await until(pilot, lambda: app.worker.given(Dismiss) == [Dismiss("crew:2")])


@asynchronous
async def test_the_latest_vote_is_one_key_away():
    async with monitor().run_test() as pilot:
        await press(pilot, "B")
        await until(pilot, "About vote:9")
