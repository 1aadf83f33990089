"""The monitor's table of actions, in the order of its help."""

from collections.abc import Callable

from dosadi_tui.monitor.charts import plot
from dosadi_tui.monitor.compare.screen import CATCH_UP, Compare
from dosadi_tui.monitor.council.screen import CouncilScreen
from dosadi_tui.monitor.dashboard.screen import go_to_map, go_to_news
from dosadi_tui.monitor.debrief import DebriefScreen
from dosadi_tui.monitor.dialogs import breakpoints, commands, files, saves
from dosadi_tui.monitor.dialogs.go_to_day import go_to_day, go_to_moment, has_moment
from dosadi_tui.monitor.dialogs.remedies import answer
from dosadi_tui.monitor.dialogs.row_actions import ACT, INSPECT, on_councillor, on_crew, on_work
from dosadi_tui.monitor.dialogs.save_manager import SAVE_KEYS, manage_saves
from dosadi_tui.monitor.graveyard.screen import GraveyardScreen
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.monitor.live_view import LiveView
from dosadi_tui.monitor.trends.screen import ONLY_SERIES, Trends
from dosadi_tui.monitor.tuning.screen import Tuning, show_presets
from dosadi_tui.protocol.clock import ShiftSpeed, Step, StepBack, TogglePause
from dosadi_tui.protocol.request import Request
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Action, AppAction
from dosadi_tui.ui.dialogs.questions import Confirm
from dosadi_tui.ui.host import pane_actions
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR


def _action(
    name: str,
    keys: str,
    does: str,
    group: str,
    run: Callable[[Monitor], object],
    *,
    label: str = "",
    footer: int = 0,
    when: Callable[[Monitor], bool] = lambda _: True,
) -> Action:
    label = label or name.replace("_", " ").capitalize()
    return AppAction(name, tuple(keys.split()), label, does, group, footer, run=run, when=when)


def _clock(
    name: str, keys: str, label: str, does: str, request: Request[None], footer: int = 0
) -> Action:
    return _action(
        name, keys, does, "Run", lambda app: app.call(request), label=label, footer=footer
    )


def _screen(name: str, key: str, does: str, kind: type[LiveView], footer: int) -> Action:
    return _action(name, key, does, "Screens", lambda app: app.bring_up(kind), footer=footer)


def _open_latest_vote(monitor: Monitor) -> None:
    if vote := monitor.frame.vote:
        monitor.open(vote.link)
    else:
        monitor.say("The council has not voted yet.")


_HOUR, _DAY = TICKS_PER_HOUR, TICKS_PER_DAY


async def _ask_to_detach(monitor: Monitor) -> None:
    question = "Close the monitor, and leave the run going with nobody watching it?"
    if await monitor.ask(Confirm("Detach", question, accept="Detach")):
        await monitor.detach()


_DETACH: AppAction[Monitor] = AppAction(
    "detach",
    ("D",),
    "Detach",
    "Close the monitor, and leave the run going",
    "Run",
    run=lambda app: app.detach(),
    run_asking=_ask_to_detach,
)

ACTIONS: tuple[Action, ...] = (
    _clock("pause", "space", "Pause", "Pause, or play on", TogglePause(), 95),
    _clock("faster", "+ =", "Faster", "Run faster, up to max", ShiftSpeed(+1), 82),
    _clock("slower", "- _", "Slower", "Run slower", ShiftSpeed(-1), 50),
    _clock("step_hour", ".", "Step an hour", "Pause, and go on an hour", Step(_HOUR)),
    _clock("step_day", ">", "Step a day", "Pause, and go on a day", Step(_DAY)),
    _clock("back_a_day", "<", "Rewind", "Pause, and go back a day", StepBack(_DAY), 22),
    _action(
        "go_to_moment",
        "w",
        "Rewind to the selected report, vote or alert",
        "Run",
        go_to_moment,
        label="Go to then",
        when=has_moment,
    ),
    actions.LOCKDOWN,
    _action("answer", "H", "Answer a surge; time, explain or lift a stop", "Run", answer),
    _action("save", "ctrl+s", "Save the session", "Run", saves.save, footer=83),
    _action("load", "ctrl+o", "Load, rename or delete a save", "Run", manage_saves, footer=79),
    _DETACH,
    *pane_actions("Staffing", "Councillors", "Reports", "Alerts", "Lockdown"),
    _action(
        "map",
        "6",
        "Go to the map; again, or with no room, on its own screen",
        "Panes",
        go_to_map,
        footer=80,
    ),
    _action(
        "forecasts", "7", "Go to the forecasts", "Panes", lambda app: go_to_news(app, "forecasts")
    ),
    _action(
        "overseer",
        "8",
        "Go to what the overseer has done",
        "Panes",
        lambda app: go_to_news(app, "overseer"),
    ),
    _action(
        "true_strain",
        "v",
        "Reveal what the council cannot know: true strain, shocks, liars, spoilt crews",
        "Panes",
        lambda app: app.toggle_reveals(),
        label="Truth",
    ),
    _action("latest_vote", "B", "Open the latest vote's ballots", "Panes", _open_latest_vote),
    _screen("trends", "t", "Plot any recorded series", Trends, 77),
    _screen("council", "c", "Status, votes, performance and the leaderboard", CouncilScreen, 76),
    _screen("tuning", "o", "Search and change the settings", Tuning, 59),
    _screen("graveyard", "x", "The councillors who are gone", GraveyardScreen, 12),
    _screen("debrief", "9", "The grade, and what each decision was worth", DebriefScreen, 13),
    _screen("compare", "C", "A branch against the future that it replaced", Compare, 11),
    ACT,
    on_councillor("praise", "p", "Praise a councillor"),
    on_councillor("criticise", "i", "Criticise a councillor"),
    on_councillor("bonus", "$", "Give a councillor a bonus"),
    on_councillor("vacation", "V", "Send a councillor away to recover"),
    on_councillor("promote", "U", "End a councillor's probation or make them senior"),
    on_councillor("suspend", "Z", "Take away a councillor's vote and tasks"),
    on_councillor("reinstate", "I", "End a councillor's suspension"),
    on_councillor("fire", "F", "Fire a councillor; it asks first", commands.fire),
    _action("hire", "h", "Hire a councillor", "Councillors", commands.hire),
    on_work("pin", "P", "Hold a kind of work at your own target", commands.pin),
    on_work("release", "u", "Give a pinned target back to the council"),
    on_work("shock", "!", "Start a shock: more work for some days", commands.shock),
    on_work("contagion", "#", "Start a bad instruction in one of its crews", commands.contagion),
    on_work(
        "quarantine", "Q %", "Lock down one kind of work, or ask to lift that", commands.quarantine
    ),
    INSPECT,
    on_crew("audit", "K", "Have a councillor check a crew's last report"),
    on_crew("dismiss", "X", "Replace a crew's supervisor; it asks first", commands.dismiss),
    _action("go_to_day", "d", "Rewind, or run on, to any day", "Session", go_to_day),
    _action("breakpoints", "b", "Pause when a condition comes true", "Session", breakpoints.edit),
    _action("preset", "O", "Preview a preset, and apply it", "Session", show_presets),
    _action(
        "write_config", "W", "Write the changed settings to a file", "Session", files.write_config
    ),
    _action(
        "restart", "R", "Restart this seed with the current settings", "Session", saves.restart
    ),
    _action("scenario", "N", "Start another scenario", "Session", saves.start_scenario),
    _action("export", "e", "Write the whole run's records to a folder", "Session", files.export),
    ONLY_SERIES,
    plot.DAY_BEFORE,
    plot.DAY_AFTER,
    plot.FEWER_DAYS,
    plot.MORE_DAYS,
    CATCH_UP,
    breakpoints.REMOVE,
    breakpoints.LOCKDOWN_TOO,
    *SAVE_KEYS,
    *actions.LISTS,
    *actions.APP,
)
