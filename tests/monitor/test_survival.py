"""Faults that monitors like this one are known for, each tried as a kind."""

import attrs
import pytest
from textual import events

from dosadi_tui.monitor.actions import ACTIONS
from dosadi_tui.protocol.frames import LockdownRow, OptionRow
from dosadi_tui.protocol.watching import GetPage
from dosadi_tui.text.page import Page, entry
from dosadi_tui.text.spans import line
from dosadi_tui.ui.dialogs.questions import Confirm, Prompt
from sim.core.notices import Notice
from tests.monitor.samples import COUNCILLORS, FRAME, VOTE, alert, later, monitor, report
from tests.ui.driving import HOSTILE, asynchronous, press, screen_strips, screen_text, until

LIST_KEYS = [a.keys[0] for a in ACTIONS if a.group in ("Lists", "Move") and "pane" not in a.name]


def assert_sound(app):
    strips = screen_strips(app)
    assert {strip.cell_length for strip in strips} == {app.size.width}
    assert all(strip.text.replace("\u200d", "").isprintable() for strip in strips)


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
@asynchronous
async def test_outside_text_stays_text_in_every_row_title_message_and_dialog(text):
    frame = attrs.evolve(
        FRAME,
        name=text,
        headline=line(text),
        councillors=(COUNCILLORS[0]._replace(name=text, knows=text, seat=text), *COUNCILLORS[1:]),
        vote=VOTE._replace(options=(OptionRow(text[:2000], 1, ((text, 1),), (text,)),)),
        reports=(report(1, label=text, names=text, text=line(text), brief=line(text)),),
        alerts=(alert(1, text=text, subject=text, risk=text),),
        lockdown=LockdownRow(True, text, text, text, (text,)),
        notices=(Notice(text, "error"),),
    )
    app = monitor(frame, answers={GetPage: Page(text, (entry(text),), text)})
    literal = text if text.isprintable() and len(text) < 9 else ""
    async with app.run_test(size=(180, 40)) as pilot:
        await until(pilot, lambda: app.messages)
        await press(pilot, "2")
        assert_sound(app)
        assert screen_text(app).count(literal) >= 9
        await press(pilot, "enter")
        await until(pilot, lambda: app.screen.reader.page)
        for dialog in (Confirm(text, text), Prompt(text, text, str, value=text, placeholder=text)):
            assert_sound(app)
            await app.push_screen(dialog)
            await pilot.pause(0)
        assert_sound(app)


@asynchronous
async def test_a_list_that_goes_empty_under_the_cursor_takes_any_key():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, *"1G2G3G4G")
        await app.show(later(staffing=(), councillors=(), generation=1))
        for pane in "1234":
            for key in LIST_KEYS:
                await press(pilot, pane, key, "escape")
        assert app.screen is app.dashboard
        assert app.worker.calls == []
        await until(pilot, "The council has no members")


@asynchronous
async def test_keys_still_on_their_way_when_the_app_quits_are_dropped():
    app = monitor()
    async with app.run_test() as pilot:
        await pilot.exit(0)
    late = events.Key("9", "9")
    late._set_forwarded()
    assert not app.screen_stack
    await app.on_event(late)  # It would raise, looking for a screen.


@pytest.mark.parametrize("keys", ["", "?", ":", "4w", "2r", "3/a"])
@asynchronous
async def test_any_size_from_one_cell_up_with_anything_open(keys):
    app = monitor()
    async with app.run_test(size=(1, 1)) as pilot:
        app.say("A message")
        await press(pilot, *keys)
        for size in [(2, 2), (7, 3), (1, 40), (200, 1), (20, 6), (79, 23), (170, 24), (80, 24)]:
            await pilot.resize_terminal(*size)
            await until(pilot, lambda size=size: app.screen.size == size)
            await press(pilot, "down")
            assert_sound(app)
        await press(pilot, "escape")
        await until(pilot, "5 Lockdown")
