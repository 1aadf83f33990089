"""Which of a run's records nobody in the colony could know of, and so no view holds."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import attrs

from sim.breakpoints import HIDDEN_NAMES, names_in, tells_hidden_truth
from sim.colony.work_types import WORK_TYPES
from sim.commands import Configure, Contagion, Entry, Set, Shock, describe
from sim.events import (
    AlertRaised,
    CommandGiven,
    Event,
    InstructionTraced,
    MentorAssigned,
    PerformanceReviewed,
    RunawayBegan,
    ShockBegan,
    ShockEnded,
    WorkersMoved,
)
from sim.history import Milestone
from sim.world import World

_ALWAYS_HIDDEN_SERIES = ("avg_aptitude", *(f"strain_{work}" for work in WORK_TYPES))
_VEILED_SERIES = ("strain", "incidents", *(f"load_{work}" for work in WORK_TYPES))
_VEILED_TOTALS = ("strain_episodes", "incidents", "dismissed_liars", "surges_harmless")
_DOUBTFUL = {
    *(CommandGiven, ShockBegan, ShockEnded, RunawayBegan, InstructionTraced, WorkersMoved),
    *(AlertRaised, PerformanceReviewed, MentorAssigned),
}
"""The classes of which some events are hidden, or lead to one that is."""
_TROUBLEMAKING = ("shock", "contagion")


class Veil:
    """It hides shocks, open runaways, and the scenario's troublemaking and alerts on the truth.

    Whoever gives a shock, an instruction or an alert knows of it, so the `journal`'s are shown.
    It is down only in a model that has forecasts. Earlier ones announce their shocks.
    """

    def __init__(self, world: World, journal: Sequence[Entry], *, lifted: bool = False) -> None:
        self.is_down = world.model.forecasts and not lifted
        self.series = () if lifted else (*_ALWAYS_HIDDEN_SERIES, *_VEILED_SERIES * self.is_down)
        """The names of the daily series that are hidden."""
        self.totals = _VEILED_TOTALS if self.is_down else ()
        """The names of the totals that give hidden truth away."""
        self.names = HIDDEN_NAMES if self.is_down else set()
        """The names in a condition that read hidden truth."""
        self._journal, self._alerts = journal, world.settings.monitoring.alerts
        tasks = world.office.state.tasks.values()
        self._runaways = {t.runaway_record.id for t in tasks if t.runaway and t.runaway_record}

    @cached_property
    def alerts(self) -> set[str]:
        """The names of those under `monitoring.alerts` whose raising is hidden."""
        hidden = {a.name for a in self._alerts if self.names.intersection(names_in(a.condition))}
        return hidden if hidden and not self._alerts_were_set else set()

    def hides_shock(self, began: int, work: str) -> bool:
        """Whether the shock that began at that tick is hidden. One that casts signs always is."""
        return self.is_down and not any(
            isinstance(given, Shock) and given.work_type == work and not given.within_days
            for given in self._given.get(began, ())
        )

    def hides_entry(self, entry: Entry) -> bool:
        """Whether that command, of the timeline or of the journal, is hidden."""
        makes_trouble = self.is_down and entry.command.do in _TROUBLEMAKING
        return makes_trouble and entry.command not in self._given.get(entry.tick, ())

    def hides_milestone(self, milestone: Milestone) -> bool:
        if milestone.kind == "shock":
            named = (work for work in WORK_TYPES if f"{work.label} has" in milestone.text)
            return any(self.hides_shock(milestone.tick, work) for work in named)
        return milestone.kind == "command" and self._hides_command(milestone.tick, milestone.text)

    def known(self, events: Iterable[Event]) -> tuple[Event, ...]:
        """Those that are not hidden, without their links to those that are."""
        if not self.is_down:
            return tuple(events)
        seen = [self._as_known(each) if type(each) in _DOUBTFUL else each for each in events]
        return tuple(filter(None, seen))

    def _as_known(self, event: Event) -> Event | None:
        match event:
            case ShockBegan():
                hidden = self.hides_shock(event.tick, event.subject)
            case ShockEnded():
                hidden = self.hides_shock(event.shock.tick, event.subject)
            case CommandGiven():
                hidden = self._hides_command(event.tick, event.text)
            case RunawayBegan():
                hidden = event.id in self._runaways
            case AlertRaised():
                hidden = tells_hidden_truth(event) and not self._alerts_were_set
            case PerformanceReviewed() | MentorAssigned() if self.alerts:
                raised = (c for c in event.caused_by if c.id.startswith(AlertRaised.kind))
                return _without(event, {c.id for c in raised})
            case InstructionTraced():
                scripted = (c for c in event.caused_by if c.id.startswith(CommandGiven.kind))
                return _without(event, {c.id for c in scripted if c.tick not in self._given})
            case WorkersMoved() if event.caused_by:
                if event.caused_by[0].id.startswith(ShockBegan.kind):  # The oracle made it.
                    return attrs.evolve(event, caused_by=())
                return _without(event, self._runaways) if self._runaways else event
            case _:
                return event
        return None if hidden else event

    def _hides_command(self, tick: int, text: str) -> bool:
        """It goes by the text, which is all that a milestone keeps."""
        if not (self.is_down and (text := text.lower()).startswith(_TROUBLEMAKING)):
            return False
        return not any(describe(given).lower() == text for given in self._given.get(tick, ()))

    @cached_property
    def _alerts_were_set(self) -> bool:
        """Whether a person has set the alerts. At a screen, those on the truth take a `v`."""
        commands = [entry.command for entry in self._journal]
        keys = [each.key for each in commands if isinstance(each, Set)]
        keys += [key for each in commands if isinstance(each, Configure) for key in each.settings]
        return any(key.lower().startswith("monitoring") for key in keys)

    @cached_property
    def _given(self) -> dict[int, list[Shock | Contagion]]:
        """By tick, the trouble that people have made on purpose."""
        given: dict[int, list[Shock | Contagion]] = {}
        for entry in self._journal:
            if isinstance(entry.command, Shock | Contagion):
                given.setdefault(entry.tick, []).append(entry.command)
        return given


def _without(event: Event, ids: set[str]) -> Event:
    causes = tuple([link for link in event.caused_by if link.id not in ids])
    return event if causes == event.caused_by else attrs.evolve(event, caused_by=causes)
