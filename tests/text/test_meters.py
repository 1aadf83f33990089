import math

from dosadi_tui.text.grades import Limits, grade
from dosadi_tui.text.meters import arrow, chart, meter, sparkline
from dosadi_tui.text.spans import plain
from dosadi_tui.ui.widgets.columns import Column, share_width


def test_a_meter_fills_its_share_and_never_overflows():
    drawn = [plain(meter(share, 4)) for share in (0.5, -1, 9, math.nan)]
    assert drawn == ["■■··", "····", "■■■■", "····"]


def test_a_sparkline_keeps_the_newest_values_and_leaves_a_gap_for_no_news():
    assert plain(sparkline([1, 1, 0, math.nan, 1], 3)) == "▁ ▇"
    assert plain(sparkline([1], 3)) == "  ▇"
    assert plain(sparkline([], 2)) == "  "


def test_a_chart_stacks_its_rows():
    assert [plain(row) for row in chart([0, 7 / 15, 1], 3, 2)] == ["  █", "▁██"]


def test_a_grade_knows_which_way_is_worse():
    assert [grade(value, Limits(0.3, 0.5)) for value in (0.3, 0.31, 0.51)] == [
        "good",
        "warn",
        "bad",
    ]
    assert [grade(value, Limits(40, 20)) for value in (50, 30, 10)] == ["good", "warn", "bad"]


def test_an_arrow_ignores_small_changes():
    assert [arrow(change, 0.1).text for change in (0.2, 0.05, -0.2, math.nan)] == list("▲ ▼ ")


def test_columns_leave_in_order_and_a_number_is_never_narrowed():
    columns = [
        Column("Name", str, least=4),
        Column("Extra", str, drop=1),
        Column("Number", str),
    ]
    assert share_width(columns, [10, 5, 7], 24) == ({0: 10, 1: 5, 2: 7}, 1)
    assert share_width(columns, [10, 5, 7], 18) == ({0: 4, 1: 5, 2: 7}, 1)
    assert share_width(columns, [10, 5, 7], 17) == ({0: 9, 2: 7}, 1)
    for width in range(60):
        widths, gap = share_width(columns, [10, 5, 7], width)
        assert sum(widths.values()) + gap * (len(widths) - 1) <= width
        assert widths.get(2, 7) == 7
