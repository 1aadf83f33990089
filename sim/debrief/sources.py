"""The run that is debriefed: from a save, an export, or a worker that holds it."""

from pathlib import Path

import attrs

from sim.core.errors import InputError
from sim.journal import merged
from sim.lab.export import SCENARIO, SUMMARY, exported_end, exported_scenario
from sim.models import NEWEST_MODEL
from sim.settings.documents import parse_toml
from sim.settings.scenario import Scenario, ScenarioLayer, new_scenario
from sim.simulation import Simulation
from sim.storage.opening import capture_at
from sim.storage.places import present


@attrs.frozen
class PlayedRun:
    """All that a debrief knows of a run. It shares nothing with the run itself."""

    scenario: Scenario
    """Its timeline has the journal written into it."""
    tick: int
    going: bool = False
    """Whether somebody may still act on it, and so must not learn what is still open."""
    truth_revealed: bool = False
    rewound: bool = False
    digest: str = ""
    """What a replay must arrive at, if that is known."""

    @classmethod
    def of(cls, run: Simulation, going: bool = False, digest: str = "") -> "PlayedRun":
        """Up to its present. A future that it was rewound from plays no part."""
        entries = merged(run.scenario.timeline, run.journal[: run.applied])
        scenario = attrs.evolve(run.scenario, timeline=tuple(entries), answers=run.answers.recorded)
        return cls(scenario, run.tick, going, run.truth_revealed, run.rewound, digest)

    @classmethod
    def read(cls, path: Path) -> "PlayedRun":
        """From a save or an export's folder, or `InputError`."""
        if path.is_dir():
            if present(path, [SCENARIO, SUMMARY]) != [SCENARIO, SUMMARY]:
                raise InputError(f"{path} holds no export. Name the --out of a run, or a save.")
            tick, digest = exported_end(path)
            return cls(exported_scenario(path), tick, digest=digest)
        advice = "Debrief the save that this writes: dosadi run {name} --save FILE"
        run = Simulation(capture := capture_at(path, advice))
        unfinished = run.tick < (run.ends_at or 0)
        return cls.of(run, unfinished and run.world.office.state.oversight.surging, capture.digest)

    @classmethod
    def from_text(
        cls, scenario: str, tick: int, going: bool, truth_revealed: bool, rewound: bool
    ) -> "PlayedRun":
        """From what a live run's worker has sent."""
        layer = ScenarioLayer.of("The live run", parse_toml(scenario, "The live run"))
        return cls(new_scenario([layer], NEWEST_MODEL), tick, going, truth_revealed, rewound)
