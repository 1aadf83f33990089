import pytest
from pytest import approx

from sim.core.errors import InputError
from sim.council import competitive_score
from sim.council.competition import cull_if_due, ranking, sets_of, settle_round
from tests.council.support import council_of, graves, pass_days, perform_at


def arena(**rules):
    return council_of(settings={"council.mode": "competitive", "council.competitive": rules})


def play(council, winner):
    ballots = dict.fromkeys(council.councillors, (winner, 1.0))
    vote = settle_round(council, "?", sets_of(council), ballots)
    return vote, cull_if_due(council, vote)


@pytest.mark.parametrize(
    ("wins", "rounds", "recent", "streak", "score"),
    [
        (6, 10, 6, 2, 36 + 18 + 6),
        (0, 0, 0, 0, 5),
        (30, 30, 10, 30, 100),
        (0, 30, 0, -30, 0),
        (2, 2, 2, 2, 60 + 6 + 6),
    ],
)
def test_the_score(wins, rounds, recent, streak, score):
    found = competitive_score(wins=wins, rounds=rounds, recent_wins=recent, streak=streak)
    assert found == approx(score)


def test_sets_follow_the_templates():
    sets = [(s.id, *(m.specialization for m in s.members)) for s in sets_of(arena(num_sets=4))]
    assert sets == [
        ("set_1", "architecture", "coding"),
        ("set_2", "review", "coding"),
        ("set_3", "coding", "coding"),
        ("set_4", "architecture", "coding"),
    ]


def test_nobody_votes_for_their_own_set():
    council = arena()
    vote, _ = play(council, "set_1")
    assert [b.councillor_id for b in vote.ballots] == [c.id for c in council.councillors[2:]]


def test_a_tied_round_goes_to_the_better_performers():
    council = arena()
    _, second, third = sets_of(council)
    perform_at(third.employee, 0.8)
    ballots = {council.councillors[0]: ("set_2", 1), council.councillors[1]: ("set_3", 1)}
    vote = settle_round(council, "?", sets_of(council), ballots | {second.employee: ("set_1", 0.1)})
    assert (vote.outcome, vote.winner) == ("tie", "set_3")


def test_the_leaderboard_and_the_cull():
    council = arena()
    before = list(council.councillors)
    for winner in ["set_3"] + ["set_2"] * 3 + ["set_1"] * 5:
        assert play(council, winner)[1] == []
    board = [(e["rank"], e["set_id"], e["competitive_score"]) for e in council.get_leaderboard()]
    assert board[::2] == [
        (1, "set_1", approx(60 * 5 / 9 + 15 + 7.5)),
        (3, "set_2", approx(60 * 3 / 9 + 9 + 2.5)),
        (5, "set_3", approx(60 * 1 / 9 + 3 + 1)),
    ]

    assert play(council, "set_1")[1] == before[3:]
    assert council.councillors[:3] == before[:3]
    assert [(c.seat, c.status, c.specialization) for c in council.councillors[3:]] == [
        (seat, "probation", "coding") for seat in (3, 4, 5)
    ]
    assert [(g.wins, g.losses, len(g.vote_history)) for g in graves(council)] == [
        (3, 7, 10),
        (1, 9, 10),
        (1, 9, 10),
    ]
    assert before[0].happiness == 80 - 3 * 8 + 3 * 2


def test_only_the_last_ten_rounds_are_recent():
    council = arena(rounds_before_evaluation=100)
    for winner in ["set_1"] * 10 + ["set_2"] * 15:
        play(council, winner)
    scores = {entry["set_id"]: entry["competitive_score"] for entry in council.get_leaderboard()}
    assert scores == approx({"set_1": 24, "set_2": 36 + 30 + 10, "set_3": 0})


def test_a_tie_in_the_cull_goes_against_performance_and_then_the_newer():
    council = arena()
    council.fire(council.councillors[1])
    perform_at(council.councillors[0], 0.6)
    assert [councillor.seat for councillor in ranking(council)] == [2, 3, 4, 5, 1, 0]


def test_only_the_cull_removes_anyone():
    rules = {"council.mode": "competitive", "happiness.effects.leave_risk.probability": 1}
    council = council_of(settings=rules | {"council.spawning.initial_happiness": 0})
    before = list(council.councillors)
    perform_at(before[0], 0.1)
    pass_days(council, 45)
    assert council.councillors == before
    with pytest.raises(InputError, match="no free seat"):
        council.hire()


def test_a_standard_council_has_no_leaderboard():
    assert council_of((0.8, 50)).get_leaderboard() == []
