import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dosadi_tui.cli.log_lines import format_entry
from dosadi_tui.watch import tally
from dosadi_tui.watch.entries import CountUse, read_entry
from dosadi_tui.watch.incidents import sentence
from dosadi_tui.watch.tally import LogTally


def line(**fields):
    return json.dumps(fields).encode()


def loop(task, count, cap=3):
    return line(event_type="loop_monitored", task_id=task, loop_count=count, max_loops=cap)


@pytest.mark.parametrize(
    "stamp",
    [
        "2025-04-11T21:00:00.000Z",
        "2025-04-11t21:00:00z",
        "2025-04-11 21:00:00",
        "2025-04-11 21:00 UTC",
        "2025-04-11T23:00:00+02:00",
        1744405200,
        1744405200000,
    ],
)
def test_times_with_or_without_a_zone(stamp):
    assert read_entry(line(timestamp=stamp)).time == datetime(2025, 4, 11, 21, tzinfo=UTC)


@pytest.mark.parametrize("stamp", ["soon", "0001-01-01T00:00+05:00", 1e300, True, [], None])
def test_a_bad_time_costs_only_the_time(stamp):
    assert read_entry(line(timestamp=stamp, event_type="x")).moment() == "-"


def test_other_letter_case_and_numbers_as_text():
    entry = read_entry(
        line(Event_Type="LOOP_Exceeded", TASK_ID="Ab", Loop_Count="4", max_loops=3.0)
    )
    assert (entry.kind, entry.risk, entry.subject) == ("loop_exceeded", "high", "Ab")
    assert entry.count == CountUse("loop", 4, 3)
    assert sentence(entry) == "Ab ran away: loop 4 of 3"


def test_a_simulated_event_shows_the_colonys_time():
    entry = read_entry(line(timestamp="2100-01-03T06:00:00Z", tick=270_000))
    assert (entry.moment(), entry.short_moment()) == ("day 2 06:00", "d2 06:00")


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a1-\x1b\n水"),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=3,
)
_KEYS = [
    "timestamp",
    "tick",
    "event_type",
    "risk_level",
    "reason",
    "by",
    "task_id",
    "loop_count",
    "max_loops",
]
_KINDS = st.sampled_from([{}, {"event_type": "loop_exceeded"}, {"event_type": "task_halted"}])


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(_KEYS), _VALUES), _KINDS, st.binary(max_size=20))
def test_any_line_is_either_shown_safely_or_counted_as_skipped(fields, kind, junk):
    whole = line(**{**fields, **kind})
    counter = LogTally()
    counter.take([whole, b"x" + junk])
    assert (counter.events, counter.skipped) == (1, 1)
    entry = read_entry(whole)
    shown = format_entry(entry) + sentence(entry)
    assert min(shown) >= " "
    assert all(0 <= row.nearness <= 1 for row in counter.standings({}))


def test_standings_go_by_the_latest_count_and_the_nearest_cap():
    counter = LogTally()
    depth = line(event_type="delegation_monitored", agent_id="b", delegation_depth=1, max_depth=2)
    counter.take([loop("a", 3), depth, loop("b", 1), loop("c", 9, 10), loop("a", 0)])
    counter.take([loop("a", 3), loop("old", 3)], earlier=True)
    rows = counter.standings(frozenset({"gone"}))
    assert [(row.key, row.nearness) for row in rows] == [
        ("gone", 1),
        ("c", 0.9),
        ("b", 0.5),
        ("a", 0),
    ]


def test_memory_is_bounded_and_no_event_goes_uncounted():
    counter = LogTally()
    for number in range(2500):
        counter.take([loop(f"t{number}", 1), line(event_type=f"type{number}")])
    assert len(counter.fresh_alerts) == tally.KEPT_ALERTS
    assert len(counter.standings({})) == tally.KEPT_SUBJECTS
    assert len(counter.by_type()) == tally.KEPT_TYPES + 1
    assert sum(row.count for row in counter.by_type()) == 5000
