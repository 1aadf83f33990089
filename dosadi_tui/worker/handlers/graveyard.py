"""The councillors who are gone, and the figures on them."""

from typing import TYPE_CHECKING, NamedTuple

from sim.core.clock import ticks

if TYPE_CHECKING:
    from dosadi_tui.worker.session import Desk
    from sim.council.records import GraveyardRecord

_SECONDS_A_DAY = 86_400


class GraveRow(NamedTuple):
    key: str
    tick: int
    name: str
    field: str
    reason: str
    served: float
    """In days."""
    performance: float
    happiness: float
    wins: int
    losses: int
    tenure: tuple[float, float] = (0.0, 1.0)
    """When they joined and left, as shares of the time up to the last departure."""


class Graves(NamedTuple):
    stamp: object = None
    rows: tuple[GraveRow, ...] = ()
    """Newest first. The means and sums are of these."""
    performance: float = 0.0
    served: float = 0.0
    wins: int = 0
    losses: int = 0
    fired: int = 0
    """In the whole run, as is `quit`."""
    quit: int = 0


def graves(desk: "Desk", known: object) -> Graves | None:
    """None if they are still as they were at the stamp `known`."""
    from sim.council.graveyard import statistics_of

    kept, state = desk.sim.history.graves, desk.sim.world.council.state
    stamp = desk.run.generation, state.fired, state.quit
    if stamp == known:
        return None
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


def _row(grave: "GraveyardRecord", last_tick: int) -> GraveRow:
    metrics = grave.final_metrics
    served = (grave.terminated_at - grave.created_at).total_seconds() / _SECONDS_A_DAY
    return GraveRow(
        grave.id,
        grave.tick,
        grave.councillor_name,
        metrics["specialization"],
        grave.reason,
        served,
        metrics["performance"],
        metrics["happiness"],
        grave.wins,
        grave.losses,
        (max(0, grave.tick - ticks(served)) / last_tick, grave.tick / last_tick),
    )
