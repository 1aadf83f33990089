"""The councillors who are gone, and the figures on them."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from dosadi_tui.worker.desk import Desk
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
        tuple(map(_row, reversed(kept))),
        figures["avg_final_performance"],
        figures["avg_lifespan_days"],
        figures["total_wins"],
        figures["total_losses"],
        state.fired,
        state.quit,
    )


def _row(grave: "GraveyardRecord") -> GraveRow:
    metrics = grave.final_metrics
    return GraveRow(
        grave.id,
        grave.tick,
        grave.councillor_name,
        metrics["specialization"],
        grave.reason,
        (grave.terminated_at - grave.created_at).total_seconds() / _SECONDS_A_DAY,
        metrics["performance"],
        metrics["happiness"],
        grave.wins,
        grave.losses,
    )
