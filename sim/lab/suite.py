"""What `dosadi score` runs: a sweep of every contender and baseline over the same scenarios."""

import statistics
from collections.abc import Mapping, Sequence

import attrs

from sim.core.clock import TICKS_PER_DAY
from sim.lab.findings import days_seated
from sim.lab.plan import Begun, Plan, check_size, draft_plan, refuse_no_effect
from sim.lab.scores import Score, score_of
from sim.lab.trials import Outcome
from sim.storage.start import Start

STANDARD_SCENARIOS = ("founding", "drought", "cover-up")
BASELINES = ("none", "rulebook", "council", "oracle")
KEYS = ("scenario", "policy")
LEAST_SEATED = 0.75
"""A seat that was held for less of the time has no score: too much of it would be a successor's."""


@attrs.frozen
class Contender:
    """A way of governing: a policy, or the council with seats or a rule."""

    policy: str = "council"
    seats: Mapping[str, str] = attrs.Factory(dict)
    rule: str | None = None

    @property
    def name(self) -> str:
        seats = [f"--seat {name}={source}" for name, source in self.seats.items()]
        return " ".join([self.policy, *seats, *([f"--rule {self.rule}"] if self.rule else [])])

    def governing(self, start: Start) -> Start:
        return attrs.evolve(start, policy=self.policy, seats=self.seats, rule=self.rule)


def contenders(
    policies: Sequence[str], seats: Mapping[str, str], rules: Sequence[str]
) -> list[Contender]:
    """The baselines, each policy, and a council with all of `seats` for each of `rules`."""
    entered = [Contender(policy) for policy in (*BASELINES, *policies)]
    entered += [Contender(seats=seats, rule=rule) for rule in rules] or [Contender(seats=seats)]
    return list({each.name: each for each in entered}.values())


def plan_suite(
    start: Start,
    scenarios: Sequence[str],
    entered: Sequence[Contender],
    seeds: int,
    ticks: int,
    begun: Begun,
) -> Plan:
    """Raises `InputError` for the first contender or scenario that could not run."""
    check_size(len(scenarios) * len(entered), seeds)
    plans = {
        (scenario, contender.name): draft_plan(
            contender.governing(attrs.evolve(start, source=scenario)),
            (),
            seeds,
            ticks,
            {(): origin} if (origin := begun.get((scenario, contender.name))) else {},
        )
        for scenario in scenarios
        for contender in entered
    }
    variants = (attrs.evolve(plan.variants[0], values=values) for values, plan in plans.items())
    warnings = dict.fromkeys(text for plan in plans.values() for text in plan.warnings)
    first = next(iter(plans.values()))
    return refuse_no_effect(
        attrs.evolve(first, keys=KEYS, variants=tuple(variants), warnings=tuple(warnings))
    )


def scores_of(plan: Plan, outcomes: Mapping[int, Outcome]) -> list[Score]:
    """Of a suite whose every run is done."""
    runs = {
        variant.values: [outcomes[plan.row_of(index, seed)] for seed in plan.seeds]
        for index, variant in enumerate(plan.variants)
    }
    unmet = {values: [run.measures["unmet_percent"] for run in own] for values, own in runs.items()}
    days, scores = plan.ticks / TICKS_PER_DAY, []
    for (scenario, policy), own in unmet.items():
        score = score_of(own, unmet[scenario, "none"], unmet[scenario, "oracle"])
        held = days_seated(runs[scenario, policy], days)
        if held is not None and held < LEAST_SEATED * days:
            score = None
        scores.append(Score.of(policy, scenario, score, statistics.fmean(own), held))
    return scores
