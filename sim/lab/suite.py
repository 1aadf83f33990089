"""What `dosadi score` runs: a sweep of every contender and baseline over the same scenarios."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import attrs

from sim.core.clock import TICKS_PER_DAY
from sim.core.errors import InputError
from sim.core.text import plural
from sim.lab.findings import days_seated
from sim.lab.ledger import read_outcomes
from sim.lab.plan import Begun, Plan, Variant, check_size, draft_plan, refuse_no_effect
from sim.lab.row_answers import paid_answers
from sim.lab.scores import Score, score_of
from sim.lab.trials import Outcome, Trial
from sim.minds.code import LANGUAGE_MODEL
from sim.minds.roles import OVERSEER, POLICY
from sim.models import MODELS, NEWEST_MODEL
from sim.overseeing import NOBODY, overseer_named
from sim.policy.overseers import OVERSEERS
from sim.storage.start import StartOptions

STANDARD_SCENARIOS = {
    POLICY.key: ("founding", "drought", "cover-up"),
    OVERSEER.key: ("contagion", "shift"),
}
BASELINES = {
    POLICY.key: ("none", "rulebook", "formula", "council", "oracle"),
    OVERSEER.key: ("none", *OVERSEERS, "oracle"),
}
_ENDS_OF_SCALE = ("none", "oracle")
"""In each role, the one scores 0 and the other 100."""
KEYS = ("scenario", "policy")
LEAST_SEATED = 0.75
"""A seat that was held for less of the time has no score: too much of it would be a successor's."""
TOKENS_A_CALL = 1000
"""A usual prompt and a short reply."""
TYPICAL_OVERSEER = "careful"
"""How often an overseer is asked depends on what it does. This one's turns are the estimate."""
_OVERSEEN_BY = f"council {OVERSEER.flag} "


@attrs.frozen
class Contender:
    """What is scored: a policy, or the council with seats, a rule or an overseer."""

    policy: str = "council"
    seats: Mapping[str, str] = attrs.Factory(dict)
    rule: str | None = None
    overseer: str | None = None

    @property
    def name(self) -> str:
        if self.overseer:
            return _OVERSEEN_BY + self.overseer
        seats = [f"--seat {name}={source}" for name, source in self.seats.items()]
        return " ".join([self.policy, *seats, *([f"--rule {self.rule}"] if self.rule else [])])

    @property
    def role(self) -> str:
        return role_and_player(self.name)[0]

    def governing(self, start: StartOptions) -> StartOptions:
        return attrs.evolve(start, **attrs.asdict(self, recurse=False))


def role_and_player(contender: str) -> tuple[str, str]:
    """From a contender's name, which is all that a folder keeps of it."""
    player = contender.removeprefix(_OVERSEEN_BY)
    return POLICY.key if player == contender else OVERSEER.key, player


def scenarios_by_role(variants: Iterable[Variant]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for variant in (each for each in variants if len(each.values) == len(KEYS)):
        found[role_and_player(variant.values[1])[0]].add(variant.values[0])
    return dict(found)


def contenders(
    policies: Sequence[str],
    seats: Mapping[str, str],
    rules: Sequence[str],
    overseers: Sequence[str] = (),
) -> list[Contender]:
    """Those named and their baselines. For each rule, there is a council with all of `seats`."""
    entered = []
    if policies or seats or rules or not overseers:
        entered += [Contender(policy) for policy in (*BASELINES[POLICY.key], *policies)]
        entered += [Contender(seats=seats, rule=rule) for rule in rules] or [Contender(seats=seats)]
    for overseer in (*BASELINES[OVERSEER.key], *overseers) if overseers else ():
        entered.append(Contender(overseer=overseer_named(overseer, MODELS[NEWEST_MODEL])))
    return list({each.name: each for each in entered}.values())


def plan_suite(
    start: StartOptions,
    scenarios: Sequence[str],
    entered: Sequence[Contender],
    seeds: int,
    ticks: int,
    begun: Begun,
) -> Plan:
    """Plan a score, on each role's standard scenarios unless some are given.

    Raises `InputError` for the first contender or scenario that could not run.
    """
    check_size(max(1, len(scenarios)) * len(entered), seeds)

    def draft(scenario: str, contender: Contender) -> Plan:
        # A rival that joins a folder meets the colony that the others met.
        peers = (contender.name, "council", _OVERSEEN_BY + NOBODY)
        origin = next(filter(None, (begun.get((scenario, name)) for name in peers)), None)
        governed = contender.governing(attrs.evolve(start, source=scenario))
        return draft_plan(governed, (), seeds, ticks, {(): origin} if origin else {})

    plans: dict[tuple[str, str], Plan] = {}
    for role in dict.fromkeys(each.role for each in entered):
        rivals = [each for each in entered if each.role == role]
        names = scenarios or STANDARD_SCENARIOS[role]
        models = (draft(name, Contender()).variants[0].settings.model for name in names)
        if not all(MODELS[model].estimates for model in models):  # Its reports give no workload.
            rivals = [each for each in rivals if each.name != "formula"]
        plans |= {(name, each.name): draft(name, each) for name in names for each in rivals}
    check_size(len(plans), seeds)
    variants = (attrs.evolve(plan.variants[0], values=values) for values, plan in plans.items())
    warnings = dict.fromkeys(text for plan in plans.values() for text in plan.warnings)
    first = next(iter(plans.values()))
    return refuse_no_effect(
        attrs.evolve(first, keys=KEYS, variants=tuple(variants), warnings=tuple(warnings))
    )


def check_fit(plan: Plan, folder: Path) -> None:
    """Raises `InputError` if what is still to be asked of language models would pass a cap."""
    done, calls, hourly = read_outcomes(folder, plan.rows), 0, ""
    for variant, all_rows in plan.rows_by_variant():
        rows = [row for row in all_rows if row not in done]
        if rows and variant.asks_a_model:
            each = _calls_a_run(plan.trial(rows[0]))
            calls += sum(max(0, each - len(paid_answers(folder, row))) for row in rows)
            if variant.overseer.startswith(LANGUAGE_MODEL):
                hourly = (
                    f" That is if an overseer has as many turns as {TYPICAL_OVERSEER}. One that "
                    "lets surges run has up to 24 a day."
                )
    tokens, cap = calls * TOKENS_A_CALL, plan.budget.cap
    flags = [f"--max-calls {calls}"] * (calls > cap.calls)
    flags += [f"--max-tokens {2 * tokens}"] * (tokens > cap.tokens)
    if flags:
        raise InputError(
            f"This score needs {plural(calls, 'call')} to language models and about "
            f"{plural(tokens, 'token')}, and the caps are {cap}.{hourly} Nothing was spent. Give "
            f"{' '.join(flags)} or more, or fewer --seeds, --days or scenarios."
        )


def _calls_a_run(trial: Trial) -> int:
    """To the language models that the command names, if every reply is usable."""
    models = {code.label for code in trial.code if code.is_language_model}
    if trial.overseer in models:
        run = attrs.evolve(trial, code=(), overseer=TYPICAL_OVERSEER).begin()
        run.advance(ticks=trial.ticks)
        return run.overseer_turns.taken
    settings = trial.origin.settings
    asked = settings.seats.values() if settings.policy == "council" else [settings.policy]
    return trial.ticks // TICKS_PER_DAY * sum(label in models for label in asked)


def scores_of(plan: Plan, outcomes: Mapping[int, Outcome]) -> list[Score]:
    """Of each contender whose every run is done, as are those at both ends of its scale."""
    unfinished = {plan.variant_of(row).values[1] for row in plan.rows if row not in outcomes}
    runs = {
        variant.values: [outcomes[row] for row in rows]
        for variant, rows in plan.rows_by_variant()
        if variant.values[1] not in unfinished
    }
    scores = []
    for (scenario, name), own in runs.items():
        prefix = name.removesuffix(role_and_player(name)[1])
        idle, best = (runs.get((scenario, prefix + end)) for end in _ENDS_OF_SCALE)
        if idle and best:
            scores.append(_score(name, scenario, own, idle, best, plan.days))
    return scores


def _score(
    name: str,
    scenario: str,
    own: Sequence[Outcome],
    idle: Sequence[Outcome],
    best: Sequence[Outcome],
    days: float,
) -> Score:
    unmet = [[run.measures["unmet_percent"] for run in runs] for runs in (own, idle, best)]
    points, held = score_of(*unmet), days_seated(own, days)
    if held is not None and held < LEAST_SEATED * days:
        points = None
    low = high = None
    if points and points.margin is not None:
        low, high = (round(end, 1) for end in points.bounds)
    mine, worst, least = map(statistics.fmean, unmet)
    causes, oracles = _mean_by_cause(own), _mean_by_cause(best)
    return Score(
        name,
        scenario,
        round(points.mean, 1) if points else None,
        low,
        high,
        round(mine, 4),
        held and round(held, 1),
        *role_and_player(name),
        asked=sum(run.asked for run in own),
        abstained=sum(run.abstained for run in own),
        unmet_by_cause={cause: round(part, 4) for cause, part in causes.items()},
        lost_by_cause={
            cause: round(100 * (part - oracles[cause]) / (worst - least), 1) + 0.0
            for cause, part in causes.items()
            if points and cause in oracles
        },
    )


def _mean_by_cause(runs: Sequence[Outcome]) -> dict[str, float]:
    known = [c for c in runs[0].unmet_by_cause if all(c in run.unmet_by_cause for run in runs)]
    return {cause: statistics.fmean(run.unmet_by_cause[cause] for run in runs) for cause in known}
