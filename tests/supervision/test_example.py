"""examples/budgeted_agent.py, through the real `openai` package."""

import runpy
import sys
from pathlib import Path

import pytest

from tests.openai_server import OpenAIServer, Reply
from tests.supervision.support import kinds

EXAMPLE = Path(__file__).parents[2] / "examples/budgeted_agent.py"


@pytest.fixture
def run_agent(tmp_path, monkeypatch, capsys):
    def run(server):
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        runpy.run_path(str(EXAMPLE), run_name="__main__")
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [EXAMPLE.name, "small"])
    return run


def test_its_budget_stops_the_agent_and_a_restart_spends_nothing(run_agent, tmp_path):
    with OpenAIServer(Reply("Water is precious.", usage=(1500, 500))) as server:
        first, second = run_agent(server), run_agent(server)
    # Each call costs 1,500 × $2.50 + 500 × $10 a million, and the third passes 5,000 tokens.
    assert first.splitlines()[1] == "4,000 tokens, $0.0175"
    assert "Stopped: Token count 6,000 exceeds maximum 5,000" in first
    assert second.startswith("Stopped: Still halted: budget_exceeded")
    assert ["precious" in request.prompt for request in server.requests] == [False, True, True]
    assert kinds(tmp_path / "agents")[-3:] == ["budget_exceeded", "task_halted", "halt_enforced"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [(Reply("Wrong key", status=401), "Wrong key"), (Reply(usage=None), "no token counts")],
)
def test_a_server_that_cannot_be_used_gets_one_line(run_agent, reply, message):
    with OpenAIServer(reply) as server, pytest.raises(SystemExit, match=message):
        run_agent(server)
    assert len(server.requests) == 1
