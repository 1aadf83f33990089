"""The detector alone, on a clock of the test's own."""

import json
from itertools import accumulate

import cattrs
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.supervision.surge import SurgeDetector


def test_it_fires_once_when_the_limit_is_passed_and_again_after_a_calm():
    detector = SurgeDetector()
    assert [detector.record(now, 4, 10) for now in range(8)] == [now == 4 for now in range(8)]
    # At 14 the events of 5, 6 and 7 are left, and at 15 two, which is half of the limit.
    assert [detector.ended(now, 4, 10) for now in (14, 15, 16)] == [False, True, False]
    assert [detector.record(30, 4, 10) for _ in range(5)] == [False] * 4 + [True]
    assert detector.since == 30


def test_a_steady_rate_at_the_limit_is_no_surge():
    detector = SurgeDetector()
    assert not any(detector.record(now, 5, 10) for now in range(0, 1000, 2))


def test_a_clock_that_is_set_back_raises_no_false_alarm():
    detector = SurgeDetector()
    assert not any(detector.record(now, 2, 10) for now in (5000, 0, 20, 40, 60))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 40), min_size=1, max_size=300))
def test_the_count_is_true_to_a_sixtieth_of_the_window_and_survives_a_save(gaps):
    detector, times = SurgeDetector(), list(accumulate(gaps))
    for now in times:
        detector.record(now, 20, 600)
    assert sum(now - t < 590 for t in times) <= detector.count(now, 600)
    assert detector.count(now, 600) <= sum(now - t < 600 for t in times)
    assert len(detector.batches) <= 60
    saved = json.dumps(cattrs.unstructure(detector))
    loaded = cattrs.structure(json.loads(saved), SurgeDetector)
    assert json.dumps(cattrs.unstructure(loaded)) == saved
