"""From a run to its debrief: which futures are played, and what is made of them."""

import contextlib
import math
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile

import attrs

from sim import commands
from sim.colony.unmet import UnmetCause, WorkCount
from sim.commands import MAX_SEED, Entry
from sim.core.clock import TICKS_PER_DAY, ticks, when
from sim.core.streams import Streams
from sim.core.text import printable
from sim.debrief import wording
from sim.debrief.futures import Governors, Play, play_all
from sim.debrief.replaying import FoundDecision, Replay
from sim.debrief.report import Alternative, Debrief, Decision, SurgeAnswer, Worth
from sim.debrief.sources import PlayedRun
from sim.lab.figures.course import Course
from sim.lab.intervals import SampleMean
from sim.storage.start import StartOptions
from sim.summary import unmet_by_cause

HORIZON_DAYS = 7
"""Spoilt work comes back late and lapses slowly, so a shorter look would favour doing nothing."""
RECOVERY_DAYS = 4
"""Futures go on for at least so long after the last stop has ended."""
FEWEST_FUTURES, MOST_FUTURES = 3, 8
"""For what was done. Between the two, the budget decides."""
BUDGET_RUNS, SHORTEST_BUDGETED_DAYS = 25, 30
"""All futures together should be no longer than so many runs."""
WORTH_PREVENTING = 0.005
"""The oracle must save this share of all work, or a grade would be mostly luck."""

_OVERSIGHT = (
    *(commands.Lockdown, commands.Quarantine, commands.Explain),
    *(commands.CrewCommand, commands.Halt, commands.Resume),
)
"""The commands that are judged. All others are part of the world, and happen on both sides."""
_DONE = "done"
_FUTURES_OF_A_NEEDLESS_STOP = 2
"""For an answer that was not given. With no harm about it only costs, and that varies little."""
_REPLAY_SHARE = 0.05
_UNPACKING_TICKS = TICKS_PER_DAY
"""Setting a future up costs about as much as playing so long."""

Results = Mapping[Play, WorkCount]
Trials = dict[str, list[Play]]
"""By a `SurgeAnswer` or `_DONE`, its futures. Those at the same place meet the same luck."""


def debrief(
    played: PlayedRun,
    jobs: int = 1,
    flags: StartOptions | None = None,
    progress: Callable[[float], object] = lambda share: None,
    graded: Callable[[Debrief], object] = lambda early: None,
) -> tuple[Debrief, Course]:
    """Judge a run, using the user's code that `flags` name. Raises `DosadiError`.

    `graded` is given the debrief without its decisions, as soon as that much is known.
    """
    replay = Replay(played, lambda share: progress(share * _REPLAY_SHARE))
    judge = _Judge(replay, Governors.of(replay.governors, flags or StartOptions()))
    runs, trials = judge.whole_runs(), judge.trials()
    futures = (play for tried in trials.values() for arm in tried.values() for play in arm)
    plays = [*runs.values(), *dict.fromkeys(futures)]
    total, done, results = sum(play.length for play in plays) or 1, 0, dict[Play, WorkCount]()
    early = None
    with contextlib.closing(play_all(plays, jobs)) as finished:
        while not early or len(results) < len(plays):
            if not early and all(play in results for play in runs.values()):
                graded(early := judge.grade({name: results[play] for name, play in runs.items()}))
                continue
            play, results[play] = next(finished)
            done += play.length
            progress(_REPLAY_SHARE + (1 - _REPLAY_SHARE) * done / total)
    decisions = [_decision(moment, trials.get(moment), results) for moment in replay.moments]
    decisions.sort(key=lambda each: (each.worth is None, -each.cost, each.tick))
    return attrs.evolve(early, decisions=tuple(decisions)), replay.course


class _Judge:
    """It plans the plays of one run, and grades it."""

    def __init__(self, replay: Replay, governors: Governors) -> None:
        self._replay, self._governors, self._played = replay, governors, replay.played
        self._until = replay.judged_until
        self._past = [each for each in self._played.scenario.timeline if each.tick <= self._until]
        self._known = self._past if self._played.going else self._played.scenario.timeline

    def whole_runs(self) -> dict[str, Play]:
        """Those that the grade needs, but for any that the replay has shown already."""
        world = [each for each in self._past if not isinstance(each.command, _OVERSIGHT)]
        untouched = Play(self._played.scenario, world, self._until, self._governors)
        runs = {}
        if self._replay.run.world.model.audits:
            runs["oracle"] = attrs.evolve(untouched, overseer="oracle")
        if self._replay.governors:
            runs["graded"] = attrs.evolve(untouched, entries=self._past)
        if len(world) < len(self._past):
            runs["untouched"] = untouched
        return runs

    def grade(self, runs: Mapping[str, WorkCount]) -> Debrief:
        played, meter = self._played, self._replay.meters[self._until]
        graded = runs.get("graded", meter.total)
        untouched, oracle = runs.get("untouched", graded), runs.get("oracle")
        preventable = untouched.unmet - oracle.unmet if oracle else 0
        prevented, causes = untouched.unmet - graded.unmet, unmet_by_cause(meter)
        if played.going and self._replay.run.view.veil.is_down:  # A runaway may still be open.
            merged = causes[UnmetCause.SHORT_STAFFED] + causes[UnmetCause.RUNAWAYS]
            causes |= {UnmetCause.SHORT_STAFFED: round(merged, 4), UnmetCause.RUNAWAYS: 0.0}
        scenario = played.scenario
        return Debrief(
            f"{printable(scenario.name, 100)}, seed {scenario.seed}, to {when(played.tick)}",
            self._until,
            _percent(meter.total),
            causes,
            _percent(graded),
            _percent(untouched),
            _percent(oracle) if oracle else None,
            round(100 * prevented / preventable) if preventable >= WORTH_PREVENTING else None,
            round(graded.lapsed - untouched.lapsed, 1),
            notes=tuple(self._notes()),
            going=played.going,
            truth_revealed=played.truth_revealed,
            rewound=played.rewound,
        )

    def trials(self) -> dict[FoundDecision, Trials]:
        """For each decision that may be told of. Stops get the futures that the budget leaves."""
        moments = [each for each in self._replay.moments if not self._replay.is_open(each)]
        spare, cost = BUDGET_RUNS * max(self._until, ticks(SHORTEST_BUDGETED_DAYS)), 0
        for moment in moments:
            length = _end_of(moment, self._until) - moment.tick + _UNPACKING_TICKS
            least = self._trials_of(moment, FEWEST_FUTURES)
            spare -= length * len({play for arm in least.values() for play in arm})
            cost += 2 * length * _need(moment)
        more = max(0, spare) / max(1, cost)
        counts = {each: FEWEST_FUTURES + int(more * _need(each)) for each in moments}
        return {each: self._trials_of(each, min(counts[each], MOST_FUTURES)) for each in moments}

    def _trials_of(self, moment: FoundDecision, count: int) -> Trials:
        end, luck = _end_of(moment, self._until), Streams(self._replay.run.seed)
        ahead = takewhile(lambda each: each.tick <= end, self._known[moment.applied :])
        shared = [e for e in ahead if not isinstance(e.command, (*_OVERSIGHT, commands.Reseed))]
        known_until = self._until if self._played.going else None

        def futures(entries: Sequence[Entry], count: int) -> list[Play]:
            plays = []
            for number in range(count):
                seed = int(luck.chance("future", moment.tick, number) * MAX_SEED)
                reseed = Entry(moment.luck_from, commands.Reseed(seed))
                given = [reseed, *shared, *moment.earlier_lifts, *entries]
                given.sort(key=lambda each: each.tick)
                plays.append(
                    Play(moment.start, given, end, self._governors, known_until=known_until)
                )
            return plays

        trials: Trials = {SurgeAnswer.NOTHING: futures((), count)}
        trials[_DONE] = futures(moment.entries, count if moment.entries else 0)
        for remedy, stop in moment.remedies.items():
            if [(each.tick, each.command) for each in moment.entries] == [(moment.tick, stop)]:
                trials[remedy] = trials[_DONE]
            else:
                few = FEWEST_FUTURES if moment.harmful else _FUTURES_OF_A_NEEDLESS_STOP
                trials[remedy] = futures([Entry(moment.tick, stop)], few)
        return trials

    def _notes(self) -> Iterator[str]:
        played, model = self._played, self._replay.run.world.model
        if played.going:
            yield (
                "The run is still going, so it is judged only up to the last moment at which "
                "nothing was open. A surge is open until its instruction is traced."
            )
            if model.forecasts:
                yield "Until it ends, runaway orders are counted under too few hands."
        if played.truth_revealed:
            yield "The hidden truth was revealed during this run."
        if played.rewound:
            yield "This run was rewound or restarted, so its player may have known what was coming."
        if not model.audits:
            yield (
                f"Model {model.number} has no surges, liars or oracle, so it cannot tell a grade "
                "or a best answer: only what each lockdown cost."
            )
        elif not model.forecasts:
            yield (
                f"Model {model.number} has no harmless instructions and no inspections, so it "
                "cannot tell how well anybody judged a surge: only what their stops were worth."
            )
        yield from map(printable, self._governors.notes)


def _need(moment: FoundDecision) -> int:
    """Its share of the spare futures. Checks get none; whether a stop cures harm varies most."""
    if _only_checked(moment):
        return 0
    return 4 if moment.harmful else 1


def _only_checked(moment: FoundDecision) -> bool:
    return all(isinstance(e.command, commands.Inspect | commands.Audit) for e in moment.entries)


def _end_of(moment: FoundDecision, run_end: int) -> int:
    """The tick at which its futures end."""
    last = max([moment.tick, *(end for _, end, _ in wording.stops_in(moment.entries))])
    return max(moment.tick + ticks(HORIZON_DAYS), min(last, run_end) + ticks(RECOVERY_DAYS))


def _decision(moment: FoundDecision, trials: Trials | None, results: Results) -> Decision:
    authors = dict.fromkeys(each.by for each in moment.entries if each.by)
    seen = moment.seen + wording.findings(moment.inspected)
    done = wording.deeds(moment.entries, moment.tick)
    by = printable(" and ".join(authors), 100)
    decision = Decision(moment.tick, moment.what, moment.title, by, seen, done)
    if trials is None:
        return decision
    saved = {
        answer: [
            results[idle].lapsed - results[play].lapsed
            for idle, play in zip(trials[SurgeAnswer.NOTHING], plays, strict=False)
        ]
        for answer, plays in trials.items()
    }
    worth, given = worth_of(saved[_DONE]), _remedy_in(moment.entries)
    tried = {
        r: Alternative(r, wording.remedy(s), worth_of(saved[r])) for r, s in moment.remedies.items()
    }
    if given in tried and worth.mean >= tried[given].worth.mean:
        tried[given], saved[given] = (
            Alternative(given, f"The {given} as thrown", worth),
            saved[_DONE],
        )
    # So that luck seldom names a stop, it must beat doing nothing in most futures, too.
    better = [
        each
        for each in tried.values()
        if each.worth.mean >= 1 and statistics.median_low(saved[each.remedy]) >= 1
    ]
    best = max(better, key=lambda each: each.worth.mean).remedy if better else SurgeAnswer.NOTHING
    return attrs.evolve(
        decision,
        truth=moment.truth,
        worth=worth,
        alternatives=tuple(tried.values()),
        best=best if tried else None,
        only_checked=_only_checked(moment),
    )


def _remedy_in(entries: Sequence[Entry]) -> SurgeAnswer:
    """The strongest that these commands include."""
    given = {each.command.do for each in entries}
    return next((each for each in reversed(SurgeAnswer) if each in given), SurgeAnswer.NOTHING)


def worth_of(saved: Sequence[float]) -> Worth:
    """The interval is rounded outwards, so that under one worker-day is never clear."""
    if not saved:
        return Worth()
    sample = SampleMean.of(saved)
    low, high = sample.bounds
    return Worth(round(sample.mean, 1) + 0.0, math.floor(low), math.ceil(high), sample.count)


def _percent(work: WorkCount) -> float:
    return round(100 * work.unmet, 4)
