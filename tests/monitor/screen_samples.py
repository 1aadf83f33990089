"""Answers made up for the further screens, so that no picture depends on the model."""

import math

from dosadi_tui.protocol.breakpoints import BreakpointRow, GetVocabulary, ListBreakpoints
from dosadi_tui.protocol.commands import FieldRow, ListFields
from dosadi_tui.protocol.compare import Branching, Future, GetBranching, SeriesPair, TotalPair
from dosadi_tui.protocol.council import (
    AlertRule,
    BallotRow,
    Chamber,
    CouncilOverview,
    GetCouncil,
    Judging,
    Standing,
    Status,
    VoteRow,
)
from dosadi_tui.protocol.files import CancelExport
from dosadi_tui.protocol.graveyard import GetGraves, GraveRow, Graves
from dosadi_tui.protocol.saves import ListScenarios, ScenarioRow
from dosadi_tui.protocol.series import GetSeries, Recorded
from dosadi_tui.protocol.tuning import (
    GetTuning,
    PresetRow,
    PreviewRetune,
    RetunePreview,
    SettingRow,
    SettingsInForce,
    WeightChange,
)
from dosadi_tui.text.curves import Curve, Moment
from tests.monitor import samples
from tests.monitor.samples import COUNCILLORS, DAY, FRAME, wave

DAYS = tuple(range(1, 43))
CURVES = (
    Curve("unmet", "Unmet work", "small share", DAYS, wave(0.012, 0.01)),
    Curve("queue", "Queues", "share", DAYS, (*wave(0.1, 0.1)[:20], math.nan, *wave(0.2, 0.1)[21:])),
    Curve("incidents", "Incidents", "incidents", DAYS, tuple(day * 7 % 12 for day in DAYS)),
    Curve("avg_happiness", "Council happiness", "happiness", DAYS, wave(60, 12, 2)),
    Curve("water", "Water gauge", "share", DAYS, wave(0.75, 0.22, 3)),
    Curve("staff", "Water staff", "people", DAYS, tuple(1200 + day // 6 * 40 for day in DAYS)),
    Curve("load", "Water load", "times", DAYS, tuple(1.8 if 3 < day < 14 else 1 for day in DAYS)),
    Curve("strain_water", "Water strain", "share", DAYS, wave(0.3, 0.25)),
)
MOMENTS = (
    Moment("shock", 3.2, 3.2, "Pump fault: Water has 1.8× the work"),
    Moment("lockdown", 12, 15, "Lockdown"),
    Moment("firing", 25.3, 25.3, "Gus is fired"),
)

STATUS = Status(
    5,
    1,
    0,
    0.7,
    48,
    61,
    37,
    (
        AlertRule("low_council_morale", "mean happiness is below 50", "you are told", True),
        AlertRule(
            "mass_firing_risk", "the number who could be fired is above 2", "evaluations are paused"
        ),
    ),
)
CHAMBERS = (
    Chamber("life-support", 0.6, ("Water", "Food"), ("Ada", "Bob", "Wren")),
    Chamber("logistics", 0.5, (), ("Charlie", "Dana", "Eli")),
)
STANDINGS = tuple(
    Standing(row.key, row.name, row.days[11], row.days[-1], row.days[11:], 14 - 2 * at, 2 * at)
    for at, row in enumerate(COUNCILLORS)
)


def vote(number, **changes):
    ballots = tuple(
        BallotRow(c.key, c.name, "hold" if no else "raise", c.weight, 0.9 - at / 10, not no)
        for at, c in enumerate(COUNCILLORS)
        for no in [at < number % 3]
    )
    work = ("Water", "Stores")[number % 2]
    question = f"Raise {work} by 4? 67% of reports flag strain"
    tally = tuple(
        (choice, sum(b.weight * b.confidence for b in ballots if b.choice == choice))
        for choice in ("raise", "hold")
    )
    row = VoteRow(
        f"v{number}", number * DAY, "staffing", work, question, "raise", "carried", ballots, tally
    )
    return row._replace(**changes)


MEAN = Curve("mean", "Mean", "share", DAYS[11:], wave(0.7, 0.03)[11:])
SITTING = CouncilOverview(1, MEAN, STATUS, STANDINGS, tuple(map(vote, range(41, 11, -1))), 30)
MOVE = "6 Climate → Water"
JUDGING = SITTING._replace(
    status=STATUS._replace(judging=Judging("plurality", 9, 4, 1, (7, 9), ("Scouts",))),
    standings=tuple(
        row._replace(
            right=(True,) * (20 - 3 * at) + (False,) * 3 * at,
            beat=("Water+Climate", "Food", "Suits")[at % 3],
            forecasts=(True, False, True)[: at % 4],
        )
        for at, row in enumerate(STANDINGS)
    ),
    votes=tuple(
        row._replace(
            winner=MOVE,
            ballots=tuple(b._replace(choice=MOVE if b.won else "hold") for b in row.ballots),
            tally=((MOVE, row.tally[0][1]), row.tally[1]),
            swung_from="hold" if at % 3 == 0 else "",
        )
        for at, row in enumerate(SITTING.votes)
    ),
)
SEVERAL = SITTING._replace(
    status=STATUS._replace(chambers=CHAMBERS),
    standings=tuple(
        row._replace(council=next(c.name for c in CHAMBERS if row.name in c.members))
        for row in STANDINGS
    ),
)
ARENA = SITTING._replace(
    status=STATUS._replace(rounds=42, rounds_to_cull=8),
    standings=tuple(
        row._replace(
            rank=at + 1,
            team=f"set_{at // 2 + 1}",
            role=("supervisor", "employee")[at % 2],
            score=80 - 12.5 * at,
            streak=2 - at,
            at_risk=at > 2,
        )
        for at, row in enumerate(STANDINGS)
    ),
)

GRAVES = Graves(
    "1",
    (
        GraveRow("g3", 40 * DAY, "Ines", "review", "Quit: happiness 9", 15, 0.6, 9, 2, 5, (0.6, 1)),
        GraveRow("g2", 25 * DAY, "Gus", "coding", "Fired: 5 failures", 25, 0.3, 40, 4, 8, (0, 0.6)),
    ),
    *(0.45, 20, 6, 13, 1, 1),
)

SLOPE = "voting.weights.performance.scaling_factor"
TUNING = SettingsInForce(
    "1",
    (
        SettingRow(
            SLOPE,
            "1.5",
            "1.5",
            "The slope of weight over performance.",
            "from 0 to 100",
            moves_weights=True,
        ),
        SettingRow("council.enabled", "true", "true", "Whether it meets.", "", ("true", "false")),
        SettingRow("colony.population", "480", "240", "Number of colonists.", fixed=True),
        SettingRow("happiness.events.praise", "12", "8", "Top marks.", "from -100 to 100"),
        SettingRow("patterns.selection.options", '["sequential", "hierarchical"]', "[]", "Ballot."),
    ),
    (PresetRow("democratic", "Nearly equal votes"), PresetRow("stable", "Lenient", True)),
)
FORECAST = RetunePreview(
    ((SLOPE, "1.5", "0.2"), ("voting.weights.specialization.coding", "1.3", "1")),
    tuple(
        WeightChange(c.name, (c.weight, 1.2), (c.weight * 1.3, 1.2), (c.weight / 9.5, 1 / 6))
        for c in COUNCILLORS
    ),
)


def pair(curve):
    values = tuple(
        v if day <= 20 else v / 2 for day, v in zip(DAYS[:35], curve.values, strict=False)
    )
    middle = curve.values[30]
    return SeriesPair(
        curve.key, curve, curve._replace(days=DAYS[:35], values=values), (middle, middle / 2)
    )


BRANCHING = Branching(
    20 * DAY,
    "They part on day 20 00:00.",
    Future(42 * DAY, ((30 * DAY, "praise Ada", "operator"),)),
    Future(35 * DAY, ((20 * DAY, "preset stable", "operator"), (21 * DAY, "lockdown on", "ilse"))),
    (("council.firing.conditions.performance_below", "0.4", "0.3"),),
    tuple(map(pair, CURVES[:-1])),
    (TotalPair("reports", 1840, 1530), TotalPair("fired", 2, 2), TotalPair("tasks_failed", 9, 12)),
    MOMENTS,
)

BREAKPOINTS = [BreakpointRow("firing", True), BreakpointRow("avg_happiness < 50", holding=True)]
ANSWERS = {
    CancelExport: False,
    GetSeries: Recorded("1", CURVES, MOMENTS),
    GetCouncil: SITTING,
    GetGraves: GRAVES,
    GetTuning: TUNING,
    PreviewRetune: FORECAST,
    GetBranching: BRANCHING,
    ListBreakpoints: BREAKPOINTS,
    GetVocabulary: (("Events", ("firing", "quit")), ("Council", ("avg_happiness", "max_weight"))),
    ListFields: [FieldRow("design", 0, 1, 1.2, "Food"), FieldRow("coding", 2, 2, 1.3, "Water")],
    ListScenarios: [ScenarioRow("/scenarios/drought.toml", "drought", "Water runs short")],
}


def monitor(frame=FRAME, theme=None, answers=None):
    return samples.monitor(frame, theme, ANSWERS | (answers or {}))
