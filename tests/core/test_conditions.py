import contextlib
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.core.conditions import Condition
from sim.core.errors import InputError

READ = {"a": 6, "b": 2.5, "zero": 0}.__getitem__


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("a < 6", False),
        ("a <= 6", True),
        (" A\n>  B ", True),
        ("a / b > 2.3 AND NOT zero", True),
        ("a - b * 2 == 1", True),
        ("(a - b) * 2 != 7", False),
        ("zero or -a < -0.1", True),
        ("2 < b < 2.4", False),
        ("zero == False", True),
        ("a / zero > 5", False),
        ("a", True),
    ],
)
def test_truth(text, truth):
    assert Condition(text).holds(READ) is truth


@pytest.mark.parametrize(
    "text",
    [
        *("", "a <", "a = 1", "a < 50%", "a\0", "a ** 9", "abs(a)", "a.real", "a[0]", "'x' < a"),
        *("a if b else 1", "a in [1]", "(x := 1)", "1j", "lambda: 1"),
        *("a" + " + a" * 100, "-" * 290 + "a", "(" * 250 + "a"),
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="condition"):
        Condition(text)


def test_an_unknown_name_lists_the_valid_ones():
    with pytest.raises(InputError, match=r"'watr'.*Did you mean 'water'\? Valid names: day, water"):
        Condition("day > 1 and watr < 1").check_names(["day", "water"])


def test_the_parser_prints_no_warning():
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert Condition("a > 1and b").holds(READ)
    assert caught == []


def test_threads_that_share_a_condition_keep_their_own_values():
    shared, interval = Condition("a + a + a + a == 4"), sys.getswitchinterval()

    def truths(value):
        return {shared.holds(lambda _: value) for _ in range(2000)}

    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(truths, (1, 2))) == [{True}, {False}]
    finally:
        sys.setswitchinterval(interval)


TOKENS = [*"ab0+-*/<()", "zero", "1e999", ".5", "==", "and", "or", "not", "true", "9" * 90]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(TOKENS), max_size=7))
def test_whatever_parses_evaluates(tokens):
    with contextlib.suppress(InputError):
        assert Condition(" ".join(tokens)).holds(READ) in (True, False)
