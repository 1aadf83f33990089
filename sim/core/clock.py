"""Simulated time. Day 0 starts at tick 0."""

from datetime import UTC, datetime, timedelta

TICKS_PER_DAY = 120_000
TICKS_PER_HOUR = TICKS_PER_DAY // 24
EPOCH = datetime(2100, 1, 1, tzinfo=UTC)
LAST_DAY = 1_000_000
_MILLISECONDS_PER_TICK = 86_400_000 // TICKS_PER_DAY


def day_of(tick: int) -> int:
    return tick // TICKS_PER_DAY


def ticks(days: float) -> int:
    return round(days * TICKS_PER_DAY)


def time_of_day(tick: int) -> str:
    """The wall clock of the colony, such as `14:10`."""
    minutes = tick % TICKS_PER_DAY * 24 * 60 // TICKS_PER_DAY
    return f"{minutes // 60:02}:{minutes % 60:02}"


def when(tick: int) -> str:
    """A moment in words, such as `day 42 14:10`."""
    return f"day {day_of(tick)} {time_of_day(tick)}"


def short_when(tick: int) -> str:
    """A moment for a table, such as `d42 14:10`."""
    return f"d{day_of(tick)} {time_of_day(tick)}"


def ago(tick: int, now: int) -> str:
    hours = (now - tick) // TICKS_PER_HOUR
    return f"{hours:,} h ago" if hours else "just now"


def moment(tick: int) -> datetime:
    return EPOCH + timedelta(milliseconds=tick * _MILLISECONDS_PER_TICK)


def timestamp(at: datetime) -> str:
    """UTC with milliseconds and `Z`, as the audit log writes it."""
    return at.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
