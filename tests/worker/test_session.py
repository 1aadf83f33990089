"""The worker's side with a real run, in this process."""

import json
import math

import pytest

from dosadi_tui.protocol.clock import CancelRewind, Rewind, Step, StepBack, TogglePause
from dosadi_tui.protocol.commands import SetLockdown
from dosadi_tui.protocol.frames import Mark
from dosadi_tui.protocol.saves import ListSaves, Load, Save
from dosadi_tui.protocol.watching import GetPage, MarkSeen
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import plain
from dosadi_tui.worker.moments import timeline_marks
from sim import commands, history
from sim.core.errors import InputError
from tests.worker.support import ask, frame_of, settle

DAY = 120_000
WATER = "water_handling"


@pytest.fixture
def open_client(open_client):
    """In a drought, so that there is something to report."""

    def opened(days=0, **more):
        client = open_client(population=48, **more)
        client.apply(commands.Shock(WATER, 2.5, 20))
        ask(client, Step(days * DAY))
        return settle(client)

    return opened


def read(client, link):
    return ask(client, GetPage(link))


def text_of(page):
    return "\n".join(plain(entry.text) for entry in page.entries)


def test_each_report_reaches_the_screen_once_flagged_ones_alone_and_the_rest_by_day(open_client):
    client, rows = open_client(), {}
    for _ in range(16):
        ask(client, Step(DAY // 2))
        for row in frame_of(settle(client)).reports:
            assert row.key not in rows or not row.flags
            rows[row.key] = row
    reports = client.sim.history.reports
    flagged = [report.id for report in reports if report.flagged]
    assert flagged
    assert [key for key, row in rows.items() if row.unread] == flagged
    quiet = [int(row.crew.split()[0]) for row in rows.values() if not row.flags]
    assert (len(quiet), sum(quiet)) == (8, len(reports) - len(flagged))


def test_a_paused_run_has_no_new_frame_until_something_happens(open_client):
    client = open_client(1)
    frame_of(client)
    assert settle(client).cursor.due_in(gap=0) == math.inf
    state = ask(client, SetLockdown(True))
    assert client.cursor.due_in(gap=60) == 0
    assert (state.active, state.since, state.by) == (True, "day 1 00:00", "operator")


def test_a_breakpoint_pauses_at_its_tick_at_max_speed(open_client):
    client = open_client(breakpoints=["vote"])
    ask(client, TogglePause())
    frame = frame_of(settle(client))
    assert frame.pace.paused
    assert frame.tick == client.sim.history.votes[0].tick
    assert "breakpoint vote" in frame.notices[-1].text


def test_marks_and_a_lockdown_survive_a_save_and_a_bad_load_changes_nothing(open_client):
    client = open_client(8)
    first = frame_of(client)
    seen = [next(row.key for row in first.reports if row.unread), first.alerts[0].key]
    ask(client, MarkSeen(seen))
    ask(client, SetLockdown(True))
    digest = client.sim.digest()
    assert ask(client, Save("kept", False))
    ask(client, ListSaves())  # It waits for the write.
    assert not ask(client, Save("kept", False))
    with pytest.raises(InputError):
        ask(client, Load("nothing"))
    assert frame_of(client).generation == first.generation

    ask(client, SetLockdown(False))
    ask(client, Load("kept"))
    frame = frame_of(client)
    assert (frame.generation, frame.lockdown.active, client.sim.digest()) == (1, True, digest)
    assert [row.key for row in frame.reports if row.flags and not row.unread] == seen[:1]
    assert [row.key for row in frame.alerts if row.acknowledged] == seen[1:]


def test_a_rewind_shows_the_future_until_a_command_replaces_it(open_client):
    client = open_client(2)
    client.apply(commands.Praise("Ada"))
    frame_of(client)
    ask(client, StepBack(DAY // 2))
    ask(client, StepBack(DAY // 2))
    frame = frame_of(settle(client))
    assert (frame.tick, frame.last_tick, frame.generation) == (DAY, 2 * DAY, 1)
    assert Mark("command", 2 * DAY, 2 * DAY) in frame.marks
    assert max(row.tick for row in frame.reports) == DAY

    client.apply(commands.Praise("Bob"))
    frame = frame_of(client)
    assert (frame.last_tick, frame.generation) == (DAY, 1)
    assert max(mark.tick for mark in frame.marks) == DAY


def test_a_cancelled_rewind_leaves_the_run_where_it_was(open_client):
    client = open_client(3)
    ask(client, Rewind(DAY))
    assert frame_of(client).pace.replay is not None
    ask(client, CancelRewind())
    frame = frame_of(settle(client))
    assert (frame.tick, frame.pace.replay, frame.generation) == (3 * DAY, None, 0)


def test_enter_alone_leads_from_a_staffing_change_to_the_episodes_behind_it(open_client):
    client = open_client(8)
    work = read(client, Link("work", WATER))
    link = [e.link for e in work.entries if e.link and e.link.id.startswith("move:")][-1]
    titles = []
    while link:
        page = read(client, link)
        titles.append(page.title)
        link = page.start
    assert titles[:3] == ["Move", "Order", "Vote"]
    assert titles[-1].startswith("Report on Water")
    assert "work episodes" in text_of(page)
    crew = read(
        client,
        next(entry.link for entry in page.entries if entry.link and entry.link.kind == "crew"),
    )
    colonist = text_of(read(client, next(entry.link for entry in crew.entries if entry.link)))
    for heading in ("Goal", "Needs", "Proficiency", "Beliefs", "Episodes"):
        assert heading in colonist


def test_a_councillors_weight_is_worked_out_factor_by_factor(open_client):
    client = open_client()
    ada = client.sim.world.council.find("Ada")
    scores = ada.performance
    scores.quality_score = scores.speed_score = scores.feedback_score = scores.success_rate = 0.92
    ada.happiness = 80
    bonus = client.sim.settings.voting.weights.specialization["coding"]
    text = text_of(read(client, Link("councillor", ada.id)))
    for step in ("1.00  base", "1.88  for performance", "1.12  for happiness", "2.11  on most"):
        assert step in text
    assert f"{1.88 * 1.12 * bonus:.2f}  on coding" in text


def test_a_fired_councillors_page_becomes_the_firing_with_its_causes(open_client):
    client = open_client()
    link = Link("councillor", client.sim.world.council.find("Bob").id)
    client.apply(commands.Criticise("Bob", "Late again"))
    client.apply(commands.Fire("Bob"))
    page = read(client, link)
    assert page.title == "Firing"
    assert "Late again" in text_of(page)


def test_a_record_that_has_aged_out_offers_a_rewind_that_brings_it_back(open_client):
    client = open_client(2, **{"history.records": 100})
    first = client.sim.history.reports[0]
    link = Link("record", first.id, first.tick)
    ask(client, Step(25 * DAY))
    page = read(settle(client), link)
    assert page.gone
    assert page.entries[-1].link == Link("rewind", "", first.tick)
    ask(client, Rewind(first.tick))
    assert not read(settle(client), link).gone


@pytest.mark.parametrize("mode", ["standard", "competitive"])
def test_every_link_opens_and_reading_changes_nothing(open_client, mode):
    client = open_client(11, **{"council.mode": mode})
    client.apply(commands.Fire(client.sim.world.council.councillors[0].id))
    client.apply(commands.Lockdown())
    digest, frame = client.sim.digest(), frame_of(client)
    waiting = [Link("work", row.key) for row in frame.staffing] + [Link("lockdown", "")]
    waiting += [row.link for row in frame.reports]
    waiting += [Link("record", row.key, row.tick) for row in frame.alerts]
    seen = set(waiting)
    while waiting:
        page = read(client, waiting.pop())
        assert page.title
        assert json.loads(page.raw) if page.raw else page.gone or page.title == "Lockdown"
        new = {entry.link for entry in page.entries if entry.link} - seen
        seen |= new
        waiting += new
    kinds = {link.id.partition(":")[0] for link in seen}
    assert {"vote", "admin_log", "crew", "colonist", "happiness", "grave", "order"} <= kinds
    assert client.sim.digest() == digest


def test_lockdowns_are_spans_on_the_timeline():
    moments = [(10, "lockdown"), (20, "shock"), (30, "lifted"), (90, "lockdown")]
    marks = timeline_marks([history.Mark(tick, kind, "", "") for tick, kind in moments], 100)
    assert set(marks) == {("shock", 20, 20), ("lockdown", 10, 30), ("lockdown", 90, 100)}
