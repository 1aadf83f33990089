"""What the worker tells the screen: frozen, plain, and small however long the run has been."""

from pathlib import Path
from typing import NamedTuple

import attrs

from dosadi_tui.text.grades import Limits, grade
from dosadi_tui.text.page import Link, Page
from dosadi_tui.text.spans import Line, Span
from sim.commands import Command
from sim.core.notices import Notice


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
        return grade(self.value, Limits(self.warn, self.bad))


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
    stopped: bool = False
    """Nobody works here, because of the lockdown or a quarantine."""
    quarantined: bool = False
    liars: int = 0
    """Supervisors who have lied. Like `true_strain`, `load` and `spoilt`, it is there after `v`."""
    spoilt: int = 0
    """Crews that work by a bad instruction."""


class CouncillorRow(NamedTuple):
    key: str
    name: str
    field: str
    status: str
    performance: float
    happiness: float
    weight: float
    days: tuple[float, ...]
    """Performance, for each day of the last week."""
    note: str = ""
    """The one thing to know: such as `warned`, `trial` or `away`."""
    council: str = ""
    knows: str = ""
    """The work that their field covers, such as `Water, Climate`."""
    seat: str = ""
    """The policy that makes their estimates. Empty for a built-in councillor."""


class OptionRow(NamedTuple):
    label: str
    points: float
    backers: tuple[tuple[str, float], ...]
    """The name and the weight of each councillor whose first choice it was."""
    movers: tuple[str, ...] = ()


class LatestVote(NamedTuple):
    key: str
    tick: int
    options: tuple[OptionRow, ...]
    """The winner first. A competitive round in which no set had a plan has none."""
    swung: bool = False
    """Whether equal weights would have chosen otherwise."""
    outcome: str = ""
    """`tie` or `no quorum`. Empty if the winner simply carried."""

    @property
    def link(self) -> Link:
        return Link("record", self.key, self.tick)


class ReportRow(NamedTuple):
    """One work type's reports of one day or, once that is unfolded, one crew's report."""

    key: str
    tick: int
    work: str
    label: str
    """Of the work type or the crew."""
    record: str
    """The id of the report. For a day, of the one that stands out most."""
    text: Line
    brief: Line
    """`text`, for a narrow pane."""
    flags: tuple[str, ...] = ()
    names: str = ""
    """Of the crews and their authors, for the filter."""
    strain: float = 0.0
    news: bool = False
    """Trouble begins, worsens or ends, or a crew contradicts its siblings for the first time."""
    unread: bool = False
    is_crew: bool = False
    well: bool = False
    """Whether it says that all is well."""

    @property
    def link(self) -> Link:
        return Link("record", self.record, self.tick)


class Remedy(NamedTuple):
    """Something that can be done about a trouble. A label that ends in `…` asks for more."""

    command: Command
    label: str
    price: str = ""

    @property
    def key(self) -> str:
        """Two orders may have the same name."""
        return f"{self.label} {self.command}"


class AlertRow(NamedTuple):
    """One incident. It is sent again under the same key whenever it changes."""

    key: str
    began: tuple[int, ...]
    """It sorts incidents by when they began."""
    when: str
    """When it began, as shown: `d42`, or a time of day."""
    risk: str
    """The highest of any of its events."""
    kinds: tuple[str, ...]
    subject: str
    """The task, agent or work type that it is about."""
    text: str
    records: tuple[str, ...] = ()
    """The ids of its latest events, after that of the one to open."""
    tick: int = 0
    acknowledged: bool = False
    over: bool = False
    routine: bool = False
    """Whether it needs nobody, and so is listed only under a filter."""
    opens: Link | None = None
    """Its page, if that is not its first record's."""
    remedies: tuple[Remedy, ...] = ()

    @property
    def link(self) -> Link:
        return self.opens or Link("record", self.records[0], self.tick, self.records[1:])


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
    countdown: str = ""
    """Such as `lifts in 6 h`. Empty for a lockdown that stays on until it is lifted."""
    quarantined: str = ""
    """The work in quarantine, such as `Water and Food`."""
    quarantine_countdown: str = ""
    """That of the latest quarantine, which may also be `begins in 3 h`."""
    surging: bool = False
    cost: str = ""
    """What a lockdown would leave undone, such as `200 worker-days undone each day`."""
    outlook: Line = ()
    """What is handed on or looping; how far a stop has come; or how the colony catches up."""
    findings: Line = ()
    """What the latest inspections found, while there is something to decide."""
    prices: tuple[tuple[str, str], ...] = ()
    """Each answer and its price, while there is something to decide."""
    remedies: tuple[Remedy, ...] = ()


class NewsRow(NamedTuple):
    """A forecast, or something that an overseer did."""

    key: str
    text: Line
    link: Link
    work: str = ""
    signs: tuple[Span, ...] = ()
    """Ways to write it over that work on the map, the longest first."""


class MilestoneSpan(NamedTuple):
    """On the timeline: a moment or a spell of one of the kinds in `GLYPHS`."""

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
    at_end: bool = False
    """Whether it stands at the end of its scenario."""

    @property
    def rewinding(self) -> bool:
        return self.replay is not None


@attrs.frozen(kw_only=True)
class Frame:
    generation: int = 0
    """Changes when a load or a rewind replaces the run. Reports and alerts then start afresh."""
    name: str
    description: str = ""
    """The scenario's story, and what to watch for."""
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
    vote: LatestVote | None = None
    governor: str = ""
    """Who decides on staffing, if not the council."""
    forecasts: tuple[NewsRow, ...] | None = None
    """None in a model that has none, as is `checks_left`."""
    checks_left: int | None = None
    overseer: str = ""
    """The name of the one in the seat, if any."""
    overseer_deeds: tuple[NewsRow, ...] = ()
    lockdown: LockdownRow = attrs.Factory(LockdownRow)
    milestones: tuple[MilestoneSpan, ...] = ()
    reports: tuple[ReportRow, ...] = ()
    """New or changed since the frame before, oldest first."""
    alerts: tuple[AlertRow, ...] = ()
    """New or changed since the frame before, oldest first."""
    oldest_report: int = 0
    """The tick of the oldest report that is still kept."""
    notices: tuple[Notice, ...] = ()
    folder: str = ""
    """Where its audit log is, if it keeps one."""
    autosave: Path | None = None
    """The last one that this worker has written."""
    save_name: str = ""
    """The name or path under which it was last saved or loaded."""
    unsaved: bool = False
    """Whether it differs from the save of that name."""
    failure: Page | None = None
    """The user's own frames, while an exception of theirs holds the run paused."""
    llm_usage: str = ""
    """The calls and tokens that language models have used, if any have been asked."""
    run_name: str = ""
    """As `dosadi ps` lists it."""
    others: tuple[str, ...] = ()
    """Who else has a screen on this run."""
    read_only: bool = False
    reveals: bool = False
    """Whether this screen is being shown the hidden truth."""
