"""The rules that only real agents need, on a wall clock: budgets, and the surge alert."""

import shlex
import time

from sim.core.errors import StorageError
from sim.core.text import plural
from sim.supervision.arguments import check_id, checked_amount, checked_count
from sim.supervision.caps import FleetCaps
from sim.supervision.events import BUDGETS, NEARLY_SPENT, SECONDS, Event, Result
from sim.supervision.folder import FolderStore
from sim.supervision.rules import Context, Supervision, ids_in
from sim.supervision.spending import Spending


class FleetSupervision(Supervision):
    """The rules over a shared folder."""

    store: FolderStore
    caps: FleetCaps
    unknown_budget = ""
    """Why a budget that the user seems to have set is not in force, if one is not."""

    def monitor_budget(
        self, task_id: str, tokens: int, cost: float, *, context: Context = None
    ) -> Result:
        check_id("task_id", task_id)
        tokens, cost = checked_count("tokens", tokens), checked_amount("cost", cost)
        # It is spent already, so it counts even during a lockdown or a halt.
        spent = self._charge(task_id, tokens, cost)
        fields: Event = {"task_id": task_id, "tokens": tokens, "cost": cost, **spent}
        risk, breaches, caps = "low", [], self.caps.budget
        for budget, cap in zip(BUDGETS, caps, strict=True):
            if cap is not None:
                fields[budget.cap_key] = cap
                used = spent[budget.spent_key]
                if used > cap:
                    breaches.append(budget.breach(used, cap))
                elif used >= cap * NEARLY_SPENT:
                    risk = "medium"

        if refusal := self._refusal("task_id", task_id, context, fields):
            return {**refusal, **spent}
        if breaches:
            return {**self._halt_over_budget(fields, "; ".join(breaches), context), **spent}
        if self.unknown_budget:
            reason = "budget_unknown"
            event = self._log(self._event(reason, fields, "high", self.unknown_budget, context))
            return {
                "status": "error",
                "reason": reason,
                "task_id": task_id,
                **spent,
                "event": event,
            }
        total = plural(spent["tokens_spent"], "token")
        reason = f"{total} and a cost of {spent['cost_spent']:g} so far"
        if caps.count(None) == len(caps):
            reason += ", with no budget set"
        event = self._log(self._event("budget_monitored", fields, risk, reason, context))
        return {"status": "ok", "reason": "within_limits", **spent, "event": event}

    def set_lockdown(self, on: bool, reason: str = "", by: str = "") -> bool:
        """Throw this folder's own switch. Lifting raises if a lockdown from above still holds."""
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
        """Time runs out whichever monitor a task calls."""
        refusal, cap = self._refusal(id_key, subject, context), self.caps.max_seconds_per_task
        if refusal or cap is None:
            return refusal
        is_task = id_key == "task_id" or self.store.accounts.is_open(subject)
        tasks = [subject] if is_task else []
        for task_id in dict.fromkeys([*tasks, *ids_in(context or {}, ["task_id"])]):
            spent = self._charge(task_id, 0, 0.0)
            if (used := spent[SECONDS.spent_key]) > cap:
                fields = {id_key: subject, "task_id": task_id, **spent, SECONDS.cap_key: cap}
                result = self._halt_over_budget(fields, SECONDS.breach(used, cap), context)
                return {id_key: subject, **result, **spent}
        return None

    def _charge(self, task_id: str, tokens: int, cost: float) -> Event:
        """Add to a task's account, and return its totals under the names that events use."""
        now = time.time_ns()
        total = self.store.accounts.charge(task_id, Spending(tokens, cost, now))
        return {
            "tokens_spent": total.tokens,
            "cost_spent": total.cost,
            "seconds_spent": (now - total.started_ns) // 1_000_000 / 1000,
        }

    def _halt_over_budget(self, fields: Event, breach: str, context: Context) -> Result:
        reason, task_id = "budget_exceeded", fields["task_id"]
        event = self._log(self._event(reason, fields, "high", breach, context))
        self.halt_task(task_id, reason, context={**(context or {}), "task_id": task_id})
        return {"status": "error", "reason": reason, "task_id": task_id, "event": event}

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
            return self._refusal("agent_id", agent_id, context) or result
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
