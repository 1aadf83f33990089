"""A decision in words: what could be seen, what was true, and what was done."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sim import commands
from sim.colony.honesty import Honesty
from sim.colony.people import crew_label
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.commands import Command, Entry
from sim.core.clock import TICKS_PER_HOUR
from sim.core.errors import InputError
from sim.core.text import capital, plural
from sim.events import AuditConcluded, CrewInspected, InstructionTraced
from sim.governance.oversight.instructions import spoilage_of
from sim.governance.oversight.state import SurgeTruth
from sim.journal import end_of, is_throw, switch_of
from sim.simulation import Simulation
from sim.views import HandoffView
from sim.world import World

_MOST_NAMED = 4


def evidence(run: Simulation) -> str:
    """What somebody at the switch has to go by now."""
    unmet = f"{run.world.colony.state.meter.unmet_yesterday:.0%} of yesterday's work went unmet."
    if not run.world.model.audits:
        return unmet
    situation, hours = run.situation(), plural(run.settings.surge.window_hours, "hour")
    if handoffs := recent_handoffs(run):
        reached = _labels(crew.work_type for h in handoffs for crew in (h.giver, h.taker))
        seen = f"{plural(len(handoffs), 'hand-off')} in {hours}, in {reached}"
    elif situation.surge:
        seen = f"{plural(situation.delegations, 'delegation')} in {hours}, none between crews"
    else:
        seen = f"no hand-offs in {hours}"
    return f"{seen}. {unmet}" if situation.surge else f"No surge: {seen}. {unmet}"


def recent_handoffs(run: Simulation) -> list[HandoffView]:
    """Those that the screen counts at a surge."""
    window = round(run.settings.surge.window_hours * TICKS_PER_HOUR)
    return run.view.activity.handoffs(run.tick - window)


def findings(inspected: Sequence[CrewInspected]) -> str:
    """What inspections added to the evidence, after a space."""
    spoilt = sum(each.spoilt for each in inspected)
    count = plural(len(inspected), "inspection")
    return f" Then {spoilt} of {count} found spoilt work." if inspected else ""


def truth_now(world: World) -> str:
    """Where work is being spoilt."""
    if not world.model.audits:
        return "Nothing spreads between crews under this model."
    if crews := spoiling_crews(world):
        return f"A harmful instruction had reached {crews}."
    return "No crew was spoiling its work."


def spoiling_crews(world: World) -> str:
    """Such as `2 crews, in Water`. Empty if there is none."""
    spoilt = [crew for crew in world.colony.state.crews if spoilage_of(world.office, crew)]
    where = _labels(crew.department.work_type for crew in spoilt)
    return f"{plural(len(spoilt), 'crew')}, in {where}" if spoilt else ""


def truth_of_surge(truth: SurgeTruth, traced: Mapping[int, InstructionTraced], world: World) -> str:
    """With all that its instructions came to, whether or not they are gone."""
    if truth.origin is None:
        return "No instruction was behind it, only the council's own orders."
    tallies = {
        i.number: (len(i.reached), i.work_spoilt) for i in world.office.state.oversight.instructions
    }
    tallies |= {number: (traced[number].crews, traced[number].work_spoilt) for number in traced}
    spoilt = round(sum(tallies[number][1] for number in truth.instructions))
    kind = f"{'harmful' if truth.harmful else 'harmless'}, {'wide' if truth.wide else 'local'}"
    text = f"A {kind} instruction from {truth.origin.crew}"
    if others := len(truth.instructions) - 1:
        text += f", and {plural(others, 'other')}"
    else:
        text += f", which reached {plural(tallies[truth.instructions[0]][0], 'crew')}"
    return f"{text}. Crews spoilt {plural(spoilt, 'worker-day')}." if truth.harmful else f"{text}."


def of_supervisor(run: Simulation, crew: str) -> tuple[str, str]:
    """What could be seen of the crew's supervisor, and what was true."""
    colony = run.world.colony
    with contextlib.suppress(InputError):  # Then the dismissal is refused, too.
        person = colony.find_crew(crew).supervisor
        events = (each for each in run.history.records() if isinstance(each, AuditConcluded))
        false = [each.is_false for each in events if each.author == person.id]
        seen = f"{sum(false)} of {plural(len(false), 'audit')} found a false report."
        honest = colony.honesty(person) is Honesty.HONEST
        unproven = "was honest" if honest else "was a liar, who had not lied yet"
        truth = f"{colony.name(person)} {'had lied in reports' if person.has_lied else unproven}."
        return seen if false else "No audit had checked their reports.", truth
    return "", ""


def stops_in(entries: Sequence[Entry]) -> Iterator[tuple[Entry, int, bool]]:
    """The first throw of each stop, the tick at which it ended, and whether it is still on."""
    ends: dict[str, int] = {}
    for at, entry in enumerate(entries):
        switch = switch_of(entry.command)
        if not is_throw(entry.command) or entry.tick < ends.get(switch, 0):
            continue
        end, still_on = end_of(entry), False
        for later in entries[at + 1 :]:
            if switch_of(later.command) == switch and later.tick < end:
                end = max(end, end_of(later)) if is_throw(later.command) else later.tick
                still_on = not later.by
        ends[switch] = end
        yield entry, end, still_on


def deeds(entries: Sequence[Entry], since: int) -> str:
    """Such as `2 inspections; lockdown for 13 h, after 2 h`."""
    told = []
    for kind, noun in ((commands.Inspect, "inspection"), (commands.Audit, "audit")):
        if count := sum(isinstance(each.command, kind) for each in entries):
            told.append(plural(count, noun))
    for entry, end, still_on in stops_in(entries):
        length = f"{_span(end - entry.tick)}{' so far' * still_on}"
        delay = f", after {_span(entry.tick - since)}" if entry.tick > since else ""
        told.append(f"{_stop_name(entry.command)} for {length}{delay}")
    given = (each.command for each in entries)
    told += [f"dismissal in {crew_of(c)}" for c in given if isinstance(c, commands.Dismiss)]
    if len(told) > _MOST_NAMED + 1:
        told[_MOST_NAMED:] = [f"and {len(told) - _MOST_NAMED} more"]
    return capital("; ".join(told) or "nothing")


def crew_of(command: commands.CrewCommand) -> str:
    """Its crew's label, be it named by that or by its id."""
    return crew_label(command.crew) if command.crew.startswith("crew:") else command.crew


def remedy(stop: commands.Lockdown | commands.Quarantine) -> str:
    return capital(f"{_stop_name(stop)} at once, for {stop.hours:g} h")


def _stop_name(stop: Command) -> str:
    """Such as `quarantine of Water`."""
    if isinstance(stop, commands.Quarantine):
        return f"quarantine of {WorkType(stop.work_type).label}"
    return "lockdown"


def _span(ticks: int) -> str:
    hours = ticks / TICKS_PER_HOUR
    if hours < 1:
        return f"{round(hours * 60)} min"
    return f"{int(hours)} h" if hours < 72 else plural(round(hours / 24), "day")


def _labels(works: Iterable[str]) -> str:
    named = set(works)
    labels = [work.label for work in WORK_TYPES if work in named]
    return "all work types" if len(labels) == len(WORK_TYPES) else ", ".join(labels)
