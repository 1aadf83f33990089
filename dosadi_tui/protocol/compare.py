"""A branch against the future that it replaced."""

from typing import NamedTuple

import attrs

from dosadi_tui.protocol.request import Query
from dosadi_tui.text.curves import Curve, Moment


class Future(NamedTuple):
    tick: int
    commands: tuple[tuple[int, str, str], ...]
    """Those that the other did not have: when, what and by whom."""


class SeriesPair(NamedTuple):
    key: str
    replaced: Curve
    branch: Curve
    means: tuple[float, float] | None
    """Over the days that both have run since they parted."""


class TotalPair(NamedTuple):
    key: str
    replaced: int
    branch: int
    level: bool = True
    """Whether both have run for as long, without which their difference means nothing."""

    @property
    def gap(self) -> int:
        return self.branch - self.replaced if self.level else 0


class Branching(NamedTuple):
    parts_at: int | None
    verdict: str
    replaced: Future
    branch: Future
    settings: tuple[tuple[str, str, str], ...]
    series: tuple[SeriesPair, ...]
    totals: tuple[TotalPair, ...]
    moments: tuple[Moment, ...]
    branches: int = 1
    """How many have been started. Each replaced one future."""
    against: int = 0
    """Which of those futures this is about: 0 for the first run, 1 for branch 1, and so on."""


@attrs.frozen
class GetBranching(Query[Branching | None]):
    """Answers None until a command after a rewind has started a branch."""

    against: int | None = None
    """None for the future that was replaced last."""


@attrs.frozen
class ForgetBranching(Query[None]):
    """The screen has closed, so the worker can free the replaced future that it unpacked."""
