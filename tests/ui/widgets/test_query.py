import pytest

from dosadi_tui.ui.widgets.query import compile_query

ROWS = {
    "a": ("Water 2 is strained", {"work": "water_handling", "is": "unread", "day": "4"}),
    "b": ("Food 1 has long queues", {"work": "food_processing", "is": "read", "day": "42"}),
    "c": ("See admin_log:12 [b", {"work": "water_handling", "is": "read", "day": "42"}),
}
TERMS = {key: lambda row, key=key: ROWS[row][1][key] for key in ("work", "is", "day")}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("WATER", "a"),
        ("long food", "b"),
        ('"food long"', ""),
        ('"long que', "b"),
        ("work:water", "ac"),
        ("Work:Handling", "ac"),
        ("work:water,food -strained", "bc"),
        ("-work:water", "b"),
        ("is:read", "bc"),
        ("day:4", "a"),
        ("admin_log:12", "c"),
        ("[b", "c"),
        (".*", ""),
    ],
)
def test_a_query_finds(query, found):
    passes = compile_query(query, lambda row: ROWS[row][0], TERMS)
    assert "".join(filter(passes, ROWS)) == found


@pytest.mark.parametrize("query", ["", "  ", "-", "work:", '""'])
def test_a_query_that_is_only_begun_hides_nothing(query):
    assert compile_query(query, str, TERMS) is None
