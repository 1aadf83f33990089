"""`llm:MODEL`, through the real `openai` package."""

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
from tests.openai_server import Reply
from tests.runs import events
from tests.supervision.support import PATIENCE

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
]


@pytest.mark.parametrize(("bad", "problem"), UNUSABLE)
def test_an_unusable_reply_is_asked_for_once_more_and_then_the_seat_abstains(serve, bad, problem):
    server = serve(bad, reply(), bad, bad, reply())
    sim = drought(seats=ADA)
    sim.advance(3)
    assert [bool(estimate.hands) for estimate in estimates_of(sim, "Ada")] == [True, False, True]
    assert len(server.requests) == 5
    assert problem in server.requests[1].prompt
    (alert,) = events(sim, "abstention")
    assert (alert.risk, problem in alert.text) == ("medium", True)


def test_a_passing_fault_is_retried_by_the_client(serve):
    serve(Reply("Busy", status=503), reply())
    sim = drought(policy="llm:small")
    sim.advance(1)
    assert sim.history.estimates[0].hands


@pytest.mark.parametrize(
    ("answer", "line"),
    [
        (
            Reply("Wrong key: key-for-tests", status=401),
            "refused the key. Check OPENAI_API_KEY",
        ),
        (Reply("No model for key-for-tests.", status=404), "error 404: No model for [key]."),
        (Reply(usage=("many", "few")), "is not OpenAI-compatible."),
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
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # between the client's retries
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


@pytest.mark.parametrize(("flag", "cap"), [("--max-calls", 4), ("--max-tokens", 50)])
def test_the_cap_stops_the_run(serve, flag, cap):
    server = serve(reply())
    result = dosadi("run", *SMALL, "--policy", "llm:small", flag, cap)
    assert (result.code, len(server.requests)) == (1, 4)
    assert f"To allow more, give {flag}." in result.err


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
    monkeypatch.delitem(sys.modules, "sim.minds.language_model", raising=False)
    assert "pip install '.[llm]'" in dosadi("run", "--policy", "llm:small").err


def test_a_run_with_no_screen_tells_of_an_abstention_as_plain_text(serve):
    serve(Reply(None, refusal="\x1b[2JNo."))
    result = dosadi("run", *SMALL, "--days", 1, "--seat", "Ada=llm:small")
    assert (result.code, result.err.count("warning: day 0 06:00: Ada abstains")) == (0, 1)
    assert "No." in result.err
    assert "\x1b" not in result.err
