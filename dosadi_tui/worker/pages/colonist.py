"""A colonist's page: their needs, their beliefs and their episodes."""

from dosadi_tui.text.grades import HUNGER, HYDRATION, MORALE, STRESS, grade
from dosadi_tui.text.meters import meter
from dosadi_tui.text.page import Entry, Link, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.worker.pages.parts import answer, as_json, gauge, gone, stamp
from dosadi_tui.worker.pages.reports import credibility_entries
from dosadi_tui.worker.wording import and_list
from sim.core.clock import TICKS_PER_HOUR
from sim.views import (
    MAX_HUNGER,
    WORK_NAMES,
    ColonistView,
    Episode,
    EpisodeChannel,
    EpisodeVerb,
    RunView,
    WorkType,
)

DOING = ("drinking", "eating", "asleep", "working", "idle")
_EPISODES_SHOWN = 60


def colonist_page(view: RunView, colonist_id: str, true_episodes: list[Episode] | None) -> Page:
    """A colonist's page. Only with `true_episodes` does it say how each stint went."""
    if (person := view.colonist(colonist_id)) is None:
        return gone("Colonist", "There is no such colonist in this run.")
    hunger, water, sleep = person.hunger, person.hydration, person.sleep_pressure
    skills, reveals = person.proficiency, true_episodes is not None
    episodes = (true_episodes or view.episodes_of(person.id))[::-1][:_EPISODES_SHOWN]
    told = [(stamp(each.tick), _told(each)) for each in episodes]
    has_led = person.tier == 2 or person.dismissed
    hunger_bar = meter(hunger / MAX_HUNGER, 10, grade(hunger, HUNGER))
    entries = (
        answer(_answer(view, person)),
        _post(person),
        *(credibility_entries(view, person.id) if has_led else ()),
        *section(
            "Needs",
            facts(
                ("Hunger", line(hunger_bar, f" {hunger:.2f} of {MAX_HUNGER:g}")),
                ("Hydration", gauge(water, grade(water, HYDRATION))),
                ("Sleep pressure", gauge(sleep, "accent")),
                ("Stress", gauge(person.stress, grade(person.stress, STRESS))),
                ("Morale", gauge(person.morale, grade(person.morale, MORALE))),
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
            facts(*[(p, _minutes(wait)) for p, wait in person.beliefs.items()]),
        ),
        *section(
            "Episodes, newest first",
            grid(told, list(map(_link, episodes))),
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
        "beliefs": person.beliefs,
        "episodes": [each for each in episodes if reveals or each.verb is not EpisodeVerb.WORKED],
    }
    return Page(person.name, entries, as_json(record))


def _answer(view: RunView, person: ColonistView) -> str:
    needs = (
        ("hungry", person.hunger, HUNGER),
        ("thirsty", person.hydration, HYDRATION),
        ("stressed", person.stress, STRESS),
        ("low in morale", person.morale, MORALE),
    )
    wants = [word for word, value, limits in needs if grade(value, limits, fine="")]
    doing = "held by the lockdown" if view.lockdown and DOING[person.goal] != "asleep" else ""
    state = f"is {and_list(wants)}" if wants else "wants for nothing"
    return f"{person.name} is {doing or DOING[person.goal]}, and {state}."


def _post(person: ColonistView) -> Entry:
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
    named = str(episode.details.get("work_type", "")).lower()
    work = WorkType(named).label if named in WORK_NAMES else "the reserve"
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
