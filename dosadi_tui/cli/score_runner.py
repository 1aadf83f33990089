"""The course of `dosadi score`: run its sweep, and print the scores."""

import shutil
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path

from dosadi_tui.cli import sweep_runner
from dosadi_tui.cli.output import tell, warn
from dosadi_tui.cli.tables import print_table
from sim.core.text import plural, printable
from sim.lab.ledger import Ledger
from sim.lab.plan import Plan
from sim.lab.scores import SCORES, Score, scores_json
from sim.lab.suite import LEAST_SEATED, check_fit, scores_of


def run_and_score(
    plan: Plan,
    folder: Path,
    saves: Path | None,
    jobs: int | None,
    scheduler: str | None,
    *,
    as_json: bool,
    keep: bool,
) -> None:
    check_fit(plan, folder)

    def report(ledger: Ledger) -> None:
        if ledger.missing:
            return
        scores = scores_of(plan, ledger.outcomes)
        for name in sorted({each.values[1] for each in plan.variants} - {s.policy for s in scores}):
            tell(
                f"{name} is left out, as it is unfinished or has been edited. Name it to score it."
            )
        if as_json:
            print(scores_json(scores), end="")
        else:
            for number, role in enumerate(dict.fromkeys(score.role for score in scores)):
                print(end="\n" * bool(number))
                _print_scores(plan, [score for score in scores if score.role == role])
        warn(filter(None, [ledger.write_scores(scores)]))

    sweep_runner.run_plan(plan, folder, saves, jobs, scheduler, "Scoring", report)
    if keep:
        tell(f"The scores are in {folder / SCORES}.")
        sweep_runner.point_to_rows(folder)
    else:
        shutil.rmtree(folder, ignore_errors=True)


def _print_scores(plan: Plan, scores: Sequence[Score]) -> None:
    """The table of one role, and what else there is to say of it."""
    scenarios = list(dict.fromkeys(score.scenario for score in scores))
    by_name = {
        name: [score for score in scores if score.name == name]
        for name in dict.fromkeys(score.name for score in scores)
    }
    scaled = {each.scenario for each in by_name["oracle"] if each.score is not None}
    means = {name: _mean(own, scaled) for name, own in by_name.items()}
    ranked = sorted(means, key=lambda name: (means[name] is None, -(means[name] or 0)))
    rows = [["", "Mean", *(cell for name in scenarios for cell in (name, "", "unmet"))]]
    for name in ranked:
        rows.append([name, _points(means[name]), *(c for s in by_name[name] for c in _cells(s))])
    seeds = f"seeds {plan.seeds[0]}–{plan.seeds[-1]}"
    days, whose = plan.days, " of overseers" * (scores[0].role == "overseer")
    print(f"Scores{whose} over {plural(days, 'day')}, {seeds}, with 95% intervals\n")
    print_table(rows, "<>" + "><>" * len(scenarios))
    if len(scaled) < len(scenarios):
        print("\n–: even the oracle prevents no unmet work here. Try more --days.")
    _print_losses({name: by_name[name] for name in ranked if means[name] is not None})
    for name, own in by_name.items():
        if abstained := sum(score.abstained for score in own):
            asked = plural(sum(score.asked for score in own), "time")
            print(printable(f"{name} abstained {abstained:,} of the {asked} that it was asked."))
    for score in scores:
        if score.seat_days is not None and score.seat_days < round(days, 1):
            held = f"held its seat for {score.seat_days:g} of {plural(days, 'day')}"
            verdict = " That is too short for a score." * (score.seat_days < LEAST_SEATED * days)
            print(printable(f"{score.policy} {held} in {score.scenario}, on average.{verdict}"))


def _print_losses(by_name: Mapping[str, Sequence[Score]]) -> None:
    """What each mean lacks of 100, by cause. A cause that cost nobody a point is left out."""
    lost = {}
    for name, own in by_name.items():
        parts = [score.lost_by_cause for score in own if score.score is not None]
        if all(parts) and name != "oracle":
            lost[name] = {c: round(statistics.fmean(part[c] for part in parts)) for c in parts[0]}
    if causes := list(dict.fromkeys(c for own in lost.values() for c in own if own[c])):
        print("\nWhere the points went, against the oracle\n")
        rows = [[name, *(str(own[cause]) for cause in causes)] for name, own in lost.items()]
        header = ["", *(cause.replace("_", " ") for cause in causes)]
        print_table([header, *rows], "<" + ">" * len(causes))


def _mean(scores: Sequence[Score], scaled: set[str]) -> float | None:
    """Over the scenarios that have a scale. A mean of only some of them could not be compared."""
    known = [score.score for score in scores if score.score is not None]
    return statistics.fmean(known) if known and len(known) == len(scaled) else None


def _cells(score: Score) -> list[str]:
    interval = "" if score.low == score.high else f"{_points(score.low)} to {_points(score.high)}"
    return [_points(score.score), interval, f"{score.unmet_percent:.2f}%"]


def _points(score: float | None) -> str:
    return "–" if score is None else str(round(score))
