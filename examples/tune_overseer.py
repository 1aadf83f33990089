"""Search for an overseer's thresholds in Gymnasium, and try the best on seeds that it has not seen.

pip install '.[gym]'    # in a checkout of Dosadi
python examples/tune_overseer.py
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from statistics import fmean

import gymnasium

from sim import Simulation
from sim.gym import OverseerAction

SCENARIO, DAYS = "shift", 30
TRAINING, UNSEEN = range(1, 9), range(101, 117)
FINDINGS, SPREADS = (1, 2), (1, 3, 7)
RUNAWAY_ROUNDS = 6


def act(seen, findings, spread):
    """Stop work on so many spoilt `findings`: everywhere, if it has `spread` to so many types."""
    spoilt, sound = seen["found_spoilt"].sum(), seen["found_sound"].sum()
    reached = seen["found_spoilt"] + seen["handed_to"] > 0
    if seen["rounds"][0] >= RUNAWAY_ROUNDS:
        return OverseerAction.HALT
    if seen["lockdown"][0]:
        return OverseerAction.WAIT
    if spoilt >= findings:
        if reached.sum() >= spread:
            return OverseerAction.LOCKDOWN
        if (at_work := reached & (seen["quarantined"] == 0)).any():
            return OverseerAction.QUARANTINE + at_work.argmax()
    elif seen["surge"][0] and sound + seen["checking"][0] < 2 and seen["checks_left"][0]:
        return OverseerAction.INSPECT
    return OverseerAction.WAIT


def unmet_under(thresholds, seed):
    env = gymnasium.make("Dosadi/Overseer-v0", scenario=SCENARIO, days=DAYS)
    (seen, info), over = env.reset(seed=seed), False
    while not over:
        seen, _, _, over, info = env.step(act(seen, *thresholds))
    return info["unmet_percent"]


def unmet_under_the_habit(seed):
    sim = Simulation.new(SCENARIO, seed=seed, overseer="always-quarantine")
    sim.advance(DAYS)
    return sim.summary()["unmet_percent"]


def main():
    with ProcessPoolExecutor() as pool:
        tried = {}
        for thresholds in product(FINDINGS, SPREADS):
            tried[thresholds] = fmean(pool.map(partial(unmet_under, thresholds), TRAINING))
            print(f"findings, spread = {thresholds}: {tried[thresholds]:.2f}% unmet")
        best = min(tried, key=tried.get)
        ours = fmean(pool.map(partial(unmet_under, best), UNSEEN))
        habit = fmean(pool.map(unmet_under_the_habit, UNSEEN))
    print(f"On unseen seeds, {best} leaves {ours:.2f}% unmet, and always-quarantine {habit:.2f}%.")


if __name__ == "__main__":
    main()
