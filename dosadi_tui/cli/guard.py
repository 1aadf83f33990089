"""`dosadi guard`: run any agent behind the task supervisor, with no change to its code."""

import enum
import logging
import os
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from dosadi_tui.cli.output import tell
from dosadi_tui.cli.values import path_option, whole_option
from sim.core.errors import InputError, quote
from sim.core.extras import missing_extra
from sim.core.text import printable
from sim.supervision.arguments import checked_amount

CONTEXT = {"allow_interspersed_args": False}
"""The flags that follow the command are its own, also without `--`."""


class OnLockdown(enum.StrEnum):
    hold = "hold"
    refuse = "refuse"


class _EachLineOnce(logging.Handler):
    """The terminal is the command's, so the supervisor does not repeat itself there."""

    _last = ""

    def emit(self, record: logging.LogRecord) -> None:
        if (line := record.getMessage()) != self._last:
            self._last = line
            tell(f"dosadi guard: {line}")


def amount_option(example: str, *, metavar: str, help: str) -> Any:
    """For money or seconds, in which three decimals are no mark of thousands."""

    def parse(text: str) -> float:
        try:
            return float(text)
        except ValueError:
            raise typer.BadParameter(f"{quote(text)}. Write a number, such as {example}.") from None

    return typer.Option(metavar=metavar, help=help, parser=parse)


def command(
    words: Annotated[list[str], typer.Argument(metavar="-- COMMAND", help="The agent to run.")],
    folder: Annotated[
        Path | None,
        path_option("--dir", metavar="DIR", help="The supervisor's folder, for `dosadi watch`."),
    ] = None,
    task: Annotated[
        str | None, typer.Option(metavar="ID", help="The task to charge. By default, a fresh one.")
    ] = None,
    max_tokens: Annotated[
        int | None, whole_option(example=50000, help="Cap the tokens, in and out.")
    ] = None,
    max_calls: Annotated[int | None, whole_option(example=100, help="Cap the calls.")] = None,
    max_cost: Annotated[
        float | None, amount_option("2.5", metavar="USD", help="Cap the cost.")
    ] = None,
    max_seconds: Annotated[
        float | None, amount_option("600", metavar="S", help="Cap the time from the first call.")
    ] = None,
    max_repeats: Annotated[
        int | None,
        whole_option(example=3, help="Cap how often one tool is called with the same arguments."),
    ] = None,
    max_parallel: Annotated[
        int | None, whole_option(example=4, help="Cap the calls at once. The rest wait.")
    ] = None,
    price: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[MODEL=]IN,OUT",
            help="What a million tokens of MODEL cost, or of any that has no known price. "
            "May be repeated.",
        ),
    ] = None,
    approve: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TOOL", help="Hold calls to this tool, a glob, for a yes. May be repeated."
        ),
    ] = None,
    on_lockdown: Annotated[
        OnLockdown,
        typer.Option(
            metavar="hold|refuse", case_sensitive=False, help="What a lockdown does to calls."
        ),
    ] = OnLockdown.hold,
) -> None:
    """Run an agent behind caps, approvals and the lockdown, with no change to its code."""
    try:
        from dosadi_tui.guard.checkpoint import GuardSettings
        from dosadi_tui.guard.launch import guard_command
        from dosadi_tui.guard.prices import Prices
        from dosadi_tui.guard.process import die_of
    except ImportError:
        raise missing_extra("guard", "guard") from None
    from sim.supervision.outlets import logger
    from sim.supervision.supervisor import TaskSupervisor

    amounts = {"tokens": max_tokens, "calls": max_calls, "cost": max_cost, "seconds": max_seconds}
    for name, amount in amounts.items():
        checked_amount(f"--max-{name}", amount or 0)
    for name, count in {"repeats": max_repeats, "parallel": max_parallel}.items():
        if count is not None and count < 1:
            raise InputError(f"--max-{name} must be 1 or more, not {count}.")
    if task is not None and (not task.strip() or printable(task, 200) != task):
        raise InputError(f"--task {quote(task)}: write up to 200 characters of plain text.")
    settings = GuardSettings(
        task or f"{_program_in(words)}-{os.urandom(3).hex()}",
        approve=_patterns_in(approve or []),
        prices=Prices(price or []),
        limits_repeats=max_repeats is not None,
        max_parallel=max_parallel,
        holds_in_lockdown=on_lockdown is OnLockdown.hold,
        shares_task=task is not None,
    )
    logger.addHandler(_EachLineOnce(logging.WARNING))
    supervisor = TaskSupervisor(
        folder,
        max_loops_per_task=max_repeats,
        max_tokens_per_task=max_tokens,
        max_cost_per_task=max_cost,
        max_seconds_per_task=max_seconds,
        max_calls_per_task=max_calls,
    )
    if (status := guard_command(words, supervisor, settings)) < 0:
        die_of(-status)
    raise typer.Exit(status)


def _program_in(words: list[str]) -> str:
    """Such as `agent`, for `python agent.py`."""
    scripts = (word for word in words[1:3] if re.fullmatch(r"[\w./-]+\.(py|m?js|ts|sh)", word))
    return printable(Path(next(scripts, words[0])).stem, 40) or "task"


def _patterns_in(given: list[str]) -> list[str]:
    """No tool's name holds a comma or a space, so `a, b` can only mean two of them."""
    patterns = [re.findall(r"[^,\s]+", text) for text in given]
    if not all(patterns):
        raise InputError("--approve is empty. Name a tool, or write '*' for every tool.")
    return [pattern for each in patterns for pattern in each]
