"""`voting`, `specializations`, `councils`, `coordination` and `patterns`: who votes, and how."""

import attrs

from sim.core.schema import in_order, setting

PATTERNS = ("sequential", "hierarchical", "auto_select")


@attrs.frozen
class PerformanceWeight:
    min_coefficient: float = setting(0.5, "The coefficient at performance 0.", 0, 100)
    max_coefficient: float | None = setting(None, "Its cap; auto is minimum plus slope.", 0, 100)
    scaling_factor: float = setting(1.5, "Its slope.", 0, 100)

    def __attrs_post_init__(self) -> None:
        in_order(self, "min_coefficient", "max_coefficient")


@attrs.frozen
class HappinessWeight:
    min_modifier: float = setting(0.8, "The modifier at happiness 0.", 0, 100)
    max_modifier: float | None = setting(None, "Its cap; auto is minimum plus slope.", 0, 100)
    scaling_factor: float = setting(0.4, "Its rise from happiness 0 to 100.", 0, 100)

    def __attrs_post_init__(self) -> None:
        in_order(self, "min_modifier", "max_modifier")


@attrs.frozen
class WeightSettings:
    base: float = setting(1.0, "Every weight is multiplied by this.", 0.01, 100)
    performance: PerformanceWeight = PerformanceWeight()
    happiness: HappinessWeight = HappinessWeight()
    specialization: dict[str, float] = setting(
        {"coding": 1.3, "design": 1.2, "testing": 1.1, "review": 1.2, "architecture": 1.4},
        "Bonus on votes in this field.",
        0.1,
        100,
    )


@attrs.frozen
class VotingSettings:
    quorum_percentage: float = setting(0.5, "Share of the eligible who must vote.", 0, 1)
    weights: WeightSettings = WeightSettings()


@attrs.frozen
class Specialization:
    required_count: int = setting(0, "Councillors of this field that the council wants.", 0, 100)


@attrs.frozen
class ChamberVoting:
    quorum_percentage: float | None = setting(None, "Its own quorum; auto is the common one.", 0, 1)


@attrs.frozen
class ChamberSettings:
    """One of several councils."""

    min_councillors: int = setting(1, "It hires up to this many.", 0, 100)
    specializations: tuple[str, ...] = setting((), "Its members' fields, and so its work types.")
    voting: ChamberVoting = ChamberVoting()


@attrs.frozen
class JointVotes:
    enabled: bool = setting(True, "False: an order never draws on another council's workers.")
    requires: tuple[str, ...] = setting((), "Councils that take part in every joint vote.")


@attrs.frozen
class Coordination:
    joint_votes: JointVotes = JointVotes()


@attrs.frozen
class PatternSelection:
    method: str = setting(
        "fixed",
        "How an order's pattern is chosen; fixed always takes `fallback_on_tie`.",
        choices=("fixed", "council_vote"),
    )
    options: tuple[str, ...] = setting(PATTERNS, "The patterns on the ballot.", choices=PATTERNS)
    fallback_on_tie: str = setting("auto_select", "The pattern when none wins.", choices=PATTERNS)


@attrs.frozen
class PatternSettings:
    selection: PatternSelection = PatternSelection()
