"""A councillor's daily estimate, and the mark that later reports give it."""

from collections.abc import Mapping

import attrs

from sim.core.records import Link


@attrs.frozen
class Estimate:
    id: str
    tick: int
    councillor_id: str
    """Empty for a policy that governs alone."""
    name: str
    hands: Mapping[str, float]
    """The workers that each work type needs. Empty if they abstain."""
    source: str = ""
    """The policy that made it, if it is not a built-in councillor's own."""
    reason: str = ""
    """In that policy's own words; or why it abstains."""
    prompt: str = ""
    """What a language model was asked."""
    caused_by: tuple[Link, ...] = ()


@attrs.frozen
class EstimateMark:
    id: str
    tick: int
    councillor_id: str
    name: str
    estimated: Mapping[str, float]
    reported: Mapping[str, float]
    """The hands that the next day's reports called for, where there were any."""
    mark: float
    """From 0 to 1."""
    passed: bool
    caused_by: tuple[Link, ...] = ()
    miss: float | None = None
    """Where marks measure skill: the estimate's worst miss, as a share of the hands needed."""
    miss_unchanged: float | None = None
    """The same for "nothing will change", which is the staff that there was."""
