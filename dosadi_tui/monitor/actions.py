"""The monitor's whole table of actions, in the order of its help."""

import attrs

from dosadi_tui import actions, controls
from dosadi_tui.ui.keymap import Action
from dosadi_tui.operator_actions import OPERATOR
from dosadi_tui.screens import saves

_TIME = (
    Action("pause", ("space",), "Pause", "Pause, or play on", "Run", 95, run=controls.pause),
    Action("faster", ("+", "="), "Faster", "Run faster, up to max", "Run", 82, run=controls.faster),
    Action("slower", ("-", "_"), "Slower", "Run slower", "Run", 50, run=controls.slower),
    Action(
        "step_hour",
        (".",),
        "Step an hour",
        "Pause, and go on an hour",
        "Run",
        run=controls.step_hour,
    ),
    Action(
        "step_day", (">",), "Step a day", "Pause, and go on a day", "Run", run=controls.step_day
    ),
    Action(
        "back_a_day",
        ("<",),
        "Rewind",
        "Pause, and go back a day",
        "Run",
        22,
        run=controls.back_a_day,
    ),
    Action(
        "go_to_moment",
        ("w",),
        "Go to then",
        "Rewind to the selected report, vote or alert",
        "Run",
        run=controls.go_to_moment,
        when=controls.has_moment,
    ),
)

ACTIONS = (
    *_TIME,
    attrs.evolve(actions.LOCKDOWN, run=controls.throw_lockdown),
    Action("save", ("ctrl+s",), "Save", "Save the session", "Run", 83, run=saves.save),
    Action("load", ("ctrl+o",), "Load", "Load a save or an autosave", "Run", 79, run=saves.load),
    *actions.focus_actions("Staffing", "Councillors", "Reports", "Alerts", "Lockdown"),
    Action("true_strain", ("v",), "True strain", "Show true strain beside reported", "Panes"),
    *OPERATOR,
    *actions.LISTS,
    *actions.APP,
)
