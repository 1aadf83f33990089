from collections import Counter

import pytest

from sim import InputError, Simulation
from sim.colony.honesty import Account, Honesty, as_told, honesty_of
from sim.colony.people import Workload
from sim.commands import Audit, Dismiss, Shock
from sim.governance.judgement.briefing import make_briefing
from tests.runs import DAY, calm, events

TROUBLE = Account(episodes=30, strain=20, queue=0, workload=Workload(asked=18, undone=10))
SHARP = {"council__aptitude": {"lowest": 0.95, "highest": 0.95}, "reports__counting_error": 0}


def led_by(sim, honesty):
    colony = sim.world.colony
    return next(crew for crew in colony.state.crews if colony.honesty(crew.supervisor) is honesty)


def test_a_hider_admits_little_of_the_trouble_and_nothing_false_on_a_quiet_day():
    told = as_told(TROUBLE, Honesty.HIDES, normal=10)
    assert (told.strain, told.workload) == (3, pytest.approx((10 + 0.15 * 8, 1.5)))
    quiet = Account(30, 0, 0, Workload(10, 0))
    assert as_told(quiet, Honesty.HIDES, normal=10) == quiet


def test_a_padder_adds_to_everything():
    told = as_told(TROUBLE, Honesty.PADS, normal=10)
    assert (told.strain, told.workload) == (26, pytest.approx((28.8, 10 + 10.8)))


def test_honesty_belongs_to_the_person_and_the_setting_is_the_share_who_lack_it():
    people = calm(2400).world.colony.state.colonists
    few, many = (
        {c.number for c in people if honesty_of(c, 1, share) is not Honesty.HONEST}
        for share in (0.1, 0.4)
    )
    assert few < many
    assert (len(few), len(many)) == pytest.approx((240, 960), rel=0.15)


def test_an_audit_takes_time_and_clears_an_honest_supervisor():
    sim = calm(240, policy="none", **SHARP)
    sim.advance(1)
    water = sim.world.colony.departments["water_handling"]
    backlog = water.backlog
    sim.apply(Audit("water 2"))
    assert water.backlog - backlog == pytest.approx(len(water.crews[1].members) * 3 / 24)
    assert not events(sim, "audit_finding")
    sim.advance(0.5)
    (finding,) = events(sim, "audit_finding")
    assert finding.details["found"] == pytest.approx(finding.details["claimed"], rel=0.1)
    reports = make_briefing(sim.world.office).work["water_handling"].reports
    assert [report.credibility for report in reports] == [0.6, 1.0, 0.6, 0.6]


def test_an_audit_proves_a_padder_who_is_dismissed_and_no_longer_believed():
    sim = calm(240, policy="none", reports__liars=0.3, model=2, **SHARP)
    sim.advance(1)
    crew = led_by(sim, Honesty.PADS)
    liar = crew.supervisor
    sim.apply(Audit(crew.id))
    assert sim.advance(0.5, until="dismissal")
    assert crew.supervisor is not liar and liar in crew.members
    reports = make_briefing(sim.world.office).work[crew.department.work_type].reports
    assert next(report for report in reports if report.crew == crew.label).credibility == 0
    totals = sim.summary()["totals"]
    assert (totals["audits"], totals["dismissed"], totals["dismissed_liars"]) == (1, 1, 1)
    cause = events(sim, "dismissal")[0]
    for kind in ("audit_finding", "audit", "admin_log"):
        cause = sim.history.get(cause.caused_by[0].id)
        assert cause.id.startswith(f"{kind}:")


def test_dismissing_an_honest_supervisor_counts_no_liar_and_silences_the_crew_a_while():
    sim = calm(240, policy="none")
    sim.advance(0.9)
    sim.apply(Dismiss("Food 1"))
    sim.advance(0.2)
    assert "Food 1" not in {report.crew_label for report in sim.history.reports}
    totals = sim.summary()["totals"]
    assert (totals["dismissed"], totals["dismissed_liars"]) == (1, 0)


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (Audit("Watter 1"), "no crew 'Watter 1'. Did you mean 'Water 1'"),
        (Audit("Food 1"), "being audited already"),
        (Audit("Water 1"), "no recent report"),
        (Dismiss("Water 1"), "Nobody in Water 1 can take over"),
    ],
)
def test_a_refused_audit_or_dismissal_changes_nothing(command, why):
    sim = calm(48, policy="none", colony__crew_size=2)
    sim.advance(1)
    sim.apply(Audit("Food 1"))
    sim.apply(Dismiss("Water 1"))
    digest = sim.digest()
    with pytest.raises(InputError, match=why):
        sim.apply(command)
    assert sim.digest() == digest


def test_the_council_audits_by_itself_only_if_it_may_and_only_where_reports_conflict():
    def totals(**settings):
        sim = calm(240, model=2, **SHARP, **settings)
        sim.advance(6)
        return sim.summary()["totals"]

    assert totals()["audits"] == totals(reports__liars=0.3, audits__enabled=False)["audits"] == 0
    found = totals(reports__liars=0.3)
    assert 0 < found["dismissed"] == found["dismissed_liars"]


def test_where_all_hide_alike_the_gauge_gives_them_away():
    sim = calm(240, reports__shading=0.95, **SHARP)
    sim.apply(Shock("water_handling", 2, 20))
    sim.advance(7)
    assert "the water gauge falls" in events(sim, "audit")[0].text


def test_audits_and_what_they_found_survive_a_save():
    sim = Simulation.new("cover-up")
    assert sim.advance(20, until="dismissal")
    twin = Simulation(sim.capture())
    for each in (sim, twin):
        each.advance(5)
    assert sim.summary() == twin.summary()


def careful_lies(sim, crew):
    """The share by which the crew's next report is out, day by day."""
    while True:
        sim.advance(1)
        report = [each for each in sim.history.reports if each.crew_id == crew.id][-1]
        yield report.metrics["work_asked"] / crew.true_workload.asked - 1


def among_careful_liars(liars, policy="none"):
    rules = {"reports__liars": liars, "reports__counting_error": 0, "policy": policy}
    return calm(120, model=3, colony__crew_size=6, **rules)


def test_careful_liars_creep_up_on_one_story_and_lie_low_after_an_audit():
    sim = among_careful_liars(1)
    water = sim.world.colony.departments["water_handling"]
    lies = careful_lies(sim, water.crews[0])
    first = [abs(next(lies)) for _ in range(5)]
    assert first == pytest.approx([0, 0, 0.06, 0.12, 0.18], abs=0.01)
    assert len({sim.world.colony.honesty(crew.supervisor) for crew in water.crews}) == 1
    sim.apply("audit", crew="Water 1")
    assert [next(lies) for _ in range(2)] == pytest.approx([0, 0], abs=0.01)


def test_a_careful_liar_goes_far_only_where_siblings_lie_too():
    sim = among_careful_liars(0.35)
    sim.advance(14)
    found = set()
    for department in sim.world.colony.departments.values():
        liars = [crew for crew in department.crews if crew.supervisor.has_lied]
        for crew in liars:
            report = [each for each in sim.history.reports if each.crew_id == crew.id][-1]
            lie = abs(report.metrics["work_asked"] / crew.true_workload.asked - 1)
            lone = sim.settings.reports.lone_lie
            assert lie > 2 * lone if len(liars) > 1 else lie == pytest.approx(lone, abs=0.01)
            found.add(len(liars) > 1)
    assert found == {True, False}


def test_the_council_catches_careful_liars_late_and_with_two_checks_a_day_at_most():
    sim = among_careful_liars(0.35, "council")
    sim.advance(20)
    days = Counter(each.tick // DAY for each in events(sim, "audit"))
    assert max(days.values()) == 2
    assert events(sim, "dismissal")[0].tick > 5 * DAY


def test_a_dismissal_costs_the_crew_half_a_day():
    sim = among_careful_liars(0)
    water = sim.world.colony.departments["water_handling"]
    before = water.backlog
    sim.apply(Dismiss("Water 1"))
    assert water.backlog - before == pytest.approx(len(water.crews[0].members) / 2)
