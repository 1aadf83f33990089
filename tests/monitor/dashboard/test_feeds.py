import attrs
import pytest

from dosadi_tui.protocol.frames import Remedy
from dosadi_tui.protocol.watching import Acknowledge
from dosadi_tui.text.spans import line, plain
from sim.commands import Explain, Halt, Lockdown, Quarantine
from tests.monitor.samples import DAY, FRAME, alert, later, monitor, report
from tests.ui.driving import asynchronous, press, screen_text, until
from tests.ui.mouse import click_on


def calm_days(*days):
    """The six rows of each day, none of them news."""
    well = {"news": False, "unread": False, "flags": (), "well": True, "text": line("all well")}
    works = FRAME.staffing
    return tuple(
        report(0)._replace(key=f"{w.key}:{day}", tick=day * DAY, work=w.key, label=w.label, **well)
        for day in days
        for w in works
    )


async def with_news_on_day_5(app):
    rows = list(calm_days(*range(1, 10)))
    rows[25] = rows[25]._replace(news=True, unread=True, well=False, brief=line("trouble begins"))
    await app.show(later(generation=1, reports=tuple(rows), oldest_report=0))
    return app.dashboard.reports


def shown(pane):
    return [(pane.columns[1].text(row), row.label) for row in pane.listing.rows]


@asynchronous
async def test_marks_on_reports_reach_the_worker():
    app = monitor()
    async with app.run_test() as pilot:
        assert "4 unread" in screen_text(app)
        await press(pilot, "3", "n", "m")
        assert "3 unread" in screen_text(app)
        await press(pilot, "enter")
        await until(pilot, "2 unread")
        await press(pilot, "M")
        assert "unread" not in screen_text(app)
        assert [len(each.ids) for each in app.worker.asked(Acknowledge)] == [1, 1, 2]


@asynchronous
async def test_quiet_days_fold_into_one_row_which_opens_to_all_that_it_holds():
    app = monitor()
    async with app.run_test(size=(100, 30)) as pilot:
        reports = await with_news_on_day_5(app)
        assert shown(reports) == [("d6-9", "▸"), ("d5", "Food"), ("d1-4", "▸")]
        await press(pilot, "3", "enter")
        await until(pilot, lambda: len(reports.listing.rows) == 2 + 5 * 6)
        await app.show(later(generation=1, reports=calm_days(10), oldest_report=0))
        assert shown(reports)[0] == ("d6-10", "▾") == shown(reports)[reports.listing.cursor]
        await press(pilot, "enter", *"/day:3-4", "enter")
        assert [day for day, _ in shown(reports)] == ["d4"] * 6 + ["d3"] * 6


@pytest.mark.parametrize(("well", "says"), [(True, "all well"), (False, "trouble in Water")])
@asynchronous
async def test_a_fold_names_trouble_only_if_a_row_in_it_does(well, says):
    water, *rest = calm_days(1)
    rows = (water._replace(flags=("strain",), well=well), *rest)
    app = monitor(attrs.evolve(FRAME, reports=rows, oldest_report=0))
    async with app.run_test():
        assert [plain(row.text) for row in app.dashboard.reports.listing.rows] == [says]


@asynchronous
async def test_bad_news_is_kept_unread_when_its_reports_age_out():
    app = monitor()
    async with app.run_test():
        reports = await with_news_on_day_5(app)
        await app.show(later(generation=1, reports=calm_days(10), oldest_report=8 * DAY))
        assert (shown(reports), reports.unread) == ([("d8-10", "▸"), ("d5", "Food")], 1)


@asynchronous
async def test_a_day_unfolds_to_its_crews_whose_truth_shows_only_when_revealed():
    app = monitor()
    async with app.run_test(size=(160, 36)) as pilot:
        await with_news_on_day_5(app)
        await press(pilot, "3", "j", "enter")
        await until(pilot, "needs 88 · Hale Dale")
        assert "pads" not in screen_text(app)
        assert app.dashboard.reports.listing.fresh == 0
        await press(pilot, "v")
        await until(pilot, "pads · needs 88")
        await press(pilot, "j", "j", "enter")
        await until(pilot, "About admin_log:502")
        await press(pilot, "escape", "k", "k", "enter")
        await until(pilot, lambda: "Hale Dale" not in screen_text(app))


@asynchronous
async def test_a_reader_who_moved_is_told_what_is_new_until_the_pane_loses_the_focus():
    app = monitor()
    async with app.run_test() as pilot:
        reports = await with_news_on_day_5(app)
        await press(pilot, "3", "G")
        news = calm_days(10)[0]._replace(news=True)
        await app.show(later(generation=1, reports=(news,), oldest_report=0))
        await until(pilot, "↑ 1 new")
        await press(pilot, "?", "escape")
        assert shown(reports)[reports.listing.cursor] == ("d1-4", "▸")
        await press(pilot, "tab")
        assert (reports.listing.following, reports.selected) == (True, news)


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


@pytest.mark.parametrize("keys", ["m", "G", "s s G", "/ z z z enter"])
@asynchronous
async def test_a_new_urgent_alert_is_in_view_whatever_the_reader_has_done(keys):
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "4", *keys.split())
        chatter = [alert(number, risk="medium") for number in range(14, 30)]
        await app.show(later(alerts=(alert(13, risk="high", text="The roof leaks"), *chatter)))
        await until(pilot, "The roof leaks")


@asynchronous
async def test_an_urgent_sentence_is_shown_whole_and_a_click_beneath_it_hits_the_right_row():
    app = monitor()
    async with app.run_test() as pilot:
        long = alert(13, risk="high", text="The roof of the second dome leaks on the seedlings")
        others = [alert(number, risk="medium", text=f"Trifle {number}") for number in range(14, 20)]
        await app.show(later(generation=1, alerts=(long, *others)))
        await until(pilot, "on the seedlings")
        await click_on(pilot, "Trifle 19")
        assert app.dashboard.alerts.selected.key == "a19"


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
@asynchronous
async def test_urgent_alerts_take_room_from_the_council_and_give_it_back(size):
    app = monitor()
    async with app.run_test(size=size) as pilot:
        leaks = [alert(number, risk="high", text=f"Leak {number}") for number in range(10, 40)]
        await app.show(later(generation=1, alerts=tuple(leaks[:6])))
        await until(pilot, lambda: all(row.text in screen_text(app) for row in leaks[:6]))
        await app.show(later(generation=1, alerts=tuple(leaks)))
        await until(pilot, lambda: f"↓ {30 - screen_text(app).count('Leak')} m" in screen_text(app))
        await press(pilot, "4", "M")
        await until(pilot, "1.39")  # The last member's weight.


@asynchronous
async def test_the_terms_of_the_filter_and_routine_that_only_a_filter_shows():
    app = monitor()
    async with app.run_test() as pilot:
        board = app.dashboard
        await press(pilot, *"3/work:water", "space", *"flag:queue", "enter")
        assert len(board.reports.listing.rows) == 13
        await press(pilot, "escape", *"/day:soon")
        assert "Cannot read 'soon'" in screen_text(app)
        await app.show(later(alerts=(alert(13, routine=True, risk="low"),)))
        assert "a13" not in [row.key for row in board.alerts.listing.rows]
        await press(pilot, "enter", *"4/is:routine", "enter")
        assert [row.key for row in board.alerts.found] == ["a13"]
        await press(pilot, "escape", *"/risk:med", "space", *"day:>34", "enter", "M")
        assert [row.key for row in board.alerts.found] == ["a10", "a7"]
        assert app.worker.asked(Acknowledge) == [Acknowledge(("a10",))]


@asynchronous
async def test_a_name_that_the_filter_found_is_shown():
    app = monitor()
    async with app.run_test() as pilot:
        rows = tuple(row._replace(names="Food 2 Hale Dale") for row in calm_days(1)[1:2])
        await app.show(later(generation=1, reports=rows, oldest_report=0))
        await press(pilot, *"3/dale")
        await until(pilot, "Hale Dale")


@asynchronous
async def test_a_on_an_alert_does_what_is_chosen_and_says_when_nothing_can_be_done():
    app = monitor()
    async with app.run_test() as pilot:
        await press(pilot, "4", "a")
        await until(pilot, "Nothing can be done")
        offers = Remedy(Halt("order:1"), "Halt it"), Remedy(Lockdown(False), "Lift the lockdown…")
        await app.show(later(alerts=(alert(12, remedies=offers),)))
        await until(pilot, "a acts on it")
        await press(pilot, "a", "enter")
        await until(pilot, lambda: app.worker.given(Halt) == [Halt("order:1")])
        await press(pilot, "a", "down", "enter", "enter")
        await until(pilot, "To confirm, press y")
        assert app.worker.given(Lockdown) == []
        await press(pilot, "y")
        await until(pilot, lambda: app.worker.given(Lockdown) == [Lockdown(False)])


@asynchronous
async def test_a_stop_is_timed_and_a_lockdown_explained_from_the_menu_of_answers():
    app = monitor()
    async with app.run_test() as pilot:
        offers = Remedy(Quarantine("Food", hours=36), "Quarantine…"), Remedy(Explain(), "Reason…")
        await app.show(later(lockdown=attrs.evolve(FRAME.lockdown, remedies=offers)))
        await press(pilot, "H", "enter", "0", "enter")
        await until(pilot, "hours must be")
        await press(pilot, "backspace", "8", "tab", *"rot", "enter")
        await until(pilot, lambda: app.worker.given(Quarantine))
        await press(pilot, "5", "a", "down", "enter", *"leak", "enter")
        await until(pilot, lambda: app.worker.given(Explain) == [Explain("leak")])
        assert app.worker.given(Quarantine) == [Quarantine("Food", True, "rot", 8)]


@pytest.mark.parametrize(("answer", "lifts"), [("escape", []), ("y", [Lockdown(False)])])
@asynchronous
async def test_l_cancels_a_countdown_at_once_and_then_asks_whether_to_lift(answer, lifts):
    app = monitor()
    async with app.run_test() as pilot:
        timed = attrs.evolve(FRAME.lockdown, active=True, countdown="lifts in 3 h")
        await app.show(later(lockdown=timed))
        await until(pilot, "lifts in 3 h")
        await press(pilot, "l")
        await until(pilot, "Its countdown is cancelled")
        await press(pilot, answer)
        await until(pilot, lambda: app.worker.given(Lockdown) == [Lockdown(), *lifts])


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
