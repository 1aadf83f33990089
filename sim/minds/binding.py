"""The minds that the user has named, by the labels that stand for them in the settings."""

import itertools
import shlex
from collections.abc import Callable, Iterable, Mapping

import attrs

from sim.core.clock import day_of
from sim.core.errors import InputError, missing_extra
from sim.governance.judgement.seats import source_of
from sim.governance.outside import Answer, Question
from sim.governance.settings import is_outside
from sim.minds.budget import Budget
from sim.minds.checks import UnusableError, check_hands, check_points
from sim.minds.code import LANGUAGE_MODEL, Code
from sim.minds.errors import MindError
from sim.policy import Election, Policy, Rule
from sim.storage.start import Start
from sim.world import World

Mind = Callable[[Question], Answer]


@attrs.frozen
class UserFunction:
    """A policy or a rule as a mind. Its mistakes stop the run, so that they are mended."""

    function: Callable[..., object]

    def __call__(self, question: Question) -> Answer:
        subject = question.subject
        try:
            given = self.function(subject)
            if isinstance(subject, Election):
                return check_points(given, subject)
            return check_hands(given, subject)
        except UnusableError as error:
            raise MindError(f"{question.source} {error}") from None
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # Even `sys.exit` must not end the run unsaved.
            raise MindError.raised_by(question.source, error) from error


class Minds:
    """A run shares these with its rewinds, and with whatever its monitor loads next."""

    def __init__(self, budget: Budget | None = None) -> None:
        self.budget = budget or Budget()
        self._bound: dict[str, Mind] = {}

    def __contains__(self, label: str) -> bool:
        return label in self._bound

    def __getitem__(self, label: str) -> Mind:
        return self._bound[label]

    def bind(self, named: Iterable[Code]) -> None:
        """This is the one place where the user's files are run and clients are made."""
        for code in named:
            if code.label.startswith(LANGUAGE_MODEL):
                self._bound[code.label] = _language_model(code.label, self.budget)
            else:
                self._bound[code.label] = UserFunction(code.load())

    def adopt(
        self,
        start: Start,
        policy: Policy | str | None,
        rule: Rule | str | None,
        seats: Mapping[str, Policy | str] | None,
    ) -> Start:
        """Bind each function under a label made from its name. Returns `start` with the labels."""
        return attrs.evolve(
            start,
            policy=None if policy is None else self._label(policy),
            rule=None if rule is None else self._label(rule),
            seats={name: self._label(each) for name, each in (seats or {}).items()},
        )

    def lacking_in(self, world: World) -> MindError:
        """The error for a run that has gone past its record. It names every flag to give."""
        settings = world.settings
        named = [(settings.policy, "--policy ")]
        if settings.policy == "council":
            council = world.council.councillors
            named = [(source_of(world.office, each), f"--seat {each.name}=") for each in council]
            named.append((settings.rule, "--rule "))
        lacking = [
            (label, flag) for label, flag in named if is_outside(label) and label not in self
        ]
        flags = [
            flag + ("FILE.py:FUNCTION" if _is_unimportable(label) else shlex.quote(label))
            for label, flag in lacking
        ]
        passed = ", ".join(dict.fromkeys(label for label, _ in lacking if _is_unimportable(label)))
        in_python = f" In Python, pass {passed} to Simulation.load again." if passed else ""
        return MindError(
            f"No answer is on record for day {day_of(world.tick)}, and a file never starts code by "
            f"itself. Give {' '.join(flags)} to go on.{in_python}"
        )

    def _label(self, given: Callable[..., object] | str) -> str:
        if isinstance(given, str):
            return given
        if not callable(given):
            kind = type(given).__name__
            raise InputError(f"A policy, seat or rule is a function or a name, not of type {kind}.")
        named = given if hasattr(given, "__qualname__") else type(given)
        name, mind = f"{named.__module__}:{named.__name__}", UserFunction(given)
        # Two lambdas have one name, and must not be taken for each other.
        labels = (name if number == 1 else f"{name}#{number}" for number in itertools.count(1))
        return next(label for label in labels if self._bound.setdefault(label, mind) == mind)


def _is_unimportable(label: str) -> bool:
    """A script's own function, or a lambda, which no flag can name by its label."""
    return label.startswith("__main__:") or ":<lambda>" in label


def code_named(start: Start, beside: Minds | None = None) -> tuple[Code, ...]:
    """By `--policy`, `--seat` and `--rule`, except for what is bound `beside` it already."""
    if start.rule and start.rule.startswith(LANGUAGE_MODEL):
        raise InputError("A language model cannot be the voting rule. Give it --seat or --policy.")
    labels = dict.fromkeys(filter(None, (start.policy, *start.seats.values(), start.rule)))
    return tuple(
        Code.read(label) for label in labels if is_outside(label) and label not in (beside or ())
    )


def _language_model(label: str, budget: Budget) -> Mind:
    try:
        from sim.minds.language_model import LanguageModel  # It needs an optional extra.
    except ImportError:
        raise missing_extra(f"{label} needs the openai package", "llm") from None
    return LanguageModel(label.removeprefix(LANGUAGE_MODEL), budget)
