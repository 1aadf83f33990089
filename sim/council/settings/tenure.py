"""`council`: who sits on it, and how they come and go."""

import attrs

from sim.core.errors import quote
from sim.core.schema import SettingError, in_order, setting
from sim.council.settings.rules import DynamicWeights

TEMPLATE_FIELDS = {
    "architect": "architecture",
    "reviewer": "review",
    "coder": "coding",
    "designer": "design",
    "tester": "testing",
}
MOST_COUNCILLORS = 100


@attrs.frozen
class Founder:
    id: str = setting("", "A unique id, such as 'ada_001'. If left out, it is made from the name.")
    name: str = setting("", "The name on screen. A councillor needs nothing else.")
    specialization: str = setting("", "Their field, such as 'Food'. If left out, the shortest one.")
    initial_performance: float = setting(0.7, "All four scores at the start.", 0, 1)
    initial_happiness: float | None = setting(None, "Auto is `happiness.initial_value`.", 0, 100)

    def __attrs_post_init__(self) -> None:
        if not (self.id or self.name):
            raise SettingError("name", "is missing. Add it, such as name = 'Ada'.")
        if not self.id.strip():
            raise SettingError("id", "is empty. Give a unique id, such as 'ada_001'.")


@attrs.frozen
class FiringConditions:
    performance_below: float = setting(0.4, "Performance below this is a ground for firing.", 0, 1)
    consecutive_failures: int = setting(5, "So are this many failed tasks in a row.", 1)
    happiness_below: float = setting(20.0, "So is happiness below this.", 0, 100)
    prolonged_probation: int = setting(30, "So are this many days on probation.", 1)


@attrs.frozen
class FiringProcess:
    warning_first: bool = setting(True, "False fires as soon as there is a ground.")
    warning_period_days: int = setting(7, "Days between a warning and the firing.", 0)
    require_replacement: bool = setting(True, "Whether everyone who leaves is replaced.")


@attrs.frozen
class Firing:
    conditions: FiringConditions = FiringConditions()
    process: FiringProcess = FiringProcess()


@attrs.frozen
class SpawnTriggers:
    below_minimum: bool = setting(True, "Hire when a council is below its minimum.")
    workload_exceeded: float = setting(0.9, "Hire above this many orders a day each, over a week.")
    specialization_gap: bool = setting(True, "Hire when a field is below its required count.")


@attrs.frozen
class StartingScores:
    quality_score: float = setting(0.7, "A newcomer's quality.", 0, 1)
    speed_score: float = setting(0.7, "A newcomer's speed.", 0, 1)
    feedback_score: float = setting(0.7, "A newcomer's feedback.", 0, 1)
    success_rate: float = setting(0.7, "A newcomer's success rate.", 0, 1)


@attrs.frozen
class Spawning:
    initial_status: str = setting(
        "probation", "A newcomer's status.", choices=("probation", "active")
    )
    initial_happiness: float = setting(80.0, "A newcomer's happiness.", 0, 100)
    triggers: SpawnTriggers = SpawnTriggers()
    initial_performance: StartingScores = StartingScores()


@attrs.frozen
class Graduation:
    happiness_bonus: float = setting(15.0, "Happiness for passing probation.", -100, 100)
    full_vote_weight: bool = setting(True, "False: a graduate keeps the probation weight.")


@attrs.frozen
class ProbationFailure:
    action: str = setting("fire", "What failing leads to.", choices=("fire", "extend"))
    no_warning: bool = setting(True, "False: the usual warning and its period come first.")


@attrs.frozen
class ProbationEnd:
    success: Graduation = Graduation()
    failure: ProbationFailure = ProbationFailure()


@attrs.frozen
class Probation:
    duration_days: int = setting(14, "Least days on probation before it is judged.", 0)
    required_tasks: int = setting(10, "Least tasks before it is judged.", 0)
    minimum_performance: float = setting(0.6, "Below this, probation is failed.", 0, 1)
    graduation_threshold: float = setting(0.7, "From this up, it is passed.", 0, 1)
    base_weight: float = setting(0.8, "A probationer's weight is multiplied by this.", 0, 10)
    graduation: ProbationEnd = ProbationEnd()

    def __attrs_post_init__(self) -> None:
        in_order(self, "minimum_performance", "graduation_threshold")


@attrs.frozen
class Aptitude:
    lowest: float = setting(0.4, "The least hidden aptitude.", 0, 1)
    highest: float = setting(0.95, "The greatest.", 0, 1)
    drift: float = setting(0.08, "Deviation of its monthly drift.", 0, 1)
    pull: float = setting(0.05, "Share of the way to `typical` that it moves each month.", 0, 1)
    typical: float = setting(0.6, "Where it tends.", 0, 1)

    def __attrs_post_init__(self) -> None:
        in_order(self, "lowest", "highest")


@attrs.frozen
class CompetitiveSettings:
    num_sets: int = setting(
        3, "Supervisor-and-employee sets.", 2, MOST_COUNCILLORS // 2, fixed=True
    )
    rounds_before_evaluation: int = setting(10, "Rounds between culls.", 1)
    num_to_terminate: int = setting(3, "Councillors culled each time.", 0, MOST_COUNCILLORS)
    supervisor_templates: tuple[str, ...] = setting(
        ("architect", "reviewer", "coder"),
        "The supervisors' kinds, set by set; the list repeats.",
        choices=tuple(TEMPLATE_FIELDS),
    )
    employee_templates: tuple[str, ...] = setting(
        ("coder", "coder", "coder"), "The employees' kinds.", choices=tuple(TEMPLATE_FIELDS)
    )

    def __attrs_post_init__(self) -> None:
        if self.num_to_terminate > 2 * self.num_sets:
            raise SettingError(
                "num_to_terminate", f"is above the {2 * self.num_sets} seats of num_sets. Lower it."
            )
        for key in ("supervisor_templates", "employee_templates"):
            if not getattr(self, key):
                raise SettingError(key, "is empty. Name at least one, such as 'coder'.")


@attrs.frozen
class CouncilSettings:
    enabled: bool = setting(True, "False: the council does not meet, and staffing is frozen.")
    mode: str = setting(
        "standard", "How it decides.", choices=("standard", "competitive"), fixed=True
    )
    min_councillors: int = setting(3, "It hires up to this many.", 1, MOST_COUNCILLORS)
    max_councillors: int = setting(10, "It never hires beyond this.", 1, MOST_COUNCILLORS)
    councillors: tuple[Founder, ...] = setting(
        (
            Founder("ada_001", "Ada", "coding", 0.8, 70.0),
            Founder("bob_002", "Bob", "design", 0.75, 70.0),
            Founder("charlie_003", "Charlie", "testing", 0.82, 70.0),
            Founder("dara_004", "Dara", "coding", 0.72),
            Founder("emil_005", "Emil", "review", 0.7),
            Founder("faye_006", "Faye", "architecture", 0.74),
        ),
        "The founding council, in standard mode.",
        fixed=True,
    )
    aptitude: Aptitude = Aptitude()
    firing: Firing = Firing()
    spawning: Spawning = Spawning()
    probation: Probation = Probation()
    dynamic_weights: DynamicWeights = DynamicWeights()
    competitive: CompetitiveSettings = CompetitiveSettings()

    def __attrs_post_init__(self) -> None:
        in_order(self, "min_councillors", "max_councillors")
        ids = [founder.id.lower() for founder in self.councillors]
        for identity in ids:
            if ids.count(identity) > 1:
                raise SettingError(
                    "councillors", f"has the id {quote(identity)} twice. Change one."
                )
        seats = 2 * self.competitive.num_sets
        if self.mode == "competitive" and seats > self.max_councillors:
            raise SettingError(
                "competitive.num_sets",
                f"needs {seats} seats, above max_councillors ({self.max_councillors}). Raise that.",
            )
