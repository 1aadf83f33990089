import pytest

from sim import InputError
from sim.commands import Fire, Halt, Hire, Resume, Shock
from tests.runs import DAY, HOUR, audit, calm, events


def under_pressure(days=12, **settings):
    sim = calm(120, **settings)
    sim.apply(Shock("water_handling", 1.9, 20))
    sim.advance(days)
    return sim


def with_an_order(**settings):
    """The rulebook's first, which takes from the reserve if there is one, and so is not refused."""
    sim = under_pressure(0, policy="rulebook", **settings)
    while not sim.world.office.state.tasks:
        sim.advance(ticks=HOUR)
    return sim, next(iter(sim.world.office.state.tasks.values()))


def test_an_order_that_is_refused_four_times_is_halted_and_fails():
    sim = under_pressure(
        colony__reserve=0,
        tasks__base_refusal=1,
        tasks__hand_down=0,
        council__aptitude={"lowest": 0.4, "highest": 0.4},
    )
    breach, halt = audit(sim, "loop_exceeded")[0], audit(sim, "task_halted")[0]
    assert (breach.details["loop_count"], breach.details["max_loops"]) == (4, 3)
    assert breach.tick == breach.details["tick"] == halt.tick
    failure = events(sim, "task_failed")[0]
    assert {breach.id, halt.id, breach.details["task_id"]} <= {
        link.id for link in failure.caused_by
    }
    assert sim.summary()["totals"]["workers_moved"] == 0
    assert sim.world.store.halts == {}  # forgotten with their tasks


def test_a_third_handing_down_is_denied_and_the_order_goes_on():
    sim = under_pressure(tasks__hand_down=1)
    denial = audit(sim, "delegation_depth_exceeded")[0]
    assert (denial.details["delegation_depth"], denial.risk) == (3, "high")
    assert any(
        e.details["task_id"] == denial.details["task_id"] for e in audit(sim, "loop_monitored")
    )


def test_too_much_reflection_makes_the_task_wait_a_day():
    sim = under_pressure(system_caps__max_reflections=0, tasks__rethink=1, colony__reserve=0)
    warned = audit(sim, "reflection_recursion")[0]
    later = [
        e
        for e in events(sim, "supervision")
        if e.details.get("task_id") == warned.details["task_id"] and e.tick > warned.tick
    ]
    assert later[0].tick == warned.tick + DAY
    assert "deadline_missed" in {line.event for line in sim.history.happiness}


def test_alerts_reach_the_memory_of_the_councillor_and_of_the_supervisor():
    sim, task = with_an_order(tasks__hand_down=1)
    while task.depth < 2 and task.under_way:
        sim.advance(ticks=500)
    assert "Delegation depth" in sim.world.council.find(task.councillor_id).memories[0][1]
    colony = sim.world.colony
    episodes = colony.episodes_of(colony.departments[task.work_type].crews[0].supervisor)
    assert any("system_alert" in episode.tags for episode in episodes)


def test_simulated_events_have_distinct_ids_and_simulated_timestamps():
    lines = [event.details for event in events(under_pressure(), "supervision")]
    assert len({line["event_id"] for line in lines}) == len(lines) > 5
    sim = calm()
    sim.advance(ticks=DAY + HOUR + 1)
    sim.apply("lockdown")
    assert audit(sim, "lockdown_engaged")[0].details["timestamp"] == "2100-01-02T01:00:00.720Z"


def test_a_halted_task_gets_the_error_once_and_goes_on_when_resumed():
    sim, task = with_an_order()
    sim.apply(Halt(task.id))
    sim.advance(2)
    assert (task.found, len(audit(sim, "halt_enforced"))) == (0, 1)
    sim.apply(Resume(task.id))
    sim.advance(2)
    assert task.found > 0
    with pytest.raises(InputError, match="not halted"):
        sim.apply(Resume("Ada"))


def test_a_leaver_s_order_passes_to_a_colleague():
    sim, task = with_an_order()
    leaver = task.councillor_id
    sim.apply(Fire(leaver))
    sim.advance(2)
    assert task.councillor_id != leaver
    assert task.found > 0


def test_an_idle_probationer_gets_a_task_each_day():
    sim = calm(model=1)
    sim.apply(Hire())
    sim.advance(10)
    newcomer = sim.world.council.councillors[-1]
    assert [e.details["councillor"] for e in events(sim, "inspection")] == [newcomer.id] * 10


def test_aptitude_shows_in_performance():
    def performance(aptitude):
        sim = under_pressure(25, council__aptitude={"lowest": aptitude, "highest": aptitude})
        return sim.world.council.get_status()["avg_performance"]

    assert performance(0.95) > performance(0.4) + 0.05


def test_a_move_leads_by_links_to_its_order_vote_reports_and_crew():
    sim = under_pressure(model=1)
    get = sim.history.get
    causes = [get(link.id) for link in events(sim, "move")[0].caused_by]
    order, *checks = causes
    assert order.kind == "order"
    assert {check.kind for check in checks} == {"supervision"}
    vote = get(order.caused_by[0].id)
    assert (vote.winner, len(vote.ballots)) == ("raise", 6)
    report = get(vote.caused_by[0].id)
    assert (report.flagged, report.crew_id.split(":")[1]) == (True, "water_handling")
    assert order in sim.history.effects_of(vote.id)


def test_a_firing_leads_by_links_to_the_warning_the_failures_and_the_ledger():
    sim = under_pressure(
        20,
        model=1,
        tasks__pass_mark=1,
        council__firing={
            "conditions": {"consecutive_failures": 1},
            "process": {"warning_period_days": 2},
        },
        monitoring__alerts=[],
    )
    firing = events(sim, "firing")[0]
    kinds = {link.id.partition(":")[0] for link in firing.caused_by}
    assert kinds == {"warning", "task_failed", "happiness"}
    assert all(sim.history.get(link.id).tick == link.tick for link in firing.caused_by)
