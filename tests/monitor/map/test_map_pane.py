"""The map's picture and its cursor, on made-up colonies."""

import math
import random

import attrs

from dosadi_tui.monitor.map.picture import Picture, Scene
from dosadi_tui.monitor.map.screen import MapScreen
from dosadi_tui.protocol.commands import CrewRow, ListCrews
from dosadi_tui.protocol.frames import Pace
from dosadi_tui.protocol.map import ColonyMap, CrewAddress, GetMap, Tower
from dosadi_tui.text.spans import plain, width_of
from dosadi_tui.ui.terminal import CONSOLE_GLYPHS
from sim.commands import Inspect, Quarantine
from tests.monitor.samples import FRAME, MAP, WARNING, later, monitor
from tests.ui.driving import asynchronous, press, screen_text, until

VAST = ColonyMap(
    tuple(
        district._replace(
            staff=18_000,
            towers=tuple(Tower(n + 1, n + 500, (4000, 0, 2000, 0), n + 7) for n in (0, 500, 1000)),
        )
        for district in MAP.districts
    )
)


def drawn(colony, width=118, height=10, cursor=None, hour=None, **scene):
    picture = Picture(colony, Scene(hour, **scene), width, height)
    return picture.lines(cursor), picture.layout


def text_of(colony, **scene):
    return "\n".join(map(plain, drawn(colony, **scene)[0]))


def crews(request):
    named = [request.about.id if request.about.kind == "crew" else f"crew:{request.about.id}:1234"]
    return tuple(CrewRow(key, key, "Ilse Varo", (), ()) for key in named)


def test_each_glyph_stands_for_as_many_as_the_scale_says():
    still = MAP._replace(moves=())
    working = sum(tower.people[0] for district in MAP.districts for tower in district.towers)
    assert (text_of(still).count("■"), drawn(still)[1].scale) == (working, 1)
    assert drawn(VAST)[1].scale == 6000 / 12
    assert text_of(VAST).count("■") == 18 * 4000 / 500


def test_it_fills_any_room_exactly_in_glyphs_that_the_console_has():
    rng, wide = random.Random(1), WARNING._replace(signs=(WARNING.signs[0]._replace(text="水 ▼"),))
    for _ in range(150):
        width, height = rng.randint(1, 250), rng.randint(1, 50)
        scene = {"hour": rng.randrange(24), "locked": rng.random() < 0.2, "forecasts": [wide]}
        lines, _ = drawn(rng.choice([MAP, VAST]), width, height, cursor=CrewAddress(0, 9), **scene)
        assert [width_of(each) for each in lines] == [width] * height
        assert "".join(map(plain, lines)).translate(CONSOLE_GLYPHS).encode("cp437")


def test_a_handoff_runs_from_over_its_giver_to_over_its_taker():
    lines = text_of(MAP).splitlines()
    at = next(y for y, each in enumerate(lines) if "╭" in each)
    wire, roofs = lines[at], lines[at + 1]
    assert (roofs[wire.index("╭")], roofs[wire.index("▼") - 2]) == ("2", "4")


def test_the_cursor_marks_one_tower_and_leaves_no_trace_as_it_moves():
    def marked(lines):
        return [span.text for spans in lines for span in spans if span.tone == "chip"]

    picture = Picture(MAP, Scene(12), 118, 10)
    assert marked(picture.lines(CrewAddress(0, 2))) == ["2"]
    assert marked(picture.lines(CrewAddress(1, 3))) == ["3"]
    assert marked(picture.lines()) == []


def test_the_sun_and_the_moon_keep_their_hours():
    shown = [("☼" in text_of(MAP, hour=h), "☾" in text_of(MAP, hour=h)) for h in (5, 6, 17, 18)]
    assert shown == [(False, True), (True, False), (True, False), (False, True)]


@asynchronous
async def test_keys_and_clicks_choose_a_crew_and_its_actions_work_from_there():
    app = monitor(answers={ListCrews: crews})
    async with app.run_test(size=(120, 36)) as pilot:
        await until(pilot, "■ is 1 colonist · @ inspects: 3 checks left")
        await press(pilot, "6", "right", "pagedown", "j", "@")
        await until(pilot, lambda: app.worker.given(Inspect) == [Inspect("crew:food_processing:2")])
        await press(pilot, "%")
        await until(pilot, lambda: app.worker.given(Quarantine) == [Quarantine("food_processing")])
        y, row = next(
            each for each in enumerate(screen_text(app).splitlines()) if "Suits 32" in each[1]
        )
        await pilot.click(offset=(row.index("Suits") + 4, y - 1))
        await press(pilot, "enter")
        await until(pilot, "About crew:suit_inspection:2")


@asynchronous
async def test_a_small_terminal_has_it_as_a_screen_where_any_crew_of_thousands_can_be_reached():
    app = monitor(answers={GetMap: VAST, ListCrews: crews})
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, "Staffing")
        assert not app.worker.asked(GetMap)
        await press(pilot, "6")
        await until(pilot, "a tower 500 crews")
        assert isinstance(app.screen, MapScreen)
        await press(pilot, "right", "j")
        await until(pilot, "Water 508")
        await press(pilot, "pagedown", "pagedown", "/")
        await until(pilot, "Ilse Varo")
        await press(pilot, "enter")
        await until(pilot, "Climate 1234")


@asynchronous
async def test_at_top_speed_it_holds_still_but_shows_a_lockdown_at_once():
    racing = Pace(speed=math.inf)
    app = monitor(attrs.evolve(FRAME, pace=racing))
    async with app.run_test(size=(120, 36)) as pilot:
        await until(pilot, "Water 48")
        await pilot.pause(0.1)
        asked = len(app.worker.asked(GetMap))
        for hour in range(8):
            await app.show(later(pace=racing, tick=FRAME.tick + hour * 15_000))
        assert len(app.worker.asked(GetMap)) <= asked + 1
        assert not {"☼", "☾"} & set(screen_text(app))
        await app.show(later(pace=racing, lockdown=attrs.evolve(FRAME.lockdown, active=True)))
        await until(pilot, "everything has stopped")


@asynchronous
async def test_on_a_crews_report_the_footer_offers_an_inspection_and_counts_the_checks():
    app = monitor(answers={ListCrews: (CrewRow("crew:1", "Water 1", "Ilse Varo", (), ()),)})
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, "Staffing")
        assert "Inspect" not in screen_text(app)
        await press(pilot, "3", "@")
        await until(pilot, lambda: app.worker.given(Inspect) == [Inspect("crew:1")])
        await app.show(later(checks_left=2))
        await until(pilot, "@ Inspect (2 left)")


@asynchronous
async def test_a_forecast_is_on_the_smallest_dashboard_and_enter_opens_it():
    async with monitor().run_test(size=(80, 24)) as pilot:
        await until(pilot, "Ada warns: Climate, in 2 days")
        await press(pilot, "7", "enter")
        await until(pilot, "About event:7")


@asynchronous
async def test_the_focus_leaves_a_map_that_the_terminal_has_become_too_small_for():
    app = monitor()
    async with app.run_test(size=(120, 36)) as pilot:
        await press(pilot, "6", "z")
        await until(pilot, "Water 1")
        await pilot.resize_terminal(100, 30)
        await until(pilot, lambda: app.focused is app.dashboard.staffing)
        await press(pilot, "escape")
        await until(pilot, "Councillors")
        assert "Colony" not in screen_text(app)


@asynchronous
async def test_a_countdown_changes_with_its_frame_and_does_not_wait_for_the_next_picture():
    app = monitor(attrs.evolve(FRAME, pace=Pace(False, 0.25)))
    async with app.run_test(size=(120, 36)) as pilot:
        await until(pilot, "» Ada: in 2 days")
        app.worker.open.clear()
        soon = WARNING._replace(signs=(WARNING.signs[0]._replace(text="» Ada: in 9 h"),))
        app.dashboard.map.show(later(pace=Pace(False, 0.25), forecasts=(soon,)))
        await until(pilot, "» Ada: in 9 h")
