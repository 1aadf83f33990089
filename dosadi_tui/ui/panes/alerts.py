"""Alerts, newest first, with repeats folded into one row."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from dosadi_tui.protocol.frames import AlertRow
from dosadi_tui.text.page import Page, entry, facts, grid, section
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.dialogs.sheet import Sheet
from dosadi_tui.ui.panes.inbox import Inbox
from dosadi_tui.ui.widgets.columns import Column
from sim.core.records import RISKS

_FOLD_WITHIN_ROWS = 4
_MEMBERS_KEPT = 200
_NEVER_FOLDED = ("lockdown_engaged", "lockdown_lifted", "unknown")
"""The order of the first two says which way the switch stands. Lines of no type are not alike."""
_NARROW = 46
_BADGES = {
    "low": Span("  low", "dim"),
    "medium": Span("· med", "warn"),
    "high": Span("▲ high", "bad"),
    "critical": Span("◆ CRIT", "bad strong"),
}


class Fold(NamedTuple):
    """An alert and its repeats. It keeps the place and the key of the first."""

    key: str
    number: int
    when: str
    alerts: tuple[AlertRow, ...]
    times: int = 1

    @property
    def latest(self) -> AlertRow:
        return self.alerts[-1]


def badge(risk: str) -> Span:
    return _BADGES.get(risk) or Span(f"? {risk}", "dim")


def _risk(fold: Fold) -> Span:
    span = badge(fold.latest.risk)
    return Span("✓" + span.text[1:], "dim") if fold.latest.acknowledged else span


def _symbol(fold: Fold) -> Span:
    text, tone, _ = _risk(fold)
    return Span(text[0], tone)


def _sentence(fold: Fold) -> Line:
    times = Span(f"×{fold.times:,} ", "accent strong") if fold.times > 1 else ""
    return line(times, Span(fold.latest.text, "dim" if fold.latest.acknowledged else ""))


def _rank(fold: Fold) -> int:
    return RISKS.index(fold.latest.risk) if fold.latest.risk in RISKS else -1


_COLUMNS: Sequence[Column[Fold]] = (
    Column("", _symbol, shown_at=range(_NARROW), order=_rank),
    Column(
        "Risk",
        _risk,
        "· medium, ▲ high, ◆ critical; ✓ once acknowledged",
        most=8,
        shown_at=range(_NARROW, 100_000),
        order=_rank,
    ),
    Column(
        "When",
        lambda fold: Span(fold.when, "dim"),
        "When it first happened",
        drop=1,
        order=lambda fold: fold.number,
    ),
    Column("What", _sentence, "What happened; ×3 folds three alike", least=16, most=400, fill=True),
)
_TERMS: dict[str, Callable[[Fold], str]] = {
    "risk": lambda fold: fold.latest.risk,
    "type": lambda fold: fold.latest.kind,
    "who": lambda fold: fold.latest.subject,
    "is": lambda fold: "acknowledged" if fold.latest.acknowledged else "new",
}


class AlertsPane(Inbox[Fold]):
    """Feed it with `add`. Without `opened`, it shows an alert's details itself."""

    def __init__(
        self,
        *,
        number: int = 0,
        keep: int = 5000,
        empty: str = "No alerts yet.",
        opened: Callable[[Fold], object] | None = None,
        acknowledged: Callable[[list[str]], object] | None = None,
    ) -> None:
        super().__init__(
            "Alerts",
            _COLUMNS,
            terms=_TERMS,
            about="What the task supervisor and the other watchers have flagged, newest first.",
            empty=empty,
            feed=True,
            header=False,
            opened=opened or self._show_sheet,
            number=number,
            id="alerts",
        )
        self._keep = keep
        self._acknowledged = acknowledged
        self._folds: dict[str, Fold] = {}
        self._added = 0
        self.urgent = 0
        """High and critical rows that nobody has acknowledged."""

    def add(self, alerts: Iterable[AlertRow], *, forget_before: int = 0) -> None:
        """Take new alerts, oldest first, and drop those whose tick is before `forget_before`."""
        folds, before = self._folds, (self._added, len(self._folds))
        for alert in alerts:
            self._added += 1
            recent = islice(reversed(folds.values()), _FOLD_WITHIN_ROWS)
            like = next((fold for fold in recent if _alike(fold.latest, alert)), None)
            if like:
                members = (*like.alerts[1 - _MEMBERS_KEPT :], alert)
                folds[like.key] = like._replace(alerts=members, times=like.times + 1)
            else:
                key = alert.key if alert.key not in folds else f"{alert.key} {self._added}"
                folds[key] = Fold(key, self._added, alert.when, (alert,))
                self.urgent += _is_urgent(alert)
        while folds:
            oldest = next(iter(folds.values()))
            if len(folds) <= self._keep and oldest.latest.tick >= forget_before:
                break
            self.urgent -= _is_urgent(folds.pop(oldest.key).latest)
        if before != (self._added, len(folds)):
            self._publish()

    def clear(self) -> None:
        self._folds, self.urgent = {}, 0
        self.listing.follow()
        self._publish()

    def _publish(self) -> None:
        self.show(list(reversed(self._folds.values())), mark_changes=False)

    def status(self) -> Line:
        return line(Span(f"{self.urgent:,} urgent", "bad")) if self.urgent else ()

    def waits(self, row: Fold) -> bool:
        return not row.latest.acknowledged

    def mark(self, rows: Collection[Fold]) -> None:
        for fold in rows:
            self.urgent -= _is_urgent(fold.latest)
            members = tuple(alert._replace(acknowledged=True) for alert in fold.alerts)
            self._folds[fold.key] = fold._replace(alerts=members)
        self._publish()
        if rows and self._acknowledged:
            self._acknowledged([alert.key for fold in rows for alert in fold.alerts])

    def handlers(self) -> Handlers:
        if not (self.selected and self.selected.latest.raw):
            return super().handlers()
        return super().handlers() | {
            actions.RAW: self.do_raw,
            actions.COPY: self.do_copy,
        }

    def do_raw(self) -> None:
        if self.selected:
            self._show_sheet(self.selected, raw=True)

    def do_copy(self) -> None:
        if self.selected:
            self.host.copy(self.selected.latest.raw)

    def _show_sheet(self, fold: Fold, *, raw: bool = False) -> None:
        alert = fold.latest
        about = facts(
            ("Risk", alert.risk), ("When", alert.when), ("Type", alert.kind), ("Who", alert.subject)
        )
        earlier = grid([(Span(each.when, "dim"), each.text) for each in fold.alerts[-2::-1]])
        entries = (entry(Span(alert.text, "strong")), entry(), *about, *section("Before", earlier))
        self.listing.following = False
        self.app.push_screen(Sheet(Page("Alert", entries, alert.raw), raw=raw))


def _alike(one: AlertRow, other: AlertRow) -> bool:
    return one.kind not in _NEVER_FOLDED and (
        one.kind,
        one.subject,
        one.risk,
        one.acknowledged,
    ) == (
        other.kind,
        other.subject,
        other.risk,
        other.acknowledged,
    )


def _is_urgent(alert: AlertRow) -> bool:
    return alert.risk in ("high", "critical") and not alert.acknowledged
