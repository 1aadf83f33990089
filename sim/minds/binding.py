"""The minds that the user has named, by the labels that stand for them in the settings."""

import itertools
import shlex
from collections.abc import Callable, Container, Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from sim.core.clock import day_of
from sim.core.errors import InputError
from sim.core.extras import missing_extra
from sim.core.files import user_path
from sim.governance.judgement.seats import source_of
from sim.governance.settings import is_outside
from sim.minds.budget import Budget
from sim.minds.code import LANGUAGE_MODEL, Code
from sim.minds.errors import MindError
from sim.minds.function import UserFunction
from sim.minds.mind import Mind
from sim.minds.paid import PaidAnswers
from sim.minds.process import NamedFunction
from sim.minds.roles import POLICY, ROLES, RULE, SEAT, players_in
from sim.minds.sources import find_code
from sim.storage.opening import ResolvedStart, resolve_over_save
from sim.storage.start import StartOptions
from sim.world import World

Player = Callable[..., object] | str
"""A function, or what a flag would take."""
AGENT = "gymnasium:agent"
"""The label of whoever steps an environment of `sim.gym`. No flag can name it."""


class Minds:
    """A run shares these with its rewinds, and with whatever its monitor loads next."""

    def __init__(self, budget: Budget | None = None, paid: PaidAnswers | None = None) -> None:
        self.budget, self._paid = budget or Budget(), paid
        self._bound: dict[str, Mind] = {}

    def __setitem__(self, label: str, mind: Mind) -> None:
        self._bound[label] = mind

    def __contains__(self, label: object) -> bool:
        return label in self._bound

    def __getitem__(self, label: str) -> Mind:
        return self._bound[label]

    @property
    def files(self) -> dict[Path, str]:
        """Checksums of the user's files that were used, beyond those that were bound."""
        named = (mind for mind in self._bound.values() if isinstance(mind, NamedFunction))
        return {path: checksum for mind in named for path, checksum in mind.files.items()}

    def bind(self, named: Iterable[Code]) -> None:
        """This is the one place where a label comes to stand for code, or for a server."""
        for code in named:
            is_model = code.is_language_model
            self._bound[code.label] = self._model(code.label) if is_model else NamedFunction(code)

    def prepare(self, named: Iterable[Code], seed: int) -> None:
        """Load the code now, so that a wrong name does not wait for its first question."""
        for code in named:
            self[code.label].prepare(seed)

    def close(self) -> None:
        """End the code's processes now. Otherwise they end when this is dropped, or at exit."""
        for mind in self._bound.values():
            mind.close()

    def adopt(
        self, start: StartOptions, **players: Player | Mapping[str, Player] | None
    ) -> StartOptions:
        """Bind each function under a label made from its name. Returns `start` with the labels."""
        given: dict[str, Any] = {key: each for key, each in players.items() if each is not None}
        return _relabelled(attrs.evolve(start, **given), self._label)

    def lacking_in(self, world: World) -> MindError:
        """The error for a run that has gone past its record. It names every flag to give."""
        settings = world.settings
        named = [(settings.policy, f"{POLICY.flag} ")]
        if settings.policy == "council":
            council = world.council.councillors
            named = [(source_of(world.office, c), f"{SEAT.flag} {c.name}=") for c in council]
            named.append((settings.rule, f"{RULE.flag} "))
        lacking = [
            (label, flag) for label, flag in named if is_outside(label) and label not in self
        ]
        flags = [flag + _as_typed(label) for label, flag in lacking]
        passed = ", ".join(dict.fromkeys(label for label, _ in lacking if _is_unimportable(label)))
        in_python = f" In Python, pass {passed} to Simulation.load again." if passed else ""
        return MindError(
            f"No answer is on record for day {day_of(world.tick)}, and a file never starts code by "
            f"itself. Give {' '.join(flags)} to go on.{in_python}"
        )

    def _label(self, given: Player) -> str:
        if isinstance(given, str):
            return given
        if not callable(given):
            kind = type(given).__name__
            raise InputError(f"A role is played by a function or a name, not of type {kind}.")
        named = given if hasattr(given, "__qualname__") else type(given)
        name = f"{named.__module__}:{named.__name__}"
        # Two lambdas have one name, and must not be taken for each other.
        for number in itertools.count(1):
            label = name if number == 1 else f"{name}#{number}"
            mind = self._bound.setdefault(label, UserFunction(given))
            if isinstance(mind, UserFunction) and mind.function == given:
                break
        return label

    def _model(self, label: str) -> Mind:
        try:
            from sim.minds.language_model import LanguageModel  # It needs an optional extra.
        except ImportError:
            raise missing_extra(label, "llm") from None
        return LanguageModel(label.removeprefix(LANGUAGE_MODEL), self.budget, self._paid)


def open_with_code(
    read: Callable[[StartOptions], ResolvedStart],
    start: StartOptions,
    bound: Container[str] = (),
    kept: Container[str] = (),
) -> tuple[ResolvedStart, tuple[Code, ...]]:
    """What `read` makes of `start` under labels that can be stored, and the code that it names."""
    labelled, code = _name_code(start, bound, kept)
    resolved = read(labelled)
    if resolved.capture and labelled != start:
        stored = [label for _, label in players_in(resolved.capture.settings)]
        labelled, code = _name_code(start, bound, kept=stored)
        resolved = resolve_over_save(resolved.path, resolved.capture, labelled)
    return attrs.evolve(resolved, overseer=labelled.overseer), code


def _name_code(
    start: StartOptions, bound: Container[str], kept: Container[str]
) -> tuple[StartOptions, tuple[Code, ...]]:
    """`start` with labels that can be stored, and the code that it names, unless it is `bound`.

    Labels go into saves, exports and logs, which are shared. So an absolute path is cut down to
    its file's name, unless it is `kept` because a stored run has it so.
    """
    labels: dict[str, str] = {}
    for role, typed in players_in(start):
        if typed.startswith(LANGUAGE_MODEL) and not role.for_language_models:
            able = ", ".join(each.flag for each in ROLES if each.for_language_models)
            raise InputError(f"A language model cannot be {role.title}. Give it one of {able}.")
        if is_outside(typed):
            labels[typed] = typed
    for typed in [typed for typed in labels if typed not in kept]:
        place, _, name = typed.rpartition(":")
        if (path := user_path(place)).is_absolute():
            tails = ("/".join(path.parts[-count:]) for count in range(1, len(path.parts)))
            free = (f"{tail}:{name}" for tail in tails if f"{tail}:{name}" not in labels.values())
            labels[typed] = next(free, typed)
    new = tuple(find_code(label, typed) for typed, label in labels.items() if label not in bound)
    return _relabelled(start, lambda typed: labels.get(typed, typed)), new


def _relabelled(start: StartOptions, label_of: Callable[[Any], str]) -> StartOptions:
    changes: dict[str, Any] = {}
    for role in ROLES:
        given = getattr(start, role.key)
        if role is SEAT:
            changes[role.key] = {name: label_of(each) for name, each in given.items()}
        elif given is not None:
            changes[role.key] = label_of(given)
    return attrs.evolve(start, **changes)


def _as_typed(label: str) -> str:
    return "FILE.py:FUNCTION" if _is_unimportable(label) or label == AGENT else shlex.quote(label)


def _is_unimportable(label: str) -> bool:
    """A script's own function, or a lambda, which no flag can name by its label."""
    return label.startswith("__main__:") or ":<lambda>" in label
