"""Timelines laid over one another, and told apart."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

from sim import commands
from sim.commands import Entry


def added_up(earlier: Sequence[Entry], later: Sequence[Entry]) -> tuple[Entry, ...]:
    """The entries of both. One that is in both counts as often as the one with more of it has it.

    At a tick to which `later` adds anything, its entries act last, in its own order.
    """
    changed = {entry.tick for entry in not_among(later, earlier)}
    new = [entry for entry in later if entry.tick in changed]
    return tuple(sorted([*not_among(earlier, new), *new], key=lambda entry: entry.tick))


def not_among(entries: Iterable[Entry], others: Iterable[Entry]) -> list[Entry]:
    """The entries left when each of `others` has cancelled one like it. Authors do not count."""
    unpaired, left = Counter(map(_identity, others)), []
    for entry in entries:
        if unpaired[identity := _identity(entry)]:
            unpaired[identity] -= 1
        else:
            left.append(entry)
    return left


def _identity(entry: Entry) -> tuple[int, str]:
    return entry.tick, json.dumps(commands.to_table(entry.command), sort_keys=True, default=str)
