"""The worker's side with a real run, in this process."""

import json
import math
import pickle

import pytest

from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import plain
from dosadi_tui.worker import framing, requests
from dosadi_tui.worker.session import Desk
from dosadi_tui.protocol.frames import Mark
from dosadi_tui.worker.pacing import Pacer
from sim import commands, history
from sim.core.errors import InputError
from sim.live.live_run import LiveRun
from sim.storage.start import Start

DAY = 120_000
WATER = "water_handling"


@pytest.fixture
def open_desk():
    desks = []

    def open_(days=0, breakpoints=(), **settings):
        start = Start(seed=7, population=48, settings=settings, breakpoints=breakpoints)
        desks.append(desk := Desk(LiveRun.open(start), Pacer(math.inf, paused=True)))
        desk.apply(commands.Shock(WATER, 2.5, 20))
        requests.step(desk, days * DAY)
        return finish(desk)

    yield open_
    for desk in desks:
        desk.close()


def finish(desk):
    while desk.work():
        pass
    return desk


def text_of(page):
    return "\n".join(plain(entry.text) for entry in page.entries)


def test_each_report_reaches_the_screen_once_flagged_ones_alone_and_the_rest_by_day(open_desk):
    desk, rows = open_desk(), {}
    for _ in range(16):
        requests.step(desk, DAY // 2)
        for row in finish(desk).frame().reports:
            assert row.key not in rows or not row.flags
            rows[row.key] = row
    reports = desk.sim.history.reports
    flagged = [report.id for report in reports if report.flagged]
    assert flagged
    assert [key for key, row in rows.items() if row.unread] == flagged
    quiet = [int(row.crew.split()[0]) for row in rows.values() if not row.flags]
    assert (len(quiet), sum(quiet)) == (8, len(reports) - len(flagged))


def test_a_paused_run_has_no_new_frame_until_something_happens(open_desk):
    desk = open_desk(1)
    desk.frame()
    assert not finish(desk).changed
    state = requests.set_lockdown(desk, True)
    assert (desk.changed, desk.urgent) == (True, True)
    assert (state.active, state.since, state.by) == (True, "day 1 00:00", "operator")


def test_a_breakpoint_pauses_at_its_tick_at_max_speed(open_desk):
    desk = open_desk(breakpoints=["vote"])
    requests.toggle_pause(desk)
    frame = finish(desk).frame()
    assert frame.pace.paused
    assert frame.tick == desk.sim.history.votes[0].tick
    assert "breakpoint vote" in frame.notices[-1].text


def test_marks_and_a_lockdown_survive_a_save_and_a_bad_load_changes_nothing(open_desk):
    desk = open_desk(8)
    first = desk.frame()
    seen = [next(row.key for row in first.reports if row.unread), first.alerts[0].key]
    requests.mark_seen(desk, seen)
    requests.set_lockdown(desk, True)
    digest = desk.sim.digest()
    assert requests.save(desk, "kept", False)
    list(requests.list_saves(desk))  # It waits for the write.
    assert not requests.save(desk, "kept", False)
    with pytest.raises(InputError):
        requests.load(desk, "nothing")
    assert desk.frame().epoch == first.epoch

    requests.set_lockdown(desk, False)
    requests.load(desk, "kept")
    frame = desk.frame()
    assert (frame.epoch, frame.lockdown.active, desk.sim.digest()) == (1, True, digest)
    assert [row.key for row in frame.reports if row.flags and not row.unread] == seen[:1]
    assert [row.key for row in frame.alerts if row.acknowledged] == seen[1:]


def test_a_rewind_shows_the_future_until_a_command_replaces_it(open_desk):
    desk = open_desk(2)
    desk.apply(commands.Praise("Ada"))
    desk.frame()
    requests.step_back(desk, DAY // 2)
    requests.step_back(desk, DAY // 2)
    frame = finish(desk).frame()
    assert (frame.tick, frame.last_tick, frame.epoch) == (DAY, 2 * DAY, 1)
    assert Mark("command", 2 * DAY, 2 * DAY) in frame.marks
    assert max(row.tick for row in frame.reports) == DAY

    desk.apply(commands.Praise("Bob"))
    frame = desk.frame()
    assert (frame.last_tick, frame.epoch) == (DAY, 1)
    assert max(mark.tick for mark in frame.marks) == DAY


def test_a_cancelled_rewind_leaves_the_run_where_it_was(open_desk):
    desk = open_desk(3)
    requests.rewind(desk, DAY)
    assert desk.frame().pace.replay is not None
    requests.cancel_rewind(desk)
    frame = finish(desk).frame()
    assert (frame.tick, frame.pace.replay, frame.epoch) == (3 * DAY, None, 0)


def test_enter_alone_leads_from_a_staffing_change_to_the_episodes_behind_it(open_desk):
    desk = open_desk(8)
    work = desk.page(Link("work", WATER))
    link = [e.link for e in work.entries if e.link and e.link.id.startswith("move:")][-1]
    titles = []
    while link:
        page = desk.page(link)
        titles.append(page.title)
        link = page.start
    assert titles[:3] == ["Move", "Order", "Vote"]
    assert titles[-1].startswith("Report on Water")
    assert "work episodes" in text_of(page)
    crew = desk.page(
        next(entry.link for entry in page.entries if entry.link and entry.link.kind == "crew")
    )
    colonist = text_of(desk.page(next(entry.link for entry in crew.entries if entry.link)))
    for heading in ("Goal", "Needs", "Proficiency", "Beliefs", "Episodes"):
        assert heading in colonist


def test_a_councillors_weight_is_worked_out_factor_by_factor(open_desk):
    desk = open_desk()
    ada = desk.sim.world.council.find("Ada")
    scores = ada.performance
    scores.quality_score = scores.speed_score = scores.feedback_score = scores.success_rate = 0.92
    ada.happiness = 80
    bonus = desk.sim.settings.voting.weights.specialization["coding"]
    text = text_of(desk.page(Link("councillor", ada.id)))
    for step in ("1.00  base", "1.88  for performance", "1.12  for happiness", "2.11  on most"):
        assert step in text
    assert f"{1.88 * 1.12 * bonus:.2f}  on coding" in text


def test_a_fired_councillors_page_becomes_the_firing_with_its_causes(open_desk):
    desk = open_desk()
    link = Link("councillor", desk.sim.world.council.find("Bob").id)
    desk.apply(commands.Criticise("Bob", "Late again"))
    desk.apply(commands.Fire("Bob"))
    page = desk.page(link)
    assert page.title == "Firing"
    assert "Late again" in text_of(page)


def test_a_record_that_has_aged_out_offers_a_rewind_that_brings_it_back(open_desk):
    desk = open_desk(2, **{"history.records": 100})
    first = desk.sim.history.reports[0]
    link = Link("record", first.id, first.tick)
    requests.step(desk, 25 * DAY)
    page = finish(desk).page(link)
    assert page.gone
    assert page.entries[-1].link == Link("rewind", "", first.tick)
    requests.rewind(desk, first.tick)
    assert not finish(desk).page(link).gone


@pytest.mark.parametrize("mode", ["standard", "competitive"])
def test_every_link_opens_and_reading_changes_nothing(open_desk, mode):
    desk = open_desk(11, **{"council.mode": mode})
    desk.apply(commands.Fire(desk.sim.world.council.councillors[0].id))
    desk.apply(commands.Lockdown())
    digest, frame = desk.sim.digest(), desk.frame()
    waiting = [Link("work", row.key) for row in frame.staffing] + [Link("lockdown", "")]
    waiting += [row.link for row in frame.reports]
    waiting += [Link("record", row.key, row.tick) for row in frame.alerts]
    seen = set(waiting)
    while waiting:
        page = pickle.loads(pickle.dumps(desk.page(waiting.pop())))
        assert page.title
        assert json.loads(page.raw) if page.raw else page.gone or page.title == "Lockdown"
        new = {entry.link for entry in page.entries if entry.link} - seen
        seen |= new
        waiting += new
    kinds = {link.id.partition(":")[0] for link in seen}
    assert {"vote", "admin_log", "crew", "colonist", "happiness", "grave", "order"} <= kinds
    assert desk.sim.digest() == digest


def test_lockdowns_are_spans_on_the_timeline():
    moments = [(10, "lockdown"), (20, "shock"), (30, "lifted"), (90, "lockdown")]
    marks = framing.marks([history.Mark(tick, kind, "", "") for tick, kind in moments], 100)
    assert set(marks) == {("shock", 20, 20), ("lockdown", 10, 30), ("lockdown", 90, 100)}
