"""Changing settings in the middle of a run, and telling two sets of settings apart."""

from typing import Any

from sim.commands import Command, Configure, Preset, Set
from sim.core.errors import InputError
from sim.governance.settings import BUILT_IN_POLICIES
from sim.policy.elections import RULES
from sim.settings.documents import Table
from sim.settings.layers import Layer, compose, preset_layer
from sim.settings.schema import Settings, defaults_of, walk

BUILT_IN_CHOICES = {"policy": BUILT_IN_POLICIES, "rule": tuple(RULES)}
"""What to offer for the settings that may also name the user's own code."""


def settings_after(settings: Settings, command: Command) -> Settings:
    """What `command` would make of `settings`, or `InputError`. Also serves as a preview."""
    match command:
        case Set(key, value):
            layer = Layer.of("", {key: value})
        case Configure(table):
            layer = Layer.of("", table)
        case Preset(name):
            layer = preset_layer(name)
        case _:
            return settings
    if layer.ignored:
        raise InputError(f"{layer.ignored[0]} only describes, and has no effect. Leave it out.")
    changed = compose(settings, [layer])
    refuse_fixed(settings, changed)
    return changed


def refuse_fixed(before: Settings, after: Settings) -> None:
    changed = differences(before, after)
    for setting in walk(after, beside=before):
        if setting.rule.fixed and setting.key in changed:
            raise InputError(
                f"{setting.key} cannot change in the middle of a run. Start a new run with it."
            )


def differences(before: Settings, after: Settings) -> dict[str, Any]:
    """The settings of `after` that are not as in `before`, by dotted key."""
    old = {setting.key: setting.value for setting in walk(before, beside=after)}
    new = walk(after, beside=before)
    return {s.key: s.value for s in new if s.key not in old or old[s.key] != s.value}


def command_for(before: Settings, after: Settings) -> Command | None:
    """The one command that turns `before` into `after`, or None if they are the same."""
    refuse_fixed(before, after)
    changed = differences(before, after)
    if len(changed) == 1:
        return Set(*changed.popitem())
    return Configure(changed) if changed else None


def changed_table(settings: Settings) -> Table:
    """What differs from the defaults, nested as in a config file."""
    return Layer.of("", differences(defaults_of(settings.model), settings)).table
