"""The clock, the schedule, the random streams and text."""

from sim.core import clock
from sim.core.errors import quote, suggest
from sim.core.schedule import Schedule
from sim.core.streams import Streams
from sim.core.text import plural, printable


def test_a_day_has_120_000_ticks():
    assert [clock.when(tick) for tick in (0, 119_999, 120_000, 42 * 120_000 + 72_500)] == [
        *("day 0 00:00", "day 0 23:59", "day 1 00:00", "day 42 14:30")
    ]
    assert clock.timestamp(clock.moment(120_001)) == "2100-01-02T00:00:00.720Z"


def test_entries_of_one_tick_keep_their_order():
    schedule = Schedule()
    for tick, kind in ((5, "z"), (5, "a"), (1, "m")):
        schedule.add(tick, kind)
    assert [schedule.pop()[0] for _ in range(3)] == ["m", "z", "a"]


def test_one_stream_never_disturbs_another():
    busy, quiet = Streams(7), Streams(7)
    first = busy["votes"].random()
    assert busy["shocks"].random() == quiet["shocks"].random() != first


def test_streams_go_on_after_a_dump_and_restart_after_a_reseed():
    original, copy = Streams(7), Streams(0)
    held = original["votes"]
    held.random()
    copy.restore(original.dump())
    assert copy["votes"].random() == held.random()
    original.reseed(8)
    assert held.random() == Streams(8)["votes"].random()


def test_outside_text_is_made_safe_and_short():
    assert printable("a\x1b[2J\tb\u202e李") == "a�[2J b�李"
    assert printable("abcdef", 4) == "abc…"
    assert len(quote("x" * 10**6)) < 70
    assert quote(10**5000) == "a huge number"


def test_a_suggestion_is_the_nearest_or_else_the_choices():
    choices = ["drought", "arena"]
    assert suggest("Drout", choices) == suggest("dr", choices) == "Did you mean 'drought'?"
    assert suggest("xyz", choices) == "Choose from: drought, arena."


def test_only_one_of_anything_is_singular():
    counts = [0, 1, 1.0, 1.5, 2, 1_000_000]
    expected = ["0 days", "1 day", "1 day", "1.5 days", "2 days", "1,000,000 days"]
    assert [plural(count, "day") for count in counts] == expected
