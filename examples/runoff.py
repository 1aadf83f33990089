"""A voting rule, the instant runoff: drop the weakest option and count again, until one is left.

dosadi --rule examples/runoff.py:runoff
dosadi score --rule examples/runoff.py:runoff --rule borda
"""

from sim.policy import Election


def runoff(election: Election) -> str:
    standing = list(election.options)
    while len(standing) > 1:
        support = dict.fromkeys(standing, 0.0)
        for ballot in election.ballots:
            support[min(standing, key=ballot.place_of)] += ballot.strength
        # Of equals the last is dropped, and so holding, which is the first option, survives a tie.
        standing.remove(min(reversed(standing), key=lambda option: support[option]))
    return standing[0]
