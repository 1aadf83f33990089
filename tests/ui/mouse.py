from rich.cells import cell_len
from textual import events

from tests.ui.driving import screen_text, until


async def click_on(pilot, text, times=1):
    """Click, as a terminal would, on the first place where `text` is on screen."""
    await until(pilot, text)
    await pilot.pause(0)
    await until(pilot, text)
    lines = screen_text(pilot.app).split("\n")
    y = next(y for y, line in enumerate(lines) if text in line)
    x = cell_len(lines[y].partition(text)[0])
    for kind in [events.MouseDown, events.MouseUp] * times:
        pilot.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
    await pilot.pause(0)
    await pilot.pause(0)
