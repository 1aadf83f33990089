"""The rules that only real agents need, on a wall clock: budgets, and the surge alert."""

import shlex
import time
from collections.abc import Iterable

import attrs

from sim.core.errors import InputError, StorageError, quote
from sim.core.text import plural
from sim.supervision.arguments import check_id, checked_amount, checked_count
from sim.supervision.caps import FleetCaps
from sim.supervision.events import BUDGETS, CALLS, NEARLY_SPENT, OVER_BUDGET, SECONDS, Event, Result
from sim.supervision.folder import FolderStore
from sim.supervision.rules import Context, Supervision, ids_in
from sim.supervision.spending import Spending, Terms


@attrs.define
class _Balance:
    """One task's totals against its caps, under the names that events use."""

    task_id: str
    spent: Event
    fields: Event
    """Its id, its parent, its totals and its caps."""
    is_near: bool
    breaches: list[str]


class FleetSupervision(Supervision):
    """The rules over a shared folder."""

    store: FolderStore
    caps: FleetCaps
    given_caps = filed_caps = FleetCaps()
    """The two sources of `caps`: this supervisor's arguments, and the folder's file."""
    unknown_budget = ""
    """Why a budget that the user seems to have set is not in force, if one is not."""

    def monitor_budget(
        self,
        task_id: str,
        tokens: int,
        cost: float,
        parent: str | None = None,
        *,
        calls: int | None = None,
        needs_room: bool = False,
        context: Context = None,
    ) -> Result:
        """Charge a task and its ancestors, and halt each one that is past a cap.

        Unless `calls` is given, a report of any spending is one call. For a caller who `needs_room`
        to spend more, a cap that is reached is a breach too.
        """
        check_id("task_id", task_id)
        tokens, cost = checked_count("tokens", tokens), checked_amount("cost", cost)
        if parent is not None:
            self._check_parent(task_id, parent)
        # It is spent already, so it counts even during a lockdown or a halt.
        made = int(bool(tokens or cost)) if calls is None else calls
        amount = Spending(tokens, cost, time.time_ns(), made)
        own, *above = line = self._charge(task_id, amount, parent, needs_room, calls is not None)
        fields: Event = {"task_id": task_id, "tokens": tokens, "cost": cost, **own.fields}
        spent, ancestors, is_near = own.spent, [], own.is_near
        for each in above:
            ancestors.append(each.task_id)
            fields.setdefault("ancestors", []).append(each.fields)
            is_near |= each.is_near

        if refusal := self.refusal("task_id", task_id, context, fields, ancestors):
            return refusal | spent
        if is_near and (over := [each for each in line if each.breaches]):
            return self._halt_over_budget(fields, over, context) | spent
        if self.unknown_budget:
            reason = "budget_unknown"
            event = self._log(self._event(reason, fields, "high", self.unknown_budget, context))
            return {"status": "error", "reason": reason, "task_id": task_id, "event": event} | spent
        total = plural(spent["tokens_spent"], "token")
        reason = f"{total} and a cost of {spent['cost_spent']:g} so far"
        if not above and self.caps.budget.count(None) == len(BUDGETS):
            reason += ", with no budget set"
        risk = "medium" if is_near else "low"
        event = self._log(self._event("budget_monitored", fields, risk, reason, context))
        return {"status": "ok", "reason": "within_limits", **spent, "event": event}

    def room_left(self, task_id: str) -> dict[str, float]:
        """What a task may still spend of each capped budget, by name. Its time starts with this."""
        room: dict[str, float] = {}
        for each in self._charge(task_id, Spending(0, 0.0, time.time_ns())):
            for budget in BUDGETS:
                if (cap := each.fields.get(budget.cap_key)) is not None:
                    left = cap - each.spent[budget.spent_key]
                    room[budget.name] = min(left, room.get(budget.name, left))
        return room

    def _check_parent(self, task_id: str, parent: str) -> None:
        check_id("parent", parent)
        if parent == task_id or task_id in self.store.accounts.ancestors_of(parent):
            raise InputError(
                f"parent {quote(parent)} would make {quote(task_id)} its own ancestor."
            )

    def _charge(
        self,
        task_id: str,
        amount: Spending,
        parent: str | None = None,
        needs_room: bool = False,
        shows_calls: bool = False,
    ) -> list[_Balance]:
        """Add to a task's account and to its ancestors', and return their balances, its first."""
        charge, line = self.store.accounts.charge, {}
        total, terms = charge(task_id, amount, Terms(parent, self.given_caps.budget))
        caps = self.caps.budget
        while True:
            seconds = (amount.started_ns - total.started_ns) // 1_000_000 / 1000
            spent = {
                "tokens_spent": total.tokens,
                "cost_spent": total.cost,
                "seconds_spent": seconds,
            }
            if shows_calls or caps[-1] is not None:
                spent[CALLS.spent_key] = total.calls
            line[task_id] = _balance(task_id, terms.parent, spent, caps, needs_room)
            if not terms.parent or terms.parent in line:
                return list(line.values())
            task_id = terms.parent
            total, terms = charge(task_id, amount)
            caps = self._budget_under(terms)

    def _budget_under(self, terms: Terms) -> tuple[float | None, ...]:
        """An ancestor keeps the caps under which it reports itself, whatever its child's are."""
        if terms.caps is None:
            return self.caps.budget
        pairs = zip(terms.caps, self.filed_caps.budget, strict=True)
        return tuple(filed if own is None else own for own, filed in pairs)

    def _halt_over_budget(self, fields: Event, over: list[_Balance], context: Context) -> Result:
        task_id = fields["task_id"]
        reason = "; ".join(
            breach if each.task_id == task_id else f"{breach} of {each.task_id}"
            for each in over
            for breach in each.breaches
        )
        event = self._log(self._event(OVER_BUDGET, fields, "high", reason, context))
        for each in over:
            about = {**(context or {})} if each.task_id == task_id else {}
            self.halt_task(each.task_id, OVER_BUDGET, context=about | {"task_id": each.task_id})
        return {"status": "error", "reason": OVER_BUDGET, "task_id": task_id, "event": event}

    @property
    def locked_down(self) -> bool:
        """Whether a lockdown holds here, whether it was thrown here or above."""
        return self._lockdown_fields() is not None

    def set_lockdown(self, on: bool, reason: str = "", by: str = "") -> bool:
        """Throw this folder's own switch. Lifting raises if a lockdown from above still holds."""
        if on is True:
            self.store.throw_again()
        if on is not False or not (source := self.store.lockdown_source()):
            return super().set_lockdown(on, reason, by)
        holds = f"The lockdown of {source} still holds"
        lifted = super().set_lockdown(on, f"{reason}. {holds}" if reason else holds, by)
        own = "This folder's own switch is off now. " if lifted else ""
        raise StorageError(
            f"{holds} in {self.store.folder}. {own}"
            f"Lift it with: dosadi lockdown off {shlex.quote(source)}"
        )

    def _lockdown_fields(self) -> Event | None:
        source = self.store.lockdown_source()
        return {"lockdown_folder": source} if source else super()._lockdown_fields()

    def _refusal_to_count(self, id_key: str, subject: str, context: Context) -> Result | None:
        """An ancestor's halt holds, and time runs out, whichever monitor a task calls."""
        accounts, cap = self.store.accounts, self.caps.max_seconds_per_task
        named = list(ids_in(context, ["task_id"])) if context else []
        ancestors = [above for each in (subject, *named) for above in accounts.ancestors_of(each)]
        refusal = self.refusal(id_key, subject, context, ancestors=ancestors)
        if refusal or (cap is None and not ancestors):
            return refusal
        tasks = [subject] if id_key == "task_id" or accounts.is_open(subject) else []
        for task_id in dict.fromkeys([*tasks, *named]):
            line = self._charge(task_id, Spending(0, 0.0, time.time_ns()))
            if late := list(_out_of_time(line)):
                fields = {id_key: subject} | line[0].fields
                result = self._halt_over_budget(fields, late, context)
                return {id_key: subject} | result | line[0].spent
        return None

    def monitor_delegation(
        self, agent_id: str, delegation_depth: int, *, context: Context = None
    ) -> Result:
        result = super().monitor_delegation(agent_id, delegation_depth, context=context)
        limit = self.caps.surge_delegations
        if limit is None or result["status"] != "ok":
            return result
        if self._count_delegation(limit) > limit and self.caps.surge_lockdown:
            reason = f"More than {plural(limit, 'delegation')} within {self.caps.surge_window:g} s"
            with self.store.exclusive():
                self.set_lockdown(True, reason, by="surge")
            return self.refusal("agent_id", agent_id, context) or result
        return result

    def _count_delegation(self, limit: int) -> int:
        """Log a surge that ends or begins with this delegation, and return the window's count."""
        window = self.caps.surge_window
        with self.store.surge.detector() as detector:
            now = time.time()  # Read under the lock, so that times reach the detector in order.
            ended = detector.ended(now, limit, window)
            began = detector.record(now, limit, window)
            count = detector.count(now, window)
        fields = {"delegations": count, "surge_delegations": limit, "surge_seconds": window}
        if ended:
            self._log(self._event("surge_ended", fields, "medium", "The surge has died down", None))
        if began:
            reason = f"{count:,} delegations within {window:g} s exceed maximum {limit:,}"
            self._log(self._event("surge", fields, "high", reason, None))
        return count


def _balance(
    task_id: str, parent: str | None, spent: Event, caps: Iterable[float | None], needs_room: bool
) -> _Balance:
    fields: Event = {"task_id": task_id, "parent": parent} if parent else {"task_id": task_id}
    fields |= spent
    is_near, breaches = False, []
    for budget, cap in zip(BUDGETS, caps, strict=True):
        if cap is not None:
            fields[budget.cap_key] = cap
            if (used := spent[budget.spent_key]) >= cap * NEARLY_SPENT:
                is_near = True
                if used > cap or (needs_room and used == cap):
                    breaches.append(budget.breach(used, cap))
    return _Balance(task_id, spent, fields, is_near, breaches)


def _out_of_time(line: list[_Balance]) -> Iterable[_Balance]:
    for each in line:
        used, cap = each.spent[SECONDS.spent_key], each.fields.get(SECONDS.cap_key)
        if cap is not None and used > cap:
            yield attrs.evolve(each, breaches=[SECONDS.breach(used, cap)])
