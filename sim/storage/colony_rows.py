"""The colony in a snapshot. It is most of one, so it is written as rows of fixed columns."""

from typing import Any

import attrs

from sim.colony.people import Colonist, Crew, Department, Goal, Tally, Workload
from sim.colony.reports import AdminLog
from sim.colony.state import ColonyState
from sim.colony.wards import build_wards
from sim.colony.work_types import WORK_TYPES

_GOALS = tuple(Goal)
_FIGURES = ("backlog", "demand_today", "load", "level", "strain_chance", "slowdown")
_TALLIES = ("today", "yesterday", "earlier")


def dump_colony(state: ColonyState, version: int) -> dict[str, Any]:
    """Shares lists with the running colony: encode it before that moves on."""
    return {
        "colonists": [
            (
                c.fed_at, c.watered_at, c.rested_at, c.stress, c.morale, c.experience, c.beliefs,
                int(c.goal), c.stints_today, c.last_report_tick, c.episodes, c.memories,
            )
            for c in state.colonists
        ],
        "agenda": state.agenda,
        "reserve": [colonist.number for colonist in state.reserve],
        "queues": [[(f.free_at, f.last_wait) for f in ward] for ward in state.wards],
        "departments": [_dump_department(department) for department in state.departments],
        "promotions": state.promotions,
        "workers_moved": state.workers_moved,
        **({"oversight": _dump_oversight(state)} if version >= 2 else {}),
        **({"audited_at": [crew.audited_at for crew in state.crews]} if version >= 3 else {}),
    }  # fmt: skip


def load_colony(data: dict[str, Any], admin_log: AdminLog) -> ColonyState:
    departments = [
        Department(
            work,
            index,
            row["founding"],
            **{key: row[key] for key in _FIGURES},
            **{key: Tally(*row[key]) for key in _TALLIES},  # type: ignore[arg-type]
        )
        for index, (work, row) in enumerate(zip(WORK_TYPES, data["departments"], strict=True))
    ]
    wards = build_wards(len(data["colonists"]), departments)
    for ward, queues in zip(wards, data["queues"], strict=True):
        for facility, queue in zip(ward, queues, strict=True):
            facility.free_at, facility.last_wait = queue
    colonists = [
        Colonist(
            number, wards[number % len(wards)], fed, watered, rested, stress, morale, experience,
            beliefs, _GOALS[goal], stints, reported,
            [*map(tuple, episodes)], [*map(tuple, memories)],
        )
        for number, (
            fed, watered, rested, stress, morale, experience, beliefs, goal, stints, reported,
            episodes, memories,
        ) in enumerate(data["colonists"])
    ]  # fmt: skip
    for department, row in zip(departments, data["departments"], strict=True):
        for number, (members, since, goal_since, observed) in enumerate(row["crews"], 1):
            people = [colonists[member] for member in members]
            crew = Crew(number, department, people, since, goal_since, [*map(tuple, observed)])
            department.crews.append(crew)
            department.staff += len(people)
            for colonist in people:
                colonist.crew = crew
    reserve = [colonists[number] for number in data["reserve"]]
    counts = data["promotions"], data["workers_moved"]
    state = ColonyState(departments, wards, colonists, reserve, data["agenda"], admin_log, *counts)
    if "oversight" in data:
        _load_oversight(state, data["oversight"])
    for crew, tick in zip(state.crews, data.get("audited_at", ()), strict=False):
        crew.audited_at = tick
    return state


def _dump_oversight(state: ColonyState) -> dict[str, Any]:
    return {
        "have_lied": [colonist.number for colonist in state.colonists if colonist.has_lied],
        "dismissed": [colonist.number for colonist in state.colonists if colonist.dismissed],
        "quarantined": [each.index for each in state.departments if each.quarantined],
        "crews": [(c.demand_seen, c.hours_seen, c.spoilage, *c.true_workload) for c in state.crews],
    }


def _load_oversight(state: ColonyState, data: dict[str, Any]) -> None:
    for number in data["have_lied"]:
        state.colonists[number].has_lied = True
    for number in data["dismissed"]:
        state.colonists[number].dismissed = True
    for index in data["quarantined"]:
        state.departments[index].quarantined = True
    for crew, row in zip(state.crews, data["crews"], strict=True):
        crew.demand_seen, crew.hours_seen, crew.spoilage, *workload = row
        crew.true_workload = Workload(*workload)


def _dump_department(department: Department) -> dict[str, Any]:
    return {
        "founding": department.founding,
        **{key: getattr(department, key) for key in _FIGURES},
        **{key: attrs.astuple(getattr(department, key)) for key in _TALLIES},
        "crews": [
            (
                [c.number for c in crew.members],
                crew.in_post_since,
                crew.report_goal_since,
                crew.observed,
            )
            for crew in department.crews
        ],
    }
