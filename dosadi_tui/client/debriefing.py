"""Having a debrief made in a process of its own."""

import asyncio
import json
import sys
from collections.abc import Callable

from dosadi_tui.protocol import wire
from dosadi_tui.protocol.debrief import DebriefNews, RunText
from sim.core.errors import DosadiError
from sim.core.files import reason
from sim.debrief.report import Debrief


async def make_debrief(run: RunText, heard: Callable[[DebriefNews], object]) -> Debrief:
    """Raises `DosadiError`. If this is cancelled, the process and its replays end at once."""
    try:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "dosadi_tui.worker.debriefer"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            start_new_session=True,
            limit=wire.MAX_ANSWER_BYTES,
        )
    except OSError as error:
        raise DosadiError(f"Cannot start the debrief: {reason(error)}.") from None
    assert process.stdin and process.stdout
    try:
        process.stdin.write(wire.pack(wire.AnswerMessage(0, run)))
        while (line := await process.stdout.readline()).endswith(b"\n"):
            news = wire.restore(json.loads(line)[1], DebriefNews)
            if news.problem:
                raise DosadiError(news.problem)
            if news.final and news.debrief:
                return news.debrief
            heard(news)
        raise DosadiError("The debrief's process has died. The run is untouched, so try again.")
    finally:
        process.stdin.close()
        await process.wait()
