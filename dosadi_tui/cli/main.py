"""The entry point: picks the command, and turns errors into one message and an exit code."""

import importlib
import os
import shlex
import signal
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from dosadi_tui.cli.output import guarded_stderr, guarded_stdout, tell
from dosadi_tui.cli.usage import PlainUsage
from dosadi_tui.cli.values import refuse_spaced_assignment
from dosadi_tui.client.spawning import IdleWorker
from dosadi_tui.ui.terminal import has_terminal
from sim import MindError
from sim.core.errors import DosadiError, InputError, UnknownSourceError, suggest
from sim.core.files import reason

COMMANDS = (
    "start",
    "ps",
    "attach",
    "stop",
    "run",
    "config",
    "resume",
    "saves",
    "verify",
    "compare",
    "debrief",
    "sweep",
    "score",
    "plot",
    "watch",
    "lockdown",
    "guard",
    "approve",
)
_MONITOR = "monitor"
_OWN_FLAGS = ("--help", "-h", "--version", "--install-completion", "--show-completion")


class _MonitorByDefault(TyperGroup):
    """`dosadi ...` is `dosadi monitor ...` unless its first word names a command."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        completing_first_word = ctx.resilient_parsing and not args
        if not completing_first_word and (not args or args[0] not in (*COMMANDS, *_OWN_FLAGS)):
            args = [_MONITOR, *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: Any, incomplete: str) -> list[Any]:
        monitor = self.commands[_MONITOR]
        source = monitor.params[0].shell_complete(ctx, incomplete)
        return [
            *super().shell_complete(ctx, incomplete),
            *source,
            *monitor.shell_complete(ctx, incomplete),
        ]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        from sim.settings.catalogue import presets, scenarios

        monitor = self.commands[_MONITOR]
        formatter.write_usage("dosadi", "[SOURCE] [OPTIONS]")
        formatter.write_usage("dosadi", "COMMAND [ARGS]...", prefix="   or: ")
        monitor.format_help_text(ctx, formatter)
        flags = [*monitor.params[1:], *self.get_params(ctx)]
        commands = [(name, self.commands[name].get_short_help_str(200)) for name in COMMANDS]
        for title, rows in (
            ("Commands", commands),
            ("Scenarios", scenarios().items()),
            ("Options", filter(None, (flag.get_help_record(ctx) for flag in flags))),
            ("Presets", presets().items()),
        ):
            with formatter.section(title):
                formatter.write_dl(list(rows))


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"dosadi {version('dosadi')}")
        raise typer.Exit


def _root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def build_app(names: Sequence[str] = (_MONITOR, *COMMANDS)) -> typer.Typer:
    app = typer.Typer(
        cls=_MonitorByDefault,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_root)
    for name in names:
        module = importlib.import_module(f"dosadi_tui.cli.{name}")
        context = getattr(module, "CONTEXT", None)
        declare = app.command(
            name, cls=PlainUsage, hidden=name == _MONITOR, context_settings=context
        )
        declare(module.command)
    return app


def main(argv: Sequence[str] | None = None) -> None:
    args = list(sys.argv[1:] if argv is None else argv)
    _mend_inheritance()
    with guarded_stderr():
        try:
            with guarded_stdout():
                code = _run(args)
        except DosadiError as error:
            for line in error.frames.splitlines() if isinstance(error, MindError) else ():
                tell(line)
            tell(f"dosadi: {_message(error, args)}")
            code = 2 if isinstance(error, InputError) else 1
        except OSError as error:
            tell(f"dosadi: Cannot use {error.filename or 'a file'}: {reason(error)}.")
            code = 1
    sys.exit(code)


def _mend_inheritance() -> None:
    """Undo what a service manager may hand down, and would cost a run its saves."""
    if signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:  # A failed child would seem a success.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    # Were a standard stream left closed, its number would go to a socket or a log.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def _run(args: list[str]) -> int | str | None:
    """Returns the exit code."""
    first = args[0] if args else ""
    if first != "guard":  # Most of its words are another program's.
        refuse_spaced_assignment(args)
    if first in ("resume", "load") and args[1:] and not args[1].startswith("-"):
        raise InputError(f"A save opens by its name alone: dosadi {shlex.quote(args[1])}")
    # Only help and completion need every command's flags, and building them takes a while.
    everything = first in _OWN_FLAGS or "_DOSADI_COMPLETE" in os.environ
    name = first if first in COMMANDS else _MONITOR
    # The monitor's first paint waits for its worker, which can start while the flags are read.
    idle = IdleWorker() if name == _MONITOR and not everything and has_terminal() else None
    try:
        app = build_app() if everything else build_app([name])
        app(args, prog_name="dosadi", obj=idle)
    except SystemExit as ending:
        return ending.code
    finally:
        if idle:
            idle.end_if_unused()
    return 0


def _message(error: DosadiError, args: list[str]) -> str:
    """A source that does not exist may be a command, if none was named."""
    if not isinstance(error, UnknownSourceError) or (args and args[0] in COMMANDS):
        return str(error)
    if error.source == "help":
        return "For the commands and their options: dosadi --help"
    if error.source in COMMANDS:
        return f"A command comes before its options: dosadi {error.source} ..."
    if (hint := suggest(error.source, COMMANDS)).startswith("Did"):
        return f"There is no command, file, scenario or save called {error.source!r}. {hint}"
    return str(error)
