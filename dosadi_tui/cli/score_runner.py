"""The course of `dosadi score`: run its sweep, and print the scores."""

import hashlib
import shutil
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path

from platformdirs import user_cache_path

from dosadi_tui.cli import sweep_runner
from dosadi_tui.cli.output import tell, warn
from dosadi_tui.cli.tables import print_table
from sim.core.clock import TICKS_PER_DAY
from sim.core.text import plural, printable
from sim.lab.ledger import Ledger
from sim.lab.manifest import Manifest
from sim.lab.plan import Plan
from sim.lab.scores import SCORES, Score, scores_json
from sim.lab.suite import LEAST_SEATED, check_fit, scores_of
from sim.minds.roles import OVERSEER

_UNFINISHED = "unfinished-scores"


def run_and_score(
    plan: Plan,
    out: Path | None,
    begun: Path | None,
    saves: Path | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    folder = out or begun or _scratch_folder(plan)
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
    if out:
        tell(f"The scores are in {out / SCORES}.")
        sweep_runner.point_to_rows(out)
    else:
        shutil.rmtree(folder, ignore_errors=True)


def unfinished() -> list[Path]:
    """The folders of scores that had no `--out`, and were cut short."""
    return sorted(user_cache_path("dosadi").glob(f"{_UNFINISHED}/*"))


def _scratch_folder(plan: Plan) -> Path:
    """The same for the same command, so that one that was cut short resumes with no `--out`."""
    name = hashlib.sha256(ascii(Manifest.of(plan)).encode()).hexdigest()[:16]
    return user_cache_path("dosadi") / _UNFINISHED / name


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
    days, whose = plan.ticks / TICKS_PER_DAY, " of overseers" * (scores[0].role == OVERSEER.key)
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
            verdict = (
                " That is too short for a score." if score.seat_days < LEAST_SEATED * days else ""
            )
            print(
                printable(
                    f"{score.policy} held its seat for {score.seat_days:g} of "
                    f"{plural(days, 'day')} in {score.scenario}, on average.{verdict}"
                )
            )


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
