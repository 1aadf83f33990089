"""Stopping is easy, and starting again is deliberate."""

import attrs
import pytest
from textual import events

from dosadi_tui.monitor.actions import ACTIONS
from dosadi_tui.protocol.clock import GetTickReached, GoTo, Rewind, StepBack
from dosadi_tui.protocol.commands import CrewRow, Give, ListCrews
from dosadi_tui.protocol.request import Query
from dosadi_tui.protocol.saves import ListScenarios, Load, Restart, ScenarioRow
from dosadi_tui.ui.dialogs.questions import ConfirmByKey
from dosadi_tui.ui.keyboard import BurstKey
from sim.commands import Lockdown, Quarantine
from sim.core.errors import WouldLiftError
from tests.monitor import screen_samples
from tests.monitor.samples import FRAME, LOCKED, STAFFING, later, monitor
from tests.ui.driving import asynchronous, messages, press, screen_text, until
from tests.ui.mouse import click_on

ON, OFF = Give(Lockdown(True)), Give(Lockdown(False))


def changes(app):
    return [request for request in app.worker.calls if not isinstance(request, Query)]


async def everything_but_y(pilot, accept):
    await until(pilot, f"y {accept}")
    pilot.app.post_message(events.Paste("y"))
    pilot.app.post_message(BurstKey("y", "y"))
    await press(pilot, "enter", "space", "tab", "enter")
    await click_on(pilot, f"y {accept}")
    assert isinstance(pilot.app.screen, ConfirmByKey)


@asynchronous
async def test_both_cases_lock_from_every_screen_and_dialog_that_takes_no_text():
    app = screen_samples.monitor()
    places = ["", "t", "c", "o", "x", "C", "?", "#", "R", ["enter"], ["b", "tab", "tab"]]
    async with app.run_test() as pilot:
        for keys, lock in zip(places, "lL" * 5 + "L", strict=True):
            await press(pilot, *keys, lock)
            assert changes(app) == [ON], keys
            app.worker.calls.clear()
            app.go_home()
            await app.show(later())
        await press(pilot, ":", "l", "f9")
        assert (changes(app), app.screen.field.value) == ([ON], "l")


@asynchronous
async def test_it_locks_during_a_progress_bar_which_goes_on():
    app = monitor(answers={GoTo: FRAME.tick, GetTickReached: FRAME.tick})
    async with app.run_test() as pilot:
        await press(pilot, *"d99", "enter")
        await until(pilot, "Running on")
        await press(pilot, *"lll")
        assert changes(app)[1:] == [ON]
        assert "Running on" in screen_text(app)


@pytest.mark.parametrize("slow", [False, True])
@asynchronous
async def test_a_held_key_ends_locked_and_only_y_lifts(slow):
    app = monitor()
    async with app.run_test() as pilot:
        app.worker.open.clear() if slow else None
        await press(pilot, *"llllLl", "y")  # The y was typed before there was a question.
        app.worker.open.set()
        await everything_but_y(pilot, "Lift")
        assert changes(app) == [ON]
        app.worker.open.clear()
        await press(pilot, "y")
        await press(pilot, "l")  # While the lift is pending.
        assert changes(app) == [ON, OFF, ON]


@asynchronous
async def test_a_lift_bears_the_time_of_its_question_and_l_there_locks_if_it_is_off():
    app = monitor(later(lockdown=LOCKED))
    async with app.run_test() as pilot:
        await press(pilot, "l")
        rethrown = Give(Lockdown(True))
        await press(pilot, "y")
        assert changes(app)[0].made < rethrown.made
        await app.show(later(lockdown=LOCKED))
        await press(pilot, "l")
        await app.show(later())
        await press(pilot, "l", "y")
        assert (changes(app), app.screen) == ([OFF, ON], app.dashboard)


@asynchronous
async def test_a_double_click_locks_and_a_right_click_does_nothing():
    app = monitor()
    async with app.run_test() as pilot:
        await click_on(pilot, "OFF", times=2)
        await until(pilot, "LOCKDOWN ACTIVE")
        await pilot.click("#lockdown", offset=(5, 1), button=3)
        assert (changes(app), app.screen) == ([ON], app.dashboard)


@pytest.mark.parametrize("keys", ["Q", "%", ["a", *"quar", "enter"], [*":quar", "enter"]], ids=str)
@asynchronous
async def test_only_y_lifts_a_quarantine(keys):
    app = monitor(later(staffing=(STAFFING[0]._replace(quarantined=True), *STAFFING[1:])))
    async with app.run_test() as pilot:
        await press(pilot, *keys)
        await everything_but_y(pilot, "Lift")
        assert changes(app) == []
        await press(pilot, "y")
        assert changes(app) == [Give(Quarantine("water_handling", False))]


@asynchronous
async def test_no_capital_of_the_table_changes_the_run_unasked():
    capitals = {key for a in ACTIONS if a.name != "lockdown" for key in a.keys if key.isupper()}
    app = screen_samples.monitor()
    app.worker.answers[ListCrews] = (CrewRow("water_1", "Water 1", "Petra", (), ()),)
    async with app.run_test() as pilot:
        for pane in "123":
            for key in sorted(capitals - set("MCOT")):  # These mark rows, or open slow screens.
                await press(pilot, pane, key)
                assert (app.is_running, app.return_value, changes(app)) == (True, None, []), key
                app.go_home()


@asynchronous
async def test_enter_changes_nothing_in_any_pane_or_screen():
    app = screen_samples.monitor()
    async with app.run_test() as pilot:
        for place in "12345tcxC":
            await press(pilot, place, *["enter"] * 3)
            assert {type(each).__name__ for each in changes(app)} <= {"Acknowledge"}, place
            app.go_home()


@asynchronous
async def test_a_letter_of_another_layout_or_under_caps_lock_gets_a_hint():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "д")
        assert "another layout? l or L or f9 locks down" in messages(app)[0]
        await press(pilot, "J")
        assert "Caps Lock" in messages(app)[0]


@asynchronous
async def test_whatever_would_drop_the_lockdown_asks_and_only_y_confirms():
    def refuse(request):
        if not request.confirmed:
            raise WouldLiftError("This would lift the lockdown.")

    answers = dict.fromkeys((StepBack, GoTo, Rewind, Load, Restart), refuse)
    answers[ListScenarios] = (ScenarioRow("arena", "arena", ""),)
    app = monitor(attrs.evolve(FRAME, lockdown=LOCKED), answers=answers)
    ways = ["<", "d3\r", "4w\r", ["ctrl+o", "x", "\r"], "R\r", "N\r"]
    async with app.run_test() as pilot:
        for keys in ways:
            for answer, sent in (("n", [False]), ("y", [False, True])):
                await press(pilot, *["enter" if key == "\r" else key for key in keys])
                await everything_but_y(pilot, "Lift")
                await press(pilot, answer)
                assert [request.confirmed for request in changes(app)] == sent, keys
                app.worker.calls.clear()
                app.go_home()
