"""A file of one run's answers from language models, so that none is paid for twice."""

import contextlib
import hashlib
import json
import threading
from pathlib import Path

from sim.core.errors import InputError
from sim.core.files import read_text, reason
from sim.governance.outside import Answer, RecordedAnswer
from sim.minds.errors import MindError
from sim.settings.answer_tables import answer_tables, read_answers

_MOST_BYTES = 1_000_000_000


class PaidAnswers:
    """Each is appended as it comes. It serves only the same model, with the very same prompt."""

    def __init__(self, path: Path) -> None:
        self._path, self._writing = path, threading.Lock()
        self._answers: dict[tuple[str, str], Answer] = {}
        for line in read_text(path, _MOST_BYTES).split("\n") if path.exists() else ():
            with contextlib.suppress(ValueError, InputError):  # A crash may cut a line short.
                for each in read_answers(json.loads(line)):
                    self._answers[each.source, each.key] = each.answer

    def __len__(self) -> int:
        return len(self._answers)

    def find(self, source: str, prompt: str) -> Answer | None:
        return self._answers.get((source, _key(prompt)))

    def add(self, source: str, prompt: str, tick: int, answer: Answer) -> None:
        line = json.dumps(answer_tables([RecordedAnswer(tick, _key(prompt), source, 0, answer)]))
        try:
            self._path.parent.mkdir(exist_ok=True)
            with self._writing, self._path.open("a", encoding="utf-8") as file:
                file.write(f"\n{line}")
        except OSError as error:
            raise MindError(f"Cannot keep an answer in {self._path}: {reason(error)}.") from None


def _key(prompt: str) -> str:
    return hashlib.sha256(ascii(prompt).encode()).hexdigest()[:32]
