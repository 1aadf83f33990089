"""One run's outside answers: from the record where it has them, and else from the minds."""

from collections.abc import Iterable
from concurrent.futures import wait
from time import monotonic

import attrs

from sim.governance.outside import Answer, Question, RecordedAnswer
from sim.minds.asking import PendingAnswer, ask
from sim.minds.binding import Minds
from sim.minds.mind import Occasion
from sim.world import World

_Slot = tuple[int, str, int]
"""A question's tick, key and fingerprint."""


@attrs.frozen
class Waiting:
    """Whom the clock waits for."""

    whom: str
    """Such as `Ada (llm:small) and Bram (seat.py:wary)`."""
    seconds: int


class Answers:
    def __init__(self, minds: Minds, recorded: Iterable[RecordedAnswer] = ()) -> None:
        self._minds, self._run = minds, object()
        self._record: dict[_Slot, RecordedAnswer] = {}
        self._calls: dict[_Slot, PendingAnswer] = {}
        self._overseer_call: PendingAnswer | None = None
        self._overseen_at = -1
        """The latest tick of which the overseer's code has been told."""
        self.add(recorded)

    @property
    def recorded(self) -> tuple[RecordedAnswer, ...]:
        """With those that have come while others are awaited, for they may have been paid for."""
        return tuple((self._record | self._arrived()).values())

    @property
    def waiting(self) -> Waiting | None:
        made = (*self._calls.values(), self._overseer_call)
        calls = [call for call in made if call and not call.future.done()]
        if not calls:
            return None
        names = dict.fromkeys(f"{c.question.asked_of} ({c.question.source})" for c in calls)
        return Waiting(" and ".join(names), int(monotonic() - calls[0].began))

    def for_next_tick(self, world: World, patience: float | None) -> dict[str, Answer] | None:
        """By key, or None if some have not come within `patience` seconds. Raises `MindError`.

        To wait on, call it again. What is no longer asked, as after a lockdown, is given up.
        """
        questions = world.questions()
        if not questions and not self._calls:
            return {}
        asked = {(world.tick, each.key, each.fingerprint): each for each in questions}
        self._calls = {slot: call for slot, call in self._calls.items() if slot in asked}
        new = [slot for slot in asked if slot not in self._record and slot not in self._calls]
        unasked = [asked[slot] for slot in new]
        if any(question.source not in self._minds for question in unasked):
            raise self._minds.lacking_in(world)
        occasion = Occasion(self._run, world.streams.seed, world.tick)
        calls = ask(self._minds, unasked, occasion, blocking=patience is None)
        self._calls |= zip(new, calls, strict=True)
        if self._calls and not self._collect(patience):
            return None
        return {question.key: self._record[slot].answer for slot, question in asked.items()}

    def of_overseer(
        self, question: Question, world: World, patience: float | None
    ) -> Answer | None:
        """As `for_next_tick`, but nothing is recorded. A changed situation is put afresh."""
        call = self._overseer_call
        if call is None:
            occasion = Occasion(self._run, world.streams.seed, world.tick)
            [call] = ask(self._minds, [question], occasion, blocking=patience is None)
            self._overseer_call, self._overseen_at = call, world.tick
        if wait([call.future], patience).not_done:
            return None
        self._overseer_call = None
        if call.question != question:
            return self.of_overseer(question, world, patience)
        return call.future.result()

    def add(self, recorded: Iterable[RecordedAnswer]) -> None:
        self._record |= {(each.tick, each.key, each.fingerprint): each for each in recorded}

    def drop_from(self, tick: int) -> None:
        """A branch has begun, and asks its questions afresh."""
        kept = {slot: each for slot, each in self._record.items() if each.tick < tick}
        if len(kept) < len(self._record) or self._overseen_at >= tick:
            # The user's code must not remember that future.
            self._record, self._run, self._overseen_at = kept, object(), -1

    def take_over(self, other: "Answers") -> None:
        """After a rewind. Unless a branch begins, the user's code goes on with what it knows."""
        self._run, self._overseen_at = other._run, other._overseen_at

    def _arrived(self) -> dict[_Slot, RecordedAnswer]:
        return {
            (tick, key, mark): RecordedAnswer(
                tick, key, call.question.source, mark, call.future.result()
            )
            for (tick, key, mark), call in self._calls.items()
            if call.future.done() and not call.future.exception()
        }

    def _collect(self, patience: float | None) -> bool:
        """Whether all have answered. If one has failed, the others' answers are still kept."""
        if wait([call.future for call in self._calls.values()], patience).not_done:
            return False
        self._record |= self._arrived()
        calls, self._calls = self._calls, {}
        for call in calls.values():
            if error := call.future.exception():
                raise error
        return True
