"""`sweep.json`: which sweep a folder belongs to, so that only the same command resumes it."""

import hashlib
import json
from pathlib import Path

import attrs
import tomli_w

from sim.core.clock import LAST_DAY
from sim.core.errors import InputError
from sim.core.files import read_text, write_atomic
from sim.core.text import plural
from sim.lab.plan import MOST_RUNS, Plan, Variant
from sim.models import MODELS
from sim.overseeing import NOBODY
from sim.settings.scenario import Scenario, to_table
from sim.storage.capture import Capture

FORMAT_VERSION = 1
MANIFEST = "sweep.json"
_MOST_BYTES = 200_000_000
_UNSAID = (("model", 1), ("policy", "council"))


@attrs.frozen
class Manifest:
    """What makes a sweep this sweep. How many jobs run it, and where, does not."""

    format: int
    model: int
    keys: list[str]
    variants: list[list[str]]
    first_seed: int
    seeds: int
    days: float
    origins: str
    """A hash of what each variant starts from."""
    given: list[str] | None = None
    """The keys that the command's own files and flags named. Versions 0.1 and 0.2 kept none."""
    overseers: list[str] | None = None
    """One for each variant, if any has one."""

    @classmethod
    def of(cls, plan: Plan) -> "Manifest":
        origins = hashlib.sha256("".join(map(_fingerprint, plan.variants)).encode()).hexdigest()
        overseers = [variant.overseer for variant in plan.variants]
        return cls(
            FORMAT_VERSION, plan.variants[0].settings.model, list(plan.keys),
            [list(variant.values) for variant in plan.variants],
            plan.seeds.start, len(plan.seeds), plan.days, origins,
            sorted({key for variant in plan.variants for key in variant.given}),
            None if set(overseers) == {NOBODY} else overseers,
        )  # fmt: skip

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        text = read_text(folder / MANIFEST, _MOST_BYTES)
        try:
            table = json.loads(text)
            if table["format"] == FORMAT_VERSION:
                manifest = cls(**table)
                if manifest._is_sound():
                    return manifest
        except (ValueError, LookupError, TypeError, RecursionError):
            pass
        raise InputError(
            f"{folder / MANIFEST} is damaged, or from a newer Dosadi. Choose another folder."
        )

    def write(self, folder: Path) -> None:
        write_atomic(folder / MANIFEST, json.dumps(attrs.asdict(self)) + "\n")

    def _is_sound(self) -> bool:
        lists = (self.keys, *self.variants)
        return (
            type(self.first_seed) is type(self.seeds) is int
            and self.model in list(MODELS)
            and 0 < self.seeds <= MOST_RUNS
            and 0 < self.days <= LAST_DAY
            and all(len(texts) == len(self.keys) for texts in lists)
            and all(isinstance(text, str) for texts in lists for text in texts)
            and (self.overseers is None or len(self.overseers) == len(self.variants))
        )

    def difference_from(self, other: "Manifest") -> str:
        """The first thing about this one that is not so in `other`, or nothing."""
        last_seed = self.first_seed + self.seeds - 1
        for names, phrase in (
            (["model"], f"version {self.model} of the model"),
            (["keys", "variants"], "other variants"),
            (["first_seed", "seeds"], f"seeds {self.first_seed} to {last_seed}"),
            (["days"], plural(self.days, "day")),
            (["overseers"], "another overseer"),
            (["origins"], "another source or other settings"),
        ):
            if any(getattr(self, name) != getattr(other, name) for name in names):
                return phrase
        return ""


def _fingerprint(variant: Variant) -> str:
    origin = variant.origin
    if isinstance(origin, Capture):
        return origin.digest + _text_of(attrs.evolve(origin.scenario, settings=origin.settings))
    return _text_of(origin)


def _text_of(scenario: Scenario) -> str:
    """Without the keys that go without saying, which sweeps of the first release did not write."""
    table = to_table(scenario).items()
    return tomli_w.dumps({"name": ""} | {k: v for k, v in table if (k, v) not in _UNSAID})
