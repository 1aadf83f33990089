"""A meeting, step by step: first the estimates, then each ballot.

Each step has a tick of its own. So the clock can wait before one for an outside answer, while the
run is whole, and can be locked down or saved like any other.
"""

from sim import events
from sim.colony.work_types import WORK_TYPES
from sim.core.records import Link, link_to
from sim.core.text import plural
from sim.council.settings.charter import ONLY_CHAMBER
from sim.governance.evidence import gather
from sim.governance.judgement import briefing as briefings
from sim.governance.judgement import counting, estimates, marks, papers
from sim.governance.judgement.forecasts import hear_forecasts
from sim.governance.judgement.seats import source_of
from sim.governance.judgement.state import Meeting
from sim.governance.judgement.transfers import Staffing, StaffingView, as_transfers
from sim.governance.motions import draft_motions
from sim.governance.office import Office
from sim.governance.outside import POLICY, Answer, Question
from sim.governance.settings import is_outside
from sim.policy import Briefing, hands_needed

LINKS_PER_WORK_TYPE = 5


def open_meeting(office: Office) -> None:
    settings = office.settings
    agenda = [*(settings.councils or [ONLY_CHAMBER])] * settings.staffing.ballots
    rulebook = as_transfers(office, draft_motions(office, gather(office)))
    office.state.judgement.meeting = Meeting(rulebook, agenda)
    _go_on(office)


def open_meeting_with_forecasts(office: Office) -> None:
    hear_forecasts(office)
    open_meeting(office)


def questions(office: Office) -> list[Question]:
    """What the next step needs from outside. It changes nothing."""
    meeting, settings = office.state.judgement.meeting, office.settings
    if meeting is None or _is_called_off(office):
        return []
    if meeting.paper:
        if not is_outside(settings.rule):
            return []
        return [
            Question(key, "the voting rule", settings.rule, election)
            for key, election in counting.elections_of(office, meeting.paper).items()
            if election.ballots
        ]
    if is_outside(settings.policy):
        minds = [(POLICY, "the policy", settings.policy)]
    else:
        seats = ((c.id, c.name, source_of(office, c)) for c in office.council.available)
        minds = [seat for seat in seats if is_outside(seat[2])]
    if not minds:
        return []
    briefing = briefings.make_briefing(office)
    return [Question(*mind, briefing) for mind in minds]


def step(office: Office) -> None:
    meeting = office.state.judgement.meeting
    assert meeting
    if _is_called_off(office):
        meeting.paper = None
    elif meeting.paper:
        _count_ballot(office, meeting)
    else:
        _hear_estimates(office, meeting)
    office.answers.clear()
    if meeting.paper:
        _go_on(office)
    else:
        office.state.judgement.meeting = None


def _is_called_off(office: Office) -> bool:
    policy = office.settings.policy
    return office.store.lockdown or not (policy in ("council", "formula") or is_outside(policy))


def _go_on(office: Office) -> None:
    office.schedule.add(office.recorder.tick + 1, "meeting")


def _hear_estimates(office: Office, meeting: Meeting) -> None:
    briefing = briefings.make_briefing(office)
    record = _record_briefing(office, briefing)
    briefings.remember(office, briefing)
    if office.settings.policy != "council":
        _follow_policy(office, briefing, record)
        return
    marks.mark_estimates(office, briefing, record)
    estimates.make_estimates(office, briefing, meeting.rulebook, record)
    if office.council.competitive:
        meeting.paper = papers.ballot_on_plans(office)
    else:
        _prepare_next_ballot(office, meeting)


def _follow_policy(office: Office, briefing: Briefing, record: Link) -> None:
    source = office.settings.policy
    answer = office.answers[POLICY] if is_outside(source) else Answer(hands_needed(briefing))
    estimate = estimates.record_estimate(office.recorder, None, source, answer, briefing, record)
    if estimate.hands:
        plan = StaffingView(Staffing(office), estimate.hands).plan(len(WORK_TYPES))
        counting.order_without_vote(office, plan, link_to(estimate))


def _count_ballot(office: Office, meeting: Meeting) -> None:
    paper, meeting.paper = meeting.paper, None
    assert paper
    if office.council.competitive:
        counting.vote_on_plans(office, paper)
        return
    council = meeting.agenda.pop(0)
    served = {transfer.subject for transfer in counting.vote_on_motions(office, paper)}
    meeting.rulebook = [each for each in meeting.rulebook if each.subject not in served]
    if not served:  # a council that holds is done for the day
        meeting.agenda = [each for each in meeting.agenda if each != council]
    _prepare_next_ballot(office, meeting)


def _prepare_next_ballot(office: Office, meeting: Meeting) -> None:
    while meeting.agenda and not meeting.paper:
        council = meeting.agenda[0]
        meeting.paper = papers.ballot_on_motions(office, council, meeting.rulebook)
        if not meeting.paper:
            meeting.agenda = [each for each in meeting.agenda if each != council]


def _record_briefing(office: Office, briefing: Briefing) -> Link:
    needed = hands_needed(briefing)
    worst = max(WORK_TYPES, key=lambda work: needed[work] / briefing.work[work].staff)
    basis = "the gauge" if briefing.work[worst].asked is None else "the reports"
    evidence = sorted(gather(office).values(), key=lambda each: each.work_type is not worst)
    return office.recorder.note(
        events.CouncilBriefed,
        f"By {basis}, {worst.label} is tightest: it needs {plural(round(needed[worst]), 'worker')} "
        f"and has {briefing.work[worst].staff:,}",
        worst.value,
        needed={name: round(hands, 1) for name, hands in needed.items()},
        staff={name: work.staff for name, work in briefing.work.items()},
        gauges={name: round(work.gauge, 3) for name, work in briefing.work.items()},
        caused_by=(
            *office.state.judgement.forecasts.links(),
            *(link for each in evidence for link in each.links(LINKS_PER_WORK_TYPE)),
        ),
    )
