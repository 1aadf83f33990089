"""What lay behind each surge. It is kept for afterwards, and no role is shown any of it."""

from sim.colony.work_types import WorkType
from sim.governance.office import Office
from sim.governance.oversight import surge
from sim.governance.oversight.state import SurgeTruth

SURGES_KEPT = 200


def count_delegation(office: Office, work: WorkType) -> None:
    """Feed the surge alert, and note which instructions have a part in the surge."""
    state = office.state.oversight
    was_surging = state.surging
    surge.count_delegation(office, work)
    if not state.surging:
        return
    if not was_surging:
        state.surge_truths = [*state.surge_truths, SurgeTruth(office.last_logged)][-SURGES_KEPT:]
    truth, cutoff = state.surge_truths[-1], office.recorder.tick - surge.window_ticks(office)
    for instruction in state.instructions:
        handed = instruction.handed_at is not None and instruction.handed_at > cutoff
        if not handed or instruction.number in truth.instructions:
            continue
        truth.instructions = [*truth.instructions, instruction.number][-SURGES_KEPT:]
        instruction.link(truth.record)
        if truth.origin is None or instruction.harmful > truth.harmful:
            truth.harmful, truth.wide = instruction.harmful, instruction.wide
            truth.origin = instruction.chain[0]
            state.surges_harmful += instruction.harmful


def check_for_calm(office: Office) -> None:
    """End the surge if it has died down, and note when."""
    state = office.state.oversight
    if state.surging:
        surge.check_for_calm(office)
        state.surge_truths[-1].ended = None if state.surging else office.recorder.tick
