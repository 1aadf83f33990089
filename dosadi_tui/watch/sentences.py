"""Events as the short sentences of the Alerts pane."""

from dosadi_tui.watch.entries import Entry
from dosadi_tui.watch.readings import Reading
from sim.core.text import printable
from sim.supervision.events import UNEXPLAINED

_BREACHES = {
    "loop_exceeded": "ran away",
    "delegation_depth_exceeded": "may not delegate",
    "reflection_recursion": "keeps reflecting",
    "budget_exceeded": "is over budget",
}
_UNITS = {"delegation": "depth"}


def sentence(entry: Entry) -> str:
    who = printable(entry.subject, 60) or "Someone"
    by = f" by {entry.by}" if entry.by else ""
    if entry.foreign:
        return entry.reason
    if reading := _reading_behind(entry):
        place = "is at its cap" if reading.used == reading.cap else "nears its cap"
        verdict = _BREACHES.get(entry.kind, place)
        return f"{who} {verdict}: {_UNITS.get(reading.of, reading.of)} {reading.figures(' of ')}"
    match entry.kind:
        case "task_halted":
            return _because(f"{who} halted{by}", entry.reason)
        case "task_resumed":
            return f"{who} resumed{by}"
        case "halt_enforced":
            return f"{who} refused: it is halted"
        case "lockdown_enforced":
            return f"{who} refused: lockdown"
        case "budget_unknown":
            return f"{who} refused: its budget cannot be read"
        case "caps_problem":
            return _because("Caps", entry.reason)
        case "caps_restored":
            return "The caps file is in order again"
        case "surge":
            return _because("Surge", entry.reason)
        case "surge_ended":
            return "The surge has died down"
        case "lockdown_engaged" | "lockdown_lifted":
            what = UNEXPLAINED[entry.kind == "lockdown_engaged"]
            return _because(what + by, "" if entry.reason == what else entry.reason)
    return _because(f"{who} {entry.kind}" if entry.subject else entry.kind, entry.reason)


def _reading_behind(entry: Entry) -> Reading | None:
    if entry.kind in ("budget_monitored", "budget_exceeded"):
        return max(entry.spending, key=lambda spent: (spent.over, spent.share), default=None)
    return entry.count


def _because(what: str, reason: str) -> str:
    return f"{what}: {reason}" if reason else what
