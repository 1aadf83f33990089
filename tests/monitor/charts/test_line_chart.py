import math
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dosadi_tui.monitor.charts.axes import Days, scale_for
from dosadi_tui.monitor.charts.line_chart import LEAST_HEIGHT, LEAST_WIDTH, plot
from dosadi_tui.text.curves import Curve, Moment, figure
from dosadi_tui.text.spans import plain, width_of

UNITS = st.sampled_from(["share", "people", "times", "happiness", "halts", "weight"])
VALUES = st.lists(st.floats(0, 1e6) | st.sampled_from([math.nan, math.inf, 0, 1]), max_size=30)


def curve(values, unit="share", letter="a"):
    days = tuple(range(len(values)))
    return Curve(letter, "Name", unit, days, tuple(values), letter=letter)


def drawn(curves, moments=(), size=(30, 8), **options):
    lines, days = plot(curves, moments, (0, 10), size, dots=False, **options)
    return list(map(plain, lines)), days


def test_a_rising_share_runs_from_corner_to_corner():
    lines, days = drawn([curve([day / 10 for day in range(11)])])
    legend, top, _, middle, _, bottom, _, labels = lines
    assert legend.split() == ["a━", "Name", "100%"]
    assert [row[:5].strip() for row in (top, middle, bottom)] == ["100%", "50%", "0%"]
    assert bottom[days.track[0]] == top[days.track[-1]] == middle[days.track[10]] == "a"
    assert labels.split() == ["d0", "d5", "d10"]


@pytest.mark.parametrize(
    ("low", "high", "unit"),
    [(48, 72, "happiness"), (0.002, 0.009, "small share"), (0.9, 1, "share")],
)
@pytest.mark.parametrize("rows", [4, 5, 9])
def test_a_change_takes_a_good_part_of_the_height(low, high, unit, rows):
    scale = scale_for([low, high], unit, rows)
    assert high - low >= 0.45 * (scale.high - scale.low)


def test_a_day_without_a_value_is_a_gap_and_not_a_zero():
    lines, days = drawn([curve([1, 1, 1, 1, math.nan, math.nan, math.nan, 1, 1, 1, 1])], cursor=5)
    assert "–" in lines[0]
    assert [line[days.track[days.cell(5)]] for line in lines[1:-2]] == ["┃"] * 5


def test_shocks_and_lockdowns_are_marked_on_their_days():
    moments = [Moment("shock", 0, 0), Moment("lockdown", 8, 10), Moment("shock", 11, 11)]
    lines, days = drawn([curve([0] * 11)], moments)
    axis = lines[-2][days.track.start :]
    assert (axis.index("▲"), axis.count("▲")) == (0, 1)
    assert axis.index("■") == pytest.approx(0.8 * len(days.track), abs=1)
    assert axis.endswith("■")
    assert lines[1].rstrip().endswith("░")


def test_curves_share_a_chart_only_with_their_own_unit():
    curves = [curve([0, 1]), curve([40, 80], "people", "b"), curve([1, 0], letter="c")]
    legends = [line.split()[::3] for line in drawn(curves, size=(40, 14))[0] if "━" in line]
    assert legends == [["a━", "c━"], ["b━"]]


@pytest.mark.parametrize(
    ("value", "unit", "options", "text"),
    [
        (0.126, "share", {}, "13%"),
        (12345, "people", {}, "12,345"),
        (1.8, "times", {}, "1.80×"),
        (0.0123, "share", {"signed": True, "fine": True}, "+1.2%"),
        (-0.0001, "share", {"signed": True, "fine": True}, "0.0%"),
        (math.nan, "share", {}, "–"),
    ],
)
def test_figures(value, unit, options, text):
    assert figure(value, unit, **options) == text


@settings(derandomize=True, deadline=None, database=None)
@given(VALUES, UNITS, st.integers(1, 60))
def test_a_scale_holds_every_value_and_its_labels_are_exact_and_even(values, unit, rows):
    scale = scale_for(values, unit, rows)
    assert all(0 <= scale.dot(value) < 4 * rows for value in values if math.isfinite(value))
    ticks = scale.ticks()
    assert all(scale.dot(value) // 4 == row for row, value in ticks.items())
    assert len({a - b for a, b in pairwise(ticks)}) <= 1
    assert len({figure(value, unit) for value in ticks.values()}) == len(ticks)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.lists(st.builds(curve, VALUES, UNITS), min_size=1, max_size=6),
    st.integers(LEAST_WIDTH, 90),
    st.integers(LEAST_HEIGHT, 30),
    st.integers(0, 10),
)
def test_a_plot_fills_its_room_and_no_more(curves, width, height, cursor):
    lines, _ = plot(curves, [Moment("lockdown", 2, 40)], (0, 10), (width, height), cursor=cursor)
    assert len(lines) == height
    assert all(width_of(line) <= width for line in lines if "━" not in plain(line))


def test_a_click_on_a_days_column_reads_that_day():
    days = Days(20, 50, range(6, 70))
    assert [days.day_at(6 + days.cell(day)) for day in range(20, 51)] == list(range(20, 51))
    assert (days.day_at(0), days.day_at(99)) == (20, 50)
