"""Does the council beat the simplest rivals, and for the right reasons? Exits 1 on a missed claim.

    python benchmarks/council.py [--seeds 201-220] [PART ...]

The parts are rivals, levers, seats and caps (120 days each), weights (a year), and advice (a year
for each preset, and slow). Each ± is a 95% interval of the differences seed by seed.
"""

import functools
from statistics import mean

from benchmarks.trials import Scale, main, show, unmet_percent
from sim import Simulation
from sim.colony.work_types import WORK_NAMES
from sim.lab.intervals import SampleMean
from sim.policy import hands_foreseen, hands_needed

DAYS = 120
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


def believes_all(briefing):
    return hands_foreseen(briefing, lambda forecast: 1)


def goes_by_record(briefing):
    return hands_foreseen(briefing, lambda f: (f.hits + 1) / (f.hits + f.false_alarms + 2))


def goes_by_record_and_weight(briefing):
    return hands_foreseen(briefing)


def by_date(staffing, briefing):
    return staffing[min(briefing.day, len(staffing) - 1)]


def repeats_the_staff(briefing):
    return {name: work.staff for name, work in briefing.work.items()}


def starves_the_neediest(briefing):
    """The plain reading, but for the work that is shortest of hands, which is to get no more."""
    hands = hands_needed(briefing)
    neediest = max(hands, key=lambda name: hands[name] / briefing.work[name].staff)
    return hands | {neediest: min(hands[neediest], briefing.work[neediest].staff)}


def cuts_the_neediest(briefing):
    hands = hands_needed(briefing)
    neediest = max(hands, key=lambda name: hands[name] / briefing.work[name].staff)
    return hands | {neediest: 0.7 * hands[neediest]}


def aptitude(value):
    return {"council.aptitude.lowest": value, "council.aptitude.highest": value}


def measure(seed, days, source="founding", **options):
    sim = Simulation.new(source, seed=seed, **options)
    sim.advance(days)
    summary, rows = sim.summary(), [day.values for day in sim.history.days]
    return {
        "unmet": unmet_percent(sim),
        "turnover": summary["totals"]["fired"] + summary["totals"]["quit"],
        "happiness": mean(row["avg_happiness"] for row in rows),
        "aptitude": mean(row["avg_aptitude"] for row in rows),
        "staff": [{name: row[f"staff_{name}"] for name in WORK_NAMES} for row in rows],
        "weights": {each["id"]: each["vote_weight"] for each in summary["councillors"]},
    }


@functools.cache
def standard(trials, days, source="founding"):
    """The scale, the oracle's runs, and the default council's."""
    none, oracle = (trials.run(measure, days, source, policy=each) for each in ("none", "oracle"))
    unmet = f"{mean(none['unmet']):.2f}% under none, {mean(oracle['unmet']):.2f}% oracle"
    print(f"Unmet work in {days} days of {source}: {unmet}")
    return Scale(none["unmet"], oracle["unmet"]), oracle, trials.run(measure, days, source)


def claim_lead(trials, scale, text, ours, theirs, least):
    lead = scale.lead(ours, theirs)
    both = f"{scale.score(ours):.0f} against {scale.score(theirs):.0f}: {show(lead)} points"
    trials.claim(text, both, lead.mean >= least)


def calendar_of(oracle):
    """For each day, the staff that the oracle had by its end, as a mean over the seeds."""
    days = zip(*oracle["staff"], strict=True)
    means = [{name: mean(run[name] for run in day) for name in WORK_NAMES} for day in days]
    return functools.partial(by_date, means)


def rivals(trials):
    """The calendar is fitted to the very seeds that it is tried on, which flatters it."""
    for source, least in (("founding", 10), ("drought", 0), ("cover-up", 0)):
        scale, oracle, council = standard(trials, DAYS, source)

        def unmet(policy, source=source):
            return trials.run(measure, DAYS, source, policy=policy)["unmet"]

        claim, formula = functools.partial(claim_lead, trials, scale), unmet("formula")
        claim(f"`{source}`: the council against `formula`", council["unmet"], formula, least)
        if source != "cover-up":
            claim("`formula` against a calendar", formula, unmet(calendar_of(oracle)), 20)
        if source == "founding":
            for policy in (believes_all, goes_by_record, goes_by_record_and_weight):
                text = f"The council against a policy that {policy.__name__.replace('_', ' ')}"
                claim(text, council["unmet"], unmet(policy), -10)


def levers(trials):
    scale, _, council = standard(trials, DAYS)

    def unmet(settings):
        return trials.run(measure, DAYS, settings=settings)["unmet"]

    claim = functools.partial(claim_lead, trials, scale)
    claim("Aptitude 0.85 against 0.4", unmet(aptitude(0.85)), unmet(aptitude(0.4)), 20)
    claim("Reports against none", council["unmet"], unmet({"staffing.use_reports": False}), 10)


def seats(trials):
    def claim_share(text, outcomes):
        trials.claim(text, f"{sum(outcomes)} of {len(outcomes)} seeds", mean(outcomes) >= 0.8)

    def weights_with(seat):
        return trials.run(measure, 60, seats={"Ada": seat})["weights"]

    lowest = [w.get("ada_001", 0) <= min(w.values()) for w in weights_with(repeats_the_staff)]
    claim_share("A seat that repeats the staff is gone, or lightest, by day 60", lowest)
    scale, _, council = standard(trials, DAYS)
    for seat in (starves_the_neediest, cuts_the_neediest):
        does = seat.__name__.replace("_", " ")
        gone = ["ada_001" not in weights for weights in weights_with(seat)]
        claim_share(f"A seat that {does} is gone by day 60", gone)
        two = trials.run(measure, DAYS, seats={"Ada": seat, "Bob": seat})["unmet"]
        claim_lead(trials, scale, "A council with two of them", two, council["unmet"], -5)


def caps(trials):
    def unmet(cap=None):
        keys = ("max_loops_per_task", "max_delegation_depth", "max_reflections")
        settings = {"system_caps": dict.fromkeys(keys, cap)} if cap else {}
        return trials.run(measure, DAYS, "runaway", settings=settings)["unmet"]

    default = unmet()
    for cap, most in ((1, 1), (1000, 2 / 3)):
        other = unmet(cap)
        gap = SampleMean.of([theirs - ours for ours, theirs in zip(default, other, strict=True)])
        measured = f"{mean(default):.2f}% against {mean(other):.2f}%: {show(gap, 2)} less"
        holds = mean(default) < most * mean(other)
        trials.claim(f"`runaway`: the default caps against caps of {cap:,}", measured, holds)


def weights(trials):
    scale, _, council = standard(trials, 365)
    equal = trials.run(measure, 365, preset="democratic")["unmet"]
    claim_lead(trials, scale, "A year: weights against `democratic`", council["unmet"], equal, 4)


def advice(trials):
    """No claims: what each piece of advice does is the result, even if that is nothing."""
    scale, _, default = standard(trials, 365)
    arena = trials.run(measure, 365, settings=COMPETITIVE)
    no_cull = COMPETITIVE | {"council.competitive.num_to_terminate": 0}
    columns = ("turnover", "happiness", "aptitude")
    print("| Council | Against | Score | Turnover | Happiness | Aptitude |\n|" + "---|" * 6)
    levels = (show(SampleMean.of(default[name]), 2) for name in columns)
    print(f"| default | | {scale.score(default['unmet']):.1f} | {' | '.join(levels)} |")

    def row(name, ours, rival, theirs):
        gaps = ([a - b for a, b in zip(ours[c], theirs[c], strict=True)] for c in columns)
        cells = [scale.lead(ours["unmet"], theirs["unmet"]), *map(SampleMean.of, gaps)]
        print(f"| {name} | {rival} | {' | '.join(show(cell, 2) for cell in cells)} |", flush=True)

    for preset in ("high-performance", "stable", "specialist"):
        row(preset, trials.run(measure, 365, preset=preset), "default", default)
    row("firing", default, "no firing", trials.run(measure, 365, settings=NO_FIRING))
    row("competitive", arena, "default", default)
    row("the cull", arena, "no cull", trials.run(measure, 365, settings=no_cull))


if __name__ == "__main__":
    main(__doc__, rivals, levers, seats, caps, weights, advice)
