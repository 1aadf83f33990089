"""A vote on its page: the tally, the estimates behind it, and each councillor's ballot."""

from collections.abc import Iterator

from dosadi_tui.text.meters import meter
from dosadi_tui.text.page import Entry, Link, entry, grid, section
from dosadi_tui.text.spans import Span, Text
from dosadi_tui.worker.pages.estimates import briefing_before, estimates_table, source_entries
from dosadi_tui.worker.pages.parts import answer, aside, link_to, vote_result
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.wording import in_screen_words
from sim.core.clock import when
from sim.core.numbers import mean, share
from sim.core.text import capital, plural
from sim.events import PlanDrafted
from sim.views import HOLD, WORK_TYPES, Ballot, Estimate, RunView, Vote, WorkType

_BAR_WIDTH, _WIDEST_OPTION = 12, 19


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
        answer(_answer(view, vote, estimates)),
        aside(f"{when(vote.tick).capitalize()} · {vote.question}"),
        *_swing(view, vote),
        entry(),
        *_tally(view, vote),
        *section("Plans", listed(view, plans, len(plans))),
        *section("Estimates of the workers needed", table),
        *section("Ballots", _ballots(view, vote)),
        *section("Seats", [each for estimate in estimates for each in source_entries(estimate)]),
    ]


def result_entries(view: RunView, vote: Vote) -> list[Entry]:
    """For another page: the question, what won, and every option's points."""
    return [
        entry(Span(vote.question, "strong"), link=link_to(vote)),
        entry(Span(f"{when(vote.tick).capitalize()}: ", "dim"), vote_result(view, vote)),
        *_swing(view, vote),
        entry(),
        *_tally(view, vote),
    ]


def _answer(view: RunView, vote: Vote, estimates: list[Estimate]) -> str:
    winner = in_screen_words(view, vote.winner)
    if vote.outcome != "carried":
        why = "the vote was tied" if vote.outcome == "tie" else "too few voted for a quorum"
        return f"It falls back on “{winner}”, as {why}."
    backers = {each.councillor_id for each in vote.ballots if each.choice == vote.winner}
    won = f"“{capital(winner)}” won with {len(backers)} of {plural(len(vote.ballots), 'ballot')}"
    won += ", by their weight" if vote.swung else ""
    if vote.winner == HOLD and estimates:
        return f"{won}: its backers saw no move, or no further one, that was worth its price."
    hands = [each.hands for each in estimates if each.councillor_id in backers and each.hands]
    briefing = briefing_before(view, vote.tick)
    if not (hands and briefing and vote.kind == "staffing"):
        return f"{won}."
    named = [work for work in WORK_TYPES if work.label in winner]
    work = max(named, key=lambda each: winner.index(each.label), default=WorkType(vote.subject))
    needed = plural(round(mean(each[work] for each in hands)), "worker")
    staff = f"against a staff of {briefing.staff[work]:,}"
    return f"{won}: its backers reckon that {work.label} needs {needed}, {staff}."


def _swing(view: RunView, vote: Vote) -> list[Entry]:
    if vote.swung:
        other = in_screen_words(view, vote.unweighted_winner)
        otherwise = f"With equal weights, {other} would have won."
        return [entry(Span("Weight swung it. ", "warn strong"), otherwise)]
    worked_out = vote.unweighted_winner and vote.contested
    return [aside("Equal weights would have given the same.")] if worked_out else []


def _tally(view: RunView, vote: Vote) -> list[Entry]:
    # Some rules give points below zero.
    least, most = min([0.0, *vote.tally.values()]), max(vote.tally.values(), default=0.0)
    rows = []
    for option, points in sorted(vote.tally.items(), key=lambda pair: -pair[1]):
        won = option == vote.winner
        movers = ", ".join(vote.movers.get(option, ()))
        rows.append(
            (
                Span(in_screen_words(view, option), "accent strong" if won else ""),
                meter(share(points - least, most - least), _BAR_WIDTH, "accent" if won else "dim"),
                f"{points:.2f}",
                Span(f"moved by {movers}" if movers else "", "dim"),
            )
        )
    rule = [] if vote.rule == "plurality" else [aside(f"Counted by {vote.rule}.")]
    return [*grid(rows, right=(2,)), *rule]


def _ballots(view: RunView, vote: Vote) -> list[Entry]:
    motions = {
        name: in_screen_words(view, option)
        for option, movers in vote.movers.items()
        for name in movers
    }
    if max(map(len, vote.tally), default=0) > _WIDEST_OPTION:
        motions = {}  # There is no room for them, and the tally names the movers.

    def row(ballot: Ballot) -> list[Text]:
        moved = [Span(motions.get(ballot.councillor, "–"), "dim")] if motions else []
        return [
            ballot.councillor,
            *moved,
            Span(
                in_screen_words(view, ballot.choice),
                "accent" if ballot.choice == vote.winner else "warn",
            ),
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
