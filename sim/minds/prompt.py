"""What a language model is asked, and the form that its reply must have."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from sim.governance.outside import POLICY, Answer, Question
from sim.minds.checks import UnusableError, check_hands
from sim.policy import Briefing, Explained
from sim.policy.need import CATCH_UP_DAYS, HEADROOM

REASON_CHARACTERS = 200
_NUMBER = re.compile(r"\s*[0-9]{1,12}(\.[0-9]{1,2})?\s*")
"""One in quotes. With three digits after its point, that may be a mark of thousands."""

_TASK = f"""\
Estimate how many workers each work type needs now. Workers will be moved towards the estimates, \
and the aim is that no work lapses undone. A crew needs about {HEADROOM} workers for each \
worker-day asked of it in a day, and more to make up undone work within {CATCH_UP_DAYS} days. \
A gauge falls from 100% as work falls behind. Supervisors' reports may be false."""

_FORM = """\
Reply in JSON: "reason" is one short sentence, and "hands" gives the workers for each work type."""


@attrs.frozen
class ReplyForm:
    """How a language model plays one role. Each function's last argument is the role's subject."""

    key: str
    """The one that tells its answer from any other JSON in a reply."""
    prompt: Callable[[Question, Any], str]
    schema: Callable[[Any, bool], dict[str, object]]
    """With limits on numbers and lengths, or without them for a server that takes none."""
    read: Callable[[Mapping[str, object], Any], Answer]
    """Raises `UnusableError`."""


def _prompt_for(question: Question, briefing: Briefing) -> str:
    alone = question.key == POLICY
    role = (
        "You govern a colony." if alone else f"You are {question.asked_of}, a colony's councillor."
    )
    return f"{role} {_TASK}\n\n{briefing.text()}\n\n{_FORM}"


def _schema(briefing: Briefing, limits: bool) -> dict[str, object]:
    """The reason comes first, so that the figures can follow from it."""
    workers = {"type": "integer"} | (
        {"minimum": 0, "maximum": briefing.population} if limits else {}
    )
    reason = {"type": "string"} | ({"maxLength": REASON_CHARACTERS} if limits else {})
    return _object({"reason": reason, "hands": _object(dict.fromkeys(briefing.work, workers))})


def _read(reply: Mapping[str, object], briefing: Briefing) -> Answer:
    hands, reason = reply["hands"], reply.get("reason")
    if not isinstance(hands, dict):
        raise UnusableError('did not give "hands" as an object, by work type.')
    figures = {
        name: float(given) if isinstance(given, str) and _NUMBER.fullmatch(given) else given
        for name, given in hands.items()
    }
    answer = check_hands(Explained(figures, reason if isinstance(reason, str) else ""), briefing)
    if missing := [name for name in briefing.work if name not in answer.figures]:
        raise UnusableError(f"left out {', '.join(missing)}.")
    return answer


HANDS_FORM = ReplyForm("hands", _prompt_for, _schema, _read)


def _object(properties: dict[str, object]) -> dict[str, object]:
    """As OpenAI's strict mode wants it: every key required, and no other allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
