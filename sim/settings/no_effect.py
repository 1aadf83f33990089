"""Settings that are valid, but that nothing in this run would ever read."""

import itertools
import operator
from collections.abc import Iterator, Sequence

from sim.colony.work_types import WORK_TYPES, field_name
from sim.commands import Command, Hire
from sim.core.errors import InputError, suggest
from sim.core.structure import flatten
from sim.council.settings.tenure import TEMPLATE_FIELDS
from sim.settings.changes import settings_after
from sim.settings.scenario import Scenario, ScenarioLayer
from sim.settings.schema import Settings

_READ_ONLY_UNDER: dict[str, tuple[str, bool | str]] = {
    "rule": ("policy", "council"),
    "seats": ("policy", "council"),
    "shocks": ("shocks.enabled", True),
    "audits.rest_days": ("audits.enabled", True),
    "contagion.within_days": ("contagion.enabled", True),
    "happiness.decay.rate": ("happiness.decay.enabled", True),
    "council.competitive": ("council.mode", "competitive"),
    "council.councillors": ("council.mode", "standard"),
    "council.dynamic_weights": ("council.dynamic_weights.enabled", True),
    "patterns.selection.options": ("patterns.selection.method", "council_vote"),
}
"""A setting, or a table of them, and the value that another must have for it to be read."""
_ALWAYS_READ = ("shocks.signs_days",)
_BONUS = "voting.weights.specialization."
_VOTED_ON = sorted({work.field for work in WORK_TYPES})


def without_effect(
    before: Settings, layers: Sequence[ScenarioLayer], after: Scenario
) -> dict[str, str]:
    """By key, the error for each setting that `layers` give in vain on the way to `after`.

    A file may serve many runs, so it may tune what this one has switched off. A flag may not.
    """
    commands = [entry.command for entry in after.timeline]
    stages = list(itertools.accumulate(commands, _after, initial=after.settings))
    found: dict[str, str] = {}
    if not any(layer.written_by_dosadi for layer in layers):
        hired = {each.specialization.lower() for each in commands if isinstance(each, Hire)}
        for field in sorted(_empty_fields(before, stages) - hired):
            naming = (s for s in layers if field in (s.settings.table.get("specializations") or ()))
            source = next((layer.settings.source for layer in naming), "timeline")
            found[f"specializations.{field}"] = f"{source}: {_about_empty_field(field)}"
    for layer in layers:
        if layer.settings.source.startswith("--"):
            for key, why in _given_in_vain(layer, stages):
                found.setdefault(key, f"{layer.settings.source}: {key} has no effect{why}")
    return found


def refuse_empty_fields(settings: Settings, command: Command) -> None:
    """For a command that is given now. One in a journal is carried out as it was."""
    for field in _empty_fields(settings, [_after(settings, command)]):
        raise InputError(_about_empty_field(field))


def _after(settings: Settings, command: Command) -> Settings:
    """A command that is refused is skipped when its time comes."""
    try:
        return settings_after(settings, command)
    except InputError:
        return settings


def _given_in_vain(layer: ScenarioLayer, stages: Sequence[Settings]) -> Iterator[tuple[str, str]]:
    for key in layer.settings.ignored:
        yield key, ": it only describes. Leave it out."
    if layer.timeline == ():
        yield "timeline", " when empty, for timelines add up. Edit what `dosadi config` prints."
    for key in flatten(layer.settings.table):
        if key.startswith(_BONUS) and (
            field_name(field := key.removeprefix(_BONUS), stages[0].fields) not in _VOTED_ON
        ):
            yield key, f": no vote is in that field. {suggest(field, _VOTED_ON)}"
        for table, (switch, value) in _READ_ONLY_UNDER.items():
            governed = key not in (switch, *_ALWAYS_READ) and f"{key}.".startswith(f"{table}.")
            if governed and value not in map(operator.attrgetter(switch), stages):
                needed = f"{switch}={str(value).lower()}"
                yield key, f" without {needed}. Set that too, or leave this out."


def _empty_fields(before: Settings, stages: Sequence[Settings]) -> set[str]:
    """New specializations that no founder has, no council names and nobody would be hired for."""
    new, filled = set[str](), set(before.fields)
    for stage in stages:
        new.update(stage.specializations)
        filled.update(
            (founder.specialization for founder in stage.council.councillors),
            (field for field, wanted in stage.specializations.items() if wanted.required_count),
            *(chamber.specializations for chamber in stage.councils.values()),
        )
    return new - filled


def _about_empty_field(field: str) -> str:
    return (
        f"specializations.{field} has no effect: nobody has that field. "
        f"{suggest(TEMPLATE_FIELDS.get(field, field), _VOTED_ON)} "
        "To add a field, give it a required_count."
    )
