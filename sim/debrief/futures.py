"""Playing a run on with other commands, here or in other processes. Nothing is written."""

import contextlib
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from itertools import islice

import attrs

from sim.colony.unmet import WorkCount
from sim.commands import Entry
from sim.core.errors import DosadiError, InputError
from sim.core.files import user_path
from sim.lab.pools import LocalPool
from sim.minds.binding import Minds
from sim.minds.code import LANGUAGE_MODEL, Code
from sim.minds.function import UserFunction
from sim.minds.roles import RULE, Role, players_in
from sim.minds.sources import find_code
from sim.overseeing import NOBODY
from sim.policy import hands_needed
from sim.policy.elections import plurality
from sim.settings.scenario import Scenario
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.storage.start import StartOptions


@attrs.frozen
class Governors:
    """Who answers in place of a run's recorded answers, which serve no other future."""

    code: tuple[Code, ...] = ()
    stand_ins: Mapping[str, bool] = attrs.Factory(dict)
    """By the label that a built-in stands in for: whether it is a voting rule."""

    @classmethod
    def of(cls, labels: Mapping[str, Role], flags: StartOptions) -> "Governors":
        """The code that `flags` name, and never a language model. Raises `InputError`."""
        code: list[Code] = []
        for role, typed in players_in(flags):
            if not (meant := [label for label in labels if _short(label) == _short(typed)]):
                own = ", ".join(labels) or "only built-ins"
                raise InputError(f"{role.flag} {typed} did not govern this run. It had {own}.")
            code += [find_code(m, typed) for m in meant if not typed.startswith(LANGUAGE_MODEL)]
        rest = labels.keys() - {each.label for each in code}
        return cls(tuple(code), {label: labels[label] is RULE for label in sorted(rest)})

    @property
    def notes(self) -> Iterator[str]:
        for label, is_rule in self.stand_ins.items():
            mend = "To use it, give its flag to dosadi debrief."
            yield (
                f"The built-in {'plurality' if is_rule else 'formula'} stands in for {label}, on "
                "both sides of every comparison. "
                + ("No language model is called." if label.startswith(LANGUAGE_MODEL) else mend)
            )

    def minds(self) -> Minds:
        minds = Minds()
        minds.bind(self.code)
        for label, is_rule in self.stand_ins.items():
            minds[label] = UserFunction(plurality if is_rule else hands_needed)
        return minds


@attrs.frozen(eq=False)
class Play:
    """One stretch of one future. Calling it gives the work of the whole run at its end."""

    origin: Scenario | Capture
    entries: Sequence[Entry]
    end: int
    governors: Governors
    overseer: str = NOBODY
    known_until: int | None = None
    """Shocks that were drawn, and had not begun by this tick, are left out."""

    @property
    def length(self) -> int:
        return self.end - (self.origin.tick if isinstance(self.origin, Capture) else 0)

    def __call__(self) -> WorkCount:
        with contextlib.closing(self.governors.minds()) as minds:
            if isinstance(self.origin, Capture):
                run = Simulation(self.origin, minds)
                run.follow(self.entries, 0)
            else:  # As a journal they would lie ahead, and no overseer acts in a known past.
                scenario = attrs.evolve(self.origin, timeline=tuple(self.entries), answers=())
                run = Simulation(scenario, minds)
            if self.known_until is not None:
                shocks = run.world.colony.shocks
                shocks.coming = [each for each in shocks.coming if each.starts <= self.known_until]
            run.overseer = self.overseer
            run.advance(ticks=self.length)
            return run.world.colony.state.meter.total


def play_all(plays: Sequence[Play], jobs: int) -> Generator[tuple[Play, WorkCount], None, None]:
    """Each with its result, as it finishes. Closing this ends the processes at once."""
    if jobs == 1 or len(plays) == 1:
        yield from ((play, play()) for play in plays)
        return
    waiting, running = iter(plays), dict[Future[WorkCount], Play]()
    with contextlib.closing(LocalPool(jobs)) as pool:
        while True:
            running |= {pool.call(play): play for play in islice(waiting, jobs - len(running))}
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                try:
                    yield running.pop(future), future.result()
                except BrokenExecutor:
                    raise DosadiError("A replay's process has died. Try a lower --jobs.") from None


def _short(label: str) -> str:
    """Without the folders of its file, which may have moved since the run."""
    place, _, name = label.rpartition(":")
    return f"{user_path(place).name}:{name}"
