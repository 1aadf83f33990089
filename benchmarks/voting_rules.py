"""The four voting rules against the `pref_voting` package, on random weighted profiles.

That package is heavy, and so is no part of the tests:

    pip install pref_voting
    python benchmarks/voting_rules.py

It exits 1 if any set of winners differs.
"""

import math
import random
import sys

from pref_voting.grade_methods import approval
from pref_voting.grade_profiles import GradeProfile
from pref_voting.margin_based_methods import minimax
from pref_voting.profiles import Profile
from pref_voting.scoring_methods import borda, plurality

from sim.policy import Election, Preference
from sim.policy.elections import RULES

PROFILES = 2000
QUARTERS = 4
"""`pref_voting` counts whole voters. So weights and confidences are in quarters here, and a ballot
of ours stands for sixteen times its strength in voters."""


def random_election(chance):
    options = tuple(map(str, range(chance.randint(2, 6))))
    ballots = []
    for voter in range(chance.randint(1, 9)):
        ranking = tuple(chance.sample(options, len(options)))
        weight, confidence = chance.randint(1, 12) / QUARTERS, chance.randint(2, 4) / QUARTERS
        approved = ranking[: chance.randint(1, len(options))]
        ballots.append(Preference(str(voter), weight, confidence, ranking, approved))
    return Election(options, tuple(ballots))


def our_winners(rule, election):
    points = RULES[rule](election)
    return {int(each) for each in points if math.isclose(points[each], max(points.values()))}


def their_winners(election):
    ballots = election.ballots
    voters = [round(ballot.weight * ballot.confidence * QUARTERS**2) for ballot in ballots]
    ranked = Profile([list(map(int, ballot.ranking)) for ballot in ballots], rcounts=voters)
    grades = [{int(o): int(o in ballot.approved) for o in election.options} for ballot in ballots]
    return {
        "plurality": plurality(ranked),
        "approval": approval(GradeProfile(grades, [0, 1], gcounts=voters)),
        "borda": borda(ranked),
        "condorcet": minimax(ranked),
    }


def main():
    chance, agreed = random.Random(1), dict.fromkeys(RULES, 0)
    for _ in range(PROFILES):
        election = random_election(chance)
        for rule, winners in their_winners(election).items():
            agreed[rule] += our_winners(rule, election) == set(winners)
    for rule, count in agreed.items():
        print(f"{rule}: the same winners in {count:,} of {PROFILES:,} profiles")
    return int(min(agreed.values()) < PROFILES)


if __name__ == "__main__":
    sys.exit(main())
