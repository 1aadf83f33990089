import pytest

from dosadi_tui.text.spans import Span, line, plain
from dosadi_tui.ui.widgets.query import Query

ROWS = {
    "a": ("Water 2 is strained", {"work": "water_handling", "is": "unread", "day": "4"}),
    "b": ("Food 1 has long queues", {"work": "food_processing", "is": "read", "day": "42"}),
    "c": ("See admin_log:12 [b", {"work": "water_handling", "is": "read", "day": "42"}),
}
TERMS = {key: lambda row, key=key: ROWS[row][1][key] for key in ("work", "is", "day")}


def query_of(typed):
    return Query(typed, lambda row: ROWS[row][0], TERMS)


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
        ("day:4-41", "a"),
        ("day:d4..d42", "abc"),
        ("day:>4", "bc"),
        ("day:>=4", "abc"),
        ("day:<42", "a"),
        ("day:5-", "bc"),
        ("day:1-3,42", "bc"),
        ("-day:30-50", "a"),
        ("day:>1 day:<5", "a"),
    ],
)
def test_a_query_finds(query, found):
    assert "".join(filter(query_of(query), ROWS)) == found
    assert not (found and query_of(query).problem(list(ROWS)))


@pytest.mark.parametrize("query", ["", "  ", "-", "work:", '""', "day:>"])
def test_a_query_that_is_only_begun_hides_nothing(query):
    assert not query_of(query)


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("wrok:water", "There is no key 'wrok'. Did you mean 'work'?"),
        ("-wrok:water", "There is no key 'wrok'"),
        ("day:soon", "Cannot read 'soon' as a number. Write day:4, day:30-36 or day:>30"),
        ("day:1-2-3", "Cannot read '1-2-3'"),
        ("day:36-30", "Put the lower number first: day:30-36"),
        ("day>30", "Put a colon after the key: day:>30"),
        ("is:unraed", "Did you mean 'unread'?"),
        ("is:>3", "Choose from: read, unread."),
    ],
)
def test_a_query_that_cannot_be_read_says_why(query, why):
    assert why in query_of(query).problem(list(ROWS))


@pytest.mark.parametrize(("cell", "passes"), [("d31", True), ("▲ 64%", True), ("1,200/9", False)])
def test_a_range_reads_a_cell_as_it_is_shown(cell, passes):
    assert Query("n:30-100", str, {"n": str})(cell) == passes


def test_what_was_matched_is_marked_across_spans_and_a_number_only_in_its_column():
    query, text = query_of("ter day:2 -strained"), line(Span("Wat", "dim"), "er 2 is strained")
    marked = query.highlight(text, "says")
    assert plain(marked) == plain(text)
    assert [span.text for span in marked if span.tone == "match"] == ["t", "er"]
    assert query.highlight(line("d2"), "day") == (Span("d2", "match"),)
