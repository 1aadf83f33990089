import attrs
import pytest

from sim.colony import reports
from sim.colony.episodes import (
    FAILURE,
    INCIDENT,
    OVERWORKED,
    QUEUE,
    STRAIN,
    EmotionSnapshot,
    EpisodeChannel,
    EpisodeVerb,
)
from sim.colony.settings import ReportSettings
from sim.colony.work_types import WorkType
from sim.commands import Lockdown, Pin
from tests.runs import DAY, HOUR, calm

WATER = WorkType.WATER_HANDLING


def water_crew(sim):
    return sim.world.colony.departments[WATER].crews[0]


def report_on(tags, tick=DAY, log=None, settings=None, ticks=None):
    crew = water_crew(calm())
    crew.observed = [
        (at, EpisodeVerb.WORKED, 0, 0, bits)
        for at, bits in zip(ticks or [tick] * len(tags), tags, strict=True)
    ]
    return reports.write_report(
        crew, "Ilse", tick, log or reports.AdminLog(), settings or ReportSettings()
    )


def test_every_founding_supervisor_reports_at_the_start_of_day_one_and_not_before():
    sim = calm(240)
    sim.advance(ticks=DAY - 1)
    assert not sim.history.reports
    sim.advance(ticks=1)
    crews = [crew for d in sim.world.colony.departments.values() for crew in d.crews]
    assert [r.crew_id for r in sim.history.reports] == [crew.id for crew in crews]
    assert [r.log_id for r in sim.history.reports] == [f"admin_log:{n}" for n in range(len(crews))]
    assert {(r.tick_start, r.tick_end) for r in sim.history.reports} == {(0, DAY)}


def test_no_supervisor_reports_twice_in_a_day():
    sim = calm(120, shocks__enabled=True)
    sim.advance(20)
    last = {}
    for report in sim.history.reports:
        assert report.tick - last.get(report.author_agent_id, 0) >= DAY
        last[report.author_agent_id] = report.tick
    assert len(sim.history.reports) > 200


def test_each_work_episode_is_reported_exactly_once():
    sim = calm(120, reports__crisis_hydration=0, council__enabled=False)
    sim.advance(6)
    totals = sim.summary()["totals"]
    for metric, total in [
        ("work_related", "work_episodes"),
        ("strain", "strain_episodes"),
        ("queue_issues", "queue_episodes"),
    ]:
        assert (
            sum(r.metrics[f"episodes_{metric}"] for r in sim.history.reports) == totals[total] > 0
        )


def test_tags_are_counted_into_the_four_metrics():
    report = report_on([0, STRAIN, OVERWORKED, STRAIN | OVERWORKED | QUEUE, INCIDENT, FAILURE])
    assert report.metrics == {
        "episodes_work_related": 6,
        "episodes_queue_issues": 1,
        "episodes_strain": 3,
        "episodes_incidents": 2,
    }


@pytest.mark.parametrize(("tag", "flag"), [(STRAIN, "strain_high"), (QUEUE, "queue_chronic")])
def test_a_flag_needs_strictly_more_than_three_in_ten(tag, flag):
    assert not report_on([tag] * 3 + [0] * 7).flagged
    assert report_on([tag] * 4 + [0] * 9).flags == {"strain_high": 0, "queue_chronic": 0, flag: 1}


def test_a_report_on_no_work_raises_no_flag():
    assert report_on([]).flags == {"strain_high": 0, "queue_chronic": 0}


def test_episodes_before_the_window_are_left_out():
    report = report_on([STRAIN, 0, 0], tick=3 * DAY, ticks=[2 * DAY - 1, 2 * DAY, 3 * DAY])
    assert (report.metrics["episodes_work_related"], report.metrics["episodes_strain"]) == (2, 0)


def test_shading_hides_strain_from_the_report():
    report = report_on([STRAIN] * 8 + [0] * 2, settings=ReportSettings(shading=0.75))
    assert (report.metrics["episodes_strain"], report.flagged) == (2, False)


def test_a_new_supervisor_serves_40_000_ticks_first():
    sim = calm()
    sim.advance(2)
    sim.apply(Pin("water_handling", 13))
    sim.advance(ticks=40_000 - 1)
    assert not [r for r in sim.history.reports if r.crew_label == "Water 2"]
    sim.advance(ticks=1)
    assert sim.history.reports[-1].crew_label == "Water 2"


@pytest.mark.parametrize(
    ("need", "ticks", "crisis"),
    [
        ("fed_at", 60_000, False),
        ("fed_at", 60_001, True),
        ("watered_at", 63_999, False),
        ("watered_at", 64_001, True),
    ],
)
def test_crisis_is_hunger_over_1_2_or_hydration_under_0_2(need, ticks, crisis):
    sim = calm()
    crew = water_crew(sim)
    crew.supervisor.fed_at = crew.supervisor.watered_at = DAY
    setattr(crew.supervisor, need, DAY - ticks)
    assert reports.in_crisis(crew, DAY, ReportSettings(), sim.settings.colony.needs) is crisis


def test_a_report_waits_out_a_crisis_and_is_then_written():
    sim = calm()
    sim.advance(ticks=DAY - 1)
    crew = water_crew(sim)
    crew.supervisor.fed_at = 0
    sim.advance(ticks=1)
    assert crew.id not in {r.crew_id for r in sim.history.reports}
    sim.advance(0.5)
    assert crew.id in {r.crew_id for r in sim.history.reports}


def test_the_report_goal_is_made_once_and_waits_for_the_end_of_a_lockdown():
    sim = calm(reports__crisis_hydration=0, reports__crisis_hunger=2)
    sim.advance(ticks=DAY - 1)
    sim.apply(Lockdown(True))
    sim.advance(ticks=3 * HOUR)
    assert (water_crew(sim).report_goal_since, len(sim.history.reports)) == (DAY, 0)
    sim.apply(Lockdown(False))
    sim.advance(ticks=1)
    assert (water_crew(sim).report_goal_since, len(sim.history.reports)) == (None, 6)


def test_the_supervisor_gets_an_episode_of_the_report():
    sim = calm()
    sim.advance(1)
    report, supervisor = sim.history.reports[0], water_crew(sim).supervisor
    episode = sim.world.colony.episodes_of(supervisor)[-1]
    assert episode.verb is EpisodeVerb.SUPERVISOR_REPORT_SUBMITTED
    assert (episode.summary_tag, episode.location_id) == ("supervisor_report_submitted", None)
    assert episode.owner_agent_id == episode.target_id == report.author_agent_id
    assert episode.tags == {"report", "supervisor", "water_handling", "crew"}
    assert (episode.goal_relevance, episode.importance, episode.reliability) == (0.3, 0.3, 0.9)
    assert episode.emotion == EmotionSnapshot(valence=0.3, arousal=0.2, threat=0.0)
    names = ("episodes_work_related", "episodes_strain", "episodes_incidents")
    counted = {name: report.metrics[name] for name in names}
    named = {"log_id": report.log_id, "work_type": "WATER_HANDLING", "crew_id": report.crew_id}
    assert episode.details == named | counted


def test_a_supervisor_observes_the_crew_and_keeps_that_through_sleep():
    sim = calm()
    sim.advance(ticks=DAY - 1)  # nearly everyone has slept by now
    crew = water_crew(sim)
    work = [
        e for e in sim.world.colony.episodes_of(crew.supervisor) if e.verb is EpisodeVerb.WORKED
    ]
    assert len(work) == crew.department.today.episodes
    assert all("water_handling" in episode.tags for episode in work)
    seen = {e.target_id for e in work if e.channel is EpisodeChannel.OBSERVED}
    assert seen == {member.id for member in crew.members[1:]}


def test_metrics_are_the_share_of_flags_within_240_000_ticks():
    sim = calm()
    log = sim.world.colony.state.admin_log
    for tick, tags in [
        (DAY - 1, [STRAIN]),
        (DAY, [STRAIN]),
        (2 * DAY, [QUEUE]),
        (3 * DAY, [0]),
        (3 * DAY, [STRAIN]),
    ]:
        report_on(tags, tick, log)
    sim.world.recorder.tick = 3 * DAY
    assert sim.world.colony.report_metrics() == {
        "report_avg_strain_water_handling": 2 / 4,
        "report_avg_queue_water_handling": 1 / 4,
    }


def test_the_admin_log_keeps_only_its_horizon():
    log, report = reports.AdminLog(), report_on([0])
    for day in range(1, 100):
        log.add(attrs.evolve(report, tick_end=day * DAY), 2 * DAY)
    assert [entry.tick // DAY for entry in log.entries] == [97, 98, 99]
    assert log.next_seq == 99


def test_a_vast_colony_spreads_its_reports_and_has_them_all_in_by_the_meeting(monkeypatch):
    monkeypatch.setattr("sim.colony.colony.REPORTS_AT_ONCE", 1)
    sim = calm(240, policy="none")
    sim.advance(ticks=DAY + 5 * HOUR)
    crews = len(sim.world.colony.state.crews)
    hours = [(report.tick - DAY) // HOUR for report in sim.history.reports]
    assert hours == [number // (crews // 4) for number in range(crews)]
