"""A guard in this process between the real clients and the stand-in, all on loopback."""

import asyncio
import contextlib
import json
import os
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import anthropic
import httpx2
import openai
import pytest
from aiohttp import web

from dosadi_tui.guard.checkpoint import Checkpoint, GuardSettings
from dosadi_tui.guard.proxy import Proxy
from dosadi_tui.guard.upstreams import find_upstreams, guarded_variables
from sim.supervision import TaskSupervisor, control
from sim.supervision.approvals import held_calls
from tests.guard.vendors import Vendors

PATIENCE = 30
ASKING = [{"role": "user", "content": "a private prompt"}]
KEY = "sk-a-private-key"


@pytest.fixture
def serve():
    """Enters an asynchronous context on a loop in another thread, until the test ends."""
    loop, stack = asyncio.new_event_loop(), contextlib.AsyncExitStack()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield lambda context: asyncio.run_coroutine_threadsafe(
        stack.enter_async_context(context), loop
    ).result()
    asyncio.run_coroutine_threadsafe(stack.aclose(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.fixture
def vendors(serve, monkeypatch):
    stand_in = Vendors()

    @contextlib.asynccontextmanager
    async def listening():
        server = web.Server(stand_in.answer, handler_cancellation=True)
        runner = web.ServerRunner(server, shutdown_timeout=0.01)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        await runner.cleanup()

    stand_in.address = serve(listening())
    monkeypatch.setenv("OPENAI_BASE_URL", f"{stand_in.address}/v1")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", stand_in.address)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return stand_in


class Guarded:
    """The clients of an agent behind a guard, and the guard's folder."""

    def __init__(self, supervisor, variables):
        self.supervisor, self.folder, self.variables = supervisor, supervisor.folder, variables
        no_roots = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading them takes longer than a test.
        self.http = httpx2.Client(verify=no_roots, timeout=PATIENCE, follow_redirects=True)
        both = {"api_key": KEY, "http_client": self.http, "timeout": PATIENCE}
        self.openai = openai.OpenAI(base_url=variables["OPENAI_BASE_URL"], **both)
        self.anthropic = anthropic.Anthropic(base_url=variables["ANTHROPIC_BASE_URL"], **both)
        self.pool = ThreadPoolExecutor(30)

    def ask(self, api="chat", stream=False, seen=None, **options):
        """Call a model, and return as JSON all that came back. A stream's events go to `seen`."""
        options = {"model": "gpt-4o", "stream": stream, **options}
        if api == "chat":
            reply = self.openai.chat.completions.create(messages=ASKING, **options)
        elif api == "responses":
            reply = self.openai.responses.create(input=ASKING, **options)
        else:
            reply = self.anthropic.messages.create(messages=ASKING, max_tokens=50, **options)
        seen = [] if seen is None else seen
        for each in reply if stream else [reply]:
            seen.append(each.to_json(indent=None, warnings=False))
        return "".join(seen)

    def begin(self, *arguments, **options):
        return self.pool.submit(self.ask, *arguments, **options)

    def refusal(self, *arguments, **options):
        with pytest.raises((openai.APIError, anthropic.APIError)) as caught:
            self.ask(*arguments, **options)
        return caught.value

    def settle(self):
        """A reply is booked right after it is passed on, and before the guard's next answer."""
        self.http.get(httpx2.URL(self.variables["OPENAI_BASE_URL"]).join("/"))

    def events(self, kind):
        self.settle()
        log = self.folder / "task_log.jsonl"
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [event for event in map(json.loads, lines) if event["event_type"] == kind]

    def spent(self, task="job"):
        self.settle()
        result = self.supervisor.monitor_budget(task)
        return result["tokens_spent"], result["cost_spent"]

    def stored(self):
        return b"".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())

    def held(self, count=1):
        until(lambda: len(held_calls(self.folder)) == count)
        return held_calls(self.folder)

    def answer(self, call, approved=True):
        control.answer_call(self.folder, call, approved, "ada", pytest.fail)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


@pytest.fixture
def guard(serve, vendors, tmp_path):
    """Starts a guard. Options that end in `_per_task` are its supervisor's."""
    started = []

    def start(**options):
        caps = {key: options.pop(key) for key in list(options) if key.endswith("_per_task")}
        supervisor = TaskSupervisor(tmp_path / "fleet", **caps)
        checkpoint = Checkpoint(supervisor, GuardSettings("job", **options))
        proxy = Proxy(checkpoint, find_upstreams(os.environ), names_itself=False)
        serve(proxy.listening())
        variables = guarded_variables({}, proxy.port, proxy.secret, "job")
        started.append(Guarded(TaskSupervisor(supervisor.folder, **caps), variables))
        return started[-1]

    yield start
    for each in started:
        each.http.close()
        each.pool.shutdown(wait=False)
