"""Putting questions to minds, in such a way that whoever asks need not wait for them."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from time import monotonic

import attrs

from sim.governance.outside import Answer, Question
from sim.minds.binding import Minds, UserFunction


@attrs.frozen
class Call:
    """A question that has been put, and its answer to come."""

    question: Question
    future: Future[Answer] = attrs.Factory(Future)
    began: float = attrs.Factory(monotonic)


def ask(minds: Minds, questions: Sequence[Question], *, blocking: bool) -> list[Call]:
    """Language models are asked at once. Functions take turns, for they may share state.

    A `blocking` caller runs the functions itself, so that its debugger and ctrl+c reach them.
    """
    calls = [Call(question) for question in questions]
    functions = []
    for call in calls:
        if isinstance(minds[call.question.source], UserFunction):
            functions.append(call)
        else:
            _in_background(minds, [call])
    if functions:
        (_in_turn if blocking else _in_background)(minds, functions)
    return calls


def _in_background(minds: Minds, calls: Sequence[Call]) -> None:
    # An executor joins its threads at exit, so one hung function would keep the process alive.
    threading.Thread(target=_in_turn, args=(minds, calls), name="mind", daemon=True).start()


def _in_turn(minds: Minds, calls: Sequence[Call]) -> None:
    for number, call in enumerate(calls):
        try:
            call.future.set_result(minds[call.question.source](call.question))
        except BaseException as error:  # whoever collects the answers raises it
            for unanswered in calls[number:]:
                unanswered.future.set_exception(error)
            return
