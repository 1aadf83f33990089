"""No byte of a matching tool call reaches the agent before a yes."""

import json
import random
import stat

import pytest
from aiohttp import web

from dosadi_tui.guard.calls import Call
from dosadi_tui.guard.replies import StreamedReply, WholeReply
from sim.core.errors import DosadiError
from tests.guard import vendors as shapes
from tests.guard.conftest import until
from tests.guard.vendors import APIS, framed

DELETE = ("delete_file", '{"path": "thesis.tex"}')


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", APIS)
def test_each_matching_call_waits_for_its_own_yes(guard, vendors, api, stream):
    agent, seen = guard(approve=["Delete_*"]), []
    vendors.tools = [("ls", "{}"), DELETE, ("delete_all", "{}")]
    call = agent.begin(api, stream, seen)
    first, second = sorted(agent.held(2), key=lambda held: held.tool, reverse=True)
    assert (first.task, first.tool, first.arguments) == ("job", *DELETE)
    modes = {stat.S_IMODE(each.stat().st_mode) for each in agent.folder.rglob("*.waiting")}
    assert modes == {0o600}
    agent.answer(first)
    until(lambda: b"thesis" not in agent.stored())
    assert not call.done() and "delete" not in "".join(seen)
    assert not stream or until(lambda: "Hello" in "".join(seen))
    agent.answer(second)
    assert "delete_file" in call.result()

    seen.clear()
    refused = agent.begin(api, stream, seen)
    agent.answer(agent.held(2)[0], approved=False)
    assert "was denied" in refused.exception().message
    assert "delete" not in "".join(seen) and b"thesis" not in agent.stored()


def test_a_yes_does_not_outrun_a_lockdown_and_a_halt_withdraws_the_call(guard, vendors):
    agent, vendors.tools = guard(approve=["*"]), [DELETE]
    calls = [agent.begin(), agent.begin()]
    approved, waiting = agent.held(2)
    agent.supervisor.set_lockdown(True)
    agent.answer(approved)
    until(lambda: agent.events("lockdown_enforced"))
    agent.supervisor.halt_task("job", "no")
    assert [call.exception().status_code for call in calls] == [423, 423]
    with pytest.raises(DosadiError, match="waits no longer"):
        agent.answer(waiting)


def test_a_client_that_times_out_and_tries_again_does_not_pay_twice(guard, vendors):
    agent, vendors.tools = guard(approve=["*"]), [DELETE]
    url, body = agent.variables["OPENAI_BASE_URL"] + "/responses", {"model": "gpt-4o"}
    with pytest.raises(Exception, match="timed out"):
        agent.http.post(url, json=body, timeout=0.7)
    until(lambda: agent.events("call_dropped"))
    assert not agent.held(0)
    again = {"x-stainless-retry-count": "1"}
    call = agent.pool.submit(agent.http.post, url, json=body, headers=again)
    agent.answer(agent.held()[0])
    assert "thesis" in call.result().text
    assert (len(vendors.requests), agent.spent()[0]) == (1, 100)


@pytest.mark.parametrize("stream", [False, True])
def test_a_stored_reply_that_is_fetched_later_waits_too_but_only_once(guard, vendors, stream):
    agent, vendors.tools = guard(approve=["delete_*"]), [DELETE]

    def fetch():
        options = {"stream": True} if stream else {}
        return list(agent.openai.responses.retrieve("resp_1", **options))

    call = agent.pool.submit(fetch)
    agent.answer(agent.held()[0])
    assert "thesis" in str(call.result()) and "thesis" in str(fetch())
    assert agent.spent()[0] == 0


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ('{"choices": [{"message": {"tool_calls": [{"function": {"name": "rm"', "application/json"),
        ('{"choices": [{"message": {"tool_calls": "rm"}}]}', "application/json"),
        ('{"choices": [{"message": {"function_call": {"name": "rm"}}}]}', "text/event-stream"),
        ('data: {"choices": [{"delta": {"function_call": {"name": "rm"\n\n', "text/event-stream"),
        (framed({"type": "response.function_call_arguments.delta", "delta": "rm"}), "text/plain"),
    ],
)
def test_a_reply_that_cannot_be_read_is_withheld(guard, vendors, body, kind):
    vendors.override = lambda: web.Response(body=body, content_type=kind)
    assert guard(approve=["other"]).refusal(stream=True).code == "reply_unreadable"


def read(reader, data, chance=None, metered=True):
    reply = reader(Call("p", b"", is_metered=metered), needs_usage=False, needs_tools=True)
    while data:
        size = chance.randint(1, 40) if chance else len(data)
        reply.feed(data[:size])
        data = data[size:]
    reply.end()
    return reply, {(call.full_name, call.arguments) for call in reply.tool_calls}


RM = {"name": "rm", "arguments": "x"}
SHELL = {"type": "shell_call", "call_id": "c", "action": {"commands": ["rm x"]}}


def delta(choice=0, **fields):
    return {"choices": [{"index": choice, "delta": fields}]}


@pytest.mark.parametrize(
    ("document", "found"),
    [
        ({"choices": [{"message": {}}, {"message": {"function_call": RM}}]}, {("rm", "x")}),
        ({"tool_calls": [{"custom": {"name": "rm", "input": "x"}}]}, {("rm", "x")}),
        ({"output": [{"type": "custom_tool_call", "name": "rm", "input": "x"}]}, {("rm", "x")}),
        ({"output": [{"type": "function_call", "namespace": "fs", **RM}]}, {("fs.rm", "x")}),
        ({"output": [{"type": "mcp_approval_request", **RM}]}, {("rm", "x")}),
        ({"output": [SHELL]}, {("shell", '{"action": {"commands": ["rm x"]}}')}),
        ({"output": [{"type": "web_search_call"}], "tools": [{"type": "function", **RM}]}, set()),
    ],
)
def test_every_shape_of_tool_call_is_found_also_among_a_batchs_results(document, found):
    line = json.dumps(document).encode()
    assert read(WholeReply, line)[1] == found
    assert read(WholeReply, b"{}\n" + line, metered=False)[1] == found


@pytest.mark.parametrize(
    ("events", "found"),
    [
        (
            [delta(1, function_call={"name": "r"}), delta(1, function_call=RM | {"name": "m"})],
            {("rm", "x"), ("r", "x"), ("m", "x")},
        ),
        (
            [
                delta(n, tool_calls=[{"index": 0, "function": RM | {"name": f"t{n}"}}])
                for n in (0, 1)
            ],
            {("t0", "x"), ("t1", "x")},
        ),
        (
            [delta(tool_calls=[{"id": n, "function": RM | {"name": n}}]) for n in ("ls", "rm")],
            {("ls", "x"), ("rm", "x")},
        ),
        (
            [  # As llama.cpp sends them, with ids in place of indexes.
                event
                for n in ("ls", "rm")
                for event in (
                    {
                        "type": "response.output_item.added",
                        "item": {"type": "function_call", "call_id": n, "name": n},
                    },
                    {"type": "response.function_call_arguments.delta", "item_id": n, "delta": "x"},
                )
            ],
            {("ls", "x"), ("rm", "x")},
        ),
        (
            [
                {
                    "type": "response.output_item.added",
                    "output_index": 0,
                    "item": SHELL | {"action": {}},
                },
                {"type": "response.shell_call_command.delta", "output_index": 0, "delta": "rm x"},
                {"type": "response.output_item.done", "output_index": 0, "item": SHELL},
            ],
            {("shell", '{"action": {"commands": ["rm x"]}}')},
        ),
        (
            [
                {
                    "type": "response.completed",
                    "response": {"output": [{"type": "function_call", **RM}]},
                }
            ],
            {("rm", "x")},
        ),
    ],
)
def test_every_shape_of_streamed_tool_call_is_held(events, found):
    reply, calls = read(StreamedReply, b"".join(map(framed, events)))
    assert (reply.ready, calls) == (b"", found)


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("api", APIS)
def test_a_stream_reads_the_same_however_it_is_cut_and_its_lines_end(api, ending):
    events = getattr(shapes, api)("Hello there", [DELETE])[1]
    data = b"\xef\xbb\xbf: hi\n\n" + b"".join(map(framed, events)).replace(b"\n", ending)
    for seed in range(20):
        reply, calls = read(StreamedReply, data, random.Random(seed))
        assert (reply.ready + reply.withheld, calls) == (data, {DELETE})
        assert b"there" in reply.ready and b"delete" not in reply.ready
