"""What a function, a process and a language model have in common: each answers questions."""

import attrs

from sim.governance.outside import Answer, Question


@attrs.frozen
class Occasion:
    """In which run, and when, a question is put."""

    run: object
    """The same object for as long as one run goes forward. A branch or a restart has another."""
    seed: int
    tick: int


class Mind:
    def answer(self, question: Question, occasion: Occasion) -> Answer:
        """Raises `MindError`. It may be called from any thread."""
        raise NotImplementedError

    def prepare(self, seed: int) -> None:
        """Raises now whatever would keep it from answering a run's first question."""

    def close(self) -> None:
        """Let go of what it holds. It can still be asked again."""
