"""The score: how much of the unmet work that an oracle would prevent, a rival does prevent."""

import json
import statistics
from collections.abc import Sequence
from pathlib import Path

import attrs
import cattrs

from sim.core.errors import InputError
from sim.core.files import read_text
from sim.lab.intervals import SampleMean

SCORES = "scores.json"
_MOST_BYTES = 10_000_000
_UNSEEN_WORSE = 3
"""How many times as far below the score an unseen seed may lie as the worst one that was run."""


@attrs.frozen
class Score:
    policy: str
    """As `runs.csv` has it. For an overseer it is such as `council --overseer careful`."""
    scenario: str
    score: float | None
    """None where the oracle does no better than doing nothing, or a seat was lost too early."""
    low: float | None
    high: float | None
    """The ends of its 95% interval. None with a single seed."""
    unmet_percent: float
    seat_days: float | None = None
    """With seats, for how many days of a run they were held, on average."""
    role: str = "policy"
    """Or `overseer`. A seat and a rule are ways of governing, and so count as policies."""
    name: str = attrs.Factory(lambda self: self.policy, takes_self=True)
    asked: int = 0
    abstained: int = 0
    """In all its runs, how often the user's code or model was asked, and gave no answer."""
    unmet_by_cause: dict[str, float] = attrs.Factory(dict)
    """In points of `unmet_percent`. Empty if any of its runs is from before they were measured."""
    lost_by_cause: dict[str, float] = attrs.Factory(dict)
    """The points by which it falls short of 100. One is below 0 where the oracle loses more."""


def score_of(
    unmet: Sequence[float], none: Sequence[float], oracle: Sequence[float]
) -> SampleMean | None:
    """A policy's score, from its unmet work and the two baselines', on the same seeds in order.

    It is a ratio of two means. A bad seed is rare and very bad, so a dozen often hold none. The
    interval's lower end therefore allows for one more seed, which is worse than any that was run.
    """
    prevented = [idle - own for idle, own in zip(none, unmet, strict=True)]
    preventable = [idle - best for idle, best in zip(none, oracle, strict=True)]
    scale = statistics.fmean(preventable)
    if scale <= 0:
        return None
    points = _points_by_seed(prevented, preventable)
    score = SampleMean.of(points)
    if score.margin is None:
        return score
    unseen = score.mean - _UNSEEN_WORSE * (score.mean - min(points))
    low, _ = SampleMean.of([*points, unseen]).bounds
    return attrs.evolve(score, further_down=max(0.0, score.bounds[0] - low))


def _points_by_seed(prevented: Sequence[float], preventable: Sequence[float]) -> list[float]:
    """The score plus each seed's departure from it (the delta method).

    So a seed that is hard for everyone does not widen the interval.
    """
    scale = statistics.fmean(preventable)
    ratio = statistics.fmean(prevented) / scale
    pairs = zip(prevented, preventable, strict=True)
    return [100 * (ratio + (own - ratio * best) / scale) for own, best in pairs]


def scores_json(scores: Sequence[Score]) -> str:
    return json.dumps([attrs.asdict(score) for score in scores]) + "\n"


def read_scores(folder: Path) -> list[Score]:
    text = read_text(folder / SCORES, _MOST_BYTES)
    try:
        return cattrs.structure(json.loads(text), list[Score])
    except (ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
        raise InputError(f"{folder / SCORES} is damaged. Repeat the score's command.") from None
