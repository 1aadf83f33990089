"""What all incidents have in common. A subclass says when it is over, and what can be done."""

from collections import Counter, deque

from dosadi_tui.protocol.frames import AlertRow, Remedy
from dosadi_tui.worker.wording import event_text, in_screen_words
from sim.core.clock import TICKS_PER_DAY, day_of
from sim.core.records import risk_rank
from sim.events import AlertRaised, Event, RunawayEnded, SupervisionEvent
from sim.views import LEVEL, RunView

_EVENTS_KEPT = 40
_FRESH_TICKS = TICKS_PER_DAY
"""How long something that happens in an instant, such as a firing, counts as going on."""
_SAME_WITHIN_TICKS = 7 * TICKS_PER_DAY


class Incident:
    """As it stands, this suits events that tell their own story: it says what the latest says."""

    def __init__(self, first: Event, place: int) -> None:
        """`place` counts the incidents that began at the same tick."""
        self.first, self.began = first, (first.tick, place)
        self.key = f"{first.tick}:{place}"
        self.alarm = first
        """The first event of its highest risk. A later, graver one asks for attention anew."""
        self.events: deque[Event] = deque(maxlen=_EVENTS_KEPT)
        self.kinds: Counter[type[Event]] = Counter()
        self.closed = False
        """Another incident has taken its topic, so the state of the world is no longer about it."""
        self._acknowledged = False

    @property
    def latest(self) -> Event:
        return self.events[-1]

    @property
    def lead(self) -> Event:
        """The event that opening the row shows."""
        return self.latest

    @property
    def is_listed(self) -> bool:
        """Whether it has a row, be that only as routine."""
        return self.alarm.risk != "low"

    @property
    def awaits_its_end(self) -> bool:
        """Whether it must not be forgotten, however long it has been quiet."""
        return False

    def takes(self, event: Event) -> bool:
        """Whether an event on the same topic is still a part of this."""
        return event.tick - self.latest.tick <= _SAME_WITHIN_TICKS

    def add(self, event: Event) -> None:
        self.events.append(event)
        self.kinds[type(event)] += 1
        if self.is_graver(event):
            self.alarm, self._acknowledged = event, False

    def is_graver(self, event: Event) -> bool:
        return risk_rank(event.risk) > risk_rank(self.alarm.risk)

    def risk(self, view: RunView) -> str:
        return self.alarm.risk

    def is_routine(self, view: RunView) -> bool:
        """Whether it needs nobody, so that only a filter brings it up."""
        return False

    def goes_on(self, view: RunView) -> bool:
        return view.tick - self.latest.tick < _FRESH_TICKS

    def sentence(self, view: RunView) -> str:
        """What it cost comes first, since a narrow pane shows only the start."""
        repeats = self.kinds[type(self.latest)]
        return event_text(view, self.latest) + (f" ({repeats:,} times)" if repeats > 1 else "")

    def remedies(self, view: RunView) -> list[Remedy]:
        """What can be done about it while it goes on."""
        return []

    def row(self, view: RunView) -> AlertRow:
        since_alarm = [self.alarm, *[each for each in self.events if each.tick > self.alarm.tick]]
        self._acknowledged |= any(view.records.is_acknowledged(each.id) for each in since_alarm)
        records = [self.lead, *reversed(self.events), self.alarm]
        alert = self.alarm.alert if isinstance(self.alarm, AlertRaised) else ""
        subjects = dict.fromkeys([self.first.subject, self.alarm.subject, alert])
        over, routine = self.closed or not self.goes_on(view), self.is_routine(view)
        return AlertRow(
            key=self.key,
            began=self.began,
            when=f"d{day_of(self.first.tick)}",
            risk="low" if routine else self.risk(view),
            kinds=tuple(kind.name() for kind in self.kinds),
            subject=in_screen_words(view, " ".join(filter(None, subjects))),
            text=self.sentence(view),
            records=tuple(dict.fromkeys(event.id for event in records)),
            tick=self.lead.tick,
            acknowledged=self._acknowledged,
            over=over,
            routine=routine,
            remedies=() if over else tuple(self.remedies(view)),
        )


def level_id(key: str, risk: str) -> str:
    """What is acknowledged of an alert that gets graver with no event: the risk that it reached."""
    return f"{LEVEL}{key}:{risk}"


def task_of(event: Event) -> str | None:
    """The id of the task that a monitor or a runaway's end speaks of."""
    return event.task_id if isinstance(event, SupervisionEvent | RunawayEnded) else None
