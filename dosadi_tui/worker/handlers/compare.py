"""A branch against the futures that it, and the branches before it, replaced."""

from pathlib import Path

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
from dosadi_tui.worker.wording import in_screen_words
from sim.commands import describe
from sim.live.compare import KEY_SERIES, Side, compare
from sim.simulation import Simulation
from sim.views import WORK_NAMES


def get_branching(client: Client, request: GetBranching) -> Branching | None:
    if not (branches := len(client.run.replaced_futures)):
        client.replaced_future = None
        return None
    # The screen may ask for a branch of a run that has been replaced since.
    against = branches - 1 if request.against is None else min(request.against, branches - 1)
    replaced = _replaced_future(client, against)
    found = compare(replaced, client.sim)
    a, b = found.a, found.b
    names = (*KEY_SERIES, "stress", "morale", *(f"staff_{work}" for work in WORK_NAMES))
    curves = zip(names, *(curves_of(side.records, names) for side in (a, b)), strict=True)
    return Branching(
        found.parts_at,
        found.verdict,
        _future(a),
        _future(b),
        tuple((key, _value(old), _value(new)) for key, (old, new) in found.settings.items()),
        tuple(SeriesPair(name, old, new, found.means(name)) for name, old, new in curves),
        tuple(TotalPair(name, *pair, a.tick == b.tick) for name, pair in found.totals.items()),
        _merged(plot_moments(replaced), plot_moments(client.sim)),
        branches,
        against,
    )


def forget_branching(client: Client, _: ForgetBranching) -> None:
    client.replaced_future = None


def _replaced_future(client: Client, number: int) -> Simulation:
    """The run holds the last one. Those before it are read from their files."""
    last, path = client.run.abandoned, client.run.replaced_futures[number]
    origin = last.capture if last and last.path == path else path
    if client.replaced_future is None or client.replaced_future[0] is not origin:
        future = Simulation.load(origin) if isinstance(origin, Path) else Simulation(origin)
        client.replaced_future = origin, future
    return client.replaced_future[1]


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
    commands = [
        (entry.tick, in_screen_words(describe(entry.command)), entry.by) for entry in side.commands
    ]
    return Future(side.tick, tuple(commands))


def _value(value: object) -> str:
    return "not set" if value is None else written(value)
