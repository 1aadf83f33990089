"""The other ways in which a setting may be written, turned into the one way that the schema has."""

import re

import attrs

from sim.colony.work_types import work_name
from sim.core.errors import quote
from sim.core.schema import SettingError
from sim.core.structure import MAX_KEY, join
from sim.settings.documents import MAX_DEPTH, Table
from sim.supervision.settings import SystemCaps

_Path = tuple[str, ...]

MOVES = {
    "council.voting": "voting",
    "council.happiness": "happiness",
    "council.specializations": "specializations",
    "council.firing.process.morale_impact": "happiness.events.colleague_fired",
    "council.spawning.probation_period_days": "council.probation.duration_days",
    "council.spawning.probation_tasks": "council.probation.required_tasks",
    # A `system_caps.json` has these at its top level.
    **{field.name: f"system_caps.{field.name}" for field in attrs.fields(SystemCaps)},
}
_MOVED_PATHS = {tuple(old.split(".")): tuple(new.split(".")) for old, new in MOVES.items()}
_LISTS_AS_MAPS = (("council", "firing", "conditions"), ("council", "spawning", "triggers"))
DESCRIPTIVE = (
    "specializations.NAME.description",
    "specializations.NAME.task_types",
    "councils.NAME.description",
    *(f"performance.metrics.{m}.sources" for m in ("quality", "speed", "feedback", "success_rate")),
    "performance.metrics.speed.baseline_ms",
    "performance.metrics.feedback.scale",
    "coordination.joint_votes.for_task_types",
)
_DESCRIBES = re.compile("|".join(map(re.escape, DESCRIPTIVE)).replace("NAME", "[^.]+"))
_FOUNDERS = ("council", "councillors")
_LONGEST_STEM = 20
_NAMES_OF_THINGS = ("specialization", "specializations", "requires")


def normalise(table: Table) -> tuple[Table, list[str]]:
    """The table in the schema's spelling, and the keys left out because they only describe."""
    leaves: dict[_Path, tuple[str, object]] = {}
    ignored = []
    for written, value in _leaves(table, ()):
        path = _canonical(written)
        if path[:1] == ("specializations",) and len(path) > 2:
            leaves.setdefault(path[:2], (".".join(written), {}))  # naming one creates it
            if path[2:] == ("weight_bonus",):
                path = ("voting", "weights", "specialization", path[1])
        if _DESCRIBES.fullmatch(".".join(path)):
            ignored.append(".".join(path))
            continue
        other, earlier = leaves.setdefault(path, (".".join(written), value))
        if earlier is not value and not _same(earlier, value):
            raise SettingError(
                ".".join(written),
                f"({quote(value)}) and {other} ({quote(earlier)}) are one setting. Remove one.",
            )
    return _nest({path: value for path, (_, value) in leaves.items()}), ignored


def _same(one: object, other: object) -> bool:
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def _leaves(table: Table, prefix: _Path) -> list[tuple[_Path, object]]:
    found = []
    for key, value in table.items():
        path = (*prefix, *str(key).strip().lower().split("."))
        if len(path) > MAX_DEPTH:
            raise SettingError(path[0][:60], f"is nested over {MAX_DEPTH} levels deep. Flatten it.")
        if len(longest := max(path, key=len)) > MAX_KEY:
            raise SettingError(quote(longest), f"is over {MAX_KEY} characters long. Shorten it.")
        listed = path in _LISTS_AS_MAPS and isinstance(value, list)
        if listed and all(isinstance(part, dict) for part in value):
            found += [leaf for part in value for leaf in _leaves(part, path)]
        elif isinstance(value, dict) and value:
            found += _leaves(value, path)
        elif path == _FOUNDERS and isinstance(value, list):
            founders = [_founder(each, number) for number, each in enumerate(value, 1)]
            found.append((path, _lower_names(path[-1], founders)))
        else:
            found.append((path, _lower_names(path[-1], value)))
    return found


def _founder(given: object, number: int) -> object:
    """A councillor needs only a name, which may stand alone. The id is made from it."""
    table = {"name": given} if isinstance(given, str) else given
    if not isinstance(table, dict):
        return given
    lowered = {str(key).strip().lower(): value for key, value in table.items()}
    if "id" in lowered or "name" not in lowered:
        return table
    stem = re.sub(r"\W+", "_", str(lowered["name"]).lower())[:_LONGEST_STEM].strip("_")
    return {"id": f"{stem or 'member'}_{number:03}", **table}


def _lower_names(key: str, value: object) -> object:
    """Keys name fields and councils in any letter case, and so may the values that name them."""
    if isinstance(value, list | tuple):
        return [_lower_names(key, item) for item in value]
    if isinstance(value, dict):
        return {name: _lower_names(str(name).lower(), item) for name, item in value.items()}
    return value.strip().lower() if key in _NAMES_OF_THINGS and isinstance(value, str) else value


def _canonical(path: _Path) -> _Path:
    if path[:-1] == ("colony", "shares"):
        return (*path[:-1], work_name(path[-1]))
    for old, new in _MOVED_PATHS.items():
        if path[: len(old)] == old:
            return new + path[len(old) :]
    return path


def _nest(leaves: dict[_Path, object]) -> Table:
    root: Table = {}
    for path, value in leaves.items():
        table, key = root, ""
        for part in path[:-1]:
            key = join(key, part)
            if table.get(part) is None:  # in YAML, a table with nothing in it
                table[part] = {}
            table = table[part]
            if not isinstance(table, dict):
                raise SettingError(key, "is given both as a value and as a table. Remove one.")
        if path[-1] in table and value not in ({}, None):
            raise SettingError(
                ".".join(path), "is given both as a value and as a table. Remove one."
            )
        table.setdefault(path[-1], {} if value == {} else value)
    return root
