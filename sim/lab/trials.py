"""One run of a sweep, and what is measured in it. This is all that a worker executes."""

import contextlib
import threading
from collections.abc import Sequence

import attrs

from sim.commands import Entry, Reseed, from_table, to_table
from sim.core.clock import TICKS_PER_DAY, when
from sim.core.errors import DosadiError
from sim.core.numbers import mean, share
from sim.core.records import Record
from sim.council.records import GraveyardRecord
from sim.events import CommandSkipped
from sim.governance.outside import Answer, RecordedAnswer
from sim.governance.series import DayRecord
from sim.governance.settings import is_outside
from sim.minds.binding import Minds
from sim.minds.code import Code
from sim.minds.roles import OVERSEER, RULE
from sim.minds.sources import checksum_of
from sim.models import NEWEST_MODEL
from sim.overseeing import NOBODY, Turns
from sim.settings.scenario import Scenario
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.summary import totals_of

AUTHOR = "sweep"
Origin = Scenario | Capture

# A cluster's worker may have several threads. Runs side by side would cost memory and gain no time.
_ONE_AT_A_TIME = threading.Lock()


@attrs.frozen
class Measure:
    """A figure that a decision may rest on. Unlike the totals, it covers the swept days only."""

    column: str
    name: str
    unit: str
    more_is_better: bool = False


MEASURES = (
    Measure("unmet_percent", "unmet work", "% of the work asked for"),
    Measure("strain_percent", "strain", "% of work episodes"),
    Measure("queue_percent", "queues", "% of work episodes"),
    Measure("incidents_per_1000", "incidents", "in 1,000 work episodes"),
    Measure("turnover", "turnover", "councillors fired or quit"),
    Measure("happiness", "happiness", "councillors' daily mean", more_is_better=True),
    Measure("halts", "halts", "tasks halted"),
)


@attrs.frozen
class Trial:
    origin: Origin
    seed: int
    ticks: int
    model: int = NEWEST_MODEL
    """The newest that the sender knows. A worker that differs has another Dosadi."""
    code: tuple[Code, ...] = ()
    overseer: str = NOBODY

    def begin(self, minds: Minds | None = None) -> Simulation:
        minds = minds or Minds()
        minds.bind(self.code)
        if isinstance(self.origin, Scenario):
            run = Simulation(attrs.evolve(self.origin, seed=self.seed), minds)
        else:
            run = Simulation(self.origin, minds)
            run.apply(Reseed(self.seed), by=AUTHOR)
        run.overseer = self.overseer
        return run

    def begin_again(self, answers: Sequence[RecordedAnswer]) -> Simulation:
        """A run that will repeat the one whose outcome had these answers, and ask nobody."""
        run = self.begin()
        entries = [
            Entry(each.tick, from_table(table), each.source, by_overseer=True)
            for each in answers
            for table in each.answer.commands
        ]
        recorded = (each for each in answers if each.key != OVERSEER.key)
        run.follow([*run.journal, *entries], run.frontier, recorded)
        return run


@attrs.frozen
class Outcome:
    digest: str
    totals: dict[str, int]
    measures: dict[str, float]
    code: str = ""
    """A checksum of the user's files that it ran with."""
    skipped: str = ""
    """What was said of the first timeline command that could not be carried out."""
    seat_days: float | None = None
    """With seats, the days until the first of their holders was gone, or else until the end."""
    answers: tuple[RecordedAnswer, ...] = attrs.field(default=(), eq=False, repr=False)
    """The record of outside answers, and then the overseer's commands."""
    files: dict[str, str] = attrs.field(factory=dict, eq=False)
    """By path, a checksum of each file of the user's that it imported or read."""
    asked: int = 0
    abstained: int = 0
    """How many estimates and turns the user's code and models were asked for, and did not give."""
    refused: int = 0
    """The commands of the user's overseer that were passed over."""
    unheeded: str = ""
    """What was said of its first abstention or refusal."""
    unmet_by_cause: dict[str, float] = attrs.Factory(dict)
    """In points of `unmet_percent`. Versions 0.1 and 0.2 did not measure it."""

    @property
    def complete(self) -> bool:
        """False for a row of an earlier Dosadi, which took fewer measures."""
        return all(measure.column in self.measures for measure in MEASURES)

    def counting(self, answers: Sequence[RecordedAnswer], origin: Origin) -> "Outcome":
        """With the estimates and abstentions in `answers` too, but for any from before it began."""
        began = origin.tick if isinstance(origin, Capture) else 0
        others = (RULE.key, OVERSEER.key)
        given = [a.answer for a in answers if a.tick >= began and not a.key.startswith(others)]
        abstained = self.abstained + sum(bool(answer.problem) for answer in given)
        return attrs.evolve(self, asked=self.asked + len(given), abstained=abstained)


def run_trial(trial: Trial) -> Outcome:
    if trial.model != NEWEST_MODEL:
        raise DosadiError(
            f"Its worker has version {NEWEST_MODEL} of the model, not {trial.model}. "
            "Install the same Dosadi on every machine."
        )
    with _ONE_AT_A_TIME:
        return run_with(trial, Minds())


def run_with(trial: Trial, minds: Minds) -> Outcome:
    with contextlib.closing(minds):
        return _measure(trial, minds)


def _measure(trial: Trial, minds: Minds) -> Outcome:
    happiness: list[float] = []
    skips: list[CommandSkipped] = []
    seats_lost: list[int] = []
    unheeded: list[str] = []

    def note(record: Record) -> None:
        if isinstance(record, DayRecord):
            happiness.append(record.values["avg_happiness"])
        elif isinstance(record, CommandSkipped):
            skips.append(record)
        elif isinstance(record, GraveyardRecord) and record.councillor_id in _seat_holders(run):
            seats_lost.append(record.tick)

    run = trial.begin(minds)
    meter = run.world.colony.state.meter
    before, work_before, causes_before = _counts(run), meter.total, meter.by_cause()
    began, journalled = run.tick, len(run.journal)
    if _seat_holders(run) - {member.id for member in run.world.council.councillors}:
        seats_lost.append(began)
    run.attach(note)
    run.on_unheeded = unheeded.append
    run.advance(ticks=trial.ticks)
    gained = {key: count - before[key] for key, count in _counts(run).items()}
    episodes, work = gained["work_episodes"], meter.total.since(work_before)
    turns = run.overseer_turns if is_outside(run.overseer) else Turns()
    measures = {
        "unmet_percent": 100 * work.unmet,
        "strain_percent": 100 * share(gained["strain_episodes"], episodes),
        "queue_percent": 100 * share(gained["queue_episodes"], episodes),
        "incidents_per_1000": 1000 * share(gained["incidents"], episodes),
        "turnover": gained["fired"] + gained["quit"],
        "happiness": mean(happiness, default=run.world.council.read("avg_happiness")),
        "halts": gained["halts"],
    }
    return Outcome(
        run.digest(),
        totals_of(run.world),
        {key: round(value, 4) for key, value in measures.items()},
        checksum_of(trial.code),
        _first_of(skips),
        (min([*seats_lost, run.tick]) - began) / TICKS_PER_DAY if run.settings.seats else None,
        (*run.answers.recorded, *map(_as_answer, run.journal[journalled:])),
        {str(path): checksum for path, checksum in minds.files.items()},
        asked=turns.taken,
        abstained=turns.abstained,
        refused=turns.refused,
        unheeded="".join(unheeded[:1]),
        unmet_by_cause={
            cause.value: round(100 * share(lapsed - causes_before[cause], work.asked), 4) + 0.0
            for cause, lapsed in meter.by_cause().items()
        },
    ).counting(run.answers.recorded, trial.origin)


def _as_answer(entry: Entry) -> RecordedAnswer:
    """An overseer's command, in the form in which a sweep's folder keeps any answer."""
    answer = Answer({}, commands=(to_table(entry.command),))
    return RecordedAnswer(entry.tick, OVERSEER.key, entry.by, 0, answer)


def _seat_holders(run: Simulation) -> set[str]:
    """The ids of those whose estimates a policy makes, or made until they were gone."""
    seats = run.world.office.state.judgement.seats
    return {holder for name, holder in seats.items() if run.settings.seats[name] != "council"}


def _first_of(skips: list[CommandSkipped]) -> str:
    more = f" ({len(skips) - 1:,} more followed.)" if skips[1:] else ""
    return f"{when(skips[0].tick)}: {skips[0].text}{more}" if skips else ""


def _counts(run: Simulation) -> dict[str, int]:
    return totals_of(run.world) | {"halts": run.world.store.counts.get("task_halted", 0)}
