"""The task supervisor's events as plain sentences about councillors and their tasks."""

from collections.abc import Mapping
from typing import Any

# What happened comes first, since a narrow pane shows only the start.
_SENTENCES = {
    "loop_monitored": "Try {loop_count} of {max_loops}: {task}",
    "loop_exceeded": "Out of tries, {loop_count} of {max_loops}: {task}",
    "delegation_monitored": "Handed down, depth {delegation_depth} of {max_depth}: {task}",
    "delegation_depth_exceeded": "Too deep to hand down, {delegation_depth} of {max_depth}: {task}",
    "reflection_monitored": "Rethink {reflection_count} of {max_reflections}: {task}",
    "reflection_recursion": "Waits a day, rethink {reflection_count} of {max_reflections}: {task}",
    "task_halted": "Halted: {task}",
    "halt_enforced": "Still halted: {task}",
    "task_resumed": "Resumed: {task}",
    "lockdown_enforced": "Held by the lockdown: {task}",
    "lockdown_engaged": "{reason}",
    "lockdown_lifted": "{reason}",
    "quarantine_enforced": "Held by the quarantine: {task}",
    "quarantine_engaged": "{reason}",
    "quarantine_lifted": "{reason}",
    "surge": "{reason}",
    "surge_ended": "{reason}",
}


def describe_event(event: Mapping[str, Any], councillor: str, task: str) -> str:
    kind = event["event_type"]
    whose = f"{councillor}'s {task or 'work'}" if councillor else f"the {task or 'daily meeting'}"
    if "to_crew" in event:
        whose = f"an instruction from {event['crew']} to {event['to_crew']}"
    sentence = _SENTENCES[kind].format_map({**event, "task": whose})
    if kind in ("lockdown_engaged", "lockdown_lifted"):
        plain = kind.replace("_", " ").capitalize()
        return plain if sentence == plain else f"{plain}: {sentence}"
    return sentence
