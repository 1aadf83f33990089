"""The table of handlers. Each takes the client and its request, and runs between two slices.

A `DosadiError` that one raises is raised again in the client.
"""

from collections.abc import Callable
from typing import Any

from dosadi_tui.protocol.breakpoints import (
    AddBreakpoint,
    GetVocabulary,
    ListBreakpoints,
    RemoveBreakpoint,
    ToggleBreakpointLockdown,
)
from dosadi_tui.protocol.clock import (
    CancelGoTo,
    CancelRewind,
    GetTickReached,
    GoTo,
    Rewind,
    SetPaused,
    ShiftSpeed,
    Step,
    StepBack,
    TogglePause,
    TryAgain,
)
from dosadi_tui.protocol.commands import Give, ListCrews, ListFields
from dosadi_tui.protocol.compare import ForgetBranching, GetBranching
from dosadi_tui.protocol.council import GetCouncil
from dosadi_tui.protocol.debrief import GetPlayedRun
from dosadi_tui.protocol.files import BeginExport, CancelExport, ContinueExport, WriteSettings
from dosadi_tui.protocol.graveyard import GetGraves
from dosadi_tui.protocol.lifecycle import Detach, Hello, Intervene, Stop
from dosadi_tui.protocol.map import GetMap
from dosadi_tui.protocol.request import Request
from dosadi_tui.protocol.saves import (
    DeleteSaves,
    ListSaves,
    ListScenarios,
    ListTrash,
    Load,
    NoteSave,
    RenameSave,
    Restart,
    RestoreSave,
    Save,
)
from dosadi_tui.protocol.series import GetSeries
from dosadi_tui.protocol.tuning import GetTuning, PreviewRetune, Retune
from dosadi_tui.protocol.watching import Acknowledge, GetPage, NextFrame, Reveal, UnfoldReports
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.handlers import (
    breakpoints,
    clock,
    commands,
    compare,
    council,
    files,
    graveyard,
    lifecycle,
    saves,
    series,
    tuning,
    watching,
)

HANDLERS: dict[type[Request[Any]], Callable[[Client, Any], object]] = {
    Hello: lifecycle.hello,
    Detach: lifecycle.detach,
    Intervene: lifecycle.intervene,
    Stop: lifecycle.stop,
    NextFrame: watching.next_frame,
    Reveal: watching.reveal,
    GetMap: watching.get_map,
    GetPage: watching.get_page,
    UnfoldReports: watching.unfold_reports,
    Acknowledge: watching.acknowledge,
    TogglePause: clock.toggle_pause,
    SetPaused: clock.set_paused,
    ShiftSpeed: clock.shift_speed,
    Step: clock.step,
    StepBack: clock.step_back,
    Rewind: clock.rewind,
    TryAgain: clock.try_again,
    CancelRewind: clock.cancel_rewind,
    GoTo: clock.go_to,
    GetTickReached: clock.get_tick_reached,
    CancelGoTo: clock.cancel_go_to,
    Give: commands.give,
    ListFields: commands.list_fields,
    ListCrews: commands.list_crews,
    Save: saves.save,
    ListSaves: saves.list_saves,
    ListTrash: saves.list_trash,
    RenameSave: saves.rename,
    NoteSave: saves.note,
    DeleteSaves: saves.delete,
    RestoreSave: saves.restore,
    ListScenarios: saves.list_scenarios,
    Load: saves.load,
    Restart: saves.restart,
    WriteSettings: files.write_settings,
    BeginExport: files.begin_export,
    ContinueExport: files.continue_export,
    CancelExport: files.cancel_export,
    GetPlayedRun: files.get_played_run,
    GetVocabulary: breakpoints.get_vocabulary,
    ListBreakpoints: breakpoints.list_breakpoints,
    AddBreakpoint: breakpoints.add_breakpoint,
    RemoveBreakpoint: breakpoints.remove_breakpoint,
    ToggleBreakpointLockdown: breakpoints.toggle_lockdown,
    GetSeries: series.get_series,
    GetCouncil: council.get_council,
    GetGraves: graveyard.get_graves,
    GetBranching: compare.get_branching,
    ForgetBranching: compare.forget_branching,
    GetTuning: tuning.get_tuning,
    PreviewRetune: tuning.preview_retune,
    Retune: tuning.retune,
}
REQUESTS = {kind.__name__: kind for kind in HANDLERS}
