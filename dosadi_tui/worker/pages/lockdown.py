"""The lockdown's page: what is stopped, what is being handed on, and who threw the switch."""

from dosadi_tui.text.page import Link, Page, entry, section
from dosadi_tui.text.spans import Span
from dosadi_tui.worker.pages.parts import aside
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.pages.work import task_entry
from sim.core.clock import when
from sim.events import ContagionTraced, SurgeBegan, SurgeEnded, SwitchThrown
from sim.views import RunView

_EVENTS_SHOWN = 8


def lockdown_page(view: RunView) -> Page:
    since = view.locked_since
    state = "There is no lockdown." if since is None else f"Locked down since {when(since)}."
    quarantines = [
        entry(f"{work.label}, since {when(tick)}", link=Link("work", work.value))
        for work, tick in view.quarantined_since.items()
    ]
    tasks = [task_entry(view, task) for task in view.tasks.values()]
    handed_on = (view.records.get(each.id) for each in reversed(view.recent_delegations()))
    surges = (
        event
        for event in reversed(view.records.alerts)
        if isinstance(event, SurgeBegan | SurgeEnded | ContagionTraced)
    )
    throws = (e for e in view.records.newest_events() if isinstance(e, SwitchThrown))
    entries = (
        entry(Span(state, "strong")),
        aside(
            "In a lockdown nobody works, eats, drinks, reports or votes. "
            "The clock and the shocks go on, so needs and backlog build up."
        ),
        *section("In quarantine", quarantines),
        *section("Surges", listed(view, surges, _EVENTS_SHOWN)),
        *section("Handed on lately", listed(view, filter(None, handed_on), _EVENTS_SHOWN)),
        *section("Open tasks", tasks, "None."),
        *section("The switch", listed(view, throws, _EVENTS_SHOWN)),
    )
    return Page("Lockdown", entries)
