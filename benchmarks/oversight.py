"""Has the overseer something to decide? Exits 1 if not.

    python benchmarks/oversight.py [--seeds 401-420] [PART ...]

The parts are overseers, habits, kinds, liars, shift, calm and cost. Scores run from
`none` (0) to `oracle` (100), on 60 days of `contagion`. Each ± is a 95% interval over the seeds.
"""

import functools
from statistics import mean, median
from time import process_time

import attrs

from benchmarks.trials import Scale, Trials, main, show, unmet_percent
from sim import Simulation
from sim.colony.work_types import WORK_NAMES
from sim.commands import Contagion
from sim.core.clock import TICKS_PER_DAY
from sim.events import SupervisorDismissed
from sim.lab.intervals import SampleMean
from sim.lab.scores import score_of
from sim.models import NEWEST_MODEL
from sim.policy import overseers as built_in
from sim.policy.need import hands_for, hands_needed
from sim.summary import totals_of

SCREENING_SEEDS, FINALISTS = 6, 4


def measure(seed, scenario, days, policy=None, overseer=None, **settings):
    sim = Simulation.new(scenario, seed=seed, policy=policy, overseer=overseer, settings=settings)
    caught = []
    sim.attach(
        lambda r: isinstance(r, SupervisorDismissed) and caught.append(r.tick / TICKS_PER_DAY)
    )
    sim.advance(days)
    counts = {
        "caught in 30 days": sum(day < 30 for day in caught),
        "caught by day 4": sum(day < 5 for day in caught),
    }
    return {"unmet": unmet_percent(sim), **counts, **totals_of(sim.world)}


def stop(where, hours, situation):
    """The commands for a lockdown, or a quarantine of the `source`, of all `reached`, or `all`."""
    if where == "lockdown":
        return [{"do": "lockdown", "hours": hours}]
    works = {"source": [situation.surge_source], "reached": reached(situation), "all": WORK_NAMES}
    return [{"do": "quarantine", "work_type": work, "hours": hours} for work in works[where]]


def reached(situation):
    recent = [each for each in situation.handoffs if each.hours_ago < 12]
    return sorted({work for each in recent for work in (each.work_type, each.to_work_type)})


@attrs.frozen
class Habit:
    """A rule that makes no check. Its stop depends on how many work types a surge has reached."""

    narrow: tuple[str, float] | None = None
    wide: tuple[str, float] | None = None
    delay: int = 0
    wide_from: int = 3

    def __call__(self, situation):
        answer = self.wide if len(reached(situation)) >= self.wide_from else self.narrow
        return stop(*answer, situation) if answer and situation.surge_hours == self.delay else []

    def __str__(self):
        narrow, wide = (
            "{} {} h".format(*each) if each else "nothing" for each in (self.narrow, self.wide)
        )
        return f"after {self.delay} h, {narrow}, or from {self.wide_from} work types {wide}"


@attrs.frozen
class ReadsReports:
    """A rule that makes no check, and stops where work is left undone though no more is asked."""

    days_behind: float

    def __call__(self, situation):
        behind = [
            name
            for name, work in situation.briefing.work.items()
            if work.asked
            and work.asked < work.staff
            and work.undone > self.days_behind * work.asked
        ]
        if situation.hour not in (0, 6) or situation.stops or not situation.handoffs or not behind:
            return []
        if len(behind) >= built_in.WIDE_FROM:
            return stop("lockdown", built_in.LOCKDOWN_HOURS, situation)
        hours = built_in.QUARANTINE_HOURS
        return [{"do": "quarantine", "work_type": work, "hours": hours} for work in behind]

    def __str__(self):
        return f"stop what is reported {self.days_behind} days behind with hands enough"


HABITS = [
    *(Habit(("source", hours)) for hours in (16, 24, 30, 36)),
    *(Habit(wide=("lockdown", hours)) for hours in (7, 10, 13)),
    *(Habit(("source", 26), ("lockdown", hours)) for hours in (10, 13)),
    *(Habit(("source", 28), ("lockdown", 11), delay) for delay in (3, 12, 36)),
    *(Habit(("source", 28), ("lockdown", 11), 0, spread) for spread in (2, 5)),
    *(
        Habit(each, each)
        for each in (("source", 28), ("reached", 30), ("all", 28), ("lockdown", 10))
    ),
    *(ReadsReports(days) for days in (0.15, 0.4)),
]


@attrs.frozen
class Careful:
    """The built-in, with stops that are `times` as long, or with another answer in place of one."""

    times: float = 1.0
    without: str = ""
    instead: tuple[str, float] | None = None

    def __call__(self, situation):
        commands = []
        for each in built_in.careful(situation):
            if each["do"] == self.without:
                commands += stop(*self.instead, situation) if self.instead else []
            else:
                commands.append(
                    each | {"hours": each["hours"] * self.times} if "hours" in each else each
                )
        return commands


@functools.cache
def overseen(trials, overseer):
    return trials.run(measure, "contagion", 60, None, overseer)


def score(trials, overseer, against="none"):
    """The points by which `overseer` leads `against`."""
    none, oracle, ours, theirs = (
        overseen(trials, each)["unmet"] for each in ("none", "oracle", overseer, against)
    )
    return score_of([n - t + o for n, o, t in zip(none, ours, theirs, strict=True)], none, oracle)


def best_of(trials, rivals):
    return max(rivals, key=lambda each: score(trials, each).mean)


def overseers(trials):
    nobody, oracle = overseen(trials, "none"), overseen(trials, "oracle")
    ends = f"{mean(nobody['unmet']):.2f}% and {mean(oracle['unmet']):.2f}%"
    trials.claim("Unmet work under `none` and `oracle`", ends, is_better(oracle, nobody))
    harmless, surges = nobody["surges_harmless"], nobody["surges"]
    share = SampleMean.of([100 * a / b for a, b in zip(harmless, surges, strict=True)])
    measured = f"{show(share, 0)}% of {mean(surges):.1f} a run"
    trials.claim("Surges that are harmless", measured, 60 <= share.mean <= 80)
    careful = score(trials, "careful")
    trials.claim("`careful`", show(careful, 0), 50 <= careful.mean <= 90)
    for without, others in (
        ("lockdown", [("reached", 36), ("all", 32)]),
        ("quarantine", [("lockdown", 10), None]),
    ):
        best = best_of(trials, [Careful(without=without, instead=each) for each in others])
        loss = score(trials, "careful", against=best)
        trials.claim(
            f"Without the {without}, at best ({best.instead})",
            f"{show(loss, 0)} lower",
            loss.mean >= 8,
        )
    lengths = {"careful": 1.0} | {Careful(times): times for times in (0.8, 1.2)}
    best = lengths[leader := best_of(trials, lengths)]
    for factor in (0.8, 1.2):
        loss = score(trials, leader, against=Careful(round(best * factor, 2)))
        text = f"Stops {factor} times the best, which is {best} times `careful`'s"
        trials.claim(text, f"{show(loss, 0)} lower", loss.mean <= 10)


def habits(trials):
    """All are tried on a few seeds, and the best of them on all."""
    few = Trials(trials.pool, trials.seeds[:SCREENING_SEEDS])
    ranked = sorted(HABITS, key=lambda habit: mean(overseen(few, habit)["unmet"]))
    for habit in ("always-quarantine", "always-lockdown", *ranked[:FINALISTS]):
        got = score(trials, habit)
        trials.claim(f"No check: {habit}", show(got, 0), got.mean <= 25)


def measure_answer(seed, harmful, wide, answer):
    """One instruction in `founding`, and an answer three hours into its surge."""
    habit = Habit(answer, answer, delay=3)
    sim = Simulation.new(seed=seed, overseer=habit, settings={"contagion.calm_gap_days": 0})
    sim.advance(1 + seed % 8 / 8)
    sim.apply(Contagion(WORK_NAMES[seed % len(WORK_NAMES)], harmful, wide))
    sim.advance(12)
    return {"unmet": unmet_percent(sim)}


def kinds(trials):
    answers = {
        "nothing": None,
        "a quarantine": ("source", built_in.QUARANTINE_HOURS),
        "six quarantines": ("all", built_in.QUARANTINE_HOURS),
        "the lockdown": ("lockdown", built_in.LOCKDOWN_HOURS),
    }
    for kind, harmful, wide, right in (
        ("Harmless", False, False, "nothing"),
        ("Harmful and local", True, False, "a quarantine"),
        ("Harmful and wide", True, True, "the lockdown"),
    ):
        runs = {
            name: trials.run(measure_answer, harmful, wide, how) for name, how in answers.items()
        }
        ours = runs.pop(right)
        others = ", ".join(f"{name} {show(gap(ours, run))} more" for name, run in runs.items())
        holds = all(is_better(ours, run) for run in runs.values())
        trials.claim(f"{kind}: {right}", f"{mean(ours['unmet']):.1f}%; {others}", holds)


def by_siblings(briefing):
    """`formula`, but from the middle one of each work type's reports."""
    hands = hands_needed(briefing)
    for name, work in briefing.work.items():
        if work.reports:
            hands[name] = median(hands_for(r.asked, r.undone) / r.share for r in work.reports)
    return hands


def dismisses_outliers(situation):
    """An overseer that makes no check: whoever is a quarter off their siblings' middle must go."""
    commands = []
    for work in situation.briefing.work.values() if situation.hour == 6 else ():
        claims = {
            r.crew: hands_for(r.asked, r.undone) / r.share for r in work.reports if r.credibility
        }
        off = (
            crew
            for crew, claim in claims.items()
            if abs(claim / median(claims.values()) - 1) > 0.25
        )
        commands += [{"do": "dismiss", "crew": crew} for crew in off]
    return commands


def liars(trials):
    """Points run from the policy `none` to the policy `oracle`, on 120 days of `cover-up`."""

    def cover_up(policy=None, audits=False, **settings):
        return trials.run(measure, "cover-up", 120, policy, **{"audits.enabled": audits} | settings)

    scale = Scale(cover_up("none")["unmet"], cover_up("oracle")["unmet"])

    def lead(ours, theirs):
        return scale.lead(ours["unmet"], theirs["unmet"])

    deceived, audited = cover_up(), cover_up(audits=True)
    cost, won = lead(cover_up(**{"reports.liars": 0}), deceived), lead(audited, deceived)
    trials.claim("Liars cost", f"{show(cost)} points", cost.mean >= 15)
    trials.claim("Audits win back", f"{show(won)} points", won.mean >= cost.mean / 2)
    purged = lead(cover_up(overseer=dismisses_outliers), deceived)
    trials.claim("Dismissing outliers wins back", f"{show(purged)} points", purged.mean < won.mean)
    trusting = cover_up("formula")
    by_audits, by_median = (
        lead(each, trusting) for each in (cover_up("formula", True), cover_up(by_siblings))
    )
    measured = f"{show(by_audits)} against {show(by_median)} points"
    trials.claim(
        "Under `formula`, audits against comparing siblings",
        measured,
        by_audits.mean > by_median.mean,
    )
    early, caught = sum(audited["caught by day 4"]), sum(audited["caught in 30 days"])
    trials.claim(
        "Of those caught in 30 days, by day 4", f"{early} of {caught}", 3 * early <= caught > 0
    )
    dismissed, lied = sum(audited["dismissed"]), sum(audited["dismissed_liars"])
    trials.claim("The dismissed had lied", f"{lied} of {dismissed}", lied >= 0.8 * dismissed > 0)


def shift(trials):
    """Scores on its 30 days, where liars and runaways count too."""
    none, oracle, careful, *fixed = (
        trials.run(measure, "shift", 30, None, name)["unmet"]
        for name in ("none", "oracle", "careful", "always-quarantine", "always-lockdown")
    )
    ours, *theirs = (score_of(each, none, oracle) for each in (careful, *fixed))
    measured = f"{show(ours, 0)} against {' and '.join(show(each, 0) for each in theirs)}"
    holds = all(ours.mean > each.mean for each in theirs)
    trials.claim("In `shift`, `careful` against always a quarantine or a lockdown", measured, holds)


def measure_calm(seed):
    sim, harmful = Simulation.new(seed=seed), set()
    for _ in range(60):  # Each lasts longer than a day.
        sim.advance(1)
        harmful |= {
            each.number for each in sim.world.office.state.oversight.instructions if each.harmful
        }
    return {"harmful": len(harmful)}


def calm(trials):
    harmful = SampleMean.of(trials.run(measure_calm)["harmful"])
    trials.claim(
        "Harmful instructions in 60 days of `founding`", show(harmful, 2), harmful.mean <= 1
    )


def measure_cost(seed, scenario):
    """The two models take turns, day by day."""
    runs, seconds = (
        [Simulation.new(scenario, seed=seed, model=model) for model in (2, NEWEST_MODEL)],
        [0, 0],
    )
    for _ in range(60):
        for index, sim in enumerate(runs):
            began = process_time()
            sim.advance(1)
            seconds[index] += process_time() - began
    return {"ratio": seconds[1] / seconds[0]}


def cost(trials):
    for scenario in ("founding", "contagion"):
        ratio = SampleMean.of(trials.run(measure_cost, scenario)["ratio"])
        trials.claim(
            f"A colonist-day of `{scenario}`, in model 2's", show(ratio, 2), ratio.mean <= 1.15
        )


def gap(ours, theirs):
    """How much more work is unmet in `theirs`, seed by seed, in percent of the work asked."""
    return SampleMean.of([b - a for a, b in zip(ours["unmet"], theirs["unmet"], strict=True)])


def is_better(ours, theirs):
    return gap(ours, theirs).bounds[0] > 0


if __name__ == "__main__":
    main(__doc__, overseers, habits, kinds, liars, shift, calm, cost, seeds="401-420")
