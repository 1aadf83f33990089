"""The lockdown's page: what is stopped, what is being handed on, and who threw the switch."""

from dosadi_tui.text.page import Link, Page, entry, section
from dosadi_tui.text.spans import Span
from dosadi_tui.worker.pages.parts import aside, newest_events
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.pages.work import task_entry
from sim.core.clock import when
from sim.events import ContagionTraced, SurgeBegan, SurgeEnded, SwitchThrown
from sim.governance.oversight.surge import recent_delegations
from sim.simulation import Simulation

_EVENTS_SHOWN = 8


def lockdown_page(simulation: Simulation) -> Page:
    office, history = simulation.world.office, simulation.history
    since = office.state.locked_since
    state = "There is no lockdown." if since is None else f"Locked down since {when(since)}."
    quarantines = [
        entry(f"{work.label}, since {when(tick)}", link=Link("work", work.value))
        for work, tick in office.state.oversight.quarantined_since.items()
    ]
    tasks = [task_entry(simulation, task) for task in office.state.tasks.values()]
    handed_on = (history.get(each.record.id) for each in reversed(recent_delegations(office)))
    surges = (
        event
        for event in reversed(history.alerts)
        if isinstance(event, SurgeBegan | SurgeEnded | ContagionTraced)
    )
    throws = (e for e in newest_events(history) if isinstance(e, SwitchThrown))
    entries = (
        entry(Span(state, "strong")),
        aside(
            "In a lockdown nobody works, eats, drinks, reports or votes. "
            "The clock and the shocks go on, so needs and backlog build up."
        ),
        *section("In quarantine", quarantines),
        *section("Surges", listed(simulation, surges, _EVENTS_SHOWN)),
        *section("Handed on lately", listed(simulation, filter(None, handed_on), _EVENTS_SHOWN)),
        *section("Open tasks", tasks, "None."),
        *section("The switch", listed(simulation, throws, _EVENTS_SHOWN)),
    )
    return Page("Lockdown", entries)
