"""Audits: a councillor finds what one report should have said. Credibility and dismissal follow."""

from sim import events
from sim.colony import crews
from sim.colony.colony import Colony
from sim.colony.people import Crew
from sim.colony.reports import AdminLogEntry
from sim.colony.unmet import UnmetCause
from sim.core.errors import InputError
from sim.core.numbers import grow, relative_gap
from sim.core.records import Link, link_to
from sim.council.councillor import Councillor
from sim.governance.office import Office
from sim.governance.orders import open_task, pick_holder
from sim.governance.oversight import checks
from sim.governance.oversight.state import Credibility, OpenAudit
from sim.governance.state import Choice, Stage, Task
from sim.policy.need import hands_for

AUDITORS_ERROR = 0.2
"""The deviation of what an auditor of no skill finds."""
LEAST_UNSKILL = 0.1
DOUBTFUL_GAP = 0.22
"""Between a report and the finding. A second such gap, or one that is damning, proves a lie."""
DAMNING_GAP = 0.4
CLEARED, DOUBTED, DISMISSED = 1.0, 0.15, 0.0
"""The credibility of a supervisor after each outcome."""


def claim_of(report: AdminLogEntry) -> float:
    """The hands that a report calls for, for its own crew."""
    return hands_for(report.metrics["work_asked"], report.metrics["work_undone"])


def begin(office: Office, crew: Crew, why: str, *causes: Link) -> None:
    """Give a councillor the audit of the crew's last report, or raise `InputError`."""
    work = crew.department.work_type
    entries = office.colony.state.admin_log.entries
    report = next((entry for entry in reversed(entries) if entry.crew_id == crew.id), None)
    if report is None or report.author_agent_id != crew.supervisor.id:
        raise InputError(f"{crew.label}'s supervisor has no recent report. Wait for the next.")
    if any(task.audit and task.audit.crew_id == crew.id for task in office.state.tasks.values()):
        raise InputError(f"{crew.label} is being audited already. Wait for the finding.")
    if not (auditor := pick_holder(office, office.council.available, work)):
        raise InputError("No councillor is free to audit. Reinstate, resume or hire one.")
    checks.spend(office, crew)
    crew.audited_at = office.recorder.tick
    record = office.recorder.note(
        events.AuditBegan,
        f"{auditor.name} is to audit {crew.label}, led by {report.author_name}: {why}",
        work.value,
        crew_id=crew.id,
        councillor=auditor.id,
        caused_by=(link_to(report), *causes),
    )
    task = Task(record, Choice.HOLD, work, 0, auditor.id, "sequential", [], 0.0, 0.0, Stage.AUDIT)
    actual = hands_for(*crew.true_workload)
    task.audit = OpenAudit(
        crew.id, crew.label, crew.supervisor.id, report.author_name, claim_of(report), actual
    )
    office.council.assign_task(auditor, record)
    open_task(office, task, auditor)


def conclude(office: Office, task: Task, auditor: Councillor) -> None:
    """The less able the auditor, the further the finding is from the truth."""
    audit, state = task.audit, office.state.oversight
    assert audit
    error = AUDITORS_ERROR * max(LEAST_UNSKILL, 1 - auditor.skill)
    found = audit.actual * grow(error * office.streams["audits"].normalvariate(0, 1))
    gap = relative_gap(audit.claimed, found)
    false = abs(gap) > DOUBTFUL_GAP
    before = state.credibility.get(audit.author_id)
    verdict = ("padded" if gap > 0 else "hid trouble") if false else "told the truth"
    record = office.recorder.note(
        events.AuditConcluded,
        f"{audit.author_name} of {audit.crew_label} {verdict}: the report calls for "
        f"{audit.claimed:.1f} workers, and {auditor.name} finds {found:.1f}",
        task.work_type.value,
        risk="medium" if false else "low",
        crew_id=audit.crew_id,
        author=audit.author_id,
        claimed=round(audit.claimed, 1),
        found=round(found, 1),
        is_false=false,
        caused_by=(task.record, *task.trail),
    )
    state.audits += 1
    crew = _crew_led_by(office.colony, task)
    if before and before.value == DISMISSED and not crew:
        return
    state.credibility[audit.author_id] = Credibility(DOUBTED if false else CLEARED, record)
    twice = before is not None and before.value <= DOUBTED
    proven = false and (twice or abs(gap) > DAMNING_GAP)
    if proven and crew and crews.successor_of(crew, office.colony.settings):
        dismiss(office, crew, "a proven liar", record, *([before.record] if before else []))


def dismiss(office: Office, crew: Crew, why: str, *causes: Link) -> None:
    """Raises `InputError` if nobody in the crew can take over."""
    colony, state, leaver = office.colony, office.state.oversight, crew.supervisor
    if not (successor := crews.successor_of(crew, colony.settings)):
        raise InputError(f"Nobody in {crew.label} can take over. Give it more workers first.")
    crews.replace_supervisor(crew, successor, office.recorder.tick)
    if hours := office.settings.audits.handover_hours:
        lost = len(crew.members) * hours / 24
        colony.add_backlog(crew.department.work_type, lost, UnmetCause.HANDOVERS)
    state.dismissed += 1
    state.dismissed_liars += leaver.has_lied
    record = office.recorder.note(
        events.SupervisorDismissed,
        f"{colony.name(leaver)} is dismissed from {crew.label}: {why}. "
        f"{colony.name(successor)} takes over",
        crew.department.work_type.value,
        risk="medium",
        crew_id=crew.id,
        author=leaver.id,
        caused_by=causes,
    )
    state.credibility[leaver.id] = Credibility(DISMISSED, record)


def _crew_led_by(colony: Colony, task: Task) -> Crew | None:
    """None if the author has lost their crew since the audit began."""
    author = task.audit.author_id if task.audit else ""
    led = colony.departments[task.work_type].crews
    return next((crew for crew in led if crew.supervisor.id == author), None)
