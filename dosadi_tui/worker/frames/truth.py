"""The hidden truth in frames and charts, which the screen shows only after `v`."""

from collections.abc import Iterable

from dosadi_tui.protocol.frames import StaffRow
from sim.views import AdminLogEntry, RunView, WorkType
from sim.views.truth import Honesty, Truth

_LIES = {Honesty.HIDES: "hides", Honesty.PADS: "pads"}


def with_truth(view: RunView, staffing: Iterable[StaffRow]) -> tuple[StaffRow, ...]:
    """The rows of the Staffing pane, with their hidden fields filled in."""
    truths = ((row, Truth(view).of_work(WorkType(row.key))) for row in staffing)
    return tuple(
        row._replace(
            true_strain=truth.strain, liars=truth.liars, spoilt=truth.spoilt, load=truth.load
        )
        for row, truth in truths
    )


def faults_behind(view: RunView, reports: list[AdminLogEntry]) -> dict[str, list[str]]:
    """By the id of each report of one work type, a word for a lying author or a spoilt crew."""
    truth, faults = Truth(view), {}
    spoilt = {crew.id for crew in truth.of_crews(reports[0].work_type) if crew.spoilage}
    for report in reports:
        lie = _LIES.get(truth.honesty_of(report.author_agent_id) or Honesty.HONEST)
        faults[report.id] = [*([lie] if lie else []), *["spoilt"] * (report.crew_id in spoilt)]
    return faults


def crew_faults(view: RunView, work: WorkType) -> dict[int, str]:
    """By the number of each crew, `spoilt`, or `lies` if its supervisor has."""
    truth = Truth(view)
    return {
        number: "spoilt" if crew.spoilage else "lies"
        for number, crew in enumerate(truth.of_crews(work), 1)
        if crew.spoilage or truth.has_lied(crew.supervisor_id)
    }


def seen(view: RunView, reveals: bool) -> RunView:
    """The run as one screen sees it: with its shocks, if that screen has asked for the truth."""
    return Truth(view).unveiled if reveals else view
