"""The monitor on a real run, without the cost of a second process."""

import asyncio
import pickle

from dosadi_tui.monitor.app import Monitor
from sim.commands import describe


class LocalWorker:
    def __init__(self, desk):
        self.desk = desk

    async def listen(self, show):
        while True:
            busy = self.desk.work()
            if self.desk.urgent or self.desk.changed:
                await show(self.desk.frame())
            await asyncio.sleep(0 if busy else 0.02)

    async def call(self, function, *args):
        function, args = pickle.loads(pickle.dumps((function, args)))
        try:
            return pickle.loads(pickle.dumps(function(self.desk, *args)))
        finally:
            await asyncio.sleep(0)


def monitor_on(desk):
    return Monitor(LocalWorker(desk), desk.frame())


def journal(desk):
    return [describe(entry.command) for entry in desk.sim.journal]


def told(desk):
    return " ".join(notice.text for notice in desk.frame().notices)


def settle(desk):
    while desk.work():
        pass
