"""The app on a real worker, under random keys and repeated loads.

DOSADI_MONKEY_PRESSES=5000 gives the long run, and DOSADI_MONKEY_SEED another monkey.
"""

import gc
import os
import random
from contextlib import asynccontextmanager

import psutil
from textual import events
from textual.widget import Widget

from dosadi_tui.client.process import WorkerProcess
from dosadi_tui.monitor.actions import ACTIONS
from dosadi_tui.monitor.app import MonitorApp
from dosadi_tui.protocol.clock import Step
from dosadi_tui.protocol.lifecycle import Open
from dosadi_tui.protocol.saves import ListSaves, Save
from dosadi_tui.worker.peer import FAULT
from sim.storage.start import StartOptions
from tests.ui.driving import asynchronous, messages, press, send, until

PRESSES = int(os.environ.get("DOSADI_MONKEY_PRESSES", "600"))
SEED = int(os.environ.get("DOSADI_MONKEY_SEED", "1"))
KEYS = [key for action in ACTIONS for key in action.keys if key not in ("ctrl+z", "D")]
KEYS += ["enter", "escape"] * 10 + ["down"] * 4 + ["backspace", *'[]"水x9']
SIZES = [(1, 1), (30, 9), (80, 24), (80, 24), (120, 36), (175, 30)]


class Unquittable(MonitorApp):
    def do_quit(self):
        pass


@asynccontextmanager
async def live(speed, paused=False):
    start = StartOptions(seed=SEED, population=24, settings={"history.records": 100})
    worker = WorkerProcess(Open(start, speed, paused))
    try:
        app = Unquittable(worker.connection, worker.first_frame(), process=worker)
        async with app.run_test() as pilot:
            yield app, pilot
    finally:
        assert worker.close() == ""


def mouse(app, rng):
    x, y = rng.randrange(app.size.width), rng.randrange(app.size.height)
    click = [events.MouseDown, events.MouseUp]
    for kind in rng.choice([click, click * 2, [events.MouseScrollDown], [events.MouseScrollUp]]):
        app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))


@asynchronous
async def test_a_monkey_breaks_nothing(tmp_path, monkeypatch):
    (tmp_path / "cage").mkdir()
    monkeypatch.chdir(tmp_path / "cage")
    rng, screens = random.Random(SEED), set()
    async with live(speed=5) as (app, pilot):
        for _ in range(PRESSES):
            chance = rng.random()
            if chance < 0.01:
                await pilot.resize_terminal(*rng.choice(SIZES))
            elif chance < 0.15:
                mouse(app, rng)
            elif (key := rng.choice(KEYS)) != "/":
                send(app, key)
            else:
                # In a dialog, a slash would let it name a file outside its own folder.
                await press(pilot)
                await press(pilot, *[key] * (not app.screen.is_modal))
            if rng.random() < 0.4:
                await pilot.pause(0)
                screens.add(type(app.screen).__name__)
                assert app.is_running
                assert not [text for text in messages(app) if FAULT in text]
        await press(pilot, "escape")
        assert await app.worker.call(ListSaves()) is not None
    assert len(screens) >= 4


@asynchronous
async def test_fifty_loads_in_a_row_leave_no_widgets_or_memory_behind():
    async with live(speed=None, paused=True) as (app, pilot):
        await app.worker.call(Step(20 * 120_000))
        await until(pilot, "Day 20 00:00")
        await app.worker.call(Save("a"))
        worker = psutil.Process(app.process.pid)

        async def after_loads(count):
            for _ in range(count):
                generation = app.frame.generation
                send(app, "ctrl+o", "a", "enter")
                await until(
                    pilot, lambda e=generation: app.frame.generation > e and not app.screen.is_modal
                )
            await pilot.pause(0)
            gc.collect()
            objects = gc.get_objects()
            widgets = sum(issubclass(type(each), Widget) for each in objects)  # It wakes no proxy.
            # Libraries' caches are bounded, but what they hold depends on the tests before.
            own = sum(str(type(each).__module__).startswith("dosadi_tui.") for each in objects)
            return widgets, own, worker.memory_info().rss, worker.num_fds()

        widgets, objects, memory, files = await after_loads(10)
        now = await after_loads(40)
        print((widgets, objects, memory, files), now)
        # The last dialog may linger, with nine widgets and some 150 rows and spans. Each of the
        # forty runs has hundreds.
        assert now[0] <= widgets + 9
        assert now[1] <= objects + 200
        assert now[2] <= memory * 1.15
        assert now[3] <= files + 1
