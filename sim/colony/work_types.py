"""The six kinds of work."""

import re
from collections.abc import Collection
from enum import StrEnum


class WorkType(StrEnum):
    WATER_HANDLING = "water_handling"
    FOOD_PROCESSING = "food_processing"
    ENV_CONTROL = "env_control"
    SUIT_INSPECTION = "suit_inspection"
    INVENTORY_STORES = "inventory_stores"
    SCOUT_INTERIOR = "scout_interior"

    @property
    def label(self) -> str:
        return _FACTS[self][0]

    @property
    def gauge(self) -> str:
        """What this work keeps up, and the council can measure without reports."""
        return _FACTS[self][1]

    @property
    def field(self) -> str:
        """The specialization on the council that knows this work best."""
        return _FACTS[self][2]

    @property
    def trouble(self) -> str:
        """What a shock to this work is called."""
        return _FACTS[self][3]


_FACTS = {
    WorkType.WATER_HANDLING: ("Water", "water", "coding", "pump fault"),
    WorkType.FOOD_PROCESSING: ("Food", "food", "design", "blight"),
    WorkType.ENV_CONTROL: ("Climate", "comfort", "coding", "heat wave"),
    WorkType.SUIT_INSPECTION: ("Suits", "suits", "testing", "seal failure"),
    WorkType.INVENTORY_STORES: ("Stores", "supplies", "review", "spoilage"),
    WorkType.SCOUT_INTERIOR: ("Scouts", "mapped", "architecture", "cave-in"),
}

WORK_TYPES = tuple(WorkType)
WORK_NAMES = tuple(work.value for work in WorkType)
_BY_WORD = {word: work for work in WorkType for word in (work.value, work.label.lower())}
_LABEL_IN_A_NAME = re.compile(
    rf"\b(\w+_)?({'|'.join(work.label for work in WorkType)})\b", re.IGNORECASE | re.ASCII
)


def work_in_field(field: str) -> str:
    """The work that a councillor of this specialization knows, such as `Water, Climate`."""
    return ", ".join(work.label for work in WORK_TYPES if work.field == field)


def work_name(typed: str) -> str:
    """A work type's own name, also if `typed` is its label on screen. Other text is unchanged."""
    work = _BY_WORD.get(str(typed).strip().lower())
    return work.value if work else typed


def field_label(field: str) -> str:
    """A councillor's field as the screen shows it: by its work, if it has any."""
    return work_in_field(field) or field


def field_name(typed: str, own: Collection[str] = ()) -> str:
    """The field that knows the work `typed`, such as `Food` or `Water, Climate`.

    Other text is unchanged, and so are the `own` fields of a run, whatever they are called.
    """
    works = [_BY_WORD.get(word.strip()) for word in re.split("[,+]", typed.lower())]
    fields = {work.field if work else typed for work in works}
    return fields.pop() if len(fields) == 1 and typed.lower() not in own else typed


def condition_in_stored_names(text: str) -> str:
    """`staff_Food` becomes `staff_food_processing`, and a bare `Climate` its gauge, `comfort`."""

    def stored(found: re.Match[str]) -> str:
        work = _BY_WORD[found[2].lower()]
        if found[0].lower() == work.gauge or found[0].lower().endswith(work.value):
            return found[0]
        return f"{found[1]}{work}" if found[1] else work.gauge

    return _LABEL_IN_A_NAME.sub(stored, text)
