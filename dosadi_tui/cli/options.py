"""The arguments and flags that several commands share, and what a shell may complete them with."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from dosadi_tui.cli.values import path_option, seats_in, whole_option
from sim.storage.start import LLM_TIMEOUT_SECONDS, MAX_CALLS, MAX_TOKENS, StartOptions

_MOST_SECONDS = 86_400


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 < (seconds := float(text)) <= _MOST_SECONDS:
            return seconds
    raise typer.BadParameter(f"Write a number of seconds above 0, up to {_MOST_SECONDS:,}.")


def _jobs(text: str) -> int:
    with contextlib.suppress(ValueError):
        if (jobs := int(text)) >= 1:
            return jobs
    raise typer.BadParameter("Write a whole number of 1 or more, such as 4.")


def complete_source(incomplete: str) -> list[str]:
    from sim.settings.catalogue import scenarios
    from sim.storage.folders import save_paths, saves_folder

    files = map(str, Path().glob("*.toml"))
    return [
        n for n in (*scenarios(), *save_paths(saves_folder()), *files) if n.startswith(incomplete)
    ]


def complete_run(incomplete: str) -> list[str]:
    from dosadi_tui.protocol.registry import live_runs

    return [entry.name for entry in live_runs() if entry.name.startswith(incomplete)]


def _complete_preset(incomplete: str) -> list[str]:
    from sim.settings.catalogue import presets

    return [name for name in presets() if name.startswith(incomplete)]


def _complete_theme(incomplete: str) -> list[str]:
    from dosadi_tui.ui.themes import theme_files

    return [name for name in theme_files() if name.startswith(incomplete)]


def _complete_key(incomplete: str) -> list[str]:
    from sim.settings.schema import Settings, walk

    return [f"{each.key}=" for each in walk(Settings()) if each.key.startswith(incomplete)]


Source = Annotated[
    str | None,
    typer.Argument(
        metavar="SOURCE",
        help="A scenario or a save, by path or by name.",
        autocompletion=complete_source,
    ),
]
Seed = Annotated[int | None, whole_option(example=7, help="The seed. Without one, a fresh one.")]
Population = Annotated[int | None, whole_option(example=960, help="Colonists, from 24 to 100,000.")]
Presets = Annotated[
    list[str] | None,
    typer.Option(
        "--preset", metavar="NAME", help="A way of governing.", autocompletion=_complete_preset
    ),
]
Configs = Annotated[
    list[Path] | None,
    path_option("--config", metavar="FILE", help="Settings in TOML, YAML or JSON."),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="One setting. May be repeated.",
        autocompletion=_complete_key,
    ),
]
Saves = Annotated[
    Path | None,
    path_option(
        metavar="DIR",
        help="The saves folder. Default: $DOSADI_SAVES, or ./saves if it exists, "
        "or one in your data folder.",
    ),
]
Model = Annotated[
    int | None,
    whole_option(example=2, help="The rules of the world. Default: the newest."),
]
Policy = Annotated[
    str | None,
    typer.Option(
        metavar="P",
        help="Who governs: council, formula, rulebook, none, oracle, FILE.py:FUNCTION, "
        "module:FUNCTION or llm:MODEL.",
    ),
]
Seats = Annotated[
    list[str] | None,
    typer.Option(
        "--seat", metavar="NAME=P", help="Let P make this councillor's estimates. May be repeated."
    ),
]
Rule = Annotated[
    str | None,
    typer.Option(
        metavar="R",
        help="The voting rule: plurality, approval, borda, condorcet or FILE.py:FUNCTION.",
    ),
]
Overseer = Annotated[
    str | None,
    typer.Option(
        metavar="O",
        help="Who sits at the switch: none, oracle, always-quarantine, always-lockdown, careful, "
        "FILE.py:FUNCTION, module:FUNCTION or llm:MODEL.",
    ),
]
MaxCalls = Annotated[int, whole_option(example=500, help="Most calls to language models.")]
MaxTokens = Annotated[int, whole_option(example=500_000, help="Most tokens that they may use.")]
LlmTimeout = Annotated[
    float, typer.Option(metavar="SECONDS", parser=_seconds, help="How long one call may take.")
]
Theme = Annotated[
    str | None, typer.Option(metavar="NAME", help="The colours.", autocompletion=_complete_theme)
]
Save = Annotated[
    str, typer.Argument(help="A save, by path or by name.", autocompletion=complete_source)
]
Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", parser=_jobs, help="Runs at once. Default: one for each core."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def start_options(
    source: Source = None,
    seed: Seed = None,
    population: Population = None,
    presets: Presets = None,
    configs: Configs = None,
    assignments: Assignments = None,
    saves: Saves = None,
    model: Model = None,
    policy: Policy = None,
    seats: Seats = None,
    rule: Rule = None,
    overseer: Overseer = None,
    max_calls: MaxCalls = MAX_CALLS,
    max_tokens: MaxTokens = MAX_TOKENS,
    llm_timeout: LlmTimeout = LLM_TIMEOUT_SECONDS,
) -> StartOptions:
    """How a run starts. Every command that starts one takes these, by `takes`."""
    return StartOptions(
        source,
        seed,
        population,
        presets or (),
        configs or (),
        assignments or (),
        saves=saves,
        model=model,
        policy=policy,
        rule=rule,
        overseer=overseer,
        seats=seats_in(seats or ()),
        max_calls=max_calls,
        max_tokens=max_tokens,
        llm_timeout=llm_timeout,
    )
