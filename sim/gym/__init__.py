"""Dosadi's roles as Gymnasium environments. Importing this registers them."""

from sim.core.extras import missing_extra

try:
    import gymnasium
except ImportError:
    raise ImportError(str(missing_extra("sim.gym", "gym"))) from None

from sim.gym.overseer import OverseerAction, OverseerEnv
from sim.gym.staffing import StaffingEnv

__all__ = ["OverseerAction", "OverseerEnv", "StaffingEnv"]

gymnasium.register("Dosadi/Staffing-v0", "sim.gym:StaffingEnv")
gymnasium.register("Dosadi/Overseer-v0", "sim.gym:OverseerEnv")
