"""Recorded answers as plain tables, for saves, exported scenarios and sweeps."""

from collections.abc import Iterable

from sim.core.schema import SettingError
from sim.core.text import printable
from sim.governance.outside import LARGEST_FIGURE, Answer, RecordedAnswer
from sim.settings.documents import Table

_QUESTION_KEYS = {"tick": int, "key": str, "source": str, "fingerprint": int}
_TEXT_KEYS = ("reason", "problem", "prompt")


def answer_tables(answers: Iterable[RecordedAnswer]) -> list[Table]:
    return [
        {key: getattr(each, key) for key in _QUESTION_KEYS}
        | {key: text for key in _TEXT_KEYS if (text := getattr(each.answer, key))}
        | ({"commands": list(each.answer.commands)} if each.answer.commands else {})
        | {"figures": dict(each.answer.figures)}
        for each in answers
    ]


def read_answers(tables: object) -> tuple[RecordedAnswer, ...]:
    if not isinstance(tables, list):
        raise SettingError("answers", "must be a list of tables, as in an export. Remove it.")
    return tuple(_read(table, number) for number, table in enumerate(tables, 1))


def _read(table: Table, number: int) -> RecordedAnswer:
    try:
        question = {key: kind(table[key]) for key, kind in _QUESTION_KEYS.items()}
        figures = {name: float(figure) for name, figure in table["figures"].items()}
        reason, problem, prompt = (table.get(key, "") for key in _TEXT_KEYS)
        commands = tuple(map(dict, table.get("commands", ())))
        if all(abs(figure) <= LARGEST_FIGURE for figure in figures.values()):
            answer = Answer(figures, printable(reason), printable(problem), str(prompt), commands)
            return RecordedAnswer(**question, answer=answer)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        pass
    raise SettingError(f"answers[{number}]", "is not as it was recorded. Export the run again.")
