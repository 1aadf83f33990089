"""Does the council's judgement decide the outcome? Exits 1 if a claim is missed.

    python benchmarks/council.py [--seeds 201-220] [PART ...]

The parts are judgement and size (120 days of `founding`), weights (a year), shortage, and advice
(a year for each preset, and slow). Each ± is a 95% interval of the differences seed by seed.
"""

import functools
from statistics import correlation, mean

from benchmarks.trials import Scale, main, show, unmet_percent
from sim import Simulation
from sim.core.clock import TICKS_PER_DAY
from sim.lab.intervals import Estimate
from sim.summary import totals_of

UNDO_TICKS = 3 * TICKS_PER_DAY
COMPETITIVE = {"council.mode": "competitive"}
NO_FIRING = {
    "council.firing.conditions": {
        "performance_below": 0,
        "consecutive_failures": 10_000,
        "happiness_below": 0,
        "prolonged_probation": 10_000,
    },
    "council.probation.graduation.failure.action": "extend",
    "council.probation.minimum_performance": 0,
}


def aptitude(value):
    return {"council.aptitude.lowest": value, "council.aptitude.highest": value}


def happiness(value):
    """Held there. Nobody quits over it or is fired for it, so that only the mood differs."""
    return {
        "happiness.min_value": value,
        "happiness.max_value": value,
        "happiness.effects.leave_risk.threshold": 0,
        "council.firing.conditions.happiness_below": 0,
    }


def measure(seed, days, **options):
    sim, moves = Simulation.new(seed=seed, **options), []
    sim.attach(lambda record: record.id.startswith("move:") and moves.append(record))
    sim.advance(days)
    totals = totals_of(sim.world)
    return {
        "unmet": unmet_percent(sim),
        "turnover": totals["fired"] + totals["quit"],
        "happiness": mean(day.values["avg_happiness"] for day in sim.history.days),
        "aptitude": mean(day.values["avg_aptitude"] for day in sim.history.days),
        "contested": totals["votes_contested"],
        "swung": totals.get("votes_swung", 0),
        "moves": len(moves),
        "undoing": count_undoing(moves, exactly=True),
        "partly undoing": count_undoing(moves, exactly=False),
        "councillors": [(c.aptitude, c.performance.overall) for c in sim.world.council.councillors],
    }


def count_undoing(moves, exactly):
    """Moves that send workers back; or that take from a recent taker, or give to a recent giver."""

    def undoes(move, earlier):
        ends = [
            (move.details[ours], earlier.details[theirs])
            for ours, theirs in (("from", "to"), ("to", "from"))
        ]
        if exactly:
            return all(ours == theirs for ours, theirs in ends)
        return any(ours == theirs != "reserve" for ours, theirs in ends)

    return sum(
        any(undoes(move, each) for each in moves[:index] if move.tick - each.tick <= UNDO_TICKS)
        for index, move in enumerate(moves)
    )


@functools.cache
def standard(trials, days):
    """The scale, and the default council."""
    none, oracle = (trials.run(measure, days, policy=each)["unmet"] for each in ("none", "oracle"))
    print(f"Unmet work in {days} days: {mean(none):.2f}% under none, {mean(oracle):.2f}% oracle")
    return Scale(none, oracle), trials.run(measure, days)


def claim_lead(trials, scale, text, ours, theirs, least):
    lead = scale.lead(ours, theirs)
    both = f"{scale.score(ours):.0f} against {scale.score(theirs):.0f}: {show(lead)} points"
    trials.claim(text, both, lead.mean >= least and lead.bounds[0] > 0)


def judgement(trials):
    scale, default = standard(trials, 120)

    def unmet(policy=None, **settings):
        return trials.run(measure, 120, policy=policy, settings=settings)["unmet"]

    claim = functools.partial(claim_lead, trials, scale)
    ours = default["unmet"]
    claim("The default council against none", ours, scale.none, 65)
    claim("Against the rulebook", ours, unmet("rulebook"), 0)
    claim("Aptitude 0.85 against 0.4", unmet(**aptitude(0.85)), unmet(**aptitude(0.4)), 15)
    claim("Happiness 90 against 10", unmet(**happiness(90)), unmet(**happiness(10)), 5)
    claim("Reports against none", ours, unmet(staffing={"use_reports": False}), 5)
    pairs = [pair for council in default["councillors"] for pair in council]
    follows = correlation(*zip(*pairs, strict=True))
    trials.claim("Performance follows aptitude", f"r = {follows:.2f}", follows >= 0.6)
    moves = sum(default["moves"])
    undoing, partly = (sum(default[name]) / moves for name in ("undoing", "partly undoing"))
    measured = f"{undoing:.1%} of {moves:,} moves ({partly:.1%} at either end)"
    trials.claim("Moves that undo one of the last three days", measured, undoing < 0.1)


def size(trials):
    """One councillor's aptitude is a matter of luck, so this takes three times the seeds."""
    more = trials.with_seeds_times(3)
    scale, default = standard(more, 120)
    alone = {"council.min_councillors": 1, "council.max_councillors": 1}
    six, one = default["unmet"], more.run(measure, 120, settings=alone)["unmet"]
    claim_lead(
        trials, scale, f"Six councillors against one, on {len(more.seeds)} seeds", six, one, 5
    )


def weights(trials):
    scale, default = standard(trials, 365)
    ours, equal = default["unmet"], trials.run(measure, 365, preset="democratic")["unmet"]
    claim_lead(trials, scale, "Weights against `democratic`", ours, equal, 3)
    swung = sum(default["swung"]) / sum(default["contested"])
    trials.claim("Contested votes that weight swings", f"{swung:.1%}", swung >= 0.1)


def measure_want(seed):
    """Points of stress gained and of morale lost, from the eve of the drought to its worst."""
    sim = Simulation.new("drought", seed=seed, policy="none")
    sim.advance(32)
    stress, morale = (
        [day.values[name] for day in sim.history.days] for name in ("stress", "morale")
    )
    return {"stress": 100 * (max(stress) - stress[1]), "morale": 100 * (morale[1] - min(morale))}


def shortage(trials):
    for name, points in trials.run(measure_want).items():
        measured = f"{show(Estimate.of(points))} points"
        trials.claim(f"A drought with no council moves {name}", measured, min(points) >= 15)


def advice(trials):
    """No claims: what each piece of advice does is the result, even if that is nothing."""
    scale, default = standard(trials, 365)
    arena = trials.run(measure, 365, settings=COMPETITIVE)
    presets = ("high-performance", "stable", "specialist", "democratic")
    no_cull = COMPETITIVE | {"council.competitive.num_to_terminate": 0}
    columns = ("turnover", "happiness", "aptitude")
    print("| Council | Against | Score | Turnover | Happiness | Aptitude |\n|" + "---|" * 6)
    levels = (show(Estimate.of(default[name]), 2) for name in columns)
    print(f"| default | | {scale.score(default['unmet']):.1f} | {' | '.join(levels)} |")

    def row(name, ours, rival, theirs):
        gaps = ([a - b for a, b in zip(ours[c], theirs[c], strict=True)] for c in columns)
        cells = [scale.lead(ours["unmet"], theirs["unmet"]), *map(Estimate.of, gaps)]
        print(f"| {name} | {rival} | {' | '.join(show(cell, 2) for cell in cells)} |", flush=True)

    for preset in presets:
        row(preset, trials.run(measure, 365, preset=preset), "default", default)
    row("firing", default, "no firing", trials.run(measure, 365, settings=NO_FIRING))
    row("competitive", arena, "default", default)
    row("the cull", arena, "no cull", trials.run(measure, 365, settings=no_cull))


if __name__ == "__main__":
    main(__doc__, judgement, size, weights, shortage, advice)
