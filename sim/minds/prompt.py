"""What a language model is asked, and the form that its reply must have."""

from sim.governance.outside import POLICY, Question
from sim.policy import Briefing
from sim.policy.need import CATCH_UP_DAYS, HEADROOM

REASON_CHARACTERS = 200

_TASK = f"""\
Estimate how many workers each work type needs now. Workers will be moved towards the estimates, \
and the aim is that no work lapses undone. A crew needs about {HEADROOM} workers for each \
worker-day asked of it in a day, and more to make up undone work within {CATCH_UP_DAYS} days. \
A gauge falls from 100% as work falls behind. Supervisors' reports may be false."""

_FORM = """\
Reply in JSON: "reason" is one short sentence, and "hands" gives the workers for each work type."""


def prompt_for(question: Question, briefing: Briefing) -> str:
    alone = question.key == POLICY
    role = (
        "You govern a colony." if alone else f"You are {question.asked_of}, a colony's councillor."
    )
    return f"{role} {_TASK}\n\n{briefing.text()}\n\n{_FORM}"


def reply_schema(briefing: Briefing) -> dict[str, object]:
    """The reason comes first, so that the figures can follow from it."""
    workers = {"type": "integer", "minimum": 0, "maximum": briefing.population}
    reason = {"type": "string", "maxLength": REASON_CHARACTERS}
    return _object({"reason": reason, "hands": _object(dict.fromkeys(briefing.work, workers))})


def _object(properties: dict[str, object]) -> dict[str, object]:
    """As OpenAI's strict mode wants it: every key required, and no other allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
