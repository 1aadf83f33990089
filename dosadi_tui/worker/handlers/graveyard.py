"""The councillors who are gone, and the figures on them."""

from dosadi_tui.protocol.graveyard import GetGraves, GraveRow, Graves
from dosadi_tui.worker.client import Client
from sim.core.clock import ticks
from sim.views import GraveyardRecord, field_label, statistics_of

_SECONDS_A_DAY = 86_400


def get_graves(client: Client, request: GetGraves) -> Graves | None:
    view = client.sim.view
    state = view.council
    stamp = f"{client.run.generation} {state.fired} {state.quit}"
    if stamp == request.known:
        return None
    kept = view.records.graves
    figures = statistics_of(kept)
    return Graves(
        stamp,
        tuple(_row(grave, max(1, kept[-1].tick)) for grave in reversed(kept)),
        figures["avg_final_performance"],
        figures["avg_lifespan_days"],
        figures["total_wins"],
        figures["total_losses"],
        state.fired,
        state.quit,
    )


def _row(grave: GraveyardRecord, last_tick: int) -> GraveRow:
    metrics = grave.final_metrics
    served = (grave.terminated_at - grave.created_at).total_seconds() / _SECONDS_A_DAY
    return GraveRow(
        grave.id,
        grave.tick,
        grave.councillor_name,
        field_label(metrics["specialization"]),
        grave.reason,
        served,
        metrics["performance"],
        metrics["happiness"],
        grave.wins,
        grave.losses,
        (max(0, grave.tick - ticks(served)) / last_tick, grave.tick / last_tick),
    )
