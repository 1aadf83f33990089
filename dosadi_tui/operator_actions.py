"""The rows of the action table for the operator's hand and the further screens."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from dosadi_tui.ui.keymap import Action

if TYPE_CHECKING:
    from dosadi_tui.monitor.app import Monitor


def _later(module: str, function: str, *args: str) -> Callable[["Monitor"], object]:
    """A function of the `operator` package, which the first paint must not wait for."""
    return lambda app: getattr(import_module(f"dosadi_tui.operator.{module}"), function)(app, *args)


def _on_councillor(name: str, key: str, does: str) -> Action:
    run = _later("hand", "on_councillor", name)
    return Action(name, (key,), name.capitalize(), does, "Councillors", run=run)


def _on_work(name: str, key: str, does: str) -> Action:
    run = _later("hand", "on_work", name)
    return Action(name, (key,), name.capitalize(), does, "Staffing", run=run)


def _screen(name: str, key: str, does: str, footer: int = 0) -> Action:
    return Action(
        name, (key,), name.capitalize(), does, "Screens", footer, run=_later(name, "show")
    )


def _session(name: str, key: str, label: str, does: str, module: str) -> Action:
    return Action(name, (key,), label, does, "Session", run=_later(module, name))


def _can_act(app: "Monitor") -> bool:
    return app.link is not None and app.link.kind in ("councillor", "work")


OPERATOR: tuple[Action, ...] = (
    _screen("trends", "t", "Plot any recorded series", 77),
    _screen("council", "c", "Status, votes, performance and the leaderboard", 76),
    _screen("tuning", "o", "Search and change the settings", 59),
    _screen("graveyard", "x", "The councillors who are gone", 12),
    _screen("compare", "C", "A branch against the future that it replaced", 11),
    Action(
        "act",
        ("a",),
        "Act",
        "All that can be done to the selected councillor or work",
        "Councillors",
        81,
        run=_later("hand", "offer"),
        when=_can_act,
    ),
    _on_councillor("praise", "p", "Praise a councillor"),
    _on_councillor("criticise", "i", "Criticise a councillor"),
    _on_councillor("bonus", "$", "Give a councillor a bonus"),
    _on_councillor("vacation", "V", "Send a councillor away to recover"),
    _on_councillor("promote", "U", "End a councillor's probation, or make them senior"),
    _on_councillor("suspend", "Z", "Take away a councillor's vote and tasks"),
    _on_councillor("reinstate", "I", "End a councillor's suspension"),
    _on_councillor("fire", "F", "Fire a councillor; it asks first"),
    Action("hire", ("h",), "Hire", "Hire a councillor", "Councillors", run=_later("hand", "hire")),
    _on_work("pin", "P", "Hold a kind of work at your own target"),
    _on_work("release", "u", "Give a pinned target back to the council"),
    _on_work("shock", "!", "Start a shock: more work for some days"),
    _session("go_to_day", "d", "Go to day", "Rewind, or run on, to any day", "travel"),
    _session("breakpoints", "b", "Breakpoints", "Pause when a condition comes true", "breakpoints"),
    _session("preset", "O", "Preset", "Preview a preset, and apply it", "tuning"),
    _session("write_config", "W", "Write config", "Write the changed settings to a file", "runs"),
    _session("restart", "R", "Restart", "Restart this seed with the current settings", "runs"),
    _session("scenario", "N", "Scenario", "Start another scenario", "runs"),
    _session("export", "e", "Export", "Write the whole run's records to a folder", "runs"),
    Action("only_series", ("E",), "Only this", "Plot the selected series alone", "Plots", 79),
    Action("day_before", (",",), "Day before", "Move the plot's cursor back", "Plots"),
    Action("day_after", (";",), "Day after", "Move the plot's cursor on", "Plots"),
    Action("fewer_days", ("]",), "Closer", "Plot fewer days", "Plots", 84),
    Action("more_days", ("[",), "Wider", "Plot more days", "Plots", 84),
    Action("catch_up", ("A",), "Catch up", "Run a branch to the end of the other", "Plots", 85),
    Action(
        "remove_breakpoint",
        ("delete", "backspace"),
        "Remove",
        "Remove the selected breakpoint",
        "Session",
    ),
    Action(
        "breakpoint_lockdown",
        ("L",),
        "Lockdown too",
        "Whether the selected breakpoint also throws the lockdown",
        "Session",
    ),
)
