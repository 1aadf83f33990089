"""The watcher's Alerts pane: what one task or agent does in a short while is one incident."""

import json
from collections import deque
from collections.abc import Iterable
from itertools import count, islice
from typing import NamedTuple

import attrs

from dosadi_tui.protocol.frames import AlertRow
from dosadi_tui.text.page import Page, entry, facts, grid, section
from dosadi_tui.text.spans import Span
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.dialogs.page_dialog import PageDialog
from dosadi_tui.ui.panes.alerts import AlertsPane
from dosadi_tui.watch.entries import UNKNOWN, BudgetUse, CapUse, LogEntry
from dosadi_tui.watch.tally import KEPT_ALERTS
from sim.core.records import risk_rank
from sim.core.text import printable
from sim.supervision.events import UNEXPLAINED
from sim.supervision.lines import parse

_JOINS_WITHIN_ROWS = 8
"""An incident further down is out of sight, and news of it would be missed."""
_ENTRIES_KEPT = 200
_ENDS = {
    "lockdown_lifted": ("lockdown_engaged", "lockdown_enforced"),
    "quarantine_lifted": ("quarantine_engaged",),
    "caps_restored": ("caps_problem", "budget_unknown"),
    "surge_ended": ("surge",),
}
"""For an event that ends other incidents than its own, the kinds of their alarms."""
_ANSWERS = ("call_approved", "call_denied", "call_dropped")
_BREACHES = {
    "loop_exceeded": "ran away",
    "delegation_depth_exceeded": "may not delegate",
    "reflection_recursion": "keeps reflecting",
    "budget_exceeded": "is over budget",
}
_UNITS = {"delegation": "depth"}


class _Logged(NamedTuple):
    number: int
    entry: LogEntry


@attrs.define
class _Incident:
    first: _Logged
    alarm: LogEntry
    """The first event of its highest risk."""
    dated: LogEntry
    """The event whose time the row bears: the last that was news, and no mere repeat."""
    entries: deque[LogEntry] = attrs.Factory(lambda: deque(maxlen=_ENTRIES_KEPT))
    times: int = 0
    latest_number: int = 0
    over: bool = False
    gone: bool = False
    """Its call waits no longer, though the log may never say so, as a killed guard's does not."""

    def takes(self, new: LogEntry) -> bool:
        """Events about nobody in particular are alike only if they say the same."""
        same = (new.subject, _matter(new)) == (self.alarm.subject, _matter(self.alarm))
        alike = new.subject or sentence(new) == sentence(self.alarm)
        return bool(same and alike and new.kind != UNKNOWN and not self.over)

    def add(self, number: int, new: LogEntry) -> None:
        if new.kind != "halt_enforced" and not (self.entries and self.entries[-1].kind == new.kind):
            self.dated = new
        self.entries.append(new)
        self.gone = False
        self.times, self.latest_number = self.times + 1, number
        answered = new.kind in _ANSWERS and self.alarm.kind == "approval_waiting"
        self.over = new.kind == "task_resumed" or new.kind in _ENDS or answered
        self.alarm = max(self.alarm, new, key=_gravity)

    def row(self, *, acknowledged: bool) -> AlertRow:
        alarm, latest = self.alarm, self.entries[-1]
        text = sentence(latest)
        if latest.kind != alarm.kind:
            text = f"{sentence(alarm)}; {text.removeprefix(printable(alarm.subject, 60)).lstrip()}"
        return AlertRow(
            key=str(self.first.number),
            began=(self.first.number,),
            when=self.dated.short_moment(),
            risk=alarm.risk,
            kinds=tuple(dict.fromkeys(each.kind for each in (alarm, *self.entries))),
            subject=alarm.subject,
            text=text + (f" ({self.times:,} events)" if self.times > 1 else ""),
            records=(str(self.latest_number),),
            acknowledged=acknowledged,
            over=self.over or self.gone,
        )


class LogAlerts(AlertsPane):
    """The Alerts pane of a log. It can also take alerts from before those that it shows."""

    def __init__(self, number: int) -> None:
        super().__init__(number=number, opened=self._show_page, acknowledged=self._acknowledge)
        self._logged: deque[_Logged] = deque(maxlen=KEPT_ALERTS)
        self._numbers = count()
        self._incidents: dict[str, _Incident] = {}
        self._seen: set[int] = set()
        """The number of each acknowledged incident's last event."""

    def add_newer(self, entries: Iterable[LogEntry]) -> None:
        new = [_Logged(next(self._numbers), each) for each in entries]
        self._logged.extend(new)
        self._gather(new)

    def add_earlier(self, entries: list[LogEntry]) -> None:
        if entries and len(self._logged) < KEPT_ALERTS:
            self._incidents, self.kept = {}, {}
            earlier = [_Logged(*each) for each in enumerate(entries, -len(entries))]
            self._gather([*earlier, *self._logged])

    def open_waits(self) -> list[tuple[_Incident, int]]:
        """Each open wait for approval, with the number of its latest event."""
        open_ones = (i for i in self._incidents.values() if not (i.over or i.gone))
        return [(i, i.latest_number) for i in open_ones if i.alarm.kind == "approval_waiting"]

    def end_waits(self, waits: list[tuple[_Incident, int]], but_for: set[str]) -> None:
        """Of earlier `waits`, those that have had no news since and are not those tasks'."""
        for incident, number in waits:
            is_kept = self._incidents.get(str(incident.first.number)) is incident
            if (
                is_kept
                and incident.latest_number == number
                and incident.alarm.subject not in but_for
            ):
                incident.gone = True
                self.add([incident.row(acknowledged=number in self._seen)])
                self.redraw()

    def _gather(self, logged: list[_Logged]) -> None:
        changed = {}
        for number, new in logged:
            for ended in self._ended_by(new):
                ended.over, changed[ended.first.number] = True, ended
            recent = islice(reversed(self._incidents.values()), _JOINS_WITHIN_ROWS)
            unseen = (each for each in recent if each.latest_number not in self._seen)
            incident = next((each for each in unseen if each.takes(new)), None)
            if incident is None:
                incident = self._incidents[str(number)] = _Incident(_Logged(number, new), new, new)
            incident.add(number, new)
            changed[incident.first.number] = incident
            for ended in self._resumed_by(new):
                ended.over, changed[ended.first.number] = True, ended
        self.add([i.row(acknowledged=i.latest_number in self._seen) for i in changed.values()])
        if len(self._incidents) > len(self.kept):
            self._incidents = {key: i for key, i in self._incidents.items() if key in self.kept}

    def _ended_by(self, new: LogEntry) -> list[_Incident]:
        kinds = _ENDS.get(new.kind)
        ended = [i for i in self._incidents.values() if i.alarm.kind in kinds] if kinds else []
        if new.kind == "quarantine_lifted":
            return [each for each in ended if each.alarm.work_type == new.work_type]
        return ended

    def _resumed_by(self, new: LogEntry) -> list[_Incident]:
        """Those of a resumed task that were acknowledged, or too far down to be joined."""
        if new.kind != "task_resumed":
            return []
        own = (each for each in self._incidents.values() if each.alarm.subject == new.subject)
        return [each for each in own if each.takes(new)]

    def _acknowledge(self, numbers: list[str]) -> None:
        self._seen.update(map(int, numbers))

    def handlers(self) -> Handlers:
        if not (row := self.selected):
            return super().handlers()
        return super().handlers() | {
            actions.RAW: lambda: self._show_page(row, raw=True),
            actions.COPY: lambda: self.host.copy(_raw(self._incidents[row.key].entries[-1])),
        }

    def _show_page(self, row: AlertRow, *, raw: bool = False) -> None:
        newest_first = list(reversed(self._incidents[row.key].entries))
        kinds = ", ".join(row.kinds)
        began = self._incidents[row.key].first.entry.short_moment()
        about = facts(("Risk", row.risk), ("Began", began), ("Type", kinds), ("Who", row.subject))
        events = grid([(Span(each.short_moment(), "dim"), sentence(each)) for each in newest_first])
        entries = (entry(Span(row.text, "strong")), entry(), *about, *section("Events", events))
        self.listing.following = False
        self.app.push_screen(PageDialog(Page("Alert", entries, _raw(newest_first[0])), raw=raw))


def _gravity(logged: LogEntry) -> int:
    return risk_rank(logged.risk)


def _matter(logged: LogEntry) -> str:
    """The lockdown's refusals and waits for approval are no doing of one's own, and end apart."""
    if logged.kind in ("approval_waiting", *_ANSWERS):
        return "approval"
    return "lockdown" if logged.kind == "lockdown_enforced" else ""


def _raw(logged: LogEntry) -> str:
    event = parse(logged.raw)
    try:
        if event is not None:
            return json.dumps(event, indent=2, ensure_ascii=False)
    except RecursionError:
        pass
    return logged.raw.decode("utf-8", "replace") + "…"


def sentence(entry: LogEntry) -> str:
    """An event as a short sentence."""
    who = printable(entry.subject, 60) or "Someone"
    by = f" by {entry.by}" if entry.by else ""
    if entry.foreign:
        return entry.reason
    if reading := _reading_behind(entry):
        if isinstance(reading, BudgetUse) and reading not in entry.spending:
            ancestor = next(each.task for each in entry.lineage if reading in each.spending)
            who = f"{printable(ancestor, 60)}, with {who.removeprefix(f'{ancestor}/')},"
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
            return f"{who} {'held' if entry.held else 'refused'}: lockdown"
        case "approval_waiting":
            return f"{who} waits for approval of {entry.call}"
        case "call_approved" | "call_denied":
            return f"{who} had {entry.call} {entry.kind.removeprefix('call_')}{by}"
        case "call_dropped":
            return f"{who} gave up a call that was held"
        case "call_refused":
            return _because(f"{who} refused", entry.reason)
        case "task_started" | "task_finished":
            return _because(f"{who} {entry.kind.removeprefix('task_')}", entry.reason)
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


def _reading_behind(entry: LogEntry) -> CapUse | None:
    if entry.kind in ("budget_monitored", "budget_exceeded"):
        line = [spent for task in entry.lineage for spent in task.spending] or entry.spending
        return max(line, key=lambda spent: (spent.over, spent.share), default=None)
    return entry.count


def _because(what: str, reason: str) -> str:
    return f"{what}: {reason}" if reason else what
