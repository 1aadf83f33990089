"""The settings in force, what a change would do to them and to the votes, and making it."""

import json
import math
import re

from dosadi_tui.protocol.tuning import (
    Change,
    GetTuning,
    PresetRow,
    PreviewRetune,
    Retune,
    RetunePreview,
    SettingRow,
    SettingsInForce,
    WeightChange,
)
from dosadi_tui.worker.client import Client
from sim.commands import Command, Preset, Set
from sim.core.errors import InputError
from sim.core.structure import flatten
from sim.core.text import plural
from sim.settings.catalogue import presets
from sim.settings.changes import BUILT_IN_CHOICES, differences, settings_after
from sim.settings.documents import parse_value
from sim.settings.layers import preset_layer, warnings_about
from sim.settings.schema import Setting, Settings, defaults_of, walk
from sim.views import WORK_TYPES, CouncillorView, RunView

_ON_WEIGHTS = ("voting.weights.", "performance.metrics.", "council.probation.base_weight")


def get_tuning(client: Client, request: GetTuning) -> SettingsInForce | None:
    stamp = str(hash(repr(client.sim.settings)))
    if stamp == request.known:
        return None
    defaults = {each.key: written(each.value) for each in walk(defaults_of(client.sim.model))}
    lacking = () if client.sim.view.has_estimates else ("formula",)
    rows = [_row(each, defaults.get(each.key, ""), lacking) for each in walk(client.sim.settings)]
    now = {(row.key, row.value) for row in rows}

    def in_force(preset: str) -> bool:
        wanted = flatten(preset_layer(preset).table).items()
        return all((key, written(value)) in now for key, value in wanted)

    strategies = [PresetRow(name, about, in_force(name)) for name, about in presets().items()]
    return SettingsInForce(stamp, tuple(rows), tuple(strategies))


def preview_retune(client: Client, request: PreviewRetune) -> RetunePreview:
    now, view = client.sim.settings, client.sim.view
    try:
        then = settings_after(now, _command(request.change))
        if then.monitoring != now.monitoring:  # Whoever sets the alerts is shown all of them.
            client.check_conditions(*(alert.condition for alert in then.monitoring.alerts))
    except InputError as error:
        return RetunePreview(weights=_weigh(view, now), refusal=str(error))
    old = {setting.key: written(setting.value) for setting in walk(now)}
    changes = [(key, old.get(key, ""), written(v)) for key, v in differences(now, then).items()]
    warnings = [text for text in warnings_about(then) if text not in warnings_about(now)]
    return RetunePreview(tuple(changes), _weigh(view, then), tuple(warnings))


def retune(client: Client, request: Retune) -> None:
    change = request.change
    ahead = preview_retune(client, PreviewRetune(change))
    if ahead.refusal:
        raise InputError(ahead.refusal)
    if not ahead.changes:
        # Even an idle command would start a branch after a rewind.
        client.tell("The settings are like that already.")
        return
    client.apply(_command(change))
    if change.typed is None or len(ahead.changes) > 1:
        client.tell(f"Applied {change.name}: {plural(len(ahead.changes), 'setting')} changed.")
    else:
        client.tell("{}: {} → {}".format(*ahead.changes[0]))


def written(value: object, nested: bool = False) -> str:
    """A value on one line, such that typing it gives the value back."""
    if isinstance(value, dict):
        pairs = (
            f"{key if re.fullmatch('[A-Za-z0-9_-]+', key) else written(key, True)} = "
            + written(item, True)
            for key, item in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(written(item, True) for item in value) + "]"
    if isinstance(value, str) and not nested:
        return value
    return json.dumps(value, ensure_ascii=False).removesuffix(".0")


def _command(change: Change) -> Command:
    if change.typed is None:
        return Preset(change.name)
    return Set(change.name, parse_value(change.typed))


def _row(setting: Setting, default: str, lacking: tuple[str, ...]) -> SettingRow:
    """A setting, without the built-in choices that its model is `lacking`."""
    value, rule = setting.value, setting.rule
    choices = tuple(each for each in BUILT_IN_CHOICES.get(setting.key, ()) if each not in lacking)
    allowed = ""
    if isinstance(value, bool):
        choices = ("true", "false")
    elif isinstance(value, list):
        allowed = f"a list of {', '.join(rule.choices)}" if rule.choices else "a list"
    elif rule.choices:
        choices = tuple(rule.choices)
    elif isinstance(value, int | float) or value == "auto":
        allowed = f"{rule.span}, or auto" if default == "auto" else rule.span
    allowed = allowed or " or ".join(choices)
    weighs = setting.key.startswith(_ON_WEIGHTS)
    parts = setting.key.split(".")
    works = [work.label for work in WORK_TYPES if work.value in parts or work.field in parts]
    doc = f"{', '.join(works)}: {rule.doc}" if works else rule.doc
    return SettingRow(
        setting.key, written(value), default, doc, allowed, choices, rule.fixed, weighs
    )


def _weigh(view: RunView, settings: Settings) -> tuple[WeightChange, ...]:
    members, doubles = list(view.councillors.values()), view.councillors_under(settings)

    def shares(council: list[CouncillorView]) -> list[float]:
        weights = [member.weight.total * member.available for member in council]
        total = math.fsum(weights) or 1
        return [weight / total for weight in weights]

    return tuple(
        WeightChange(
            a.name,
            (a.weight.total, b.weight.total),
            (a.weight_in_field.total, b.weight_in_field.total),
            (was, will),
        )
        for a, b, was, will in zip(members, doubles, shares(members), shares(doubles), strict=True)
    )
