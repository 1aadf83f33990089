import contextlib

import pytest
from textual import events

from dosadi_tui.monitor.app import MonitorApp
from dosadi_tui.protocol.commands import Give
from dosadi_tui.protocol.saves import (
    DeleteSaves,
    ListSaves,
    ListScenarios,
    ListTrash,
    Load,
    NoteSave,
    RestoreSave,
    Save,
    SaveRow,
)
from dosadi_tui.protocol.watching import NextFrame
from dosadi_tui.ui.keyboard import BurstKey
from sim.commands import Lockdown
from sim.live.naming import rename_save
from tests.monitor.samples import monitor
from tests.ui.driving import asynchronous, press, screen_text, until
from tests.ui.mouse import click_on
from tests.worker.support import ask, frame_of, served


def saves(*names):
    return [
        SaveRow(f"/{name}.toml", name, name.startswith("runs/"), "1 s", -at, "founding", 9, 7, 24)
        for at, name in enumerate(names)
    ]


@contextlib.asynccontextmanager
async def manager(rows):
    app = monitor(answers={ListSaves: rows})
    async with app.run_test() as pilot:
        await press(pilot, "ctrl+o")
        await until(pilot, "No lockdown")
        yield app, pilot


def done(app):
    return [request for request in app.worker.calls if not isinstance(request, ListSaves)]


@asynchronous
async def test_a_typed_name_loads_that_save_and_does_nothing_else():
    names = ("dry", "rename", "Lake", "l", "jk", "y", "x d", "q", "?", "1")
    async with manager(saves(*names)) as (app, pilot):
        for typed in (*names, "/dry", "lake"):
            await press(pilot, *["space" if key == " " else key for key in typed], "enter")
            await until(pilot, lambda: app.screen is app.dashboard)
            await press(pilot, "ctrl+o")
            await until(pilot, "No lockdown")
        assert done(app) == [Load(f"/{name}.toml") for name in (*names, "dry", "Lake")]


@pytest.mark.parametrize("listed_first", [True, False])
@asynchronous
async def test_l_locks_where_no_name_begins_with_it(listed_first):
    app = monitor(answers={ListSaves: saves("cold")})
    async with app.run_test() as pilot:
        app.worker.open.clear()
        await press(pilot, "ctrl+o", *([] if listed_first else ["l"]))
        app.worker.open.set()
        await until(pilot, "No lockdown")
        await press(pilot, *(["l"] if listed_first else []))
        await until(pilot, lambda: done(app))
        app.post_message(events.Paste("cold\n"))
        await press(pilot, "enter")
        await until(pilot, lambda: app.screen is app.dashboard)
        assert done(app) == [Give(Lockdown(True)), Load("/cold.toml")]


@asynchronous
async def test_l_that_begins_a_name_says_that_it_has_not_locked_and_locks_the_next_time():
    async with manager(saves("late")) as (app, pilot):
        await press(pilot, "l")
        await until(pilot, "Not locked. l again, or f9 Lockdown")
        assert done(app) == []
        await press(pilot, "l")
        await until(pilot, lambda: done(app) == [Give(Lockdown(True))])
        assert app.screen.field.value == ""


@asynchronous
async def test_l_locks_once_what_was_typed_is_rubbed_out():
    async with manager(saves("cold")) as (app, pilot):
        await press(pilot, "c", "l", "backspace", "backspace")
        assert done(app) == []
        await press(pilot, "l")
        await until(pilot, lambda: done(app) == [Give(Lockdown(True))])


@asynchronous
async def test_a_message_leaves_the_keys_in_view_on_a_small_screen():
    async with manager(saves("cold")) as (app, pilot):
        app.say("Moved dry to the trash.")
        await until(pilot, "Moved dry")
        assert (app.size, "enter Load" in screen_text(app)) == ((80, 24), True)


@asynchronous
async def test_autosaves_and_branches_fold_under_their_run():
    first, branch = "runs/20261225-141003-founding-7-a3f9", "runs/20261225-142200-founding-7-00b1"
    rows = saves(f"{first}/abandoned-future", f"{branch}/autosave-1", f"{first}/autosave-9", "dry")
    async with manager(rows) as (app, pilot):
        text = screen_text(app)
        assert text.index("dry") < text.index("▸ founding-7 (3)")
        assert "autosave-9" not in text
        await click_on(pilot, "▸ founding-7")
        await until(pilot, "14:10 autosave-9")
        await press(pilot, "down", "left")
        await until(pilot, "▸ founding-7")
        await press(pilot, "enter")
        await until(pilot, lambda: done(app) == [Load(f"/{branch}/autosave-1.toml")])


@asynchronous
async def test_names_sort_by_their_numbers():
    async with manager(saves("day-10", "day-9")) as (app, pilot):
        await press(pilot, "ctrl+t", "ctrl+t", "home")
        await click_on(pilot, "Name")
        assert [row.name for row in app.screen.table.listing.rows] == ["day-9", "day-10"]


@asynchronous
async def test_pasted_keys_do_not_answer_the_question_before_deleting():
    async with manager(saves("dry")) as (app, pilot):
        await press(pilot, "delete")
        await until(pilot, "to the trash?")
        app.post_message(BurstKey("y", "y"))
        await press(pilot, "enter")
        await until(pilot, "press y by itself")
        assert not done(app)
        await click_on(pilot, "y Delete")
        await until(pilot, lambda: done(app) == [DeleteSaves(("/dry.toml",))])


@asynchronous
async def test_a_save_is_renamed_noted_deleted_and_restored(client):
    folder = client.run.saves
    with served(client.session) as connection:
        app = MonitorApp(connection, connection.ask(NextFrame()))
        async with app.run_test(size=(100, 24)) as pilot:
            await press(pilot, "ctrl+s", *"dry", "enter")
            await until(pilot, "dry ✓ saved")
            for keys, shown in (
                (["ctrl+o"], "No note"),
                (["ctrl+r"], "Its new name"),
                ([*"wet", "enter"], "wet   Day 0"),
                (["ctrl+n"], "Note on wet"),
                ([*"[b]ok", "enter"], lambda: screen_text(app).count("[b]ok") == 2),
                (["ctrl+x"], "to the trash?"),
                (["y"], "No saves yet"),
                (["tab"], "[b]ok"),
                (["enter"], "The trash is empty"),
                (["escape"], "wet ✓ saved"),
                (["ctrl+s"], "Name this session"),
            ):
                await press(pilot, *keys)
                await until(pilot, shown)
            assert app.focused.value == "wet"
    assert [path.name for path in folder.glob("*.toml")] == ["wet.toml"]


def test_the_run_keeps_the_name_of_its_save_and_knows_when_it_differs(client):
    def named():
        client.run.writer.collect(block=True)
        frame = frame_of(client)
        return frame.save_name, frame.unsaved

    assert named() == ("", True)
    ask(client, Save("dry"))
    assert named() == ("dry", False)
    path = rename_save(client.run.saves, "dry", "wet")
    assert named() == ("wet", False)
    ask(client, NoteSave(str(path), "A note"))
    assert named() == ("wet", False)
    client.sim.advance(1)
    assert named() == ("wet", True)
    assert ask(client, Save("wet")), "Its own save needs no question"
    assert named() == ("wet", False)
    ask(client, DeleteSaves((str(path),)))
    assert named() == ("wet", True)
    ask(client, Load("founding"))
    assert named() == ("", True)
    ask(client, RestoreSave(ask(client, ListTrash())[0].key))
    assert not ask(client, Save("wet")), "Another run's save does"
    ask(client, Load("wet"))
    assert named() == ("wet", False)


def test_only_the_first_few_are_read_and_own_scenarios_are_listed_apart(client):
    for name in "abc":
        ask(client, Save(name))
    rows = ask(client, ListSaves(2))
    assert [(row.name, row.unread) for row in rows] == [("c", False), ("b", False), ("a", True)]
    client.path("mine.toml").write_text("seed = 3")
    (client.run.saves / "kept.toml").write_text("seed = 4")
    assert [row.name for row in ask(client, ListSaves())] == ["c", "b", "a"]
    assert [row.name for row in ask(client, ListScenarios())][-2:] == ["mine.toml", "kept.toml"]
