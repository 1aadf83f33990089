"""A branch against the future that it replaced."""

from dosadi_tui.protocol.compare import (
    Branching,
    ForgetBranching,
    Future,
    GetBranching,
    SeriesPair,
    TotalPair,
)
from dosadi_tui.text.curves import Moment
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.handlers.series import curves_of
from dosadi_tui.worker.handlers.tuning import written
from dosadi_tui.worker.moments import plot_moments
from sim.colony.work_types import WORK_NAMES
from sim.commands import describe
from sim.live.compare import KEY_SERIES, Side, compare
from sim.simulation import Simulation


def get_branching(client: Client, _: GetBranching) -> Branching | None:
    if client.run.abandoned is None:
        client.replaced_future = None
        return None
    abandoned = client.run.abandoned.capture
    if client.replaced_future is None or client.replaced_future[0] is not abandoned:
        client.replaced_future = abandoned, Simulation(abandoned)
    replaced = client.replaced_future[1]
    found = compare(replaced, client.sim)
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
        tuple(TotalPair(name, *pair) for name, pair in found.totals.items()),
        _merged(plot_moments(replaced), plot_moments(client.sim)),
    )


def forget_branching(client: Client, _: ForgetBranching) -> None:
    client.replaced_future = None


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


def _future(side: Side) -> Future:
    commands = [(entry.tick, describe(entry.command), entry.by) for entry in side.commands]
    return Future(side.tick, tuple(commands))


def _value(value: object) -> str:
    return "not set" if value is None else written(value)
