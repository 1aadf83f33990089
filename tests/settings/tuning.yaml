# Each document is a config file of its own. Its first line names it for the tests.
--- # founders
council:
  enabled: true
  min_councillors: 3
  max_councillors: 10
  councillors:
    - {id: ada_001, name: "Ada", specialization: coding, initial_performance: 0.8, initial_happiness: 70}
    - {id: bob_002, name: "Bob", specialization: design, initial_performance: 0.75, initial_happiness: 70}
    - {id: charlie_003, name: "Charlie", specialization: testing, initial_performance: 0.82, initial_happiness: 70}
--- # fields
specializations:
  coding: {description: "Pumps and heat", weight_bonus: 1.3, required_count: 2, task_types: [pumps, heat]}
  design: {description: "Meals", weight_bonus: 1.2, required_count: 1, task_types: [meals]}
  testing: {description: "Seals", weight_bonus: 1.1, required_count: 1, task_types: [seals]}
  review: {description: "Stock", weight_bonus: 1.2, required_count: 1, task_types: [stock]}
  architecture: {description: "Maps", weight_bonus: 1.4, required_count: 1, task_types: [maps]}
--- # weights
voting:
  weights:
    base: 1.0
    performance: {min_coefficient: 0.5, max_coefficient: 2.0, scaling_factor: 1.5}
    happiness: {min_modifier: 0.8, max_modifier: 1.2, scaling_factor: 0.4}
    specialization: {coding: 1.3, design: 1.2, testing: 1.1, review: 1.2, architecture: 1.4}
--- # high-stakes
voting:
  weights: {performance: {scaling_factor: 2.0}, specialization: {coding: 1.5}}
--- # collaborative
voting:
  weights:
    performance: {min_coefficient: 0.7, scaling_factor: 1.0}
    happiness: {scaling_factor: 0.6}
--- # events
happiness:
  initial_value: 70
  min_value: 0
  max_value: 100
  events: {
    task_success: 5, bonus_received: 15, praise: 8, vote_won: 3, new_colleague: 2, vacation: 20,
    promotion: 25, streak_bonus: 10, task_failure: -8, criticism: -10, overworked: -12,
    vote_ignored: -5, colleague_fired: -8, deadline_missed: -15, bug_in_production: -20,
  }
  decay: {enabled: true, rate: 0.02, min_threshold: 50}
--- # effects
happiness:
  effects:
    quality_modifiers: {0-20: 0.7, 21-40: 0.85, 41-60: 0.95, 61-80: 1.0, 81-100: 1.1}
    burnout: {threshold: 25, effects: [reduced_output, increased_errors, slower_response]}
    leave_risk: {threshold: 15, probability: 0.1}
--- # metrics
performance:
  metrics:
    quality: {weight: 0.4, sources: [reviews], decay: 0.1}
    speed: {weight: 0.2, sources: [clock], baseline_ms: 30000}
    feedback: {weight: 0.2, sources: [crews], scale: 1-5}
    success_rate: {weight: 0.2, window: 20, threshold: 0.8}
--- # thresholds
performance:
  thresholds: {excellent: 0.9, good: 0.7, warning: 0.5, critical: 0.4}
  actions:
    excellent: [bonus_eligible, promotion_eligible, increased_responsibility]
    warning: [performance_review, reduced_task_complexity, mentorship_assigned]
    critical: [final_warning, probation_period, fire_consideration]
--- # firing
council:
  firing:
    conditions: [performance_below: 0.4, consecutive_failures: 5, happiness_below: 20, prolonged_probation: 30]
    process: {warning_first: true, warning_period_days: 7, require_replacement: true, morale_impact: -8}
--- # spawning
council:
  spawning:
    triggers: [below_minimum: true, workload_exceeded: 0.9, specialization_gap: true]
    initial_status: probation
    probation_period_days: 14
    probation_tasks: 10
    initial_performance: {quality_score: 0.7, speed_score: 0.7, feedback_score: 0.7, success_rate: 0.7}
    initial_happiness: 80
--- # probation
council:
  probation:
    duration_days: 14
    required_tasks: 10
    minimum_performance: 0.6
    graduation_threshold: 0.7
    graduation:
      success: {happiness_bonus: 15, full_vote_weight: true}
      failure: {action: fire, no_warning: true}
--- # high-performance
council:
  firing: {conditions: {performance_below: 0.6, consecutive_failures: 3}}
  voting: {weights: {performance: {scaling_factor: 2.0}}}
  happiness: {effects: {quality_modifiers: {0-20: 0.85}}}
--- # stable
council:
  firing:
    conditions: {performance_below: 0.3, consecutive_failures: 10}
    process: {warning_period_days: 14}
  happiness:
    events: {praise: 12, bonus_received: 20}
    effects: {quality_modifiers: {0-20: 0.6}}
--- # specialist
council:
  voting: {weights: {specialization: {coding: 1.8, architecture: 2.0, testing: 1.5}}}
  specializations: {coding: {required_count: 3}, architecture: {required_count: 2}}
--- # democratic
council:
  voting:
    weights:
      base: 1.0
      performance: {min_coefficient: 0.9, max_coefficient: 1.1}
      happiness: {min_modifier: 0.95, max_modifier: 1.05}
      specialization: {coding: 1.0, design: 1.0, testing: 1.0}
--- # alerts
monitoring:
  alerts:
    - {name: low_council_morale, condition: avg_happiness < 50, action: notify_admin}
    - {name: mass_firing_risk, condition: councillors_below_threshold > 2, action: pause_evaluations}
    - {name: vote_weight_imbalance, condition: max_weight / min_weight > 5, action: rebalance_consideration}
    - {name: performance_decline, condition: avg_performance_change < -0.1, action: investigate}
--- # councils
councils:
  engineering:
    min_councillors: 5
    specializations: [coding, testing, architecture]
    voting: {quorum_percentage: 0.6}
  design:
    min_councillors: 3
    specializations: [ui_design, ux_research]
    voting: {quorum_percentage: 0.5}
coordination:
  joint_votes: {enabled: true, requires: [engineering, design], for_task_types: [habitats]}
--- # dynamic
council:
  dynamic_weights:
    enabled: true
    adjustment_period: weekly
    rules:
      - {condition: "specialization_ratio < 0.2", adjustment: "+0.2 to underrepresented"}
      - {condition: "vote_weight > 3.0", adjustment: "cap at 3.0"}
--- # patterns
patterns:
  selection:
    method: council_vote
    options: [sequential, hierarchical, auto_select]
    fallback_on_tie: auto_select
