"""Phrases that frames and pages share."""

import re
from collections.abc import Sequence

from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR
from sim.core.text import plural
from sim.views import WORK_NAMES, RunView, WorkType, field_label

_HOURS_UP_TO = 48
_STORED_WORK = re.compile(rf"(?<![\w.])({'|'.join(WORK_NAMES)})\b")
_STORED_FIELD = re.compile(r"(?:(?<=the council for )|(?<=\bhire ))\w+(?![\w -])")


def in_screen_words(text: str) -> str:
    """A recorded sentence about a command or a hire, with `Food` for its work type or field."""
    text = _STORED_WORK.sub(lambda found: WorkType(found[0]).label, text)
    return _STORED_FIELD.sub(lambda found: field_label(found[0]), text)


def councillor_name(view: RunView, councillor_id: str) -> str:
    """Also of one who has left, for as long as their grave is kept."""
    if member := view.councillors.get(councillor_id):
        return member.name
    graves = (grave for grave in view.records.graves if grave.councillor_id == councillor_id)
    return next((grave.councillor_name for grave in graves), "A former councillor")


def duration(ticks: int) -> str:
    hours = ticks // TICKS_PER_HOUR
    if hours > _HOURS_UP_TO:
        return plural(round(ticks / TICKS_PER_DAY), "day")
    return plural(hours, "hour") if hours else "under an hour"


def and_list(names: Sequence[str]) -> str:
    """Such as `Ada, Bob and Eli`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
