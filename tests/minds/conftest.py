import contextlib

import pytest

from tests.openai_server import OpenAIServer


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


@pytest.fixture
def serve(monkeypatch):
    """Starts a server with that script, and points the environment at it."""
    with contextlib.ExitStack() as stack:

        def started(*script):
            server = stack.enter_context(OpenAIServer(*script))
            for name, value in server.environment.items():
                monkeypatch.setenv(name, value)
            return server

        yield started
