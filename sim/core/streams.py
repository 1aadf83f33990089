"""Named random streams. Each subsystem draws from its own, so two policies meet the same shocks."""

import base64
import hashlib
import struct
from random import Random

_STATE = struct.Struct("<625I")
_STATE_VERSION = 3


class Streams:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._streams: dict[str, Random] = {}

    def __getitem__(self, name: str) -> Random:
        if name not in self._streams:
            self._streams[name] = Random(self._derive(name))
        return self._streams[name]

    def chance(self, *key: object) -> float:
        """A draw from 0 up to 1 that depends on the seed and the key, and on no earlier draw."""
        text = "/".join(map(str, (self.seed, *key)))
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:6]) / 2**48

    def reseed(self, seed: int) -> None:
        """Restart every stream in place, so that whoever holds one follows the new seed."""
        self.seed = seed
        for name, stream in self._streams.items():
            stream.seed(self._derive(name))

    def dump(self) -> dict[str, str]:
        return {
            name: base64.b64encode(_STATE.pack(*stream.getstate()[1])).decode()
            for name, stream in sorted(self._streams.items())
        }

    def restore(self, states: dict[str, str]) -> None:
        for name, state in states.items():
            self[name].setstate((_STATE_VERSION, _STATE.unpack(base64.b64decode(state)), None))

    def _derive(self, name: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{self.seed}/{name}".encode()).digest())
