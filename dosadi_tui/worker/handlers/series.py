"""The recorded series as curves, and the moments that are marked beneath them."""

import math
from collections.abc import Iterable, Sequence

from dosadi_tui.protocol.series import GetSeries, Recorded
from dosadi_tui.text.curves import Curve
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.moments import plot_moments
from sim.colony.work_types import WORK_TYPES
from sim.governance.series import SERIES, DayRecord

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
    "avg_happiness": "Council happiness",
    "avg_performance": "Council performance",
    "avg_aptitude": "Council aptitude",
    "queue": "Queues",
    "reported_strain": "Reported",
}
_HIDDEN = ("avg_aptitude", *(f"strain_{work}" for work in WORK_TYPES))


def get_series(client: Client, request: GetSeries) -> Recorded:
    sim = client.sim
    stamp = f"{client.run.generation} {sim.day}"
    curves = None if stamp == request.known else curves_of(sim.history.days, SERIES)
    return Recorded(stamp, curves, plot_moments(sim))


def curves_of(rows: Sequence[DayRecord], names: Iterable[str]) -> tuple[Curve, ...]:
    days = tuple(row.day for row in rows)
    return tuple(
        Curve(
            name,
            *_label_and_unit(name),
            days,
            tuple([row.values.get(name, math.nan) for row in rows]),
            SERIES[name],
            hidden=name in _HIDDEN,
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
