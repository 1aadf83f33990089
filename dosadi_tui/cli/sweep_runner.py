"""The course of `dosadi sweep`: run what is missing and report, or open one row."""

import contextlib
import shlex
from collections.abc import Callable
from pathlib import Path

from dosadi_tui.cli.findings import print_findings
from dosadi_tui.cli.output import tell, warn
from dosadi_tui.cli.progress import progress_bar
from dosadi_tui.cli.signals import Interruption, stop_on_signals
from dosadi_tui.protocol.lifecycle import Open
from dosadi_tui.ui.terminal import has_terminal
from sim.core.clock import TICKS_PER_DAY
from sim.core.errors import DosadiError, InputError
from sim.core.text import plural, printable
from sim.lab.cluster import DaskPool
from sim.lab.findings import find, mishaps
from sim.lab.ledger import RUNS, Ledger
from sim.lab.plan import Plan
from sim.lab.pools import LocalPool, Pool, cores
from sim.lab.rows import Row
from sim.lab.sweep import run_missing
from sim.storage.places import TakenError, check_save
from sim.storage.start import StartOptions


def run_and_report(
    plan: Plan, out: Path, saves: Path | None, jobs: int | None, scheduler: str | None
) -> None:
    def report(ledger: Ledger) -> None:
        print_findings(plan, find(plan, ledger.outcomes))

    run_plan(plan, out, saves, jobs, scheduler, "Sweeping", report)
    point_to_rows(out)


def run_plan(
    plan: Plan,
    out: Path,
    saves: Path | None,
    jobs: int | None,
    scheduler: str | None,
    label: str,
    report: Callable[[Ledger], None],
) -> None:
    """It returns only if every run is done. `report` is called unless it was interrupted."""
    warn(plan.warnings)
    pool = LocalPool(jobs or cores()) if scheduler is None else DaskPool(scheduler, tell)
    with stop_on_signals() as stop, contextlib.closing(pool), Ledger(out, plan, saves) as ledger:
        if ledger.outdated:
            tell(f"Your code has changed, so {plural(ledger.outdated, 'run')} will be done again.")
        if ledger.replaced:
            tell(ledger.replaced)
        if ledger.outcomes:
            tell(f"{_state(ledger)} already." + (" Resuming." if ledger.missing else ""))
        problem = _run(ledger, pool, stop, label)
        try:
            ledger.tidy()
            ledger.write_summary()
        finally:
            if not (stop.asked() and ledger.missing):
                report(ledger)
                warn(mishaps(plan, ledger.outcomes))
    if ledger.budget.used.calls:
        tell(f"Language models: {ledger.budget.used}.")
    resume = f"{_state(ledger)}. Repeat the command to run the rest."
    if stop.asked() and ledger.missing:
        tell(f"Interrupted. {resume}")
        stop.exit_if_asked()
    if problem:
        raise problem.followed_by(resume)


def point_to_rows(out: Path) -> None:
    tell(f"The rows are in {out / RUNS}. To watch one:")
    tell(f"  dosadi sweep --out {shlex.quote(str(out))} --open ROW")


def open_row(out: Path, number: int, saves: Path | None) -> None:
    """Save the row's run at its last tick, and show it. Without a terminal, print the path."""
    row, path = Row(out, number), out / f"row-{number}.toml"
    try:
        check_save(path)
    except TakenError as error:
        raise InputError(f"{error} Move it away.") from None
    with progress_bar(f"Row {number}", row.trial.ticks / TICKS_PER_DAY, "days") as show:
        run = row.rerun(lambda ticks: show(ticks / TICKS_PER_DAY))
    run.save(path)
    tell(f"{row.label} is saved as {path}")
    if has_terminal():
        from dosadi_tui.cli import monitor

        monitor.show(Open(StartOptions(str(path), saves=saves), paused=True))
    else:
        print(printable(str(path)))


def _run(ledger: Ledger, pool: Pool, stop: Interruption, label: str) -> DosadiError | None:
    """Returns what kept it from finishing, if anything did."""
    done_before, failed = len(ledger.outcomes), 0

    def on_failure(row: int, why: str) -> None:
        nonlocal failed
        failed += 1
        tell(f"{ledger.plan.describe(row)} failed. {why}")

    with progress_bar(label, len(ledger.missing), "runs") as show:

        def carry_on() -> bool:
            show(len(ledger.outcomes) - done_before + failed)
            return not stop.asked()

        try:
            run_missing(ledger, pool, carry_on, on_failure)
        except DosadiError as error:
            return error
    return DosadiError(f"{plural(len(ledger.missing), 'run')} failed.") if ledger.missing else None


def _state(ledger: Ledger) -> str:
    return f"{len(ledger.outcomes):,} of {plural(len(ledger.plan.rows), 'run')} are done"
