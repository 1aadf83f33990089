from sim.policy import Election, Preference


def election(*blocs, options="abc", approving=2):
    """Each bloc is a weight and a ranking, such as `(3, "bca")`."""
    ballots = [
        Preference(f"Voter {number}", weight, 1.0, tuple(ranking), tuple(ranking[:approving]))
        for number, (weight, ranking) in enumerate(blocs)
    ]
    return Election(tuple(options), tuple(ballots))
