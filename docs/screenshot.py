"""Draws docs/monitor.svg: the real monitor on a real worker, as a contagion sets off the surge."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from dosadi_tui.client.process import WorkerProcess
from dosadi_tui.monitor.app import MonitorApp
from dosadi_tui.protocol.clock import Step
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.protocol.lifecycle import Open
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR
from sim.storage.start import Start

SIZE = (120, 36)
SCENARIO, SEED = "contagion", 7
LATEST_DAY = 20


async def run_on(app: MonitorApp, ticks: int) -> None:
    goal = app.frame.tick + ticks
    await app.call(Step(ticks))
    while app.frame.tick < goal:
        await asyncio.sleep(0.02)


def much_is_at_stake(frame: Frame) -> bool:
    """A surge is on, and there is news of a forecast."""
    return frame.lockdown.surging and bool(frame.forecasts)


async def draw(worker: WorkerProcess) -> str:
    app = MonitorApp(worker.connection, worker.first_frame(), theme="dark")
    async with app.run_test(size=SIZE) as pilot:
        await run_on(app, 3 * TICKS_PER_DAY)
        while not much_is_at_stake(app.frame):
            if app.frame.tick > LATEST_DAY * TICKS_PER_DAY:
                raise SystemExit(f"Seed {SEED} has no surge worth a picture. Choose another.")
            await run_on(app, TICKS_PER_HOUR)
        await pilot.pause(1.5)  # The marks on changed values fade.
        await pilot.press("space")
        while app.frame.pace.paused:
            await pilot.pause()
        return app.export_screenshot(title=f"dosadi {SCENARIO} --seed {SEED}", simplify=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=scratch, TERM="xterm-256color")
        os.environ.pop("NO_COLOR", None)
        worker = WorkerProcess(Open(Start(SCENARIO, SEED, saves=Path(scratch)), paused=True))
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
