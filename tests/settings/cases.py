"""For each setting, a run in which it matters, and a value that should change that run.

The runs set whatever they rely on, and the values are far from the defaults, so that tuning the
model does not break them.
"""

from sim.colony.work_types import WORK_NAMES, WORK_TYPES

FIELDS = ("coding", "design", "testing", "review", "architecture")


def doing(*commands):
    return {"timeline": [{"day": 0, **command} for command in commands]}


def to_ada(command):
    return doing({"do": command, "councillor": "Ada"})


def shock(load, days, work="water_handling"):
    return doing({"do": "shock", "work_type": work, "load": load, "days": days})


def founder(**fields):
    ada = {"id": "ada_001", "name": "Ada", "specialization": "coding", "initial_performance": 0.8}
    return [ada | fields]


def alert(**fields):
    return [{"name": "always", "condition": "day >= 0", "action": "notify_admin"} | fields]


def rule(**fields):
    return [{"condition": "happiness >= 0", "adjustment": "cap at 0.5"} | fields]


def rated(excellent, good, warning, critical):
    limits = {"excellent": excellent, "good": good, "warning": warning, "critical": critical}
    return {f"performance.thresholds.{name}": value for name, value in limits.items()}


def mood(value):
    return HARD | {"happiness.min_value": value, "happiness.max_value": value}


CALM = {"colony.population": 24, "shocks.enabled": False, "monitoring.alerts": []}
HARD = CALM | {
    # Every work type falls behind, and a large reserve keeps the orders coming.
    "colony.reserve": 0.5,
    "colony.work.demand": 3,
    "colony.shortages.buffer_days": 0.5,
    "staffing.direct_trigger_days": 0.1,
    "staffing.reading_noise": 0.1,
    "tasks.strain_refusal": 0,
    "tasks.review_days": 0.1,
}
SHORT = (CALM | shock(10, 100)) | {
    # Water needs hands, and only the other work types have any.
    "colony.population": 48,
    "colony.reserve": 0,
    "colony.work.demand": 0.4,
    "colony.work.base_strain": 0.1,
    "staffing.donor_floor": 0.1,
    "tasks.base_refusal": 0.6,
    "tasks.strain_refusal": 0,
    "tasks.rethink": 0.9,
}
RELIEVED = (HARD | shock(10, 2)) | {
    "colony.work.demand": 0.4,
    "colony.work.backlog_expiry": 0.9,
    "staffing.direct_smoothing_days": 1,
}
DIVIDED = HARD | {"staffing.reading_noise": 3}
PASSING, FAILING = HARD | {"tasks.pass_mark": 0}, HARD | {"tasks.pass_mark": 1}
CLUMSY = HARD | {"council.aptitude.lowest": 0, "council.aptitude.highest": 0}
BURNT_OUT = mood(22) | {"staffing.workers_per_crew": 4}
MISERABLE = CALM | {"happiness.max_value": 10, "happiness.effects.leave_risk.threshold": 0}
QUITTING = MISERABLE | {"happiness.effects.leave_risk.threshold": 50}
LOW = CALM | {"happiness.initial_value": 30}
HIRING, FIRING = CALM | doing({"do": "hire"}), CALM | to_ada("fire")
JUDGED = HIRING | {"council.probation.duration_days": 1, "council.probation.required_tasks": 0}
GRADUATING = JUDGED | {
    "council.probation.minimum_performance": 0,
    "council.probation.graduation_threshold": 0.1,
}
FLUNKING = JUDGED | {
    "council.probation.minimum_performance": 1,
    "council.probation.graduation_threshold": 1,
}
LONE = CALM | {
    "council.councillors": founder(),
    "council.spawning.triggers.specialization_gap": False,
}
ANY_SUCCESS = {"performance.metrics.success_rate.threshold": 0}
EXCELLENT = HARD | rated(0.1, 0, 0, 0) | ANY_SUCCESS
POOR = HARD | rated(1, 0.78, 0.78, 0)
CRITICAL = CALM | rated(1, 1, 1, 1) | {"council.firing.conditions.performance_below": 0.78}
ALERTED = CALM | {"monitoring.alerts": alert()}
DYNAMIC = CALM | {
    "council.dynamic_weights.enabled": True,
    "council.dynamic_weights.rules": rule(),
}
LIED_TO = CALM | {"colony.crew_size": 2, "reports.liars": 0.5}
SPREADING = CALM | {"contagion.enabled": True, "contagion.within_days": 0.1}
HANDED_ON = SPREADING | {"model": 3, "contagion.harmful": 1, "colony.crew_size": 2}
INSPECTED = HANDED_ON | doing({"do": "inspect", "crew": "Water 1"})
SPOILT = (
    HANDED_ON
    | doing({"do": "contagion", "work_type": "water"}, {"do": "inspect", "crew": "Water 1"})
    | {"colony.crew_size": 12}
)
QUARANTINED = HANDED_ON | doing(
    {"do": "contagion", "work_type": "water"}, {"do": "quarantine", "work_type": "water"}
)
CAREFUL = LIED_TO | {"model": 3, "audits.conflict_above": 0}
ARENA = CALM | {"council.mode": "competitive"}
CULLING = ARENA | {"council.competitive.rounds_before_evaluation": 1}
CHAMBERS = {
    "councils.wet.specializations": ["coding"],
    "councils.dry.specializations": ["design", "testing", "review", "architecture"],
}
# With a donor from the other council first in line, as the best staffed and the calmest.
JOINT = SHORT | CHAMBERS | {"colony.shares.env_control": 0.01}
ABSENT = HARD | {"happiness.vacation_days": 100} | to_ada("vacation")
BY_VOTE = HARD | {"patterns.selection.method": "council_vote"}
SHOCKED = CALM | {"shocks.enabled": True, "shocks.mean_gap_days": 1}
CROWDED = HARD | {"colony.population": 48, "colony.queues.utilisation": 0.5}

# key: (the run, the value)
FORESEEN = SHOCKED | {"model": 3}
REWARDED = CALM | {"model": 3} | doing(*[{"do": "praise", "councillor": "Ada"}] * 2)

CASES = {
    "council.enabled": (HARD, False),
    "council.mode": (CALM, "competitive"),
    "council.min_councillors": (CALM, 9),
    "council.max_councillors": (CALM, 4),
    "council.councillors": (CALM, founder()),
    "council.councillors[].id": (LONE, founder(id="first")),
    "council.councillors[].name": (LONE, founder(name="Adele")),
    "council.councillors[].specialization": (LONE, founder(specialization="design")),
    "council.councillors[].initial_performance": (LONE, founder(initial_performance=0.5)),
    "council.councillors[].initial_happiness": (LONE, founder(initial_happiness=30)),
    "council.aptitude.lowest": (CALM | {"council.aptitude.highest": 1}, 1),
    "council.aptitude.highest": (CALM | {"council.aptitude.lowest": 0}, 0),
    "council.aptitude.drift": (CALM, 1),
    "council.aptitude.pull": (CALM, 1),
    "council.aptitude.typical": (CALM | {"council.aptitude.pull": 0.5}, 0),
    "council.firing.conditions.performance_below": (CALM, 1),
    "council.firing.conditions.consecutive_failures": (FAILING, 1),
    "council.firing.conditions.happiness_below": (CALM, 100),
    "council.firing.conditions.prolonged_probation": (HIRING, 1),
    "council.firing.process.warning_first": (MISERABLE, False),
    "council.firing.process.warning_period_days": (MISERABLE, 1),
    "council.firing.process.require_replacement": (FIRING, False),
    "council.spawning.initial_status": (HIRING, "active"),
    "council.spawning.initial_happiness": (HIRING, 30),
    "council.spawning.triggers.below_minimum": (LONE, False),
    "council.spawning.triggers.workload_exceeded": (HARD, 0),
    "council.spawning.triggers.specialization_gap": (LONE, True),
    **{
        f"council.spawning.initial_performance.{score}": (HIRING, 0.1)
        for score in ("quality_score", "speed_score", "feedback_score", "success_rate")
    },
    "council.probation.duration_days": (GRADUATING, 20),
    "council.probation.required_tasks": (GRADUATING, 20),
    "council.probation.minimum_performance": (FLUNKING, 0),
    "council.probation.graduation_threshold": (GRADUATING, 1),
    "council.probation.base_weight": (HIRING, 0.1),
    "council.probation.graduation.success.happiness_bonus": (GRADUATING, -30),
    "council.probation.graduation.success.full_vote_weight": (GRADUATING, False),
    "council.probation.graduation.failure.action": (FLUNKING, "extend"),
    "council.probation.graduation.failure.no_warning": (FLUNKING, False),
    "council.dynamic_weights.enabled": (DYNAMIC, False),
    "council.dynamic_weights.adjustment_period": (DYNAMIC, "daily"),
    "council.dynamic_weights.rules": (DYNAMIC, []),
    "council.dynamic_weights.rules[].condition": (DYNAMIC, rule(condition="happiness < 0")),
    "council.dynamic_weights.rules[].adjustment": (DYNAMIC, rule(adjustment="cap at 0.1")),
    "council.competitive.num_sets": (ARENA, 5),
    "council.competitive.rounds_before_evaluation": (ARENA, 1),
    "council.competitive.num_to_terminate": (CULLING, 1),
    "council.competitive.supervisor_templates": (ARENA, ["tester"]),
    "council.competitive.employee_templates": (ARENA, ["designer"]),
    **{f"specializations.{field}.required_count": (CALM, 4) for field in FIELDS},
    "voting.quorum_percentage": (ABSENT, 1),
    "voting.weights.base": (CALM, 5),
    "voting.weights.performance.min_coefficient": (CALM, 5),
    "voting.weights.performance.max_coefficient": (CALM, 0.6),
    "voting.weights.performance.scaling_factor": (CALM, 5),
    "voting.weights.happiness.min_modifier": (CALM, 5),
    "voting.weights.happiness.max_modifier": (CALM, 0.8),
    "voting.weights.happiness.scaling_factor": (CALM, 5),
    **{
        f"voting.weights.specialization.{work.field}": (CALM | shock(3, 9, work.value), 9)
        for work in WORK_TYPES
    },
    "happiness.initial_value": (CALM, 30),
    "happiness.min_value": (CALM, 90),
    "happiness.max_value": (CALM, 30),
    "happiness.streak_tasks": (PASSING, 1),
    "happiness.tasks_before_break": (HARD, 0),
    "happiness.vacation_days": (CALM | to_ada("vacation"), 1),
    "happiness.vacation_happiness": (CALM | to_ada("vacation"), 100),
    "happiness.events.task_success": (PASSING, -50),
    "happiness.events.bonus_received": (EXCELLENT, -50),
    "happiness.events.praise": (CALM | to_ada("praise"), -50),
    "happiness.events.vote_won": (DIVIDED, -50),
    "happiness.events.new_colleague": (HIRING, -50),
    "happiness.events.vacation": (CALM | to_ada("vacation"), 100),
    "happiness.events.promotion": (EXCELLENT, -50),
    "happiness.events.streak_bonus": (PASSING | {"happiness.streak_tasks": 1}, -50),
    "happiness.events.task_failure": (FAILING, 50),
    "happiness.events.criticism": (POOR, 50),
    "happiness.events.overworked": (HARD | {"happiness.tasks_before_break": 0}, 50),
    "happiness.events.vote_ignored": (DIVIDED, 50),
    "happiness.events.colleague_fired": (FIRING, 50),
    "happiness.events.deadline_missed": (HARD | {"tasks.deadline_hours": 0.1}, 50),
    "happiness.events.bug_in_production": (CLUMSY, 50),
    "happiness.decay.enabled": (CALM, False),
    "happiness.decay.rate": (CALM, 0.5),
    "happiness.decay.min_threshold": (CALM, 90),
    "happiness.decay.recovery_rate": (LOW, 0.9),
    **{
        f"happiness.effects.quality_modifiers.{band}": (mood(int(band.partition("-")[2])), 0.1)
        for band in ("0-20", "21-40", "41-60", "61-80", "81-100")
    },
    "happiness.effects.burnout.threshold": (HARD, 100),
    "happiness.effects.burnout.effects": (BURNT_OUT, []),
    "happiness.effects.leave_risk.threshold": (MISERABLE, 50),
    "happiness.effects.leave_risk.probability": (QUITTING, 1),
    **{
        f"performance.metrics.{metric}.{key}": (HARD, 0.9)
        for metric in ("quality", "speed", "feedback")
        for key in ("weight", "decay")
    },
    "performance.metrics.success_rate.weight": (HARD, 0.9),
    "performance.metrics.success_rate.window": (HARD, 1),
    "performance.metrics.success_rate.threshold": (EXCELLENT, 1),
    "performance.thresholds.excellent": (EXCELLENT, 1),
    "performance.thresholds.good": (POOR, 1),
    "performance.thresholds.warning": (POOR, 0),
    "performance.thresholds.critical": (CRITICAL, 0),
    "performance.actions.excellent": (EXCELLENT, []),
    "performance.actions.warning": (POOR, []),
    "performance.actions.critical": (CRITICAL, []),
    "monitoring.alerts": (CALM, alert()),
    "monitoring.alerts[].name": (ALERTED, alert(name="ever")),
    "monitoring.alerts[].condition": (ALERTED, alert(condition="day < 0")),
    "monitoring.alerts[].action": (ALERTED, alert(action="investigate")),
    "councils": (HARD, {"wet": {"specializations": ["coding"]}}),
    "councils.NAME.min_councillors": (CALM | CHAMBERS, 5),
    "councils.NAME.specializations": (HARD | CHAMBERS, ["design"]),
    "councils.NAME.voting.quorum_percentage": (
        ABSENT | CHAMBERS | doing({"do": "vacation", "councillor": "Bob"}),
        1,
    ),
    "coordination.joint_votes.enabled": (JOINT, False),
    "coordination.joint_votes.requires": (
        JOINT
        | {
            "councils.dry.specializations": ["design", "review", "architecture"],
            "councils.suits.specializations": ["testing"],
            "colony.shares.suit_inspection": 0.01,
        },
        ["suits"],
    ),
    "patterns.selection.method": (HARD, "council_vote"),
    "patterns.selection.options": (BY_VOTE, ["hierarchical"]),
    "patterns.selection.fallback_on_tie": (HARD, "hierarchical"),
    "colony.population": (CALM, 48),
    "colony.reserve": (CALM, 0.5),
    "colony.crew_size": (CALM, 2),
    **{f"colony.shares.{work}": (CALM, 1) for work in WORK_NAMES},
    "colony.needs.hunger_ticks": (CALM, 500_000),
    "colony.needs.meal_at": (CALM, 1.2),
    "colony.needs.thirst_ticks": (CALM, 500_000),
    "colony.needs.drink_at": (CALM, 0.2),
    "colony.needs.waking_ticks": (CALM, 30_000),
    "colony.needs.rest_at": (CALM, 0.3),
    "colony.needs.sleep_ticks": (CALM, 5_000),
    "colony.needs.stress_relief": (HARD, 1),
    "colony.needs.belief_rate": (CALM, 1),
    "colony.work.stint_ticks": (CALM, 60_000),
    "colony.work.demand": (CALM, 3),
    "colony.work.demand_noise": (CALM, 1),
    "colony.work.backlog_expiry": (HARD, 0.99),
    "colony.work.base_strain": (CALM, 1),
    "colony.work.backlog_strain": (HARD, 0),
    "colony.work.strain_scale": (HARD, 100),
    "colony.work.strain_stress": (HARD, 1),
    "colony.work.stress_penalty": (HARD, 1),
    "colony.work.morale_bonus": (HARD, 1),
    "colony.work.proficiency_bonus": (HARD, 1),
    "colony.work.proficiency_stints": (HARD, 100_000),
    "colony.queues.utilisation": (CALM, 1),
    "colony.queues.slowdown": (HARD, 10),
    "colony.queues.slowdown_scale": (HARD, 100),
    "colony.queues.tolerance": (CROWDED, 100),
    "colony.shortages.buffer_days": (HARD, 100),
    "colony.shortages.ration_cut": (HARD, 0.9),
    "colony.shortages.poor_sleep": (HARD, 0),
    "colony.shortages.discomfort_stress": (HARD, 1),
    "colony.shortages.crisis_stress": (
        CALM
        | {
            "colony.needs.hunger_ticks": 10_000,
            "colony.needs.meal_at": 1.2,
            "colony.needs.thirst_ticks": 10_000,
        },
        1,
    ),
    "colony.shortages.supply_failures": (HARD, 1),
    "colony.shortages.base_incidents": (CALM, 1),
    "colony.shortages.stress_incidents": (HARD | {"colony.work.strain_stress": 1}, 1),
    "colony.shortages.wear_incidents": (HARD, 1),
    "colony.shortages.hazard_incidents": (HARD, 1),
    "reports.interval_ticks": (CALM, 30_000),
    "reports.min_ticks_in_post": (HARD | {"colony.crew_size": 2}, 1_000_000),
    "reports.crisis_hunger": (CALM, 0),
    "reports.crisis_hydration": (CALM, 1),
    "reports.flag_above": (HARD, 1),
    "reports.horizon_ticks": (HARD, 5_000),
    "reports.shading": (HARD, 1),
    "shocks.enabled": (CALM, True),
    "shocks.mean_gap_days": (SHOCKED, 100),
    "shocks.min_load": (SHOCKED | {"shocks.max_load": 10}, 10),
    "shocks.max_load": (SHOCKED, 10),
    "shocks.min_days": (SHOCKED | {"shocks.max_days": 365}, 365),
    "shocks.max_days": (SHOCKED, 365),
    "shocks.opening_load": (SHOCKED, 10),
    "shocks.opening_days": (SHOCKED, 365),
    "staffing.use_reports": (HARD, False),
    "staffing.bump_above": (HARD | {"staffing.direct_trigger_days": 100}, 1),
    "staffing.workers_per_crew": (HARD, 5),
    "staffing.calm_days": (RELIEVED | {"policy": "rulebook"}, 1),
    "staffing.direct_smoothing_days": (HARD | {"staffing.use_reports": False}, 365),
    "staffing.direct_trigger_days": (HARD | {"staffing.use_reports": False}, 100),
    "staffing.donor_floor": (SHORT, 1),
    "staffing.reading_noise": (HARD, 10),
    "tasks.step_hours": (HARD, 48),
    "tasks.deadline_hours": (HARD, 0.1),
    "tasks.review_days": (HARD, 30),
    "tasks.pass_mark": (PASSING, 1),
    "tasks.base_refusal": (SHORT | {"tasks.base_refusal": 1}, 0),
    "tasks.strain_refusal": (SHORT | {"tasks.base_refusal": 0}, 10),
    "tasks.hand_down": (HARD, 1),
    "tasks.rethink": (SHORT, 0),
    "tasks.handover_cost": (CLUMSY, 100),
    "system_caps.max_loops_per_task": (HARD, 0),
    "system_caps.max_delegation_depth": (HARD | {"tasks.hand_down": 1}, 0),
    "system_caps.max_reflections": (SHORT, 0),
    "history.records": (CALM, 10),
    "model": (CALM, 1),
    "policy": (HARD, "none"),
    "rule": (DIVIDED, "borda"),
    "seats": (HARD, {"Ada": "none"}),
    "colony.shortages.want_stress": (HARD, 1),
    "colony.shortages.want_morale": (HARD, 1),
    "reports.liars": (CALM, 1),
    "reports.counting_error": (CALM, 1),
    "staffing.rulebook_floor": (SHORT | {"policy": "rulebook"}, 1),
    "staffing.ballots": (HARD, 1),
    "staffing.move_price": (HARD, 2),
    "staffing.cooling_days": (SHOCKED, 30),
    "estimates.persistence": (CALM, 0),
    "estimates.error": (CALM | {"model": 3}, 5),
    "colony.queues.built_for": (CALM, 0),
    "shocks.signs_days": (FORESEEN, 0),
    "forecasts.notice": (FORESEEN | {"council.aptitude": {"lowest": 0, "highest": 0}}, 1),
    "forecasts.false_alarms": (FORESEEN, 100),
    "forecasts.weight_power": (FORESEEN, 0),
    "rewards.wear": (REWARDED, 0),
    "rewards.memory_days": (REWARDED, 0),
    "estimates.lean": (CALM, 1),
    "estimates.zero_mark_at": (SHOCKED, 0.01),
    "tasks.runaway": (CLUMSY, 1),
    "tasks.coming_round": (CLUMSY | {"tasks.runaway": 1}, 1),
    "tasks.standing_by": (CLUMSY | {"tasks.runaway": 1, "colony.population": 96}, 10),
    "audits.enabled": (LIED_TO, False),
    "audits.conflict_above": (LIED_TO, 2),
    "audits.rest_days": (LIED_TO | {"reports.liars": 0, "audits.conflict_above": 0}, 0),
    "audits.crew_hours": (LIED_TO, 240),
    "audits.handover_hours": (CAREFUL | doing({"do": "dismiss", "crew": "Water 1"}), 240),
    "audits.checks_per_day": (CAREFUL, 0),
    "audits.council_checks": (CAREFUL, 0),
    "reports.lone_lie": (CAREFUL | {"audits.enabled": False}, 0),
    "reports.backed_lie": (CAREFUL | {"audits.enabled": False}, 0),
    "reports.lie_low_days": (CAREFUL, 100),
    "inspections.hours": (INSPECTED, 100),
    "inspections.finds": (SPOILT | {"inspections.finds": 1}, 0),
    "inspections.accuses": (INSPECTED | {"inspections.accuses": 0}, 1),
    "contagion.gap_days": (HANDED_ON, 0.5),
    "contagion.calm_gap_days": (CALM | {"model": 3}, 0.5),
    "contagion.harmful": (HANDED_ON, 0),
    "contagion.wide": (HANDED_ON | {"contagion.wide": 0}, 1),
    "contagion.rework_hours": (HANDED_ON, 1),
    "contagion.wide_hand_ons": (HANDED_ON | {"contagion.wide": 1}, 0),
    "contagion.news_hours": (HANDED_ON, 1),
    "contagion.habit_days": (HANDED_ON, 0.1),
    "contagion.lockdown_forget_hours": (HANDED_ON | doing({"do": "lockdown"}), 1000),
    "contagion.quarantine_delay_hours": (QUARANTINED, 100),
    "contagion.quarantine_leak": (QUARANTINED, 0),
    "contagion.enabled": (CALM, True),
    "contagion.within_days": (SPREADING, 100),
    "contagion.spoilage": (SPREADING, 1),
    "contagion.hand_ons": (SPREADING, 0),
    "contagion.uptake": (SPREADING, 0),
    "contagion.days_to_cross": (SPREADING | {"colony.crew_size": 2}, 0),
    "contagion.forget_hours": (QUARANTINED, 1),
    "surge.delegations": (SPREADING, 0),
    "surge.window_hours": (SPREADING, 2400),
}
