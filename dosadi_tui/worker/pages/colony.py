"""Pages on the people: a crew, and a colonist with their needs, beliefs and episodes."""

from dosadi_tui.text.meters import grade, meter
from dosadi_tui.text.page import Entry, Link, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.worker.pages.parts import as_json, gauge, gone, listed, stamp
from sim.colony import needs
from sim.colony.episodes import Episode, EpisodeChannel, EpisodeVerb
from sim.colony.people import Colonist, Crew
from sim.colony.wards import PLACES
from sim.colony.work_types import WORK_TYPES
from sim.core.clock import TICKS_PER_HOUR
from sim.core.text import plural
from sim.simulation import Simulation

_DOING = ("drinking", "eating", "asleep", "working", "idle")
_REPORTS_SHOWN, _EPISODES_SHOWN = 7, 60


def crew_page(simulation: Simulation, crew_id: str) -> Page:
    colony = simulation.world.colony
    crews = (crew for department in colony.state.departments for crew in department.crews)
    crew = next((crew for crew in crews if crew.id == crew_id), None)
    if crew is None:
        return gone("Crew", "This crew has been dissolved, and its members work in others.")
    work, settings = crew.department, colony.settings.work
    members = [
        (
            Span(colony.name(member), "strong" if member.tier == 2 else ""),
            _DOING[member.goal],
            gauge(member.stress, grade(member.stress, 0.4, 0.7)),
            gauge(member.morale, grade(member.morale, 0.45, 0.3)),
            f"{needs.proficiency(member, work.index, settings):.0%}",
        )
        for member in crew.members
    ]
    reports = (r for r in reversed(simulation.history.reports) if r.crew_id == crew.id)
    entries = (
        entry(f"{plural(len(members), 'colonist')}, led by {colony.name(crew.supervisor)}."),
        *section(
            "Members",
            grid(
                members,
                [Link("colonist", member.id) for member in crew.members],
                head=("Name", "Now", "Stress", "Morale", "Skill"),
                right=(4,),
            ),
        ),
        *section("Latest reports", listed(reports, _REPORTS_SHOWN), "None yet."),
        *section("Part of", [entry(work.work_type.label, link=Link("work", work.work_type.value))]),
    )
    return Page(f"Crew {crew.label}", entries, as_json(_crew_record(crew)))


def _crew_record(crew: Crew) -> dict[str, object]:
    return {
        "crew_id": crew.id,
        "work_type": crew.department.work_type,
        "supervisor": crew.supervisor.id,
        "in_post_since": crew.in_post_since,
        "members": [member.id for member in crew.members],
    }


def colonist_page(simulation: Simulation, colonist_id: str) -> Page:
    colony, tick = simulation.world.colony, simulation.tick
    number = int(colonist_id.rpartition(":")[2])
    if number >= len(colony.state.colonists):
        return gone("Colonist", "There is no such colonist in this run.")
    person, settings = colony.state.colonists[number], colony.settings
    hunger = needs.hunger(person, tick, settings.needs)
    water = needs.hydration(person, tick, settings.needs)
    sleep = needs.sleep_pressure(person, tick, settings.needs)
    skills = {
        work: needs.proficiency(person, at, settings.work) for at, work in enumerate(WORK_TYPES)
    }
    episodes = colony.episodes_of(person)[::-1][:_EPISODES_SHOWN]
    hunger_bar = meter(hunger / needs.MAX_HUNGER, 10, grade(hunger, 0.6, 1.2))
    entries = (
        _post(person),
        entry(f"Goal: {person.goal.name.lower()}. Now {_DOING[person.goal]}."),
        *section(
            "Needs",
            facts(
                ("Hunger", line(hunger_bar, f" {hunger:.2f} of {needs.MAX_HUNGER:g}")),
                ("Hydration", gauge(water, grade(water, 0.5, 0.2))),
                ("Sleep pressure", gauge(sleep, "accent")),
                ("Stress", gauge(person.stress, grade(person.stress, 0.4, 0.7))),
                ("Morale", gauge(person.morale, grade(person.morale, 0.45, 0.3))),
            ),
        ),
        *section(
            "Proficiency",
            facts(
                *[(work.label, gauge(skill, "accent")) for work, skill in skills.items() if skill]
            ),
            "Has not worked yet.",
        ),
        *section(
            "Beliefs: the wait to expect",
            facts(*[(p, _minutes(wait)) for p, wait in zip(PLACES, person.beliefs, strict=True)]),
        ),
        *section(
            "Episodes, newest first",
            grid(
                [(stamp(each.tick), _told(each)) for each in episodes], list(map(_link, episodes))
            ),
            "Nothing since they slept.",
        ),
    )
    record = {
        "agent_id": person.id,
        "tier": person.tier,
        "crew_id": person.crew.id if person.crew else None,
        "goal": person.goal.name,
        "hunger": hunger,
        "hydration": water,
        "sleep_pressure": sleep,
        "stress": person.stress,
        "morale": person.morale,
        "proficiency": skills,
        "beliefs": dict(zip(PLACES, person.beliefs, strict=True)),
        "episodes": episodes,
    }
    return Page(colony.name(person), entries, as_json(record))


def _post(person: Colonist) -> Entry:
    if person.crew is None:
        return entry("In the reserve, with no crew.")
    role = "Supervisor of" if person.tier == 2 else "Works in"
    return entry(f"{role} {person.crew.label}", link=Link("crew", person.crew.id))


def _minutes(ticks: float) -> str:
    return f"{ticks * 60 / TICKS_PER_HOUR:.0f} min"


def _link(episode: Episode) -> Link | None:
    report = episode.details.get("log_id")
    return Link("record", str(report), episode.tick) if report else None


def _told(episode: Episode) -> Line:
    work = str(episode.details.get("work_type", "")).lower().replace("_", " ")
    if episode.verb is EpisodeVerb.VISITED:
        wait = float(episode.details["wait_ticks"])
        return line(
            f"Went to the {episode.location_id}", f", waited {_minutes(wait)}" if wait else ""
        )
    if episode.verb is EpisodeVerb.WORKED:
        trouble = ", ".join(sorted(episode.tags - {episode.location_id}))
        did = "Saw a crewmate work" if episode.channel is EpisodeChannel.OBSERVED else "Worked"
        return line(did, Span(f": {trouble}", "warn") if trouble else "")
    return line(
        {
            EpisodeVerb.SUPERVISOR_REPORT_SUBMITTED: "Wrote the crew's report",
            EpisodeVerb.PROMOTED: f"Was promoted to lead a crew in {work}",
            EpisodeVerb.REASSIGNED: f"Was moved to {work}",
            EpisodeVerb.SYSTEM_ALERT: f"Was warned about an order for {work}",
        }[episode.verb]
    )
