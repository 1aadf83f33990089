"""A council's state, with what every rule needs beside it: settings, chance and the record."""

from collections.abc import Callable
from datetime import datetime
from random import Random

import attrs

from sim.core.errors import InputError, quote, suggest
from sim.core.records import Recorder
from sim.council.councillor import Councillor
from sim.council.records import GraveyardRecord, Vote
from sim.council.settings.charter import Charter


@attrs.define
class CouncilState:
    """Everything about a council that changes as it runs."""

    councillors: list[Councillor] = attrs.Factory(list)
    day: int = 0
    """The council's own clock, which stands still in a lockdown."""
    seated: int = 0
    """Everyone who has ever joined."""
    votes: list[Vote] = attrs.Factory(list)
    raised_alerts: list[str] = attrs.Factory(list)
    evaluations_skipped: int = 0
    orders_today: int = 0
    recent_workload: list[float] = attrs.Factory(list)
    rounds: int = 0
    votes_held: int = 0
    votes_contested: int = 0
    tasks: int = 0
    tasks_failed: int = 0
    fired: int = 0
    quit: int = 0
    spawned: int = 0
    votes_swung: int = 0


class Roster:
    """The part of a council that its rules work on: members, settings, chance and the record."""

    def __init__(
        self,
        settings: Charter,
        state: CouncilState,
        recorder: Recorder,
        rng: Random,
        now: Callable[[], datetime],
    ) -> None:
        self.state = state
        self.recorder = recorder
        self.rng = rng
        self.now = now
        self.retune(settings)

    def retune(self, settings: Charter) -> None:
        """Put the council under these settings."""
        self.settings = settings
        for councillor in self.councillors:
            councillor.bind(settings)

    @property
    def councillors(self) -> list[Councillor]:
        """Those who sit, the suspended and the absent included."""
        return self.state.councillors

    @property
    def available(self) -> list[Councillor]:
        """Those who can vote and take tasks."""
        return [councillor for councillor in self.councillors if councillor.available]

    @property
    def competitive(self) -> bool:
        """Whether its members compete in sets."""
        return self.settings.council.mode == "competitive"

    def bury(self, grave: GraveyardRecord) -> None:
        """Keep the grave of a councillor who is gone."""
        self.recorder.emit(grave)

    def by_id(self, identity: str | None) -> Councillor | None:
        """The sitting councillor with that id, or None."""
        return next((c for c in self.councillors if c.id == identity), None)

    def find(self, who: Councillor | str) -> Councillor:
        """The sitting councillor meant by an object, an id or a name, in any letter case."""
        text = who.id if isinstance(who, Councillor) else str(who)
        for key in ("id", "name"):
            found = [c for c in self.councillors if getattr(c, key).lower() == text.strip().lower()]
            if len(found) == 1:
                return found[0]
            if found:
                ids = ", ".join(councillor.id for councillor in found)
                raise InputError(f"Several councillors are called {quote(text)}. Use an id: {ids}.")
        hint = suggest(text, [councillor.name for councillor in self.councillors])
        raise InputError(f"There is no councillor {quote(text)}. {hint}")
