import pytest

from dosadi_tui.protocol.clock import SetPaused, TogglePause
from dosadi_tui.protocol.saves import ListSaves, Load, Save, SaveRow
from sim.core.errors import InputError
from tests.monitor.samples import SAVES, monitor
from tests.ui.driving import HOSTILE, asynchronous, messages, press, screen_text, until


@asynchronous
async def test_save_suggests_a_name_and_typing_replaces_it():
    app = monitor(answers={Save: True})
    async with app.run_test() as pilot:
        await press(pilot, "ctrl+s", "enter")
        await until(pilot, lambda: app.screen is app.dashboard)
        await press(pilot, "ctrl+s", *"mine", "enter")
        await until(pilot, lambda: app.screen is app.dashboard)
        assert app.worker.asked(Save) == [
            Save("founding-7-day42", False, playing=True),
            Save("mine", False, playing=True),
        ]


@pytest.mark.parametrize(("was_paused", "asked"), [(False, [True, False]), (True, [True])])
@asynchronous
async def test_the_run_waits_while_a_save_is_named_and_is_then_as_it_was(was_paused, asked):
    app = monitor(answers={SetPaused: was_paused})
    async with app.run_test() as pilot:
        await press(pilot, "ctrl+s")
        assert app.worker.asked(SetPaused) == [SetPaused(True)]
        await press(pilot, "escape", "space")
        await until(pilot, lambda: app.worker.asked(TogglePause))
        await until(pilot, lambda: [r.paused for r in app.worker.asked(SetPaused)] == asked)


@asynchronous
async def test_overwriting_asks_and_a_no_keeps_the_name_to_mend():
    app = monitor(answers={Save: lambda request: request.overwrite})
    async with app.run_test() as pilot:
        await press(pilot, "ctrl+s", *"old", "enter")
        await until(pilot, "Overwrite it?")
        await press(pilot, "n")
        await until(pilot, "Name this session")
        assert app.worker.asked(Save) == [Save("old", False, playing=True)]
        await press(pilot, "enter")
        await until(pilot, "Overwrite it?")
        await press(pilot, "y")
        await until(pilot, lambda: app.screen is app.dashboard)
        assert app.worker.asked(Save)[-1] == Save("old", True, playing=True)


@asynchronous
async def test_a_refused_name_is_explained_in_the_dialog():
    app = monitor(answers={Save: InputError("Leave out slashes.")})
    async with app.run_test() as pilot:
        await press(pilot, "ctrl+s", *"../x", "enter")
        await until(pilot, "✕ Leave out slashes.")


@asynchronous
async def test_a_name_typed_before_the_list_arrives_loads_that_very_save():
    app = monitor(answers={ListSaves: SAVES})
    async with app.run_test() as pilot:
        app.worker.open.clear()
        await press(pilot, "ctrl+o", *"dry", "enter")
        app.worker.open.set()
        await until(pilot, lambda: app.screen is app.dashboard)
        assert app.worker.asked(Load) == [Load("/saves/dry.toml")]


@asynchronous
async def test_text_that_matches_no_save_is_tried_as_a_path_and_a_failure_keeps_the_dialog():
    app = monitor(answers={ListSaves: SAVES, Load: InputError("There is no such file.")})
    async with app.run_test() as pilot:
        await press(pilot, "ctrl+o", *"/tmp/X.toml", "enter")
        await until(pilot, lambda: messages(app) == ["There is no such file."])
        assert app.worker.asked(Load) == [Load("/tmp/X.toml")]
        assert app.screen is not app.dashboard


@asynchronous
async def test_file_names_are_listed_as_text():
    app = monitor(
        answers={ListSaves: [SaveRow(str(n), name, False, "1 s") for n, name in enumerate(HOSTILE)]}
    )
    async with app.run_test() as pilot:
        await press(pilot, "ctrl+o")
        await until(pilot, "[/x]")
        assert "�[31mred" in screen_text(app)


@asynchronous
async def test_the_very_name_wins_over_another_case_and_over_the_filter():
    names = ("dry-spell", "dry", "Dry", "-dry", "day:3", 'a "b')
    app = monitor(answers={ListSaves: [SaveRow(f"/{n}.toml", n, False, "", 0) for n in names]})
    async with app.run_test() as pilot:
        for name in (*names, "Dry.TOML"):
            await press(pilot, "ctrl+o", *name, "enter")
            await until(pilot, lambda: app.screen is app.dashboard)
    assert app.worker.asked(Load) == [Load(f"/{name}.toml") for name in (*names, "Dry")]
