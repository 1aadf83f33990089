"""The map as a pane, with a cursor that is always on one crew."""

import asyncio
from functools import partial

from dosadi_tui.monitor.dialogs.row_actions import crew_choices
from dosadi_tui.monitor.host import Monitor, telling_refusals
from dosadi_tui.monitor.map import picture
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.protocol.map import ColonyMap, CrewAddress, GetMap
from dosadi_tui.text.page import Entry, Link, entry, facts, section
from dosadi_tui.text.spans import Line, Span, join, line, width_of
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.widgets.pane import Pane
from dosadi_tui.ui.widgets.rows import Rows
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR
from sim.core.text import plural

_LIVELY_UP_TO_SPEED = 0.5
"""In days a second. Any faster and the sky and the windows would flicker."""
_SECONDS_LIVELY, SECONDS_STEADY = 0.2, 1.5
_TITLE_WIDTH = 17
_KEY_INSIDE_FROM_HEIGHT = 15
_LIVELY_UP_TO_POPULATION = 20_000


class MapPane(Pane):
    def __init__(self, monitor: Monitor, *, number: int = 0) -> None:
        super().__init__("Colony", number=number, id="map")
        self._monitor, self._frame = monitor, monitor.frame
        self.cursor = CrewAddress(0, 1)
        self._colony: ColonyMap | None = None
        self._about: tuple[CrewAddress, tuple[Line, ...]] = self.cursor, ()
        self._picture: picture.Picture | None = None
        self._pictured: object = None
        """What the picture was drawn from."""
        self._stale, self._urgent = asyncio.Event(), asyncio.Event()

    def on_mount(self) -> None:
        self.run_worker(self._keep_fetching())

    def on_resize(self) -> None:
        self.fetch_now()

    def fetch_now(self) -> None:
        self._stale.set()
        self._urgent.set()

    def show(self, frame: Frame) -> None:
        before, self._frame = self._frame, frame
        self._stale.set()
        if frame.pace.paused or _switches(frame) != _switches(before):
            self._urgent.set()
        if self._lively and frame.forecasts != before.forecasts:
            self.redraw()  # Or their countdowns would trail the list's until the next picture.

    @property
    def _lively(self) -> bool:
        pace = self._frame.pace
        return pace.paused or min(pace.speed, pace.achieved or pace.speed) <= _LIVELY_UP_TO_SPEED

    async def _keep_fetching(self) -> None:
        while await self._stale.wait():
            self._stale.clear()
            self._urgent.clear()
            if not (self.size.width and self.display and self.screen.is_current):
                continue
            with telling_refusals(self._monitor):
                request = GetMap(self.size.width - 2, self.cursor)
                self._take(await self._monitor.call(request), request.selected)
            quick = self._lively and self._frame.population <= _LIVELY_UP_TO_POPULATION
            timer = asyncio.get_running_loop().call_later(
                _SECONDS_LIVELY if quick else SECONDS_STEADY, self._urgent.set
            )
            await self._urgent.wait()
            timer.cancel()

    def _take(self, colony: ColonyMap, about: CrewAddress) -> None:
        first, self._colony, self._about = not self._colony, colony, (about, colony.about)
        district, number = self.cursor
        self.cursor = CrewAddress(district, min(number, colony.districts[district].crews))
        self.redraw()
        if first:
            self.post_message(Rows.Selected())

    @property
    def link(self) -> Link | None:
        if not self._colony:
            return None
        work = self._colony.districts[self.cursor.district].work
        return Link("crew", f"crew:{work}:{self.cursor.number}")

    def _hour(self) -> int | None:
        return self._frame.tick % TICKS_PER_DAY // TICKS_PER_HOUR if self._lively else None

    def body(self, width: int, height: int) -> list[Line]:
        if not (colony := self._colony):
            return []
        key_inside = [line(" ", self._marks())] if height >= _KEY_INSIDE_FROM_HEIGHT else []
        height -= len(key_inside)
        frame = self._frame
        scene = picture.Scene(self._hour(), frame.forecasts or (), frame.lockdown.active)
        source = colony._replace(about=()), scene, width, height
        if not self._picture or source != self._pictured:
            self._picture, self._pictured = picture.Picture(colony, scene, width, height), source
        return self._picture.lines(self.cursor if self.active else None) + key_inside

    def frame_tone(self) -> str:
        return "bad" if self._frame.lockdown.active else super().frame_tone()

    def status(self) -> Line:
        if not (self._colony and self._picture):
            return ()
        hour, left = self._hour(), self._frame.checks_left
        scale = f"■ is {plural(self._picture.layout.scale, 'colonist')}"
        if self._colony.per_tower > 1:
            scale += f", a tower {self._colony.per_tower:,} crews"
        parts = [line(Span(scale, "dim"))]
        if left is not None:
            key = Span(self.host.key_for("inspect"), "accent strong", "inspect")
            checks = Span(f" inspects: {plural(left, 'check')} left", "dim", "inspect")
            parts.append(line(key, checks))
        if hour is not None:
            parts.append(line(Span("day" if hour in picture.DAYLIGHT else "night", "dim")))
        return _as_many_as_fit(parts, self.size.width - _TITLE_WIDTH)

    def _marks(self) -> Line:
        checks = {} if self._frame.checks_left is None else picture.CHECKS
        return _key({"trouble": picture.TROUBLE, "handed on": Span("╭▼", "accent"), **checks})

    def notes(self) -> tuple[Line, Line]:
        people = _key(picture.PEOPLE)
        if not (self._colony and self.active):
            key_inside = self.size.height - 2 >= _KEY_INSIDE_FROM_HEIGHT
            return people, () if key_inside else self._marks()
        name = f"{self._colony.districts[self.cursor.district].label} {self.cursor.number}"
        about = self._about[1] if self._about[0] == self.cursor else ()
        return _as_many_as_fit([line(Span(name, "strong")), *about], self.size.width - 6), people

    def explain(self) -> list[Entry]:
        key = self.host.key_for
        signs = facts(
            ("■ □ · ×", "Working; queuing; asleep or eating; stopped. People sleep in shifts"),
            ("□□□", "Under a name: who is served there (dim), and who waits behind them"),
            ("▲", "The crew's latest report flags strain or queues"),
            ("╭──▼", "Work handed on in the last day: heavy between districts, dim after 4 hours"),
            (
                "? ✓ !",
                "Being checked; found sound; found spoilt. It can be wrong, and dims in a day",
            ),
            ("╰──↑", "Workers who have just been moved"),
            ("» Ada", "A councillor's forecast for that work"),
            ("≡", "A quarantine. It has gaps until it is in force"),
            ("░ L", f"Only after {key('true_strain')}: spoilt work, and a supervisor who has lied"),
        )
        moving = facts(
            ("← →", "A tower; or click one"),
            (f"{key('up')} {key('down')}", "A crew"),
            (f"{key('page_up')} {key('page_down')}", "A kind of work"),
            (key("next_unread"), "The next tower with a mark"),
            (key("filter"), "A crew, by its name or its supervisor's"),
        )
        return [
            entry(
                "Each tower is a crew, or several in a large colony. Its windows are its people."
            ),
            *section("Signs", signs),
            *section("Moving the cursor", moving),
        ]

    def own_key(self, key: str) -> bool:
        """While it has the focus, left and right move its cursor, and only tab leaves it."""
        if mine := key in ("left", "right") and self.active and bool(self._colony):
            self._step_tower(1 if key == "right" else -1)
        return mine

    def handlers(self) -> Handlers:
        if not (self._colony and (link := self.link)):
            return {}
        last = len(self._colony.districts) - 1
        return {
            actions.OPEN: partial(self._monitor.open, link),
            actions.UP: partial(self._step_crew, -1),
            actions.DOWN: partial(self._step_crew, 1),
            actions.PAGE_UP: partial(self.select, max(0, self.cursor.district - 1), 1),
            actions.PAGE_DOWN: partial(self.select, min(last, self.cursor.district + 1), 1),
            actions.FIRST: partial(self.select, 0, 1),
            actions.LAST: partial(self.select, last, self._colony.districts[last].crews),
            actions.NEXT_UNREAD: partial(self._step_tower, 1, marked=True),
            actions.FILTER: self._find,
        }

    def select(self, district: int, number: int) -> None:
        self.cursor = CrewAddress(district, number)
        self.redraw()
        self.fetch_now()
        self.post_message(Rows.Selected())

    def _step_crew(self, by: int) -> None:
        assert self._colony
        districts, (at, number) = self._colony.districts, self.cursor
        if 1 <= number + by <= districts[at].crews:
            self.select(at, number + by)
        elif 0 <= at + by < len(districts):
            self.select(at + by, 1 if by > 0 else districts[at + by].crews)

    def _step_tower(self, by: int, *, marked: bool = False) -> None:
        """From the last tower it goes round to the first."""
        assert self._colony
        districts, (at, number) = self._colony.districts, self.cursor
        towers = [(place, tower) for place, each in enumerate(districts) for tower in each.towers]
        here = towers.index((at, districts[at].towers[districts[at].tower_of(number)]))
        for step in range(1, len(towers) + 1):
            place, tower = towers[(here + by * step) % len(towers)]
            gives = any(
                arc.giver.district == place and tower.first <= arc.giver.number <= tower.last
                for arc in self._colony.handoffs
            )
            if not marked or gives or tower.trouble or tower.check or tower.hidden:
                self.select(place, tower.notable)
                return

    async def _find(self) -> None:
        """Where towers are shared, only the cursor's work is listed, to keep the search quick."""
        assert self._colony
        works = [each.work for each in self._colony.districts]
        within = Link("work", works[self.cursor.district]) if self._colony.per_tower > 1 else None
        if crew := await self._monitor.ask(crew_choices(self._monitor, "Go to", within)):
            _, work, number = crew.key.split(":")
            self.select(works.index(work), int(number))

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        if y == 0 and double:
            self.host.perform("map")
        elif y and self._picture and (crew := self._picture.layout.crew_at(x - 1)):
            self.select(*crew)
            if double and self.link:
                self._monitor.open(self.link)


def _switches(frame: Frame) -> object:
    """What must show at once, at any speed."""
    stopped = [(row.stopped, row.quarantined) for row in frame.staffing]
    return (
        frame.generation,
        frame.reveals,
        frame.lockdown.active,
        frame.lockdown.quarantined,
        stopped,
    )


def _as_many_as_fit(parts: list[Line], room: int) -> Line:
    while parts[1:] and width_of(join(parts)) > room:
        parts.pop()
    return join(parts)


def _key(glyphs: dict[str, Span]) -> Line:
    return join([line(glyph, Span(f" {word}", "dim")) for word, glyph in glyphs.items()], "  ")
