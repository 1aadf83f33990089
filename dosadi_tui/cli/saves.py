"""`dosadi saves`: what there is to load."""

import json

import attrs

from dosadi_tui.cli import options
from dosadi_tui.cli.output import tell, warn
from dosadi_tui.cli.tables import print_table


def command(saves: options.Saves = None, as_json: options.Json = False) -> None:
    """List the saves and autosaves, the newest first."""
    from sim.storage.folders import newest_first, saves_folder

    folder = saves_folder(saves)
    found = list(newest_first(folder))
    if as_json:
        listed = [
            {"name": info.name, "path": str(info.path), "problem": info.problem}
            | (attrs.asdict(info.heading) if info.heading else {})
            for info in found
        ]
        print(json.dumps(listed, indent=2))
        return
    if not found:
        tell(f"There are no saves in {folder}.")
        return
    rows = [["Name", "Day", "Seed", "Population", "Age", ""]]
    for info in found:
        if head := info.heading:
            figures = [str(head.day), str(head.seed), str(head.population)]
            rows.append([info.name, *figures, info.age(), "lockdown" * head.lockdown])
        else:
            rows.append([info.name, "-", "-", "-", info.age(), "damaged"])
    print_table(rows, "<>>>><")
    warn(info.problem for info in found if info.problem)
