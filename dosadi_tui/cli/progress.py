"""A progress bar with an estimate on standard error, and nothing when that is piped."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

QUIET_SECONDS = 0.5
"""Work that ends sooner shows no bar."""
REDRAW_SECONDS = 0.1


@contextlib.contextmanager
def progress_bar(label: str, total: float, unit: str) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with how much is done so far."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    count = TextColumn(f"{{task.completed:,.0f}} of {{task.total:,.0f}} {unit}")
    columns = (
        TextColumn(label),
        BarColumn(),
        count,
        TimeRemainingColumn(compact=True),
        TextColumn("left"),
    )
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    )
    task = bar.add_task(label, total=total)
    redraw_at = time.monotonic() + QUIET_SECONDS

    def show(done: float) -> None:
        nonlocal redraw_at
        if time.monotonic() >= redraw_at:
            redraw_at = time.monotonic() + REDRAW_SECONDS
            bar.start()
            bar.update(task, completed=done, refresh=True)

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
