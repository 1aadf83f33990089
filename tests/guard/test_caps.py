"""Caps, halts and the lockdown, as the real clients meet them."""

import os
import time

import openai
import pytest
from aiohttp import web
from aiohttp.http import StreamWriter

from dosadi_tui.guard.prices import Prices, Usage, read_usage
from sim.supervision import disk
from tests.guard.conftest import until
from tests.guard.vendors import APIS
from tests.supervision.support import write_caps

NOTHING = {"prompt_tokens": 0, "completion_tokens": 0}
FITS_TEN = [
    {"max_tokens_per_task": 1000},
    {"max_calls_per_task": 10},
    {"max_cost_per_task": 0.0047},
]


@pytest.mark.parametrize("cap", FITS_TEN, ids=str)
def test_a_cap_holds_when_calls_fan_out(guard, vendors, cap):
    agent, vendors.delay = guard(**cap), 0.01
    calls = [agent.begin(extra_headers={"X-Dosadi-Task": f"sub{n % 3}"}) for n in range(30)]
    refused = [call.exception().status_code for call in calls if call.exception()]
    assert (len(vendors.requests), refused) == (10, [402] * 20)
    assert agent.spent()[0] == sum(agent.spent(f"job/sub{n}")[0] for n in range(3)) == 1000
    assert not any("X-Dosadi-Task" in request.headers for request, _ in vendors.requests)


def test_a_short_first_reply_lets_no_more_long_ones_go_at_once(guard, vendors, monkeypatch):
    agent, vendors.delay = guard(max_tokens_per_task=50_000), 0.05
    agent.ask()
    monkeypatch.setattr("tests.guard.vendors.OUTPUT", 20_000)
    calls = [agent.begin() for _ in range(12)]
    assert sum(not call.exception() for call in calls) == 3  # The third crosses the cap.


@pytest.mark.parametrize("most", [3, None])
def test_calls_that_fit_go_at_once_up_to_the_cap_on_that(guard, vendors, most):
    agent, vendors.paused = guard(max_parallel=most, max_tokens_per_task=10**6), True
    calls = [agent.begin() for _ in range(8)]
    until(lambda: vendors.active == (most or 8))
    vendors.paused = False
    assert all(call.result() for call in calls)
    assert vendors.most_active == (most or 8)


@pytest.mark.parametrize("api", APIS)
def test_the_reply_that_crosses_a_cap_arrives_and_the_next_call_is_refused(guard, vendors, api):
    agent = guard(max_tokens_per_task=150)
    assert agent.ask(api) and agent.ask(api, stream=True)
    error = agent.refusal(api)
    assert (error.status_code, error.response.headers["x-should-retry"]) == (402, "false")
    assert error.type == "budget_exceeded"
    assert (len(vendors.requests), len(agent.events("halt_enforced"))) == (2, 1)


def test_time_runs_from_the_first_call_and_the_caps_file_applies_at_once(guard):
    agent = guard()
    agent.ask()
    write_caps(agent.folder, max_seconds_per_task=0.001)
    assert "Time in seconds" in agent.refusal().message


@pytest.mark.parametrize(
    ("cap", "code"),
    [({"max_calls_per_task": 1}, "budget_exceeded"), ({"max_cost_per_task": 1}, "price_unknown")],
)
def test_a_cap_that_is_set_during_a_lockdown_holds_the_calls_that_wait(guard, vendors, cap, code):
    agent = guard()
    agent.ask()
    agent.settle()
    agent.supervisor.set_lockdown(True)
    call = agent.begin(model="homemade")
    until(lambda: agent.events("lockdown_enforced"))
    write_caps(agent.folder, **cap)
    agent.supervisor.set_lockdown(False)
    assert (call.exception().code, len(vendors.requests)) == (code, 1)
    assert len(agent.events("call_refused")) == (code == "price_unknown")


def test_a_model_without_a_price_needs_one_only_under_a_cap_on_cost(guard, vendors):
    assert guard().ask(model="homemade")
    assert "--price" in guard(max_cost_per_task=1).refusal(model="homemade").message
    agent = guard(max_cost_per_task=1, prices=Prices(["Homemade=10,100"]))
    before = agent.spent()[1]
    agent.ask(model="homemade")
    assert agent.spent()[1] - before == pytest.approx((70 * 10 + 30 * 100) / 1e6)


def test_a_price_that_names_no_model_is_only_for_those_that_have_none():
    prices, here, usage = Prices(["0,1", "gpt-4o-mini=3,3"]), "http://127.0.0.1", Usage(1000, 1000)
    for model, rates in {"homemade": (0, 1), "gpt-4o": (2.5, 10), "gpt-4o-mini": (3, 3)}.items():
        assert prices.rates(model, here) == pytest.approx([each / 1e6 for each in rates])
        assert prices.cost(usage, model, here) == pytest.approx(sum(rates) / 1000)


def test_cached_and_compacted_tokens_are_counted_and_priced():
    step = {"type": "compaction", "input_tokens": 5, "output_tokens": 2}
    counts = {"input_tokens": 10, "cache_read_input_tokens": 1000, "output_tokens": 20}
    usage = read_usage({"usage": counts | {"iterations": [step]}}, "v1/messages")
    assert usage.tokens == 1037
    cost = Prices().cost(usage, "claude-sonnet-4-5", "http://127.0.0.1")
    assert cost == pytest.approx((15 * 3 + 1000 * 0.3 + 22 * 15) / 1e6)


def test_thinking_that_shows_only_in_the_total_is_counted_and_priced_as_output():
    counts = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 5015}
    usage = read_usage({"usage": counts}, "chat/completions")
    assert (usage.input, usage.output) == (10, 5005)
    cost = Prices().cost(usage, "gpt-4o", "http://127.0.0.1")
    assert cost == pytest.approx((10 * 2.5 + 5005 * 10) / 1e6)


@pytest.mark.parametrize("counts", [{}, {"total_tokens": 9}, {"prompt_tokens": 9}, [], NOTHING])
def test_a_count_that_is_not_whole_is_no_count(counts):
    assert read_usage({"usage": counts}, "chat/completions") is None


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", APIS)
def test_a_reply_without_usage_is_refused_only_under_a_cap(guard, vendors, api, stream):
    vendors.usage = False
    free = guard()
    assert free.ask(api, stream)
    free.settle()
    agent = guard(max_tokens_per_task=10_000)
    assert "how many tokens" in agent.refusal(api, stream).message
    assert [each["estimated"] for each in agent.events("budget_monitored")] == [True, True]
    assert len(vendors.requests) == 2


def test_a_stream_that_the_agent_leaves_is_ended_and_still_charged(guard, vendors):
    agent, vendors.paused = guard(), True
    with agent.anthropic.messages.stream(model="m", messages=[], max_tokens=9) as stream:
        next(iter(stream))
    until(lambda: agent.events("budget_monitored") and not vendors.active)
    assert agent.spent()[0] >= 70


def test_work_that_no_cap_could_hold_is_refused_and_other_paths_pass(guard, vendors):
    vendors.override = lambda: web.json_response({"data": []})
    agent, free = guard(max_cost_per_task=1), guard()
    batch = {"input_file_id": "f", "endpoint": "/v1/responses", "completion_window": "24h"}
    for start in (
        lambda agent: agent.openai.batches.create(**batch),
        lambda agent: agent.anthropic.messages.batches.create(requests=[]),
        lambda agent: agent.openai.images.generate(prompt="a cat"),
        lambda agent: agent.ask("responses", background=True),
    ):
        with pytest.raises(Exception, match="402"):
            start(agent)
        start(free)
    agent.openai.models.list()
    agent.openai.batches.cancel("b")
    agent.anthropic.messages.count_tokens(model="m", messages=[])
    assert len(vendors.requests) == 7


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", APIS)
def test_the_same_tool_call_too_often_halts_the_task(guard, vendors, api, stream):
    agent = guard(limits_repeats=True, max_loops_per_task=2)
    for arguments in ('{"a": 1, "b": 2}', '{"a": 2}', '{"b":2,"a":1}'):
        vendors.tools = [("search", arguments)]
        assert "search" in agent.ask(api, stream)
    seen = []
    assert "same call to search 3 times" in agent.refusal(api, stream, seen).message
    assert "search" not in "".join(seen)
    assert agent.refusal(api).status_code == 402


def test_a_lockdown_holds_new_calls_and_replies_on_their_way_until_it_is_lifted(guard, vendors):
    agent, vendors.paused, seen = guard(), True, []
    calls = [agent.begin("responses"), agent.begin(stream=True, seen=seen)]
    until(lambda: len(seen) == 2 and vendors.active == 2)
    agent.supervisor.set_lockdown(True)
    calls.append(agent.begin("messages"))
    vendors.paused = False
    until(lambda: sum("tokens" in each for each in agent.events("lockdown_enforced")) == 2)
    time.sleep(0.15)
    assert (len(seen), len(vendors.requests), any(call.done() for call in calls)) == (2, 2, False)
    agent.supervisor.set_lockdown(False)
    assert all("there" in call.result() for call in calls)
    assert agent.spent()[0] == 300


def test_a_lockdown_thrown_while_the_guard_connects_stops_the_call(guard, vendors, monkeypatch):
    agent = guard(holds_in_lockdown=False)
    monkeypatch.setattr(
        "dosadi_tui.guard.checkpoint.Checkpoint._estimate",
        lambda *_: agent.supervisor.set_lockdown(True) and {},
    )
    assert (agent.refusal().status_code, vendors.requests) == (423, [])


@pytest.mark.parametrize("where", [".", ".."])
def test_a_lockdown_here_or_above_cannot_be_thrown_while_a_call_is_written(
    guard, monkeypatch, where
):
    agent, write, turns = guard(), StreamWriter.write, []

    def has_its_turn():
        descriptor = os.open(agent.folder / where, os.O_RDONLY)
        try:
            return disk.lock(descriptor, patience=0)
        finally:
            disk.release(descriptor)

    async def writing(writer, data, **options):
        if b"private prompt" in data:
            turns.append(has_its_turn())
        await write(writer, data, **options)

    monkeypatch.setattr(StreamWriter, "write", writing)
    agent.ask()
    assert (turns, has_its_turn()) == ([False], True)


def test_a_halt_on_the_outer_guards_task_withdraws_a_call_that_the_inner_holds(guard, vendors):
    agent, vendors.tools = guard(approve=["*"], outer_task="outer"), [("rm", "{}")]
    call = agent.begin()
    agent.held()
    agent.supervisor.halt_task("outer", "enough")
    assert "outer is halted: enough" in call.exception().message


@pytest.mark.parametrize("halted", ["job", "job/sub", "sub"])
def test_a_halt_refuses_a_held_call_and_a_reply_on_its_way(guard, vendors, halted):
    agent, vendors.paused, child = guard(), True, {"X-Dosadi-Task": "sub"}
    calls = [agent.begin(extra_headers=child)]
    until(lambda: vendors.active)
    agent.supervisor.set_lockdown(True)
    calls.append(agent.begin("messages", extra_headers=child))
    agent.supervisor.halt_task(halted, "enough")
    vendors.paused = False
    assert [call.exception().status_code for call in calls] == [423, 423]
    agent.supervisor.set_lockdown(False)
    agent.supervisor.resume_task(halted)
    assert agent.ask(extra_headers=child)


def test_a_held_call_that_is_given_up_is_never_sent(guard, vendors):
    agent = guard()
    agent.supervisor.set_lockdown(True)
    agent.openai = agent.openai.with_options(max_retries=0)
    assert isinstance(agent.refusal(timeout=0.2), openai.APITimeoutError)
    until(lambda: agent.events("call_dropped"))
    agent.supervisor.set_lockdown(False)
    agent.ask(timeout=30)
    assert (len(vendors.requests), agent.spent()[0]) == (1, 100)
