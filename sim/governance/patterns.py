"""The pattern by which an order is carried out: fixed, or chosen by a vote."""

from sim.core.numbers import clamp
from sim.core.records import link_to
from sim.council.records import Vote
from sim.council.voting import VoteQuestion, electorate, hold_vote
from sim.governance.evidence import as_read_by
from sim.governance.motions import Motion, size_of
from sim.governance.office import Office
from sim.governance.state import Choice

# The difficulty, from 0 to 1, that each pattern suits best.
_SUITS = {"sequential": 0.1, "auto_select": 0.5, "hierarchical": 0.9}
EASY, HARD = 0.25, 0.75


def choose_pattern(
    office: Office, motion: Motion, choice: Choice, staffing: Vote
) -> tuple[str, list[Vote]]:
    """The pattern for an order, and the votes that led to both."""
    rules, work = office.council.settings.patterns.selection, motion.work_type
    if rules.method != "council_vote" or not rules.options:
        return rules.fallback_on_tie, [staffing]
    hard = choice is Choice.RAISE and size_of(office.colony, motion, choice) > len(
        office.colony.state.reserve
    )
    options = list(dict.fromkeys(rules.options))
    choices = {}
    for voter in electorate(office.council, staffing.councils):
        difficulty = clamp(as_read_by(office, voter, work, HARD if hard else EASY))
        miss, pattern = min((abs(_SUITS[option] - difficulty), option) for option in options)
        choices[voter] = pattern, round(1 - miss, 2)
    question = VoteQuestion(
        f"How is {work.label} to be {'raised' if choice is Choice.RAISE else 'lowered'}?",
        options,
        rules.fallback_on_tie,
        work.field,
        staffing.councils,
        "pattern",
        work.value,
        (link_to(staffing),),
    )
    vote = hold_vote(office.council, question, choices)
    return vote.winner, [staffing, vote]
