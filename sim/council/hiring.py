"""Who joins the council, and when."""

from collections import Counter
from collections.abc import Iterable

import attrs

from sim import events
from sim.core.errors import InputError, quote, suggest
from sim.core.numbers import clamp, mean
from sim.core.records import Link
from sim.council.councillor import Councillor, PerformanceMetrics
from sim.council.happiness import feel, within_limits
from sim.council.records import HappinessEvent
from sim.council.roster import Roster
from sim.council.settings.tenure import TEMPLATE_FIELDS, Founder

WORKLOAD_DAYS = 7
FOUNDER_APTITUDE_SPREAD = 0.1
_NAMES = (
    *("Wren", "Gus", "Hedy", "Ines", "Jun", "Kit", "Lev", "Mae", "Ned", "Opal", "Pax", "Quin"),
    *("Rhea", "Saul", "Tess", "Uri", "Vale", "Wes", "Xan", "Yael", "Zed", "Alba", "Basil", "Cleo"),
    *("Dov", "Edda", "Finn", "Greta", "Hugo", "Iris", "Jude", "Kaia", "Lars", "Mira", "Nico"),
)


def found(roster: Roster) -> None:
    """Seat the founders, and hire whoever else the settings call for."""
    council = roster.settings.council
    if roster.competitive:
        for seat in range(2 * council.competitive.num_sets):
            _seat_newcomer(roster, field_of_seat(roster, seat), seat).probation_days = None
        return
    founders = council.councillors[: council.max_councillors]
    surplus = _surplus(roster, (founder.specialization for founder in founders))
    for founder in founders:
        field = founder.specialization or min(surplus, key=surplus.__getitem__)
        surplus[field] += not founder.specialization
        _seat_founder(roster, attrs.evolve(founder, specialization=field))
    fill_vacancies(roster)


def field_of_seat(roster: Roster, seat: int) -> str:
    """The specialization of a seat in a competitive council."""
    rules = roster.settings.council.competitive
    templates = rules.employee_templates if seat % 2 else rules.supervisor_templates
    return TEMPLATE_FIELDS[templates[seat // 2 % len(templates)]]


def hire(
    roster: Roster, field: str, reason: str, *causes: Link, seat: int | None = None
) -> Councillor:
    """Seat a newcomer, and let their colleagues feel it."""
    colleagues = list(roster.councillors)
    newcomer = _seat_newcomer(roster, field, seat)
    roster.state.spawned += 1
    text = f"{newcomer.name} joins the council for {field}: {reason}"
    record = roster.recorder.note(events.Hired, text, newcomer.id, risk="medium", caused_by=causes)
    for colleague in colleagues:
        feel(roster, colleague, HappinessEvent.NEW_COLLEAGUE, f"{newcomer.name} joined", record)
    return newcomer


def hire_on_request(roster: Roster, field: str | None, *causes: Link) -> Councillor:
    """Hire for `field`, or for the field that is shortest. Raises `InputError` if it cannot."""
    if roster.competitive:
        raise InputError(
            "A competitive council has no free seat. Fire someone to have them replaced."
        )
    if not has_room(roster):
        most = roster.settings.council.max_councillors
        raise InputError(f"The council is full at {most}. Raise council.max_councillors first.")
    fields = roster.settings.fields
    if field and field.lower() not in fields:
        raise InputError(f"There is no specialization {quote(field)}. {suggest(field, fields)}")
    return hire(
        roster, field.lower() if field else _scarcest(roster, fields), "on request", *causes
    )


def has_room(roster: Roster) -> bool:
    """Whether the council is below its largest size."""
    return len(roster.councillors) < roster.settings.council.max_councillors


def fill_vacancies(roster: Roster) -> None:
    """Hire until no field and no council is short, or there is no room."""
    while has_room(roster) and (vacancy := _vacancy(roster)):
        hire(roster, *vacancy)


def review_workload(roster: Roster) -> None:
    """Close the day's count of orders. A week of too many brings in one more councillor."""
    state = roster.state
    load = state.orders_today / max(1, len(roster.available))
    state.orders_today = 0
    state.recent_workload = [*state.recent_workload, load][-WORKLOAD_DAYS:]
    limit = roster.settings.council.spawning.triggers.workload_exceeded
    week = mean(state.recent_workload) if len(state.recent_workload) == WORKLOAD_DAYS else 0.0
    if week > limit and has_room(roster) and not roster.competitive:
        state.recent_workload = []
        hire(roster, _scarcest(roster, roster.settings.fields), f"workload at {week:.0%}")


def _vacancy(roster: Roster) -> tuple[str, str] | None:
    settings = roster.settings
    triggers = settings.council.spawning.triggers
    if triggers.below_minimum:
        for name, chamber in settings.councils.items():
            if sum(c.chamber == name for c in roster.councillors) < chamber.min_councillors:
                return _scarcest(roster, list(chamber.specializations)), f"{name} is too small"
    field = _scarcest(roster, settings.fields)
    if triggers.specialization_gap and _surplus(roster)[field] < 0:
        return field, "the field is short of councillors"
    if triggers.below_minimum and len(roster.councillors) < settings.council.min_councillors:
        return field, "the council is too small"
    return None


def _surplus(roster: Roster, coming: Iterable[str] = ()) -> dict[str, int]:
    """For each field, how many more sit than it requires, counting the fields of those `coming`."""
    sitting = Counter([*coming, *(councillor.specialization for councillor in roster.councillors)])
    return {
        field: sitting[field] - roster.settings.required_in(field)
        for field in roster.settings.fields
    }


def _scarcest(roster: Roster, fields: list[str]) -> str:
    return min(fields, key=_surplus(roster).__getitem__)


def _seat_founder(roster: Roster, founder: Founder) -> None:
    score, mood = founder.initial_performance, founder.initial_happiness
    limits = roster.settings.council.aptitude
    # A founder's record says something of their aptitude, though not everything.
    aptitude = roster.rng.normalvariate(score - FOUNDER_APTITUDE_SPREAD, FOUNDER_APTITUDE_SPREAD)
    councillor = Councillor(
        founder.id,
        founder.name or founder.id,
        founder.specialization,
        PerformanceMetrics(score, score, score, score),
        roster.settings.happiness.initial_value if mood is None else mood,
        clamp(aptitude, limits.lowest, limits.highest),
        roster.now(),
        score,
    )
    _seat(roster, councillor)


def _seat_newcomer(roster: Roster, field: str, seat: int | None) -> Councillor:
    council, number = roster.settings.council, roster.state.seated + 1
    taken = {c.name for c in roster.councillors} | {c.id.lower() for c in roster.councillors}
    turn = number % len(_NAMES)
    free = (n for n in _NAMES[turn:] + _NAMES[:turn] if not taken & {n, f"{n.lower()}_{number:03}"})
    name = next(free, f"Member{number}")
    scores = council.spawning.initial_performance
    newcomer = Councillor(
        f"{name.lower()}_{number:03}",
        name,
        field,
        PerformanceMetrics(*attrs.astuple(scores)),
        council.spawning.initial_happiness,
        roster.rng.uniform(council.aptitude.lowest, council.aptitude.highest),
        roster.now(),
        scores.success_rate,
        seat=seat,
        probation_days=0 if council.spawning.initial_status == "probation" else None,
    )
    return _seat(roster, newcomer)


def _seat(roster: Roster, councillor: Councillor) -> Councillor:
    councillor.bind(roster.settings)
    councillor.happiness = within_limits(roster, councillor.happiness)
    councillor.trend.append(councillor.performance.overall)
    roster.state.seated += 1
    roster.councillors.append(councillor)
    if councillor.seat is not None:
        roster.councillors.sort(key=lambda c: c.seat or 0)
    return councillor
