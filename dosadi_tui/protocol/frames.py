"""What the worker tells the screen: frozen, plain, and small however long the run has been."""

from pathlib import Path
from typing import NamedTuple

import attrs

from dosadi_tui.text.meters import grade
from dosadi_tui.text.page import Link, Page
from dosadi_tui.text.spans import Line
from sim.live.notices import Notice


class Vital(NamedTuple):
    label: str
    value: float
    """From 0 to 1."""
    days: tuple[float, ...]
    warn: float
    bad: float
    """Where it starts to be a worry, and a serious one. Below `warn` if less is worse."""

    @property
    def tone(self) -> str:
        return grade(self.value, self.warn, self.bad)


class StaffRow(NamedTuple):
    key: str
    label: str
    actual: int
    target: int
    strain: float | None
    """As reported. None where no report is recent enough, and the council is blind."""
    queue: float | None
    true_strain: float
    level: float
    days: tuple[float, ...]
    """Reported strain, a value a day."""
    order: str = "hold"
    load: float = 1.0
    pinned: bool = False


class CouncillorRow(NamedTuple):
    key: str
    name: str
    field: str
    status: str
    performance: float
    happiness: float
    weight: float
    days: tuple[float, ...]
    """Performance, a value a day."""
    note: str = ""
    """The one thing to know: such as `warned`, `trial` or `away`."""
    council: str = ""


class ReportRow(NamedTuple):
    """One flagged report, or all the unflagged reports of one day."""

    key: str
    tick: int
    crew: str
    author: str
    work: str
    flags: tuple[str, ...]
    text: str
    unread: bool = False
    strain: float = 0.0
    brief: str = ""
    """`text`, for a narrow pane."""

    @property
    def link(self) -> Link:
        return Link("record" if self.flags else "day", self.key, self.tick)


class AlertRow(NamedTuple):
    key: str
    when: str
    """As shown: `d42 14:10`, or a time of day."""
    risk: str
    kind: str
    subject: str
    """The task or agent. Alerts close together with the same kind, subject and risk fold."""
    text: str
    acknowledged: bool = False
    tick: int = 0
    raw: str = ""
    """The record as JSON, where the pane is to show it itself."""


@attrs.frozen
class LockdownRow:
    active: bool = False
    since: str = ""
    by: str = ""
    reason: str = ""
    held: tuple[str, ...] = ()
    """What is being held up, such as `3 tasks`."""
    pending: bool = False
    """The switch was thrown, and that is not confirmed yet."""


class Mark(NamedTuple):
    """On the timeline: a `shock`, `lockdown`, `firing` or `command`, from `tick` to `until`."""

    kind: str
    tick: int
    until: int


@attrs.frozen
class Pace:
    paused: bool = False
    speed: float = 0.25
    """Asked for, in days a second. Infinite for `max`."""
    achieved: float = 0.0
    replay: float | None = None
    """How far a rewind has come, from 0 to 1."""

    @property
    def rewinding(self) -> bool:
        return self.replay is not None


@attrs.frozen(kw_only=True)
class Frame:
    generation: int = 0
    """Changes when a load or a rewind replaces the run. Reports and alerts then start afresh."""
    name: str
    seed: int
    tick: int
    last_tick: int = 0
    """The end of the known future, which lies ahead of `tick` after a rewind."""
    population: int
    reserve: int = 0
    pace: Pace = Pace()
    headline: Line = ()
    """How the colony is, and what the council is doing about it."""
    vitals: tuple[Vital, ...] = ()
    staffing: tuple[StaffRow, ...] = ()
    councillors: tuple[CouncillorRow, ...] = ()
    lockdown: LockdownRow = attrs.Factory(LockdownRow)
    marks: tuple[Mark, ...] = ()
    reports: tuple[ReportRow, ...] = ()
    """New or changed since the frame before, oldest first."""
    alerts: tuple[AlertRow, ...] = ()
    oldest_report: int = 0
    """The tick of the oldest that is still kept."""
    oldest_alert: int = 0
    notices: tuple[Notice, ...] = ()
    shaded: bool = False
    """Whether supervisors shade their reports, so that true strain is worth showing unasked."""
    folder: str = ""
    """Where its audit log is, if it keeps one."""
    autosave: Path | None = None
    """The last one that this worker has written."""
    failure: Page | None = None
    """The user's own frames, while an exception of theirs holds the run paused."""
    model_usage: str = ""
    """The calls and tokens that language models have used, if any have been asked."""
    run_name: str = ""
    """As `dosadi ps` lists it."""
    others: tuple[str, ...] = ()
    """Who else has a screen on this run."""
    read_only: bool = False
