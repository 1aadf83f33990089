"""The rules that only real agents need, on a wall clock: budgets, and the surge alert."""

import time

from sim.core.text import plural
from sim.supervision.arguments import check_id, checked_amount, checked_count
from sim.supervision.caps import FleetCaps
from sim.supervision.events import BUDGETS, NEARLY_SPENT, Event, Result
from sim.supervision.folder import FolderStore
from sim.supervision.rules import Context, Supervision
from sim.supervision.spending import Spending


class FleetSupervision(Supervision):
    store: FolderStore
    caps: FleetCaps

    def monitor_budget(
        self, task_id: str, tokens: int, cost: float, *, context: Context = None
    ) -> Result:
        check_id("task_id", task_id)
        now = time.time_ns()
        amount = Spending(checked_count("tokens", tokens), checked_amount("cost", cost), now)
        # It is spent already, so it counts even during a lockdown or a halt.
        total = self.store.accounts.charge(task_id, amount)
        spent = {
            "tokens_spent": total.tokens,
            "cost_spent": total.cost,
            "seconds_spent": (now - total.started_ns) // 1_000_000 / 1000,
        }
        fields: Event = {"task_id": task_id, "tokens": amount.tokens, "cost": amount.cost, **spent}
        risk, breaches = "low", []
        for budget, cap in zip(BUDGETS, self.caps.budget, strict=True):
            if cap is not None:
                fields[budget.cap_key] = cap
                used = spent[budget.spent_key]
                if used > cap:
                    breaches.append(f"{budget.label} {used:,} exceeds maximum {cap:,}")
                elif used >= cap * NEARLY_SPENT:
                    risk = "medium"

        if refusal := self._refusal("task_id", task_id, context, fields):
            return {**refusal, **spent}
        if not breaches:
            reason = f"{plural(total.tokens, 'token')} and a cost of {total.cost:g} so far"
            event = self._log(self._event("budget_monitored", fields, risk, reason, context))
            return {"status": "ok", "reason": "within_limits", **spent, "event": event}
        reason = "budget_exceeded"
        event = self._log(self._event(reason, fields, "high", "; ".join(breaches), context))
        self.halt_task(task_id, reason, context={**(context or {}), "task_id": task_id})
        return {"status": "error", "reason": reason, "task_id": task_id, **spent, "event": event}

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
