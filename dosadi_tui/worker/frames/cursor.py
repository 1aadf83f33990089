"""What one screen has been sent so far, and its next frame."""

import math
from time import monotonic

from dosadi_tui.protocol.frames import Frame, Pace
from dosadi_tui.worker.frames import colony, council, minds, news, truth
from dosadi_tui.worker.frames.feeds import Feeds
from dosadi_tui.worker.frames.headline import headline
from dosadi_tui.worker.frames.lockdown import lockdown
from dosadi_tui.worker.moments import shown_milestones, timeline_milestones
from dosadi_tui.worker.session import Session
from sim.core.notices import Notice


class Cursor:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._feeds = Feeds()
        self._generation = session.run.generation
        self._notices_seen = session.notices_shown
        self._own_notices: list[Notice] = []
        self._urgent_changes_seen = -1
        self._state_seen: object = None
        self._framed_at = 0.0
        self._asked_for_truth = False

    @property
    def reveals(self) -> bool:
        """Whether this screen is shown the hidden truth. Of another seed, it must ask again."""
        self._asked_for_truth &= self._session.sim.truth_revealed
        return self._asked_for_truth

    def reveal(self, on: bool) -> None:
        self._session.sim.truth_revealed |= on
        self._asked_for_truth, self._urgent_changes_seen = on, -1

    def tell(self, notice: Notice) -> None:
        """Tell this screen alone."""
        self._own_notices.append(notice)

    def due_in(self, gap: float) -> float:
        """Seconds until the next frame, which keeps `gap` from the last. Infinite with no news."""
        session = self._session
        if session.urgent_changes != self._urgent_changes_seen:
            return 0
        if not self._own_notices and session.state() == self._state_seen:
            return math.inf
        return max(0, self._framed_at + gap - monotonic())

    def next_frame(self, read_only: bool = False) -> Frame:
        session = self._session
        session.catch_up()
        run, sim, pacer = session.run, session.sim, session.pacer
        if run.generation != self._generation:
            self._generation, self._feeds = run.generation, Feeds()
        notices = (*self._own_notices, *session.notices_after(self._notices_seen, self))
        self._own_notices, self._notices_seen = [], session.notices_made
        self._urgent_changes_seen, self._state_seen = session.urgent_changes, session.state()
        self._framed_at = monotonic()

        view = sim.view
        reports, staffing, vote = (
            view.records.reports,
            colony.staffing(view),
            council.latest_vote(view),
        )
        replay = run.rewind.progress if run.rewind else None
        milestones = shown_milestones(truth.seen(view, self.reveals), sim.frontier)
        seated = sim.has_overseer
        return Frame(
            generation=run.generation,
            name=sim.scenario.name,
            description=sim.scenario.description,
            seed=sim.seed,
            tick=sim.tick,
            last_tick=sim.frontier,
            population=sim.settings.colony.population,
            reserve=view.reserve,
            pace=Pace(pacer.paused, pacer.speed, pacer.achieved, replay, sim.tick == sim.ends_at),
            failure=minds.traceback_page(session),
            llm_usage=minds.llm_usage(session),
            headline=minds.held_up(session) or headline(view, staffing, vote),
            vitals=colony.vitals(view),
            staffing=truth.with_truth(view, staffing) if self.reveals else staffing,
            councillors=council.councillors(view),
            vote=vote,
            governor=council.governor(view),
            forecasts=news.forecasts(view),
            checks_left=view.activity.checks_left,
            overseer=sim.overseer if seated else "",
            overseer_deeds=news.overseer_deeds(sim.journal, sim.tick) if seated else (),
            lockdown=lockdown(view),
            milestones=timeline_milestones(milestones, sim.frontier),
            reports=self._feeds.reports(view),
            alerts=self._feeds.alerts(view),
            oldest_report=reports[0].tick if reports else 0,
            notices=notices,
            folder=str(run.log_folders[-1]) if run.log_folders else "",
            autosave=run.last_autosave,
            save_name=run.named.name if run.named else "",
            unsaved=run.unsaved,
            run_name=session.registration.name,
            others=tuple(name for key, name in session.screens.items() if key is not self),
            read_only=read_only,
            reveals=self.reveals,
        )
