import math
import re

import pytest
from textual import events

from dosadi_tui.monitor.header import speed_words
from dosadi_tui.protocol.clock import (
    CancelRewind,
    Rewind,
    SetPaused,
    ShiftSpeed,
    Step,
    StepBack,
    TogglePause,
)
from dosadi_tui.protocol.commands import Give
from dosadi_tui.protocol.frames import Pace
from dosadi_tui.protocol.saves import ListSaves
from dosadi_tui.protocol.watching import GetPage
from dosadi_tui.text.page import Link, Page, entry, section
from dosadi_tui.ui.themes import choose_theme
from sim.commands import Lockdown
from sim.core.errors import InputError
from tests.monitor.samples import COUNCILLORS, DAY, LOCKED, STAFFING, later, monitor
from tests.ui.driving import asynchronous, messages, press, screen_strips, screen_text, until

TITLES = ("Staffing", "Councillors", "Reports", "Alerts", "Lockdown")


def titles_shown(app):
    return [title for n, title in enumerate(TITLES, 1) if f"{n} {title}" in screen_text(app)]


def place_of(app, text):
    lines = screen_text(app).splitlines()
    return next((line.index(text), y) for y, line in enumerate(lines) if text in line)


def style_of(app, text):
    return next(s.style for strip in screen_strips(app) for s in strip if text in s.text)


@asynchronous
async def test_five_panes_from_80_by_24_and_one_at_a_time_below():
    app = monitor()
    async with app.run_test(size=(80, 24)) as pilot:
        assert titles_shown(app) == list(TITLES)
        await pilot.resize_terminal(79, 24)
        await until(pilot, lambda: titles_shown(app) == ["Staffing"])
        for title in TITLES[1:]:
            await press(pilot, "tab")
            await until(pilot, lambda title=title: titles_shown(app) == [title])
        await pilot.resize_terminal(80, 24)
        await until(pilot, lambda: titles_shown(app) == list(TITLES))


@asynchronous
async def test_zoom_gives_a_pane_the_screen_and_escape_gives_it_back():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "2", "z")
        await until(pilot, lambda: titles_shown(app) == ["Councillors"])
        await until(pilot, "Bob 1.0, Eli 1.5")
        assert app.dashboard.councillors.size == (80, 20)
        await press(pilot, "escape")
        await until(pilot, lambda: titles_shown(app) == list(TITLES))


@asynchronous
async def test_the_time_keys_reach_the_worker():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "space", *"+-.><")
        assert app.worker.calls == [
            TogglePause(),
            ShiftSpeed(1),
            ShiftSpeed(-1),
            Step(5000),
            Step(DAY),
            StepBack(DAY),
        ]


@asynchronous
async def test_the_switch_is_pending_until_the_worker_confirms_and_then_says_who_and_what():
    app = monitor()
    async with app.run_test() as pilot:
        app.worker.open.clear()
        await press(pilot, "l")
        await app.show(later())
        await until(pilot, "pending")
        assert "LOCKDOWN ACTIVE" not in screen_text(app)
        app.worker.open.set()
        await until(pilot, "LOCKDOWN ACTIVE")
        for detail in ("since day 41 09:30", "by operator", "2 tasks"):
            assert detail in screen_text(app)


@asynchronous
async def test_a_refused_throw_is_said_and_the_switch_is_as_it_was():
    app = monitor(answers={Give: InputError("Not now [/x]")})
    async with app.run_test() as pilot:
        await press(pilot, "l")
        await until(pilot, lambda: messages(app) == ["Not now [/x]"])
        await until(pilot, "OFF")


@asynchronous
async def test_lockdown_shows_on_every_screen_and_in_a_small_terminal():
    app = monitor(later(lockdown=LOCKED))
    async with app.run_test(size=(30, 8)) as pilot:
        assert "LOCKDOWN ACTIVE" in screen_text(app)
        await press(pilot, "enter")
        await until(pilot, "About water")
        assert "LOCKDOWN ACTIVE" in screen_text(app)


@pytest.mark.parametrize("field", ["/", ":", "T", "ctrl+s"])
@asynchronous
async def test_typing_ahead_into_any_field_triggers_no_action(field):
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, field, *"lql", "space", *"l+1?")
        await until(pilot, "lql l+1?")
        assert set(map(type, app.worker.calls)) <= {ListSaves, SetPaused}


@asynchronous
async def test_neither_a_paste_nor_a_chord_throws_the_switch():
    app = monitor()
    async with app.run_test() as pilot:
        app.post_message(events.Paste("l"))
        app.post_message(events.Key("alt+l", "l"))
        await press(pilot, "space")
        assert app.worker.calls == [TogglePause()]


@asynchronous
async def test_through_a_dialog_the_lockdown_can_be_engaged_and_nothing_else_done():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "?", "l", "space", "3", "l")
        await until(pilot, "Workers now / the target")
        assert app.worker.calls == [Give(Lockdown(True))]


@pytest.mark.parametrize("opener", [["ctrl+s"], ["ctrl+o", "x"], ["P"], ["h"]], ids=str)
@asynchronous
async def test_a_dialog_that_waits_for_the_worker_does_not_swallow_the_lockdown(opener):
    app = monitor()
    async with app.run_test() as pilot:
        app.worker.open.clear()
        await press(pilot, *opener, "enter", "l")
        assert app.screen.is_modal
        assert app.worker.given(Lockdown) == [Lockdown(True)]


@asynchronous
async def test_the_header_says_who_else_is_attached():
    app = monitor(later(others=("noor", "ilse (read-only)")))
    async with app.run_test(size=(100, 24)) as pilot:
        await until(pilot, "with noor, ilse (read-only)")


@asynchronous
async def test_the_mouse_throws_the_switch_sorts_opens_and_runs_the_footer():
    app = monitor()
    async with app.run_test(size=(120, 36)) as pilot:
        await pilot.click(offset=place_of(app, "All agents"))
        assert app.worker.asked(Give) == []
        await pilot.click(offset=place_of(app, "OFF"))
        await until(pilot, "LOCKDOWN ACTIVE")
        await pilot.click(offset=place_of(app, "Pause"))
        await until(pilot, lambda: app.worker.asked(TogglePause))
        await pilot.click(offset=place_of(app, "Weight"))
        assert app.dashboard.councillors.listing.rows[0].name == "Bob"
        await pilot.double_click(offset=place_of(app, "Dana"))
        await until(pilot, "About dana")


@asynchronous
async def test_the_selection_follows_its_councillor_through_a_sort_and_a_change():
    app = monitor()
    async with app.run_test() as pilot:
        table = app.dashboard.councillors
        await press(pilot, "2", "j", "s", "s", "s")
        assert [row.name for row in table.listing.rows[:2]] == ["Ada", "Charlie"]
        improved = COUNCILLORS[1]._replace(performance=1.0)
        await app.show(later(councillors=(COUNCILLORS[0], improved, *COUNCILLORS[2:])))
        assert (table.listing.cursor, table.selected.name) == (0, "Bob")


@asynchronous
async def test_coming_back_from_a_chain_of_details_keeps_selection_and_scroll():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "4", "pagedown", "pagedown", "k")
        before = screen_text(app)
        await press(pilot, "enter")
        await until(pilot, "An order")
        await press(pilot, "enter")
        await until(pilot, "About order:1")
        await press(pilot, "escape", "escape")
        await until(pilot, lambda: screen_text(app) == before)


@asynchronous
async def test_the_raw_record_is_one_key_away_and_can_be_copied():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "4", "r")
        await until(pilot, '"id": "sample"')
        await press(pilot, "y")
        assert '"id": "sample"' in app.clipboard


@asynchronous
async def test_a_changed_value_is_marked_for_a_moment():
    app = monitor()
    async with app.run_test() as pilot:
        calm = style_of(app, "/54")
        await app.show(later(staffing=(STAFFING[0], STAFFING[1]._replace(actual=51))))
        assert style_of(app, "/54").bgcolor != calm.bgcolor
        await until(pilot, lambda: style_of(app, "/54") == calm)


@asynchronous
async def test_true_strain_is_shown_beside_reported_on_request():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "v")
        await until(pilot, lambda: re.search("▲67% +▲70%", screen_text(app)))


@asynchronous
async def test_the_palette_runs_an_action_by_its_name():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, *":step", "space", *"a", "space", *"day", "enter")
        await until(pilot, lambda: app.worker.calls == [Step(DAY)])


@asynchronous
async def test_the_theme_picker_previews_reverts_and_remembers():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, *"Tlight")
        await until(pilot, lambda: app.palette.theme.name == "light")
        await press(pilot, "escape")
        await until(pilot, lambda: app.palette.theme.name == "dark")
        await press(pilot, *"Tpaper", "enter")
        await until(pilot, lambda: choose_theme(None)[0].name == "paper")
        await until(pilot, lambda: style_of(app, "Ada").bgcolor.name == "#f6efdf")


@asynchronous
async def test_without_colour_focus_severity_and_lockdown_still_differ(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    app = monitor()
    async with app.run_test(size=(120, 30)) as pilot:
        await press(pilot, "2", "l")
        await until(pilot, "LOCKDOWN ACTIVE")
        for sign in ("┏━ 2 Councillors", "╭─ 1 Staffing", "▲ high  d42", "· med"):
            assert sign in screen_text(app)
        assert style_of(app, "Water+Climate").reverse
        assert not style_of(app, "Dana").reverse


@asynchronous
async def test_a_rewind_to_the_selected_moment_asks_shows_progress_and_can_be_cancelled():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "4", "j", "w")
        await until(pilot, "Go to day 41 00:00?")
        await press(pilot, "enter")
        await until(pilot, lambda: app.worker.asked(Rewind) == [Rewind(41 * DAY)])
        await app.show(later(pace=Pace(paused=True, replay=0.4)))
        await until(pilot, "rewinding 40%")
        await press(pilot, "enter", "escape")
        assert app.worker.asked(CancelRewind) == [CancelRewind()]
        assert app.screen is not app.dashboard


@asynchronous
async def test_a_click_on_the_timeline_offers_that_day():
    app = monitor()
    async with app.run_test() as pilot:
        await pilot.click(offset=place_of(app, "✕"))
        await until(pilot, lambda: re.search("Go to day 2[45] 00:00", screen_text(app)))


@asynchronous
async def test_an_aged_out_link_offers_a_rewind_and_a_page_being_read_stays():
    offer = entry("Rewind to it", link=Link("rewind", "", 3 * DAY))
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "4", "enter")
        await until(pilot, "About a12")
        app.worker.answers[GetPage] = Page("Aged out", (offer,), gone=True)
        await app.screen.fetch()
        await press(pilot, "enter")
        await until(pilot, "Rewind to it")
        await press(pilot, "enter", "enter")
        await until(pilot, "press y")
        assert app.worker.asked(Rewind) == []
        await press(pilot, "y")
        await until(pilot, lambda: app.worker.asked(Rewind) == [Rewind(3 * DAY)])
        assert app.screen is app.dashboard


@asynchronous
async def test_in_a_long_page_the_cursor_goes_from_link_to_link_and_tab_from_group_to_group():
    def group(name):
        return section(name, [entry(f"{name}{n}", link=Link("crew", f"{name}{n}")) for n in (1, 2)])

    app = monitor(
        answers={GetPage: Page("Long", (*group("a"), *[entry("words")] * 40, *group("b")))}
    )
    async with app.run_test() as pilot:
        await press(pilot, "enter")
        await until(pilot, "▌› a1")
        for keys, shown in [("j", "▌› a2"), (["tab"], "▌› b1"), ("g", "▌› a1"), ("G", "▌› b2")]:
            await press(pilot, *keys)
            await until(pilot, shown)
        await press(pilot, "g", *"j" * 40)
        await until(pilot, "▌› b")


@asynchronous
async def test_news_replaces_news_but_not_a_complaint():
    app = monitor()
    async with app.run_test() as pilot:
        for text, severity in [
            ("Old", "information"),
            ("Disk full", "error"),
            ("New", "information"),
        ]:
            app.say(text, severity)
        await until(pilot, lambda: "Disk full" in screen_text(app) and "New" in screen_text(app))
        assert messages(app) == ["Disk full", "New"]


@pytest.mark.parametrize(
    ("speed", "words"),
    [
        (0.25, "1 day/4 s"),
        (1 / 12, "1 day/12 s"),
        (1, "1 day/s"),
        (2.14, "2.1 days/s"),
        (36.4, "36 days/s"),
        (math.inf, "max"),
    ],
)
def test_speeds_in_words(speed, words):
    assert speed_words(speed) == words
