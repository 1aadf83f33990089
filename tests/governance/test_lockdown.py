from sim.colony import needs
from sim.colony.people import Goal
from sim.commands import Lockdown, Pin, Shock
from tests.governance.test_tasks import with_an_order
from tests.runs import audit, calm, events


def test_nothing_is_worked_reported_voted_or_moved():
    sim, _ = with_an_order()
    sim.apply(Lockdown(True))
    sim.apply(Pin("scout_interior", 30))
    before = sim.summary()["totals"]
    sim.advance(10)
    assert sim.summary()["totals"] == before
    sim.apply(Lockdown(False))
    assert sim.summary()["staffing"]["scout_interior"]["actual"] == 30


def test_the_clock_shocks_needs_and_sleep_go_on():
    sim = calm(shocks__enabled=True)
    sim.apply(Lockdown(True))
    sim.advance(5)
    people, rates = sim.world.colony.state.colonists, sim.settings.colony.needs
    assert (sim.day, len(events(sim, "shock"))) == (5, 1)
    assert {
        (needs.hunger(c, sim.tick, rates), needs.hydration(c, sim.tick, rates)) for c in people
    } == {(2, 0)}
    assert {colonist.goal for colonist in people} == {Goal.REST, Goal.IDLE}
    assert all(d.backlog > d.staff for d in sim.world.colony.departments.values())


def test_a_task_that_comes_due_gets_the_error_once_and_waits():
    sim, task = with_an_order()
    sim.apply(Lockdown(True))
    sim.advance(5)
    errors = [e for e in audit(sim, "lockdown_enforced") if e.details["task_id"] == task.id]
    assert [error.risk for error in errors] == ["critical"]
    sim.apply(Lockdown(False))
    sim.advance(1.5)
    assert task.loops > 0
    assert task.elapsed < 2 * 120_000


def test_every_council_clock_stands_still():
    sim = calm()
    sim.apply("hire")
    for _ in range(7):
        sim.apply("criticise", councillor="Bob")
    sim.advance(1)
    assert sim.world.council.find("Bob").warning or events(sim, "quit")
    sim.apply(Lockdown(True))

    def clocks():
        council = sim.world.council
        own = [
            (c.id, c.happiness, c.probation_days, c.aptitude, c.warning)
            for c in council.councillors
        ]
        return council.state.day, own

    before = clocks()
    sim.advance(40)
    assert clocks() == before


def test_the_switch_is_logged_once_each_way():
    sim = calm()
    for on in (True, True, False, False):
        sim.apply(Lockdown(on))
    assert sim.summary()["events"] == {"lockdown_engaged": 1, "lockdown_lifted": 1}
    assert len(sim.journal) == 2


def test_it_is_known_who_threw_it_and_when():
    sim = calm()
    sim.advance(ticks=77)
    sim.apply(Lockdown(True, "drill"), by="Noor")
    sim.apply(Shock("env_control"))
    stop = sim.view.stop_on(None)
    assert (stop.since, stop.by, stop.reason) == (77, "Noor", "drill")
    sim.apply(Lockdown(False))
    assert sim.view.stop_on(None) is None


def test_lifting_it_brings_a_surge_that_the_reports_show():
    sim = calm(120)
    sim.apply(Lockdown(True))
    sim.advance(6)
    sim.apply(Lockdown(False))
    sim.advance(3)
    latest = list(sim.history.reports)[-10:]
    assert sum(report.flags["strain_high"] for report in latest) >= 9
