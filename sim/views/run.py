"""A run as somebody at the switch may know it."""

import copy
import math
from functools import cached_property

import attrs

from sim.colony.episodes import Episode
from sim.colony.reports import AdminLogEntry, crews_due
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.commands import describe
from sim.core.clock import day_of
from sim.core.numbers import mean
from sim.core.records import Link
from sim.events import CommandGiven
from sim.governance.judgement.belief import belief_in
from sim.governance.judgement.briefing import make_briefing
from sim.governance.oversight.outlook import Outlook, outlook_of
from sim.governance.oversight.state import Credibility
from sim.governance.oversight.surge import recent_delegations
from sim.governance.state import Choice
from sim.history import History
from sim.journal import Journal
from sim.policy import hands_needed
from sim.settings.schema import Settings
from sim.views.activity import ActivityView
from sim.views.records import RecordsView
from sim.views.stops import Stoppage, stoppages
from sim.views.subjects import (
    ColonistView,
    CouncillorView,
    CouncilView,
    CrewView,
    TaskView,
    WorkView,
)
from sim.views.veil import Veil
from sim.world import World

_COLONISTS_SAMPLED = 240


class RunView:
    """It gives frozen values and copies only, each built when it is first asked for.

    Read it before the run moves on, and then take a new one. What it gave stays as it was.
    """

    def __init__(
        self, world: World, history: History, journal: Journal, *, unveiled: bool = False
    ) -> None:
        self._world, self._history, self._journal = world, history, journal
        self.veil = veil = Veil(world, journal.entries, lifted=unveiled)
        self._office, self._colony = office, colony = world.office, world.colony
        self.tick, self.day, self.settings = world.tick, day_of(world.tick), world.settings
        self.has_estimates, self.has_audits = world.model.estimates, world.model.audits
        self.has_forecasts = world.model.forecasts
        self.reports_tell_workload = world.model.reporting.workload
        self.reserve = len(colony.state.reserve)
        self.shocks = tuple(
            [s for s in colony.shocks.active if not veil.hides_shock(s.record.tick, s.work_type)]
        )
        """Those under way that are not hidden."""
        raised = world.council.state.raised_alerts
        self.raised_alerts = tuple([name for name in raised if name not in veil.alerts])
        self.lockdown = world.lockdown
        self.meeting_held_up = office.state.meeting_held_up
        since = office.state.oversight.surge.since
        self.surging_since = None if since is None else int(since)
        self.halted = tuple(world.store.halts)
        """The ids of tasks and councillors."""

    @cached_property
    def records(self) -> RecordsView:
        return RecordsView(self._history, self.veil)

    @cached_property
    def activity(self) -> ActivityView:
        return ActivityView(self._office, self._world.model, self.records)

    @cached_property
    def work(self) -> dict[WorkType, WorkView]:
        readings = self._colony.readings()
        orders = [task for task in self.tasks.values() if task.choice is not Choice.HOLD]
        return {
            work: WorkView.of(self._office, work, readings.get(work), orders) for work in WORK_TYPES
        }

    @cached_property
    def tasks(self) -> dict[str, TaskView]:
        """The open ones, by id."""
        tasks = self._office.state.tasks.items()
        return {key: TaskView.of(task, veiled=self.veil.is_down) for key, task in tasks}

    @cached_property
    def outlook(self) -> Outlook:
        return outlook_of(self._office)

    @cached_property
    def stops(self) -> list[Stoppage]:
        """The latest lockdowns and quarantines, oldest first, and all that are on."""
        return stoppages(self._journal.past(), self.tick, self._colony.state.meter)

    def stop_on(self, work: WorkType | None) -> Stoppage | None:
        """The quarantine of `work` or, for None, the lockdown, if it is on."""
        return next((stop for stop in self.stops if stop.on and stop.work_type is work), None)

    def usual_stop_hours(self, *, lockdown: bool) -> int:
        """How long a stop has to last for nearly every crew to drop an instruction."""
        rules = self.settings.contagion
        delay = 0 if lockdown else rules.quarantine_delay_hours
        return math.ceil(delay + self._world.model.procedure.hours_to_forget(rules, lockdown))

    @cached_property
    def council(self) -> CouncilView:
        return CouncilView.of(self._office, self.raised_alerts)

    @cached_property
    def councillors(self) -> dict[str, CouncillorView]:
        """Those who sit, by id."""
        return {c.id: CouncillorView.of(self._office, c) for c in self._world.council.councillors}

    def find_councillor(self, text: str) -> CouncillorView:
        """The one who sits with that id or name, or `InputError`."""
        return self.councillors[self._world.council.find(text).id]

    def belief_in(self, councillor_id: str) -> float:
        """The chance that the council would give a warning of theirs."""
        return belief_in(self._office, councillor_id)

    def councillors_under(self, settings: Settings) -> list[CouncillorView]:
        """Those who sit, as they would be if `settings` were in force."""
        doubles = [copy.copy(member) for member in self._world.council.councillors]
        for double in doubles:
            double.performance = attrs.evolve(double.performance)
            double.bind(settings)
        return [CouncillorView.of(self._office, double) for double in doubles]

    def shock_load(self, work: WorkType) -> float:
        """Times normal demand. Only the shocks that are not hidden count."""
        return attrs.evolve(self._colony.shocks, active=list(self.shocks)).load_on(work)

    def hands_needed(self) -> dict[str, float]:
        """By work type, the workers that the reports call for now. Empty if they do not tell."""
        return hands_needed(make_briefing(self._office)) if self.reports_tell_workload else {}

    def given_by(self, event: CommandGiven) -> str:
        """Who gave that command. Empty for one of the timeline."""
        entries = self._journal.entries
        given = (e for e in entries if e.tick == event.tick and e.command.do == event.do)
        return next((e.by for e in given if describe(e.command).lower() == event.text.lower()), "")

    def stress_and_morale(self) -> tuple[float, float]:
        """The colonists' means. In a large colony, those of a sample."""
        everyone = self._colony.state.colonists
        people = everyone[:: max(1, len(everyone) // _COLONISTS_SAMPLED)]
        return mean([p.stress for p in people]), mean([p.morale for p in people])

    def crews(self, work: WorkType | None = None) -> list[CrewView]:
        """Those of one work type, or all."""
        crews = self._colony.departments[work].crews if work else self._colony.state.crews
        return [CrewView.of(self._colony, crew) for crew in crews]

    def crew(self, crew_id: str) -> CrewView | None:
        """None once it has been dissolved."""
        crew = self._colony.crew_by_id(crew_id)
        return CrewView.of(self._colony, crew) if crew else None

    def find_crew(self, text: str) -> CrewView:
        """The crew with that id or label, or `InputError`."""
        return CrewView.of(self._colony, self._colony.find_crew(text))

    def members_of(self, crew: CrewView) -> list[ColonistView]:
        """The supervisor comes first."""
        members = self._colony.find_crew(crew.id).members
        return [ColonistView.of(self._colony, member, self.tick) for member in members]

    def colonist(self, colonist_id: str) -> ColonistView | None:
        person = self._colony.colonist_by_id(colonist_id)
        return ColonistView.of(self._colony, person, self.tick) if person else None

    def episodes_of(self, colonist_id: str) -> list[Episode]:
        """What they remember, oldest first, without how each stint went."""
        person = self._colony.colonist_by_id(colonist_id)
        return self._colony.episodes_of(person, outcomes=False) if person else []

    def credibility_of(self, colonist_id: str) -> Credibility | None:
        """None for a supervisor who has never been audited or dismissed."""
        return self._office.state.oversight.credibility.get(colonist_id)

    def recent_reports(self) -> tuple[AdminLogEntry, ...]:
        """Those within the council's horizon, oldest first, however few the history keeps."""
        return tuple(self._colony.state.admin_log.entries)

    def reports_due(self) -> int:
        return len(crews_due(self._colony.state.crews, self.tick, self.settings.reports))

    def recent_delegations(self) -> list[Link]:
        """The latest of those that count towards a surge, oldest first."""
        return [each.record for each in recent_delegations(self._office)]
