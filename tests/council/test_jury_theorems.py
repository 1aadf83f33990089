"""The tally against two results of social choice, on independent votes between two options."""

import itertools
import math

import pytest

from sim.council import Council
from sim.settings import load_settings


def council_with(weights):
    """Each weight is `10 × performance`, and nothing else bears on it."""
    founders = [
        {"id": f"j{n}", "name": f"J{n}", "specialization": "coding", "initial_performance": w / 10}
        for n, w in enumerate(weights)
    ]
    settings = {
        "council.councillors": founders,
        "council.spawning.triggers.specialization_gap": False,
        "voting.weights.performance": {"min_coefficient": 0, "scaling_factor": 10},
        "voting.weights.happiness": {"min_modifier": 1, "scaling_factor": 0},
    }
    return Council(load_settings(settings=settings))


def accuracy(competences, weights):
    """The chance of the right verdict, over every way in which the jurors can vote."""
    council, right = council_with(weights), 0.0
    for votes in itertools.product((True, False), repeat=len(competences)):
        ballots = {f"J{n}": ("right" if vote else "wrong", 1.0) for n, vote in enumerate(votes)}
        chance = math.prod(p if vote else 1 - p for p, vote in zip(competences, votes, strict=True))
        right += chance * {"right": 1, "wrong": 0, "hold": 0.5}[council.vote("?", ballots).winner]
    return right


@pytest.mark.parametrize("jurors", [3, 5, 7])
@pytest.mark.parametrize("p", [0.4, 0.6, 0.8])
def test_condorcet_the_majority_is_as_accurate_as_the_binomial_sum(jurors, p):
    majorities = range(jurors // 2 + 1, jurors + 1)
    expected = sum(math.comb(jurors, k) * p**k * (1 - p) ** (jurors - k) for k in majorities)
    assert accuracy([p] * jurors, [1] * jurors) == pytest.approx(expected)


def test_nitzan_and_paroush_no_weights_beat_the_log_odds():
    competences = [0.9, 0.8, 0.7, 0.6, 0.55]
    best = accuracy(competences, [math.log(p / (1 - p)) for p in competences])
    # No rule at all can beat one that takes the likelier side of every pattern of votes.
    likelihoods = [
        math.prod(p if vote else 1 - p for p, vote in zip(competences, votes, strict=True))
        for votes in itertools.product((True, False), repeat=5)
    ]
    assert best == pytest.approx(sum(map(max, likelihoods, reversed(likelihoods))) / 2)
    for rival in ([1] * 5, competences, [1, 0, 0, 0, 0], [0.5 + 1.5 * p for p in competences]):
        assert accuracy(competences, rival) < best
