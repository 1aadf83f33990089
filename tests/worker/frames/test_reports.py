"""Made-up reports, given to the feed as a run would give them."""

import pytest

from dosadi_tui.text.spans import plain
from dosadi_tui.worker.frames.contradictions import odd_one_out
from dosadi_tui.worker.frames.reports import ReportFeed
from sim import Simulation
from sim.colony.reports import AdminLogEntry
from sim.colony.work_types import WorkType
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR


def report(day, crew, strained=0, asked=10, hour=0):
    """Of 100 episodes, by a crew that is a quarter of its work type."""
    tick = day * TICKS_PER_DAY + hour * TICKS_PER_HOUR
    metrics = {
        "episodes_work_related": 100,
        "episodes_strain": strained,
        "episodes_queue_issues": 0,
        "work_asked": asked,
        "work_undone": 0,
        "share_of_staff": 0.25,
    }
    flags = {"strain_high": strained > 30, "queue_chronic": False}
    who = (
        f"colonist:{crew}",
        f"Author {crew}",
        WorkType.WATER_HANDLING,
        f"crew:water_handling:{crew}",
    )
    return AdminLogEntry(f"admin_log:{day}{crew}", *who, 12, 0, tick, metrics, flags, {})


@pytest.fixture
def rows_after():
    """Takes batches of reports, and gives the rows as a screen would then have them."""
    sim = Simulation.new("founding", seed=1, population=24)

    def rows(*batches):
        feed, kept = ReportFeed(), {}
        for batch in batches:
            for each in batch:
                sim.history.add(each)
            kept |= {row.key: row for row in feed.rows(sim.view, batch)}
        return list(kept.values())

    return rows


def test_only_a_change_is_news_and_bad_news_stays_unread(rows_after):
    strains = [5, 40, 28, 45, 70, 72, 10, 5]
    rows = rows_after(*[[report(day, 1, strain)] for day, strain in enumerate(strains)])
    assert [plain(row.text) for row in rows] == [
        "all well",
        "trouble begins · 40% strained",
        "28% strained",
        "45% strained",
        "trouble worsens · 70% strained",
        "72% strained",
        "trouble ends",
        "all well",
    ]
    assert [day for day, row in enumerate(rows) if row.news] == [1, 4, 6]
    assert [day for day, row in enumerate(rows) if row.unread] == [1, 4]
    assert [day for day, row in enumerate(rows) if row.well] == [0, 7]


def test_a_late_report_joins_its_day(rows_after):
    (row,) = rows_after([report(1, 1, 20)], [report(1, 2, 60, hour=9)])
    assert plain(row.text) == "trouble begins · 40% strained"
    assert (row.record, row.names) == ("admin_log:12", "Water 1 Author 1 Water 2 Author 2")


def test_a_crew_that_contradicts_its_siblings_is_named_each_day_and_is_news_once(rows_after):
    days = [[report(day, 1), report(day, 2, asked=17), report(day, 3)] for day in (1, 2)]
    rows = rows_after(*days)
    assert [plain(row.text) for row in rows] == ["Water 2 asks for more"] * 2
    assert [(row.record, row.unread) for row in rows] == [
        ("admin_log:12", True),
        ("admin_log:22", False),
    ]


def test_a_crew_that_writes_late_in_the_evening_is_held_against_the_next_morning(rows_after):
    evening = [report(1, 1), report(1, 2), report(1, 3, asked=17, hour=21)]
    rows = rows_after(evening, [report(2, 1), report(2, 2)])
    assert [plain(row.text) for row in rows] == ["all well", "Water 3 asks for more"]
    assert rows[1].record == "admin_log:13"


def test_of_two_crews_that_disagree_neither_is_blamed(rows_after):
    (row,) = rows_after([report(1, 1), report(1, 2, asked=17)])
    assert plain(row.text) == "two crews disagree"


def test_a_contradiction_needs_a_wide_gap_between_reports_of_about_the_same_hour():
    siblings = [report(1, 1), report(1, 2)]
    assert odd_one_out([*siblings, report(1, 3, asked=12)], 0.3) is None
    assert odd_one_out([*siblings, report(1, 3, asked=5, hour=20)], 0.3) is None
    odd = odd_one_out([*siblings, report(1, 3, asked=5)], 0.3)
    assert (odd.report.crew_label, odd.claim, odd.siblings) == ("Water 3", 24, 48)
