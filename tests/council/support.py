"""Small councils whose every number can be worked out by hand."""

from sim.council import Council, GraveyardRecord, TaskResult
from sim.events import Event
from sim.settings import load_settings

NAMES = ("Ada", "Bob", "Cy", "Dee", "Eve", "Flo")
STILL = {
    "happiness.decay.enabled": False,
    "happiness.decay.recovery_rate": 0,
    "happiness.effects.leave_risk.probability": 0,
    "monitoring.alerts": [],
    "council.min_councillors": 1,
    "council.spawning.triggers.specialization_gap": False,
}
"""Nothing happens by itself."""
WON, LOST = TaskResult(True), TaskResult(False)


def council_of(*members, settings=None, seed=0):
    """Each member is `(performance, happiness)`, or that and a field. They are Ada, Bob, ..."""
    founders = [
        {
            "id": f"{name.lower()}_1",
            "name": name,
            "specialization": field[0] if field else "coding",
            "initial_performance": performance,
            "initial_happiness": happiness,
        }
        for name, (performance, happiness, *field) in zip(NAMES, members, strict=False)
    ]
    table = {**STILL, "council.councillors": founders, **(settings or {})}
    return Council(load_settings(settings=table), seed=seed)


def peers(count, settings=None):
    """Equals, each with the weight (0.5 + 0.8 × 1.5) × 1 = 1.7 and happiness 50."""
    return council_of(*[(0.8, 50)] * count, settings=settings)


def pass_days(council, days):
    for _ in range(days):
        council.end_day()


def perform_at(councillor, score):
    scores = councillor.performance
    scores.quality_score = scores.speed_score = scores.feedback_score = scores.success_rate = score


def names(council):
    return [councillor.name for councillor in council.councillors]


def moods(council):
    return [councillor.happiness for councillor in council.councillors]


def felt(councillor):
    return [line.event for line in councillor.ledger]


def events(council, kind):
    return [r for r in council.recorder.outbox if isinstance(r, Event) and r.kind == kind]


def graves(council):
    return [r for r in council.recorder.outbox if isinstance(r, GraveyardRecord)]
