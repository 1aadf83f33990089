"""Layers of settings. A later one changes only the keys it names: tables merge, lists replace."""

import copy
import difflib
import operator
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import attrs

from sim.colony.work_types import WORK_TYPES
from sim.core.errors import InputError, quote, suggest
from sim.core.records import Recorder
from sim.core.schema import SettingError
from sim.core.structure import UnknownKeyError, flatten, join, key_of, structure, unstructure
from sim.council.council import Council
from sim.models import MODELS
from sim.settings.catalogue import PRESETS
from sim.settings.documents import Table, check_size, read_document
from sim.settings.schema import Settings, defaults_of, lacked_by, walk
from sim.settings.spellings import normalise

_LISTS_THAT_ADD_UP = {"monitoring.alerts": "name", "council.dynamic_weights.rules": "condition"}
"""Lists of rules that stand each by itself, and the key that tells one rule from another."""


@attrs.frozen
class Layer:
    source: str
    """The file or flag that it came from, for messages."""
    table: Table
    ignored: Sequence[str] = ()

    @classmethod
    def of(cls, source: str, table: Table) -> "Layer":
        check_size(table, source or "The change")
        try:
            return cls(source, *normalise(table))
        except SettingError as error:
            raise cls(source, {}).refusal(error) from None

    def refusal(self, problem: object) -> InputError:
        return InputError(f"{self.source}: {problem}" if self.source else str(problem))


def preset_layer(name: str) -> Layer:
    names = sorted(path.stem for path in PRESETS.glob("*.toml"))
    stem = name.strip().lower().replace("_", "-")
    if stem not in names:
        raise InputError(f"There is no preset {quote(name)}. {suggest(stem, names)}")
    table = read_document(PRESETS / f"{stem}.toml")
    del table["description"]
    return Layer.of(f"preset {stem}", table)


def split_assignment(text: str, flag: str = "--set") -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f"{flag} {quote(text)}: write KEY=VALUE, such as colony.population=480.")
    return key.strip(), value


def compose(base: Settings, layers: Sequence[Layer]) -> Settings:
    """Only the result must be free of contradictions, not each step on the way."""
    merged = _opened(base)
    for layer in layers:
        _refuse_lacking(layer, model_named(layers) or base.model)
        try:
            _merge(merged, layer.table)
        except SettingError as error:
            raise layer.refusal(error) from None
    try:
        return structure(merged, Settings)
    except SettingError as error:
        layer = _to_blame(error.key, layers)
        problem = _unknown_key(error, layer, base) if isinstance(error, UnknownKeyError) else error
        raise layer.refusal(problem) from None


def lists_added_up(base: Settings, layers: Sequence[Layer]) -> list[Layer]:
    """The layers, with each list of alerts or weight rules extended by those given before it.

    The first such list takes the place of the default one, and an empty one clears what is there.
    """
    defaults, extended = defaults_of(base.model), [copy.deepcopy(layer) for layer in layers]
    for key, name in _LISTS_THAT_ADD_UP.items():
        read = operator.attrgetter(key)
        earlier = [] if read(base) == read(defaults) else unstructure(read(base))
        for layer in extended:
            own = flatten(layer.table).get(key)
            if isinstance(own, list):
                named = {_name_of(rule, name) for rule in own}
                own[:0] = [rule for rule in earlier if own and _name_of(rule, name) not in named]
                earlier = own
    return extended


def _name_of(rule: object, key: str) -> str:
    """A rule that is no table is left for `compose` to refuse."""
    fields = rule.items() if isinstance(rule, dict) else ()
    return next((str(value) for name, value in fields if str(name).strip().lower() == key), "")


def model_named(layers: Sequence[Layer]) -> int | None:
    """The model that the layers ask for, if any does. `compose` refuses an impossible one."""
    named = (layer.table["model"] for layer in reversed(layers) if "model" in layer.table)
    model = next(named, 0)
    return int(model) if model in list(MODELS) else None


def warnings_about(settings: Settings, layers: Iterable[Layer] = ()) -> list[str]:
    """What loads, but may not do what its author expects."""
    found = [
        f"{layer.source}: these keys only describe, and have no effect: {', '.join(layer.ignored)}."
        for layer in layers
        if layer.ignored
    ]
    if new := [field for field in settings.fields if field not in settings.specializations]:
        found.append(
            f"Nothing defines the specializations {', '.join(new)}; they get the bonus 1.0."
        )
    usual = list(defaults_of(settings.model).specializations)
    for field in settings.specializations:
        if field not in usual and (near := difflib.get_close_matches(field, usual, 1, 0.82)):
            found.append(f"specializations.{field} makes a new field. Did you mean {near[0]!r}?")
    named = {field for chamber in settings.councils.values() for field in chamber.specializations}
    unowned = [work.label for work in WORK_TYPES if work.field not in named]
    if settings.councils and unowned:
        first = next(iter(settings.councils))
        found.append(f"No council owns {', '.join(unowned)}; the first, {first}, takes them.")
    found += _councils_left_short(settings) if settings.councils else []
    if settings.policy != "council" and (
        settings.seats or settings.rule != defaults_of(settings.model).rule
    ):
        found.append(f"Under the policy {settings.policy} nobody votes: seats and rule do nothing.")
    council = settings.council
    if council.mode == "standard" and len(council.councillors) > council.max_councillors:
        found.append(
            f"council.max_councillors seats only {council.max_councillors} of the "
            f"{len(council.councillors)} in council.councillors."
        )
    return found


def _councils_left_short(settings: Settings) -> list[str]:
    """Found by seating them, since founders, vacancies and the rules of hiring all have a say."""
    seated = Counter(each.chamber for each in Council(settings, recorder=Recorder()).councillors)
    mend = (
        "Raise council.max_councillors"
        if settings.council.spawning.triggers.below_minimum
        else "Turn on council.spawning.triggers.below_minimum"
    )
    return [
        f"councils.{name} seats only {seated[name]} of its min_councillors "
        f"({chamber.min_councillors}). {mend}, or change council.councillors."
        for name, chamber in settings.councils.items()
        if seated[name] < chamber.min_councillors
    ]


def _refuse_lacking(layer: Layer, model: int) -> None:
    lacking = lacked_by(model)
    for written in flatten(layer.table) if lacking else ():
        key = written if written in lacking else written.partition(".")[0]
        if key in lacking:
            raise layer.refusal(
                f"{key} is a setting of model {lacking[key].since}, and this run has model "
                f"{model}. Remove it, or start a run with --model {lacking[key].since}."
            )


def _opened(table: object) -> Table:
    """A copy of one level, so that what no layer touches is neither copied nor checked again."""
    if isinstance(table, dict):
        return dict(table)
    fields = attrs.fields(type(table))  # type: ignore[arg-type]
    return {key_of(field): getattr(table, field.name) for field in fields}


def _merge(base: Table, layer: Table, path: str = "") -> None:
    for key, value in layer.items():
        old = base.get(key)
        if not (isinstance(old, dict) or attrs.has(type(old))):
            base[key] = value
        elif isinstance(value, dict):
            base[key] = _opened(old)
            _merge(base[key], value, join(path, key))
        elif value is not None:  # YAML reads a table with nothing in it as null
            raise SettingError(
                join(path, key), f"must be a table of keys and values, not {quote(value)}."
            )


def _to_blame(key: str, layers: Sequence[Layer]) -> Layer:
    """The last of the layers that come closest to naming `key`."""
    parts = re.sub(r"\[\d+\]", "", key).split(".")

    def closeness(layer: Layer) -> int:
        table: object = layer.table
        for depth, part in enumerate(parts):
            if not isinstance(table, dict) or part not in table:
                return depth
            table = table[part]
        return len(parts)

    return max(reversed(layers), key=closeness)


def _unknown_key(error: UnknownKeyError, layer: Layer, base: Settings) -> str:
    """Suggest a whole key, as one that is unknown here may belong to another table."""
    written = next((k for k in flatten(layer.table) if f"{k}.".startswith(f"{error.key}.")), None)
    if written is None:
        return str(error)
    keys = [setting.key for setting in walk(base)]
    last = written.rpartition(".")[2]
    near = difflib.get_close_matches(written[:100], keys, n=1, cutoff=0.8)
    near = near or [key for key in keys if key.endswith(f".{last}")][:3]
    if not near:
        return str(error)
    return f"{quote(written)} is not a known key. Did you mean {' or '.join(map(repr, near))}?"
