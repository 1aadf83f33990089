"""What a competitive council asks of the caller's function, and how it reads a judge's reply."""

import re
from collections.abc import Mapping

from sim.core.numbers import clamp
from sim.council.councillor import Councillor
from sim.council.voting import Choice

DEFAULT_CONFIDENCE = 0.8
_CONFIDENCE = re.compile(
    r"confidence(?:[^\w.]|\b(?:is|of|level|score)\b){0,8}(?P<value>\d{1,3}(?:[.,]\d+)?|\.\d+)"
    r" ?(?:(?P<percent>%)|(?:/|out of) ?(?P<scale>[1-9]\d{0,2}))?",
    re.IGNORECASE,
)
_SET = r"\b(?:set|answer|option)[ _#-]{0,2}(\d{1,3})\b"
_CHOSEN = re.compile(
    rf"\b(?:vote|winner|best|choice|choose|pick)(?:\W|\b(?:is|for|answer)\b){{0,8}}{_SET}",
    re.IGNORECASE,
)
_NAMED = re.compile(_SET, re.IGNORECASE)
_BARE = re.compile(r"(?<![\d.])(\d{1,3})(?!\.?\d)")


def draft(employee: Councillor, set_id: str, task: str) -> str:
    return (
        f"You are {employee.name}, the employee of {set_id}, skilled in {employee.specialization}. "
        f"Write the best answer that you can to this task.\n\nTask: {task}"
    )


def refine(supervisor: Councillor, set_id: str, task: str, first_draft: str) -> str:
    return (
        f"You are {supervisor.name}, the supervisor of {set_id}, skilled in "
        f"{supervisor.specialization}. Improve your employee's draft, and reply with the final "
        f"answer alone.\n\nTask: {task}\n\nDraft:\n{first_draft}"
    )


def judge(voter: Councillor, task: str, answers: Mapping[str, str]) -> str:
    listed = "\n\n".join(f"[{set_id}]\n{answer}" for set_id, answer in answers.items())
    return (
        f"You are {voter.name}, a judge. Vote for the best answer to the task.\n\nTask: {task}\n\n"
        f"{listed}\n\nReply with one of {', '.join(answers)}, then 'confidence:' and a number "
        "from 0 to 1."
    )


def read_verdict(reply: str, answers: Mapping[str, str]) -> Choice | None:
    """The set that the reply says it votes for, or else the first on the ballot that it names."""
    confidence = DEFAULT_CONFIDENCE
    if stated := _CONFIDENCE.search(reply):
        value = float(stated["value"].replace(",", "."))
        implied = 100 if stated["percent"] or value > 10 else 10 if value > 1 else 1
        confidence = clamp(value / int(stated["scale"] or implied))
        reply = reply.replace(stated[0], " ")
    for number in _CHOSEN.findall(reply) + _NAMED.findall(reply) or _BARE.findall(reply):
        if (set_id := f"set_{int(number)}") in answers:
            return set_id, confidence
    return None
