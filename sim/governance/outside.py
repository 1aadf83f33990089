"""The seam between the world, which does no I/O, and the user's policies, rules and overseers.

Before a step that needs them, `World.questions` says what is asked. Whoever drives the world puts
an `Answer` for each into `Office.answers`, from a live function or from a record, and goes on.
"""

import zlib
from collections.abc import Mapping

import attrs

from sim.policy import Briefing, Election, Situation

POLICY = "policy"
"""The key of the question to a policy that governs alone."""
LARGEST_FIGURE = 1e12
"""Far above any colony's needs, and far below what would overflow when squared."""


@attrs.frozen
class Question:
    key: str
    """Unique in its tick: `policy`, `overseer`, a councillor's id, `rule` or `rule, unweighted`."""
    asked_of: str
    """Who is waited for, in words, such as a councillor's name or `the policy`."""
    source: str
    """As the settings name it, such as `steward.py:steward`."""
    subject: Briefing | Election | Situation

    @property
    def fingerprint(self) -> int:
        """It keeps a recorded answer from serving a run that has gone another way.

        Saves hold it, so the figures that go into it must stay the same in every release.
        """
        assert not isinstance(self.subject, Situation), "An overseer's answers are not recorded."
        figures: object
        if isinstance(self.subject, Election):
            figures = [(each.weight, each.ranking) for each in self.subject.ballots]
        else:
            kinds = self.subject.work.values()
            figures = [(w.staff, w.incoming, w.fixed, w.gauge, w.asked) for w in kinds]
        return zlib.crc32(ascii((self.source, figures)).encode())


@attrs.frozen
class Answer:
    figures: Mapping[str, float]
    """Hands by work type, or points by option: known names and finite numbers."""
    reason: str = ""
    problem: str = ""
    """Why there are no figures. A seat then abstains, and a policy holds."""
    prompt: str = ""
    commands: tuple[Mapping[str, object], ...] = ()
    """An overseer's, as checked tables. They go into the journal, and not into a save's record."""


@attrs.frozen
class RecordedAnswer:
    """An answer, and enough of its question to know it again in a replay."""

    tick: int
    key: str
    source: str
    fingerprint: int
    answer: Answer
