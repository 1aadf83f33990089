"""The world as JSON, and back. `schema.py` says which fields that covers."""

import contextlib
import gc
import json
from collections.abc import Iterator

from sim.colony.reports import AdminLog
from sim.colony.shocks import Shocks
from sim.colony.unmet import WorkMeter
from sim.core.records import Recorder
from sim.core.schedule import Schedule
from sim.core.streams import Streams
from sim.council.roster import CouncilState
from sim.governance.state import OfficeState
from sim.models import MODELS
from sim.settings.schema import Settings
from sim.storage.colony_rows import dump_colony, load_colony
from sim.storage.schema import converter
from sim.supervision.memory import MemoryStore
from sim.world import World, WorldParts


def encode_world(world: World) -> bytes:
    """The same world always gives the same bytes. They hold no settings, and no history."""
    version = world.model.schema
    plain = converter(version).unstructure
    with _no_collections():
        return encode(
            {
                "seed": world.seed,
                "tick": world.tick,
                "serial": world.recorder.serial,
                **({"hidden": world.recorder.hidden} if world.recorder.hidden else {}),
                "stream_seed": world.streams.seed,
                "streams": world.streams.dump(),
                "schedule": plain(world.schedule),
                "colony": dump_colony(world.colony.state, version),
                "admin_log": plain(world.colony.state.admin_log),
                "shocks": plain(world.colony.shocks),
                "council": plain(world.council.state),
                "office": plain(world.office.state),
                "supervision": plain(world.store),
            }
        )


def decode_world(encoded: bytes, settings: Settings, meter: WorkMeter) -> World:
    build = converter(MODELS[settings.model].schema).structure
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
            Recorder(data["tick"], data["serial"], tuple(data.get("hidden", ())) or None),
        )
    parts.colony.meter = meter
    return World(data["seed"], settings, streams, parts)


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
