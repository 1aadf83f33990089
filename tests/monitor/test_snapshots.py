"""Pictures of made-up answers. After an intended change, look, then --snapshot-update."""

import pytest

from dosadi_tui.protocol.council import GetCouncil
from tests.monitor.screen_samples import ARENA, JUDGING, SEVERAL, monitor
from tests.ui.driving import press, until

SMALL, MEDIUM, LARGE = (80, 24), (120, 36), (200, 55)
PICTURES = {
    "trends-80x24": (SMALL, {}, [("t", "Water gauge")]),
    "trends-120x36-light": (
        MEDIUM,
        {"theme": "light"},
        [("t", "Water gauge"), (["j", "enter", "tab", "g", "j", "j"], "Pump fault")],
    ),
    "leaderboard-80x24": (SMALL, {"answers": {GetCouncil: ARENA}}, [("c", "Leaderboard")]),
    "councils-120x36-light": (
        MEDIUM,
        {"answers": {GetCouncil: SEVERAL}, "theme": "light"},
        [("c", "quorum")],
    ),
    "judging-80x24": (SMALL, {"answers": {GetCouncil: JUDGING}}, [("c", "swung by")]),
    "council-200x55": (LARGE, {}, [("c", "About ada")]),
    "graveyard-120x36": (MEDIUM, {}, [("x", "Statistics")]),
    "tuning-120x36": (MEDIUM, {}, [("o", "Allowed")]),
    "setting-80x24": (SMALL, {}, [("o", "Allowed"), (["enter"], "Share of the vote")]),
    "compare-120x36": (MEDIUM, {}, [("C", "Commands in only one")]),
    "breakpoints-80x24-light": (SMALL, {"theme": "light"}, [("b", "Valid names")]),
}


@pytest.mark.parametrize("name", PICTURES)
def test_picture(snap_compare, name):
    size, answers, steps = PICTURES[name]

    async def drive(pilot):
        for keys, text in steps:
            await press(pilot, *keys)
            await until(pilot, text)

    assert snap_compare(monitor(**answers), terminal_size=size, run_before=drive)
