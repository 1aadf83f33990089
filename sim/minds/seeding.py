"""Seeding `random` and NumPy's generator, in the process of the user's code."""

import importlib.util
import random
import sys
import zlib
from importlib import machinery
from types import ModuleType
from typing import Any

_NUMPY = "numpy.random"


class Seeding:
    """The code is imported under the run's seed, and each question then has a seed of its own.

    So a run that is saved and loaded, or rewound, draws what it would have drawn. A seed that the
    code sets while it is imported takes the place of the run's.
    """

    def __init__(self, seed: int) -> None:
        random.seed(seed)
        self._numpy_seed = self._base = self._numpy_base = random.getrandbits(32)
        sys.meta_path.insert(0, self)

    def note_imported(self) -> None:
        self._base = random.getrandbits(64)
        if numpy := sys.modules.get(_NUMPY):
            self._numpy_base = int(numpy.randint(2**31))

    def begin_question(self, tick: int, asked_of: str) -> None:
        self._numpy_seed = zlib.crc32(ascii((self._numpy_base, tick, asked_of)).encode())
        random.seed(f"{self._base}/{tick}/{asked_of}")
        if numpy := sys.modules.get(_NUMPY):
            numpy.seed(self._numpy_seed)

    def find_spec(self, name: str, *_: object) -> machinery.ModuleSpec | None:
        """As an import hook: NumPy is slow to import, so it is seeded only when the code does."""
        if name != _NUMPY:
            return None
        sys.meta_path.remove(self)
        if not (spec := importlib.util.find_spec(name)):
            return None
        loader: Any = spec.loader
        run = loader.exec_module

        def run_and_seed(numpy: ModuleType) -> None:
            run(numpy)
            numpy.seed(self._numpy_seed)
            # This is where `default_rng()` turns for a seed when it is given none.
            numpy.bit_generator.randbits = random.getrandbits

        loader.exec_module = run_and_seed
        return spec
