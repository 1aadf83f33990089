"""What holds a reply's tool calls back: the cap on repeats, and a person's approval."""

import asyncio
import contextlib
import fnmatch
import hashlib
import shlex
from collections import Counter
from collections.abc import Sequence

from dosadi_tui.guard.checkpoint import POLL_SECONDS, Caller, Checkpoint
from dosadi_tui.guard.refusals import OVER_CAP, STOPPED, LoggedRefusalError
from dosadi_tui.guard.tool_calls import ToolCall
from sim.core.files import reason
from sim.core.text import printable
from sim.supervision.approvals import ApprovalRequest
from sim.supervision.events import LOOP

_REMEMBERED_TOOL_CALLS = 10_000


class ToolChecks:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._settings = checkpoint.settings
        self._rules = checkpoint.supervisor.rules
        self._repeats: Counter[bytes] = Counter()
        self._approved: Counter[bytes] = Counter()

    def have_a_say_on(self, calls: Sequence[ToolCall]) -> bool:
        """Whether these tool calls must be counted or approved before their agent sees them."""
        return any(self._settings.limits_repeats or self._needs_approval(call) for call in calls)

    def count_repeats(self, caller: Caller, calls: Sequence[ToolCall]) -> None:
        for call in calls if self._settings.limits_repeats else ():
            if (times := _count_in(self._repeats, caller.task, call.meaning())) > 1:
                name = printable(call.full_name, 200)
                self._rules.monitor_loop(
                    caller.task, times, context=caller.context | {"tool": name}
                )
                # Its answer does not tell, as it counts nothing once a budget has halted the task.
                if times > self._rules.caps.max_loops_per_task:
                    message = f"The model has made the same call to {name} {times} times."
                    raise LoggedRefusalError(OVER_CAP, LOOP.breached, message)

    async def seek_approval(self, caller: Caller, calls: Sequence[ToolCall], *, new: bool) -> None:
        """Wait for a yes to each call that needs one. One that is fetched again has had its yes."""
        checkpoint = self._checkpoint
        folder, waiting = checkpoint.supervisor.folder, {}
        with contextlib.ExitStack() as stack:
            for call in filter(self._needs_approval, calls):
                if not new and _hash(call.id, call.meaning()) in self._approved:
                    continue
                try:
                    request = ApprovalRequest(folder, caller.task, call.full_name, call.arguments)
                except OSError as error:
                    raise checkpoint.lost_folder(f"cannot hold a call: {reason(error)}") from None
                stack.callback(request.close)
                waiting[request] = call
                tool, number = printable(call.full_name, 200), request.call.id
                command = shlex.join(["dosadi", "approve", str(folder)])
                why = f"The call {number} to {tool} waits for approval. See it: {command}"
                checkpoint.log(
                    caller, "approval_waiting", "high", why, tool=tool, approval_id=number
                )
            stack.enter_context(checkpoint.noting_if_given_up(caller))
            while waiting:
                await asyncio.sleep(POLL_SECONDS)
                checkpoint.is_clear(caller, paid=True)
                for request, call in list(waiting.items()):
                    if (answer := request.answer()) is False:
                        message = f"The call to {printable(call.full_name, 200)} was denied."
                        raise LoggedRefusalError(STOPPED, "call_denied", message)
                    if answer:
                        request.close()
                        _count_in(self._approved, call.id, waiting.pop(request).meaning())

    def _needs_approval(self, call: ToolCall) -> bool:
        names = {call.name.strip().lower(), call.full_name.lower()}
        return any(fnmatch.filter(names, pattern.lower()) for pattern in self._settings.approve)


def _hash(*texts: str) -> bytes:
    return hashlib.blake2b(ascii(texts).encode(), digest_size=16).digest()


def _count_in(counts: Counter[bytes], *texts: str) -> int:
    """Count one more of `texts`, and forget whatever was counted longest ago."""
    key = _hash(*texts)
    counts[key] = counts.pop(key, 0) + 1
    if len(counts) > _REMEMBERED_TOOL_CALLS:
        del counts[next(iter(counts))]
    return counts[key]
