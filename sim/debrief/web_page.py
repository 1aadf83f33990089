"""A debrief as one web page, which needs no network and no script."""

import itertools
import math
from pathlib import Path

import jinja2

from sim.core.clock import TICKS_PER_DAY
from sim.debrief.report import HOW_WORTH_IS_FOUND, Debrief
from sim.debrief.sources import PlayedRun
from sim.lab.export import scenario_text
from sim.lab.figures.course import LANES, Course
from sim.storage.places import PAGE_OPENING

_TEMPLATE = Path(__file__).with_name("web_page.html")
_MOST_DAY_LABELS = 7


def web_page(debrief: Debrief, course: Course, played: PlayedRun) -> str:
    """It tells no more than the debrief does: of a run that is going, only the judged part."""
    last = debrief.until / TICKS_PER_DAY
    days = zip(course.days, course.series["unmet"], strict=True)
    unmet = [(day, 100 * share) for day, share in days if day <= last and not math.isnan(share)]
    peak = max((percent for _, percent in unmet), default=0)
    periods = course.periods(last) if last else []
    templates = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    body = templates.from_string(_TEMPLATE.read_text("utf-8")).render(
        debrief=debrief,
        method=HOW_WORTH_IS_FOUND,
        last=last,
        lanes=LANES,
        periods=periods,
        kinds=list(dict.fromkeys(each.kind for each in periods)),
        day_labels=range(0, int(last) + 1, _round_step(last / _MOST_DAY_LABELS)),
        unmet=unmet,
        highest=_round_step(peak) if peak <= 10 else 10 * math.ceil(peak / 10),
        # A scenario shows its seed and its timeline, and so all that is still to come.
        command="" if played.going else _command(played),
        scenario="" if played.going else scenario_text(played.scenario),
    )
    return f"{PAGE_OPENING}\n{body}\n"


def _command(played: PlayedRun) -> str:
    days = f"{played.tick / TICKS_PER_DAY:.6f}".rstrip("0").rstrip(".")
    return (
        f"dosadi run repeat.toml --seed {played.scenario.seed} --days {days} --save repeated.toml"
    )


def _round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is not below `least`."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step >= least))
