"""Incidents of the council: a task that loops, a councillor in trouble, a change of members."""

from dosadi_tui.worker.frames.incidents.incident import Incident, listing, name_of
from sim.colony.work_types import WorkType
from sim.core.records import Event
from sim.core.text import plural
from sim.governance.state import Choice, Task
from sim.simulation import Simulation


class TaskTrouble(Incident):
    """It begins, unseen, with the order or the inspection, and shows once a monitor speaks up."""

    @property
    def lead(self) -> Event:
        runaway = (event for event in self.events if event.kind == "runaway")
        return next(runaway, self.alarm)

    def takes(self, event: Event) -> bool:
        return True

    def goes_on(self, simulation: Simulation) -> bool:
        if task := self._task(simulation):
            return task.under_way
        return "task_halted" in self.kinds and super().goes_on(simulation)

    def sentence(self, simulation: Simulation) -> str:
        opening, task, kinds = self.first, self._task(simulation), self.kinds
        halted_by_hand = task is not None and task.id in simulation.world.store.halts
        if halted_by_hand or "councillor" not in opening.details:  # Its beginning has aged out.
            return self.latest.text
        name = name_of(simulation, opening.details["councillor"])
        work, running = WorkType(opening.subject).label, bool(task and task.under_way)
        its = f"{name}'s {opening.kind}"
        if task and running and task.tied_up:
            return f"{plural(task.tied_up, 'worker')} tied up in {work}: {its} runs away"
        if lost := round(sum([event.details.get("work_lost", 0) for event in self.events])):
            return f"{work} lost {plural(lost, 'worker-day')}: {its} ran away"
        if "loop_exceeded" in kinds and (short := self._workers_short()):
            return f"{work} is {short:,} short: {its} was halted at its cap"
        if "loop_exceeded" in kinds:
            return f"{its} for {work} was halted at its cap"
        if days := kinds["reflection_recursion"]:
            waits = "waits" if running else "waited"
            raises = opening.details.get("choice") == Choice.RAISE
            hands = f" for {plural(opening.details['workers'], 'worker')}" if raises else ""
            return f"{work} {waits} {plural(days, 'day')}{hands}: {name} kept rethinking"
        if "delegation_depth_exceeded" in kinds:
            return f"{its} for {work} was handed down too far"
        return f"{its} for {work} {self._effort(running)}"

    def _task(self, simulation: Simulation) -> Task | None:
        identity = self.first.details.get("task_id", self.first.id)
        return simulation.world.office.state.tasks.get(identity)

    def _workers_short(self) -> int:
        order, end = self.first.details, self.latest.details
        if order.get("choice") != Choice.RAISE or "workers_found" not in end:
            return 0
        return int(order["workers"] - end["workers_found"])

    def _effort(self, running: bool) -> str:
        tries, rethinks = self.kinds["loop_monitored"], self.kinds["reflection_monitored"]
        if max(tries, rethinks) < 2:
            return "was handed down" if "delegation_monitored" in self.kinds else "neared a cap"
        steps = f"{tries:,} tries" if tries >= rethinks else f"{rethinks:,} rethinks"
        return f"has taken {steps} so far" if running else f"took {steps}"


class Halt(Incident):
    """Of a councillor, by the operator."""

    def goes_on(self, simulation: Simulation) -> bool:
        return self.first.subject in simulation.world.store.halts


class JobAtRisk(Incident):
    """A councillor's probation and warnings."""

    @property
    def lead(self) -> Event:
        return self.alarm

    def takes(self, event: Event) -> bool:
        return self.latest.kind != "warning_cleared"

    def goes_on(self, simulation: Simulation) -> bool:
        member = simulation.world.council.by_id(self.first.subject)
        cleared = self.latest.kind == "warning_cleared"
        return bool(member and (member.warning or member.on_probation) and not cleared)

    def sentence(self, simulation: Simulation) -> str:
        return self.latest.text


class Turnover(Incident):
    """All who leave and join at one moment, as in a cull."""

    @property
    def lead(self) -> Event:
        return self.first

    def sentence(self, simulation: Simulation) -> str:
        leavings = [event for event in self.events if event.kind != "hire"]
        hires = [name_of(simulation, e.subject) for e in self.events if e.kind == "hire"]
        if not leavings:
            return self.first.text if len(hires) == 1 else f"{listing(hires)} join the council"
        leavers = listing([name_of(simulation, event.subject) for event in leavings])
        goes = self.first.text if len(leavings) == 1 else f"{leavers} leave the council"
        joins = "joins" if len(hires) == 1 else "join"
        return f"{goes}; {listing(hires)} {joins}" if hires else goes


class CouncilAlert(Incident):
    """One of the conditions under `monitoring.alerts`."""

    def goes_on(self, simulation: Simulation) -> bool:
        return self.first.details["alert"] in simulation.world.council.state.raised_alerts
