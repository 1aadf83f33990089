"""`dosadi score`: policies and overseers, on a scale from doing nothing to knowing everything."""

from functools import partial
from pathlib import Path
from typing import Annotated

import attrs
import typer

from dosadi_tui.cli import options, sweep
from dosadi_tui.cli.option_groups import takes
from dosadi_tui.cli.values import days_option, path_option, seats_in, whole_option
from sim.storage.start import StartOptions

DEFAULT_SEEDS = 12
DEFAULT_DAYS = 120

Policies = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="POLICY",
        help="FILE.py:FUNCTION, module:FUNCTION or llm:MODEL.",
    ),
]
Seats = Annotated[
    list[str] | None,
    typer.Option("--seat", metavar="NAME=P", help="Score the council with P in this seat."),
]
Rules = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="R", help="Score the council under this voting rule."),
]
Overseers = Annotated[
    list[str] | None,
    typer.Option(
        "--overseer",
        metavar="O",
        help="Score this overseer, named as a policy is. May be repeated.",
    ),
]
Scenarios = Annotated[
    list[str] | None,
    typer.Option(
        "--scenario",
        metavar="SOURCE",
        help="In place of founding, drought and cover-up, or for overseers of contagion and "
        "shift. May be repeated.",
        autocompletion=options.complete_source,
    ),
]
Seeds = Annotated[int, whole_option(example=20, help="How many seeds each is run on.")]
Days = Annotated[float, days_option(help="How many days each run lasts.")]
Out = Annotated[
    Path | None,
    path_option(
        metavar="DIR", help="Keep the runs and the scores here. Rivals can be added later."
    ),
]


@takes(
    "start",
    options.start_options,
    without=["source", "seed", "policy", "seats", "rule", "overseer"],
)
def command(
    start: StartOptions,
    policies: Policies = None,
    seats: Seats = None,
    rules: Rules = None,
    overseers: Overseers = None,
    scenarios: Scenarios = None,
    seeds: Seeds = DEFAULT_SEEDS,
    seed: sweep.FirstSeed = None,
    days: Days = DEFAULT_DAYS,
    jobs: options.Jobs = None,
    scheduler: sweep.Scheduler = None,
    out: Out = None,
    as_json: options.Json = False,
) -> None:
    """Score your policy, seat, rule or overseer: doing nothing is 0, an oracle 100.

    It is set beside the built-in ones. After ctrl+c, the same command resumes.
    """
    from dosadi_tui.cli import score_runner
    from sim.lab.resuming import plan_in_cache, plan_to_join
    from sim.lab.suite import contenders, plan_suite

    sweep.check_workers(jobs, scheduler)
    entered = contenders(policies or (), seats_in(seats or ()), rules or (), overseers or ())
    start, ticks = attrs.evolve(start, seed=seed), sweep.ticks_to_compare(days)
    make = partial(plan_suite, start, scenarios or (), entered, seeds, ticks)
    plan, folder = (plan_to_join(make, out), out) if out else plan_in_cache(make)
    score_runner.run_and_score(
        plan, folder, start.saves, jobs, scheduler, as_json=as_json, keep=bool(out)
    )
