"""A branch against the future that it replaced."""

from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from dosadi_tui.text.curves import Curve, Moment
from dosadi_tui.worker.handlers.series import curves_of, moments_of
from dosadi_tui.worker.handlers.tuning import written

if TYPE_CHECKING:
    from dosadi_tui.worker.session import Desk
    from sim.live.compare import Side
    from sim.simulation import Simulation
    from sim.storage.capture import Capture

# Unpacking a large colony twice a second would starve the run.
_unpacked: "WeakKeyDictionary[Desk, tuple[Capture, Simulation]]" = WeakKeyDictionary()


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


class Branching(NamedTuple):
    parts_at: int | None
    verdict: str
    replaced: Future
    branch: Future
    settings: tuple[tuple[str, str, str], ...]
    series: tuple[SeriesPair, ...]
    totals: tuple[TotalPair, ...]
    moments: tuple[Moment, ...]


def branching(desk: "Desk") -> Branching | None:
    """None until a command after a rewind has started a branch."""
    from sim.colony.work_types import WORK_NAMES
    from sim.live.compare import KEY_SERIES, compare
    from sim.simulation import Simulation

    if desk.run.abandoned is None:
        forget_branching(desk)
        return None
    abandoned = desk.run.abandoned.capture
    if desk not in _unpacked or _unpacked[desk][0] is not abandoned:
        _unpacked[desk] = abandoned, Simulation(abandoned)
    replaced = _unpacked[desk][1]
    found = compare(replaced, desk.sim)
    a, b = found.a, found.b
    names = (*KEY_SERIES, "stress", "morale", *(f"staff_{work}" for work in WORK_NAMES))
    curves = zip(names, curves_of(a.days, names), curves_of(b.days, names), strict=True)
    return Branching(
        found.parts_at,
        found.verdict,
        _future(a),
        _future(b),
        tuple((key, _value(old), _value(new)) for key, (old, new) in found.settings.items()),
        tuple(SeriesPair(name, old, new, found.means(name)) for name, old, new in curves),
        tuple(TotalPair(name, total, b.totals[name]) for name, total in a.totals.items()),
        _merged(moments_of(replaced), moments_of(desk.sim)),
    )


def forget_branching(desk: "Desk") -> None:
    _unpacked.pop(desk, None)


def _merged(a: tuple[Moment, ...], b: tuple[Moment, ...]) -> tuple[Moment, ...]:
    """What happened in only one of the two says which."""
    both = set(a) & set(b)
    own = [
        moment._replace(text=f"In {letter}: {moment.text}")
        for letter, moments in (("A", a), ("B", b))
        for moment in moments
        if moment not in both
    ]
    return (*sorted(both), *own)


def _future(side: "Side") -> Future:
    from sim.commands import describe

    commands = [(entry.tick, describe(entry.command), entry.by) for entry in side.commands]
    return Future(side.tick, tuple(commands))


def _value(value: object) -> str:
    return "not set" if value is None else written(value)
