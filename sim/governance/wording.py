"""The task supervisor's events as plain sentences about councillors and their tasks."""

from collections.abc import Mapping
from typing import Any

_SENTENCES = {
    "loop_monitored": "{task}: try {loop_count} of {max_loops}",
    "loop_exceeded": "{task} ran out of tries: {loop_count} of {max_loops}",
    "delegation_monitored": "{task} is handed down: depth {delegation_depth} of {max_depth}",
    "delegation_depth_exceeded": (
        "{task} may not be handed down again: depth {delegation_depth} of {max_depth}"
    ),
    "reflection_monitored": "{task} is rethought: {reflection_count} of {max_reflections} times",
    "reflection_recursion": "{task} waits a day: rethink {reflection_count} of {max_reflections}",
    "task_halted": "{task} is halted",
    "halt_enforced": "{task} waits, as it is halted",
    "task_resumed": "{task} may go on",
    "lockdown_enforced": "{task} is held up by the lockdown",
    "lockdown_engaged": "{reason}",
    "lockdown_lifted": "{reason}",
}


def describe_event(event: Mapping[str, Any], councillor: str, task: str) -> str:
    kind = event["event_type"]
    whose = f"{councillor}'s {task or 'work'}" if councillor else f"The {task or 'daily meeting'}"
    sentence = _SENTENCES[kind].format_map({**event, "task": whose})
    if kind in ("lockdown_engaged", "lockdown_lifted"):
        plain = kind.replace("_", " ").capitalize()
        return plain if sentence == plain else f"{plain}: {sentence}"
    return sentence
