"""What your own policy, councillor, voting rule or overseer is given, and what it gives back.

A policy and a seat are the same kind of function, from a `Briefing` to the `Hands` that each work
type needs. A voting rule is a function from an `Election` to its winner. An overseer is a function
from a `Situation` to a list of commands.
"""

from sim.policy.briefing import Briefing, Explained, Forecast, Hands, PastDay, Policy, Report, Work
from sim.policy.elections import Election, Preference, Rule
from sim.policy.need import hands_foreseen, hands_needed
from sim.policy.situation import Handoff, Inspection, Order, Overseer, Situation, Stop

__all__ = [
    "Briefing",
    "Election",
    "Explained",
    "Forecast",
    "Handoff",
    "Hands",
    "Inspection",
    "Order",
    "Overseer",
    "PastDay",
    "Policy",
    "Preference",
    "Report",
    "Rule",
    "Situation",
    "Stop",
    "Work",
    "hands_foreseen",
    "hands_needed",
]
