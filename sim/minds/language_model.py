"""`llm:MODEL`: a language model on any OpenAI-compatible server, through the `openai` package."""

import contextlib
import json
import os
from collections.abc import Iterator

import attrs
import openai

from sim.core.errors import InputError
from sim.core.text import printable
from sim.governance.outside import Answer, Question
from sim.minds.budget import Budget, Usage
from sim.minds.checks import UnusableError, check_hands
from sim.minds.errors import MindError
from sim.minds.prompt import prompt_for, reply_schema
from sim.policy import Briefing, Explained

MOST_REPLY_TOKENS = 4096
"""A reply needs about a hundred. The rest is for models that think before they answer."""
_SECRET_FROM_CHARACTERS = 6
"""A shorter key is a stand-in for a server that wants none, and hiding it would garble words."""


class LanguageModel:
    """Retries and timeouts are the client's own."""

    def __init__(self, name: str, budget: Budget) -> None:
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not name:
            raise InputError("llm: names no model. Write llm:MODEL, with its name on your server.")
        if not (key and key.isascii() and key.isprintable()):
            raise InputError(
                f"llm:{name} needs your key in OPENAI_API_KEY. If its server wants none, set that "
                "to any word."
            )
        self._name, self._budget = name, budget
        try:
            self._client = openai.OpenAI(api_key=key)
        except Exception as error:  # Its class depends on the client's HTTP library.
            raise InputError(
                f"llm:{name} cannot be set up: {printable(str(error), 200)}. Check OPENAI_BASE_URL."
            ) from None

    def __call__(self, question: Question) -> Answer:
        """An unusable reply is asked for once more. After a second, the answer is an abstention."""
        briefing = question.subject
        assert isinstance(briefing, Briefing)
        prompt = prompt_for(question, briefing)
        try:
            return self._ask(prompt, briefing)
        except UnusableError as error:
            prompt += f"\n\nAn earlier reply was of no use: the model {error}"
        try:
            return self._ask(prompt, briefing)
        except UnusableError as error:
            return Answer({}, problem=self._safe(f"asked twice, the model {error}"), prompt=prompt)

    def _ask(self, prompt: str, briefing: Briefing) -> Answer:
        with self._server_faults():
            text = self._complete(prompt, briefing)
        try:
            reply = json.loads(text)
            given = Explained(reply["hands"], reply.get("reason", ""))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise UnusableError('did not reply with JSON that holds "hands".') from None
        answer = check_hands(given, briefing)
        if missing := [name for name in briefing.work if name not in answer.figures]:
            raise UnusableError(f"left out {', '.join(missing)}.")
        return attrs.evolve(answer, prompt=prompt)

    def _complete(self, prompt: str, briefing: Briefing) -> str:
        self._budget.begin_call()
        completion = self._client.chat.completions.create(
            model=self._name,
            messages=[{"role": "user", "content": prompt}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "hands", "strict": True, "schema": reply_schema(briefing)},
            },
            max_completion_tokens=MOST_REPLY_TOKENS,
        )
        if completion.usage:
            self._budget.add(Usage(tokens=completion.usage.total_tokens or 0))
        choice = next(iter(completion.choices), None)
        if choice is None or choice.finish_reason in ("length", "content_filter"):
            raise UnusableError("was cut off.")
        if choice.message.refusal:
            raise UnusableError(f"refused: {self._safe(choice.message.refusal)}")
        return self._without_key(choice.message.content or "")

    @contextlib.contextmanager
    def _server_faults(self) -> Iterator[None]:
        """They stop the run, since the next day's call would fare no better."""
        try:
            yield
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            raise self._failure("refused the key. Check OPENAI_API_KEY.") from None
        except openai.APIConnectionError:
            raise self._failure("does not answer. Start it, or check OPENAI_BASE_URL.") from None
        except openai.APIStatusError as error:
            said = error.body.get("message") if isinstance(error.body, dict) else error.body
            text = self._safe(str(said)).rstrip(".")
            raise self._failure(f"answered with error {error.status_code}: {text}.") from None
        except (openai.APIError, ValueError, TypeError, AttributeError):
            # The client does not check a reply's shape, and passes even a web page on.
            raise self._failure("is not OpenAI-compatible. Check OPENAI_BASE_URL.") from None

    def _failure(self, what: str) -> MindError:
        address = self._client.base_url.copy_with(userinfo=b"", query=None)
        return MindError(f"The server of llm:{self._name}, at {address}, {what}")

    def _safe(self, text: str) -> str:
        return printable(self._without_key(text), 300)

    def _without_key(self, text: str) -> str:
        """Some servers repeat the key in what they say, and that is shown and saved."""
        key = self._client.api_key
        return text.replace(key, "[key]") if len(key) >= _SECRET_FROM_CHARACTERS else text
