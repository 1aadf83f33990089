"""The score: how much of the unmet work that an oracle would prevent, a policy does prevent."""

import json
import statistics
from collections.abc import Sequence
from pathlib import Path

import attrs
import cattrs

from sim.core.errors import InputError
from sim.core.files import read_text
from sim.lab.intervals import Estimate

SCORES = "scores.json"
_MOST_BYTES = 10_000_000


@attrs.frozen
class Score:
    policy: str
    scenario: str
    score: float | None
    """None where the oracle does no better than doing nothing, or a seat was lost too early."""
    low: float | None
    high: float | None
    """The ends of its 95% interval. None with a single seed."""
    unmet_percent: float
    seat_days: float | None = None
    """With seats, for how many days of a run they were held, on average."""

    @classmethod
    def of(
        cls, policy: str, scenario: str, score: Estimate | None, unmet: float, held: float | None
    ) -> "Score":
        point = None if score is None else round(score.mean, 1)
        low = high = None
        if score is not None and score.margin is not None:
            low, high = (round(end, 1) for end in score.bounds)
        return cls(policy, scenario, point, low, high, round(unmet, 4), held and round(held, 1))


def score_of(
    unmet: Sequence[float], none: Sequence[float], oracle: Sequence[float]
) -> Estimate | None:
    """From the unmet work of a policy and of the two baselines, each on the same seeds in order.

    It is a ratio of two means. Its interval comes from each seed's departure from that ratio (the
    delta method), so a seed that is hard for everyone does not widen it.
    """
    prevented = [idle - own for idle, own in zip(none, unmet, strict=True)]
    preventable = [idle - best for idle, best in zip(none, oracle, strict=True)]
    scale = statistics.fmean(preventable)
    if scale <= 0:
        return None
    ratio = statistics.fmean(prevented) / scale
    departures = [own - ratio * best for own, best in zip(prevented, preventable, strict=True)]
    noise = Estimate.of([100 * each / scale for each in departures])
    return attrs.evolve(noise, mean=100 * ratio)


def scores_json(scores: Sequence[Score]) -> str:
    return json.dumps([attrs.asdict(score) for score in scores]) + "\n"


def read_scores(folder: Path) -> list[Score]:
    text = read_text(folder / SCORES, _MOST_BYTES)
    try:
        return cattrs.structure(json.loads(text), list[Score])
    except (ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
        raise InputError(f"{folder / SCORES} is damaged. Repeat the score's command.") from None
