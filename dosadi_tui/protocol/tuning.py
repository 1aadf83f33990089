"""The settings in force, what a change would do to them and to the votes, and making it."""

from typing import NamedTuple

import attrs

from dosadi_tui.protocol.request import Query, Request


class SettingRow(NamedTuple):
    key: str
    value: str
    default: str
    doc: str
    allowed: str = ""
    """In words, such as `from 0 to 1`."""
    choices: tuple[str, ...] = ()
    """Every value that it can have, where they are few."""
    fixed: bool = False
    moves_weights: bool = False
    """Whether it is part of how a vote's weight is worked out."""

    @property
    def changed(self) -> bool:
        return self.value != self.default


class PresetRow(NamedTuple):
    key: str
    about: str
    in_force: bool = False


class SettingsInForce(NamedTuple):
    stamp: str
    settings: tuple[SettingRow, ...]
    presets: tuple[PresetRow, ...]


class Change(NamedTuple):
    """A setting and its new value as typed, or a preset's name and no value."""

    name: str
    typed: str | None = None


class WeightChange(NamedTuple):
    """One councillor's vote weight, each as a pair of now and afterwards."""

    name: str
    usual: tuple[float, float]
    in_field: tuple[float, float]
    share: tuple[float, float]
    """Of the weight of all who have a vote."""


class RetunePreview(NamedTuple):
    changes: tuple[tuple[str, str, str], ...] = ()
    """Each key, with its value now and afterwards."""
    weights: tuple[WeightChange, ...] = ()
    warnings: tuple[str, ...] = ()
    refusal: str = ""


@attrs.frozen
class GetTuning(Query[SettingsInForce | None]):
    """Answers None if it is still as it was at the stamp `known`."""

    known: str = ""


@attrs.frozen
class PreviewRetune(Query[RetunePreview]):
    """What `Retune` would do."""

    change: Change


@attrs.frozen
class Retune(Request[None]):
    change: Change
