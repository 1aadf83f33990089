"""The supervisor's say on each call and each reply, and the waiting that follows from it."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Iterator, Sequence
from http import HTTPStatus
from typing import NamedTuple

import attrs

from dosadi_tui.guard.calls import BYTES_A_TOKEN, Call
from dosadi_tui.guard.in_flight import Estimate, InFlight, SharedInFlight
from dosadi_tui.guard.prices import Prices, Usage
from dosadi_tui.guard.refusals import OVER_CAP, STOPPED, LoggedRefusalError, RefusalError
from sim.core.errors import StorageError
from sim.core.files import reason
from sim.core.text import printable
from sim.supervision import disk
from sim.supervision.events import CALLS, COST, LOOP, OVER_BUDGET, TOKENS, Event
from sim.supervision.outlets import report_failure
from sim.supervision.supervisor import TaskSupervisor

POLL_SECONDS = 0.05
_LONG_REPLY_TOKENS = 32_000
"""What a call is taken to write if it sets no limit, and any call before the first reply."""
_CAP_REASONS = (OVER_BUDGET, LOOP.breached)


@attrs.frozen
class GuardSettings:
    """What the guard is told besides the budget, which is the supervisor's."""

    task: str
    approve: Sequence[str] = ()
    prices: Prices = attrs.Factory(Prices)
    limits_repeats: bool = False
    """Whether the supervisor's cap on loops is a cap on the same tool call."""
    max_parallel: int | None = None
    holds_in_lockdown: bool = True
    shares_task: bool = False
    """Whether other guards may charge the same task, as they can one that was named."""
    outer_task: str | None = None
    """The task of the guard that this one runs in, which charges that task itself."""


class Caller(NamedTuple):
    """The task that makes a call: the guard's own, or the child that a header names."""

    task: str
    parent: str | None
    """The task that is charged for it too."""
    context: Event
    """What each of its events says besides."""


class Checkpoint:
    """Each method lets a call or its reply go on, waits until it may, or raises a refusal."""

    def __init__(self, supervisor: TaskSupervisor, settings: GuardSettings) -> None:
        self.settings = settings
        self.supervisor = supervisor
        self._rules = supervisor.rules
        self._prices = settings.prices
        outer = {"parent": settings.outer_task} if settings.outer_task else {}
        self.own = Caller(settings.task, None, outer)
        try:
            disk.make_folder(supervisor.folder)
            # Kept open, so that no folder which takes its place can have its number.
            self._folder = os.fstat(os.open(supervisor.folder, os.O_RDONLY | os.O_DIRECTORY))
            shared = settings.shares_task and SharedInFlight(supervisor.folder, settings.task)
        except OSError as error:
            raise StorageError(f"Cannot use {supervisor.folder}: {reason(error)}.") from None
        self._in_flight = shared or InFlight()
        self._turn, self._landed = asyncio.Lock(), asyncio.Event()
        self._largest: Usage | None = None

    def caller(self, name: str) -> Caller:
        """A child's id begins with its parent's, so that two runs' children are never one task."""
        own = self.own.task
        return Caller(f"{own}/{name}", own, {"parent": own, "agent_id": name}) if name else self.own

    @property
    def needs_usage(self) -> bool:
        caps = self._rules.caps
        return caps.max_tokens_per_task is not None or caps.max_cost_per_task is not None

    @property
    def needs_tools(self) -> bool:
        return bool(self.settings.approve) or self.settings.limits_repeats

    def log(self, caller: Caller, kind: str, risk: str, why: str, **fields: object) -> None:
        if self._has_folder():  # Otherwise the log would make it anew, without its caps and halts.
            about = {"event_type": kind, "task_id": caller.task, **caller.context, **fields}
            self._rules.log_supervision_event({**about, "risk_level": risk, "reason": why})

    def _check_countable(self, call: Call, address: str) -> None:
        """Refuse a call whose spending or tool calls would slip past a cap, or past approval."""
        rules = self.supervisor.rules  # It reads the caps file again if that has changed.
        caps, code, problem = rules.caps, "cannot_count", ""
        has_cost_cap = caps.max_cost_per_task is not None
        is_strict = self.needs_usage or self.needs_tools or caps.max_calls_per_task is not None
        if call.counts and rules.unknown_budget:
            code, problem = "budget_unknown", rules.unknown_budget
        elif (call.is_deferred and is_strict) or (call.in_background and self.needs_usage):
            problem = "This call starts work that goes on where no cap or approval can hold it."
        elif call.is_media and has_cost_cap:
            problem = "Pictures and sound cannot be priced, so the cap on cost cannot hold them."
        elif not call.is_readable and self.needs_usage:
            problem = "This call is not a JSON object, so no cap can be held against it."
        elif call.is_metered and has_cost_cap and not self._prices.rates(call.model, address):
            code = "price_unknown"
            problem = (
                f"The model {call.model!r} has no known price, so the cap on cost cannot hold it. "
                f"Give what a million tokens cost, in and out, as in --price {call.model}=2.5,10."
            )
        if problem:
            raise RefusalError(OVER_CAP, code, problem)

    def is_clear(self, caller: Caller, *, paid: bool = False) -> bool:
        """False while a lockdown holds the caller. No budget stops a reply that is `paid`."""
        if not self._has_folder():
            raise self.lost_folder("is gone")
        rules = self._rules
        if (locked := rules.locked_down) and not self.settings.holds_in_lockdown:
            rules.refusal("task_id", caller.task, caller.context)
            raise LoggedRefusalError(STOPPED, "lockdown_mode_active", "A lockdown is on.")
        named = filter(None, (caller.parent, self.settings.outer_task))
        above = [*named, *rules.store.accounts.ancestors_of(self.own.task)]
        excused = OVER_BUDGET if paid else None
        if halt := rules.halt_refusal("task_id", caller.task, caller.context, None, above, excused):
            task = halt["event"]["task_id_or_agent"]
            why = rules.store.halt_reason(task)
            status, code = (OVER_CAP, why) if why in _CAP_REASONS else (STOPPED, halt["reason"])
            raise LoggedRefusalError(status, code, f"The task {task} is halted: {why}")
        return not locked

    def note_held(self, caller: Caller) -> None:
        self._rules.refusal("task_id", caller.task, caller.context | {"held": True})

    async def wait_until_clear(self, caller: Caller, *, paid: bool = False) -> None:
        if not self.is_clear(caller, paid=paid):
            self.note_held(caller)
            with self.noting_if_given_up(caller):
                while not self.is_clear(caller, paid=paid):
                    await asyncio.sleep(POLL_SECONDS)

    def delaying_lockdowns(self) -> contextlib.AbstractContextManager[None]:
        """While this lasts, `dosadi lockdown on` cannot return."""
        return self._rules.store.delaying_lockdowns()

    @contextlib.asynccontextmanager
    async def admitted(self, caller: Caller, call: Call, address: str) -> AsyncIterator[None]:
        """Wait for room under the caps, and keep an estimate of the call against them meanwhile."""
        await self.wait_until_clear(caller)
        if not call.counts:
            self._check_countable(call, address)
            yield
            return
        with self.noting_if_given_up(caller):
            async with self._turn:
                self._check_countable(call, address)
                while not (estimate := self._take_room(call, address)):
                    self._landed.clear()
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(POLL_SECONDS):
                            await self._landed.wait()
                    self.is_clear(caller)
                    self._check_countable(call, address)
        try:
            yield
        finally:
            self._in_flight.remove(estimate)
            self._landed.set()

    def book(self, caller: Caller, call: Call, usage: Usage, address: str, status: int) -> None:
        """Charge a call that was sent."""
        context = caller.context | {"model": call.model, "path": printable(call.path, 80)}
        context |= {"status": status} if status else {}
        if usage.is_guess:
            context["estimated"] = True
        elif usage.tokens:
            most = self._largest or usage
            self._largest = Usage(max(most.input, usage.input), max(most.output, usage.output))
        if self._rules.locked_down and self.settings.holds_in_lockdown:
            context["held"] = True
        cost = self._prices.cost(usage, call.model, address) if usage.tokens else 0.0
        if self._has_folder():
            self._rules.monitor_budget(
                caller.task, usage.tokens, cost, caller.parent, calls=1, context=context
            )

    def _take_room(self, call: Call, address: str) -> Estimate | None:
        with self._in_flight.turn():
            if not self._has_room():
                return None
            self._in_flight.add(estimate := self._estimate(call, address))
            return estimate

    def _has_room(self) -> bool:
        """A call that does not fit beside those in flight waits, as they may use less."""
        rules, own, flying = self._rules, self.own, self._in_flight.totals()
        room = rules.room_left(own.task)
        if rules.store.log.failure:  # Only a line that is written ends that.
            self.log(own, "log_restored", "medium", "The log can be written again")
        if not (rules.store.log.is_writable() and rules.store.accounts.is_shared(own.task)):
            raise self.lost_folder("cannot be written")
        if room and min(room.values()) <= 0:
            if rules.locked_down:
                return False
            result = rules.monitor_budget(own.task, 0, 0.0, calls=0, needs_room=True)
            if result["status"] != "ok":
                message = f"The task {own.task} is over budget: {result['event']['reason']}"
                raise LoggedRefusalError(OVER_CAP, OVER_BUDGET, message)
        most = self.settings.max_parallel
        return (most is None or len(self._in_flight.own) < most) and all(
            flying.get(name, 0) < left for name, left in room.items()
        )

    def _estimate(self, call: Call, address: str) -> Estimate:
        """The most that a call is likely to spend, by the name of each budget."""
        if not (self.needs_usage and call.is_metered):
            return {CALLS.name: 1}
        most = self._largest or Usage(0, _LONG_REPLY_TOKENS)
        usage = Usage(
            max(most.input, len(call.body) // BYTES_A_TOKEN),
            max(most.output, call.output_limit or _LONG_REPLY_TOKENS),
        )
        rates = self._prices.rates(call.model, address) or (0, 0)
        cost = usage.input * rates[0] + usage.output * rates[1]
        return {CALLS.name: 1, TOKENS.name: usage.tokens, COST.name: cost}

    def _has_folder(self) -> bool:
        try:
            return os.path.samestat(self.supervisor.folder.stat(), self._folder)
        except OSError:
            return False

    def lost_folder(self, problem: str) -> RefusalError:
        message = f"The supervisor's folder {self.supervisor.folder} {problem}."
        report_failure(f"{message} Calls are refused.")
        return RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, "folder_unreachable", message)

    @contextlib.contextmanager
    def noting_if_given_up(self, caller: Caller) -> Iterator[None]:
        try:
            yield
        except asyncio.CancelledError:
            self.log(caller, "call_dropped", "medium", "The agent gave up a call that was held")
            raise
