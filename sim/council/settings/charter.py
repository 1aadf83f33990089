"""All the settings that a council needs."""

import attrs

from sim.core.errors import quote, suggest
from sim.core.schema import SettingError, setting
from sim.council.settings.happiness import HappinessSettings
from sim.council.settings.performance import PerformanceSettings
from sim.council.settings.rules import MonitoringSettings
from sim.council.settings.tenure import CouncilSettings
from sim.council.settings.voting import (
    ChamberSettings,
    Coordination,
    PatternSettings,
    Specialization,
    VotingSettings,
)

ONLY_CHAMBER = "council"
"""The name of the council when there are not several."""
MOST_FIELDS = 200


@attrs.frozen
class Charter:
    council: CouncilSettings = CouncilSettings()
    specializations: dict[str, Specialization] = setting(
        {
            "coding": Specialization(2),
            "design": Specialization(1),
            "testing": Specialization(1),
            "review": Specialization(1),
            "architecture": Specialization(1),
        },
        "The fields that councillors may have.",
    )
    voting: VotingSettings = VotingSettings()
    happiness: HappinessSettings = HappinessSettings()
    performance: PerformanceSettings = PerformanceSettings()
    monitoring: MonitoringSettings = MonitoringSettings()
    councils: dict[str, ChamberSettings] = setting({}, "Several councils, by name. None means one.")
    coordination: Coordination = Coordination()
    patterns: PatternSettings = PatternSettings()

    def __attrs_post_init__(self) -> None:
        fields = self.fields
        if len(fields) > MOST_FIELDS:
            key = "councils" if self.councils else "specializations"
            raise SettingError(key, f"bring the fields to over {MOST_FIELDS}. Remove some.")
        for number, founder in enumerate(self.council.councillors, 1):
            if founder.specialization and founder.specialization not in fields:
                raise SettingError(
                    f"council.councillors[{number}].specialization",
                    f"{quote(founder.specialization)} is not under `specializations`. "
                    + suggest(founder.specialization, fields),
                )
        for field in self.voting.weights.specialization:
            if field not in fields:
                raise SettingError(
                    f"voting.weights.specialization.{field}",
                    f"is not under `specializations`. {suggest(field, fields)}",
                )
        if not fields:
            raise SettingError("specializations", "is empty. Name at least one.")
        if self.councils:
            self._check_chambers()
        for name in self.coordination.joint_votes.requires:
            if name not in self.councils:
                raise SettingError(
                    "coordination.joint_votes.requires",
                    f"names {quote(name)}, which is not under `councils`. "
                    + suggest(name, self.councils),
                )

    @property
    def fields(self) -> list[str]:
        """Every specialization, those that only a council names included."""
        named = (field for chamber in self.councils.values() for field in chamber.specializations)
        return list(dict.fromkeys((*self.specializations, *named)))

    def required_in(self, field: str) -> int:
        """How many councillors of that specialization the council wants."""
        return self.specializations.get(field, Specialization()).required_count

    def chamber_of(self, field: str) -> str:
        """The council that a field belongs to. What no council names goes to the first."""
        for name, chamber in self.councils.items():
            if field in chamber.specializations:
                return name
        return next(iter(self.councils), ONLY_CHAMBER)

    def quorum_of(self, chamber: str) -> float:
        own = self.councils[chamber].voting.quorum_percentage if chamber in self.councils else None
        return self.voting.quorum_percentage if own is None else own

    def _check_chambers(self) -> None:
        if self.council.mode == "competitive":
            raise SettingError(
                "councils", "needs council.mode = 'standard'. Remove one of the two."
            )
        for name, chamber in self.councils.items():
            if not chamber.specializations:
                raise SettingError(f"councils.{name}.specializations", "is empty. Name a field.")
            for field in chamber.specializations:
                if (first := self.chamber_of(field)) != name:
                    raise SettingError(
                        f"councils.{name}.specializations",
                        f"names {quote(field)}, as councils.{first} does. Keep it in one.",
                    )
        least = sum(chamber.min_councillors for chamber in self.councils.values())
        if least > self.council.max_councillors:
            raise SettingError(
                "councils",
                f"have min_councillors that add up to {least}, above council.max_councillors "
                f"({self.council.max_councillors}). Raise that.",
            )
