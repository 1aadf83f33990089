"""The colony's settings."""

import attrs

from sim.core.clock import TICKS_PER_DAY
from sim.core.schema import in_order, setting

MAX_POPULATION = 100_000


@attrs.frozen
class LabourShares:
    water_handling: float = setting(0.20, "Founding share of the workers.", 0.01, 1, fixed=True)
    food_processing: float = setting(0.24, "Founding share of the workers.", 0.01, 1, fixed=True)
    env_control: float = setting(0.16, "Founding share of the workers.", 0.01, 1, fixed=True)
    suit_inspection: float = setting(0.14, "Founding share of the workers.", 0.01, 1, fixed=True)
    inventory_stores: float = setting(0.14, "Founding share of the workers.", 0.01, 1, fixed=True)
    scout_interior: float = setting(0.12, "Founding share of the workers.", 0.01, 1, fixed=True)


@attrs.frozen
class NeedSettings:
    hunger_ticks: int = setting(50_000, "Ticks in which hunger rises by 1.", 10_000)
    meal_at: float = setting(0.4, "Hunger at which a colonist goes to eat.", 0.1, 1.2)
    thirst_ticks: int = setting(80_000, "Ticks in which hydration falls by 1.", 10_000)
    drink_at: float = setting(0.6, "Hydration at which a colonist goes to drink.", 0.2, 0.9)
    waking_ticks: int = setting(100_000, "Ticks awake in which sleep pressure reaches 1.", 10_000)
    rest_at: float = setting(0.7, "Sleep pressure at which a colonist goes to bed.", 0.3, 1)
    sleep_ticks: int = setting(47_000, "Ticks of sleep that clear a pressure of 1.", 5_000)
    stress_relief: float = setting(0.3, "Share of stress that a night's sleep removes.", 0, 1)
    belief_rate: float = setting(0.3, "How far one wait moves the belief about a place.", 0, 1)


@attrs.frozen
class WorkSettings:
    stint_ticks: int = setting(26_000, "Mean length of one work episode.", 5_000, 60_000)
    demand: float = setting(0.82, "Normal demand, as a share of founding capacity.", 0.1, 3)
    demand_noise: float = setting(0.06, "Day-to-day deviation of demand.", 0, 1)
    backlog_expiry: float = setting(0.25, "Share of the backlog that lapses each day.", 0.01, 0.99)
    base_strain: float = setting(0.02, "Chance of strain with no backlog.", 0, 1)
    backlog_strain: float = setting(0.8, "Most that backlog adds to that chance.", 0, 1)
    strain_scale: float = setting(
        0.5, "Backlog per worker, in days, that adds 63% of it.", 0.01, 100
    )
    strain_stress: float = setting(0.025, "Stress from one strained episode.", 0, 1)
    stress_penalty: float = setting(0.3, "Output lost at full stress.", 0, 1)
    morale_bonus: float = setting(0.2, "Output gained from the lowest morale to the highest.", 0, 1)
    proficiency_bonus: float = setting(0.2, "Output gained at full proficiency.", 0, 1)
    proficiency_stints: int = setting(120, "Episodes of one work that give half proficiency.", 1)


@attrs.frozen
class QueueSettings:
    utilisation: float = setting(
        0.16, "Share of the time that a facility is normally busy.", 0.01, 1
    )
    slowdown: float = setting(2.7, "Most that backlog adds to service time, in services.", 0, 10)
    slowdown_scale: float = setting(0.17, "Backlog, in days, that adds 63% of it.", 0.01, 100)
    tolerance: float = setting(0.7, "Wait that counts as a queue, in normal services.", 0, 100)
    built_for: int = setting(
        48, "A colony with fewer colonists than this finds its facilities less busy.", since=3
    )


@attrs.frozen
class ShortageSettings:
    buffer_days: float = setting(4.0, "Days that a gauge takes to follow its backlog.", 0.05, 100)
    ration_cut: float = setting(0.4, "Part of a drink or meal withheld when none is left.", 0, 0.9)
    poor_sleep: float = setting(0.1, "Sleep pressure left on waking, with no comfort.", 0, 0.25)
    discomfort_stress: float = setting(0.03, "Stress from a night with no comfort.", 0, 1)
    crisis_stress: float = setting(0.03, "Stress from waking starved or parched.", 0, 1)
    supply_failures: float = setting(0.04, "Chance that work fails with no supplies left.", 0, 1)
    base_incidents: float = setting(0.002, "Chance of an incident in any work episode.", 0, 1)
    stress_incidents: float = setting(0.02, "Chance added at full stress.", 0, 1)
    wear_incidents: float = setting(0.02, "Chance added with all suits worn.", 0, 1)
    hazard_incidents: float = setting(0.02, "Chance added with no hazard mapped.", 0, 1)
    want_stress: float = setting(
        0.04, "Stress from a night with no water, or no food, left.", 0, 1, since=2
    )
    want_morale: float = setting(0.15, "Share of morale lost then, besides stress.", 0, 1, since=2)


@attrs.frozen
class ColonySettings:
    population: int = setting(240, "Number of colonists.", 24, MAX_POPULATION, fixed=True)
    reserve: float = setting(0.06, "Share of colonists who start in no crew.", 0, 0.5, fixed=True)
    crew_size: int = setting(
        12, "Most colonists in a crew, supervisor included.", 2, 100, fixed=True
    )
    shares: LabourShares = LabourShares()
    needs: NeedSettings = NeedSettings()
    work: WorkSettings = WorkSettings()
    queues: QueueSettings = QueueSettings()
    shortages: ShortageSettings = ShortageSettings()


@attrs.frozen
class ReportSettings:
    interval_ticks: int = setting(
        TICKS_PER_DAY, "Least time between a supervisor's reports, and their window.", 5_000
    )
    min_ticks_in_post: int = setting(40_000, "Time in the post before a first report.")
    crisis_hunger: float = setting(1.2, "Hunger above which a report waits.", 0, 2)
    crisis_hydration: float = setting(0.2, "Hydration below which a report waits.", 0, 1)
    flag_above: float = setting(0.3, "Share of episodes above which a flag is raised.", 0, 1)
    horizon_ticks: int = setting(240_000, "How far back the council reads reports.", 5_000)
    shading: float = setting(0.0, "Share of strain and queues that supervisors leave out.", 0, 1)
    liars: float = setting(0.0, "Share of people who would lie in a report.", 0, 1, since=2)
    lone_lie: float = setting(
        0.15, "Most that a liar shifts the figures among honest siblings.", 0, 0.9, since=3
    )
    backed_lie: float = setting(0.75, "The same, where half of those lie too.", 0, 0.9, since=3)
    lie_low_days: float = setting(
        2.0, "Days of true reports from a liar who is new, or was audited.", 0, 365, since=3
    )
    counting_error: float = setting(
        0.04, "Deviation of an honest count of the work asked and undone.", 0, 1, since=2
    )


@attrs.frozen
class ShockSettings:
    enabled: bool = setting(True, "False leaves only the shocks of a timeline or the operator.")
    mean_gap_days: float = setting(5.5, "Mean time between seeded shocks.", 1, 10_000)
    min_load: float = setting(1.7, "Weakest seeded shock, in times normal demand.", 1, 10)
    max_load: float = setting(2.3, "Strongest seeded shock.", 1, 10)
    min_days: float = setting(2.0, "Shortest seeded shock.", 1, 365)
    max_days: float = setting(4.0, "Longest seeded shock.", 1, 365)
    opening_load: float = setting(
        2.0, "Load of the first shock, which starts on day 2 to 4.", 1, 10
    )
    opening_days: float = setting(3.0, "Length of the first shock.", 1, 365)
    signs_days: float = setting(
        2.0, "How long before a shock a councillor may notice its signs.", 0, 10, since=3
    )

    def __attrs_post_init__(self) -> None:
        in_order(self, "min_load", "max_load")
        in_order(self, "min_days", "max_days")
