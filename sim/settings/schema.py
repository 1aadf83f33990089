"""All settings of a run, composed of the packages' own."""

from collections.abc import Iterator
from typing import Any

import attrs

from sim.colony.settings import ColonySettings, ReportSettings, ShockSettings
from sim.core.conditions import condition
from sim.core.errors import InputError
from sim.core.schema import Rule, SettingError, rule_of, setting
from sim.core.structure import join, key_of, unstructure
from sim.council.settings.charter import Charter
from sim.governance.condition_names import READINGS
from sim.governance.settings import StaffingSettings, TaskSettings
from sim.supervision.settings import SystemCaps


@attrs.frozen
class HistorySettings:
    records: int = setting(
        2000, "Records of each kind kept for browsing. No run depends on it.", 10, 50_000
    )


@attrs.frozen
class Settings(Charter):
    colony: ColonySettings = ColonySettings()
    reports: ReportSettings = ReportSettings()
    shocks: ShockSettings = ShockSettings()
    staffing: StaffingSettings = StaffingSettings()
    tasks: TaskSettings = TaskSettings()
    system_caps: SystemCaps = SystemCaps()
    history: HistorySettings = HistorySettings()

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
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


def walk(settings: object, path: str = "", *, beside: object = None) -> Iterator[Setting]:
    """Every setting under its dotted key, but for parts shared with `beside`. A list is one."""
    for field in attrs.fields(type(settings)):  # type: ignore[arg-type]
        key, value, rule = join(path, key_of(field)), getattr(settings, field.name), rule_of(field)
        other = getattr(beside, field.name, attrs.NOTHING)
        if other is value:
            continue
        if rule is None:
            yield from walk(value, key, beside=other)
        elif isinstance(value, dict) and value:
            for name, item in value.items():
                if attrs.has(type(item)):
                    yield from walk(item, join(key, name))
                else:
                    yield Setting(join(key, name), item, rule)
        else:
            yield Setting(key, unstructure(value), rule)
