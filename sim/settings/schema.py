"""All settings of a run, composed of the packages' own, and those that each model has."""

import functools
from collections.abc import Iterator
from typing import Any

import attrs

from sim.core.conditions import condition
from sim.core.errors import InputError
from sim.core.schema import Rule, SettingError, rule_of, setting
from sim.core.structure import join, key_of, unstructure
from sim.governance.condition_names import READINGS
from sim.governance.settings import NEWEST_MODEL, WorldSettings


@attrs.frozen
class HistorySettings:
    records: int = setting(
        2000, "Records of each kind kept for browsing. No run depends on it.", 10, 50_000
    )


@attrs.frozen
class Settings(WorldSettings):
    history: HistorySettings = HistorySettings()

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        for number, alert in enumerate(self.monitoring.alerts, 1):
            try:
                condition(alert.condition).check_names(READINGS)
            except InputError as error:
                key = f"monitoring.alerts[{number}].condition"
                raise SettingError(key, f"is refused. {error}") from None


_NEWEST = Settings()


@attrs.frozen
class Setting:
    """One setting, for listing and searching."""

    key: str
    value: Any
    """As it is written in a file."""
    rule: Rule


def defaults_of(model: int) -> Settings:
    """Model 1 has one older default. Later settings that shared code reads do nothing there."""
    if model == NEWEST_MODEL:
        return _NEWEST
    shortages = attrs.evolve(_NEWEST.colony.shortages, want_stress=0.0, want_morale=0.0)
    return attrs.evolve(
        _NEWEST,
        model=1,
        colony=attrs.evolve(_NEWEST.colony, shortages=shortages),
        staffing=attrs.evolve(_NEWEST.staffing, donor_floor=0.85, rulebook_floor=0.0),
        tasks=attrs.evolve(_NEWEST.tasks, runaway=0.0),
    )


def walk(settings: Settings, *, beside: Settings | None = None) -> Iterator[Setting]:
    """Every setting of its model by dotted key, but for parts shared with `beside`.

    A list is one setting.
    """
    return (each for each in _walk(settings, "", beside) if each.rule.since <= settings.model)


def table_of(settings: Settings) -> dict[str, Any]:
    """As it is written in a file: without what its model lacks."""
    table: dict[str, Any] = unstructure(settings)
    for key in lacked_by(settings.model):
        *sections, name = key.split(".")
        owner = functools.reduce(dict.__getitem__, sections, table)
        del owner[name]
        if not owner:
            del table[sections[0]]
    return table


@functools.cache
def lacked_by(model: int) -> dict[str, Rule]:
    """The settings that only later models have, by dotted key."""
    return {each.key: each.rule for each in walk(_NEWEST) if each.rule.since > model}


def _walk(settings: object, path: str, beside: object) -> Iterator[Setting]:
    for field in attrs.fields(type(settings)):  # type: ignore[arg-type]
        key, value, rule = join(path, key_of(field)), getattr(settings, field.name), rule_of(field)
        other = getattr(beside, field.name, attrs.NOTHING)
        if other is value:
            continue
        if rule is None:
            yield from _walk(value, key, other)
        elif isinstance(value, dict) and value:
            for name, item in value.items():
                if attrs.has(type(item)):
                    yield from _walk(item, join(key, name), None)
                else:
                    yield Setting(join(key, name), item, rule)
        else:
            yield Setting(key, unstructure(value), rule)
