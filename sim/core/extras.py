"""What to tell a user who lacks an optional extra."""

import shlex
import sys
from pathlib import Path

from sim.core.errors import DosadiError


def missing_extra(feature: str, extra: str) -> DosadiError:
    """The error that ends with the command which adds the extra to this very installation.

    The command names the extra's packages and not Dosadi, which is on no registry. So it needs
    no clone or wheel, and leaves the other extras in place.
    """
    from importlib.metadata import distributions  # It is slow to import.

    packages, installer, home = [], "", Path(sys.prefix)
    if dosadi := next(iter(distributions(name="dosadi")), None):
        needs = (line.partition(";") for line in dosadi.requires or ())
        packages = [package for package, _, when in needs if f"extra == '{extra}'" in when]
        installer = (dosadi.read_text("INSTALLER") or "").strip()
    if not packages:  # This is a clone that was never installed, or not since it gained the extra.
        packages = ["--editable", f"{Path(__file__).parents[2]}[{extra}]"]
    if home.parent.name == "venvs" and (home / "pipx_metadata.json").exists():
        install = ["pipx", "inject", home.name]
    elif installer == "uv":  # Its environments have no pip.
        install = ["uv", "pip", "install", "--python", sys.executable]
    else:
        install = [sys.executable, "-m", "pip", "install"]
    return DosadiError(
        f"{feature} needs the extra {extra!r}. Install it with: {shlex.join(install + packages)}"
    )
