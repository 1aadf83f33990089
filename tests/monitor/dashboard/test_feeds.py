from dosadi_tui.protocol.watching import MarkSeen
from tests.monitor.samples import DAY, alert, later, monitor, report
from tests.ui.driving import asynchronous, press, screen_text, until


@asynchronous
async def test_only_flagged_reports_count_as_unread_and_marks_reach_the_worker():
    app = monitor()
    async with app.run_test() as pilot:
        assert "4 unread" in screen_text(app)
        await press(pilot, "3", "m")
        assert "3 unread" in screen_text(app)
        await press(pilot, "n", "enter")
        await until(pilot, "About r35")
        await press(pilot, "escape", "M")
        assert "unread" not in screen_text(app)
        assert app.worker.asked(MarkSeen) == [
            MarkSeen(("r38",)),
            MarkSeen(("r35",)),
            MarkSeen(("r37", "r34")),
        ]


@asynchronous
async def test_a_reader_who_moved_is_told_how_many_are_new_and_can_follow_again():
    app = monitor()
    async with app.run_test() as pilot:
        reports = app.dashboard.reports
        await press(pilot, "3", *"j" * 12)
        seen = list(reports.listing.visible)
        await app.show(later(reports=tuple(map(report, range(39, 44))), oldest_report=32 * DAY))
        await until(pilot, "↑ 5 new")
        assert list(reports.listing.visible) == seen
        await press(pilot, "f")
        assert reports.selected.key == "r43"
        assert len(reports.records) == 44 - 6


@asynchronous
async def test_a_days_quiet_row_grows_in_place():
    app = monitor()
    async with app.run_test() as pilot:
        await app.show(later(reports=(report(36, crew="19 crews"),)))
        await until(pilot, "d42 19 crews")
        assert [row.key for row in app.dashboard.reports.records[:3]] == ["r38", "r37", "day:42"]


@asynchronous
async def test_repeated_alerts_fold_until_they_are_acknowledged():
    app = monitor()
    async with app.run_test() as pilot:
        again = [alert(12, key=f"again{number}") for number in range(3)]
        await app.show(later(alerts=tuple(again[:2])))
        await until(pilot, "×3 Out of tries")
        assert "9 urgent" in screen_text(app)
        await press(pilot, "4", "m")
        assert "8 urgent" in screen_text(app)
        assert app.worker.asked(MarkSeen) == [MarkSeen(("a12", "again0", "again1"))]
        await app.show(later(alerts=(again[2],)))
        await until(pilot, "9 urgent")
        assert app.dashboard.alerts.records[0].times == 1


@asynchronous
async def test_the_terms_of_the_filter():
    app = monitor()
    async with app.run_test() as pilot:
        board = app.dashboard
        await press(pilot, *"3/work:water", "space", *"flag:queue", "enter")
        assert len(board.reports.listing.rows) == 13
        await press(pilot, *"4/risk:med", "enter")
        assert [fold.key for fold in board.alerts.listing.rows] == ["a10", "a7", "a4", "a1"]
        await press(pilot, *"/zzz")
        assert "Nothing matches" in screen_text(app)
        await press(pilot, "escape")
        assert len(board.alerts.listing.rows) == 13


@asynchronous
async def test_a_load_starts_both_feeds_afresh_and_they_say_what_they_wait_for():
    app = monitor()
    async with app.run_test(size=(140, 30)) as pilot:
        await app.show(later(generation=1))
        await until(pilot, "Waiting for the first reports")
        assert "No alerts. Waiting for" in screen_text(app)
        assert "unread" not in screen_text(app)


@asynchronous
async def test_the_switch_is_never_folded_out_of_order():
    app = monitor()
    async with app.run_test():
        kinds = ["lockdown_engaged", "lockdown_lifted", "lockdown_engaged"]
        thrown = [alert(12, key=f"s{at}")._replace(kind=kind) for at, kind in enumerate(kinds)]
        await app.show(later(alerts=tuple(thrown)))
        assert [fold.key for fold in app.dashboard.alerts.records[:3]] == ["s2", "s1", "s0"]


@asynchronous
async def test_messages_about_one_run_go_when_another_is_loaded():
    app = monitor()
    async with app.run_test():
        app.say("That file is damaged.", "error")
        await app.show(later(generation=1))
        assert app.messages == []
