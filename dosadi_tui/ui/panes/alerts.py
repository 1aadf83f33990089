"""Alerts: one row for each incident, which changes as that goes on."""

from collections.abc import Callable, Mapping, Sequence

from dosadi_tui.protocol.frames import AlertRow
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.ui.panes.inbox import Inbox
from dosadi_tui.ui.widgets.columns import Column
from sim.core.records import risk_rank

_KEPT_ROWS = 2000
_NARROW = 70
_BADGES = {
    "low": Span("  low", "dim"),
    "medium": Span("· med", "warn"),
    "high": Span("▲ high", "bad"),
    "critical": Span("◆ CRIT", "bad strong"),
}


def badge(risk: str) -> Span:
    return _BADGES.get(risk) or Span(f"? {risk}", "dim")


def _risk(row: AlertRow) -> Span:
    if row.over:
        return Span("  over", "dim")
    span = badge(row.risk)
    return Span("✓" + span.text[1:], "dim") if row.acknowledged else span


def _symbol(row: AlertRow) -> Span:
    text, tone, _ = _risk(row)
    return Span(text[0], tone)


def _rank(row: AlertRow) -> int:
    return risk_rank(row.risk)


def _is_urgent(row: AlertRow) -> bool:
    return row.risk in ("high", "critical") and not (row.acknowledged or row.over)


def _states(row: AlertRow) -> str:
    weight = "routine" if row.routine else "urgent" if _is_urgent(row) else ""
    return (
        f"{'acknowledged' if row.acknowledged else 'new'} {'over' if row.over else 'open'} {weight}"
    )


_COLUMNS: Sequence[Column[AlertRow]] = (
    Column("", _symbol, shown_at=range(_NARROW), order=_rank),
    Column(
        "Risk",
        _risk,
        "· medium, ▲ high, ◆ critical; ✓ once acknowledged; no sign once it is over",
        most=8,
        shown_at=range(_NARROW, 100_000),
        order=_rank,
    ),
    Column(
        "When",
        lambda row: Span(row.when, "dim"),
        "When it began",
        drop=1,
        order=lambda row: row.began,
    ),
    Column(
        "What",
        lambda row: Span(row.text, "dim" if row.over or row.acknowledged or row.routine else ""),
        "What happened, and what it cost",
        least=16,
        most=400,
        fill=True,
    ),
)
_TERMS: dict[str, Callable[[AlertRow], str]] = {
    "risk": lambda row: row.risk,
    "type": lambda row: " ".join(row.kinds),
    "who": lambda row: row.subject,
    "is": _states,
}


class AlertsPane(Inbox[AlertRow]):
    """Newest first, by when they began, beneath those that are urgent."""

    wraps = True

    def __init__(
        self,
        *,
        number: int,
        opened: Callable[[AlertRow], object],
        acknowledged: Callable[[list[str]], object],
        empty: str = "No alerts yet.",
        terms: Mapping[str, Callable[[AlertRow], str]] | None = None,
    ) -> None:
        super().__init__(
            "Alerts",
            _COLUMNS,
            terms={**_TERMS, **(terms or {})},
            about="An incident a row. Urgent ones stay in view, and routine ones need is:routine.",
            empty=empty,
            feed=True,
            header=False,
            opened=opened,
            number=number,
            id="alerts",
        )
        self._acknowledged = acknowledged
        self.urgent = 0
        """Incidents of high or critical risk that go on, and that nobody has acknowledged."""

    def publish(self) -> None:
        rows = sorted(self.kept.values(), key=self.place, reverse=True)
        if len(rows) > _KEPT_ROWS:
            dispensable = sorted(rows, key=lambda row: (row.routine, not _is_urgent(row)))
            self.kept = {row.key: row for row in dispensable[:_KEPT_ROWS]}
            rows = [row for row in rows if row.key in self.kept]
        self.urgent = sum(map(_is_urgent, rows))
        self.show(rows, mark_changes=False)

    def candidates(self) -> Sequence[AlertRow]:
        return [row for row in self.records if self.filter.seeks or not row.routine]

    def stays_in_view(self, row: AlertRow) -> bool:
        return _is_urgent(row)

    def place(self, row: AlertRow) -> tuple[int, ...]:
        """The row with the highest comes first."""
        return row.began

    def status(self) -> Line:
        return line(Span(f"{self.urgent:,} urgent", "bad")) if self.urgent else ()

    def notes(self) -> tuple[Line, Line]:
        left, right = super().notes()
        hidden = self.urgent - sum(map(_is_urgent, self.listing.visible))
        return left, line(Span(f"↓ {hidden:,} more urgent", "bad strong")) if hidden else right

    def waits(self, row: AlertRow) -> bool:
        return not (row.acknowledged or row.over or row.routine)

    def acknowledge(self, rows: Sequence[AlertRow]) -> None:
        if rows:
            self.add([row._replace(acknowledged=True) for row in rows])
            self._acknowledged([record for row in rows for record in row.records])
