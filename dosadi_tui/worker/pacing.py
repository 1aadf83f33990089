"""How simulated time keeps step with the wall clock. It reads no clock itself."""

import math
from collections import deque

from sim.core.clock import TICKS_PER_DAY

SPEEDS = (1 / 12, 1 / 8, 1 / 4, 1 / 2, 1, 2, 5, 10, math.inf)
"""In days a second."""
DEFAULT_SPEED = 1 / 4
_MOST_OWED_SECONDS = 0.25
_MEASURED_OVER_SECONDS = 2.0


class Pacer:
    def __init__(self, speed: float | None, paused: bool) -> None:
        self.speed = speed or DEFAULT_SPEED
        self.paused = paused
        self._step_to = 0
        self._due: tuple[float, float] | None = None
        self._samples: deque[tuple[float, int]] = deque()

    def restart(self) -> None:
        """Forget what is owed and what was measured: the pace or the run has changed."""
        self._due, self._step_to = None, 0
        self._samples.clear()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self.restart()

    def shift(self, by: int) -> None:
        """Go to the next speed up or down. One that is written as 0.0833 counts as 1/12."""
        others = [each for each in SPEEDS if not math.isclose(each, self.speed, rel_tol=0.05)]
        if by > 0:
            self.speed = min((speed for speed in others if speed > self.speed), default=math.inf)
        else:
            self.speed = max((speed for speed in others if speed < self.speed), default=self.speed)
        self.restart()

    def step(self, tick: int, ticks: int) -> None:
        """Pause, and go `ticks` further. Steps asked for in a hurry add up."""
        goal = max(tick, self._step_to) + ticks
        self.pause(True)
        self._step_to = goal

    def goal(self, now: float, tick: int) -> int:
        """The tick that the run should have reached by `now`."""
        if self.paused:
            return max(tick, self._step_to)
        if not self._samples or now - self._samples[-1][0] > 0.1:
            self._samples.append((now, tick))
            while now - self._samples[0][0] > _MEASURED_OVER_SECONDS and len(self._samples) > 2:
                self._samples.popleft()
        rate = min(self.speed, 1000) * TICKS_PER_DAY
        then, due = self._due or (now, tick)
        # A stall is forgiven, not made up for in a burst.
        due = min(due + (now - then) * rate, tick + max(1, _MOST_OWED_SECONDS * rate))
        self._due = now, due
        return tick + TICKS_PER_DAY * 1000 if self.speed == math.inf else max(tick, int(due))

    @property
    def achieved(self) -> float:
        """Days a second, or 0 until there is something to measure."""
        if len(self._samples) < 3:
            return 0.0
        (start, first), (end, last) = self._samples[0], self._samples[-1]
        return (last - first) / TICKS_PER_DAY / (end - start)
