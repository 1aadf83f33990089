"""What to open, as plain data that is cheap to import and can be sent to a worker."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

MAX_CALLS, MAX_TOKENS = 2_000, 3_000_000
"""What one command may spend on language models. No file can raise these."""
LLM_TIMEOUT_SECONDS = 600.0


@attrs.frozen
class StartOptions:
    """What a run is started with: a source, and the flags that are laid over it.

    Later layers win: defaults, the source, presets, configs, assignments, then the rest.
    """

    source: str | None = None
    seed: int | None = None
    population: int | None = None
    presets: Sequence[str] = ()
    configs: Sequence[Path] = ()
    assignments: Sequence[str] = ()
    """Each `KEY=VALUE`, as typed."""
    settings: Mapping[str, Any] = attrs.Factory(dict)
    """Values by dotted key, or in nested tables."""
    saves: Path | None = None
    breakpoints: Sequence[str] = ()
    by: str = "command line"
    """Who is named in the journal for changes to a loaded save."""
    model: int | None = None
    """None: the one that a file names, or else the newest."""
    policy: str | None = None
    rule: str | None = None
    seats: Mapping[str, str] = attrs.Factory(dict)
    """By councillor's name."""
    overseer: str | None = None
    max_calls: int = MAX_CALLS
    max_tokens: int = MAX_TOKENS
    llm_timeout: float = LLM_TIMEOUT_SECONDS

    def going_on_from(self, save: Path) -> "StartOptions":
        """The options for going on from a save.

        Only with what a save cannot hold: the saves folder, the user's code, and its caps.
        """
        return StartOptions(
            str(save),
            saves=self.saves,
            policy=self.policy,
            rule=self.rule,
            seats=self.seats,
            overseer=self.overseer,
            max_calls=self.max_calls,
            max_tokens=self.max_tokens,
            llm_timeout=self.llm_timeout,
        )
