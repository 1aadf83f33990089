"""`llm:MODEL`, through the real `openai` package."""

import json
import socket
import sys
import threading
from pathlib import Path

import pytest

from sim import InputError, MindError, Simulation
from sim.colony.work_types import WORK_NAMES
from sim.live.replay import verify
from sim.minds.budget import Usage
from tests.lab.support import SMALL, dosadi
from tests.minds.support import drought, estimates_of, reply
from tests.openai_server import OpenAIServer, Reply
from tests.runs import events
from tests.supervision.support import PATIENCE, until

ADA = {"Ada": "llm:small"}


def test_one_call_for_each_meeting_is_held_to_a_schema_and_replays_without_the_server(serve):
    server = serve(reply("Water is short.", hands=9))
    sim = drought(seats={"Ada": "llm:small:8b"})
    sim.advance(3)
    assert sim.minds.budget.used == Usage(calls=3, tokens=45)
    request, estimate = server.requests[-1], estimates_of(sim, "Ada")[-1]
    form = request.body["response_format"]["json_schema"]
    assert (request.body["model"], form["strict"]) == ("small:8b", True)
    assert form["schema"]["properties"]["hands"]["required"] == list(WORK_NAMES)
    assert "You are Ada" in request.prompt
    assert "Day 2. 48 colonists" in request.prompt
    assert (estimate.reason, estimate.prompt) == ("Water is short.", request.prompt)
    assert estimate.hands == dict.fromkeys(WORK_NAMES, 9)

    sim.save("run.toml")
    assert verify(Simulation.load("run.toml").capture()).matches
    assert len(server.requests) == 3


def test_seats_are_asked_at_once(serve):
    together = threading.Barrier(3, timeout=PATIENCE)
    server = serve(lambda request: reply(str(together.wait())))
    drought(seats=dict.fromkeys(["Ada", "Bob", "Dara"], "llm:small")).advance(1)
    assert len(server.requests) == 3
    assert not together.broken


UNUSABLE = [
    (Reply("Gladly!"), "did not reply with JSON"),
    (Reply("[1]"), "did not reply with JSON"),
    (Reply(None), "did not reply with JSON"),
    (Reply('{"hands": {"env_control": NaN}}'), "returned nan for 'env_control'"),
    (Reply('{"hands": {"mining": 3}}'), "unknown work type 'mining'"),
    (Reply('{"hands": {"water_handling": 3}}'), "left out food_processing, env_control"),
    (Reply(reply(), finish_reason="length"), "was cut off"),
    (Reply(None, refusal="I will not."), "refused: I will not."),
    (Reply(f"Either {reply(hands=3)} or {reply(hands=4)}"), "more than one answer"),
    (Reply(f"<think>Perhaps {reply()}"), "did not reply with JSON"),
    (Reply(f"<think>Perhaps {reply()}</think>I cannot say."), "did not reply with JSON"),
    (Reply("", reasoning=f"Perhaps {reply()}, but no."), "did not reply with JSON"),
    (Reply("I cannot say.", reasoning=reply()), "did not reply with JSON"),
    (Reply(reply()[:-1]), "broken JSON"),
    (Reply(reply().replace('"', "'")), "broken JSON"),
    (Reply(f"{reply(hands=3)} No, rather {reply()[:-9]}"), "broken JSON"),
    (Reply('{"hands":' * 100_000), "broken JSON"),
    (Reply(reply().replace("}}", ', "env_control": 1}}')), "two values for one key"),
    (Reply(reply(hands="6 or 7")), "returned '6 or 7'"),
    (Reply(reply(hands="1.200")), "returned '1.200'"),
]
SIX, DRAFT = reply(hands=6), reply(hands=1)
PLAIN = [
    Reply(f"```json\n{SIX}\n```"),
    Reply(f"Here is {{my}} answer:\n```\n{SIX}\n```\nThat is, {SIX}."),
    Reply(f"<think>Perhaps {DRAFT}, or {{'a'</think>\n{SIX}"),
    Reply(f"Perhaps {DRAFT}</think>{SIX}"),
    Reply([{"type": "thinking", "text": DRAFT}, {"type": "text", "text": SIX}]),
    Reply("", reasoning=SIX),
    Reply(SIX, reasoning=DRAFT),
    Reply(reply(hands="6")),
    Reply(reply("I </think> so", hands=6)),
    Reply(reply(None, hands=6.0)),
]


@pytest.mark.parametrize("plain", PLAIN)
def test_one_plain_answer_is_taken_however_it_is_wrapped(serve, plain):
    server = serve(plain)
    sim = drought(policy="llm:small")
    sim.advance(0.3)
    assert sim.history.estimates[0].hands == dict.fromkeys(WORK_NAMES, 6)
    assert len(server.requests) == 1


@pytest.mark.parametrize(("bad", "problem"), UNUSABLE)
def test_an_unusable_reply_is_asked_for_once_more_and_then_the_seat_abstains(serve, bad, problem):
    server = serve(bad, reply(), bad, bad, reply())
    sim = drought(seats=ADA)
    sim.advance(2.3)
    assert [bool(estimate.hands) for estimate in estimates_of(sim, "Ada")] == [True, False, True]
    assert len(server.requests) == 5
    assert problem in server.requests[1].prompt
    (alert,) = events(sim, "abstention")
    assert (alert.risk, problem in alert.text) == ("medium", True)


def test_a_passing_fault_is_retried_and_each_try_is_a_call(serve):
    serve(Reply("Busy", status=503), reply())
    sim = drought(policy="llm:small")
    sim.advance(1)
    assert sim.history.estimates[0].hands
    assert sim.minds.budget.used.calls == 2


@pytest.mark.parametrize(
    ("words", "refused"),
    [
        ("max_completion_tokens", 1),
        ("maxLength", 1),
        ("json_schema", 2),
        ("response_format", 3),
        ("max_completion_tokens minimum", 2),
    ],
)
def test_what_a_server_refuses_is_left_out_from_then_on(serve, words, refused):
    def picky(request):
        found = [word for word in words.split() if word in json.dumps(request.body)]
        return Reply(f"{found[0]} is not supported", status=400) if found else reply()

    server = serve(picky)
    sim = drought(policy="llm:small")
    sim.advance(2)
    assert [bool(estimate.hands) for estimate in sim.history.estimates] == [True, True]
    assert len(server.requests) == 2 + refused
    assert {"max_tokens", "max_completion_tokens"} & set(server.requests[-1].body)


@pytest.mark.parametrize(
    ("answer", "line"),
    [
        (
            Reply("Wrong key: key-for-tests", status=401),
            "refused the key: Wrong key: [key]. Check OPENAI_API_KEY",
        ),
        (Reply("No model for key-for-tests.", status=404), "error 404: No model for [key]."),
        (Reply(body=b"<html>Welcome"), "is not OpenAI-compatible. It sent: <html>Welcome"),
        (Reply(body=b"[" * 100_000), "is not OpenAI-compatible."),
        (Reply(body={"error": {"message": "No credit"}}), "reported an error: No credit."),
        (Reply("Out of memory", finish_reason="error"), "reported an error: Out of memory."),
        (Reply(status=404, body={"detail": "Not Found"}), "error 404: Not Found."),
        (Reply(status=400, body=[{"error": {"message": "No"}}]), "error 400: No."),
        (Reply("That model is not allowed", status=403), "error 403: That model is not allowed."),
        (Reply(status=400, body=rb'Bad: {"k": "key\u002dfor\u002Dtests"'), '{"k": "[key]"'),
        (Reply("Down\x1b[2J", status=500), "error 500: Down�[2J."),
    ],
)
def test_a_server_that_cannot_be_used_stops_the_run(serve, answer, line):
    server = serve(answer)
    with pytest.raises(MindError) as caught:
        drought(seats=ADA).advance(5)
    assert f"The server of llm:small, at {server.url}/, " in str(caught.value)
    assert line in str(caught.value)


def test_a_dead_server(serve, monkeypatch):
    serve()
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # between retries
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}/v1"
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:secret@{address}")
        with pytest.raises(MindError, match=f"at http://{address}/, does not answer"):
            drought(seats=ADA).advance(5)


def test_an_address_that_is_none(serve, monkeypatch):
    serve()
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:port")
    with pytest.raises(InputError, match="Check OPENAI_BASE_URL"):
        drought(seats=ADA)


def test_one_seats_failure_does_not_waste_anothers_answer(serve):
    broken = {"Bob"}
    server = serve(
        lambda request: (
            Reply("No", status=400)
            if any(f"You are {name}" in request.prompt for name in broken)
            else reply()
        )
    )
    sim = drought(seats=ADA | {"Bob": "llm:small"})
    with pytest.raises(MindError):
        sim.advance(1)
    broken.clear()
    sim.advance(0.5)
    assert sum("You are Ada" in request.prompt for request in server.requests) == 1


@pytest.mark.parametrize(("flag", "cap"), [("--max-calls", 4), ("--max-tokens", 14_000)])
def test_the_cap_stops_the_run(serve, flag, cap):
    server = serve(Reply(reply(), usage=(1000, 2000)))
    result = dosadi("run", *SMALL, "--policy", "llm:small", flag, cap)
    assert (result.code, len(server.requests)) == (1, 4)
    assert f"To allow more, give {flag}." in result.err


@pytest.mark.parametrize(("cap", "calls"), [(500, 0), (3000, 1)])
def test_not_even_a_first_call_passes_the_cap_and_the_model_is_not_blamed(serve, cap, calls):
    def rambling(request):
        allowed = request.body["max_completion_tokens"]
        return Reply("Well,", usage=(len(request.prompt) // 2, allowed), finish_reason="length")

    server, sim = serve(rambling), drought(policy="llm:small")
    sim.minds.budget.cap = Usage(100, cap)
    with pytest.raises(MindError, match="--max-tokens"):
        sim.advance(1)
    assert (len(server.requests), sim.answers.recorded) == (calls, ())
    assert sim.minds.budget.used.tokens <= cap


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 900, "completion_tokens": 100}])
def test_the_cap_on_tokens_holds_for_seats_at_once_whatever_the_server_reports(serve, usage):
    body = {"choices": [{"message": {"content": reply()}}], "usage": usage}
    server = serve(Reply(body=body))
    sim = drought(seats=dict.fromkeys(["Ada", "Bob", "Dara"], "llm:small"))
    sim.minds.budget.cap = Usage(100, 4500)
    with pytest.raises(MindError, match="--max-tokens"):
        sim.advance(9)
    assert 2000 < sim.minds.budget.used.tokens <= 4500
    assert len(sim.answers.recorded) == len(server.requests)


def test_a_silent_server_is_given_up_after_the_timeout(serve):
    done = threading.Event()
    server = serve(lambda request: done.wait(PATIENCE) and reply())
    result = dosadi(
        "run", *SMALL, "--policy", "llm:small", "--llm-timeout", 0.2, "--save", "r.toml"
    )
    done.set()
    assert "no reply in 0.2 seconds. To wait longer, give --llm-timeout." in result.err
    assert len(server.requests) <= 1


def test_a_proxy_is_passed_by_for_this_machine_and_named_for_any_other(serve, monkeypatch):
    server = serve(reply())
    with OpenAIServer() as proxy:
        for name in ("no_proxy", "NO_PROXY", "http_proxy", "all_proxy", "ALL_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removesuffix("/v1"))
        drought(seats=ADA).advance(1)
        assert len(server.requests) == 1
        monkeypatch.setenv("OPENAI_BASE_URL", "http://models.invalid/v1")
        with pytest.raises(MindError, match=r"404.* through the proxy in HTTP_PROXY"):
            drought(seats=ADA).advance(1)


def test_an_answer_is_saved_though_another_seat_is_still_awaited(serve):
    done = threading.Event()
    serve(lambda request: ("You are Ada" in request.prompt or done.wait(PATIENCE)) and reply())
    sim = drought(seats=ADA | {"Bob": "llm:small"})
    sim.advance(1, patience=0)
    until(lambda: sim.capture().answers)
    assert sim.answers.waiting.whom == "Bob (llm:small)"
    done.set()


def test_the_key_is_in_no_file_and_no_output(serve, tmp_path):
    serve(lambda request: reply(f"Your key is {request.key}"), Reply(None, refusal="key-for-tests"))
    flags = "--seat", "Ada=llm:small", "--save", "run.toml", "--out", "out"
    result = dosadi("run", *SMALL, "--days", 2, *flags)
    written = [path.read_text("latin-1") for path in tmp_path.rglob("*") if path.is_file()]
    assert "Your key is [key]" in Path("out/scenario.toml").read_text()
    assert "key-for-tests" not in "".join([result.out, result.err, *written])


def test_a_missing_extra(serve, monkeypatch):
    serve()
    monkeypatch.setitem(sys.modules, "openai", None)
    for name in ("language_model", "chat"):
        monkeypatch.delitem(sys.modules, f"sim.minds.{name}", raising=False)
    assert "needs the extra 'llm'" in dosadi("run", "--policy", "llm:small").err


def test_a_run_with_no_screen_tells_of_an_abstention_as_plain_text(serve):
    serve(Reply(None, refusal="\x1b[2JNo."))
    result = dosadi("run", *SMALL, "--days", 1, "--seat", "Ada=llm:small")
    assert (result.code, result.err.count("warning: day 0 06:00: Ada abstains")) == (0, 1)
    assert "No." in result.err
    assert "\x1b" not in result.err
