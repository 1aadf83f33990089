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
from dosadi_tui.worker.frames.truth import seen
from dosadi_tui.worker.handlers.series import curves_of
from dosadi_tui.worker.handlers.tuning import written
from dosadi_tui.worker.moments import plot_moments
from dosadi_tui.worker.wording import command_text, setting_in_words
from sim.live.compare import KEY_SERIES, Side, compare
from sim.simulation import Simulation
from sim.views import WORK_NAMES, RunView


def get_branching(client: Client, request: GetBranching) -> Branching | None:
    if not (branches := len(client.run.replaced_futures)):
        client.replaced_future = None
        return None
    # The screen may ask for a branch of a run that has been replaced since.
    against = branches - 1 if request.against is None else min(request.against, branches - 1)
    replaced = _replaced_future(client, against)
    found = compare(replaced, client.sim)
    a, b = found.a, found.b
    view, other = (seen(run.view, client.cursor.reveals) for run in (client.sim, replaced))
    wanted = (*KEY_SERIES, "stress", "morale", *(f"staff_{work}" for work in WORK_NAMES))
    names = [name for name in wanted if name not in view.veil.series]
    totals = {name: pair for name, pair in found.totals.items() if name not in view.veil.totals}
    curves = zip(names, *(curves_of(side.records, names) for side in (a, b)), strict=True)
    return Branching(
        found.parts_at,
        found.verdict,
        _future(a, other),
        _future(b, view),
        tuple(
            (setting_in_words(key), _value(a), _value(b)) for key, (a, b) in found.settings.items()
        ),
        tuple(SeriesPair(name, old, new, found.means(name)) for name, old, new in curves),
        tuple(TotalPair(name, *pair, a.tick == b.tick) for name, pair in totals.items()),
        _merged(plot_moments(other), plot_moments(view)),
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


def _future(side: Side, view: RunView) -> Future:
    known = (entry for entry in side.commands if not view.veil.hides_entry(entry))
    return Future(side.tick, tuple((e.tick, command_text(view, e.command), e.by) for e in known))


def _value(value: object) -> str:
    return "not set" if value is None else written(value)
