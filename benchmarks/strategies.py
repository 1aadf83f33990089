"""Do the presets do what they claim? Means over ten seeds of a year. Exits 1 if one does not.

python benchmarks/strategies.py
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import mean, stdev

from sim import Simulation
from sim.council.records import Vote

SEEDS = range(1, 11)
COMPETITIVE = {"council.mode": "competitive"}
VARIANTS = {
    "default": {},
    **{
        name: {"preset": name}
        for name in ("high-performance", "stable", "democratic", "specialist")
    },
    "competitive": {"settings": COMPETITIVE},
    "competitive, no cull": {"settings": COMPETITIVE | {"council.competitive.num_to_terminate": 0}},
}
NEWCOMERS_APTITUDE = (0.4 + 0.95) / 2


def unweighted(vote):
    """The options that would have led, had every councillor weighed the same."""
    tally = {
        o: round(sum(b.confidence for b in vote.ballots if b.choice == o), 9) for o in vote.tally
    }
    return [option for option, votes in tally.items() if votes == max(tally.values())]


def measure(seed, options):
    sim, spreads, swung = Simulation.new(seed=seed, **options), [], []

    def on_record(record):
        if isinstance(record, Vote) and (weights := [ballot.weight for ballot in record.ballots]):
            spreads.append(max(weights) - min(weights))
            swung.append(record.outcome == "carried" and record.winner not in unweighted(record))

    sim.attach(on_record)
    founders = mean(councillor.aptitude for councillor in sim.world.council.councillors)
    sim.advance(365)
    days = [day.values for day in sim.history.days]
    return {
        "Fired or quit": days[-1]["turnover"],
        "Quit": sim.world.council.state.quit,
        "Spread of weights": mean(day["weight_spread"] for day in days),
        "Spread on ballots": mean(spreads),
        "Votes swung by weight, %": 100 * mean(swung),
        "Aptitude, founders": founders,
        "Aptitude, last half": mean(day["avg_aptitude"] for day in days[182:]),
    }


def main():
    means = {}
    with ProcessPoolExecutor() as pool:
        for name, options in VARIANTS.items():
            runs = list(pool.map(partial(measure, options=options), SEEDS))
            if not means:
                print(f"| Council | {' | '.join(runs[0])} |\n{'|---' * (len(runs[0]) + 1)}|")
            columns = {key: [run[key] for run in runs] for key in runs[0]}
            means[name] = {key: mean(values) for key, values in columns.items()}
            cells = (f"{mean(v):.2f} ± {stdev(v) / len(v) ** 0.5:.2f}" for v in columns.values())
            print(f"| {name} | {' | '.join(cells)} |", flush=True)

    def above(column, higher, lower):
        return means[higher][column] > means[lower][column]

    selected = means["competitive"]["Aptitude, last half"]
    claims = {
        "high-performance turns over more than stable": above(
            "Fired or quit", "high-performance", "stable"
        ),
        "democratic narrows the weights": above("Spread of weights", "default", "democratic"),
        "specialist widens them on ballots": above("Spread on ballots", "specialist", "default"),
        "competition raises aptitude": above(
            "Aptitude, last half", "competitive", "competitive, no cull"
        )
        and selected > max(NEWCOMERS_APTITUDE, means["competitive"]["Aptitude, founders"]),
    }
    print()
    for claim, holds in claims.items():
        print("holds: " if holds else "FAILS: ", claim)
    sys.exit(not all(claims.values()))


if __name__ == "__main__":
    main()
