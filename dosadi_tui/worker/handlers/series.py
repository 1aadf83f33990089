"""The recorded series as curves, and the moments that are marked beneath them."""

from collections.abc import Iterable

from dosadi_tui.protocol.series import GetSeries, Recorded
from dosadi_tui.text.curves import Curve
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.frames.truth import seen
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
    view = seen(client.sim.view, client.cursor.reveals)
    stamp, curves = f"{client.run.generation} {view.day} {client.cursor.reveals}", None
    if stamp != request.known:
        curves = curves_of(view.records, (name for name in SERIES if name not in view.veil.series))
    return Recorded(stamp, curves, plot_moments(view))


def curves_of(records: RecordsView, names: Iterable[str]) -> tuple[Curve, ...]:
    days = records.days()
    return tuple(
        Curve(name, *_label_and_unit(name), days, records.series(name), SERIES[name])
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
