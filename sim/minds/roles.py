"""The roles that the user's code can play. Naming, loading and checking all read this table."""

from collections.abc import Callable, Iterator
from typing import Any

import attrs

from sim.governance.outside import Answer, Question
from sim.minds.checks import check_commands, check_hands, check_points
from sim.policy import Briefing, Election, Situation


@attrs.frozen
class Role:
    key: str
    """Its field in `StartOptions` and in the settings: a label, or for seats a table of labels."""
    flag: str
    title: str
    subject: type
    """The class of what it is given."""
    check: Callable[[object, Any], Answer]
    """From what was returned, and the subject. Raises `UnusableError`."""
    for_language_models: bool = True
    """Whether one may play it. Then `prompt.py` has a form for its subject."""


POLICY = Role("policy", "--policy", "the policy", Briefing, check_hands)
SEAT = Role("seats", "--seat", "a councillor", Briefing, check_hands)
RULE = Role("rule", "--rule", "the voting rule", Election, check_points, for_language_models=False)
OVERSEER = Role("overseer", "--overseer", "the overseer", Situation, check_commands)
ROLES = (POLICY, SEAT, RULE, OVERSEER)


def role_of(question: Question) -> Role:
    """A seat is asked and checked as a policy is."""
    return next(role for role in ROLES if isinstance(question.subject, role.subject))


def players_in(holder: object) -> Iterator[tuple[Role, str]]:
    """Each role and label in `StartOptions`, or in the settings, which name no overseer."""
    for role in ROLES:
        if given := getattr(holder, role.key, None):
            yield from ((role, label) for label in (given.values() if role is SEAT else [given]))
