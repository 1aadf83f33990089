"""The colony as the rest of the world sees it: let time pass, read reports, move workers."""

import heapq
import math

import attrs

from sim import events
from sim.colony import crews, demand, reports
from sim.colony.episodes import Episode, EpisodeVerb, spell_out
from sim.colony.honesty import Honesty, Witness, careful_lie, honesty_of, story_of
from sim.colony.names import name_of
from sim.colony.people import Colonist, Crew, Department, Tally
from sim.colony.readings import Reading, RecentReports
from sim.colony.routine import Routine
from sim.colony.settings import ColonySettings, ReportSettings, ShockSettings
from sim.colony.shocks import Shocks
from sim.colony.state import ColonyState
from sim.colony.unmet import UnmetCause
from sim.colony.work_types import WorkType
from sim.core.errors import InputError, quote, suggest
from sim.core.numbers import grow
from sim.core.records import Link, Recorder
from sim.core.streams import Streams
from sim.core.text import plural

REPORTS_AT_ONCE = 1000
"""A colony with more crews spreads them over a few hours. Nothing can interrupt a tick, and the
lockdown must not wait for thousands of reports."""
LINKED_PROMOTIONS = 10
"""More promotions than this from one move are told in one record, not one each."""


@attrs.frozen(kw_only=True)
class Reporting:
    """How supervisors report, which differs from model to model."""

    workload: bool
    """Whether reports tell of work asked and undone, truly or not."""
    staggered: bool
    """Whether a vast colony spreads its reports over a few hours."""
    careful_liars: bool = False
    """Whether liars go only as far as they dare, and keep to their siblings' story."""


class Colony:
    def __init__(
        self,
        state: ColonyState,
        shocks: Shocks,
        seed: int,
        streams: Streams,
        recorder: Recorder,
        reporting: Reporting,
    ) -> None:
        self.state = state
        self.shocks = shocks
        self.departments = {d.work_type: d for d in state.departments}
        self._seed = seed
        self._recorder = recorder
        self._streams = streams
        self._reporting = reporting
        self._shock_rng, self._demand_rng = streams["shocks"], streams["demand"]
        self._routine = Routine(state, streams["colonists"])
        self.run_until = self._routine.run_until

    def retune(
        self, settings: ColonySettings, report_settings: ReportSettings, shocks: ShockSettings
    ) -> None:
        """Take these settings. It must be called once before the colony runs."""
        self.settings, self.report_settings, self.shock_settings = settings, report_settings, shocks
        self._routine.refresh(settings)
        self._recent = RecentReports(
            self.state.admin_log, report_settings.horizon_ticks, news_only=self._reporting.workload
        )

    def name(self, colonist: Colonist) -> str:
        return name_of(colonist.number, self._seed)

    def episodes_of(self, colonist: Colonist, *, outcomes: bool = True) -> list[Episode]:
        """What they remember, lived since they slept and, as a supervisor, have yet to report.

        Without `outcomes`, every stint looks as if it had gone well.
        """
        traces = {*colonist.memories, *colonist.episodes}
        if colonist.crew and colonist.tier == 2:
            traces.update(colonist.crew.observed)
        if not outcomes:
            traces = {(*t[:4], 0) if t[1] == EpisodeVerb.WORKED else t for t in traces}
        return [spell_out(trace, colonist.number) for trace in sorted(traces)]

    def totals(self) -> Tally:
        tallies = [t for d in self.state.departments for t in (d.earlier, d.today)]
        return _add_up(*tallies)

    def colonist_by_id(self, colonist_id: str) -> Colonist | None:
        number = int(colonist_id.rpartition(":")[2])
        return self.state.colonists[number] if number < len(self.state.colonists) else None

    def crew_by_id(self, crew_id: str) -> Crew | None:
        """None if it has been dissolved."""
        work, _, number = crew_id.removeprefix("crew:").partition(":")
        known = work in self.departments and number.isdecimal()
        everyone = self.departments[WorkType(work)].crews if known else []
        return everyone[int(number) - 1] if known and 0 < int(number) <= len(everyone) else None

    def find_crew(self, text: str) -> Crew:
        """By its id or its label, such as `crew:water_handling:2` or `Water 2`."""
        everyone = self.state.crews
        wanted = " ".join(text.lower().split())
        for crew in everyone:
            if wanted in (crew.id, crew.label.lower()):
                return crew
        hint = suggest(text, (crew.id if ":" in text else crew.label for crew in everyone))
        raise InputError(f"There is no crew {quote(text)}. {hint}")

    def honesty(self, colonist: Colonist) -> Honesty:
        """Hidden from the council."""
        honesty = honesty_of(colonist, self._seed, self.report_settings.liars)
        if honesty is Honesty.HONEST or not (self._reporting.careful_liars and colonist.crew):
            return honesty
        return story_of(colonist.crew.department, self._seed)

    def readings(self) -> dict[WorkType, Reading]:
        """What the reports within the horizon say, by work type."""
        return self._recent.readings(self._recorder.tick)

    def report_metrics(self) -> dict[str, float]:
        """The share of reports within the horizon that raise each flag, by work type."""
        metrics = {}
        for work, reading in self.readings().items():
            metrics[f"report_avg_strain_{work}"] = reading.strain_flags
            metrics[f"report_avg_queue_{work}"] = reading.queue_flags
        return metrics

    def pass_hour(self, locked: bool) -> None:
        self.shocks.update(self._recorder, self.shock_settings, self._shock_rng)
        for department in self.state.departments:
            demand.feel_backlog(department, self.settings)
            department.load = self.shocks.load_on(department.work_type)
            backlog = department.backlog
            hour = demand.accrue_hour(department, self.settings)
            self.state.meter.count(department.work_type, hour, backlog, department.staff)
            for crew in department.crews if self._reporting.workload else ():
                crew.demand_seen += hour.asked
                crew.hours_seen += 1
        self._routine.refresh(self.settings)
        self._file_reports(locked)

    def add_backlog(self, work: WorkType, worker_days: float, cause: UnmetCause) -> None:
        """Add work that nobody asked for. What lapses of it is booked to `cause`."""
        self.departments[work].backlog += worker_days
        self.state.meter.book(work, cause, worker_days)

    def close_day(self) -> None:
        self.state.meter.close_day()
        for department in self.state.departments:
            department.earlier = _add_up(department.earlier, department.today)
            department.yesterday, department.today = department.today, Tally()
            noise = self._demand_rng.normalvariate(0, 1) * self.settings.work.demand_noise
            department.demand_today = max(0.0, 1 + noise)

    def move(
        self, source: WorkType | None, goal: WorkType | None, count: int, *causes: Link
    ) -> tuple[int, Link | None]:
        """Move up to `count` workers; None is the reserve. Returns how many, and the record."""
        state, tick = self.state, self._recorder.tick
        joining = self.departments[goal] if goal else None
        if source:
            movers = crews.release(self.departments[source], count)
            crews.regroup(self.departments[source], [], tick, self.settings)
        else:
            assert joining
            movers = heapq.nlargest(count, state.reserve, key=lambda c: c.experience[joining.index])
            chosen = set(movers)
            state.reserve = [colonist for colonist in state.reserve if colonist not in chosen]
        if not movers:
            return 0, None

        verb, where = EpisodeVerb.REASSIGNED.value, joining.index if joining else -1
        for colonist in movers:
            colonist.episodes.append((tick, verb, colonist.number, where))
        state.workers_moved += len(movers)
        names = [work.label if work else "the reserve" for work in (source, goal)]
        record = self._recorder.note(
            events.WorkersMoved,
            f"{plural(len(movers), 'worker')} moved from {names[0]} to {names[1]}",
            str(goal or source),
            source=str(source or "reserve"),
            goal=str(goal or "reserve"),
            count=len(movers),
            caused_by=causes,
        )
        if joining:
            self._announce(crews.regroup(joining, movers, tick, self.settings), joining, record)
        else:
            state.reserve += movers
        return len(movers), record

    def alert_supervisor(self, work: WorkType, risk: int) -> None:
        """Give the first supervisor of `work` the memory of a warning about an order they hold."""
        department = self.departments[work]
        supervisor = department.crews[0].supervisor
        verb = EpisodeVerb.SYSTEM_ALERT.value
        supervisor.episodes.append(
            (self._recorder.tick, verb, supervisor.number, department.index, risk)
        )

    def _file_reports(self, locked: bool) -> None:
        everyone, log = self.state.crews, self.state.admin_log
        most = max(REPORTS_AT_ONCE, len(everyone) // 4) if self._reporting.staggered else math.inf
        filed_before = log.next_seq
        for crew in reports.crews_due(everyone, self._recorder.tick, self.report_settings):
            if log.next_seq - filed_before < most:
                self._pursue_report(crew, locked or crew.department.quarantined)

    def _pursue_report(self, crew: Crew, locked: bool) -> None:
        tick, settings = self._recorder.tick, self.report_settings
        crisis = reports.in_crisis(crew, tick, settings, self.settings.needs)
        if crisis or locked:
            if not crisis and crew.report_goal_since is None:
                crew.report_goal_since = tick
            # No later window reaches further back than this, however long the report waits.
            start = tick - settings.interval_ticks
            crew.observed[:] = [trace for trace in crew.observed if trace[0] >= start]
            return
        author, log = self.name(crew.supervisor), self.state.admin_log
        witness = self._witness(crew.supervisor) if self._reporting.workload else None
        self._recorder.emit(reports.write_report(crew, author, tick, log, settings, witness))

    def _witness(self, supervisor: Colonist) -> Witness:
        error = self.report_settings.counting_error * self._streams["reports"].normalvariate(0, 1)
        honesty, crew, lie = self.honesty(supervisor), supervisor.crew, None
        if self._reporting.careful_liars and honesty is not Honesty.HONEST and crew:
            lie = careful_lie(crew, self._recorder.tick, self.report_settings, self.honesty)
        return Witness(honesty, grow(error), self.settings.work.demand, lie)

    def _announce(self, founded: list[Crew], department: Department, move: Link) -> None:
        self.state.promotions += len(founded)
        texts = [f"{self.name(c.supervisor)} is promoted to lead {c.label}" for c in founded]
        if len(texts) > LINKED_PROMOTIONS:
            texts = [f"{len(texts):,} workers are promoted to lead new crews"]
        for text in texts:
            self._recorder.note(
                events.CrewFounded, text, department.work_type.value, caused_by=(move,)
            )


def _add_up(*tallies: Tally) -> Tally:
    return Tally(
        sum(tally.episodes for tally in tallies),
        sum(tally.strain for tally in tallies),
        sum(tally.queue for tally in tallies),
        sum(tally.incidents for tally in tallies),
    )
