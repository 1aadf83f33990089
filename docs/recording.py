"""Records docs/monitor.svg: the real monitor in a terminal, from a surge to the lockdown."""

import itertools
import re
import tempfile
import time
from collections import Counter
from html import escape
from pathlib import Path
from typing import NamedTuple

from tests.terminal import DOSADI, Terminal

SCENARIO = """
seed = 7
speed = 0.0833
pause_at = ["surge", "inspected"]
timeline = [{day = 3, do = "contagion", work_type = "Food", harmful = true, wide = true}]
"""
COLUMNS, LINES = 120, 36
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE = 9, 18, 15
HOURS_A_FRAME, SECONDS_A_FRAME = 3, 0.6
SETTLED_SECONDS = 0.04
"""After so long with no output, the screen is not half painted."""


class Span(NamedTuple):
    column: int
    text: str
    colour: str
    background: str
    bold: bool


Line = tuple[Span, ...]


class Frame(NamedTuple):
    lines: list[Line]
    caption: str
    seconds: float


class Recorder:
    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.frames: list[Frame] = []

    def hour(self) -> int:
        day, hour = self.terminal.until(r"Day (\d+) (\d\d):").groups()
        return 24 * int(day) + int(hour)

    def press(self, keys: str, then: str) -> None:
        time.sleep(0.5)  # Keys that come in a burst confirm nothing.
        self.terminal.type(keys)
        self.terminal.until(then)

    def shoot(self, caption: str, seconds: float) -> None:
        while self.terminal.read(SETTLED_SECONDS):
            pass
        self.frames.append(Frame([self.line(y) for y in range(LINES)], caption, seconds))

    def line(self, y: int) -> Line:
        cells = [self.terminal.screen.buffer[y][x] for x in range(COLUMNS)]
        spans, column = [], 0
        for style, run in itertools.groupby(cells, lambda cell: (cell.fg, cell.bg, cell.bold)):
            text = "".join(cell.data for cell in run)
            spans.append(Span(column, text, *style))
            column += len(text)
        return tuple(spans)

    def play(self, caption: str, hours: int) -> None:
        """Let it run for so many hours, or until it pauses by itself."""
        end = self.hour() + hours
        self.press(" ", "▶ 1 day")
        while self.hour() < end:
            due = self.hour() + HOURS_A_FRAME
            self.terminal.until(lambda due=due: self.hour() >= due or self.paused())
            if self.paused():
                return
            self.shoot(caption, SECONDS_A_FRAME)
        self.press(" ", "PAUSED")

    def paused(self) -> bool:
        return "PAUSED" in self.terminal.screen.display[0]


def act(screen: Recorder) -> int:
    """Plays the story. Returns the number of the frame that stands for it in a still viewer."""
    screen.terminal.until("PAUSED")
    screen.press(">", "Day 1 00:00")
    screen.press(">", "Day 2 00:00")
    screen.play("Each tower is a crew. The council moves workers to where they are needed.", 72)
    screen.terminal.until("Surge")
    screen.shoot("A surge: crews are handing on an instruction. Most are harmless.", 3.5)
    poster = len(screen.frames) - 1
    screen.press("H", "Answer the surge")
    screen.shoot("H lists the answers and their prices. Inspect a crew first.", 3)
    screen.press("\r", "under way")
    screen.press(" ", "looks spoilt")
    screen.terminal.until("PAUSED")
    screen.shoot("Its work is spoilt, and the instruction has reached other kinds of work.", 3)
    screen.press("l", "LOCKDOWN ACTIVE")
    screen.shoot("l locks the colony down, until the crews forget it.", 2)
    screen.play("l locks the colony down, until the crews forget it.", 15)
    screen.press("l", "Lift the lockdown")
    screen.shoot("Starting again takes l, then y.", 2)
    screen.press("y", "○ OFF")
    screen.play("The colony catches up.", 12)
    return poster


def draw_line(line: Line, y: int, ground: str) -> str:
    top, parts = y * CELL_HEIGHT, []
    for span in line:
        if span.background != ground:
            parts.append(
                f'<rect x="{span.column * CELL_WIDTH}" y="{top}" height="{CELL_HEIGHT}" '
                f'width="{len(span.text) * CELL_WIDTH}" fill="#{span.background}"/>'
            )
        # Each piece is placed and stretched by itself, so that any font keeps to the grid.
        for piece in re.finditer(r"\S+( \S+)*", span.text):
            parts.append(
                f'<text x="{(span.column + piece.start()) * CELL_WIDTH}" y="{top + FONT_SIZE - 1}" '
                f'textLength="{len(piece[0]) * CELL_WIDTH}" fill="#{span.colour}"'
                + ' font-weight="bold"' * span.bold
                + f">{escape(piece[0])}</text>"
            )
    return "".join(parts)


def draw(frames: list[Frame], poster: int) -> str:
    """Each line is drawn once, and shown during the frames that have it."""
    spans = [span for line in frames[poster].lines for span in line]
    ground = Counter(span.background for span in spans).most_common(1)[0][0]
    shown: dict[str, set[int]] = {}
    for number, frame in enumerate(frames):
        caption = (Span(1, frame.caption, "ffffff", ground, True),)
        for y, line in enumerate([*frame.lines, (), caption]):
            shown.setdefault(draw_line(line, y, ground), set()).add(number)
    *starts, total = itertools.accumulate((frame.seconds for frame in frames), initial=0)
    groups = []
    for picture, numbers in shown.items():
        states = ["inline" if number in numbers else "none" for number in range(len(frames))]
        changes = [n for n, state in enumerate(states) if n == 0 or state != states[n - 1]]
        times = ";".join(f"{starts[n] / total:.3f}" for n in changes)
        groups.append(
            f'<g display="{states[poster]}"><animate attributeName="display" dur="{total:.1f}s" '
            f'values="{";".join(states[n] for n in changes)}" keyTimes="{times}" '
            f'calcMode="discrete" repeatCount="indefinite"/>{picture}</g>\n'
        )
    width, height = COLUMNS * CELL_WIDTH, (LINES + 3) * CELL_HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="{FONT_SIZE}">\n'
        f'<rect width="{width}" height="{height}" fill="#{ground}"/>\n{"".join(groups)}</svg>\n'
    )


def main() -> None:
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:  # A socket's path must be short.
        homes = ("DOSADI_SAVES", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR")
        environment = dict.fromkeys(homes, scratch)
        environment.update(TERM="xterm-256color", COLORTERM="truecolor")
        scenario = Path(scratch, "outbreak.toml")
        scenario.write_text(SCENARIO, "utf-8")
        command = ("env", "-u", "NO_COLOR", DOSADI, scenario, "--paused")
        with Terminal(*command, size=(COLUMNS, LINES), **environment) as terminal:
            screen = Recorder(terminal)
            poster = act(screen)
            terminal.type("q")
            terminal.exit_code()
    Path(__file__).with_name("monitor.svg").write_text(draw(screen.frames, poster), "utf-8")


if __name__ == "__main__":
    main()
