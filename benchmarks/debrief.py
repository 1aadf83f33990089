"""Whether the debrief finds real effects and invents none, and what it costs.

python benchmarks/debrief.py [--seeds 801-810] [--shifts 2] [--only effects|shifts|key]

Its settings were chosen on other seeds. The rival is the simplest debrief: one replay with the
decision and one without, which calls any difference of a worker-day an effect.
"""

import argparse
import contextlib
import os
import resource
import statistics
import sys
import tempfile
import time
from functools import partial

import attrs
from cockpit import DOSADI, running
from trials import Trials, seed_range

from sim import Simulation, commands
from sim.core.clock import TICKS_PER_DAY, ticks
from sim.debrief.judging import HORIZON_DAYS, debrief
from sim.debrief.report import SurgeAnswer
from sim.debrief.sources import PlayedRun
from sim.policy.overseers import LOCKDOWN_HOURS, QUARANTINE_HOURS

SMALL = 120
"""The population at which single decisions are tried."""
NO_INSTRUCTIONS = {"contagion.calm_gap_days": 0}
MINUTE = TICKS_PER_DAY // (24 * 60)


def only_decision(sim):
    (decision,) = debrief(PlayedRun.of(sim))[0].decisions
    return decision


def lapsed_after(sim, entries):
    """The rival's replay: on from the seed, to the same horizon."""
    replay = Simulation(attrs.evolve(sim.scenario, timeline=tuple(entries)))
    replay.advance(ticks=sim.journal[0].tick + ticks(HORIZON_DAYS))
    return replay.world.colony.state.meter.total.lapsed


def brief_stop(seed):
    """Amid the usual shocks. Returns whether the debrief, and the rival, saw an effect."""
    sim = Simulation.new(seed=seed, population=SMALL, settings=NO_INSTRUCTIONS)
    sim.advance(3 + seed % 10 / 10)
    for on in (True, False):
        sim.apply(commands.Lockdown(on))
        sim.advance(ticks=MINUTE - 1)
    rival = abs(lapsed_after(sim, []) - lapsed_after(sim, sim.journal)) >= 1
    return only_decision(sim).worth.clear, rival


def needless_lockdown(seed):
    sim = Simulation.new(
        seed=seed, population=SMALL, settings={**NO_INSTRUCTIONS, "shocks.enabled": False}
    )
    sim.advance(1 + seed % 10 / 10)
    sim.apply(commands.Lockdown(hours=24))
    sim.advance(1)
    return only_decision(sim).worth


def right_stop(seed):
    """Two hours into the surge: the lockdown for a fast instruction, and else a quarantine."""
    sim, wide = Simulation.new(seed=seed, settings=NO_INSTRUCTIONS), bool(seed % 2)
    sim.advance(0.5)
    sim.apply(commands.Contagion("water_handling", wide=wide))
    if sim.advance(3, until="surge"):
        sim.advance(2 / 24)
    quarantine = commands.Quarantine("water_handling", hours=QUARANTINE_HOURS)
    sim.apply(commands.Lockdown(hours=LOCKDOWN_HOURS) if wide else quarantine)
    sim.advance(1 / 24)
    return only_decision(sim)


def effects(trials):
    count = len(trials.seeds)
    ours, rival = map(sum, zip(*map(brief_stop, trials.seeds), strict=True))
    measured = f"{ours} of {count} clear; the rival sees an effect in {rival}"
    trials.claim("A lockdown of under a minute", measured, ours <= count / 10)
    costs = sum(each.clear and each.mean < 0 for each in map(needless_lockdown, trials.seeds))
    trials.claim("A day's lockdown, in calm", f"{costs} of {count} a clear cost", costs == count)
    stops = list(map(right_stop, trials.seeds))
    gains = sum(each.worth.clear and each.worth.mean > 0 for each in stops)
    named = sum(each.best not in (None, SurgeAnswer.NOTHING) for each in stops)
    measured = f"{gains} of {count} a clear gain; a stop is named best in {named}"
    trials.claim("A timely, right stop", measured, gains >= 0.8 * count)
    sim = Simulation.new("contagion", seed=trials.seeds[0], population=48, overseer="careful")
    sim.advance(5)
    one, two = (debrief(PlayedRun.of(sim), jobs)[0] for jobs in (1, 2))
    trials.claim("On one core or two", "the same" if one == two else "different", one == two)


def processor_seconds():
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(each.ru_utime + each.ru_stime for each in used)


def shift(seed, overseer):
    began = processor_seconds()
    sim = Simulation.new("shift", seed=seed, overseer=overseer)
    sim.advance(30)
    return PlayedRun.of(sim), processor_seconds() - began


class GradedError(Exception):
    """It ends a debrief as soon as the grade is known."""


def grade_only(played):
    def stop(early):
        raise GradedError(early)

    try:
        debrief(played, graded=stop)
    except GradedError as graded:
        return graded.args[0]


def timed(work):
    began = processor_seconds()
    return work(), processor_seconds() - began


def shifts(trials):
    graded, whole, gaps, harmless = [], [], [], []
    for overseer, wanted in (("none", 0), ("oracle", 100)):
        grades = []
        for seed in trials.seeds:
            played, seconds = shift(seed, overseer)
            found, cost = timed(partial(grade_only, played))
            grades.append(found.grade)
            graded.append(cost / seconds)
            gaps.append(abs(sum(found.unmet_by_cause.values()) - found.unmet_percent))
        trials.claim(f"The overseer {overseer}", f"grades {grades}", set(grades) == {wanted})
    trials.claim("Causes add up", f"to within {max(gaps):.4f} points", max(gaps) < 0.001)
    trials.claim("The grade", f"at most {max(graded):.1f}× the run", max(graded) <= 4)
    for at, seed in enumerate(trials.seeds):
        played, seconds = shift(seed, ("careful", "always-lockdown")[at % 2])
        (found, _), cost = timed(partial(debrief, played, 2))
        whole.append(cost / seconds)
        harmless += [each for each in found.decisions if each.truth.startswith("A harmless")]
    named = sum(each.best is not SurgeAnswer.NOTHING for each in harmless)
    print(f"A stop is named best at {named} of {len(harmless)} harmless surges.")
    measured = ", ".join(f"{each:.0f}×" for each in whole)
    trials.claim("The whole debrief, in two processes", f"{measured} the run", max(whole) <= 40)


def lockdown_times(session, count):
    """Milliseconds from the key until the footer offers to lift it."""
    times = []
    for _ in range(count):
        times.append(session.time_key(b"l", rb"LOCKDOWN"))
        session.drain(0.5)
        session.time_key(b"l", rb"Lift the lockdown\?")
        session.drain(0.3)
        os.write(session.fd, b"y")
        session.drain(0.5)
    return statistics.median(times)


def key(trials):
    played, _ = shift(trials.seeds[0], "careful")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ |= dict.fromkeys(("DOSADI_SAVES", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), folder)
        sim = Simulation(played.scenario)
        sim.advance(ticks=played.tick)
        sim.save("ended.toml")
        with running([DOSADI[0], "ended.toml", "--paused"]) as session:
            rest = lockdown_times(session, 9)
            session.time_key(b"9", rb"Replaying")
            busy = lockdown_times(session, 9)
    measured = f"{busy / rest:.1f}× its {rest:.0f} ms at rest"
    trials.claim("The lockdown's key during a debrief", measured, busy <= 2 * rest)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=seed_range, default="801-810")
    parser.add_argument("--shifts", type=int, default=2)
    parser.add_argument("--only", choices=["effects", "shifts", "key"])
    given, began, missed = parser.parse_args(), time.monotonic(), []
    for part in (effects, shifts, key):
        if given.only in (None, part.__name__):
            part(trials := Trials(None, given.seeds[: None if part is effects else given.shifts]))
            missed += trials.missed
    print(f"In {time.monotonic() - began:.0f} s, at a load of {os.getloadavg()[0]:.0f}.")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
