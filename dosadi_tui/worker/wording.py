"""Phrases that frames and pages share, and stored texts in the words of the screen.

Stored texts are part of a run's digest, so their ids and keys are put into words as they are shown.
"""

import math
import re
from collections.abc import Sequence

from dosadi_tui.worker.conditions import condition_in_words
from sim import commands
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR
from sim.core.text import capital, first_few, plural
from sim.events import AlertRaised, CommandGiven, Event, SurgeBegan
from sim.views import WORK_NAMES, RunView, TaskView, WorkType, crew_label, field_label

_HOURS_UP_TO = 48
_WORK = "|".join(WORK_NAMES)
_STORED = re.compile(
    rf"(?<![\w.])(?:(?P<crew>crew:(?:{_WORK}):\d+)|(?P<work>{_WORK})|(?P<team>set_\d\d?)"
    r"|(?P<task>(?:order|audit|inspection):\d+)|(?P<councillor>\w+_\d{3,})|auto_select)\b"
    r"|(?:(?<=the council for )|(?<=\b[Hh]ire ))(?P<field>\w+)(?![\w -])"
)


def event_text(view: RunView, event: Event) -> str:
    """Its sentence, to be shown."""
    match event:
        case CommandGiven():
            return capital(
                command_text(view, commands.from_table({"do": event.do, **event.arguments}))
            )
        case AlertRaised():
            head, _, tail = event.text.rpartition(event.condition)
            return head + condition_in_words(event.condition) + tail
        case SurgeBegan():  # The source that it names counts the council's own delegations too.
            return event.text.partition(", ")[0]
    return in_screen_words(view, event.text)


def command_text(view: RunView, command: commands.Command) -> str:
    """A short phrase, such as `pin Water at 40 workers`."""
    work = WorkType(command.work_type).label if isinstance(command, commands.WorkCommand) else ""
    match command:
        case commands.Set(key, value):
            shown = ("off", "on")[value] if isinstance(value, bool) else value
            plain = isinstance(shown, str | int | float)
            setting = setting_in_words(key)
            return in_screen_words(view, f"set {setting} to {shown}" if plain else f"set {setting}")
        case commands.Configure(settings):
            return f"set {first_few(list(map(setting_in_words, settings)))}"
        case commands.Shock(_, load, days):
            return f"give {work} {load:g}× the work for {plural(days, 'day')}"
        case commands.Pin(_, target):
            return f"pin {work} at {plural(target, 'worker')}"
    return in_screen_words(view, commands.describe(command))


def setting_in_words(key: str) -> str:
    """Such as `tasks › pass mark`. Tuning alone shows the key itself."""
    return key.replace(".", " › ").replace("_", " ")


def in_screen_words(view: RunView, text: str) -> str:
    """Any stored text, with names for its ids: `Emil` for `emil_005`, and `Food` for `design`."""

    def words(found: re.Match[str]) -> str:
        match found.lastgroup:
            case "crew":
                return crew_label(found[0])
            case "work":
                return WorkType(found[0]).label
            case "team":
                return found[0].replace("set_", "Set ")
            case "task":
                task = view.tasks.get(found[0])
                return f"the {task.title}" if task else f"an {found[0].partition(':')[0]}"
            case "councillor":
                return _name_of(view, found[0]) or found[0]
            case "field":
                return field_label(found[0])
        return "case by case"

    return _STORED.sub(words, text)


def councillor_name(view: RunView, councillor_id: str) -> str:
    """Also of one who has left, for as long as their grave is kept."""
    return _name_of(view, councillor_id) or "A former councillor"


def _name_of(view: RunView, councillor_id: str) -> str:
    if member := view.councillors.get(councillor_id):
        return member.name
    graves = (grave for grave in view.records.graves if grave.councillor_id == councillor_id)
    return next((grave.councillor_name for grave in graves), "")


def duration(ticks: int) -> str:
    hours = ticks // TICKS_PER_HOUR
    if hours > _HOURS_UP_TO:
        return plural(round(ticks / TICKS_PER_DAY), "day")
    return plural(hours, "hour") if hours else "under an hour"


def task_name(view: RunView, task: TaskView) -> str:
    """Such as `Bob's order to raise Food by 7`."""
    return f"{councillor_name(view, task.councillor_id)}'s {task.title}"


def rounds_of(task: TaskView) -> str:
    """What its rounds were, and what came of them. Such as `6 rethinks, no try, 0 of 7 found`."""
    steps = {"rethink": task.reflections, "hand-down": task.depth}
    told = [(count, plural(count, step)) for step, count in steps.items() if count]
    told.append((task.loops, {0: "no try", 1: "1 try"}.get(task.loops, f"{task.loops:,} tries")))
    found = [f"{task.found:,} of {task.wanted:,} found"] if task.wanted else []
    return ", ".join([words for _, words in sorted(told, reverse=True)] + found)


def whole_hours(ticks: int) -> int:
    """Rounded up, as a countdown shows them."""
    return math.ceil(ticks / TICKS_PER_HOUR)


def worker_days(count: float) -> str:
    return plural(round(count), "worker-day")


def times(count: int) -> str:
    return "once" if count == 1 else plural(count, "time")


def and_list(names: Sequence[str]) -> str:
    """Such as `Ada, Bob and Eli`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
