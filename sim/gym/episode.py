"""What the environments share: an episode is an ordinary run, which waits at each question."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise, starmap
from os import fspath
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from sim.colony.work_types import WORK_NAMES
from sim.core.clock import LAST_DAY, TICKS_PER_DAY, ticks
from sim.core.errors import InputError, quote
from sim.governance.outside import Answer
from sim.minds.asking import Stepper
from sim.minds.binding import AGENT, Minds
from sim.minds.roles import Role
from sim.policy import Situation
from sim.simulation import AnyPath, Simulation
from sim.storage.start import StartOptions

USUAL_DAYS = 60
_MOST_SEED = 2**31

Observation = dict[str, NDArray[np.float32]]
Figures = Mapping[str, Sequence[float]]
Subject = TypeVar("Subject")


class Feature(NamedTuple):
    """One key of an observation. Its figures run from 0, and are cut off at `most`."""

    most: float
    by_work_type: bool = True


class RoleEnv(gymnasium.Env[Any, Any], Generic[Subject]):
    """A step is one answer. Its reward is minus the worker-days that lapse until the next."""

    role: ClassVar[Role]
    usual_scenario: ClassVar[str]
    features: ClassVar[Mapping[str, Feature]]
    _run: Simulation
    _lapsed: float

    def __init__(
        self,
        scenario: AnyPath | None = None,
        days: float | None = None,
        population: int | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        """Without `days`, an episode lasts as long as its scenario does, or else `USUAL_DAYS`."""
        if days is not None and not 1 <= days <= LAST_DAY:
            raise InputError(f"days must be from 1 to {LAST_DAY:,}, not {quote(days)}.")
        source = self.usual_scenario if scenario is None else fspath(scenario)
        self._start = {"source": source, "population": population, "settings": settings or {}}
        self._days = days
        self._open(0)  # A wrong argument must not wait for `reset`.
        boxes: dict[str, Any] = {
            name: spaces.Box(0, most, (len(WORK_NAMES) if by_work_type else 1,), np.float32)
            for name, (most, by_work_type) in sorted(self.features.items())
        }
        self.observation_space = spaces.Dict(boxes)
        self._highs = np.concatenate([box.high for box in boxes.values()])
        ends = accumulate(box.high.size for box in boxes.values())
        self._places = dict(zip(boxes, starmap(slice, pairwise([0, *ends])), strict=True))

    @property
    def shown(self) -> Subject:
        """The `Briefing` or the `Situation` that the latest observation was made from."""
        call = self._agent.call
        subject: Any = call.question.subject if call else self._part_of(self._run.situation())
        return subject  # type: ignore[no-any-return]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """With a seed, the run is the one that `--seed` gives."""
        super().reset(seed=seed)
        self._open(int(self.np_random.integers(_MOST_SEED) if seed is None else seed))
        return self._play_on()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not (call := self._agent.call):
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset.")
        call.future.set_result(self._answer(action, self.shown))
        observation, info = self._play_on()
        before, self._lapsed = self._lapsed, self._run.world.colony.state.meter.total.lapsed
        return observation, before - self._lapsed, False, self._agent.call is None, info

    def save(self, path: AnyPath) -> None:
        """Save the episode so far, for the monitor or `Simulation.load`."""
        self._run.save(path)

    def _answer(self, action: Any, subject: Subject) -> Answer:
        raise NotImplementedError

    def _figures(self, subject: Subject) -> Figures:
        """One entry for each of `features`."""
        raise NotImplementedError

    def _part_of(self, situation: Situation) -> Subject:
        """What the role would be shown when nothing is asked, as at the end."""
        raise NotImplementedError

    def _open(self, seed: int) -> None:
        minds, self._agent, self._lapsed = Minds(), Stepper(), 0.0
        minds[AGENT] = self._agent
        options: dict[str, Any] = {**self._start, "seed": seed, self.role.key: AGENT}
        self._run = Simulation.open(StartOptions(**options), minds)
        self._end = ticks(self._days or self._run.scenario.days or USUAL_DAYS)

    def _play_on(self) -> tuple[Observation, dict[str, Any]]:
        run, self._agent.call = self._run, None
        run.advance(ticks=self._end - run.tick, patience=0)
        figures = self._figures(self.shown)
        # As one array first, since NumPy takes as long over one figure as over a hundred.
        row = np.array([each for name in self._places for each in figures[name]], np.float32)
        np.minimum(np.maximum(row, 0, out=row), self._highs, out=row)
        observation = {name: row[place] for name, place in self._places.items()}
        unmet = 100 * run.world.colony.state.meter.total.unmet
        return observation, {"day": run.tick / TICKS_PER_DAY, "unmet_percent": unmet}
