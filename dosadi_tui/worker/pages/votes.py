"""A vote on its page: the tally, the estimates behind it, and each councillor's ballot."""

from collections.abc import Iterator

from dosadi_tui.text.meters import meter
from dosadi_tui.text.page import Entry, Link, entry, grid, section
from dosadi_tui.text.spans import Span, Text
from dosadi_tui.worker.pages.estimates import estimates_table, source_entries
from dosadi_tui.worker.pages.parts import aside, link_to, vote_result
from dosadi_tui.worker.pages.summaries import listed
from sim.core.clock import when
from sim.core.numbers import share
from sim.events import PlanDrafted
from sim.views import Ballot, Estimate, RunView, Vote, WorkType

_BAR_WIDTH = 12


def votes_on(view: RunView, work: WorkType) -> Iterator[Vote]:
    """Newest first. A competitive round is about every work type."""
    for vote in reversed(view.records.votes):
        about = vote.subject == work or work.label in vote.winner
        if vote.kind == "plan" or (vote.kind == "staffing" and about):
            yield vote


def vote_entries(view: RunView, vote: Vote) -> list[Entry]:
    estimates = _estimates(view, vote)
    plans = view.records.causes_of(vote, PlanDrafted)
    table = estimates_table(view, estimates) if estimates else []
    return [
        *result_entries(vote),
        *section("Plans", listed(view, plans, len(plans))),
        *section("Estimates of the workers needed", table),
        *section("Ballots", _ballots(vote)),
        *section("Seats", [each for estimate in estimates for each in source_entries(estimate)]),
    ]


def result_entries(vote: Vote, *, linked: bool = False) -> list[Entry]:
    """The question, what won, and every option's points."""
    return [
        entry(Span(vote.question, "strong"), link=link_to(vote) if linked else None),
        entry(Span(f"{when(vote.tick).capitalize()}: ", "dim"), vote_result(vote)),
        *_swing(vote),
        entry(),
        *_tally(vote),
    ]


def _swing(vote: Vote) -> list[Entry]:
    if vote.swung:
        otherwise = f"With equal weights, {vote.unweighted_winner} would have won."
        return [entry(Span("Weight swung it. ", "warn strong"), otherwise)]
    worked_out = vote.unweighted_winner and vote.contested
    return [aside("Equal weights would have given the same.")] if worked_out else []


def _tally(vote: Vote) -> list[Entry]:
    # Some rules give points below zero.
    least, most = min([0.0, *vote.tally.values()]), max(vote.tally.values(), default=0.0)
    rows = []
    for option, points in sorted(vote.tally.items(), key=lambda pair: -pair[1]):
        won = option == vote.winner
        movers = ", ".join(vote.movers.get(option, ()))
        rows.append(
            (
                Span(option, "accent strong" if won else ""),
                meter(share(points - least, most - least), _BAR_WIDTH, "accent" if won else "dim"),
                f"{points:.2f}",
                Span(f"moved by {movers}" if movers else "", "dim"),
            )
        )
    rule = [] if vote.rule == "plurality" else [aside(f"Counted by {vote.rule}.")]
    return [*grid(rows, right=(2,)), *rule]


def _ballots(vote: Vote) -> list[Entry]:
    motions = {name: option for option, movers in vote.movers.items() for name in movers}

    def row(ballot: Ballot) -> list[Text]:
        moved = [Span(motions.get(ballot.councillor, "–"), "dim")] if motions else []
        return [
            ballot.councillor,
            *moved,
            Span(ballot.choice, "accent" if ballot.choice == vote.winner else "warn"),
            f"{ballot.weight:.2f}",
            f"{ballot.confidence:.0%}",
            f"{ballot.weight * ballot.confidence:.2f}",
        ]

    head = ("", *(["Moved"] if motions else []), "Voted for", "Weight", "Sure", "Counts")
    links = [Link("councillor", ballot.councillor_id) for ballot in vote.ballots]
    numbers = range(len(head) - 3, len(head))
    return grid(list(map(row, vote.ballots)), links, head=head, right=numbers)


def _estimates(view: RunView, vote: Vote) -> list[Estimate]:
    """The voters', and then those of the seats that abstained at the same meeting."""
    voters = view.records.causes_of(vote, Estimate)
    if not voters:
        return []
    kept = reversed(view.records.estimates)
    return [*voters, *(each for each in kept if each.tick == voters[0].tick and not each.hands)]
