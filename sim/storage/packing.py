"""The `[snapshot]` table of a save: the state, compressed, as one string."""

import base64
import json
import zlib
from typing import Any

import attrs

from sim.breakpoints import Breakpoint
from sim.core.errors import InputError, StorageError
from sim.core.structure import structure, unstructure
from sim.history import History
from sim.settings.schema import Settings
from sim.storage import snapshot
from sim.storage.capture import Capture

MAX_UNPACKED_BYTES = 400_000_000
MAX_INFLATION = 25
"""A snapshot over `MAX_UNPACKED_BYTES` may unpack to this many times its size. A run's own has been
seen to reach 15, and a file that is made to exhaust memory reaches hundreds."""
_CHUNK_BYTES = 1 << 20
_QUICK_COMPRESSION = 1


@attrs.frozen
class Unpacked:
    world: bytes
    settings: Settings
    history: History
    breakpoints: tuple[Breakpoint, ...]


def pack(capture: Capture) -> str:
    """Two lines of JSON, the world and then the rest, deflated and in base64."""
    rest = {
        "settings": unstructure(capture.settings),
        "history": snapshot.dump_history(capture.history),
        "breakpoints": unstructure(capture.breakpoints),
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


def unpack(data: str) -> Unpacked:
    packed = base64.b64decode(data, validate=True)
    _refuse_if_huge(packed)
    world, _, rest_line = zlib.decompress(packed).partition(b"\n")
    rest: dict[str, Any] = json.loads(rest_line)
    return Unpacked(
        world,
        structure(rest["settings"], Settings),
        snapshot.load_history(rest["history"]),
        tuple(structure(each, Breakpoint) for each in rest["breakpoints"]),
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
            if size > limit:
                raise InputError(f"its snapshot unpacks to over the limit of {limit:,} bytes")
