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

from sim.core.clock import day_of, timestamp
from sim.core.errors import InputError, quote
from sim.core.files import read_text, write_atomic
from sim.core.text import printable
from sim.models import NEWEST_MODEL
from sim.settings import scenario as scenarios
from sim.settings.documents import Table, parse_toml
from sim.settings.scenario import Sheet, new_scenario
from sim.storage.capture import Capture
from sim.storage.packing import pack, too_large_to_save, unpack
from sim.storage.schema import SCHEMA_VERSION

FORMAT_VERSION = 1
MAX_SAVE_BYTES = 200_000_000
_SAVE_KEYS = ("format", "session", "journal", "snapshot")
_MARKS_OF_A_SAVE = re.compile(r"^(?:format ?=|\[session\]|\[snapshot\])", re.MULTILINE)
_SEAL = "# crc32 {:08x}\n"
"""A save's last line, which only a listing reads. Checking the real checksum means parsing the
whole file: that is fifty times slower, and takes seconds for one save near `MAX_SAVE_BYTES`."""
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


def is_save(text: str) -> bool:
    return bool(_MARKS_OF_A_SAVE.search(text))


def write_save(path: Path, capture: Capture) -> None:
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
        timestamp(datetime.now(UTC)),
    )
    document: Table = {"format": FORMAT_VERSION, "name": scenario.name}
    document |= {"description": scenario.description, "session": attrs.asdict(heading)}
    if capture.paused:
        document["session"]["paused"] = True
    document |= scenarios.to_table(scenario)
    if capture.journal:
        document["journal"] = scenarios.entry_tables(capture.journal)
    data = pack(capture)
    snapshot = {"schema": SCHEMA_VERSION, "data": data}
    document["session"]["checksum"] = checksum(document | {"snapshot": snapshot})
    # By hand, as a literal string: the writer would look at each of its millions of characters.
    text = f"{tomli_w.dumps(document)}\n[snapshot]\nschema = {SCHEMA_VERSION}\ndata = '{data}'\n"
    encoded = text.encode()
    seal = _SEAL.format(zlib.crc32(encoded))
    if len(encoded) + len(seal) > MAX_SAVE_BYTES:
        raise too_large_to_save()
    write_atomic(path, text + seal)


def read_save(path: Path, text: str | None = None) -> Capture:
    document = _checked(path, read_text(path, MAX_SAVE_BYTES) if text is None else text)
    with blamed(path):
        heading = _heading(document)
        unpacked = unpack(
            document["snapshot"]["data"], document["snapshot"]["schema"], heading.tick
        )
        journal = scenarios.read_entries(document.get("journal", []), "journal")
        sheet = Sheet.of(str(path), {k: v for k, v in document.items() if k not in _SAVE_KEYS})
        capture = Capture(
            new_scenario([sheet], heading.model),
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
        )
    if capture.digest != heading.digest:
        raise damaged(path, "its snapshot does not match its digest")
    return capture


def read_heading(path: Path, text: str) -> Heading:
    """Checks the file as well. While its last line still seals it, that needs no parsing."""
    body, _, seal = text.rstrip("\n").rpartition("\n")
    sealed = _SEAL.format(zlib.crc32(f"{body}\n".encode())) == f"{seal}\n"
    if sealed and text.startswith(f"format = {FORMAT_VERSION}\n"):
        start = text.find("\n[session]\n")
        document = parse_toml(text[start : text.find("\n\n", start + 1)], path)
    else:
        document = _checked(path, text)
    try:
        return _heading(document)
    except (LookupError, TypeError) as error:
        raise damaged(path, error) from None


def checksum(document: Table) -> str:
    """Of the parsed content, so that line ends, comments and layout do not matter."""
    session = {key: value for key, value in document["session"].items() if key != "checksum"}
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


def _heading(document: Table) -> Heading:
    heading = Heading(**{key: document["session"][key] for key in attrs.fields_dict(Heading)})
    for field in attrs.fields(Heading):
        if type(getattr(heading, field.name)) is not field.type:
            raise TypeError(field.name)
    return heading
