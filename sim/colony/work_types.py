"""The six kinds of work."""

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
_NAME_BY_LABEL = {work.label.lower(): work.value for work in WorkType}


def work_in_field(field: str) -> str:
    """The work that a councillor of this specialization knows, such as `Water, Climate`."""
    return ", ".join(work.label for work in WORK_TYPES if work.field == field)


def work_name(typed: str) -> str:
    """A work type's own name, also if `typed` is its label on screen. Other text is unchanged."""
    return _NAME_BY_LABEL.get(str(typed).lower(), typed)
