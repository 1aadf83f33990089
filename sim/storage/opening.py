"""Finding and reading a scenario or a save, by path or by name, with the flags laid over it."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

import attrs

from sim.commands import Command
from sim.core.errors import InputError, UnknownSourceError, quote, suggest
from sim.core.files import user_path
from sim.core.structure import flatten
from sim.models import NEWEST_MODEL
from sim.settings.catalogue import DEFAULT_SCENARIO, SCENARIOS
from sim.settings.changes import command_for, differences
from sim.settings.documents import (
    MAX_BYTES,
    Table,
    parse_document,
    parse_toml,
    parse_value,
)
from sim.settings.layers import preset_layer, split_assignment
from sim.settings.no_effect import without_effect
from sim.settings.scenario import PLAY_KEYS, Scenario, ScenarioLayer, build_scenario, new_scenario
from sim.settings.schema import defaults_of, walk
from sim.settings.timelines import not_among
from sim.storage.capture import Capture
from sim.storage.folders import save_paths, saves_folder, without_suffix
from sim.storage.limits import count_entries, read_run_file
from sim.storage.savefile import is_save, read_save
from sim.storage.start import StartOptions


@attrs.frozen
class ResolvedStart:
    """`StartOptions`, read and checked."""

    scenario: Scenario
    """With all layers. For a save, these are the settings from here on."""
    path: Path
    capture: Capture | None = None
    change: Command | None = None
    """What the layers change in a save."""
    no_effect: Mapping[str, str] = attrs.Factory(dict)
    """By key, why a setting that was given would never be read."""
    given: frozenset[str] = frozenset()
    """For a scenario, the keys that the user's own files and flags name."""
    overseer: str | None = None
    """Its name, or the label of its code. No scenario or save holds one."""


def resolve(start: StartOptions) -> ResolvedStart:
    """Read the source and lay the flags over it, or raise `InputError`."""
    return _in_effect(read_layers(start))


def capture_at(path: Path, advice: str) -> Capture:
    """The run that a save holds. A scenario is refused with `advice`, which may use `{name}`."""
    if (capture := resolve(StartOptions(str(path))).capture) is None:
        name = path.stem if path.parent == SCENARIOS else path
        raise InputError(f"{name} is a scenario, and has not been run. {advice.format(name=name)}")
    return capture


def read_layers(start: StartOptions) -> ResolvedStart:
    """As `resolve`, but it leaves the settings that have no effect for the caller to judge."""
    path = locate(start.source, saves_folder(start.saves))
    text = read_run_file(path)
    if _holds_save(path, text):
        return _over_save(path, read_save(path, text), start)
    layers = [_source_layer(path, text), *_layers_given(start)]
    scenario = new_scenario(layers, NEWEST_MODEL, _name_of(path))
    idle = without_effect(defaults_of(scenario.settings.model), layers, scenario)
    given = layers[1:] if path.parent == SCENARIOS else layers
    return ResolvedStart(scenario, path, no_effect=idle, given=_keys_in(given))


def laid_over(begun: Scenario, start: StartOptions) -> ResolvedStart:
    """The user's own files and flags over `begun`, in place of the defaults and any built-in one.

    If they are what `begun` was made from, they change nothing.
    """
    try:
        path = locate(start.source, saves_folder(start.saves))
    except UnknownSourceError as error:  # It may have been built in at the time.
        path = SCENARIOS / f"{error.source}.toml"
    layers = _layers_given(start)
    if path.parent != SCENARIOS:
        layers.insert(0, _source_layer(path, read_run_file(path)))
    scenario = build_scenario(attrs.evolve(begun, name=_name_of(path)), layers)
    return ResolvedStart(scenario, path, given=_keys_in(layers))


def _source_layer(path: Path, text: str) -> ScenarioLayer:
    if not (table := _scenario_table(path, text)):
        raise InputError(f"{path} is empty. A scenario needs at least one line, such as seed = 7.")
    return ScenarioLayer.of(
        f"scenario {path.stem}" if path.parent == SCENARIOS else str(path), table
    )


def _name_of(path: Path) -> str:
    return path.stem.encode("utf-8", "replace").decode()


def _keys_in(layers: list[ScenarioLayer]) -> frozenset[str]:
    entries = sum(len(layer.timeline or ()) for layer in layers)
    keys = (key for layer in layers for key in flatten(layer.settings.table))
    return frozenset([*keys, f"timeline[{entries}]"])


def _in_effect(resolved: ResolvedStart) -> ResolvedStart:
    for problem in resolved.no_effect.values():
        raise InputError(problem)
    return resolved


def locate(source: str | None, saves: Path) -> Path:
    """An existing file; else the built-in scenario, or the file in `saves`, of that name."""
    if source is None:
        return SCENARIOS / f"{DEFAULT_SCENARIO}.toml"
    path = user_path(source)
    # `os.path` answers False for a name that is too long or otherwise impossible; `Path` raises.
    exists, is_folder = os.path.exists(path), os.path.isdir(path)  # noqa: PTH110, PTH112
    if exists and not is_folder:
        return path
    named = [*((p.stem, p) for p in sorted(SCENARIOS.glob("*.toml"))), *save_paths(saves).items()]
    stem = without_suffix(source)
    found = [p for name, p in named if name == stem] or [
        p for n, p in named if n.lower() == stem.lower()
    ]
    if len(found) > 1:
        meanings = " or ".join(
            "the built-in scenario" if p.parent == SCENARIOS else str(p) for p in found
        )
        raise InputError(
            f"{quote(source)} is ambiguous: it may mean {meanings}. "
            "Give the save's path, or rename it."
        )
    if found or (is_folder and source):
        return found[0] if found else path
    hint = suggest(Path(stem).name, [name for name, _ in named if "/" not in name])
    raise UnknownSourceError(
        f"There is no file, scenario or save called {quote(source, 200)}. {hint}", source
    )


def _holds_save(path: Path, text: str) -> bool:
    """A save is TOML whatever its name, and begins with its format, as no YAML or JSON can."""
    if path.suffix.lower() in (".yaml", ".yml", ".json"):
        return text.startswith("format = ")
    return is_save(text)


def _scenario_table(path: Path, text: str) -> Table:
    if path.suffix.lower() == ".toml" and count_entries(text):
        # An export holds a whole journal, and so may be as large as a save.
        with contextlib.suppress(InputError):
            return parse_toml(text, path)
    if len(text) > MAX_BYTES:
        raise InputError(
            f"{path} is no save, and is over a scenario's limit of {MAX_BYTES:,} bytes."
        )
    return parse_document(text, path)


def _layers_given(start: StartOptions) -> list[ScenarioLayer]:
    layers = [ScenarioLayer(preset_layer(name)) for name in start.presets]
    for path in map(user_path, start.configs):
        layers.append(ScenarioLayer.of(str(path), _scenario_table(path, read_run_file(path))))
    for key, value in map(split_assignment, start.assignments):
        layers.append(ScenarioLayer.of("--set", {key: parse_value(value)}))
    if start.settings:
        layers.append(ScenarioLayer.of("settings", dict(start.settings)))
    if start.population is not None:
        layers.append(ScenarioLayer.of("--population", {"colony.population": start.population}))
    for flag, key, given in (
        ("--seed", "seed", start.seed),
        ("--model", "model", start.model),
        ("--policy", "policy", start.policy),
        ("--rule", "rule", start.rule),
        ("--seat", "seats", dict(start.seats) or None),
    ):
        if given is not None:
            layers.append(ScenarioLayer.of(flag, {key: given}))
    return layers


def resolve_over_save(path: Path, capture: Capture, start: StartOptions) -> ResolvedStart:
    """The save that was read from `path`, with the flags of `start` laid over it."""
    return _in_effect(_over_save(path, capture, start))


def _over_save(path: Path, capture: Capture, start: StartOptions) -> ResolvedStart:
    # Without its timeline, part of which has happened, and is in these settings already.
    now = attrs.evolve(capture.scenario, settings=capture.settings, timeline=())
    layers, timeline = _layers_given(start), capture.scenario.timeline
    wanted = build_scenario(now, layers)
    for key, same in (
        *((key, getattr(wanted, key) == getattr(now, key)) for key in ("seed", *PLAY_KEYS)),
        ("timeline", not not_among(wanted.timeline, [*timeline, *capture.journal])),
    ):
        if not same:
            raise InputError(
                f"{path}: {key} cannot change in the middle of a run. Start a new run with it."
            )
    try:
        change = command_for(capture.settings, wanted.settings)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    ahead = tuple(entry for entry in timeline if entry.tick > capture.tick)
    idle = without_effect(now.settings, layers, attrs.evolve(wanted, timeline=ahead))
    # A flag may repeat what is in force, as one that names the user's code again does.
    changed = differences(now.settings, wanted.settings)
    kept = {each.key for each in walk(now.settings) if each.key not in changed}
    idle = {key: problem for key, problem in idle.items() if key not in kept}
    return ResolvedStart(attrs.evolve(wanted, timeline=timeline), path, capture, change, idle)
