"""What `dosadi score` runs: a sweep of every contender and baseline over the same scenarios."""

import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs

from sim.core.clock import TICKS_PER_DAY
from sim.core.errors import InputError
from sim.core.text import plural
from sim.lab.findings import days_seated
from sim.lab.ledger import read_outcomes
from sim.lab.plan import Begun, Plan, check_size, draft_plan, refuse_no_effect
from sim.lab.row_answers import paid_answers
from sim.lab.scores import Score, score_of
from sim.lab.trials import Outcome
from sim.models import MODELS
from sim.settings.scenario import Scenario
from sim.storage.start import Start

STANDARD_SCENARIOS = ("founding", "drought", "cover-up")
BASELINES = ("none", "rulebook", "formula", "council", "oracle")
KEYS = ("scenario", "policy")
LEAST_SEATED = 0.75
"""A seat that was held for less of the time has no score: too much of it would be a successor's."""
TOKENS_A_CALL = 1000
"""A usual briefing and a short reply."""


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
    """Plan a score. Raises `InputError` for the first contender or scenario that could not run."""
    check_size(len(scenarios) * len(entered), seeds)

    def origin_of(scenario: str, contender: Contender) -> Scenario | None:
        """A rival that joins a folder meets the colony that the others met."""
        return begun.get((scenario, contender.name)) or begun.get((scenario, "council"))

    def draft(scenario: str, contender: Contender) -> Plan:
        origin = origin_of(scenario, contender)
        governed = contender.governing(attrs.evolve(start, source=scenario))
        return draft_plan(governed, (), seeds, ticks, {(): origin} if origin else {})

    models = (draft(each, Contender()).variants[0].origin.settings.model for each in scenarios)
    if not all(MODELS[model].estimates for model in models):  # Its reports give no workload.
        entered = [each for each in entered if each.name != "formula"]
    plans = {(name, each.name): draft(name, each) for name in scenarios for each in entered}
    variants = (attrs.evolve(plan.variants[0], values=values) for values, plan in plans.items())
    warnings = dict.fromkeys(text for plan in plans.values() for text in plan.warnings)
    first = next(iter(plans.values()))
    return refuse_no_effect(
        attrs.evolve(first, keys=KEYS, variants=tuple(variants), warnings=tuple(warnings))
    )


def check_fit(plan: Plan, folder: Path) -> None:
    """Raises `InputError` if what is still to be asked of language models would pass a cap."""
    done, days = read_outcomes(folder, plan.rows), plan.ticks // TICKS_PER_DAY
    rows = (row for row in plan.rows if row not in done and plan.variant_of(row).asks_a_model)
    calls = sum(
        max(0, days * plan.variant_of(row).calls_a_day - len(paid_answers(folder, row)))
        for row in rows
    )
    tokens, cap = calls * TOKENS_A_CALL, plan.budget.cap
    flags = [f"--max-calls {calls}"] * (calls > cap.calls)
    flags += [f"--max-tokens {2 * tokens}"] * (tokens > cap.tokens)
    if flags:
        raise InputError(
            f"This score needs {plural(calls, 'call')} to language models and about "
            f"{plural(tokens, 'token')}, and the caps are {cap}. Nothing was spent. Give "
            f"{' '.join(flags)} or more, or fewer --seeds, --days or scenarios."
        )


def scores_of(plan: Plan, outcomes: Mapping[int, Outcome]) -> list[Score]:
    """Of each contender whose every run is done."""
    unfinished = {plan.variant_of(row).values[1] for row in plan.rows if row not in outcomes}
    runs = {
        variant.values: [outcomes[plan.row_of(index, seed)] for seed in plan.seeds]
        for index, variant in enumerate(plan.variants)
        if variant.values[1] not in unfinished
    }
    unmet = {values: [run.measures["unmet_percent"] for run in own] for values, own in runs.items()}
    days, scores = plan.ticks / TICKS_PER_DAY, []
    for (scenario, policy), own in unmet.items():
        score = score_of(own, unmet[scenario, "none"], unmet[scenario, "oracle"])
        held = days_seated(runs[scenario, policy], days)
        if held is not None and held < LEAST_SEATED * days:
            score = None
        asked = sum(run.asked for run in runs[scenario, policy])
        abstained = sum(run.abstained for run in runs[scenario, policy])
        row = Score.of(policy, scenario, score, statistics.fmean(own), held)
        scores.append(attrs.evolve(row, asked=asked, abstained=abstained))
    return scores
