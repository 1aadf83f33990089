"""The recorded series as curves, and the moments that are marked beneath them."""

from collections.abc import Iterable

from dosadi_tui.protocol.series import GetSeries, Recorded
from dosadi_tui.text.curves import Curve
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.frames.truth import hidden_series, seen
from dosadi_tui.worker.moments import plot_moments
from sim.views import SERIES, WORK_TYPES, RecordsView

# Curves of one unit share an axis. A series that is not named here is a share.
_UNITS = {
    "unmet": "small share",
    "incidents": "incidents",
    "work_episodes": "episodes",
    "reserve": "people",
    "staff": "people",
    "avg_happiness": "happiness",
    "weight_spread": "weight",
    "councillors": "councillors",
    "turnover": "councillors",
    "halts": "halts",
    "load": "times",
}
_LABELS = {
    "unmet": "Unmet work",
    "stopped": "Unmet for stops",
    "avg_happiness": "Council happiness",
    "avg_performance": "Council performance",
    "avg_aptitude": "Council aptitude",
    "queue": "Queues",
    "reported_strain": "Reported",
}


def get_series(client: Client, request: GetSeries) -> Recorded:
    view = client.sim.view
    stamp, curves = f"{client.run.generation} {view.day}", None
    if stamp != request.known:
        curves = curves_of(view.records, SERIES, **hidden_series(view))
    return Recorded(stamp, curves, plot_moments(seen(view, client.cursor.reveals)))


def curves_of(
    records: RecordsView, names: Iterable[str], **hidden: tuple[float, ...]
) -> tuple[Curve, ...]:
    """`hidden` has the values of those that only `v` shows."""
    days = records.days()
    return tuple(
        Curve(
            name,
            *_label_and_unit(name),
            days,
            hidden[name] if name in hidden else records.series(name),
            SERIES[name],
            hidden=name in hidden,
        )
        for name in names
    )


def _label_and_unit(name: str) -> tuple[str, str]:
    for work in WORK_TYPES:
        if name == work.gauge:
            return f"{work.label} gauge", "share"
        if name.endswith(f"_{work}"):
            kind = name.removesuffix(f"_{work}")
            words = _LABELS.get(kind, kind).lower().replace("_", " ")
            return f"{work.label} {words}", _UNITS.get(kind, "share")
    return _LABELS.get(name, name.replace("_", " ").capitalize()), _UNITS.get(name, "share")
