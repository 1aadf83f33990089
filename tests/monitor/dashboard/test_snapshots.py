"""Pictures of made-up frames. After an intended change, look, then --snapshot-update."""

import attrs
import pytest

from dosadi_tui.protocol.frames import MilestoneSpan, NewsRow, Pace
from dosadi_tui.protocol.map import ColonyMap, CrewAddress, GetMap, HandoffArc
from dosadi_tui.protocol.saves import ListSaves
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import Span, line
from tests.monitor.samples import (
    CALM,
    COUNCILLORS,
    DAY,
    FRAME,
    LOCKED,
    MAP,
    SAVES,
    STAFFING,
    monitor,
)
from tests.ui.driving import press, until

SMALL, MEDIUM, LARGE = (80, 24), (120, 36), (200, 55)


def after(keys, text):
    async def drive(pilot):
        await press(pilot, *keys)
        await until(pilot, text)

    return drive


def painted(size):
    """The map is fetched after the first paint."""
    return after("", "■ is 1 colonist" if size == MEDIUM else "Staffing")


@pytest.mark.parametrize(
    ("size", "theme"),
    [(SMALL, "dark"), (MEDIUM, "dark"), (MEDIUM, "light"), ((60, 16), "dark")],
    ids=["80x24", "120x36", "120x36-light", "60x16"],
)
def test_the_dashboard(snap_compare, size, theme):
    assert snap_compare(monitor(theme=theme), terminal_size=size, run_before=painted(size))


def test_a_wide_screen_previews_the_selected_row(snap_compare):
    drive = after("2j", "About bob")
    assert snap_compare(monitor(), terminal_size=LARGE, run_before=drive)


@pytest.mark.parametrize("size", [SMALL, MEDIUM], ids=["80x24", "120x36"])
def test_lockdown(snap_compare, size):
    locked = attrs.evolve(LOCKED, outlook=line(Span("✓ The surge has died down", "good strong")))
    idle = tuple(row._replace(stopped=True) for row in STAFFING)
    frame = attrs.evolve(FRAME, lockdown=locked, staffing=idle, pace=Pace(paused=True))
    stopped = [[t._replace(people=(0, 0, 3, sum(t.people) - 3)) for t in d.towers] for d in MAP[0]]
    districts = tuple(
        d._replace(towers=tuple(own), queue=(0, 0)) for d, own in zip(MAP[0], stopped, strict=True)
    )
    app = monitor(frame, answers={GetMap: ColonyMap(districts)})
    assert snap_compare(app, terminal_size=size, run_before=painted(size))


def test_a_quarantine_in_a_surge_with_the_truth_revealed(snap_compare):
    surge = line(Span("▲ The surge goes on: 11 handed on in 12 h, 91% from Food", "bad strong"))
    water, food, *others = STAFFING
    frame = attrs.evolve(
        FRAME,
        lockdown=attrs.evolve(CALM, quarantined="Food", surging=True, outlook=surge),
        staffing=(water, food._replace(stopped=True, quarantined=True, liars=1, spoilt=3), *others),
        milestones=(*FRAME.milestones, MilestoneSpan("quarantine", 40 * DAY, FRAME.tick)),
    )
    drive = after(["v", "3", "j", "enter"], "pads")
    assert snap_compare(monitor(frame), terminal_size=MEDIUM, run_before=drive)


def test_the_map_as_a_screen_with_checks_a_quarantine_and_an_overseer(snap_compare):
    water, food, climate, *others = MAP.districts
    one, two, three, *rest = food.towers
    checked = (
        one._replace(check="sound"),
        two._replace(check="spoilt"),
        three._replace(check="checking"),
    )
    shut = tuple(tower._replace(people=(0, 0, 4, 8)) for tower in climate.towers)
    districts = (
        water,
        food._replace(towers=(*checked, *rest), quarantine_in=3),
        climate._replace(towers=shut, quarantine_in=0, lifts_in=9),
        *others,
    )
    far = HandoffArc(CrewAddress(1, 2), CrewAddress(4, 1), True)
    colony = MAP._replace(districts=districts, handoffs=(*MAP.handoffs, far))
    deed = NewsRow("1", line(Span("d42 11:00 ", "dim"), "inspects Food 3"), Link("crew", "c"))
    frame = attrs.evolve(FRAME, overseer="careful", overseer_deeds=(deed,))
    app, drive = monitor(frame, answers={GetMap: colony}), after("6", "led by")
    assert snap_compare(app, terminal_size=SMALL, run_before=drive)


def test_a_seat_under_a_policy_of_ones_own(snap_compare):
    ada, *others = COUNCILLORS
    members = (ada._replace(seat="llm:small"), *others)
    frame = attrs.evolve(FRAME, councillors=members, governor="steward.py:steward")
    assert snap_compare(monitor(frame), terminal_size=MEDIUM, run_before=painted(MEDIUM))


def test_the_first_start(snap_compare):
    frame = attrs.evolve(
        FRAME,
        description="A new colony. Watch the council move workers",
        tick=0,
        vote=None,
        milestones=(),
        reports=(),
        alerts=(),
    )
    assert snap_compare(monitor(frame), terminal_size=SMALL)


def test_a_filter_being_typed(snap_compare):
    drive = after("3/flag:queue", "13 found")
    assert snap_compare(monitor(), terminal_size=SMALL, run_before=drive)


def test_the_load_dialog(snap_compare):
    drive = after(["ctrl+o"], "damaged")
    assert snap_compare(monitor(answers={ListSaves: SAVES}), terminal_size=SMALL, run_before=drive)
