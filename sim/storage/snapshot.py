"""The world and its history as JSON, and back. `docs/saves.md` describes the schema.

A frozen save in the tests holds this module to that schema: whoever renames or moves a field of
the runtime classes must map it here, so that older saves still open.
"""

import contextlib
import functools
import gc
import json
from collections import deque
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, get_origin

import cattrs

from sim.colony.reports import AdminLog
from sim.colony.shocks import Shocks
from sim.core.records import Link, Recorder
from sim.core.schedule import Schedule
from sim.core.streams import Streams
from sim.council.roster import CouncilState
from sim.governance.state import OfficeState
from sim.history import History
from sim.settings.schema import Settings
from sim.storage.colony_rows import dump_colony, load_colony
from sim.supervision.memory import MemoryStore
from sim.world import World, WorldParts

SCHEMA_VERSION = 1


def encode_world(world: World) -> bytes:
    """The same world always gives the same bytes. They hold no settings, and no history."""
    plain = _converter().unstructure
    with _no_collections():
        return encode(
            {
                "seed": world.seed,
                "tick": world.tick,
                "serial": world.recorder.serial,
                "stream_seed": world.streams.seed,
                "streams": world.streams.dump(),
                "schedule": plain(world.schedule),
                "colony": dump_colony(world.colony.state),
                "admin_log": plain(world.colony.state.admin_log),
                "shocks": plain(world.colony.shocks),
                "council": plain(world.council.state),
                "office": plain(world.office.state),
                "supervision": plain(world.store),
            }
        )


def decode_world(encoded: bytes, settings: Settings) -> World:
    build = _converter().structure
    with _no_collections():
        data = json.loads(encoded)
        streams = Streams(data["stream_seed"])
        streams.restore(data["streams"])
        parts = WorldParts(
            load_colony(data["colony"], build(data["admin_log"], AdminLog)),
            build(data["shocks"], Shocks),
            build(data["council"], CouncilState),
            build(data["office"], OfficeState),
            build(data["supervision"], MemoryStore),
            build(data["schedule"], Schedule),
            Recorder(data["tick"], data["serial"]),
        )
    return World(data["seed"], settings, streams, parts)


def dump_history(history: History) -> Any:
    return _converter().unstructure(history)


def load_history(data: Any) -> History:
    return _converter().structure(data, History)


def encode(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":"), check_circular=False).encode()


@contextlib.contextmanager
def _no_collections() -> Iterator[None]:
    """This many new containers, none of them garbage, would set off sweep after sweep."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@functools.cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(
        detailed_validation=False, unstruct_collection_overrides={set: sorted, deque: list}
    )
    # Numbers pass as they are: were 100 to come back as 100.0, the digest would change.
    converter.register_structure_hook(float, lambda value, _: value)
    converter.register_unstructure_hook(Link, lambda link: link)
    converter.register_structure_hook(Link, lambda pair, _: Link(*pair))
    converter.register_unstructure_hook(datetime, datetime.isoformat)
    converter.register_structure_hook(datetime, lambda text, _: datetime.fromisoformat(text))
    # A record's read-only mappings hold JSON values already.
    converter.register_unstructure_hook_func(_is_mapping, lambda mapping: mapping)
    converter.register_structure_hook_func(_is_mapping, lambda mapping, _: mapping)
    return converter


def _is_mapping(kind: Any) -> bool:
    return get_origin(kind) is Mapping
