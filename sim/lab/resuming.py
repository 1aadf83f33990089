"""Going on with a sweep or a score from the variants in its own folder.

A built-in scenario or the newest model may have changed since it began, and must not count.
"""

import contextlib
import hashlib
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path

import attrs
from platformdirs import user_cache_path

from sim.core.errors import InputError
from sim.lab.ledger import variant_path
from sim.lab.manifest import Manifest
from sim.lab.plan import Begun, Plan, Variant, check_size
from sim.lab.suite import scenarios_by_role
from sim.minds.roles import ROLES
from sim.overseeing import NOBODY
from sim.settings.changes import differences
from sim.settings.scenario import Scenario, ScenarioLayer, new_scenario
from sim.storage.opening import resolve
from sim.storage.start import StartOptions

_RELEASED = Path(__file__).with_name("released_scenarios.toml")
_UNFINISHED = "unfinished-scores"
_LATER_BASELINE = "formula"
"""A score that 0.2 began lacks it, and is the same command's all the same."""
_ROLE_KEYS = tuple(role.key for role in ROLES)
"""In a score, these belong to each rival and not to the command."""


def plan_to_resume(make: Callable[[Begun], Plan], folder: Path) -> Plan:
    """The plan of `folder` if this command began it, and else a new plan."""
    # A folder that is new, damaged or another sweep's is for the ledger to take or refuse.
    with contextlib.suppress(InputError):
        manifest = Manifest.read(folder)
        begun = _begun(stored_variants(folder, manifest))
        if begun and _is_its_plan(plan := make(begun), manifest, begun):
            return plan
    return make({})


def plan_to_join(make: Callable[[Begun], Plan], folder: Path) -> Plan:
    """A score's plan, with the rivals that `folder` holds first, so that their rows stay theirs."""
    return _joined(make, folder) or make({})


def plan_in_cache(make: Callable[[Begun], Plan]) -> tuple[Plan, Path]:
    """For a score with no `--out`: the plan and folder that this command began, or new ones."""
    unfinished = user_cache_path("dosadi") / _UNFINISHED
    for folder in sorted(unfinished.glob("*")):
        if (plan := _joined(make, folder)) and all(each.named for each in plan.variants):
            joining = plan.variants[len(plan.variants) - plan.joining :]
            if all(each.values[1] == _LATER_BASELINE for each in joining):
                return plan, folder
    plan = make({})
    return plan, unfinished / hashlib.sha256(ascii(Manifest.of(plan)).encode()).hexdigest()[:16]


def _joined(make: Callable[[Begun], Plan], folder: Path) -> Plan | None:
    with contextlib.suppress(InputError):  # As above.
        manifest = Manifest.read(folder)
        stored = stored_variants(folder, manifest)
        own = make(begun := _begun(stored))
        named = {variant.values: variant for variant in own.variants}
        before, now = scenarios_by_role(stored), scenarios_by_role(own.variants)
        if all(before.get(role, scenarios) == scenarios for role, scenarios in now.items()):
            held = [named.pop(v.values, attrs.evolve(v, named=False)) for v in stored]
            plan = attrs.evolve(own, variants=(*held, *named.values()), joining=len(named))
            check_size(len(plan.variants), len(plan.seeds))
            if _is_its_plan(plan, manifest, begun, _ROLE_KEYS):
                return plan
    return None


def stored_variants(folder: Path, manifest: Manifest) -> list[Variant]:
    """The variants as `folder` holds them, without the user's code."""
    paths = (variant_path(folder, index) for index in range(len(manifest.variants)))
    openings = (resolve(StartOptions(str(path))) for path in paths)
    overseers = manifest.overseers or [NOBODY] * len(manifest.variants)
    return [
        Variant(tuple(values), opening.capture or opening.scenario, overseer=overseer)
        for values, opening, overseer in zip(manifest.variants, openings, overseers, strict=True)
    ]


def _begun(stored: Iterable[Variant]) -> Begun:
    return {each.values: each.origin for each in stored if isinstance(each.origin, Scenario)}


def _is_its_plan(
    plan: Plan, manifest: Manifest, begun: Begun, but_for: tuple[str, ...] = ()
) -> bool:
    """The command must change nothing in the stored variants, and must leave no flag out."""
    given = {key for variant in plan.variants for key in variant.given}
    plan = plan.before_joining()
    if manifest.difference_from(Manifest.of(plan)) or any(
        isinstance(each.origin, Scenario) and each.origin.name != begun[each.values].name
        for each in plan.variants
    ):
        return False
    if manifest.given is not None:
        return all(key.startswith(but_for) for key in given ^ {*manifest.given})
    return all(_is_explained(each) for each in plan.variants if each.named)


def _is_explained(variant: Variant) -> bool:
    """Whether the command, over a built-in scenario of 0.1 or 0.2, names all that it holds."""
    if not isinstance(stored := variant.origin, Scenario):
        return True
    model = stored.settings.model
    table = tomllib.loads(_RELEASED.read_text()).get(str(model), {}).get(stored.name, {})
    built_in = new_scenario([ScenarioLayer.of(stored.name, table | {"model": model})], model)
    has_entries = "timeline[0]" not in variant.given
    return (has_entries or stored.timeline == built_in.timeline) and all(
        key in variant.given or any(name.startswith(f"{key}.") for name in variant.given)
        for key in differences(built_in.settings, stored.settings)
    )
