"""The process that makes a screen's debrief, so that neither the screen nor the worker waits.

It reads a `RunText`, and writes `DebriefNews` until it is done or its input is closed.
"""

import json
import os
import sys
import threading

import attrs

from dosadi_tui.protocol import wire
from dosadi_tui.protocol.debrief import DebriefNews, RunText
from sim.core.errors import DosadiError
from sim.debrief.judging import debrief
from sim.debrief.sources import PlayedRun
from sim.lab.pools import cores

_NICENESS = 10
"""Its replays take every core, and must give way to the screen and the run."""


def main() -> None:
    text = wire.restore(json.loads(sys.stdin.buffer.readline())[1], RunText)
    threading.Thread(target=_end_with_the_screen, daemon=True).start()
    os.nice(_NICENESS)
    try:
        found, _ = debrief(
            PlayedRun.from_text(**attrs.asdict(text)),
            cores(),
            progress=lambda share: _send(DebriefNews(share)),
            graded=lambda early: _send(DebriefNews(debrief=early)),
        )
        _send(DebriefNews(debrief=found, final=True))
    except DosadiError as error:
        _send(DebriefNews(problem=str(error)))


def _send(news: DebriefNews) -> None:
    sys.stdout.buffer.write(wire.pack(wire.AnswerMessage(0, news)))
    sys.stdout.buffer.flush()


def _end_with_the_screen() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    main()
