"""The screens on made-up answers: how they are explored, and what they must survive."""

import subprocess
import sys

import pytest

from dosadi_tui.monitor.actions import ACTIONS
from dosadi_tui.protocol.breakpoints import ListBreakpoints, RemoveBreakpoint
from dosadi_tui.protocol.clock import CancelRewind, Rewind, TogglePause
from dosadi_tui.protocol.commands import Give
from dosadi_tui.protocol.compare import GetBranching
from dosadi_tui.protocol.council import GetCouncil
from dosadi_tui.protocol.files import BeginExport, CancelExport, ContinueExport
from dosadi_tui.protocol.frames import Pace
from dosadi_tui.protocol.graveyard import GetGraves, Graves
from dosadi_tui.protocol.series import GetSeries, Recorded
from dosadi_tui.protocol.tuning import Change, Retune
from dosadi_tui.ui.actions import AppAction
from dosadi_tui.ui.widgets.pane import Pane
from sim.commands import Fire, Praise
from tests.monitor import screen_samples as samples
from tests.monitor.samples import COUNCILLORS, DAY, later
from tests.monitor.screen_samples import ANSWERS, SITTING, monitor, vote
from tests.ui.driving import HOSTILE, asynchronous, messages, press, screen_text, send, until
from tests.ui.mouse import click_on

ALL_OVER = ["down", "end", "s", "tab", "up", "tab", "z", "tab", "z", "tab", ",", "]", "[", "E"]
OPENERS = {
    "t": "Water gauge",
    "c": "Low council",
    "x": "Ines",
    "o": "Allowed",
    "C": "They part",
    "b": "max_weight",
    "h": "Required",
}


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("monitor.app", ("sim.colony", "sim.council", "dosadi_tui.worker")), ("cli.main", "textual")],
)
def test_a_process_loads_nothing_that_only_another_needs(module, unwanted):
    code = f"""
import sys, dosadi_tui.{module}, dosadi_tui.cli.main
dosadi_tui.cli.main.build_app()
declarations = {{"sim.colony", "sim.colony.settings", "sim.colony.work_types"}}  # for commands
print([name for name in set(sys.modules) - declarations if name.startswith({unwanted!r})])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@asynchronous
async def test_the_menu_offers_every_action_that_has_no_screen_of_its_own():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, ":")
        assert {row.key for row in app.screen.rows} >= {
            a.name for a in ACTIONS if isinstance(a, AppAction)
        } - {"go_to_moment"}


@asynchronous
async def test_series_are_chosen_read_and_remembered():
    app = monitor()
    async with app.run_test(size=(120, 36)) as pilot:
        await press(pilot, "t")
        await until(pilot, "Water gauge")
        plot = app.screen.plot
        await press(pilot, "E")
        await click_on(pilot, "·      Incidents")
        assert [curve.key for curve in plot.curves] == ["unmet", "incidents"]
        await press(pilot, "tab", "g", *["right"] * 4)
        await until(pilot, "Incidents 11")  # 5 × 7 mod 12
        await press(pilot, "]", "]")
        assert plot.window == (0, 10)
        await press(pilot, "pagedown")
        assert plot.window == (5, 15)
        await press(pilot, "[", "[")
        await click_on(pilot, "┬")
        assert (plot.cursor, plot.window) == (1, (0, 42))
        await press(pilot, "w", "enter")
        await until(pilot, lambda: app.worker.asked(Rewind) == [Rewind(DAY)])
        await press(pilot, "t")
        await until(pilot, "b━ Incidents")
        await press(pilot, *["j", "enter"] * 6, "g", "j", "j", "enter")
        assert messages(app) == ["A plot holds 6 series. Take one off first."]


@asynchronous
async def test_a_series_that_is_hidden_again_gives_up_its_letter():
    app = monitor()
    app.plotted = {letter: f"hidden_{letter}" for letter in "abcdef"}
    async with app.run_test(size=(120, 36)) as pilot:
        await press(pilot, "t")
        await until(pilot, "Water gauge")
        await press(pilot, "enter")
        assert [curve.key for curve in app.screen.plot.curves] == ["unmet"]


@asynchronous
async def test_an_empty_table_that_has_lost_columns_sorts_by_none_of_them():
    app = monitor()
    async with app.run_test(size=(160, 45)) as pilot:
        await press(pilot, "1", "z", "/", *"zzz", "enter")
        table = app.focused
        table.set_columns(table.columns[:1])
        await press(pilot, "s", "s")
        assert (app.is_running, table.is_sorted) == (True, False)


@pytest.mark.parametrize("variable", [("TERM", "linux"), ("NO_COLOR", "1")])
@asynchronous
async def test_without_braille_or_colour_curves_are_drawn_with_their_letters(monkeypatch, variable):
    monkeypatch.setenv(*variable)
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "t")
        await until(pilot, "bbb")
        assert not any("⠀" <= glyph <= "⣿" for glyph in screen_text(app))


@asynchronous
async def test_the_ballots_stay_with_their_vote_as_more_arrive_and_through_its_page():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "c")
        await until(pilot, "Ballots · d41 Stores")
        await press(pilot, "tab", "j")
        await until(pilot, "hold 1.90")  # Ada alone, at 2.11 × 90%
        app.worker.answers[GetCouncil] = SITTING._replace(votes=(vote(42),))
        await press(pilot, "enter")
        await until(pilot, "About v40")
        await press(pilot, "c")
        await until(pilot, "1 new")
        assert "Ballots · d40 Water" in screen_text(app)
        assert GetCouncil(1, "v41") in app.worker.asked(GetCouncil)
        await press(pilot, "tab", "j", "p")
        assert app.worker.asked(Give) == [Give(Praise("bob"))]


@asynchronous
async def test_compare_offers_the_earlier_futures_and_says_what_one_seed_is_worth():
    app = monitor(answers={GetBranching: samples.BRANCHING._replace(branches=2, against=1)})
    async with app.run_test(size=(120, 36)) as pilot:
        await press(pilot, "C")
        await until(pilot, "One seed is one sample")
        await click_on(pilot, "The first run")
        await until(pilot, lambda: GetBranching(0) in app.worker.asked(GetBranching))


@asynchronous
async def test_a_question_is_about_the_councillor_it_named_even_if_they_have_left():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "2", "a")
        await app.show(later(councillors=COUNCILLORS[1:]))
        await press(pilot, *"fire", "enter")
        await until(pilot, "Fire Ada")
        await press(pilot, "y")
        await until(pilot, lambda: app.worker.asked(Give) == [Give(Fire("ada"))])


@asynchronous
async def test_escape_cancels_a_rewind_before_it_leaves_the_screen():
    app = monitor(later(pace=Pace(replay=0.4)))
    async with app.run_test() as pilot:
        await press(pilot, "t", "escape")
        await until(pilot, lambda: app.worker.asked(CancelRewind))
        assert len(app.screen_stack) == 2


@asynchronous
async def test_a_setting_is_changed_by_mouse_alone():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "o")
        await click_on(pilot, "council.enabled", times=2)
        await click_on(pilot, "↓ Next")
        await click_on(pilot, "enter Apply")
        await until(
            pilot, lambda: app.worker.asked(Retune) == [Retune(Change("council.enabled", "false"))]
        )


@asynchronous
async def test_a_cancelled_export_is_undone():
    app = monitor(answers={BeginExport: True, ContinueExport: 0.5, CancelExport: True})
    answer = app.worker.call

    async def slowly(*request):
        await pilot.pause(0)
        return await answer(*request)

    async with app.run_test() as pilot:
        app.worker.call = slowly
        send(app, "e", "enter")
        await until(pilot, " 50%")
        await until(pilot, "Replaying")
        send(app, "escape")
        await until(pilot, "The export is cancelled")
        assert app.worker.asked(CancelExport) == [CancelExport()]


@asynchronous
async def test_no_key_typed_into_a_dialog_is_an_action():
    keys = ["l", "space", "q", *[key for a in ACTIONS for key in a.keys if len(key) == 1]]
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "o")
        await until(pilot, "Allowed")
        for opener in ("enter", "b", "d", "e", "W", "N", "h", "p", "P"):
            await press(pilot, opener, *keys)
            assert len(app.focused.value) == len(keys)
            await press(pilot, "escape")
    assert not {Give, TogglePause} & set(map(type, app.worker.calls))


@pytest.mark.parametrize("key", OPENERS)
@asynchronous
async def test_any_size(key):
    app = monitor()
    async with app.run_test(size=(1, 1)) as pilot:
        await press(pilot, key, "tab", "tab")
        for size in [(7, 4), (24, 9), (170, 34), (80, 5)]:
            await pilot.resize_terminal(*size)
            await press(pilot, "tab", "down")
            assert len(screen_text(app).split("\n")) == size[1]
        await pilot.resize_terminal(120, 36)
        await until(pilot, OPENERS[key].replace("Allowed", "Settings"))
        panes, whole = app.screen.query(Pane), app.screen.region
        await until(pilot, lambda: all(whole.contains_region(pane.region) for pane in panes))


@asynchronous
async def test_empty_lists_say_so_and_take_every_key():
    app = monitor(
        later(councillors=(), staffing=()),
        answers={
            GetSeries: Recorded(
                1, tuple(c._replace(days=(), values=()) for c in samples.CURVES), ()
            ),
            GetCouncil: SITTING._replace(standings=(), votes=(), votes_kept=0),
            GetGraves: Graves(1),
            GetBranching: None,
            ListBreakpoints: [],
        },
    )
    waiting = {
        "t": "Waiting for the end",
        "c": "No votes yet",
        "x": "No graves",
        "C": "no branch",
    }
    async with app.run_test() as pilot:
        for key, text in waiting.items():
            await press(pilot, key)
            await until(pilot, text)
            await press(pilot, *ALL_OVER, "A", "a", "w", "*")
            assert not app.screen.is_modal
        await press(pilot, "b", "tab", "tab", "delete", "space", "enter", "escape", "I", "enter")
        assert "Nobody is suspended" in screen_text(app)
    assert app.worker.asked(Give) == app.worker.asked(RemoveBreakpoint) == []


def renamed(value, name):
    """Every text in an answer replaced by `name`, and keys kept apart."""
    if isinstance(value, str):
        return name
    if hasattr(value, "_fields"):
        kept = {"unit", "tone", "letter", "kind"} | ({"key"} if hasattr(value, "days") else set())
        texts = {k: renamed(v, name) for k, v in value._asdict().items() if k not in kept}
        return value._replace(**texts | ({"key": name + value.key} if "key" in texts else {}))
    return (
        type(value)(renamed(v, name) for v in value) if isinstance(value, tuple | list) else value
    )


@pytest.mark.parametrize(
    "name",
    ["".join(text for text in HOSTILE if len(text) < 99), max(HOSTILE, key=len), ""],
    ids=["markup", "huge", "empty"],
)
@asynchronous
async def test_hostile_names_are_text(name):
    answers = {key: renamed(value, name) for key, value in ANSWERS.items()}
    answers[GetCouncil] = renamed(samples.SEVERAL._replace(votes=SITTING.votes[:2]), name)
    app = monitor(later(councillors=renamed(COUNCILLORS, name)), answers=answers)
    answers[GetCouncil] = answers[GetCouncil]._replace(votes_kept=2)
    shown = name[:5]
    async with app.run_test(size=(120, 36)) as pilot:
        for keys, title in [
            ("t", "days 0 to 42"),
            ("c", "1 on trial"),
            ("x", "Statistics"),
            ("C", "Differences"),
            ("o", "searches 5"),
            (["enter"], "If applied"),
            (["escape", "O", "enter"], "If applied"),
            (["escape", "b"], "Valid names"),
            (["escape", "h"], "Required"),
            (["escape", "F"], "who?"),
            (["enter"], "performance?"),
        ]:
            await press(pilot, *keys)
            await until(pilot, title)
            await until(pilot, shown)
            assert "\x1b" not in screen_text(app)


@pytest.mark.parametrize("key", "1tcoC")
@asynchronous
async def test_zoom_gives_any_pane_the_whole_screen_and_takes_it_back(key):
    app = monitor()
    async with app.run_test(size=(120, 36)) as pilot:
        await press(pilot, key)
        await until(pilot, OPENERS.get(key, "■ is"))
        panes = app.screen.panes
        before = [pane.region for pane in panes]
        await press(pilot, "z")
        for _ in panes:
            await until(
                pilot, lambda: app.focused.size.width == 120 and app.focused.size.height > 30
            )
            await press(pilot, "tab")
        await press(pilot, "z")
        await until(pilot, lambda: [pane.region for pane in panes] == before)
