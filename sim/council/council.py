"""The council as a whole. It needs no colony: give it votes and task results, and end its days."""

from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import UTC, datetime
from random import Random
from typing import TypedDict

import attrs

from sim.core.clock import TICKS_PER_DAY, moment
from sim.core.conditions import condition
from sim.core.errors import InputError, quote, suggest
from sim.core.records import Link, Recorder
from sim.council import appraisal, competition, happiness, hiring, monitoring, performance, tenure
from sim.council.councillor import Councillor
from sim.council.records import HappinessChange, HappinessEvent, Vote
from sim.council.roster import CouncilState, Roster
from sim.council.settings.charter import Charter
from sim.council.voting import BallotChoice, VoteQuestion, hold_vote

RECORDS_KEPT = 1000
"""By a council that stands alone, in `recorder.outbox`."""


class CouncilStatus(TypedDict):
    """The council in a few figures, with the names of the alerts that are raised."""

    active_count: int
    probation_count: int
    suspended_count: int
    avg_performance: float
    avg_happiness: float
    total_tasks: int
    alerts: list[str]
    evaluations_paused: bool


class Council(Roster):
    """Councillors who vote by weight, take tasks, and are hired and fired by their results.

    Wherever a method takes a councillor, their id or name will do as well. `state`, `recorder` and
    `rng` are for a world that holds the council; leave them out.
    """

    def __init__(
        self,
        settings: Charter | None = None,
        *,
        seed: int = 0,
        state: CouncilState | None = None,
        recorder: Recorder | None = None,
        rng: Random | None = None,
    ) -> None:
        self._alone = recorder is None
        super().__init__(
            settings or Charter(),
            state or CouncilState(),
            recorder or Recorder(outbox=deque(maxlen=RECORDS_KEPT)),
            rng or Random(seed),
            lambda: datetime.now(UTC) if self._alone else moment(self.recorder.tick),
        )
        if self._alone:
            for alert in self.settings.monitoring.alerts:
                condition(alert.condition).check_names(monitoring.READINGS)
        if state is None:
            hiring.found(self)

    def vote(
        self,
        question: str,
        choices: Mapping[Councillor | str, BallotChoice],
        *,
        fallback: str = "hold",
        specialization: str | None = None,
        councils: Sequence[str] = (),
    ) -> Vote:
        """Tally `{councillor: (choice, confidence)}`. A tie or no quorum gives `fallback`."""
        cast = {self.find(who): choice for who, choice in choices.items()}
        if len(cast) < len(choices):
            raise InputError("One councillor has two ballots. Name each of them once.")
        for voter, choice in cast.items():
            if not isinstance(choice, tuple | list) or len(choice) != 2:
                raise InputError(f"{voter.name}'s ballot must be a pair, such as ('yes', 0.9).")
        if specialization is not None:
            specialization = _known("specialization", specialization, self.settings.fields)
        councils = [
            _known("council", name, self.settings.councils)
            for name in ([councils] if isinstance(councils, str) else councils)
        ]
        options = list(dict.fromkeys(option for option, _ in cast.values()))
        return hold_vote(
            self, VoteQuestion(question, options, fallback, specialization, councils), cast
        )

    def assign_task(self, councillor: Councillor | str, *causes: Link) -> None:
        """Count a new task against their workload."""
        holder = self.find(councillor)
        if self._alone:  # a world counts open tasks itself, as it opens and closes them
            if not holder.available:
                state = "suspended" if holder.suspended else "on vacation"
                raise InputError(f"{holder.name} is {state}. Give the task to someone else.")
            holder.open_tasks += 1
        performance.take_task(self, holder, *causes)

    def record_task(
        self, councillor: Councillor | str, result: performance.TaskResult, *causes: Link
    ) -> None:
        """Score a finished task, and let them feel its result."""
        holder = self.find(councillor)
        if self._alone:
            holder.open_tasks = max(0, holder.open_tasks - 1)
        performance.record_result(self, holder, result, *causes)

    def end_day(self, read: Callable[[str], float] | None = None) -> None:
        """Close the day: moods drift, and appraisals, alerts and hiring follow.

        `read` gives the value of each name in the conditions of alerts.
        """
        self.state.day += 1
        if self._alone:
            self.recorder.tick += TICKS_PER_DAY
        serving = [councillor for councillor in self.councillors if not councillor.suspended]
        for councillor in self.councillors:
            if councillor.suspended and (warning := councillor.warning):
                # They cannot improve while suspended, so the time to do so does not run.
                councillor.warning = attrs.evolve(warning, day=warning.day + 1)
        for councillor in serving:
            self._age(councillor)
            appraisal.appraise(self, councillor)
        actions = monitoring.check_alerts(self, read or self.read)
        if monitoring.evaluation_goes_ahead(self, actions):
            for councillor in serving:
                tenure.evaluate(self, councillor)
        hiring.review_workload(self)
        if not self.competitive:
            hiring.fill_vacancies(self)
        monitoring.adjust_weights(self)

    def apply_event(
        self,
        councillor: Councillor | str,
        event: HappinessEvent | str,
        reason: str = "",
        *causes: Link,
    ) -> HappinessChange:
        """Change their happiness by the event's points. Returns the new line of their ledger."""
        name = _known("happiness event", event, [each.value for each in HappinessEvent])
        reason = reason or name.replace("_", " ").capitalize()
        return happiness.feel(self, self.find(councillor), HappinessEvent(name), reason, *causes)

    def grant_vacation(self, councillor: Councillor | str, *causes: Link) -> HappinessChange:
        """Send them away for `happiness.vacation_days`, which restores their happiness."""
        return happiness.grant_vacation(self, self.find(councillor), *causes)

    def promote(self, councillor: Councillor | str, *causes: Link) -> None:
        """Make a probationer a full councillor, or a full councillor senior."""
        appraisal.promote(self, self.find(councillor), *causes)

    def suspend(self, councillor: Councillor | str) -> None:
        """Take away their vote and new tasks, and stop their clocks, until reinstated."""
        self._set_suspended(self.find(councillor), True)

    def reinstate(self, councillor: Councillor | str) -> None:
        """End their suspension."""
        self._set_suspended(self.find(councillor), False)

    def fire(self, councillor: Councillor | str, reason: str = "on request", *causes: Link) -> None:
        """Remove them at once. They are replaced if the settings say so."""
        tenure.dismiss(self, [self.find(councillor)], reason, *causes)

    def hire(self, specialization: str | None = None, *causes: Link) -> Councillor:
        """Add a councillor, by default of the field that is shortest."""
        return hiring.hire_on_request(self, specialization, *causes)

    def read(self, name: str) -> float:
        """The value of a name of the condition language."""
        return monitoring.READINGS[_known("reading", name, monitoring.READINGS)](self)

    def get_status(self) -> CouncilStatus:
        """The counts, means and raised alerts of the council as it stands."""
        raised = [a for a in self.settings.monitoring.alerts if a.name in self.state.raised_alerts]
        return CouncilStatus(
            active_count=int(self.read("active_count")),
            probation_count=int(self.read("probation_count")),
            suspended_count=sum(councillor.suspended for councillor in self.councillors),
            avg_performance=self.read("avg_performance"),
            avg_happiness=self.read("avg_happiness"),
            total_tasks=self.state.tasks,
            alerts=[alert.name for alert in raised],
            evaluations_paused=any(alert.action == "pause_evaluations" for alert in raised),
        )

    def get_workload(self, councillor: Councillor | str) -> performance.TaskLoad:
        """How busy they are, and whether they need a break."""
        return performance.workload_of(self.find(councillor))

    def get_voting_history(self, limit: int = 10) -> list[Vote]:
        """The last votes, oldest first. The council keeps 60."""
        return self.state.votes[-limit:] if limit > 0 else []

    def get_performance_trends(self, days: int = 30) -> dict[str, monitoring.Trend]:
        """Each councillor's change of performance, by id, over at most the 90 days kept."""
        return {c.id: monitoring.trend_of(c, max(0, days)) for c in self.councillors}

    def get_happiness_ledger(self, councillor: Councillor | str) -> list[HappinessChange]:
        """Their last 40 changes of happiness, oldest first."""
        return list(self.find(councillor).ledger)

    def get_leaderboard(self) -> list[competition.LeaderboardEntry]:
        """The councillors by competitive score, best first. Empty in a standard council."""
        return competition.leaderboard(self)

    def _age(self, councillor: Councillor) -> None:
        happiness.drift(self, councillor)
        if not councillor.worked_today:
            councillor.tasks_since_break = 0
        councillor.worked_today = False
        councillor.away_days = max(0, councillor.away_days - 1)
        if councillor.probation_days is not None:
            councillor.probation_days += 1
        if self.state.day % appraisal.MONTH_DAYS == 0:
            appraisal.drift_aptitude(self, councillor)
        councillor.trend.append(councillor.performance.overall)
        del councillor.trend[: -monitoring.TREND_DAYS_KEPT - 1]

    @staticmethod
    def _set_suspended(councillor: Councillor, suspended: bool) -> None:
        if councillor.suspended == suspended:
            state = "suspended already" if suspended else "not suspended"
            raise InputError(f"{councillor.name} is {state}.")
        councillor.suspended = suspended


def _known(kind: str, name: str, names: Collection[str]) -> str:
    if (word := str(name).strip().lower()) not in names:
        raise InputError(f"There is no {kind} {quote(word)}. {suggest(word, names)}")
    return word
