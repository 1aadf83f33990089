"""Sleep folds the day's episodes into beliefs about places, and keeps the few that mattered."""

from sim.colony.episodes import WENT_WRONG, EpisodeVerb
from sim.colony.people import Colonist

MEMORIES_KEPT = 4
BELIEF_FADE = 0.9
"""A night's fading of every belief, without which a shunned place would never be tried again."""

_VISITED, _WORKED = EpisodeVerb.VISITED.value, EpisodeVerb.WORKED.value


def consolidate(colonist: Colonist, rate: float) -> None:
    a, b, c, d, e, f = colonist.beliefs
    fade = BELIEF_FADE
    beliefs = [a * fade, b * fade, c * fade, d * fade, e * fade, f * fade]
    for trace in colonist.episodes:
        verb = trace[1]
        if verb == _VISITED:
            place = trace[3]
            beliefs[place] += rate * (trace[4] - beliefs[place])
        elif verb != _WORKED or trace[4] & WENT_WRONG:
            colonist.memories.append(trace)
            del colonist.memories[:-MEMORIES_KEPT]
    colonist.beliefs = beliefs
    colonist.episodes.clear()
