from typing import NamedTuple

from hypothesis import given, settings
from hypothesis import strategies as st

from dosadi_tui.ui.widgets.listing import Listing


class Row(NamedTuple):
    key: str


def feed(oldest, newest):
    return [Row(str(number)) for number in range(newest, oldest - 1, -1)]


def listing_of(rows, *, height=5, is_feed=True):
    listing = Listing(feed=is_feed)
    listing.resize(height)
    listing.replace(rows)
    return listing


def test_a_feed_follows_the_newest_row_until_the_reader_moves():
    listing = listing_of(feed(1, 20))
    listing.replace(feed(1, 23))
    assert (listing.selected, listing.fresh) == (Row("23"), 0)

    listing.move_to(2)
    listing.replace(feed(1, 30))
    assert (listing.selected, listing.fresh) == (Row("21"), 7)

    listing.follow()
    assert (listing.selected, listing.fresh) == (Row("30"), 0)


def test_a_full_rolling_buffer_does_not_drift_under_the_reader():
    listing = listing_of(feed(1, 100))
    listing.move_to(40)
    seen = list(listing.visible)
    for arrived in range(1, 50, 7):
        listing.replace(feed(1 + arrived, 100 + arrived))
        assert list(listing.visible) == seen
        assert listing.selected == Row("60")


def test_rows_that_age_out_in_view_do_not_move_the_others():
    listing = listing_of(feed(1, 100))
    listing.move_to(99)
    listing.move_to(96)
    listing.replace(feed(3, 102))
    assert list(listing.visible) == feed(3, 5)
    assert listing.selected == Row("4")


def test_the_cursor_goes_to_the_oldest_row_when_its_own_ages_out():
    listing = listing_of(feed(1, 100))
    listing.move_to(99)
    listing.replace(feed(50, 149))
    assert listing.selected == Row("50")
    assert listing.selected in listing.visible


def test_a_reader_who_scrolled_away_from_the_cursor_is_not_pulled_back():
    listing = listing_of(feed(1, 100))
    listing.scroll(30)
    seen = list(listing.visible)
    listing.replace(feed(1, 110))
    assert list(listing.visible) == seen


def test_the_selection_follows_a_record_that_moves_and_stays_near_one_that_leaves():
    listing = listing_of(list(map(Row, "abcd")), is_feed=False)
    listing.move_to(1)
    listing.replace(list(map(Row, "dcba")))
    assert listing.selected == Row("b")
    listing.replace(list(map(Row, "dca")))
    assert listing.selected == Row("a")


STEPS = st.one_of(
    st.tuples(st.just("replace"), st.lists(st.integers(0, 30), unique=True)),
    st.tuples(st.sampled_from(["move_to", "scroll", "resize"]), st.integers(-5, 40)),
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.booleans(), st.lists(STEPS, max_size=12))
def test_whatever_happens_a_list_with_rows_shows_some_and_has_one_selected(is_feed, steps):
    listing = Listing(feed=is_feed)
    for name, value in steps:
        before, following = listing.selected, listing.following
        getattr(listing, name)([Row(str(n)) for n in value] if name == "replace" else value)
        assert bool(listing.visible) == bool(listing.rows) == (listing.selected is not None)
        if name == "replace" and before in listing.rows and not following:
            assert listing.selected == before


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, 6), st.lists(STEPS, max_size=12))
def test_pinned_rows_stay_in_view_and_the_cursor_reaches_every_row(pinned, steps):
    listing = Listing(feed=True)
    for name, value in steps:
        if name == "replace":
            listing.replace([Row(str(n)) for n in value], pinned=min(pinned, len(value)))
        else:
            getattr(listing, name)(value)
        held = min(pinned, len(listing.rows), listing.height * 3 // 4)
        assert listing.visible[:held] == list(listing.rows[:held])
        assert len(set(listing.window)) == len(listing.window) <= listing.height
        if name == "move_to" and listing.rows:
            assert listing.selected in listing.visible
