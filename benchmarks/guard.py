"""What `dosadi guard` adds to a call, and whether its caps and its switch hold under load.

    python benchmarks/guard.py [delay] [fan_out] [volume] [switch]

Every server is a stand-in on loopback. It exits 1 if a target is missed.
"""

import asyncio
import contextlib
import http.client
import io
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
import psutil
from aiohttp import web

from dosadi_tui.cli import lockdown
from sim.supervision import TaskSupervisor

DOSADI = str(Path(sys.executable).with_name("dosadi"))
TOKENS = 100
ROUNDS, STREAMS, CALLS, TRIES = 1000, 200, 10_000, 1000
DELAY_TARGET, FAN_OUT_TARGET, MEMORY_TARGET = 2.0, 12, 1.05
GENEROUS = ["--max-tokens", "1000000000", "--max-cost", "1000000", "--approve", "delete_*"]


class Model:
    """Echoes the prompt, which a stream repeats in each of its pieces."""

    def __init__(self, pause=0.0, gathers=0):
        self.calls, self._pause = 0, pause
        self._gathered = asyncio.Barrier(gathers) if gathers else None

    async def answer(self, request):
        self.calls += 1
        fields = await request.json()
        said = {"content": fields["messages"][0]["content"]}
        counts = {"prompt_tokens": 70, "completion_tokens": 30, "total_tokens": TOKENS}
        end = {"model": "gpt-4o", "choices": [], "usage": counts}
        if not fields["stream"]:
            await asyncio.sleep(self._pause)
            return web.json_response(end | {"choices": [{"index": 0, "message": said}]})
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        piece = {"model": "gpt-4o", "choices": [{"index": 0, "delta": said}]}
        for _ in range(5):
            await response.write(f"data: {json.dumps(piece)}\n\n".encode())
            await (self._gathered.wait() if self._gathered else asyncio.sleep(0.001))
        await response.write(f"data: {json.dumps(end)}\n\ndata: [DONE]\n\n".encode())
        return response


@contextlib.asynccontextmanager
async def serving(answer):
    runner = web.ServerRunner(web.Server(answer, handler_cancellation=True), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    await runner.cleanup()


async def serve_alone(upstream=None):
    """In a process of its own: the model, or a bare relay to it."""

    async def relay(request):
        headers = {name: value for name, value in request.headers.items() if name != "Host"}
        url, body = upstream + request.path.removeprefix("/v1"), await request.read()
        async with session.post(url, data=body, headers=headers) as reply:
            if reply.content_type != "text/event-stream":
                return web.Response(body=await reply.read(), headers=reply.headers)
            response = web.StreamResponse(headers={"Content-Type": reply.content_type})
            await response.prepare(request)
            async for data in reply.content.iter_any():
                await response.write(data)
            return response

    async with client() as session, serving(relay if upstream else Model().answer) as address:
        print(address, flush=True)
        await asyncio.to_thread(sys.stdin.read)


@contextlib.contextmanager
def started(command, **variables):
    """A server that prints its address, and ends with its input."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | variables, text=True, **pipes) as process:
        yield process.stdout.readline().strip(), psutil.Process(process.pid)
        process.stdin.close()


def guarded(folder, upstream, *flags):
    idle = ["sh", "-c", 'echo "$OPENAI_BASE_URL"; cat']
    command = [DOSADI, "guard", "--dir", folder, "--task", "job", *flags, "--", *idle]
    return started(command, OPENAI_BASE_URL=upstream, ANTHROPIC_BASE_URL=upstream)


def asking(text, stream=False):
    return {"model": "gpt-4o", "stream": stream, "messages": [{"role": "user", "content": text}]}


def client():
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))


async def ask(session, address, text, stream=False):
    """The pieces of text that came back, or None if the call was refused."""
    async with session.post(f"{address}/chat/completions", json=asking(text, stream)) as reply:
        body = await reply.text()
    if reply.status != 200:
        return None
    if not stream:
        return [json.loads(body)["choices"][0]["message"]["content"]]
    events = [json.loads(line[6:]) for line in body.splitlines() if line.startswith("data: {")]
    return [event["choices"][0]["delta"]["content"] for event in events]


def claim(text, measured, holds):
    print(f"| {text} | {measured} | {'holds' if holds else 'MISSED'} |", flush=True)
    return holds


def timer(address, stream):
    """Times a call with a prompt of 2 kB to its end, or a stream to its first token."""
    url, body = urlsplit(address), json.dumps(asking("word " * 400, stream)).encode()
    connection = http.client.HTTPConnection(url.netloc)

    def once():
        began = time.perf_counter()
        connection.request("POST", f"{url.path}/chat/completions", body)
        reply = connection.getresponse()
        first = reply.readline()
        took = time.perf_counter() - began
        assert b"word" in first + reply.read()
        return took

    return once


async def delay(folder):
    """The three take turns in a shuffled order, which spreads the machine's noise over all."""
    alone, met, chance = [sys.executable, __file__, "--serve"], [], random.Random(1)
    with (
        started(alone) as (model, _),
        started([*alone, model]) as (relay, relays),
        guarded(folder, model, *GENEROUS) as (guard, guards),
    ):
        for name, stream in (("a call", False), ("a stream's first token", True)):
            times = {timer(address, stream): [] for address in (model, relay, guard)}
            before = [sum(each.cpu_times()[:2]) for each in (relays, guards)]
            for _ in range(ROUNDS):
                for once in chance.sample(list(times), len(times)):
                    times[once].append(1000 * once())
            direct, bare, ours = map(statistics.median, times.values())
            work = (sum(guards.cpu_times()[:2]) - before[1]) / (
                sum(relays.cpu_times()[:2]) - before[0]
            )
            lows = [sorted(each)[ROUNDS // 20] for each in times.values()]
            quick = (lows[2] - lows[0]) / (lows[1] - lows[0])  # These seldom waited for a core.
            ratio = (ours - direct) / (bare - direct)
            measured = (
                f"{ours - direct:.2f} ms, {ratio:.1f}× a bare relay's {bare - direct:.2f} ms "
                f"({quick:.1f}× among the quickest twentieth; {work:.1f}× its processor time)"
            )
            met.append(claim(f"Time added to {name}", measured, 0 < ratio <= DELAY_TARGET))
    return all(met)


async def fan_out(folder):
    caps = {"tokens": 10 * TOKENS, "calls": 10, "cost": 10 * (70 * 2.5 + 30 * 10) / 1e6}
    sent = {}
    for name, cap in caps.items():
        model = Model(pause=0.05)
        async with serving(model.answer) as upstream, client() as session:
            with guarded(f"{folder}/{name}", upstream, f"--max-{name}={cap}") as (address, _):
                await asyncio.gather(*(ask(session, address, "go") for _ in range(30)))
        sent[name] = model.calls
    holds = all(10 <= count <= FAN_OUT_TARGET for count in sent.values())
    return claim("Sent of 30 calls at once, under a cap that fits 10", sent, holds)


async def volume(folder):
    async with serving(Model(gathers=STREAMS).answer) as upstream, client() as session:
        with guarded(folder, upstream, *GENEROUS) as (address, process):

            async def wrong(numbers, stream=False):
                replies = [(n, await ask(session, address, str(n), stream)) for n in numbers]
                return sum(reply != [str(n)] * (5 if stream else 1) for n, reply in replies)

            faults = sum(await asyncio.gather(*(wrong([n], True) for n in range(STREAMS))))
            memory = []
            for first in range(0, CALLS, 1000):
                shares = (range(first + n, first + 1000, 10) for n in range(10))
                faults += sum(await asyncio.gather(*map(wrong, shares)))
                memory.append(process.memory_info().rss / 1e6)
    spent = TaskSupervisor(folder).monitor_budget("job")
    tokens, cost = spent["tokens_spent"], spent["cost_spent"]
    is_exact = (tokens, cost) == ((STREAMS + CALLS) * TOKENS, (STREAMS + CALLS) * 475 / 1e6)
    measured = (
        f"{faults} mixed or lost; {memory[0]:.1f} MB after 1,000 and {memory[-1]:.1f} MB at the "
        f"end; {tokens:,} tokens and ${cost}"
    )
    holds = not faults and is_exact and memory[-1] <= MEMORY_TARGET * memory[0]
    return claim(f"{STREAMS} streams at once, then {CALLS:,} calls", measured, holds)


async def switch(folder):
    """Four agents call without a rest, while the command's own function throws the switch.

    It is thrown in the guard's folder and in the one above, by turns.
    """
    model, late, chance = Model(), 0, random.Random(1)

    async def busy():
        while True:
            await ask(session, address, "go")

    def throw(position, where):
        with contextlib.redirect_stdout(io.StringIO()):
            lockdown.command(position, where)

    async with serving(model.answer) as upstream, client() as session:
        with guarded(own := f"{folder}/below", upstream) as (address, _):
            agents = [asyncio.create_task(busy()) for _ in range(4)]
            for where in (own, folder) * (TRIES // 2):
                flowing = model.calls + chance.randint(5, 10)
                while model.calls < flowing:
                    await asyncio.sleep(0.0005)
                throw(lockdown.Position.on, where)
                for _ in range(8):  # The model takes in what its sockets hold already.
                    await asyncio.sleep(0)
                before = model.calls
                await asyncio.sleep(0.02)
                late += model.calls - before
                throw(lockdown.Position.off, where)
            for agent in agents:
                agent.cancel()
    measured = f"{late} in {TRIES:,} tries, among {model.calls:,} calls"
    return claim("Calls sent after `dosadi lockdown on` has returned", measured, not late)


def main(words):
    if words[:1] == ["--serve"]:
        return asyncio.run(serve_alone(*words[1:]))
    parts = {part.__name__: part for part in (delay, fan_out, volume, switch)}
    met = []
    for name in words or parts:
        with tempfile.TemporaryDirectory() as folder:
            met.append(asyncio.run(parts[name](folder)))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
