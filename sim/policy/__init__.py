"""What your own policy, councillor or voting rule is given, and what it gives back.

A policy and a seat are the same kind of function, from a `Briefing` to the `Hands` that each work
type needs. A voting rule is a function from an `Election` to its winner.
"""

from sim.policy.briefing import Briefing, Explained, Hands, PastDay, Policy, Report, Work
from sim.policy.elections import RULES, Election, Preference, Rule
from sim.policy.need import hands_needed

__all__ = [
    "RULES",
    "Briefing",
    "Election",
    "Explained",
    "Hands",
    "PastDay",
    "Policy",
    "Preference",
    "Report",
    "Rule",
    "Work",
    "hands_needed",
]
