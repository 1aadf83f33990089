"""A scenario: a seed, settings, and a timeline of commands. A save begins with the same things."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from sim import commands
from sim.commands import MAX_SEED, Entry
from sim.core.clock import LAST_DAY, TICKS_PER_DAY, ticks
from sim.core.errors import InputError, quote
from sim.core.schema import SettingError, setting
from sim.core.structure import flatten, lower_keys, structure, unstructure
from sim.governance.outside import RecordedAnswer
from sim.models import MODELS, NEWEST_MODEL
from sim.settings.answer_tables import answer_tables, read_answers
from sim.settings.catalogue import DEFAULT_SCENARIO
from sim.settings.changes import settings_after
from sim.settings.documents import Table
from sim.settings.layers import Layer, compose, lists_added_up, model_named, warnings_about
from sim.settings.schema import Settings, defaults_of, table_of, walk
from sim.settings.screen_words import (
    command_in_stored_words,
    fields_defined,
    layer_in_stored_words,
)
from sim.settings.timelines import added_up

MAX_TIMELINE = 5000
PLAY_KEYS = ("days", "speed", "pause_at")
_FIRST_RELEASE = 1
"""The model of version 0.1, whose files do not name it."""
_NEARLY_ALL = 0.9
"""A file with this share of the settings was written by Dosadi, though it may have been edited."""


@attrs.frozen
class Scenario:
    name: str = DEFAULT_SCENARIO
    description: str = ""
    seed: int | None = None
    """None: a fresh one for each run."""
    settings: Settings = defaults_of(NEWEST_MODEL)
    timeline: tuple[Entry, ...] = ()
    warnings: tuple[str, ...] = attrs.field(default=(), eq=False)
    answers: tuple[RecordedAnswer, ...] = attrs.field(default=(), repr=False)
    """Those of an exported run, with which it repeats without its outside policies and rules."""
    days: float | None = None
    """The day on which `dosadi run` and the monitor end it, if they do."""
    speed: float | None = None
    """In days a second: that at which the monitor starts it."""
    pause_at: tuple[str, ...] = ()
    """The breakpoints that the monitor starts it with, unless an overseer has the seat."""

    @property
    def ends_at(self) -> int | None:
        """The tick of `days`."""
        return None if self.days is None else ticks(self.days)


@attrs.frozen
class _Heading:
    name: str = ""
    description: str = ""
    seed: int | None = setting(None, "", 0, MAX_SEED)
    days: float | None = setting(None, "", 0.01, LAST_DAY)
    speed: float | None = setting(None, "", 0.001, 1000)
    pause_at: tuple[str, ...] | None = None


@attrs.frozen
class _When:
    day: float | None = setting(None, "", 0, LAST_DAY)
    tick: int | None = setting(None, "", 0, LAST_DAY * TICKS_PER_DAY)
    by: str = "timeline"
    at: str = ""
    until_lifted: bool = False
    by_overseer: bool = False


@attrs.frozen
class ScenarioLayer:
    """One file or flag: its settings, and whatever else of a scenario it names."""

    settings: Layer
    heading: _Heading = _Heading()
    timeline: tuple[Entry, ...] | None = None
    answers: tuple[RecordedAnswer, ...] = ()

    @property
    def empty(self) -> bool:
        return self == ScenarioLayer(
            Layer(self.settings.source, {}, []), timeline=self.timeline and None
        )

    @property
    def written_by_dosadi(self) -> bool:
        """True for an export's scenario, a sweep's variant, and what `dosadi config` prints."""
        keys = _keys_of_first_release()
        return len(keys & flatten(self.settings.table).keys()) >= _NEARLY_ALL * len(keys)

    @classmethod
    def of(cls, source: str, table: Table) -> "ScenarioLayer":
        rest = _lower_keys(table, source)
        heading = {key: rest.pop(key) for key in attrs.fields_dict(_Heading) if key in rest}
        try:
            timeline = rest.pop("timeline", None)
            if isinstance(timeline, list) and sum(map(_by_hand, timeline)) > MAX_TIMELINE:
                raise SettingError("timeline", f"has over {MAX_TIMELINE:,} entries. Remove some.")
            entries = None if timeline is None else read_entries(timeline, "timeline")
            answers = read_answers(rest.pop("answers", []))
            return cls(Layer.of(source, rest), structure(heading, _Heading), entries, answers)
        except SettingError as error:
            raise InputError(f"{source}: {error}") from None


def new_scenario(
    layers: Sequence[ScenarioLayer], model: int, name: str = DEFAULT_SCENARIO
) -> Scenario:
    """`layers` over the defaults of the model that they name, or else of `model`."""
    # Every later version also writes `policy`.
    if any("policy" not in layer.settings.table and layer.written_by_dosadi for layer in layers):
        model = _FIRST_RELEASE
    model = model_named([layer.settings for layer in layers]) or model
    return build_scenario(Scenario(name, settings=defaults_of(model)), layers)


def build_scenario(base: Scenario, layers: Sequence[ScenarioLayer]) -> Scenario:
    """Lay `layers` over `base`, and check that the timeline's changes of settings would work."""
    layers = _in_stored_words(layers, base.settings)
    added = lists_added_up(base.settings, [layer.settings for layer in layers])
    settings = compose(base.settings, added) if added else base.settings
    warnings = [
        f"{layer.settings.source} is empty, and changes nothing." for layer in layers if layer.empty
    ]
    warnings += warnings_about(settings, added)
    scenario = attrs.evolve(base, settings=settings, warnings=tuple(warnings))
    sources = dict.fromkeys(map(id, base.timeline), base.name)
    for layer in layers:
        given = attrs.asdict(layer.heading, recurse=False, filter=lambda _, v: v not in ("", None))
        answers = {(each.tick, each.key): each for each in scenario.answers + layer.answers}
        timeline = added_up(scenario.timeline, layer.timeline or ())
        if sum(entry.by == "timeline" for entry in timeline) > MAX_TIMELINE:
            raise layer.settings.refusal(
                f"timeline brings the entries of all layers to over {MAX_TIMELINE:,}. Remove some."
            )
        scenario = attrs.evolve(
            scenario, **given, timeline=timeline, answers=tuple(answers.values())
        )
        sources |= dict.fromkeys(map(id, layer.timeline or ()), layer.settings.source)
    for entry in scenario.timeline:
        try:
            MODELS[settings.model].check_command(entry.command)
            settings = settings_after(settings, entry.command)
        except InputError as error:
            source, day = sources[id(entry)], entry.tick / TICKS_PER_DAY
            raise InputError(f"{source}: the timeline's entry for day {day:g}: {error}") from None
    return scenario


def _in_stored_words(layers: Sequence[ScenarioLayer], base: Settings) -> list[ScenarioLayer]:
    own, turned = set(base.fields), []
    for layer in layers:
        # A save, an export or a sweep's variant has a name. What `dosadi config` prints has none.
        stored = bool(layer.heading.name) and layer.written_by_dosadi
        own |= fields_defined(layer.settings, stored=stored)
        timeline = layer.timeline
        if timeline and not stored:
            try:
                timeline = tuple(
                    attrs.evolve(entry, command=command_in_stored_words(entry.command, own))
                    for entry in timeline
                )
            except InputError as error:
                raise layer.settings.refusal(f"timeline: {error}") from None
        settings = layer_in_stored_words(layer.settings, own)
        turned.append(attrs.evolve(layer, settings=settings, timeline=timeline))
    return turned


def to_table(scenario: Scenario) -> Table:
    """In full, as `dosadi config` prints it."""
    table: Table = {} if scenario.seed is None else {"seed": scenario.seed}
    table |= {key: unstructure(given) for key in PLAY_KEYS if (given := getattr(scenario, key))}
    table.update(table_of(scenario.settings))
    if scenario.timeline:
        table["timeline"] = entry_tables(scenario.timeline)
    if scenario.answers:
        table["answers"] = answer_tables(scenario.answers)
    return table


def read_entries(tables: object, path: str) -> tuple[Entry, ...]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise SettingError(path, f"must be a list of tables. In TOML, begin each with [[{path}]].")
    entries = [_entry(table, f"{path}[{number}]") for number, table in enumerate(tables, 1)]
    return tuple(sorted(entries, key=lambda entry: entry.tick))


def entry_tables(entries: Iterable[Entry]) -> list[Table]:
    tables = []
    for entry in entries:
        day, part = divmod(entry.tick, TICKS_PER_DAY)
        table: Table = {"tick": entry.tick} if part else {"day": day}
        table.update(commands.to_table(entry.command))
        if entry.by != "timeline":
            table.update(by=entry.by, at=entry.at)
        table |= {flag: True for flag in ("until_lifted", "by_overseer") if getattr(entry, flag)}
        tables.append(table)
    return tables


def _by_hand(table: object) -> bool:
    """An entry with an author comes from a run's journal, which has no limit."""
    return not (isinstance(table, dict) and "by" in table)


def _entry(table: Table, path: str) -> Entry:
    fields = lower_keys(table, path)
    timing = {key: fields.pop(key) for key in attrs.fields_dict(_When) if key in fields}
    when = structure(timing, _When, path)
    if (when.day is None) == (when.tick is None):
        raise SettingError(path, "needs either `day` or `tick`, such as day = 10.")
    tick = ticks(when.day or 0) if when.tick is None else when.tick
    command = commands.from_table(fields, path)
    return Entry(tick, command, when.by, when.at, when.until_lifted, when.by_overseer)


def _lower_keys(table: Table, source: str) -> dict[str, Any]:
    """Only the scenario's own keys: the settings' spelling is seen to later."""
    own = (*attrs.fields_dict(_Heading), "timeline")
    lowered: Table = {}
    for key, value in table.items():
        name = word if (word := str(key).strip().lower()) in own else key
        if name in lowered:
            raise InputError(f"{source} has the key {quote(name)} twice. Remove one.")
        lowered[name] = value
    return lowered


@functools.cache
def _keys_of_first_release() -> frozenset[str]:
    return frozenset(each.key for each in walk(defaults_of(_FIRST_RELEASE)))
