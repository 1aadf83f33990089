"""Going back in time: checkpoints, the replay from one of them, and checking a save by replay."""

from collections.abc import Callable

import attrs

from sim.core.clock import TICKS_PER_DAY, when
from sim.core.errors import InputError
from sim.history import History
from sim.simulation import Simulation
from sim.storage.capture import Capture

MOST_CHECKPOINTS = 16
MOST_CHECKPOINT_BYTES = 128_000_000


class Checkpoints:
    """Captures of one run's past, thinned so that they lie closer together towards the present."""

    def __init__(self) -> None:
        self.kept: list[Capture] = []

    def add(self, capture: Capture) -> None:
        others = (each for each in self.kept if each.tick != capture.tick)
        self.kept = sorted([*others, capture], key=lambda each: each.tick)
        while len(self.kept) > 3 and (
            len(self.kept) > MOST_CHECKPOINTS
            or sum(len(each.world) for each in self.kept) > MOST_CHECKPOINT_BYTES
        ):
            del self.kept[self._least_missed(capture.tick)]

    def before(self, tick: int) -> Capture | None:
        return next((each for each in reversed(self.kept) if each.tick <= tick), None)

    def drop_future(self, tick: int, applied: int) -> None:
        """A branch has begun at `tick`, after `applied` commands of the old journal."""
        self.kept = [each for each in self.kept if each.tick <= tick and each.applied <= applied]

    def _least_missed(self, now: int) -> int:
        """The one that leaves the smallest gap for its distance from now. Both ends stay."""
        ticks = [each.tick for each in self.kept]
        return min(
            range(1, len(ticks) - 1),
            key=lambda i: (ticks[i + 1] - ticks[i - 1]) / (abs(now - ticks[i]) + 1),
        )


def start_replay(run: Simulation, tick: int, checkpoints: Checkpoints | None = None) -> Simulation:
    """A copy of `run` at or before `tick`, with its known future ahead. `run` is not touched."""
    checkpoints = checkpoints or Checkpoints()
    if not 0 <= tick <= run.frontier:
        raise InputError(f"This run has only reached {when(run.frontier)}. Choose an earlier time.")
    copy = Simulation(checkpoints.before(tick) or run.scenario, run.minds)
    copy.follow(run.journal, run.frontier, run.answers.recorded)
    return copy


def finish_replay(run: Simulation, copy: Simulation) -> None:
    """Carry over what lies outside the world: the overseer, breakpoints and what has been seen."""
    _carry_what_was_read(run.history, copy.history)
    copy.overseer = run.overseer
    copy.answers.take_over(run.answers)
    copy.saved_at, copy.truth_revealed = run.saved_at, run.truth_revealed
    copy.rewound = run.rewound or copy.tick < run.tick
    known = run.history.known_milestones(run.tick, run.frontier)
    copy.history.milestones_ahead = [each for each in known if each.tick > copy.tick]
    copy.breakpoints = [attrs.evolve(point, holding=False) for point in run.breakpoints]
    for point in copy.breakpoints:
        point.trips(copy.world, ())  # what holds on arrival has not just become true


def rewound(run: Simulation, tick: int, checkpoints: Checkpoints | None = None) -> Simulation:
    """`run` as it was at `tick`, after that tick's commands."""
    copy = start_replay(run, tick, checkpoints)
    copy.advance(ticks=tick - copy.tick)
    finish_replay(run, copy)
    return copy


@attrs.frozen
class Verification:
    recorded: str
    replayed: str

    @property
    def matches(self) -> bool:
        return self.recorded == self.replayed


def verify(capture: Capture, progress: Callable[[int], object] = lambda tick: None) -> Verification:
    """Replay from the seed and the journal. `progress` is told each day's tick."""
    run = Simulation(capture.scenario)
    run.follow(capture.journal[: capture.applied], 0, capture.answers)
    while run.tick < capture.tick:
        run.advance(ticks=min(TICKS_PER_DAY, capture.tick - run.tick))
        progress(run.tick)
    return Verification(capture.digest, run.digest())


def _carry_what_was_read(old: History, new: History) -> None:
    new.unread -= {report.id for report in old.reports} - old.unread
    new.acknowledge(old.acknowledged)
