"""The `[snapshot]` table of a save: the state, compressed, as one string."""

import base64
import json
import zlib

import attrs

from sim.breakpoints import Breakpoint
from sim.colony.unmet import WorkMeter
from sim.core.errors import InputError, StorageError
from sim.core.structure import structure, unstructure
from sim.governance.outside import RecordedAnswer
from sim.history import History
from sim.settings.answer_tables import answer_tables, read_answers
from sim.settings.layers import Layer, compose
from sim.settings.schema import Settings, defaults_of, table_of
from sim.storage import snapshot
from sim.storage.capture import Capture
from sim.storage.migrations import migrate
from sim.storage.schema import SCHEMA_VERSION, converter

MAX_UNPACKED_BYTES = 400_000_000
MAX_INFLATION = 25
"""A snapshot over `MAX_UNPACKED_BYTES` may unpack to this many times its size. A run's own has been
seen to reach 15, and a file that is made to exhaust memory reaches hundreds."""
MAX_EARLY_INFLATION = 200
"""No beginning of a snapshot may unpack to more times its size than this, beyond the first chunks.
So such a file is refused at once, and not only when the limit on the whole is reached."""
_CHUNK_BYTES = 1 << 20
_QUICK_COMPRESSION = 1


@attrs.frozen
class Unpacked:
    world: bytes
    settings: Settings
    history: History
    breakpoints: tuple[Breakpoint, ...]
    meter: WorkMeter
    answers: tuple[RecordedAnswer, ...]


def pack(capture: Capture) -> str:
    """Two lines of JSON, the world and then the rest, deflated and in base64."""
    plain = converter(SCHEMA_VERSION).unstructure
    rest = {
        "settings": table_of(capture.settings),
        "history": plain(capture.history),
        "breakpoints": unstructure(capture.breakpoints),
        "meter": plain(capture.meter),
        "answers": answer_tables(capture.answers),
    }
    lines = capture.world + b"\n" + snapshot.encode(rest)
    packed = zlib.compress(lines, _QUICK_COMPRESSION)
    if len(lines) > _unpacked_limit(packed):
        raise too_large_to_save()
    return base64.b64encode(packed).decode()


def too_large_to_save() -> StorageError:
    return StorageError(
        "This run is too large for a save that could be loaded again. Lower "
        "reports.horizon_ticks or history.records, let it run on for a day, and save again."
    )


def unpack(data: str, version: int, tick: int) -> Unpacked:
    """A snapshot of that `version` of the schema, which was taken at `tick`."""
    packed = base64.b64decode(data, validate=True)
    _refuse_if_huge(packed)
    world, _, rest_line = zlib.decompress(packed).partition(b"\n")
    rest = migrate(json.loads(rest_line), version, tick)
    build = converter(SCHEMA_VERSION).structure
    return Unpacked(
        world,
        compose(defaults_of(rest["settings"]["model"]), [Layer("", rest["settings"])]),
        build(rest["history"], History),
        tuple(structure(each, Breakpoint) for each in rest["breakpoints"]),
        build(rest["meter"], WorkMeter),
        read_answers(rest.get("answers", [])),
    )


def _unpacked_limit(packed: bytes) -> int:
    return max(MAX_UNPACKED_BYTES, MAX_INFLATION * len(packed))


def _refuse_if_huge(packed: bytes) -> None:
    """Inflate it a piece at a time, keeping only the count."""
    inflater, size, limit = zlib.decompressobj(), 0, _unpacked_limit(packed)
    for start in range(0, len(packed), _CHUNK_BYTES):
        pending = packed[start : start + _CHUNK_BYTES]
        while pending and not inflater.eof:
            size += len(inflater.decompress(pending, _CHUNK_BYTES))
            pending = inflater.unconsumed_tail
            used = min(start + _CHUNK_BYTES, len(packed)) - len(pending)
            if size > min(limit, 2 * _CHUNK_BYTES + MAX_EARLY_INFLATION * used):
                raise InputError(
                    f"its snapshot unpacks to over the limit of {limit:,} bytes, or of "
                    f"{MAX_EARLY_INFLATION} times its size"
                )
