"""Keys and clicks on a real run."""

import contextlib
from pathlib import Path

import pytest

from dosadi_tui.monitor.app import MonitorApp
from dosadi_tui.monitor.tuning.dialogs import nudged
from dosadi_tui.protocol.watching import NextFrame
from sim.settings.settings_files import settings_text
from tests.monitor.samples import DAY
from tests.ui.driving import asynchronous, messages, press, screen_text, send, until
from tests.ui.mouse import click_on
from tests.worker.support import journal, served


@pytest.fixture
def monitor_on():
    with contextlib.ExitStack() as stack:

        def opened(client):
            connection = stack.enter_context(served(client.session))
            return MonitorApp(connection, connection.ask(NextFrame()))

        yield opened


async def home(pilot):
    await until(pilot, lambda: len(pilot.app.screen_stack) == 1)


@asynchronous
async def test_the_hand_by_key_by_palette_and_by_mouse(client, monitor_on):
    app = monitor_on(client)
    async with app.run_test(size=(120, 36)) as pilot:
        await press(pilot, "2", "p", "F", "n", "j", "Z", "y")
        await until(pilot, "Bob is suspended")
        await press(pilot, "1", ":", *"reinstate", "enter")
        await until(pilot, "Reinstate: who?")
        await press(pilot, "enter")
        await until(pilot, "Bob is reinstated")
        await click_on(pilot, "Charlie")
        await click_on(pilot, "a Act")
        await click_on(pilot, "Fire a councillor", times=2)
        await click_on(pilot, "y Fire")
        await until(pilot, "Charlie is fired")
        send(app, "h", *"stores", "enter")
        await until(pilot, "joins the council for Stores")
    assert [text.partition("_")[0] for text in journal(client)] == [
        "praise ada",
        "suspend bob",
        "reinstate bob",
        "fire charlie",
        "hire review",
    ]


@asynchronous
async def test_a_refused_form_stays_open_and_two_enters_are_one_shock(client, monitor_on):
    app = monitor_on(client)
    async with app.run_test() as pilot:
        await press(pilot, "P", *"l qF", "enter")
        await until(pilot, "Workers must be a number, not 'l qF'")
        await press(pilot, "ctrl+u", "6", "enter")
        await home(pilot)
        await press(pilot, "u", "j", "!", "3", "tab", "5")
        app.perform("open")
        app.perform("open")
        await until(pilot, "Food has 3× the work for 5 days")
    assert journal(client) == [
        "pin water_handling, target 6",
        "release water_handling",
        "shock food_processing, load 3, days 5",
    ]


@asynchronous
async def test_tuning_previews_refuses_applies_writes_and_restarts(open_client, monitor_on):
    client = open_client(days=2)
    weight = client.sim.world.council.find("Ada").vote_weight
    Path("tuned.toml").write_text(old := settings_text({}, Path("tuned.toml")))
    app = monitor_on(client)
    async with app.run_test() as pilot:
        await press(pilot, "o")
        await until(pilot, "council.enabled")
        await press(pilot, "/", *"colony.population", "enter", "enter")
        await until(pilot, "colony.population cannot change in the middle of a run")
        await press(pilot, "escape", "/", *"weights.base", "enter", "enter", *"-1", "enter")
        await until(pilot, "✕ voting.weights.base must be")
        await press(pilot, "ctrl+u", "3", "down")
        await until(pilot, f"{weight:.2f} → {2 * weight:.2f} ▲")
        assert journal(client) == []
        await press(pilot, "enter")
        await until(pilot, "2 changed")
        await press(pilot, "O", "/", *"democratic", "enter", "enter")
        await until(pilot, "It changes")
        await press(pilot, "enter")
        await until(pilot, "democratic ✓")
        assert journal(client) == ["set voting.weights.base = 2", "preset democratic"]

        await press(pilot, "W", "enter")
        await until(pilot, "exists already")
        assert Path("tuned.toml").read_text() == old
        await press(pilot, "y")
        await until(pilot, "Wrote")
        assert "min_coefficient = 0.9" in Path("tuned.toml").read_text()
        tuned = client.sim.settings
        await press(pilot, "R", "enter")
        await until(pilot, "Restarted seed 7")
        assert (client.sim.tick, client.sim.settings) == (0, tuned)
        await press(pilot, "N")
        await until(pilot, "unmet work fall")  # The end of the first story.
        await press(pilot, *"arena", "enter")
        await until(pilot, lambda: app.frame.name == "arena")


@asynchronous
async def test_going_on_and_back_branching_comparing_and_exporting(client, monitor_on):
    app = monitor_on(client)
    async with app.run_test(size=(120, 36)) as pilot:
        await press(pilot, "C")
        await until(pilot, "There is no branch yet")
        await press(pilot, "d", *"6", "enter")
        await until(pilot, lambda: app.frame.tick == 6 * DAY and not app.screen.is_modal)
        await press(pilot, "d", *"-4", "enter")
        await until(pilot, "Day 2 00:00")
        await press(pilot, "$", *"bob", "enter")
        await until(pilot, "They part on day 2 00:00")
        await until(pilot, "A to d6, B to d2")
        await press(pilot, "A")
        await until(pilot, lambda: "both to d6" in screen_text(app) and not app.screen.is_modal)
        await press(pilot, "e", "enter")
        await until(pilot, lambda: Path("founding-7-day6/summary.json").exists())
        await until(pilot, lambda: not app.screen.is_modal)

        await press(pilot, "d", *"99999", "enter")
        await until(pilot, lambda: "Running on" in screen_text(app) and client.sim.day > 6)
        await press(pilot, "escape")
        await until(pilot, lambda: client.session.pacer.goal(0, 0) == 0)
        assert client.sim.day < 99999


@asynchronous
async def test_breakpoints_are_added_changed_and_removed(client, monitor_on):
    def points():
        return [(point.condition, point.lockdown) for point in client.sim.breakpoints]

    app = monitor_on(client)
    async with app.run_test() as pilot:
        await press(pilot, "b", *"lockdwn", "enter")
        await until(pilot, "The valid names are below")
        await until(pilot, "flagged_report")
        await press(pilot, "ctrl+u", *"water < 0.5", "tab", "space", "enter")
        await until(pilot, "pause and lockdown")
        await click_on(pilot, "high_alert")
        await click_on(pilot, "enter Add")
        await until(pilot, lambda: points() == [("water < 0.5", True), ("high_alert", False)])
        await click_on(pilot, "‖ pause")
        await click_on(pilot, "* Lockdown too")
        await until(pilot, lambda: points()[1][1])
        await press(pilot, "g", "delete")
        await until(pilot, lambda: points() == [("high_alert", True)])
    assert (journal(client), messages(app)) == ([], [])


def test_up_and_down_step_the_last_place_or_the_choices():
    assert [nudged(text, 1, ()) for text in ("0.09", "-1", "1.5", "auto", "nan", "1e999")] == [
        *("0.10", "0", "1.6", "auto", "nan", "1e999")
    ]
    assert [nudged(text, 1, ("true", "false")) for text in ("true", "false", "?")] == [
        *("false", "true", "true")
    ]
