"""All settings of a run, composed of the packages' own, and those that each model has."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any, cast

import attrs

from sim.core.conditions import condition
from sim.core.errors import InputError
from sim.core.schema import Rule, SettingError, rule_of, setting
from sim.core.structure import join, key_of, unstructure
from sim.governance.condition_names import READINGS
from sim.governance.settings import WorldSettings, is_outside
from sim.models import MODELS, NEWEST_MODEL


@attrs.frozen
class HistorySettings:
    records: int = setting(
        2000, "Records of each kind kept for browsing. No run depends on it.", 10, 50_000
    )


def _model_before_policy(
    _: type, fields: list["attrs.Attribute[Any]"]
) -> list["attrs.Attribute[Any]"]:
    """Files and lists give `model` there. It is declared here, above the rules that it names."""
    names = [field.name for field in fields]
    fields.insert(names.index("policy"), fields.pop(names.index("model")))
    return fields


@attrs.frozen(field_transformer=_model_before_policy)
class Settings(WorldSettings):
    """All settings of a run. `defaults_of` gives those that a model starts from."""

    model: int = setting(
        NEWEST_MODEL, "The rules of the world.", 1, NEWEST_MODEL,
        fixed=True,
    )  # fmt: skip
    history: HistorySettings = HistorySettings()

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        own = is_outside(self.policy)
        if (own or self.policy == "formula") and not MODELS[self.model].estimates:
            raise SettingError(
                "policy",
                f"cannot be {'your own' if own else self.policy} under model {self.model}. "
                f"Use model {NEWEST_MODEL}.",
            )
        for number, alert in enumerate(self.monitoring.alerts, 1):
            try:
                condition(alert.condition).check_names(READINGS)
            except InputError as error:
                key = f"monitoring.alerts[{number}].condition"
                raise SettingError(key, f"is refused. {error}") from None


@attrs.frozen
class Setting:
    """One setting, for listing and searching."""

    key: str
    value: Any
    """As it is written in a file."""
    rule: Rule


@functools.cache
def defaults_of(model: int) -> Settings:
    """The settings of a run under that model, where nothing changes them."""
    return cast(Settings, _with_values(Settings(model=model), MODELS[model].defaults))


def _with_values(owner: Any, values: Mapping[str, object]) -> Any:
    """Each table is changed in one step, as its values may only make sense together."""
    changes: dict[str, Any] = {key: value for key, value in values.items() if "." not in key}
    for name in {key.partition(".")[0] for key in values} - changes.keys():
        inner = {k.partition(".")[2]: v for k, v in values.items() if k.startswith(f"{name}.")}
        changes[name] = _with_values(getattr(owner, name), inner)
    return attrs.evolve(owner, **changes)


def walk(settings: Settings, *, beside: Settings | None = None) -> Iterator[Setting]:
    """Every setting of its model by dotted key, but for parts shared with `beside`.

    A list is one setting.
    """
    model = MODELS[settings.model]
    return (each for each in _walk(settings, "", beside) if model.has(each.rule.since))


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
    every = walk(defaults_of(NEWEST_MODEL))
    return {each.key: each.rule for each in every if not MODELS[model].has(each.rule.since)}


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
