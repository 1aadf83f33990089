"""The four rules, on profiles that were worked out by hand."""

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.policy import Election
from sim.policy.elections import RULES
from tests.policy.support import election

# Where to put Tennessee's capital: Memphis, Nashville, Chattanooga or Knoxville, by nearness.
TENNESSEE = election((42, "mnck"), (26, "nckm"), (15, "cknm"), (17, "kcnm"), options="mnck")


@pytest.mark.parametrize(
    ("rule", "points"),
    [
        ("plurality", (42, 26, 15, 17)),
        ("approval", (42, 42 + 26, 26 + 15 + 17, 15 + 17)),
        ("borda", (3 * 42, 2 * 42 + 3 * 26 + 15 + 17, 42 + 2 * 26 + 3 * 15 + 2 * 17, 26 + 30 + 51)),
        # The worst duels: Memphis against any, Nashville against Memphis, Chattanooga against
        # Nashville, and Knoxville against Chattanooga.
        ("condorcet", (42 - 58, 58 - 42, 32 - 68, 17 - 83)),
    ],
)
def test_tennessee(rule, points):
    assert RULES[rule](TENNESSEE) == dict(zip("mnck", points, strict=True))


def test_in_a_cycle_the_narrowest_loser_leads():
    # a beats b by 6 to 3, b beats c by 7 to 2, and c beats a by 5 to 4.
    cycle = election((4, "abc"), (3, "bca"), (2, "cab"))
    assert RULES["condorcet"](cycle) == {"a": -1, "b": -3, "c": -5}


def test_options_that_are_left_out_share_the_last_place():
    assert RULES["borda"](election((1, "b"))) == {"a": 0, "b": 2, "c": 0}
    assert RULES["condorcet"](election((2, "a"), (1, "bc"))) == {"a": 1, "b": -1, "c": -1}


def test_a_ballot_counts_for_its_weight_times_its_confidence():
    (ballot,) = election((3, "abc")).ballots
    unsure = Election(("a", "b"), (attrs.evolve(ballot, confidence=0.5),))
    assert RULES["plurality"](unsure) == {"a": 1.5, "b": 0}


@pytest.mark.parametrize("rule", RULES)
@given(st.lists(st.tuples(st.integers(1, 4), st.permutations("abc")), max_size=5))
def test_a_weight_of_n_is_n_voters_in_any_order(rule, blocs):
    voters = [(1, ranking) for weight, ranking in reversed(blocs) for _ in range(weight)]
    assert RULES[rule](election(*blocs)) == RULES[rule](election(*voters))
