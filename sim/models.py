"""The table of models: a row for each version of the world's rules, with its defaults and parts.

A stored run keeps its model, so a released row never changes. Any change that makes the same seed,
settings and journal give another run is a new row. Other code asks a row for a part, and never
compares its number.
"""

from collections.abc import Mapping

import attrs

from sim.colony.colony import Reporting
from sim.commands import Command
from sim.core.errors import InputError
from sim.governance import tasks
from sim.governance.judgement import steps
from sim.governance.model1 import ratification
from sim.governance.office import Procedure
from sim.governance.oversight import (
    checks,
    contagion,
    instructions,
    runaways,
    surge,
    surge_truths,
    suspicion,
)


@attrs.frozen(kw_only=True)
class Model:
    """One version of the world's rules."""

    number: int
    schema: int
    """The version of the snapshot's schema in which its worlds are stored and hashed."""
    defaults: Mapping[str, object]
    """By dotted key, where it differs from the default that a setting declares, the newest's."""
    reporting: Reporting
    procedure: Procedure
    estimates: bool
    """Whether staffing goes by estimates, which the user's own policy can make too."""
    forecasts: bool = False
    """Whether shocks come with signs, and are known only through forecasts and reports."""
    audits: bool
    """Whether supervisors can lie, and be audited for it."""
    totals: tuple[str, ...] = ()
    """What its summary counts, besides the totals that every model has."""

    def has(self, since: int) -> bool:
        """Whether it has a setting or a command that came with model `since`."""
        return since <= self.number

    def check_command(self, command: Command) -> None:
        """Raise `InputError` if the command came with a later model."""
        if not self.has(command.since):
            raise InputError(
                f"Model {self.number} has no command {command.do}. "
                f"Start a run under model {command.since}."
            )


_BEFORE_MODEL_3 = {
    "shocks.mean_gap_days": 15.0,
    "shocks.min_load": 1.35,
    "shocks.max_load": 1.8,
    "shocks.min_days": 5.0,
    "shocks.max_days": 15.0,
    "shocks.opening_load": 1.8,
    "shocks.opening_days": 10.0,
    "staffing.cooling_days": 3.0,
    "estimates.lean": 0.08,
    "audits.conflict_above": 0.3,
    "contagion.within_days": 8.0,
    "contagion.spoilage": 0.5,
    "contagion.hand_ons": 6.0,
    "contagion.uptake": 0.35,
    "contagion.days_to_cross": 3.0,
    "contagion.forget_hours": 24,
    # Shared rules read these later settings. So set, they do what they did before.
    "colony.queues.built_for": 0,
    "shocks.signs_days": 0.0,
    "estimates.error": 1.5,
    "rewards.wear": 0.0,
    "audits.handover_hours": 0.0,
    "contagion.quarantine_delay_hours": 0.0,
}

_ROWS = (
    Model(
        number=1,
        schema=1,
        defaults={
            "staffing.donor_floor": 0.85,
            # Shared rules read these later settings. At 0 they do nothing.
            "staffing.rulebook_floor": 0.0,
            "colony.shortages.want_stress": 0.0,
            "colony.shortages.want_morale": 0.0,
            "tasks.runaway": 0.0,
            **_BEFORE_MODEL_3,
        },
        reporting=Reporting(workload=False, staggered=False),
        procedure=Procedure(
            decide_staffing=ratification.ratify_rulebook,
            after_meeting=ratification.issue_inspections,
            restores_founding_staff=True,
        ),
        estimates=False,
        audits=False,
    ),
    Model(
        number=2,
        schema=2,
        defaults=_BEFORE_MODEL_3,
        reporting=Reporting(workload=True, staggered=True),
        procedure=Procedure(
            decide_staffing=steps.open_meeting,
            after_meeting=suspicion.audit_conflicts,
            hourly=(runaways.lose_an_hour, contagion.pass_hour, surge.check_for_calm),
            after_delegation=(surge.count_delegation,),
            start_instruction=contagion.start,
        ),
        estimates=True,
        audits=True,
        totals=("votes_swung", "audits", "dismissed", "dismissed_liars"),
    ),
    Model(
        number=3,
        schema=3,
        defaults={},
        reporting=Reporting(workload=True, staggered=True, careful_liars=True),
        procedure=Procedure(
            decide_staffing=steps.open_meeting_with_forecasts,
            after_meeting=suspicion.audit_conflicts,
            hourly=(
                runaways.lose_an_hour,
                tasks.drop_long_halted,
                instructions.pass_hour,
                checks.conclude_inspections,
                surge_truths.check_for_calm,
            ),
            after_delegation=(surge_truths.count_delegation,),
            whole_motions=True,
            marks_skill=True,
            rations_checks=True,
            start_instruction=instructions.start,
            hours_to_forget=instructions.hours_to_forget,
        ),
        estimates=True,
        forecasts=True,
        audits=True,
        totals=(
            *("votes_swung", "audits", "dismissed", "dismissed_liars"),
            *("surges", "surges_harmless", "inspections", "forecasts"),
        ),
    ),
)
MODELS = {model.number: model for model in _ROWS}
NEWEST_MODEL = max(MODELS)
"""Whatever names no model runs under this one."""
