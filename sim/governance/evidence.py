"""What the council knows of each work type, and how well each councillor reads it."""

from collections.abc import Iterable
from itertools import chain, islice

import attrs

from sim.colony.readings import Reading
from sim.colony.reports import AdminLogEntry
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.numbers import fade, log
from sim.core.records import Link, link_to
from sim.council.councillor import Councillor
from sim.governance.office import Office

LINKED_REPORTS = 24
OWN_FIELD_NOISE = 0.6
FLAWLESS_SKILL = 1.15
"""Beyond anyone's reach, so that everyone misreads now and then."""
LEAST_NOISE = 0.05


@attrs.frozen
class Evidence:
    """What the reports and the gauge say of one work type."""

    work_type: WorkType
    reading: Reading | None
    """None when the council is blind here, or does not use reports."""
    shortfall: float
    reported_need: bool
    measured_need: bool
    calm: bool

    @property
    def needs_hands(self) -> bool:
        return self.reported_need or self.measured_need

    @property
    def strain(self) -> float:
        """How hard-pressed it looks, from 0 to 1."""
        if self.reading:
            return max(self.reading.strain, self.reading.queue)
        return 1 - fade(self.shortfall)

    def links(self, most: int = LINKED_REPORTS) -> tuple[Link, ...]:
        """The reports behind it, flagged ones first."""
        reading = self.reading
        if reading is None:
            return ()
        reports: Iterable[AdminLogEntry] = reading.reports
        if reading.strain_flags or reading.queue_flags:
            flagged = (report for report in reading.reports if report.flagged)
            reports = chain(flagged, (report for report in reading.reports if not report.flagged))
        return tuple(map(link_to, islice(reports, most)))


def read_gauges(office: Office) -> None:
    """Move each direct metric one day towards its gauge."""
    for work, state in office.state.work.items():
        department = office.colony.departments[work]
        # In days of present demand: the same gap is sooner made up where more gets done.
        days_behind = -log(max(department.level, 1e-9)) / max(1.0, department.load)
        state.shortfall += (days_behind - state.shortfall) / office.staffing.direct_smoothing_days


def gather(office: Office) -> dict[WorkType, Evidence]:
    """Today's evidence on each work type."""
    rules = office.staffing
    readings = office.colony.readings() if rules.use_reports else {}
    evidence = {}
    for work in WORK_TYPES:
        reading, shortfall = readings.get(work), office.state.work[work].shortfall
        flagged = max(reading.strain_flags, reading.queue_flags) if reading else 0.0
        evidence[work] = Evidence(
            work,
            reading,
            shortfall,
            reported_need=flagged > rules.bump_above,
            measured_need=shortfall > rules.direct_trigger_days,
            calm=flagged <= rules.bump_above / 2 and shortfall <= rules.direct_trigger_days / 2,
        )
    return evidence


def unskill_of(councillor: Councillor) -> float:
    """How far they fall short of flawless, which scales their errors."""
    return max(LEAST_NOISE, FLAWLESS_SKILL - councillor.skill)


def as_read_by(office: Office, councillor: Councillor, work: WorkType, value: float) -> float:
    """`value` as this councillor takes it to be."""
    noise = office.staffing.reading_noise * unskill_of(councillor)
    if councillor.specialization == work.field:
        noise *= OWN_FIELD_NOISE
    return value + noise * office.rng.normalvariate(0, 1)
