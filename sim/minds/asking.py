"""Putting questions to minds, in such a way that whoever asks need not wait for them."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from time import monotonic

import attrs

from sim.governance.outside import Answer, Question
from sim.minds.binding import Minds
from sim.minds.function import UserFunction
from sim.minds.mind import Mind, Occasion
from sim.minds.process import NamedFunction


@attrs.frozen
class PendingAnswer:
    """A question that has been put, and its answer to come."""

    question: Question
    future: Future[Answer] = attrs.Factory(Future)
    began: float = attrs.Factory(monotonic)


class Stepper(Mind):
    """Stands for a program that takes the run step by step, and answers between the steps.

    It advances with no patience, finds its question in `call`, and sets that call's result.
    """

    call: PendingAnswer | None = None


def ask(
    minds: Minds, questions: Sequence[Question], occasion: Occasion, *, blocking: bool
) -> list[PendingAnswer]:
    """Language models are asked at once. Functions take turns, for they may share state or files.

    A `blocking` caller runs the functions itself, so that its debugger and ctrl+c reach them.
    """
    calls = [PendingAnswer(question) for question in questions]
    functions = []
    for call in calls:
        if isinstance(mind := minds[call.question.source], Stepper):
            mind.call = call
        elif isinstance(mind, UserFunction | NamedFunction):
            functions.append(call)
        else:
            _in_background(minds, [call], occasion)
    if functions:
        (_in_turn if blocking else _in_background)(minds, functions, occasion)
    return calls


def _in_background(minds: Minds, calls: Sequence[PendingAnswer], occasion: Occasion) -> None:
    # An executor joins its threads at exit, so one hung function would keep the process alive.
    arguments = minds, calls, occasion
    threading.Thread(target=_in_turn, args=arguments, name="mind", daemon=True).start()


def _in_turn(minds: Minds, calls: Sequence[PendingAnswer], occasion: Occasion) -> None:
    for number, call in enumerate(calls):
        try:
            call.future.set_result(minds[call.question.source].answer(call.question, occasion))
        except BaseException as error:  # whoever collects the answers raises it
            for unanswered in calls[number:]:
                unanswered.future.set_exception(error)
            return
