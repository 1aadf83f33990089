"""The tasks of a log as a tree: those that a guard runs, and those that have children."""

from collections import defaultdict
from collections.abc import Container, Sequence
from datetime import UTC, datetime
from typing import Literal

import attrs

from dosadi_tui.watch.entries import QUIET_AFTER, BudgetUse, LogEntry
from sim.supervision.approvals import HeldCall

KEPT_TASKS = 500
_DEEPEST_INDENT = 24

TaskState = Literal["running", "held", "halted", "finished", "quiet"]


@attrs.frozen
class TaskRow:
    """A row of the Tasks pane. Its key is the task's id."""

    key: str
    branch: str
    """The lines of the tree, before its name."""
    name: str
    state: TaskState
    spending: tuple[BudgetUse, ...]
    last_call: str

    def spent(self, of: str) -> BudgetUse | None:
        return next((each for each in self.spending if each.of == of), None)


@attrs.define
class _Task:
    number: int
    """In the order in which they appeared."""
    parent: str = ""
    spending: tuple[BudgetUse, ...] = ()
    last_call: LogEntry | None = None
    heard: datetime | None = None
    life: Literal["", "started", "finished"] = ""
    """What its own guard has said, if it has one."""


class TaskTree:
    """The tasks heard from last. There is no tree until one is guarded, or has a parent."""

    def __init__(self) -> None:
        self._tasks: dict[str, _Task] = {}
        self._count = 0
        self._is_wanted = False

    def shows(self, task: str) -> bool:
        return self._is_wanted and task in self._tasks

    def notice(self, entry: LogEntry) -> None:
        is_guards = entry.kind in ("task_started", "task_finished") or bool(entry.call)
        if not entry.lineage or not (is_guards or entry.spending):
            return
        for figures in entry.lineage:
            task = self._heard_of(figures.task, entry)
            task.parent = figures.parent or task.parent
            task.spending = figures.spending or task.spending
            if entry.spending and (entry.call or not (task.life or is_guards)):
                task.last_call = entry
            if task.parent:
                self._heard_of(task.parent, entry)
            self._is_wanted |= is_guards or bool(task.parent)
        if entry.kind in ("task_started", "task_finished"):
            task = self._tasks[entry.lineage[0].task]
            task.life = "started" if entry.kind == "task_started" else "finished"
        while len(self._tasks) > KEPT_TASKS:
            del self._tasks[next(iter(self._tasks))]

    def rows(
        self, halted: Container[str], locked_out: Container[str], calls: Sequence[HeldCall]
    ) -> list[TaskRow]:
        """Each task above its children. A child is halted with its parent, and ends with it."""
        if not self._is_wanted:
            return []
        children, rows, now = defaultdict(list), dict[str, TaskRow](), datetime.now(UTC)
        waiting = {call.task: call.tool for call in reversed(calls)}
        newest_first = sorted(self._tasks, key=lambda name: -self._tasks[name].number)
        for name in newest_first:
            children[self._tasks[name].parent].append(name)
        # Tasks in a circle, which only a foreign log can have, come last.
        for root in sorted(newest_first, key=lambda name: self._tasks[name].parent in self._tasks):
            stack: list[tuple[str, str, str, TaskState | None]] = [(root, "", "", None)]
            while stack:
                name, branch, indent, above = stack.pop()
                if name in rows:
                    continue
                task, state = self._tasks[name], above
                short = name.removeprefix(f"{task.parent}/") if branch else name
                if name in halted or short in halted or above == "halted":
                    state = "halted"
                elif task.life == "finished" or (above == "finished" and not task.life):
                    state = "finished"
                elif name in waiting or name in locked_out:
                    state = "held"
                else:
                    is_quiet = task.heard and now - task.heard > QUIET_AFTER
                    state = "quiet" if is_quiet else "running"
                last = f"{waiting[name]}?" if name in waiting else _last_call(task.last_call)
                rows[name] = TaskRow(name, branch, short, state, task.spending, last)
                indent = indent[-_DEEPEST_INDENT:]
                stack += [
                    (child, indent + ("├ " if at else "└ "), indent + ("│ " if at else "  "), state)
                    for at, child in enumerate(children[name])
                ]
        return list(rows.values())

    def _heard_of(self, name: str, entry: LogEntry) -> _Task:
        self._count += 1
        task = self._tasks[name] = self._tasks.pop(name, _Task(self._count))
        task.heard = entry.time
        return task


def _last_call(entry: LogEntry | None) -> str:
    return f"{entry.short_moment()} {entry.call}".rstrip() if entry else ""
