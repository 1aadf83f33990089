"""What a language model is asked, and the form that its reply must have."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from sim.core.errors import quote
from sim.core.text import printable
from sim.governance.outside import POLICY, Answer, Question
from sim.minds.checks import UnusableError, check_commands, check_hands
from sim.policy import Briefing, Explained, Situation
from sim.policy.need import CATCH_UP_DAYS, HEADROOM
from sim.policy.overseers import LOCKDOWN_HOURS, QUARANTINE_HOURS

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

MOST_STOP_HOURS, MOST_MODEL_COMMANDS = 72, 6
_TARGET_FIELDS = {
    **dict.fromkeys(("inspect", "audit", "dismiss"), "crew"),
    **dict.fromkeys(("halt", "resume"), "target"),
    "quarantine": "work_type",
    **dict.fromkeys(("lockdown", "lift"), ""),
}
"""What a model may do, and the field of that command which its `target` fills."""

_OVERSEERS_TASK = f"""\
You oversee a colony, so that little work goes undone. Crews hand instructions on, which raises a \
surge. Most are harmless. Some spoil work, and spread until it is stopped. Stops cost work too.
Commands: inspect a crew for spoilt work, or audit its reports (each takes a check, and may err); \
dismiss a crew's lying supervisor; quarantine a work type (slow; about {QUARANTINE_HOURS} hours); \
lockdown all (at once; about {LOCKDOWN_HOURS} hours); lift the stop of a work type, or of all; \
halt or resume an order, by its id."""

_OVERSEERS_FORM = """\
Reply in JSON: "reason" is one short sentence, and "commands" is a list, often empty, of \
{"do": …, "target": …, "hours": …}. "hours" is 0 but for a quarantine or a lockdown."""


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


def _hands_prompt(question: Question, briefing: Briefing) -> str:
    alone = question.key == POLICY
    role = (
        "You govern a colony." if alone else f"You are {question.asked_of}, a colony's councillor."
    )
    return f"{role} {_TASK}\n\n{briefing.text()}\n\n{_FORM}"


def _hands_schema(briefing: Briefing, limits: bool) -> dict[str, object]:
    """The reason comes first, so that the figures can follow from it."""
    hands = _object(dict.fromkeys(briefing.work, _whole(briefing.population, limits)))
    return _object({"reason": _text(REASON_CHARACTERS, limits), "hands": hands})


def _read_hands(reply: Mapping[str, object], briefing: Briefing) -> Answer:
    hands, reason = reply["hands"], reply.get("reason")
    if not isinstance(hands, dict):
        raise UnusableError('did not give "hands" as an object, by work type.')
    figures = {name: _unquoted(given) for name, given in hands.items()}
    answer = check_hands(Explained(figures, reason if isinstance(reason, str) else ""), briefing)
    if missing := [name for name in briefing.work if name not in answer.figures]:
        raise UnusableError(f"left out {', '.join(missing)}.")
    return answer


def _commands_prompt(_: Question, situation: Situation) -> str:
    return f"{_OVERSEERS_TASK}\n\n{situation.text()}\n\n{_OVERSEERS_FORM}"


def _commands_schema(_: Situation, limits: bool) -> dict[str, object]:
    """All commands have one shape, since many servers take no choice of shapes."""
    do = {"type": "string", "enum": list(_TARGET_FIELDS)}
    one = _object({"do": do, "target": _text(40, limits), "hours": _whole(MOST_STOP_HOURS, limits)})
    given = {"type": "array", "items": one} | ({"maxItems": MOST_MODEL_COMMANDS} if limits else {})
    return _object({"reason": _text(REASON_CHARACTERS, limits), "commands": given})


def _read_commands(reply: Mapping[str, object], situation: Situation) -> Answer:
    given, reason = reply["commands"], reply.get("reason")
    if not isinstance(given, list) or not all(isinstance(each, dict) for each in given):
        raise UnusableError('did not give "commands" as a list of objects.')
    reason = printable(reason, REASON_CHARACTERS) if isinstance(reason, str) else ""
    return check_commands([_timeline_table(each, reason) for each in given], situation)


def _timeline_table(given: Mapping[str, object], reason: str) -> dict[str, object]:
    """One of a model's commands, as a timeline would have it."""
    do, hours = str(given.get("do")).strip().lower(), _unquoted(given.get("hours"))
    if do not in _TARGET_FIELDS:
        raise UnusableError(f"returned {quote(do)}, but may only: {', '.join(_TARGET_FIELDS)}.")
    field = _TARGET_FIELDS[do]
    target = given.get("target") or given.get(field or "work_type")
    if do == "lift":
        of_all = str(target or "all").lower() in ("all", "lockdown")
        stop = {"do": "lockdown"} if of_all else {"do": "quarantine", "work_type": target}
        return {**stop, "on": False, "reason": reason}
    table: dict[str, object] = {"do": do, field: target} if field else {"do": do}
    if do in ("quarantine", "lockdown"):  # One with no end would be asked about every hour.
        if not (isinstance(hours, int | float) and 0 < hours <= MOST_STOP_HOURS):
            raise UnusableError(f'did not give its {do} "hours" from 1 to {MOST_STOP_HOURS}.')
        table["hours"] = hours
    return table if do in ("inspect", "audit", "resume") else {**table, "reason": reason}


FORMS: dict[type, ReplyForm] = {
    Briefing: ReplyForm("hands", _hands_prompt, _hands_schema, _read_hands),
    Situation: ReplyForm("commands", _commands_prompt, _commands_schema, _read_commands),
}
"""By the class of a role's subject."""


def _unquoted(given: Any) -> Any:
    return float(given) if isinstance(given, str) and _NUMBER.fullmatch(given) else given


def _whole(most: int, limits: bool) -> dict[str, object]:
    return {"type": "integer", **({"minimum": 0, "maximum": most} if limits else {})}


def _text(most: int, limits: bool) -> dict[str, object]:
    return {"type": "string", **({"maxLength": most} if limits else {})}


def _object(properties: dict[str, object]) -> dict[str, object]:
    """As OpenAI's strict mode wants it: every key required, and no other allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
