"""The map's picture: a skyline in which each tower is a crew, and each window a colonist."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rich.cells import cell_len

from dosadi_tui.monitor.map.canvas import Canvas
from dosadi_tui.monitor.map.layout import Layout
from dosadi_tui.protocol.frames import NewsRow
from dosadi_tui.protocol.map import ColonyMap, CrewAddress, District, Tower
from dosadi_tui.text.spans import Line, Span

PEOPLE = {
    "working": Span("■", "accent"),
    "queuing": Span("□", "warn"),
    "resting": Span("·", "dim"),
    "stopped": Span("×", "bad"),
}
SERVED = Span("□", "dim")
TROUBLE = Span("▲", "warn")
CHECKS = {
    "checking": Span("?", "accent strong"),
    "sound": Span("✓", "good strong"),
    "spoilt": Span("!", "alarm"),
}
SPOILT_WORK, LIAR = Span("░", "bad"), Span("L", "bad strong")
SUN, MOON = Span("☼", "warn strong"), Span("☾", "strong")
DAYLIGHT = range(6, 18)

_STAR_EVERY = 31
_WALKING_SHARE = 0.7
"""Of the time for which a move is shown, the part in which its workers are on their way."""
_MOST_WALKERS = 4


class Scene(NamedTuple):
    """What the picture shows besides the colony."""

    hour: int | None
    """None while days pass too quickly to draw."""
    forecasts: Sequence[NewsRow] = ()
    locked: bool = False


class Picture:
    """It is drawn once. Moving the cursor draws only the tower that it is on."""

    def __init__(self, colony: ColonyMap, scene: Scene, width: int, height: int) -> None:
        self.layout = layout = Layout(colony, width, height)
        self._canvas = canvas = Canvas(width, height)
        for at, district in enumerate(colony.districts):
            for place, tower in enumerate(district.towers):
                _tower(canvas, layout, tower, layout.left_of(at, place), selected=False)
            moved = sum(m.workers * ((m.goal == at) - (m.source == at)) for m in colony.moves)
            _ground(canvas, layout, district, layout.plots[at], moved, scene.locked)
            _forecast(canvas, layout, layout.plots[at], district, scene.forecasts)
        _handoffs(canvas, layout, colony)
        if scene.locked:
            notice = " LOCKDOWN: everything has stopped "
            canvas.put((width - len(notice)) // 2, layout.street, Span(notice, "alarm"))
        else:
            _moves(canvas, layout, colony)
        if scene.hour is not None:
            _sky(canvas, layout, scene.hour)
        self._lines = canvas.lines()

    def lines(self, cursor: CrewAddress | None = None) -> list[Line]:
        if cursor is None:
            return self._lines
        layout, canvas = self.layout, self._canvas.copy()
        district = layout.districts[cursor.district]
        place = district.tower_of(cursor.number)
        left = layout.left_of(cursor.district, place)
        _tower(canvas, layout, district.towers[place], left, selected=True)
        return canvas.lines()


def _windows(people: Sequence[int], count: int) -> list[Span]:
    """So many glyphs, shared out among those people in the order of `PEOPLE`."""
    total = sum(people)
    edges = pairwise(round(count * each / total) for each in accumulate(people, initial=0))
    return [g for g, (a, b) in zip(PEOPLE.values(), edges, strict=True) for _ in range(b - a)]


def _tower(canvas: Canvas, layout: Layout, tower: Tower, x: int, *, selected: bool) -> None:
    shape, wall = layout.shape, "selected" if selected else "bar"
    glyphs = _windows(tower.people, layout.glyphs_for(sum(tower.people)))
    if tower.hidden == "spoilt":
        glyphs = [SPOILT_WORK if glyph is PEOPLE["working"] else glyph for glyph in glyphs]
    y, space = layout.ground - 1, " " * shape.spaced
    for first in range(0, len(glyphs), shape.across):
        windows = glyphs[first : first + shape.across]
        floor = [Span(space + text, f"{tone} {wall}") for text, tone, _ in windows]
        rest = " " * (shape.width - len(floor) * (1 + shape.spaced))
        canvas.put(x, y, *floor, Span(rest, floor[-1].tone))
        y -= 1
    marks = [LIAR] * (tower.hidden == "lies") + [TROUBLE] * tower.trouble
    if tower.check:
        mark = CHECKS[tower.check]
        marks.append(mark._replace(tone="dim") if tower.check_is_old else mark)
    name = str(tower.first) if tower.first == tower.last and tower.first < 100 else ""
    if len(name) + len(marks) > shape.width or len(name) >= shape.pitch - 1:
        name = ""
    canvas.put(x + shape.spaced, y, Span(name, "chip" if selected else "dim"), *marks)
    if selected and not name and not marks:
        canvas.put(x, y, Span("▄" * shape.width, "accent"))


def _ground(
    canvas: Canvas, layout: Layout, district: District, plot: range, moved: int, locked: bool
) -> None:
    """Its name and staff on the ground, and beneath that its quarantine or its queue."""
    x, room, coming = plot.start + 1, len(plot) - 1, district.quarantine_in
    earth = Span("─" * room, "bad faint" if locked else "border")
    if coming is not None:
        earth = Span((("≡ " if coming else "≡") * room)[:room], "warn")
    name = Span(district.label, "strong" if coming is None else "warn strong")
    staff, change = f" {district.staff:,}", Span(f" {moved:+,}" * bool(moved), "good strong")
    if moved < 0:
        change = change._replace(tone="dim")
    label = _longest(room, (name, Span(staff), change), (name, Span(staff)), (name,))
    canvas.put(x, layout.ground, earth)
    canvas.put(x, layout.ground, *label, Span(" "))
    if coming is not None:
        left = f", {district.lifts_in} h left" if district.lifts_in else ""
        words = (
            (f"quarantine in {coming} h", f"≡ in {coming} h")
            if coming
            else (f"quarantined{left}", f"≡{left[1:]}", "≡")
        )
        canvas.put(x, layout.queues, *_longest(room, *[(Span(w, "warn strong"),) for w in words]))
    else:
        served, waiting = (math.ceil(people / layout.scale) for people in district.queue)
        line = ([SERVED] * served + [PEOPLE["queuing"]] * waiting)[: room - 1]
        canvas.put(x, layout.queues, *line)
        if served + waiting >= room:
            count = f" {sum(district.queue):,}"
            canvas.put(x + room - 1 - len(count), layout.queues, Span(count, "warn strong"))


def _longest(room: int, *ways: Line) -> Line:
    """The first that fits and has no wide character, which would not stay in its cell."""
    for way in ways:
        text = "".join(span.text for span in way)
        if len(text) == cell_len(text) <= room:
            return way
    return tuple(span._replace(text=span.text[:room]) for span in ways[-1] if span.text.isascii())


def _forecast(
    canvas: Canvas, layout: Layout, plot: range, district: District, news: Sequence[NewsRow]
) -> None:
    if row := next((row for row in news if row.work == district.work), None):
        canvas.put(plot.start + 1, layout.signs, *_longest(len(plot) - 1, *zip(row.signs)))


def _handoffs(canvas: Canvas, layout: Layout, colony: ColonyMap) -> None:
    """Those between districts are heavy, and get a line of their own if there is room.

    An arrow starts at the left of a roof and ends at the right of one, so both can show.
    """
    for y in sorted({layout.near_wire, layout.far_wire}):
        arcs = [
            (arc, far)
            for arc in sorted(colony.handoffs, key=lambda arc: arc.fresh)
            for far in [arc.giver.district != arc.taker.district]
            if y == (layout.far_wire if far else layout.near_wire)
        ]
        wires = [
            _Wire(
                layout.columns_of(arc.giver)[0],
                layout.columns_of(arc.taker)[-1],
                "dim" if not arc.fresh else "warn" if far else "accent",
                far,
            )
            for arc, far in arcs
        ]
        _lane(canvas, y, wires, "╭┬╮")
        for (arc, _), (start, end, tone, _) in zip(arcs, wires, strict=True):
            for x, crew in ((start, arc.giver), (end, arc.taker)):
                for below in range(y + 1, layout.roof_of(crew)):
                    canvas.put(x, below, Span("│", tone))
            canvas.put(end, layout.roof_of(arc.taker) - 1, Span("▼", tone))


class _Wire(NamedTuple):
    start: int
    end: int
    tone: str
    heavy: bool = False


def _lane(canvas: Canvas, y: int, wires: Sequence[_Wire], joints: str) -> None:
    """Wires along one line. `joints` are for an end that leads right, both ways, and left."""
    spans = [sorted((wire.start, wire.end)) for wire in wires]
    for wire in sorted(wires, key=lambda wire: (wire.tone != "dim", wire.heavy)):
        low, high = sorted((wire.start, wire.end))
        canvas.put(low, y, Span("─━"[wire.heavy] * (high - low), wire.tone))
    for x, tone in {x: wire.tone for wire in wires for x in (wire.start, wire.end)}.items():
        goes_left = any(low < x <= high for low, high in spans)
        goes_right = any(low <= x < high for low, high in spans)
        canvas.put(x, y, Span(joints[goes_left + (not goes_right)], tone))


def _moves(canvas: Canvas, layout: Layout, colony: ColonyMap) -> None:
    """A trail from district to district, and the workers on it. The reserve is at the far end."""
    reserve, y = Span(" reserve", "dim"), layout.street

    def door(at: int | None) -> int:
        return layout.width - len(reserve.text) - 2 if at is None else layout.plots[at].start + 1

    wires = [_Wire(door(move.source), door(move.goal), "good faint") for move in colony.moves]
    _lane(canvas, y, wires, "╰┴╯")
    taken: set[int] = set()
    for move, (start, end, _, _) in zip(colony.moves, wires, strict=True):
        canvas.put(end, y, Span("↑", "good"))
        if None in (move.source, move.goal):
            canvas.put(door(None) + 1, y, reserve)
        if move.age < _WALKING_SHARE:
            people = "■" * min(_MOST_WALKERS, math.ceil(move.workers / layout.scale))
            count = f"{move.workers:,}"
            text = f" {count} {people}▶ " if end > start else f" ◀{people} {count} "
            way = max(0, abs(end - start) - 1 - len(text))
            gone = round(way * move.age / _WALKING_SHARE)
            x = start + 1 + gone if end > start else start - len(text) - gone
            if taken.isdisjoint(columns := range(x + 1, x + len(text))):
                taken.update(columns)
                canvas.put(x, y, Span(text, "good strong"))


def _sky(canvas: Canvas, layout: Layout, hour: int) -> None:
    """The sun crosses it by day, and the moon by night. Neither hides a forecast."""
    is_day, hours = hour in DAYLIGHT, len(DAYLIGHT)
    for y in range(0 if is_day else layout.signs + 1):
        for x in range((5 + 9 * y) % _STAR_EVERY, layout.width - 2, _STAR_EVERY):
            if canvas.is_free(star := min(layout.width - 3, x + x * x % 7), y):
                canvas.put(star + 1, y, Span("·", "border"))
    share = ((hour - DAYLIGHT.start) % hours + 0.5) / hours
    x = round(share * (layout.width - 3))
    y = round(max(0, layout.signs - 1) * (1 - math.sin(math.pi * share)))
    free = (each for each in range(x, layout.width - 2) if canvas.is_free(each, y))
    if layout.signs >= 0 and (found := next(free, None)) is not None:
        canvas.put(found + 1, y, SUN if is_day else MOON)
