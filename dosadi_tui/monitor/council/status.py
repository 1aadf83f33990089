"""The council's status as a page: who sits, which alerts are raised, and the councils."""

from dosadi_tui.protocol.council import AlertRule, Chamber, Judging, Status
from dosadi_tui.text.grades import HAPPINESS, PERFORMANCE, grade
from dosadi_tui.text.page import Entry, Page, entry, section
from dosadi_tui.text.spans import Span, Text, join, line
from sim.core.text import capital, plural, printable

_LONGEST_NAME = 40


def status_page(status: Status) -> Page:
    seats: list[Text] = [
        Span(f"{status.active} active", "strong"),
        Span(f"{status.on_probation} on trial", "accent") if status.on_probation else "",
        Span(f"{status.suspended} suspended", "warn") if status.suspended else "",
    ]
    means = [
        line("Perf ", Span(f"{status.performance:.0%}", grade(status.performance, PERFORMANCE))),
        line("happiness ", Span(f"{status.happiness:.0f}", grade(status.happiness, HAPPINESS))),
    ]
    work = [plural(status.tasks, "task"), plural(status.votes, "vote")]
    raised = [rule for rule in status.alert_rules if rule.raised]
    quiet = [rule for rule in status.alert_rules if not rule.raised]
    entries = [
        entry(join(seats)),
        entry(join(means)),
        entry(join(work)),
        *(_judging(status.judging) if status.judging else ()),
        *_exceptions(status),
        *[each for rule in raised for each in _alert_rule(rule)],
        *([] if raised else [entry(Span("✓ No alert is raised", "good"))]),
        *[each for chamber in status.chambers for each in _chamber(chamber)],
        *section("Watching for", [each for rule in quiet for each in _alert_rule(rule)]),
    ]
    return Page("Status", tuple(entries))


def _judging(judging: Judging) -> list[Entry]:
    rule = "" if judging.rule == "plurality" else f"counted by {judging.rule}"
    hits, settled = judging.forecasts or (0, 0)
    unwatched = Span(f"▲ Nobody watches {', '.join(judging.unwatched)}", "warn")
    return [
        *([entry(f"{hits} of {plural(settled, 'warning')} came true")] if settled else []),
        *([entry(unwatched)] if judging.unwatched else []),
        entry(join([f"{judging.votes_swung:,} swung by weight", rule])),
        entry(join([plural(judging.audits, "audit"), f"{judging.dismissed:,} dismissed"])),
    ]


def _exceptions(status: Status) -> list[Entry]:
    notes: list[Text] = [
        "" if status.meets else Span("▲ It is switched off, and does not meet", "warn"),
        ""
        if status.policy == "council"
        else Span(f"▲ {status.policy} governs, with no votes", "warn"),
        Span("▲ Evaluations are paused", "warn") if status.evaluations_paused else "",
    ]
    if status.rounds is not None:
        cull = f"a cull in {status.rounds_to_cull:,}" if status.rounds_to_cull else "no culls"
        notes.append(join([plural(status.rounds, "round"), cull]))
    return [entry(note) for note in notes if note]


def _alert_rule(rule: AlertRule) -> list[Entry]:
    name = capital(printable(rule.name, _LONGEST_NAME).replace("_", " "))
    title = Span(f"▲ {name}", "bad strong") if rule.raised else Span(name)
    action = f"→ {rule.action}"
    terms = [rule.condition, action] if rule.raised else [rule.condition]
    return [
        entry(title, link=rule.link),
        *[Entry(line(Span(f"  {t}", "dim")), hang=2) for t in terms],
    ]


def _chamber(chamber: Chamber) -> list[Entry]:
    members = ", ".join(printable(name, _LONGEST_NAME) for name in chamber.members)
    owns = ", ".join(chamber.work) or "joint votes only"
    heading = line(
        Span(printable(chamber.name, _LONGEST_NAME), "accent strong"),
        Span(f" quorum {chamber.quorum:.0%}", "dim"),
    )
    return [
        Entry(heading, hang=2),
        Entry(line("  ", owns, Span(f": {members or 'nobody'}", "dim")), hang=2),
    ]
