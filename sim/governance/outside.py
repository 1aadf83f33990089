"""The seam between the world, which does no I/O, and the user's own policies and voting rules.

Before a step that needs them, `World.questions` says what is asked. Whoever drives the world puts
an `Answer` for each into `Office.answers`, from a live function or from a record, and goes on.
"""

from collections.abc import Mapping

import attrs

from sim.policy import Briefing, Election


@attrs.frozen
class Question:
    key: str
    """Unique within its tick: `policy`, a councillor's id, `rule` or `rule, unweighted`."""
    asked_of: str
    """Who is waited for, in words: a councillor's name, `the policy` or `the voting rule`."""
    source: str
    """As the settings name it, such as `steward.py:steward`."""
    subject: Briefing | Election


@attrs.frozen
class Answer:
    figures: Mapping[str, float]
    """Hands by work type, or points by option: known names and finite numbers."""
    reason: str = ""
    problem: str = ""
    """Why there are no figures. A seat then abstains, and a policy holds."""
    prompt: str = ""
