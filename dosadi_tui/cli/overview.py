"""Where a run stands, for a person to read."""

from dosadi_tui.cli.tables import print_table
from sim.core.clock import when
from sim.core.numbers import share
from sim.core.text import plural, printable
from sim.simulation import Simulation
from sim.summary import Summary
from sim.views import WorkType, field_label


def print_overview(run: Simulation) -> None:
    summary = run.summary()
    lockdown = ", LOCKDOWN ACTIVE" if summary["lockdown"] else ""
    print(
        f"{printable(run.scenario.name, 100)}, seed {run.seed}, {when(run.tick)}, "
        f"{summary['population']:,} colonists{lockdown}"
    )
    governed = f"model {run.model}, policy {printable(run.settings.policy, 100)}"
    print(f"Unmet work: {summary['unmet_percent']:.2f}% of all that was asked for ({governed})")
    parts = sorted(summary.get("unmet_by_cause", {}).items(), key=lambda each: -each[1])
    if causes := [f"{part:.2f} {why.replace('_', ' ')}" for why, part in parts if round(part, 2)]:
        print(f"By cause: {', '.join(causes)}")
    for rows, align in (
        (_staffing(run, summary), "<>>>>>"),
        (_councillors(summary), "<<<>>>"),
        (_totals(summary), "<<"),
    ):
        print()
        print_table(rows, align)


def _staffing(run: Simulation, summary: Summary) -> list[list[str]]:
    """Unmet work and strain are yesterday's."""
    view, rows = run.view, [["Work", "Staff", "Target", "Unmet", "Strain", "Gauge"]]
    for name, staff in summary["staffing"].items():
        work = WorkType(name)
        unmet, strain = view.work[work].unmet_yesterday, staff["strain"]
        shares = f"{unmet:.1%}", f"{strain:.0%}", f"{view.work[work].level:.0%}"
        rows.append([work.label, f"{staff['actual']:,}", f"{staff['target']:,}", *shares])
    return rows


def _councillors(summary: Summary) -> list[list[str]]:
    rows = [["Councillor", "Field", "Status", "Performance", "Happiness", "Weight"]]
    for each in summary["councillors"]:
        words = [each["name"], field_label(each["specialization"]), each["status"]]
        words = [printable(word, 30) for word in words]
        figures = (
            f"{each['performance']:.0%}",
            f"{each['happiness']:.0f}",
            f"{each['vote_weight']:.2f}",
        )
        rows.append([*words, *figures])
    return rows


def _totals(summary: Summary) -> list[list[str]]:
    totals, events = summary["totals"], summary["events"]

    def parts(whole: str, **labels: str) -> str:
        shares = (
            f"{share(totals[key], totals[whole]):.0%} {label}"
            for key, label in labels.items()
            if key in totals
        )
        return f"{totals[whole]:,}" + (f" ({', '.join(shares)})" if totals[whole] else "")

    breaches = {
        "loop": "loop_exceeded",
        "delegation": "delegation_depth_exceeded",
        "reflection": "reflection_recursion",
    }
    flags = {"reports_strain_high": "flag strain", "reports_queue_chronic": "flag queues"}
    episodes = parts("work_episodes", strain_episodes="strained", queue_episodes="queued")
    moves = plural(totals["workers_moved"], "move"), plural(totals["promotions"], "promotion")
    return [
        ["Work episodes", f"{episodes}, {plural(totals['incidents'], 'incident')}"],
        ["Reports", parts("reports", **flags)],
        ["Votes", parts("votes", votes_contested="contested", votes_swung="swung by weight")],
        ["Tasks", parts("tasks", tasks_failed="failed")],
        ["Breaches", ", ".join(f"{events.get(key, 0):,} {cap}" for cap, key in breaches.items())],
        *([["Audits", _audits(totals)]] if "audits" in totals else []),
        ["Workers", ", ".join(moves)],
        [
            "Council",
            f"{totals['fired']:,} fired, {totals['quit']:,} quit, {totals['spawned']:,} hired",
        ],
        ["Digest", summary["digest"]],
    ]


def _audits(totals: dict[str, int]) -> str:
    liars = f" ({totals['dismissed_liars']:,} had lied)" if totals["dismissed"] else ""
    return f"{totals['audits']:,}, {plural(totals['dismissed'], 'supervisor')} dismissed{liars}"
