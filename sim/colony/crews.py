"""Moving workers, and keeping crews within their size: splitting, promoting and dissolving."""

import heapq
import math

from sim.colony.episodes import EpisodeVerb
from sim.colony.needs import proficiency
from sim.colony.people import Colonist, Crew, Department
from sim.colony.settings import ColonySettings

SENIORITY_STINTS = 1000
"""Work episodes, of any type, that give half the credit for seniority."""


def fitness_to_lead(colonist: Colonist, department: Department, settings: ColonySettings) -> float:
    stints = sum(colonist.experience)
    seniority = stints / (stints + SENIORITY_STINTS)
    skill = proficiency(colonist, department.index, settings.work)
    return 0.5 * skill + 0.3 * seniority + 0.2 * colonist.morale - colonist.dismissed


def release(department: Department, count: int) -> list[Colonist]:
    """Take out up to `count` of the least practised workers. Supervisors stay."""
    workers = [member for crew in department.crews for member in crew.members[1:]]
    leaving = heapq.nsmallest(count, workers, key=lambda c: c.experience[department.index])
    for colonist in leaving:
        assert colonist.crew
        colonist.crew.members.remove(colonist)
        colonist.crew = None
    department.staff -= len(leaving)
    return leaving


def regroup(
    department: Department, joining: list[Colonist], tick: int, settings: ColonySettings
) -> list[Crew]:
    """Take in `joining`, and share everyone among the fewest crews. Returns the new crews."""
    department.staff += len(joining)
    crews = department.crews
    wanted = math.ceil(department.staff / settings.crew_size)
    loose = list(joining)
    while len(crews) > wanted:
        loose += crews.pop().members  # its supervisor steps down

    smallest, larger = divmod(department.staff, wanted)
    sizes = [smallest + (index < larger) for index in range(wanted)]
    founded = []
    if len(crews) < wanted:
        workers = loose + [member for crew in crews for member in crew.members[1:]]
        leaders = heapq.nlargest(
            wanted - len(crews), workers, key=lambda c: fitness_to_lead(c, department, settings)
        )
        founded = [_found_crew(department, leader, tick) for leader in leaders]
        loose = [colonist for colonist in loose if colonist.tier == 1]

    for crew, size in zip(crews, sizes, strict=True):
        loose += crew.members[size:]
        del crew.members[size:]
    for crew, size in zip(crews, sizes, strict=True):
        while len(crew.members) < size:
            crew.members.append(loose.pop())
            crew.members[-1].crew = crew
    return founded


def successor_of(crew: Crew, settings: ColonySettings) -> Colonist | None:
    """The worker best fitted to take the crew over, if it has one who was never dismissed."""
    able = (member for member in crew.members[1:] if not member.dismissed)
    return max(able, key=lambda c: fitness_to_lead(c, crew.department, settings), default=None)


def replace_supervisor(crew: Crew, successor: Colonist, tick: int) -> None:
    """The dismissed supervisor stays in the crew, as a worker."""
    crew.supervisor.dismissed = True
    crew.members.remove(successor)
    crew.members.insert(0, successor)
    crew.in_post_since, crew.report_goal_since = tick, None
    _remember_promotion(crew, tick)


def _found_crew(department: Department, leader: Colonist, tick: int) -> Crew:
    if leader.crew:
        leader.crew.members.remove(leader)
    leader.crew = crew = Crew(len(department.crews) + 1, department, [leader], tick)
    department.crews.append(crew)
    _remember_promotion(crew, tick)
    return crew


def _remember_promotion(crew: Crew, tick: int) -> None:
    leader, verb = crew.supervisor, EpisodeVerb.PROMOTED.value
    leader.episodes.append((tick, verb, leader.number, crew.department.index, crew.number))
