"""Supervisors' daily reports, and the admin log in which the council reads them."""

from collections import deque
from collections.abc import Iterable, Mapping

import attrs

from sim.colony.episodes import QUEUE, STRAINED, WENT_WRONG, EpisodeVerb
from sim.colony.honesty import Account, Witness, shaded
from sim.colony.needs import hunger, hydration
from sim.colony.people import Crew, Tally, Trace, Workload, crew_label
from sim.colony.settings import NeedSettings, ReportSettings
from sim.colony.work_types import WorkType
from sim.core.numbers import share
from sim.core.text import plural


@attrs.frozen
class AdminLogEntry:
    """One report."""

    log_id: str
    author_agent_id: str
    author_name: str
    work_type: WorkType
    crew_id: str
    crew_size: int
    tick_start: int
    tick_end: int
    metrics: Mapping[str, float]
    flags: Mapping[str, float]
    notes: Mapping[str, str]

    @property
    def id(self) -> str:
        return self.log_id

    @property
    def tick(self) -> int:
        return self.tick_end

    @property
    def crew_label(self) -> str:
        return crew_label(self.crew_id)

    @property
    def is_news(self) -> bool:
        """A report on no episodes, as after a lockdown, says nothing of how the work goes."""
        return self.metrics["episodes_work_related"] > 0

    @property
    def flagged(self) -> bool:
        return any(self.flags.values())

    def share_of(self, metric: str) -> float:
        """One of its counts, such as `episodes_strain`, as a share of its work episodes."""
        return share(self.metrics[metric], self.metrics["episodes_work_related"])


@attrs.define
class AdminLog:
    """The reports within the council's horizon, oldest first, and counts of all there were."""

    entries: deque[AdminLogEntry] = attrs.Factory(deque)
    next_seq: int = 0
    strain_high: int = 0
    queue_chronic: int = 0

    def add(self, entry: AdminLogEntry, horizon: int) -> None:
        self.entries.append(entry)
        self.next_seq += 1
        self.strain_high += int(entry.flags["strain_high"])
        self.queue_chronic += int(entry.flags["queue_chronic"])
        while self.entries[0].tick_end < entry.tick_end - horizon:
            self.entries.popleft()


def crews_due(crews: Iterable[Crew], tick: int, settings: ReportSettings) -> list[Crew]:
    """Those whose supervisor owes a report."""
    last_by, in_post_by = tick - settings.interval_ticks, tick - settings.min_ticks_in_post
    return [
        crew
        for crew in crews
        if crew.members[0].last_report_tick <= last_by and crew.in_post_since <= in_post_by
    ]


def in_crisis(crew: Crew, tick: int, settings: ReportSettings, needs: NeedSettings) -> bool:
    return (
        hunger(crew.supervisor, tick, needs) > settings.crisis_hunger
        or hydration(crew.supervisor, tick, needs) < settings.crisis_hydration
    )


def count_episodes(traces: Iterable[Trace], since: int) -> Tally:
    tags = [trace[4] for trace in traces if trace[0] >= since]
    tally = Tally(len(tags))
    for bits in filter(None, tags):
        tally.strain += bool(bits & STRAINED)
        tally.queue += bool(bits & QUEUE)
        tally.incidents += bool(bits & WENT_WRONG)
    return tally


def write_report(
    crew: Crew,
    author_name: str,
    tick: int,
    log: AdminLog,
    settings: ReportSettings,
    witness: Witness | None = None,
) -> AdminLogEntry:
    """Sum up what the supervisor lived and saw in the window, and file it.

    With no `witness`, as under model 1, it is honest and says nothing of the workload.
    """
    supervisor, department = crew.supervisor, crew.department
    start = max(0, tick - settings.interval_ticks)
    seen = count_episodes(crew.observed, start)
    account = Account(seen.episodes, seen.strain, seen.queue, Workload(0.0, 0.0))
    if witness:
        account = witness.account_of(crew, account, settings.shading)
    else:
        account = shaded(account, settings.shading, 0.0)
    strain, queue = account.strain, account.queue
    workload = {
        "work_asked": round(account.workload.asked, 2),
        "work_undone": round(account.workload.undone, 2),
        "share_of_staff": len(crew.members) / department.staff,
    }
    # The note is part of the digest, so model 1 has to go on saying "1 episodes".
    episodes = plural(seen.episodes, "episode") if witness else f"{seen.episodes} episodes"
    entry = AdminLogEntry(
        log_id=f"admin_log:{log.next_seq}",
        author_agent_id=supervisor.id,
        author_name=author_name,
        work_type=department.work_type,
        crew_id=crew.id,
        crew_size=len(crew.members),
        tick_start=start,
        tick_end=tick,
        metrics={
            "episodes_work_related": float(seen.episodes),
            "episodes_queue_issues": float(queue),
            "episodes_strain": float(strain),
            "episodes_incidents": float(seen.incidents),
            **(workload if witness else {}),
        },
        flags={
            "strain_high": float(share(strain, seen.episodes) > settings.flag_above),
            "queue_chronic": float(share(queue, seen.episodes) > settings.flag_above),
        },
        notes={
            "summary": f"{crew.label} worked {episodes}: {strain} strained, "
            f"{queue} with a queue, {seen.incidents} gone wrong."
        },
    )
    verb = EpisodeVerb.SUPERVISOR_REPORT_SUBMITTED.value
    counts = (seen.episodes, strain, seen.incidents)
    supervisor.episodes.append(
        (tick, verb, supervisor.number, department.index, log.next_seq, crew.number, *counts)
    )
    log.add(entry, settings.horizon_ticks)
    supervisor.last_report_tick = tick
    crew.observed.clear()
    crew.report_goal_since = None
    return entry
