from dosadi_tui.protocol.watching import Acknowledge
from dosadi_tui.text.spans import line
from tests.monitor.samples import DAY, alert, later, monitor, report
from tests.ui.driving import asynchronous, press, screen_text, until


@asynchronous
async def test_marks_on_reports_reach_the_worker():
    app = monitor()
    async with app.run_test() as pilot:
        assert "4 unread" in screen_text(app)
        await press(pilot, "3", "m")
        assert "3 unread" in screen_text(app)
        await press(pilot, "n", "enter")
        await until(pilot, "2 unread")
        await press(pilot, "M")
        assert "unread" not in screen_text(app)
        assert app.worker.asked(Acknowledge) == [
            Acknowledge(("admin_log:36",)),
            Acknowledge(("admin_log:33",)),
            Acknowledge(("admin_log:37", "admin_log:34")),
        ]


@asynchronous
async def test_a_day_unfolds_to_its_crews_whose_truth_shows_only_when_revealed():
    app = monitor()
    async with app.run_test(size=(140, 36)) as pilot:
        await press(pilot, "3", "j", "enter")
        await until(pilot, "needs 88 · Hale Dale · doubted")
        assert "pads" not in screen_text(app)
        assert app.dashboard.reports.listing.fresh == 0
        await press(pilot, "v")
        await until(pilot, "pads · needs 88")
        await press(pilot, "j", "j", "enter")
        await until(pilot, "About admin_log:4202")
        await press(pilot, "escape", "k", "k", "enter")
        await until(pilot, lambda: "Hale Dale" not in screen_text(app))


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
        assert reports.selected.key == "water_handling:44"
        assert len(reports.records) == 44 - 6


@asynchronous
async def test_a_days_row_changes_in_place():
    app = monitor()
    async with app.run_test() as pilot:
        await app.show(later(reports=(report(38, brief=line("trouble begins")),)))
        await until(pilot, "d42  Climate  trouble begins")
        assert len(app.dashboard.reports.records) == 39


@asynchronous
async def test_an_incident_is_urgent_until_it_is_acknowledged_or_over_and_then_sinks():
    app = monitor()
    async with app.run_test() as pilot:
        assert "2 urgent" in screen_text(app)
        await app.show(later(alerts=(alert(12, over=True),)))
        await until(pilot, "1 urgent")
        assert [row.key for row in app.dashboard.alerts.records[:4]] == ["a11", "a10", "a12", "a9"]
        await press(pilot, "4", "m")
        assert "urgent" not in screen_text(app)
        assert app.worker.asked(Acknowledge) == [Acknowledge(("a11",))]


@asynchronous
async def test_the_terms_of_the_filter():
    app = monitor()
    async with app.run_test() as pilot:
        board = app.dashboard
        await press(pilot, *"3/work:water", "space", *"flag:queue", "enter")
        assert len(board.reports.listing.rows) == 13
        await press(pilot, "escape", *"/author:ilse", "space", *"day:41", "space", *"is:unread")
        assert [row.label for row in board.reports.listing.rows] == ["Water", "Food"]
        await press(pilot, "enter", *"4/risk:med", "enter")
        assert [row.key for row in board.alerts.listing.rows] == ["a10", "a7", "a4", "a1"]
        await press(pilot, *"/zzz")
        assert "No row has 'risk:medzzz'" in screen_text(app)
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
async def test_messages_about_one_run_go_when_another_is_loaded():
    app = monitor()
    async with app.run_test():
        app.say("That file is damaged.", "error")
        await app.show(later(generation=1))
        assert app.messages == []
