"""A debrief as plain data, with the sentences that all its forms share. It imports no engine."""

from enum import StrEnum
from typing import Literal

import attrs

from sim.core.clock import TICKS_PER_DAY, when
from sim.core.text import plural

CAUSES = {
    "short_staffed": "Too few hands",
    "spoilt": "Spoilt work",
    "stopped": "Lockdowns and quarantines",
    "runaways": "Runaway orders",
    "checks": "Inspections and audits",
    "handovers": "Poor handovers",
}
"""What each key of `unmet_by_cause` is called."""
HOW_WORTH_IS_FOUND = (
    "Worth is the unmet work that a decision saved, against doing nothing, in worker-days. Both "
    "are played on from that moment for a week or more, in several pairs of futures that meet the "
    "same luck, with nobody acting afterwards. It is clear only if its 95% interval leaves out 0."
)


class SurgeAnswer(StrEnum):
    """An answer to a surge."""

    NOTHING = "nothing"
    QUARANTINE = "quarantine"
    LOCKDOWN = "lockdown"


@attrs.frozen
class Worth:
    """Unmet work saved against doing nothing, in worker-days, with its 95% interval."""

    mean: float = 0.0
    low: int = 0
    high: int = 0
    futures: int = 0
    """How many pairs of futures it rests on. With none, nothing was done."""

    @property
    def clear(self) -> bool:
        return self.low > 0 or self.high < 0

    @property
    def figure(self) -> str:
        return _signed(round(self.mean))

    def __str__(self) -> str:
        if not self.futures:
            return "0, since nothing was done"
        interval = f"{_signed(self.low)} to {_signed(self.high)}"
        unit = "worker-day" if abs(round(self.mean)) == 1 else "worker-days"
        return f"{self.figure} {unit} ({interval}, over {self.futures} futures)"


@attrs.frozen
class Alternative:
    """An answer that was tried at a surge, whether or not it was given."""

    remedy: SurgeAnswer
    words: str
    worth: Worth


@attrs.frozen
class Decision:
    """A surge, or a stop or a dismissal apart from one. While it is open, it has no `worth`."""

    tick: int
    what: str
    """`surge`, `lockdown`, `quarantine` or `dismissal`."""
    title: str
    by: str
    """Who acted, if anybody did."""
    seen: str
    done: str
    truth: str = ""
    worth: Worth | None = None
    alternatives: tuple[Alternative, ...] = ()
    best: SurgeAnswer | None = None
    only_checked: bool = False
    """Whether nothing was done but to inspect or audit."""

    @property
    def cost(self) -> float:
        """What it lost, in worker-days, against the best answer or else against doing nothing."""
        best = [each.worth.mean for each in self.alternatives if each.remedy is self.best]
        return max(best, default=0) - self.worth.mean if self.worth else 0

    @property
    def heading(self) -> str:
        return f"{when(self.tick).capitalize()} · {self.title}"

    @property
    def effect(self) -> Literal["gain", "cost", "unclear"]:
        """A check costs a little work, but that is no verdict on the answer that followed it."""
        if self.worth is None or not self.worth.clear or self.only_checked:
            return "unclear"
        return "gain" if self.worth.mean > 0 else "cost"

    @property
    def verdict(self) -> str:
        if (worth := self.worth) is None:
            return "still open"
        if self.effect != "unclear":
            return f"a clear {self.effect}"
        if self.best not in (None, SurgeAnswer.NOTHING) and self.cost > 0:
            return f"a {self.best} at once was better"
        return "rightly left alone" if self.only_checked or not worth.futures else "no clear effect"

    @property
    def facts(self) -> list[tuple[str, str]]:
        """The account of it, as labels and sentences."""
        facts = {
            "Seen": self.seen,
            "True": self.truth,
            "Done": f"{self.done}, by {self.by}." if self.by else f"{self.done}.",
            "Worth": f"{self.worth or 'Too early to tell'}.",
            "Best": self._best_answer(),
        }
        return [(label, text) for label, text in facts.items() if text]

    def _best_answer(self) -> str:
        if not self.best:
            return ""
        tried = {each.remedy: f"{each.words} ({each.worth.figure})" for each in self.alternatives}
        best = tried.pop(self.best, "Let it be")
        others = ", nor ".join(each[0].lower() + each[1:] for each in tried.values())
        return f"{best}. Not {others}."


@attrs.frozen
class Debrief:
    """How a run went. Shares of unmet work are in percent, from tick 0 to `until`."""

    title: str
    until: int
    unmet_percent: float
    unmet_by_cause: dict[str, float]
    graded_percent: float
    """The figure that is graded: `unmet_percent`, unless the run's own governor had a stand-in."""
    untouched_percent: float
    oracle_percent: float | None
    """None under a model that has no overseer."""
    grade: int | None
    cost: float
    """What was done has left so many more worker-days unmet than the untouched run."""
    decisions: tuple[Decision, ...] = ()
    """The dearest first, and those that are still open last."""
    notes: tuple[str, ...] = ()
    going: bool = False
    truth_revealed: bool = False
    rewound: bool = False

    @property
    def headline(self) -> str:
        return "No grade" if self.grade is None else f"Grade {self.grade}".replace("-", "−")

    @property
    def sentence(self) -> str:
        if not self.until:
            return "It is too early to judge this run."
        unmet = f"{self.graded_percent:.1f}% of the work went unmet"
        if self.graded_percent != self.unmet_percent:
            unmet += " under the stand-in"
        if self.going:
            unmet = f"Up to {when(self.until)}, {unmet}"
        if self.grade is not None:
            return (
                f"{unmet}, against {self.untouched_percent:.1f}% with nobody at the switch (0) "
                f"and {self.oracle_percent:.1f}% under an oracle who knows the truth (100)."
            )
        why = "An oracle would have prevented next to nothing"
        if self.oracle_percent is None:
            why = "This model has nothing to prevent"
        if not (days := abs(round(self.cost))):
            return f"{unmet}. {why}."
        done = f"{'cost' if self.cost > 0 else 'saved'} {plural(days, 'worker-day')}"
        return f"{unmet}. {why}, and what was done {done}."

    @property
    def causes(self) -> list[tuple[str, float]]:
        """Those that show at two decimals, by name, the largest first."""
        parts = sorted(self.unmet_by_cause.items(), key=lambda each: -each[1])
        return [(CAUSES[cause], part) for cause, part in parts if round(part, 2)]

    def as_json(self) -> dict[str, object]:
        """What `dosadi debrief --json` prints."""
        hidden = attrs.filters.exclude("until", "decisions")
        return attrs.asdict(self, filter=hidden) | {
            "until_day": self.until / TICKS_PER_DAY,
            "decisions": [_as_json(each) for each in self.decisions],
        }


def _as_json(decision: Decision) -> dict[str, object]:
    worth = decision.worth
    return {
        "day": round(decision.tick / TICKS_PER_DAY, 4),
        "what": decision.what,
        "by": decision.by or None,
        "worth": worth and worth.mean,
        "clear": bool(worth and worth.clear),
        "best": decision.best,
        "interval": worth and [worth.low, worth.high],
        "futures": worth.futures if worth else 0,
        "alternatives": {each.remedy: each.worth.mean for each in decision.alternatives},
        "seen": decision.seen,
        "truth": decision.truth or None,
        "done": decision.done,
    }


def _signed(number: int) -> str:
    return f"{number:+,}".replace("-", "−") if number else "0"
