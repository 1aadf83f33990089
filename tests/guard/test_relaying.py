"""What the guard lets through arrives as it was sent, and what it cannot hold does not pass."""

import gzip
import http.client
import json
import shutil
import socket

import openai
import pytest
from aiohttp import web

from dosadi_tui.guard.upstreams import find_upstreams, guarded_variables
from tests.guard import vendors as shapes
from tests.guard.conftest import KEY, until
from tests.guard.vendors import APIS, framed

PATHS = {"chat": "/chat/completions", "responses": "/responses", "messages": "/v1/messages"}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", APIS)
def test_a_call_and_its_reply_pass_byte_for_byte_and_are_booked(guard, vendors, api, stream):
    agent, vendors.tools = guard(approve=["rm"], max_cost_per_task=1), [("ls", '{"in": "é"}')]
    variable = "ANTHROPIC_BASE_URL" if api == "messages" else "OPENAI_BASE_URL"
    direct = vendors.address + "/v1" * (api != "messages")
    body = json.dumps({"model": "gpt-4o", "stream": stream}, indent=1)
    theirs, ours = (
        agent.http.post(f"{base}{PATHS[api]}?a=%2F", content=body, headers={"x-mine": "1"})
        for base in (direct, agent.variables[variable])
    )
    assert ours.content == theirs.content
    assert ours.headers["content-type"] == theirs.headers["content-type"]
    (first, _), (second, sent) = vendors.requests
    assert (second.raw_path, second.headers["x-mine"]) == (first.raw_path, "1")
    assert sent == body.encode() or (api, stream) == ("chat", True)
    assert "Hello" in agent.ask(api, stream)
    # A million tokens in and out cost $2.50 and $10 for one model, and $3 and $15 for the other.
    cost = 70 * 3 + 30 * 15 if api == "messages" else 70 * 2.5 + 30 * 10
    assert agent.spent() == (200, pytest.approx(2 * cost / 1e6))
    secret = agent.variables[variable].split("/")[3]
    for private in (KEY, "private prompt", "Hello", secret):
        assert private.encode() not in agent.stored()
    assert secret not in str([(each.raw_path, each.raw_headers) for each, _ in vendors.requests])


def test_a_client_that_asks_for_a_streams_usage_gets_it(guard):
    assert "total_tokens" in guard().ask(stream=True, stream_options={"include_usage": True})


@pytest.mark.parametrize("api", APIS)
def test_the_servers_own_errors_pass_and_cost_nothing(guard, vendors, api):
    agent, body = guard(max_tokens_per_task=500), {"error": {"message": f"Bad key {KEY}"}}
    vendors.override = lambda: web.json_response(body, status=401)
    error = agent.refusal(api)
    assert (error.status_code, error.response.json(), agent.spent()) == (401, body, (0, 0))
    event = framed({"type": "error", "error": {"message": "Overloaded"}})
    vendors.override = lambda: web.Response(body=event, content_type="text/event-stream")
    assert "Overloaded" in str(agent.refusal(api, stream=True))
    assert KEY.encode() not in agent.stored()


def test_a_compressed_reply_is_read_and_one_in_an_unknown_code_is_withheld(guard, vendors):
    agent, coding = guard(max_tokens_per_task=500), {"Content-Encoding": "gzip"}
    body = gzip.compress(json.dumps(shapes.chat("Hello", [])[0]).encode())
    vendors.override = lambda: web.Response(
        body=body, headers=coding, content_type="application/json"
    )
    assert "Hello" in agent.ask()
    assert agent.spent()[0] == 100
    coding["Content-Encoding"] = "gzip, identity"
    assert agent.refusal().code == "reply_unreadable"


def test_a_redirect_is_followed_by_nobody(guard, vendors):
    elsewhere = {"Location": f"{vendors.address}/elsewhere"}
    vendors.override = lambda: web.Response(status=307, headers=elsewhere)
    assert guard().refusal().code == "redirect"
    assert len(vendors.requests) == 1


def test_only_the_secret_path_is_served_and_a_large_body_is_refused_unread(guard, vendors):
    _, _, host, secret, rest = guard().variables["OPENAI_BASE_URL"].split("/", 4)

    def status(path, **headers):
        connection = http.client.HTTPConnection(host, timeout=30)
        connection.request("POST", path, headers=headers)
        with connection.getresponse() as response:
            return response.status

    assert status("/v1/chat/completions") == status(f"/{'0' * 32}/{rest}/models") == 404
    assert status(f"/{secret}/{rest}/%2e%2e/admin") == 400
    assert status(f"/{secret}/{rest}/responses", **{"Content-Length": str(10**9)}) == 413
    assert status(f"/{secret}/{rest}/responses", Upgrade="websocket") == 501
    assert not vendors.requests


def test_a_server_that_is_down_is_named_without_its_path(guard, vendors, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        ours.shutdown(socket.SHUT_RD)
        host = f"127.0.0.1:{ours.getsockname()[1]}"
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:hidden@{host}/hidden/v1")
        agent = guard()
        with pytest.raises(openai.InternalServerError, match=host) as caught:
            agent.openai.with_options(max_retries=0).models.list()
    assert "hidden" not in str(caught.value) + agent.stored().decode()


def test_a_stream_that_breaks_off_breaks_off_for_the_agent_too(guard, vendors):
    agent, vendors.paused, seen = guard(), True, []
    call = agent.begin(stream=True, seen=seen)
    until(lambda: seen)
    transport = vendors.requests[0][0].transport
    transport.get_extra_info("socket").shutdown(socket.SHUT_RDWR)
    assert isinstance(call.exception(), openai.APIConnectionError)


def test_without_its_folder_it_refuses(guard, vendors):
    agent = guard()
    agent.ask()
    agent.settle()
    log = agent.folder / "task_log.jsonl"
    log.unlink()
    log.mkdir()
    assert agent.refusal().code == "folder_unreachable"
    log.rmdir()
    assert agent.ask()
    agent.settle()
    shutil.rmtree(agent.folder)
    assert agent.refusal().code == "folder_unreachable"
    assert (len(vendors.requests), agent.folder.exists()) == (2, False)


def test_the_vendors_are_the_default_and_a_proxy_stands_only_before_them(vendors, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", vendors.address)
    found = find_upstreams({"OPENAI_BASE_URL": ""})  # These are only values: nothing connects.
    assert str(found["openai"].url_of("/models", "")) == "https://api.openai.com/v1/models"
    assert str(found["anthropic"].url_of("/v1/x", "a=1")) == "https://api.anthropic.com/v1/x?a=1"
    assert found["openai"].proxy == vendors.address
    for here in (vendors.address, vendors.address.replace("127.0.0.1", "0.0.0.0")):
        assert find_upstreams({"OPENAI_BASE_URL": here})["openai"].proxy is None
    variables = guarded_variables({"NO_PROXY": "intranet"}, 1, "s", "a/b")
    assert variables["NO_PROXY"] == variables["no_proxy"] == "intranet,127.0.0.1"
    assert [each.guard_task for each in find_upstreams(variables).values()] == ["a/b", "a/b"]
    with pytest.raises(ValueError, match="ANTHROPIC_BASE_URL is not an address"):
        find_upstreams({"ANTHROPIC_BASE_URL": "localhost:8080"})
