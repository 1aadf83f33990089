"""The outside answers of a sweep's rows, kept so that a row can be run again without the code."""

import json
from collections.abc import Sequence
from pathlib import Path

from sim.core.errors import InputError
from sim.core.files import read_text, write_atomic
from sim.governance.outside import RecordedAnswer
from sim.minds.paid import PaidAnswers
from sim.settings.answer_tables import answer_tables, read_answers
from sim.storage.limits import MAX_SAVE_BYTES
from sim.supervision import disk

ANSWERS = "answers"


def write_row_answers(folder: Path, row: int, answers: Sequence[RecordedAnswer]) -> None:
    if answers:
        write_atomic(_path(folder, row), json.dumps(answer_tables(answers)) + "\n")
    else:  # The row may have had some before its code was edited.
        disk.discard(_path(folder, row))


def read_row_answers(folder: Path, row: int) -> tuple[RecordedAnswer, ...]:
    if not (path := _path(folder, row)).exists():
        return ()
    text = read_text(path, MAX_SAVE_BYTES)
    try:
        return read_answers(json.loads(text))
    except (ValueError, RecursionError):
        raise InputError(f"{path} is damaged. Sweep again into a new folder.") from None


def paid_answers(folder: Path, row: int) -> PaidAnswers:
    """Those of its language models, which serve again until the row is done, and after an edit."""
    return PaidAnswers(folder / ANSWERS / f"{row}.paid.jsonl")


def _path(folder: Path, row: int) -> Path:
    return folder / ANSWERS / f"{row}.json"
