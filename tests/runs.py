"""Small runs, and random things to do to them."""

import contextlib
import itertools
import subprocess
import sys

from hypothesis import strategies as st

from sim import InputError, Simulation, commands
from sim.colony.work_types import WORK_NAMES
from sim.events import Event

DAY = 120_000
HOUR = 5_000
DOSADI = [sys.executable, "-c", "from dosadi_tui.cli.main import main; main()"]


def calm(population=48, seed=1, **settings):
    """A run with no seeded shocks. `a__b=1` stands for the setting `a.b`."""
    dotted = {key.replace("__", "."): value for key, value in settings.items()}
    return Simulation.new(
        seed=seed, population=population, settings={"shocks.enabled": False} | dotted
    )


def events(sim, kind):
    found = [r for r in sim.history.records() if isinstance(r, Event) and r.kind == kind]
    return sorted(found, key=lambda event: int(event.id.rpartition(":")[2]))


def audit(sim, event_type):
    return [e for e in events(sim, "supervision") if e.details["event_type"] == event_type]


def dosadi(*args, **options):
    """The command, in a process of its own."""
    argv = [*DOSADI, *map(str, args)]
    return subprocess.run(argv, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)


_work = st.sampled_from(WORK_NAMES)
_who = st.sampled_from(["Ada", "Bob", "Faye", "Gus", "Hedy", "Ines", "Mae"])
_crew = st.sampled_from(["Water 1", "Food 1", "Food 2", "Scouts 1"])
_ON_COUNCILLORS = [
    c for c in commands.COMMANDS.values() if issubclass(c, commands.CouncillorCommand)
]
any_command = st.one_of(
    st.builds(commands.Lockdown, st.booleans()),
    st.builds(commands.Shock, _work, st.floats(0, 4), st.floats(0.5, 9)),
    st.builds(commands.Pin, _work, st.integers(1, 30)),
    st.builds(commands.Release, _work),
    st.builds(lambda kind, who: kind(who), st.sampled_from(_ON_COUNCILLORS), _who),
    st.builds(commands.Halt, _who),
    st.builds(commands.Resume, _who),
    st.builds(commands.Quarantine, _work, st.booleans()),
    st.builds(commands.Contagion, _work),
    st.builds(commands.Audit, _crew),
    st.builds(commands.Dismiss, _crew),
    st.builds(commands.Reseed, st.integers(0, 9)),
    st.sampled_from(
        [
            commands.Hire(),
            commands.Set("policy", "oracle"),
            commands.Set("rule", "condorcet"),
            commands.Preset("aggressive"),
            commands.Set("system_caps.max_loops_per_task", 1),
            commands.Set("patterns.selection.method", "council_vote"),
        ]
    ),
)
any_script = st.lists(st.tuples(st.integers(0, 2 * DAY), any_command), max_size=8)
any_run = st.builds(
    lambda source, seed, population: Simulation.new(
        source[0], model=source[1], seed=seed, population=population
    ),
    st.sampled_from(
        [
            *itertools.product(["founding", "arena", "two-councils"], [1, 2]),
            ("runaway", 2),
            ("cover-up", 2),
            *itertools.product(["founding", "arena", "two-councils", "drought"], [3]),
        ]
    ),
    st.integers(0, 99),
    st.integers(24, 60),
)


def play(sim, script):
    """Advance and command in turn, yielding after each step. Refusals are part of the game."""
    for ticks, command in script:
        sim.advance(ticks=ticks)
        with contextlib.suppress(InputError):
            sim.apply(command)
        yield
