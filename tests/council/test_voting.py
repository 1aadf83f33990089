import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from sim.core.errors import InputError
from tests.council.support import NAMES, council_of, moods, peers

YES, NO = ("yes", 1.0), ("no", 1.0)
TWO_COUNCILS = {
    "councils.build": {"specializations": ["coding", "testing", "review", "architecture"]},
    "councils.build.voting.quorum_percentage": 0.6,
    "councils.look.specializations": ["design"],
}


def test_each_ballot_counts_weight_times_confidence():
    council = council_of((0.92, 80), (0.78, 65, "design"), (0.85, 72, "testing"))
    ballots = {"Ada": ("complex", 0.9), "Bob": ("standard", 0.7), "Cy": ("complex", 0.8)}
    vote = council.vote("How?", ballots, specialization="Coding")
    ada, bob, cy = 1.88 * 1.12 * 1.3, 1.67 * 1.06, 1.775 * 1.088
    assert [ballot.weight for ballot in vote.ballots] == approx([ada, bob, cy])
    assert vote.tally == approx({"complex": ada * 0.9 + cy * 0.8, "standard": bob * 0.7})
    assert (vote.question, vote.winner, vote.outcome) == ("How?", "complex", "carried")
    assert moods(council) == [83, 60, 75]


def test_one_sure_voter_beats_two_unsure():
    vote = peers(3).vote("?", {"Ada": ("yes", 0.9), "Bob": ("no", 0.4), "Cy": ("no", 0.4)})
    assert vote.winner == "yes"


def test_a_unanimous_vote_moves_nobody():
    council = peers(2)
    assert not council.vote("?", {"Ada": YES, "Bob": YES}).contested
    assert moods(council) == [50, 50]
    assert (council.state.votes_held, council.state.votes_contested) == (1, 0)


def test_a_tie_keeps_things_as_they_are():
    vote = peers(2).vote("?", {"Ada": YES, "Bob": NO})
    assert (vote.winner, vote.outcome) == ("hold", "tie")


def test_rounding_does_not_break_a_tie():
    ballots = {"Ada": ("yes", 0.1), "Bob": ("yes", 0.2), "Cy": ("no", 0.3)}
    assert peers(3).vote("?", ballots, fallback="wait").winner == "wait"


@pytest.mark.parametrize(
    ("seats", "voters", "quorum", "outcome"),
    [
        (6, 3, None, "carried"),
        (5, 2, None, "no_quorum"),
        (5, 3, 0.6, "carried"),
        (6, 3, 0.6, "no_quorum"),
        (3, 0, 0, "no_quorum"),
    ],
)
def test_quorum(seats, voters, quorum, outcome):
    council = peers(seats, None if quorum is None else {"voting.quorum_percentage": quorum})
    vote = council.vote("?", dict.fromkeys(NAMES[:voters], YES))
    assert (vote.outcome, vote.winner) == (outcome, "yes" if outcome == "carried" else "hold")


def test_a_vote_with_no_quorum_moves_nobody():
    council = peers(5)
    council.vote("?", {"Ada": YES, "Bob": NO})
    assert moods(council) == [50] * 5


@pytest.mark.parametrize(
    ("absence", "outcome"), [("suspend", "carried"), ("grant_vacation", "no_quorum")]
)
def test_the_absent_have_no_vote_and_only_the_suspended_lower_the_quorum(absence, outcome):
    council = peers(3)
    for name in ("Bob", "Cy"):
        getattr(council, absence)(name)
    vote = council.vote("?", {"Ada": YES, "Bob": NO, "Cy": NO})
    assert ([ballot.councillor for ballot in vote.ballots], vote.outcome) == (["Ada"], outcome)


@pytest.mark.parametrize(
    ("councils", "voters", "ballots", "outcome"),
    [
        (["look"], "Ada Eve", 1, "carried"),
        ("Look", "Eve", 1, "carried"),
        (["build"], "Ada Bob Eve Flo", 2, "no_quorum"),
        (["build", "look"], "Ada Bob Cy Dee", 4, "no_quorum"),
        (["build", "look"], "Ada Bob Cy Eve", 4, "carried"),
    ],
)
def test_each_council_needs_its_own_quorum(councils, voters, ballots, outcome):
    council = council_of(*[(0.8, 50)] * 4, *[(0.8, 50, "design")] * 2, settings=TWO_COUNCILS)
    vote = council.vote("?", dict.fromkeys(voters.split(), YES), councils=councils)
    assert (len(vote.ballots), vote.outcome) == (ballots, outcome)


@pytest.mark.parametrize(
    ("ballots", "options", "message"),
    [
        ({"Zed": YES}, {}, "no councillor 'Zed'"),
        ({"Ada": YES, "ada_1": NO}, {}, "two ballots"),
        ({"Ada": "no"}, {}, "Ada's ballot must be a pair"),
        ({"Ada": ("yes", 1.1)}, {}, "Ada's confidence"),
        ({"Ada": ("yes", math.nan)}, {}, "Ada's confidence"),
        ({"Ada": ("yes", "high")}, {}, "Ada's confidence"),
        ({"Ada": YES}, {"specialization": "codng"}, "Did you mean 'coding'"),
        ({"Ada": YES}, {"councils": ["senate"]}, "no council 'senate'"),
    ],
)
def test_a_bad_vote_is_refused_and_leaves_no_trace(ballots, options, message):
    council = peers(2)
    with pytest.raises(InputError, match=message):
        council.vote("?", {"Bob": NO, **ballots}, **options)
    assert (council.get_voting_history(), moods(council)) == ([], [50, 50])


def test_the_history_keeps_the_last_sixty():
    council = peers(1)
    for number in range(70):
        council.vote(str(number), {"Ada": YES})
    assert [vote.question for vote in council.get_voting_history(limit=2)] == ["68", "69"]
    assert [len(council.get_voting_history(n)) for n in (0, -1, 1000)] == [0, 0, 60]


MEMBER = st.tuples(st.floats(0, 1), st.floats(0, 100), st.sampled_from("abc"), st.floats(0, 1))


@settings(max_examples=60)
@given(st.lists(MEMBER, min_size=1, max_size=6))
def test_the_heaviest_option_wins(members):
    council = council_of(*(member[:2] for member in members))
    vote = council.vote("?", {name: m[2:] for name, m in zip(NAMES, members, strict=False)})
    tally = {}
    for performance, happiness, choice, confidence in members:
        weight = (0.5 + 1.5 * performance) * (0.8 + 0.004 * happiness)
        tally[choice] = tally.get(choice, 0) + weight * confidence
    assert vote.tally == approx(tally, abs=1e-9)
    leaders = [choice for choice in tally if tally[choice] > max(tally.values()) - 1e-8]
    assert vote.winner in (leaders if len(leaders) == 1 else [*leaders, "hold"])
