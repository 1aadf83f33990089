"""`dosadi verify`: does a save's journal really lead to its state?"""

from dosadi_tui.cli import options
from dosadi_tui.cli.progress import progress_bar
from sim.core.clock import TICKS_PER_DAY, when
from sim.core.errors import DosadiError


def command(save: options.Save, saves: options.Saves = None) -> None:
    """Replay a save from its seed and journal, and compare digests."""
    from sim.live.replay import verify
    from sim.storage.folders import saves_folder
    from sim.storage.opening import locate
    from sim.storage.savefile import read_save

    path = locate(save, saves_folder(saves))
    capture = read_save(path)
    with progress_bar("Replaying", capture.tick / TICKS_PER_DAY, "days") as show:
        verdict = verify(capture, lambda tick: show(tick / TICKS_PER_DAY))
    if not verdict.matches:
        raise DosadiError(
            f"{path} does not match its replay to {when(capture.tick)}: it records the digest "
            f"{verdict.recorded}, and the replay gives {verdict.replayed}."
        )
    print(f"Verified: the replay to {when(capture.tick)} matches the digest {verdict.recorded}")
