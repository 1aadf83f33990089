"""Frames made up for tests, and a stand-in for the worker, so no picture depends on the model."""

import asyncio
import math
from types import NoneType

import attrs

from dosadi_tui.monitor.app import MonitorApp
from dosadi_tui.protocol.clock import SetPaused
from dosadi_tui.protocol.commands import Give
from dosadi_tui.protocol.frames import (
    AlertRow,
    CouncillorRow,
    Frame,
    LatestVote,
    LockdownRow,
    MilestoneSpan,
    NewsRow,
    OptionRow,
    Pace,
    ReportRow,
    StaffRow,
    Vital,
)
from dosadi_tui.protocol.map import (
    ColonyMap,
    CrewAddress,
    District,
    GetMap,
    HandoffArc,
    Tower,
    WorkersOnTheMove,
)
from dosadi_tui.protocol.saves import ListSaves, SaveRow
from dosadi_tui.protocol.watching import GetPage, NextFrame, Reveal, UnfoldReports
from dosadi_tui.text.page import Link, Page, entry, facts, section
from dosadi_tui.text.spans import Span, join, line
from sim.commands import Lockdown

DAY = 120_000


def wave(level, swing, phase=0, days=42):
    return tuple(round(level + swing * math.sin(day / 5 + phase), 3) for day in range(days))


def report(number, **changes):
    """Three work types a day, from day 30. From day 41, the first two are unread."""
    day, at = 30 + number // 3, number % 3
    work, label, text, flags = [
        ("water_handling", "Water", "61% strained · 36% queuing", ("queue", "strain")),
        ("food_processing", "Food", "Food 2 asks for more", ("strain",)),
        ("env_control", "Climate", "all well", ()),
    ][at]
    tone, news = ("", "warn", "dim")[at], day > 40 and bool(flags)
    brief = ("61% strained", "crews disagree", "all well")[at]
    texts = line(Span(text, tone)), line(Span(brief, tone))
    row = ReportRow(f"{work}:{day}", day * DAY, work, label, f"admin_log:{number}", *texts, flags)
    return row._replace(
        **{"names": f"{label} 1 Ilse Varo", "news": news, "unread": news, **changes}
    )


def crew_reports(request, reveals):
    rows = []
    for crew, (claim, author, verdict) in enumerate(
        [(52, "Ilse Varo", ""), (88, "Hale Dale", "doubted"), (49, "Juno Kessel", "cleared")], 1
    ):
        hidden = Span("pads", "bad strong") if reveals and crew == 2 else ""
        text = join([hidden, f"needs {claim}", author, verdict])
        key, tick = f"admin_log:{request.day}0{crew}", request.day * DAY
        rows.append(
            ReportRow(
                key, tick, request.work, f"Food {crew}", key, text, text, is_crew=True
            )._replace(names=f"Food {crew} {author}")
        )
    return tuple(rows)


def alert(number, **changes):
    """One a day, from day 30. Those before day 40 are over."""
    risk, kind, text = [
        ("high", "loop_exceeded", "Water is 4 short: Bob's order was halted at its cap"),
        ("medium", "reflection_monitored", "Ada's order for Food took 2 rethinks"),
        ("high", "shock", "Pump fault: Water has 1.8× the work to d51, 9% unmet"),
    ][number % 3]
    day, key = 30 + number, f"a{number}"
    row = AlertRow(key, (number,), f"d{day}", risk, (kind,), str(number), text, (key,), day * DAY)
    return row._replace(**{"over": day < 40, **changes})


STAFFING = (
    StaffRow("water_handling", "Water", 48, 52, 0.67, 0.33, 0.7, 0.61, wave(0.4, 0.3), "+4", 1.8),
    StaffRow("food_processing", "Food", 54, 54, 0.1, 0, 0.1, 0.98, wave(0.1, 0.05)),
    StaffRow("env_control", "Climate", 36, 36, 0.21, 0, 0.2, 0.9, wave(0.2, 0.1, 2), "-3"),
    StaffRow("suit_inspection", "Suits", 32, 32, 0.08, 0.04, 0.1, 1, wave(0.1, 0.1), pinned=True),
    StaffRow("inventory_stores", "Stores", 32, 32, 0.35, 0.1, 0.4, 0.7, wave(0.3, 0.1, 4)),
    StaffRow("scout_interior", "Scouts", 27, 27, None, None, 0.1, 1, (0.1, 0.2, math.nan)),
)
KNOWS = {
    "coding": "Water, Climate",
    "design": "Food",
    "testing": "Suits",
    "review": "Stores",
    "architecture": "Scouts",
}
COUNCILLORS = tuple(
    CouncillorRow(
        name.lower(), name, field, "active", score, mood, weight, wave(score, 0.08, mood), note
    )._replace(knows=KNOWS[field])
    for name, field, score, mood, weight, note in [
        ("Ada", "coding", 0.92, 80, 2.11, ""),
        ("Bob", "design", 0.38, 28, 0.98, "warned"),
        ("Charlie", "testing", 0.85, 72, 1.93, ""),
        ("Dana", "review", 0.71, 55, 1.6, "away"),
        ("Eli", "architecture", 0.66, 50, 1.49, ""),
        ("Wren", "coding", 0.7, 80, 1.39, "trial"),
    ]
)
VOTE = LatestVote(
    "vote:9",
    42 * DAY,
    (
        OptionRow("4 Climate → Water", 3.9, (("Ada", 2.53), ("Charlie", 1.93)), ("Ada",)),
        OptionRow("hold", 3.1, (("Bob", 0.98), ("Eli", 1.49), ("Wren", 1.67))),
        OptionRow("3 Food → Water", 0, (), ("the rulebook",)),
    ),
    swung=True,
)
CALM = LockdownRow(
    cost="212 worker-days undone each day",
    outlook=line(Span("Nothing is surging or looping.", "dim")),
)
WARNING = NewsRow(
    "event:7",
    line(Span("» Ada warns: Climate, in 2 days", "warn strong")),
    Link("record", "event:7", 42 * DAY),
    "env_control",
    (Span("» Ada: in 2 days", "warn strong"), Span("» 2 d", "warn strong")),
)


def district(row):
    """Crews of up to twelve, of whom two to four rest. Water queues, and reports trouble."""
    crews, troubled = math.ceil(row.actual / 12), row.label == "Water"
    towers = []
    for number in range(1, crews + 1):
        size, resting, queuing = (
            (row.actual + crews - number) // crews,
            2 + number % 3,
            2 * troubled,
        )
        people = size - resting - queuing, queuing, resting, 0
        towers.append(Tower(number, number, people, number, troubled and number > 1))
    return District(row.key, row.label, row.actual, tuple(towers), (7 * troubled, 6 * troubled))


MAP = ColonyMap(
    tuple(map(district, STAFFING)),
    (HandoffArc(CrewAddress(1, 2), CrewAddress(1, 4), True),),
    (WorkersOnTheMove(2, 0, 4, 0.3),),
    (line(Span("led by Ilse Varo", "dim")),),
)
FRAME = Frame(
    name="founding",
    seed=7,
    tick=42 * DAY + 70_834,
    population=240,
    reserve=11,
    pace=Pace(achieved=0.25),
    headline=line(Span("▲ Water is strained", "bad"), " · the council adds 4 workers"),
    vitals=(
        Vital("unmet work", 0.06, wave(0.04, 0.03, 5), 0.03, 0.1),
        Vital("water", 0.61, wave(0.8, 0.2), 0.4, 0.2),
        Vital("food", 0.98, wave(0.95, 0.04), 0.7, 0.4),
        Vital("comfort", 0.9, wave(0.9, 0.1, 1), 0.7, 0.4),
        Vital("stress", 0.3, wave(0.2, 0.1), 0.4, 0.7),
        Vital("morale", 0.66, wave(0.7, 0.1, 3), 0.45, 0.3),
        Vital("council", 0.61, wave(0.6, 0.1, 2), 0.4, 0.2),
    ),
    staffing=STAFFING,
    councillors=COUNCILLORS,
    vote=VOTE,
    forecasts=(WARNING,),
    checks_left=3,
    lockdown=CALM,
    milestones=(
        MilestoneSpan("trouble", 3 * DAY, 3 * DAY),
        MilestoneSpan("lockdown", 12 * DAY, 15 * DAY),
        MilestoneSpan("firing", 25 * DAY, 25 * DAY),
        MilestoneSpan("command", 30 * DAY, 30 * DAY),
    ),
    reports=tuple(map(report, range(39))),
    alerts=tuple(map(alert, range(13))),
)
LOCKED = LockdownRow(True, "day 41 09:30", "operator", "", ("229 workers", "2 tasks", "20 reports"))

SAVES = [
    SaveRow(
        "/saves/runs/1/autosave-3.toml",
        "runs/1/autosave-3",
        True,
        "20 s",
        4,
        "founding",
        42,
        7,
        240,
    ),
    SaveRow(
        "/saves/dry-spell.toml",
        "dry-spell",
        False,
        "5 min",
        3,
        "drought",
        1200,
        31337,
        10_000,
        True,
    ),
    SaveRow("/saves/cut.toml", "cut", False, "2 h", 2, problem="It is cut short."),
    SaveRow("/saves/dry.toml", "dry", False, "3 d", 1, "drought", 18, 5, 240),
]


def later(**changes):
    """The frame after `FRAME`: no new rows, unless given."""
    return attrs.evolve(FRAME, **{"reports": (), "alerts": (), **changes})


def page_of(link):
    about = facts(("Kind", link.kind), ("Id", link.id))
    why = section("Because of", [entry("An order", link=Link("record", "order:1", DAY))])
    return Page(f"About {link.id}", (*about, *why), '{\n  "id": "sample"\n}')


class StandIn:
    """Notes each request, and answers from `answers`: a value, an error, or a function of it.

    A request that has a reply and no answer here fails the test. No frame ever comes.
    """

    def __init__(self, answers):
        self.calls = []
        self.answers = {
            GetPage: lambda request: page_of(request.link),
            Give: lambda request: LOCKED if request.command == Lockdown() else LockdownRow(),
            GetMap: MAP,
            UnfoldReports: lambda request: crew_reports(request, Reveal(True) in self.calls),
            ListSaves: (),
            SetPaused: False,
            **answers,
        }
        self.open = asyncio.Event()
        self.open.set()

    async def call(self, request):
        kind = type(request)
        if kind is NextFrame:
            await asyncio.Future()
        self.calls.append(request)
        await self.open.wait()
        if kind not in self.answers and kind.reply_type() is NoneType:
            return None
        answer = self.answers[kind]
        if isinstance(answer, Exception):
            raise answer
        return answer(request) if callable(answer) else answer

    def given(self, kind):
        """The commands of that kind that were sent."""
        return [each.command for each in self.asked(Give) if isinstance(each.command, kind)]

    def asked(self, kind):
        return [request for request in self.calls if type(request) is kind]


def monitor(frame=FRAME, theme=None, answers=None):
    return MonitorApp(StandIn(answers or {}), frame, theme=theme)
