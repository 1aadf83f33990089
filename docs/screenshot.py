"""Draws docs/monitor.svg: the real monitor on a real worker, a little way into seed 7."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from dosadi_tui.client.process import WorkerProcess
from dosadi_tui.monitor.app import MonitorApp
from dosadi_tui.protocol.clock import Step
from dosadi_tui.protocol.lifecycle import Open
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR
from sim.storage.start import Start

SIZE = (120, 36)
EARLIEST_DAY, LATEST_DAY = 20, 120


async def run_on(app: MonitorApp, ticks: int) -> None:
    goal = app.frame.tick + ticks
    await app.call(Step(ticks))
    while app.frame.tick < goal:
        await asyncio.sleep(0.02)


def has_a_story(app: MonitorApp) -> bool:
    """A shock that the reports show and the council is answering."""
    rows = app.frame.staffing
    return any(row.load > 1 and (row.strain or 0) > 0.3 and row.target > row.actual for row in rows)


async def draw(worker: WorkerProcess) -> str:
    app = MonitorApp(worker.connection, worker.first_frame(), theme="dark")
    async with app.run_test(size=SIZE) as pilot:
        await run_on(app, EARLIEST_DAY * TICKS_PER_DAY + 7 * TICKS_PER_HOUR)
        while not has_a_story(app) and app.frame.tick < LATEST_DAY * TICKS_PER_DAY:
            await run_on(app, TICKS_PER_DAY)
        await pilot.pause(1.5)  # The marks on changed values fade.
        await pilot.press("space")
        while app.frame.pace.paused:
            await pilot.pause()
        return app.export_screenshot(title="dosadi --seed 7", simplify=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=scratch, TERM="xterm-256color")
        os.environ.pop("NO_COLOR", None)
        worker = WorkerProcess(Open(Start(seed=7, saves=Path(scratch)), paused=True))
        try:
            picture = asyncio.run(draw(worker))
        finally:
            worker.close()
    # Without the web font, which no README may fetch, and with every space kept in any viewer.
    picture = re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    picture = picture.replace("Fira Code,", "DejaVu Sans Mono, Menlo, Consolas,")
    picture = picture.replace("font-size: 20px", "font-size: 20.26px")  # Their cells are narrower.
    picture = picture.replace("<text ", '<text xml:space="preserve" ')
    Path(__file__).with_name("monitor.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
