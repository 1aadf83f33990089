"""Is the model alive? Measures each criterion of `docs/findings.md`, and exits 1 if one is missed.

    python benchmarks/calibration.py [--seeds 201-210] [PART ...]

The parts are year, reports, lockdown and scale. The tests run the same measurements on fewer seeds.
"""

import argparse
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.trials import seed_range
from sim import Simulation
from sim.colony.work_types import WORK_NAMES
from sim.commands import Lockdown, Shock
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR
from sim.governance.meeting import MEETING_HOUR

BEFORE_DECAY = MEETING_HOUR * TICKS_PER_HOUR - 1
RECOVERY_DAYS = 60
"""As long as the lockdown itself: shortage is felt, and new shocks can meet a weakened colony."""

# Each figure of a default year, with the least and the most that it may be.
YEAR_LIMITS = {
    # A council that judges well heads off most flags, so a good year has only a few.
    "reports flagging strain": (0.01, 0.40),
    "reports flagging queues": (0.01, 0.40),
    "contested votes": (30, None),
    "promotions": (1, None),
    "loop breaches": (1, None),
    "delegation breaches": (1, None),
    "reflection breaches": (1, None),
    "tasks failed": (0.03, 0.35),
    # Marks fail weak probationers, so one vacancy can cost several tries. The mean is held lower.
    "fired or quit": (0, 20),
    "councillor-days at an extreme": (0, 0.2),
    "day of first flagged report": (0, 15),
    "day of first contested vote": (0, 15),
    "day of first staffing change": (0, 15),
    "day of first alert": (0, 15),
}


def measure_year(seed, population=240, years=1):
    """The figures of `YEAR_LIMITS`. Over several years, counts are per year."""
    sim = Simulation.new(seed=seed, population=population)
    moods, firsts = [], {}
    for day in range(1, 365 * years + 1):
        sim.advance(ticks=BEFORE_DECAY)
        moods += [councillor.happiness for councillor in sim.world.council.councillors]
        sim.advance(ticks=TICKS_PER_DAY - BEFORE_DECAY)
        colony = sim.world.colony.state
        seen = {
            "flagged report": colony.admin_log.strain_high + colony.admin_log.queue_chronic,
            "contested vote": sim.world.council.state.votes_contested,
            "staffing change": colony.workers_moved,
            "alert": len(sim.history.alerts),
        }
        firsts = {name: day for name, count in seen.items() if count} | firsts
    summary = sim.summary()
    totals, events = summary["totals"], summary["events"]
    return {
        "reports flagging strain": totals["reports_strain_high"] / totals["reports"],
        "reports flagging queues": totals["reports_queue_chronic"] / totals["reports"],
        "contested votes": totals["votes_contested"] / years,
        "promotions": totals["promotions"] / years,
        "loop breaches": events.get("loop_exceeded", 0) / years,
        "delegation breaches": events.get("delegation_depth_exceeded", 0) / years,
        "reflection breaches": events.get("reflection_recursion", 0) / years,
        "tasks failed": totals["tasks_failed"] / totals["tasks"],
        "fired or quit": (totals["fired"] + totals["quit"]) / years,
        "councillor-days at an extreme": statistics.mean(not 1 < mood < 99 for mood in moods),
        **{f"day of first {name}": firsts.get(name, 9999) for name in seen},
        "tasks": totals["tasks"] / years,
        "mean happiness": statistics.mean(moods),
        "mean performance": statistics.mean(d.values["avg_performance"] for d in sim.history.days),
    }


def misses(figures, skip=()):
    return [
        name
        for name, (least, most) in YEAR_LIMITS.items()
        if name not in skip
        and (figures[name] < least or (most is not None and figures[name] > most))
    ]


COUNCILS = {
    "reports": {},
    "direct metrics": {"staffing.use_reports": False},
    "none": {"council.enabled": False},
}


def measure_shock(seed, work, council):
    """A 30-day shock of 1.8×: unmet work in the 60 days from its start, and the staffing."""
    sim = Simulation.new(seed=seed, settings={"shocks.enabled": False, **COUNCILS[council]})
    sim.advance(5)
    department = sim.world.colony.departments[work]
    before = sim.world.colony.state.meter.total
    sim.apply(Shock(work, 1.8, 30))
    sim.advance(60)
    peak = max(day.values[f"staff_{work}"] for day in sim.history.days)
    unmet = 100 * sim.world.colony.state.meter.total.since(before).unmet
    return unmet, peak / department.founding, department.staff / department.founding


def measure_lockdown(seed, policy=None):
    """What a 60-day lockdown lets through, and the day by which a calm week has followed it."""
    sim = Simulation.new(seed=seed, policy=policy)
    sim.advance(20)
    sim.apply(Lockdown(True))
    before = sim.summary()["totals"]
    sim.advance(60)
    after = sim.summary()["totals"]
    sim.apply(Lockdown(False))
    log = sim.world.colony.state.admin_log
    counts = [(log.strain_high, log.next_seq)]
    for day in range(1, RECOVERY_DAYS + 1):
        sim.advance(1)
        counts.append((log.strain_high, log.next_seq))
        if day >= 7:
            flagged, reports = (
                now - then for now, then in zip(counts[-1], counts[-8], strict=True)
            )
            if flagged < 0.3 * reports:
                return before == after, day
    return before == after, None


def year(pool, seeds, population=240):
    runs = list(pool.map(partial(measure_year, population=population), seeds))
    print("| A default year | Allowed | Least | Mean | Most |\n|---|---|---|---|---|")
    for name in runs[0]:
        values = [run[name] for run in runs]
        least, most = YEAR_LIMITS.get(name, ("", ""))
        allowed = f"≥ {least}" if most is None else f"{least}–{most}".strip("–")
        spread = " | ".join(f"{pick(values):.3g}" for pick in (min, statistics.mean, max))
        print(f"| {name} | {allowed} | {spread} |")
    missed = [
        f"seed {s}: {name}" for s, run in zip(seeds, runs, strict=True) for name in misses(run)
    ]
    turnover = statistics.mean(run["fired or quit"] for run in runs)
    return missed + ["mean turnover"] * (not 2 <= turnover <= 10)


def reports(pool, seeds):
    """The run with no council shows that the one without reports is a fair rival."""
    print("| Shock on | With reports | Without | Less by | No council | Peak staff | At the end |")
    print("|---|---|---|---|---|---|---|")
    missed = []
    for work in WORK_NAMES:
        means = []
        for council in COUNCILS:
            runs = pool.map(partial(measure_shock, work=work, council=council), seeds)
            means.append([statistics.mean(column) for column in zip(*runs, strict=True)])
        (informed, peak, end), (direct, _, _), (nobody, _, _) = means
        unmet = f"{informed:.1f}% | {direct:.1f}% | {1 - informed / direct:.0%} | {nobody:.1f}%"
        print(f"| {work} | {unmet} | {peak:.2f}× | {end:.2f}× |")
        if informed > 0.85 * direct or direct >= nobody or not end - 1 < (peak - 1) / 2:
            missed.append(work)
    return missed


def lockdown(pool, seeds):
    runs = list(pool.map(measure_lockdown, seeds))
    print("After a 60-day lockdown, a calm week has ended by day:", *(day for _, day in runs))
    return [f"seed {s}: lockdown" for s, run in zip(seeds, runs, strict=True) if not all(run)]


def scale(pool, seeds):
    cases = {
        "24 colonists": (24, 1, seeds),
        "2,400 colonists": (2400, 1, seeds[:2]),
        "ten years": (240, 10, seeds[:2]),
    }
    missed, columns = [], {}
    for label, (population, years, some) in cases.items():
        runs = list(pool.map(measure_year, some, [population] * len(some), [years] * len(some)))
        columns[label] = {name: statistics.mean(run[name] for run in runs) for name in runs[0]}
        skip = ["promotions"] * (population == 24)
        missed += [f"{label}: {name}" for name in misses(columns[label], skip)]
    print(f"| Means, per year | {' | '.join(columns)} |\n|---|---|---|---|")
    for name in list(YEAR_LIMITS)[:10]:
        print(f"| {name} | {' | '.join(f'{column[name]:.3g}' for column in columns.values())} |")
    return missed


def main():
    parts = {part.__name__: part for part in (year, reports, lockdown, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts))
    parser.add_argument("--seeds", type=seed_range, default="201-210")
    args = parser.parse_args()
    missed = []
    with ProcessPoolExecutor() as pool:
        for name in args.parts:
            missed += parts[name](pool, args.seeds)
            print()
    print("Missed: " + "; ".join(missed) if missed else "Every criterion holds.")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
