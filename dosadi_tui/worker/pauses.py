"""Why a breakpoint has paused the run. The alert that tells of it may be out of sight."""

from dosadi_tui.worker.wording import event_text, in_screen_words, rounds_of, task_name
from sim.breakpoints import names_in
from sim.events import AuditConcluded, CrewInspected
from sim.views import RunView


def cause_of_pause(view: RunView, condition: str) -> str:
    """The finding or the order that made `condition` true, if it names just one."""
    names, odds = names_in(condition), view.settings.inspections
    if names == ["inspected"] and (found := view.records.since(view.tick - 1, CrewInspected)):
        crews = [f"{each.crew_id} looks {each.verdict}" for each in found]
        spoilt = any(each.spoilt for each in found)
        wrong = f"{odds.accuses:.0%} of sound" if spoilt else f"{1 - odds.finds:.0%} of spoilt"
        return f"{in_screen_words(view, ', '.join(crews))}, as {wrong} crews do"
    if names == ["false_report"]:
        for audit in view.records.since(view.tick - 1, AuditConcluded):
            if audit.is_false:
                return event_text(view, audit)
    if names == ["max_rounds"] and view.outlook.looping:
        task = view.tasks[view.outlook.looping[0]]
        return f"{task_name(view, task)} goes round: {rounds_of(task)}"
    return ""
