"""The condition of an alert or a breakpoint, in words: `avg_happiness < 50` as a clause."""

import re

from sim.views import WORK_TYPES, condition_in_stored_names

_TOKEN = re.compile(r"\b[a-z_]+\w*|[<>=!]=|[<>*/]")
_OF_EACH_WORK = {
    "staff": "the staff of {}",
    "strain": "the true strain in {}",
    "unmet": "the unmet work in {}",
    "report_avg_strain": "the share of reports on {} that flag strain",
    "report_avg_queue": "the share of reports on {} that flag queues",
}
_WORDS = {
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "==": "is",
    "!=": "is not",
    "*": "times",
    "/": "divided by",
    "avg_happiness": "mean happiness",
    "min_happiness": "the lowest happiness",
    "avg_performance": "mean performance",
    "avg_performance_change": "the month's change in performance",
    "councillors_below_threshold": "the number who could be fired",
    "max_weight": "the heaviest vote",
    "min_weight": "the lightest vote",
    "councillors": "the number of councillors",
    "active_count": "the number of active councillors",
    "probation_count": "the number on probation",
    "total_tasks": "the number of tasks",
    "fired": "the number fired",
    "day": "the day",
    "reserve": "the reserve",
    "unmet": "unmet work",
    "max_rounds": "an order's count of tries, rethinks or hand-downs",
    "max_strain": "the worst true strain",
    "inspected": "an inspection's finding",
    "surge": "a surge",
    "false_report": "a report found false",
    **{work.gauge: f"the {work.label} gauge" for work in WORK_TYPES},
    **{
        f"{name}_{work}": words.format(work.label)
        for name, words in _OF_EACH_WORK.items()
        for work in WORK_TYPES
    },
}


def condition_in_words(condition: str) -> str:
    """Such as `mean happiness is below 50`."""

    def words(token: re.Match[str]) -> str:
        return f" {_WORDS.get(token[0], token[0].replace('_', ' '))} "

    spaced = _TOKEN.sub(words, condition_in_stored_names(condition).lower())
    return " ".join(spaced.split()).replace("( ", "(").replace(" )", ")")
