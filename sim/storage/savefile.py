"""The save file: a scenario, then the journal, the position, and last the snapshot."""

import contextlib
import hashlib
import json
import re
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import attrs
import tomli_w

from sim.colony.work_types import WORK_TYPES
from sim.core.clock import day_of, timestamp
from sim.core.errors import InputError, quote
from sim.core.files import write_atomic
from sim.core.text import printable
from sim.models import NEWEST_MODEL
from sim.settings import scenario as scenarios
from sim.settings.documents import Table, parse_toml
from sim.settings.scenario import ScenarioLayer, new_scenario
from sim.storage.capture import NEVER_SAVED, Capture
from sim.storage.limits import MAX_SAVE_BYTES, read_run_file
from sim.storage.packing import pack, too_large_to_save, unpack
from sim.storage.schema import SCHEMA_VERSION

FORMAT_VERSION = 1
MAX_NOTE_CHARACTERS = 500
TREND_DAYS = 24
_SAVE_KEYS = ("format", "session", "journal", "snapshot")
_FLAGS = ("paused", "truth_revealed", "rewound")
"""Those of a `Capture` that `[session]` names only if they are true."""
_SIGNS_OF_A_SAVE = re.compile(r"^(?:format ?=|\[session\]|\[snapshot\])", re.MULTILINE)
_SEAL = "# crc32 {:08x}\n"
"""A save's last line, which only a listing reads. Checking the real checksum means parsing the
whole file: that is fifty times slower, and takes seconds for one save near `MAX_SAVE_BYTES`."""
_SESSION = re.compile(r"^\[session\]\n(?:.+\n)+", re.MULTILINE)
_MEND = "Load an earlier save or autosave; `dosadi saves` lists them."


@attrs.frozen
class Heading:
    """The `[session]` table: enough to list a save without unpacking it."""

    scenario: str
    seed: int
    population: int
    day: int
    tick: int
    lockdown: bool
    applied: int
    frontier: int
    model: int
    digest: str
    saved_at: str
    checksum: str = ""
    trend: tuple[int, ...] = ()
    """The lowest gauge, in percent, on each of the last days. Older saves have none."""
    note: str = ""
    """The user's own words. The checksum leaves them out, so that they can be changed."""

    @property
    def health(self) -> int | None:
        """The lowest gauge at the end of the last whole day, in percent."""
        return self.trend[-1] if self.trend else None


def is_save(text: str) -> bool:
    return bool(_SIGNS_OF_A_SAVE.search(text))


def write_save(path: Path, capture: Capture, *, private: bool = False) -> None:
    """Write to a place that Dosadi has chosen. One that a user names goes through `places`."""
    write_atomic(path, save_text(capture), private=private)


def save_text(capture: Capture, note: str = "") -> str:
    """The whole file. Raises `StorageError` if it would be too large to load."""
    scenario = capture.scenario
    assert scenario.seed is not None
    heading = Heading(
        scenario.name,
        scenario.seed,
        scenario.settings.colony.population,
        day_of(capture.tick),
        capture.tick,
        capture.lockdown,
        capture.applied,
        capture.frontier,
        capture.model,
        capture.digest,
        timestamp(datetime.now(UTC) if capture.saved_at == NEVER_SAVED else capture.saved_at),
        trend=tuple(
            round(100 * min(day.values[work.gauge] for work in WORK_TYPES))
            for day in capture.history.days[-TREND_DAYS:]
        ),
        note=note,
    )
    document: Table = {"format": FORMAT_VERSION, "name": scenario.name}
    session = attrs.asdict(heading, filter=lambda field, _: field.name != "note" or bool(note))
    document |= {"description": scenario.description, "session": session}
    document["session"] |= {flag: True for flag in _FLAGS if getattr(capture, flag)}
    document |= scenarios.to_table(scenario)
    if capture.journal:
        document["journal"] = scenarios.entry_tables(capture.journal)
    data = pack(capture)
    snapshot = {"schema": SCHEMA_VERSION, "data": data}
    document["session"]["checksum"] = checksum(document | {"snapshot": snapshot})
    # By hand, as a literal string: the writer would look at each of its millions of characters.
    text = f"{tomli_w.dumps(document)}\n[snapshot]\nschema = {SCHEMA_VERSION}\ndata = '{data}'\n"
    if len(sealed := _sealed(text)) > MAX_SAVE_BYTES:
        raise too_large_to_save()
    return sealed


def write_note(path: Path, note: str) -> None:
    """Give a save a new note, or with "" none. Its checksum and its `saved_at` stay as they are."""
    if len(note) > MAX_NOTE_CHARACTERS:
        raise InputError(f"A note may be {MAX_NOTE_CHARACTERS} characters long. Shorten it.")
    read_heading(path, text := read_run_file(path))
    if not (session := _SESSION.search(text)):
        raise InputError(f"{path} has been laid out anew. Load it and save it, and then try again.")
    line = tomli_w.dumps({"note": printable(note, len(note) + 1)}) if note else ""
    lines = re.sub(r"(?m)^note = .*\n", "", session[0]).removeprefix("[session]\n")
    text = f"{text[: session.start()]}[session]\n{lines}{line}{text[session.end() :]}"
    write_atomic(path, _sealed(re.sub(r"# crc32 \w+\n*\Z", "", text).rstrip("\n") + "\n"))


def read_save(path: Path, text: str | None = None) -> Capture:
    document = _checked(path, read_run_file(path) if text is None else text)
    with blamed(path):
        heading = _heading(document)
        unpacked = unpack(
            document["snapshot"]["data"], document["snapshot"]["schema"], heading.tick
        )
        journal = scenarios.read_entries(document.get("journal", []), "journal")
        layer = ScenarioLayer.of(
            str(path), {k: v for k, v in document.items() if k not in _SAVE_KEYS}
        )
        capture = Capture(
            new_scenario([layer], heading.model),
            journal,
            heading.applied,
            heading.tick,
            heading.frontier,
            heading.lockdown,
            unpacked.settings,
            unpacked.world,
            unpacked.history,
            unpacked.breakpoints,
            unpacked.meter,
            unpacked.answers,
            document["session"].get("paused") is True,
            datetime.fromisoformat(heading.saved_at).astimezone(UTC),
            document["session"].get("truth_revealed") is True,
            document["session"].get("rewound") is True,
        )
    if capture.digest != heading.digest:
        raise damaged(path, "its snapshot does not match its digest")
    return capture


def read_heading(path: Path, text: str) -> Heading:
    """Checks the file as well. While its last line still seals it, that needs no parsing."""
    body = text.rstrip("\n").rpartition("\n")[0] + "\n"
    sealed = text.startswith(f"format = {FORMAT_VERSION}\n") and _sealed(body) == text
    if sealed and (session := _SESSION.search(text)):
        document = parse_toml(session[0], path)
    else:
        document = _checked(path, text)
    try:
        return _heading(document)
    except (LookupError, TypeError, ValueError) as error:
        raise damaged(path, error) from None


def checksum(document: Table) -> str:
    """Of the parsed content, so that line ends, comments and layout do not matter."""
    session = {k: v for k, v in document["session"].items() if k not in ("checksum", "note")}
    snapshot = dict(document["snapshot"])
    data = str(snapshot.pop("data", ""))
    # Keys are sorted, but the order of councils has a meaning.
    rest = document | {"session": session, "snapshot": snapshot}, list(document.get("councils", ()))
    text = json.dumps(rest, sort_keys=True, default=str)
    return hashlib.sha256(text.encode() + data.encode()).hexdigest()


@contextlib.contextmanager
def blamed(path: Path) -> Iterator[None]:
    """Whatever cannot be made sense of meanwhile is damage to the save at `path`."""
    try:
        yield
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        zlib.error,
    ) as error:
        raise damaged(path, error) from None


def damaged(path: Path, why: object) -> InputError:
    told = isinstance(why, str | InputError)
    reason = printable(str(why), 300).rstrip(".") if told else "its content is not that of a save"
    return InputError(f"{path} is damaged: {reason}. {_MEND}")


def _checked(path: Path, text: str) -> Table:
    try:
        document = parse_toml(text, path)
    except InputError as error:
        if not is_save(text):
            raise
        where = re.search(r"\(at .*?\)", str(error))
        raise damaged(
            path, f"it is cut short, or is not TOML {where[0] if where else ''}".strip()
        ) from None
    if not any(key in document for key in _SAVE_KEYS):
        raise InputError(f"{path} is a scenario, not a save. Run it with --save FILE to make one.")
    _check_version(path, "format", document.get("format"), FORMAT_VERSION)
    for table in ("session", "snapshot"):
        if not isinstance(document.get(table), dict):
            raise damaged(path, f"it is cut short, and has no [{table}] table")
    _check_version(path, "snapshot schema", document["snapshot"].get("schema"), SCHEMA_VERSION)
    _check_version(path, "model", document["session"].get("model"), NEWEST_MODEL)
    if not isinstance(document.get("councils", {}), dict) or (
        checksum(document) != document["session"].get("checksum")
    ):
        raise InputError(
            f"{path} was edited or damaged: it does not match its checksum. Undo the edit (to "
            "change a setting, load the save with --set), or load an earlier save."
        )
    return document


def _check_version(path: Path, what: str, version: object, known: int) -> None:
    if type(version) is not int or version < 1:
        raise damaged(
            path, f"its {what} version is {'missing' if version is None else quote(version)}"
        )
    if version > known:
        raise InputError(
            f"{path} has {what} version {quote(version)}, newer than the {known} that this Dosadi "
            "reads. Upgrade Dosadi to open it."
        )


def _sealed(text: str) -> str:
    return text + _SEAL.format(zlib.crc32(text.encode()))


def _heading(document: Table) -> Heading:
    session = {"note": "", **document["session"]}
    trend = tuple(map(int, session.get("trend", ())))
    fields = [field for field in attrs.fields(Heading) if field.name != "trend"]
    for field in fields:
        if type(session[field.name]) is not field.type:
            raise TypeError(field.name)
    return Heading(**{field.name: session[field.name] for field in fields}, trend=trend)
