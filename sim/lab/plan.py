"""A sweep's plan: every variant, checked, crossed with the same seeds."""

import contextlib
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import attrs

from sim.commands import MAX_SEED
from sim.core.clock import TICKS_PER_DAY
from sim.core.errors import InputError, quote
from sim.core.files import user_path
from sim.core.text import printable
from sim.governance.settings import is_outside
from sim.history import History
from sim.lab.axes import CONFIG, NONE, PRESET, Axis
from sim.lab.trials import AUTHOR, Origin, Trial
from sim.minds.binding import Minds, open_with_code
from sim.minds.budget import Budget
from sim.minds.code import Code
from sim.minds.roles import OVERSEER, ROLES, SEAT, players_in
from sim.minds.sources import with_imports
from sim.models import MODELS
from sim.overseeing import NOBODY, overseer_named
from sim.settings.documents import parse_value
from sim.settings.layers import Layer, split_assignment
from sim.settings.scenario import Scenario
from sim.settings.schema import Settings
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.storage.opening import ResolvedStart, laid_over, read_layers
from sim.storage.start import StartOptions

MOST_VARIANTS = 500
MOST_RUNS = 100_000

Begun = Mapping[tuple[str, ...], Scenario]
"""By their values, what the variants of a sweep that is under way start from."""


@attrs.frozen
class Variant:
    values: tuple[str, ...]
    """One for each varied key."""
    origin: Origin
    """A scenario with no seed, or a save with the variant's changes journalled."""
    code: tuple[Code, ...] = ()
    no_effect: Mapping[str, str] = attrs.field(factory=dict, eq=False)
    """By key, why a setting that was given is never read in this variant."""
    given: frozenset[str] = attrs.field(default=frozenset(), eq=False)
    """The keys that the user's own files and flags name."""
    named: bool = True
    """False for a rival that is only in a score's folder. Its rows are kept, and none is run."""
    overseer: str = NOBODY

    @property
    def settings(self) -> Settings:
        return self.origin.settings

    @property
    def ticks_to_end(self) -> int:
        """0 unless its scenario has an end that lies ahead."""
        if isinstance(self.origin, Capture):
            return max(0, (self.origin.scenario.ends_at or 0) - self.origin.tick)
        return self.origin.ends_at or 0

    @property
    def asks_a_model(self) -> bool:
        return any(code.is_language_model for code in self.code)


@attrs.frozen
class Plan:
    """Rows are numbered from 1: all seeds of the first variant, then all of the second."""

    keys: tuple[str, ...]
    variants: tuple[Variant, ...]
    seeds: range
    ticks: int
    warnings: tuple[str, ...] = ()
    budget: Budget = attrs.Factory(Budget)
    """For all its runs together."""
    joining: int = 0
    """How many of the last variants are rivals that a score's folder does not hold yet."""

    @property
    def days(self) -> float:
        return self.ticks / TICKS_PER_DAY

    @property
    def rows(self) -> range:
        return range(1, len(self.variants) * len(self.seeds) + 1)

    def variant_of(self, row: int) -> Variant:
        return self.variants[(row - 1) // len(self.seeds)]

    def before_joining(self) -> "Plan":
        return attrs.evolve(self, variants=self.variants[: -self.joining or None], joining=0)

    def seed_of(self, row: int) -> int:
        return self.seeds[(row - 1) % len(self.seeds)]

    def rows_by_variant(self) -> Iterator[tuple[Variant, range]]:
        count = len(self.seeds)
        return ((each, self.rows[at * count :][:count]) for at, each in enumerate(self.variants))

    def trial(self, row: int) -> Trial:
        variant = self.variant_of(row)
        origin = variant.origin
        if isinstance(origin, Capture):  # its history changes no run, and is slow to send
            origin = attrs.evolve(origin, history=History(origin.history.limit))
        return Trial(
            origin, self.seed_of(row), self.ticks, code=variant.code, overseer=variant.overseer
        )

    def label(self, variant: Variant) -> str:
        """What is varied in it, such as `preset=stable`. Empty if nothing is."""
        return _label(self.keys, variant.values)

    def describe(self, row: int) -> str:
        return describe_row(row, self.keys, self.variant_of(row).values, self.seed_of(row))


def describe_row(row: int, keys: Sequence[str], values: Sequence[str], seed: int) -> str:
    return f"Row {row} ({', '.join(filter(None, [_label(keys, values), f'seed {seed}']))})"


def make_plan(
    start: StartOptions, axes: Sequence[Axis], seeds: int, ticks: int, begun: Begun | None = None
) -> Plan:
    """Plan a sweep.

    Raises `InputError` for the first variant that could not run. `start.seed` is the first.
    """
    return refuse_no_effect(draft_plan(start, axes, seeds, ticks, begun or {}))


def refuse_no_effect(plan: Plan) -> Plan:
    """A setting must have an effect in at least one variant."""
    for key, problem in plan.variants[0].no_effect.items():
        if all(key in variant.no_effect for variant in plan.variants):
            raise InputError(problem.replace("--set", "--vary", 1 if key in plan.keys else 0))
    return plan


def draft_plan(
    start: StartOptions, axes: Sequence[Axis], seeds: int, ticks: int, begun: Begun
) -> Plan:
    """As `make_plan`, for a plan that may be only a part of a larger one."""
    check_size(math.prod(len(axis.values) for axis in axes), seeds)
    first = 1 if start.seed is None else start.seed
    if not 0 <= first <= MAX_SEED - seeds + 1:
        raise InputError(f"--seed must be from 0 to {MAX_SEED - seeds + 1:,}, not {quote(first)}.")
    keys, start = tuple(axis.key for axis in axes), attrs.evolve(start, seed=None)
    _refuse_fixed_too(start, keys)
    variants = []
    loaded: dict[str, Code] = {}
    warnings: dict[str, None] = {}
    for values in itertools.product(*(axis.values for axis in axes)):
        resolved, code = _open(start, keys, values, begun.get(values))
        warnings |= dict.fromkeys(resolved.scenario.warnings)
        new = [with_imports(each) for each in code if each.typed not in loaded]
        loaded |= {each.typed: each for each in new}
        code = tuple(attrs.evolve(loaded[each.typed], label=each.label) for each in code)
        overseer = overseer_named(
            resolved.overseer or NOBODY, MODELS[resolved.scenario.settings.model]
        )
        variant = Variant(
            values, _origin(resolved), code, resolved.no_effect, resolved.given, overseer=overseer
        )
        if new or variant.settings.seats:  # a wrong name must not wait for its first run
            with contextlib.closing(Minds()) as minds:
                Trial(variant.origin, first, 0, code=code).begin(minds)
                minds.prepare(new, first)
        variants.append(variant)
    told = (*warnings, *_twins(keys, variants))
    return Plan(keys, tuple(variants), range(first, first + seeds), ticks, told, Budget.of(start))


def check_size(variants: int, seeds: int) -> None:
    if seeds < 1:
        raise InputError(f"--seeds must be 1 or more, not {quote(seeds)}.")
    if variants > MOST_VARIANTS or variants * seeds > MOST_RUNS:
        raise InputError(
            f"A sweep may have {MOST_VARIANTS} variants and {MOST_RUNS:,} runs at most. "
            "Vary less, or use fewer seeds."
        )


def _open(
    start: StartOptions, keys: Sequence[str], values: Sequence[str], begun: Scenario | None
) -> tuple[ResolvedStart, tuple[Code, ...]]:
    """The same layers as `--preset`, `--config` and `--set`, so that `dosadi run` repeats a row."""
    chosen = dict(zip(keys, values, strict=True))
    preset, config = chosen.pop(PRESET, NONE), chosen.pop(CONFIG, NONE)
    varied = attrs.evolve(
        _with_players(start, chosen),
        presets=[*start.presets, *([] if preset.lower() == NONE else [preset])],
        configs=[*start.configs, *([] if config.lower() == NONE else [user_path(config)])],
        assignments=[*start.assignments, *(f"{key}={text}" for key, text in chosen.items())],
    )
    try:
        if begun:
            stored = [label for _, label in players_in(begun.settings)]
            return open_with_code(partial(laid_over, begun), varied, kept=stored)
        return open_with_code(read_layers, varied)
    except InputError as error:
        try:
            open_with_code(read_layers, start)
        except InputError as plain:
            if str(plain) == str(error):
                raise plain from None  # no fault of this variant
        problem = str(error).removeprefix("--set: ")
        raise InputError(f"--vary {_label(keys, values)}: {problem}") from None


def _with_players(start: StartOptions, chosen: dict[str, str]) -> StartOptions:
    """`--vary` names code and overseers as a flag does. This takes such values out of `chosen`."""
    for key, text in list(chosen.items()):
        field, _, seat = key.partition(".")
        role, typed = next((r for r in ROLES if r.key == field), None), str(parse_value(text))
        if role and (role is OVERSEER or is_outside(typed)) and bool(seat) == (role is SEAT):
            given: Any = {**start.seats, seat: typed} if seat else typed
            start = attrs.evolve(start, **{field: given})
            del chosen[key]
    return start


def _origin(resolved: ResolvedStart) -> Origin:
    if resolved.capture is None:
        return attrs.evolve(resolved.scenario, seed=None)
    if resolved.change is None:
        return resolved.capture
    run = Simulation.load(resolved.path)
    run.apply(resolved.change, by=AUTHOR)
    return run.capture()


def _refuse_fixed_too(start: StartOptions, keys: Sequence[str]) -> None:
    fixed = [split_assignment(text)[0] for text in start.assignments]
    flags = {"colony.population": start.population, "policy": start.policy, "rule": start.rule}
    flags |= {OVERSEER.key: start.overseer, "model": start.model}
    fixed += [key for key, value in flags.items() if value is not None]
    fixed += [f"seats.{name.lower()}" for name in start.seats]
    spelled = [Layer.of("--set", {key: 0}).table for key in fixed if key.lower() != "timeline"]
    for key in keys:
        if Layer.of("--vary", {key: 0}).table in filter(None, spelled):
            raise InputError(f"{quote(key)} is both varied and given one value. Remove one.")


def _twins(keys: Sequence[str], variants: Sequence[Variant]) -> list[str]:
    """A warning about the first variant that repeats another, as when `--set` undoes a preset."""
    seen: dict[str, Variant] = {}
    for variant in variants:
        timeline = () if isinstance(variant.origin, Capture) else variant.origin.timeline
        makeup = repr((variant.settings, timeline, variant.code, variant.overseer))
        if (twin := seen.setdefault(makeup, variant)) is not variant:
            pair = f"{_label(keys, twin.values)} and {_label(keys, variant.values)}"
            return [f"{pair} have the same settings, and so will give the same runs."]
    return []


def _label(keys: Sequence[str], values: Sequence[str]) -> str:
    pairs = zip(keys, values, strict=True)
    return ", ".join(f"{printable(key, 80)}={printable(value, 60)}" for key, value in pairs)
