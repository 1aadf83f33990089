"""Do the caps, the lockdown, the quarantine and audits earn their keep? Exits 1 if one does not.

    python benchmarks/oversight.py [--seeds 201-220] [PART ...]

The parts are caps, contagion, alarms and liars. Each ± is a 95% interval over the seeds.
"""

from statistics import mean

from benchmarks.trials import Scale, main, show, unmet_percent
from sim import Simulation
from sim.colony.work_types import WORK_NAMES
from sim.commands import Lockdown, Quarantine
from sim.core.clock import TICKS_PER_DAY
from sim.events import SurgeBegan
from sim.lab.intervals import SampleMean
from sim.summary import totals_of


def measure(seed, scenario, days, policy=None, **settings):
    sim = Simulation.new(scenario, seed=seed, policy=policy, settings=settings)
    runaways = []
    sim.attach(lambda record: record.id.startswith("runaway:") and runaways.append(record))
    sim.advance(days)
    surges = sim.world.store.counts.get("surge", 0)
    counts = {"surges": surges, "runaways": len(runaways), **totals_of(sim.world)}
    return {"unmet": unmet_percent(sim), **counts}


def measure_response(seed, response, delay=0):
    """40 days of `contagion`, with one day of `response` some days after the first surge."""
    sim = Simulation.new("contagion", seed=seed)
    sim.advance(40, until="surge")
    surge_day = sim.tick / TICKS_PER_DAY
    if response and surge_day + delay < 39:
        surge = next(a for a in sim.history.alerts if isinstance(a, SurgeBegan))
        named = surge.work_type
        other = WORK_NAMES[WORK_NAMES.index(named) - 1]
        switch = {
            "lockdown": Lockdown,
            "quarantine": lambda on: Quarantine(named, on),
            "wrong quarantine": lambda on: Quarantine(other, on),
        }[response]
        sim.advance(delay)
        sim.apply(switch(True))
        sim.advance(1)
        sim.apply(switch(False))
    sim.advance(ticks=40 * TICKS_PER_DAY - sim.tick)
    ended = sim.world.office.state.oversight.outbreak is None
    return {"unmet": unmet_percent(sim), "surge day": surge_day, "ended": ended}


def measure_false_alarm(seed, locked):
    sim = Simulation.new(seed=seed)
    sim.advance(10)
    sim.apply(Lockdown(locked))
    sim.advance(1)
    sim.apply(Lockdown(False))
    sim.advance(29)
    return {"unmet": unmet_percent(sim)}


def gap(ours, theirs):
    """How much more work is unmet in `theirs`, seed by seed, in percent of the work asked."""
    return SampleMean.of([b - a for a, b in zip(ours["unmet"], theirs["unmet"], strict=True)])


def against(ours, theirs):
    both = f"{mean(ours['unmet']):.2f}% against {mean(theirs['unmet']):.2f}%"
    return f"{both}: {show(gap(ours, theirs), 2)} less"


def is_better(ours, theirs, at_most=1.0):
    clearly = gap(ours, theirs).bounds[0] > 0
    return clearly and mean(ours["unmet"]) <= at_most * mean(theirs["unmet"])


def caps(trials):
    """Caps of 1 do little harm beside the luck of a run, so this takes twice the seeds."""
    more = trials.with_seeds_times(2)

    def with_caps(loops, depth, reflections):
        limits = {
            "max_loops_per_task": loops,
            "max_delegation_depth": depth,
            "max_reflections": reflections,
        }
        return more.run(measure, "runaway", 60, system_caps=limits)

    default = more.run(measure, "runaway", 60)
    for text, other, at_most in (
        ("loop and depth caps of 1,000", with_caps(1000, 1000, "auto"), 2 / 3),
        ("caps of 1", with_caps(1, 1, "auto"), 1),
        ("only loops uncapped", with_caps(1000, 2, 3), 1),
        ("only delegation uncapped", with_caps(3, 1000, 3), 1),
        ("only reflection uncapped", with_caps(3, 2, 1000), 1),
    ):
        holds = is_better(default, other, at_most)
        trials.claim(f"Default caps against {text}", against(default, other), holds)


def contagion(trials):
    nothing = trials.run(measure_response, None)
    lockdown, late_lockdown = (trials.run(measure_response, "lockdown", delay) for delay in (0, 7))
    quarantine, late = (trials.run(measure_response, "quarantine", delay) for delay in (0, 7))
    wrong = trials.run(measure_response, "wrong quarantine")
    days = nothing["surge day"]
    trials.claim("The first surge", f"day {min(days):.1f} to {max(days):.1f}", max(days) <= 15)
    for text, ours, theirs, at_most in (
        ("A day's lockdown at the surge against none", lockdown, nothing, 0.5),
        ("Against the same a week later", lockdown, late_lockdown, 1),
        ("A quarantine at the surge against the lockdown", quarantine, lockdown, 1),
    ):
        measured = f"{against(ours, theirs)}; it ends {sum(ours['ended'])} of {len(days)}"
        trials.claim(text, measured, is_better(ours, theirs, at_most))
    for text, run in (("A week late", late), ("On the wrong work type", wrong)):
        measured = f"{mean(run['unmet']):.2f}%; it ends {sum(run['ended'])} of {len(days)}"
        trials.claim(f"{text}, a quarantine fails", measured, is_better(lockdown, run))


def alarms(trials):
    year = trials.run(measure, "founding", 365)
    surges, runaways = year["surges"], year["runaways"]
    measured = f"{mean(surges):.2f} a year, {max(surges)} at most"
    trials.claim("False surges in `founding`", measured, max(surges) <= 2)
    trials.claim("Runaways there", f"{mean(runaways):.1f} a year", mean(runaways) >= 1)
    free, locked = (trials.run(measure_false_alarm, each) for each in (False, True))
    trials.claim(
        "No lockdown there against one day's", against(free, locked), is_better(free, locked)
    )


def liars(trials):
    def cover_up(policy=None, liars=None, audits=True):
        settings = {"audits.enabled": audits} | ({} if liars is None else {"reports.liars": liars})
        return trials.run(measure, "cover-up", 120, policy, **settings)

    scale = Scale(cover_up("none")["unmet"], cover_up("oracle")["unmet"])
    honest, deceived = cover_up(liars=0, audits=False), cover_up(audits=False)
    audited, needless = cover_up(), cover_up(liars=0)
    cost = scale.lead(honest["unmet"], deceived["unmet"])
    won = scale.lead(audited["unmet"], deceived["unmet"])
    waste = scale.lead(honest["unmet"], needless["unmet"])
    dismissed, lied = sum(audited["dismissed"]), sum(audited["dismissed_liars"])
    trials.claim("Liars cost", f"{show(cost)} points", cost.mean >= 15)
    trials.claim("Audits win back", f"{show(won)} points", won.mean >= cost.mean / 2)
    trials.claim("The dismissed had lied", f"{lied} of {dismissed}", lied >= 0.8 * dismissed > 0)
    trials.claim("Audits cost, where nobody lies", f"{show(waste)} points", waste.mean <= 3)


if __name__ == "__main__":
    main(__doc__, caps, contagion, alarms, liars)
