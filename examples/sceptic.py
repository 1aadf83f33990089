"""A councillor who takes the middle report of each work type, so that one liar moves nothing.

dosadi cover-up --seat Ada=examples/sceptic.py:sceptic
dosadi score --seat Ada=examples/sceptic.py:sceptic
"""

from statistics import median

from sim.policy import Briefing, Explained


def sceptic(briefing: Briefing) -> Explained:
    hands = {
        # Dividing by a crew's share turns its report into a claim about the whole work type.
        name: median(1.2 * (each.asked + each.undone / 3) / each.share for each in reports)
        for name, work in briefing.work.items()
        if (reports := [report for report in work.reports if report.share])
    }
    if not hands:
        return Explained({}, "Nobody has reported, so I would change nothing.")
    shortest = max(hands, key=lambda name: hands[name] - briefing.work[name].staff)
    return Explained(hands, f"By its middle report, {shortest} has the fewest hands to spare.")
