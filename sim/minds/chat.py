"""Calls to an OpenAI-compatible server, through the `openai` package. Every request is counted."""

import contextlib
import os
import re
import ssl
import time
import urllib.parse
import urllib.request
from collections.abc import Callable
from typing import Any

import openai

from sim.core.errors import InputError
from sim.core.hosts import is_this_machine
from sim.core.text import plural, printable
from sim.minds.budget import Budget, cap_reached
from sim.minds.errors import MindError
from sim.minds.replies import Json, parse, table_in, tokens_in, words_in

MOST_REPLY_TOKENS = 4096
"""A reply needs about a hundred. The rest is for models that think before they answer."""
CHARACTERS_A_TOKEN = 2
"""For a server that reports no usage. A briefing is mostly figures, which take many tokens."""
RETRIES = 2
_VENDOR = "https://api.openai.com/v1"
_PASSWORD = re.compile(r"//[^/@\s]{1,200}@")
_MOST_REPLY_BYTES = 10_000_000
_MOST_PAUSE_SECONDS = 60.0
_SECRET_FROM_CHARACTERS = 6
"""A shorter key is a stand-in for a server that wants none, and hiding it would garble words."""

_FORMATS = ("schema with limits", "schema", "json_object", "none")
"""How the reply's form is asked for. Each is tried when the server refuses the one before."""
_ABOUT_LIMITS = re.compile(r"minimum|maximum(?! context)|max_?length|max_?items", re.IGNORECASE)
_ABOUT_FORMAT = re.compile(r"schema|response.format|json.(object|mode)|grammar", re.IGNORECASE)


class ChatClient:
    """A server's faults stop the run, since the next day's call would fare no better."""

    def __init__(self, model: str, budget: Budget) -> None:
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not model:
            raise InputError("llm: names no model. Write llm:MODEL, with its name on your server.")
        if not (key and key.isascii() and key.isprintable()):
            raise InputError(
                f"llm:{model} needs your key in OPENAI_API_KEY. If its server wants none, set that "
                "to any word."
            )
        self._model, self._budget, self._key = model, budget, _pattern_of(key)
        self._token_field, self._format = "max_completion_tokens", 0
        self._proxy = ""
        try:
            url = urllib.parse.urlsplit(os.environ.get("OPENAI_BASE_URL") or _VENDOR)
            direct = None
            if is_this_machine(url.hostname or ""):  # No proxy could reach it.
                trust = ssl.create_default_context() if url.scheme == "https" else False
                direct = openai.DefaultHttpxClient(trust_env=False, verify=trust)
            else:
                self._proxy = _proxy_variable(url)
            # The client's own retries would be calls that no cap had counted.
            self._client = openai.OpenAI(
                api_key=key, base_url=url.geturl(), max_retries=0, http_client=direct
            )
        except Exception as error:  # Its class depends on the client's HTTP library.
            raise InputError(
                f"llm:{model} cannot be set up: {self._safe(str(error))}. {self._what_to_check()}"
            ) from None

    def complete(self, prompt: str, schema: Callable[[bool], dict[str, object]]) -> Json:
        """The reply's first choice. Raises `MindError`."""
        retries = 0
        while True:
            field, form = self._token_field, self._format
            try:
                return self._post(prompt, field, _format_option(_FORMATS[form], schema))
            except openai.APIStatusError as error:
                status, text = error.status_code, self._masked(error.response.text)
                if status in (400, 422, 500, 501) and self._give_way(text, field, form):
                    continue
                failure = self._refusal(status, text)
                if status < 500 and status not in (408, 409, 429):
                    raise failure from None
                pause = _pause_asked(error.response.headers)
            except (openai.APITimeoutError, TimeoutError):
                waited = plural(self._budget.timeout, "second")
                what = f"gave no reply in {waited}. To wait longer, give --llm-timeout."
                raise self._failure(what) from None
            except openai.APIConnectionError as error:
                why = self._safe(str(error.__cause__ or error))
                failure = self._failure(f"does not answer ({why}). {self._what_to_check()}")
                pause = None
            if (retries := retries + 1) > RETRIES:
                raise failure
            time.sleep(retries / 2 if pause is None else pause)

    def _post(self, prompt: str, token_field: str, options: dict[str, Any]) -> Json:
        """One request, within the caps. Returns its first choice, without the key."""
        asked, seconds = len(f"{prompt}{options}") // CHARACTERS_A_TOKEN, self._budget.timeout
        with self._budget.call(asked, MOST_REPLY_TOKENS) as allowed:
            options = {token_field: allowed, **options}
            deadline, data = time.monotonic() + seconds, bytearray()
            with self._client.chat.completions.with_streaming_response.create(
                model=self._model,
                messages=[{"role": "user", "content": prompt}],
                timeout=seconds,
                **options,
            ) as response:
                try:
                    # Some servers send blanks while they think, and so never seem to be silent.
                    for chunk in response.iter_bytes():
                        data += chunk
                        if time.monotonic() > deadline or len(data) > _MOST_REPLY_BYTES:
                            break
                except Exception as error:  # Its class depends on the client's HTTP library.
                    if time.monotonic() <= deadline:
                        request = response.http_request
                        raise openai.APIConnectionError(request=request) from error
                finally:
                    text = data.decode("utf-8-sig", "replace").strip()
                    body = parse(text)
                    self._budget.charge(tokens_in(body) or asked + len(text) // CHARACTERS_A_TOKEN)
        if body is None and time.monotonic() > deadline:
            raise TimeoutError
        choice = self._choice_in(self._masked(text))
        if allowed < MOST_REPLY_TOKENS and choice.get("finish_reason") == "length":
            raise cap_reached(self._budget.cap.tokens, "token")  # That is no fault of the model's.
        return choice

    def _choice_in(self, text: str) -> Json:
        body = parse(text)
        choices = body.get("choices") if isinstance(body, dict) else None
        choice = choices[0] if choices and isinstance(choices, list) else None
        if isinstance(choice, dict) and choice.get("finish_reason") != "error":
            return choice
        message = table_in(choice, "message").get("content")
        said = words_in(choice) or words_in(body) or words_in(message)
        if said or choice:
            raise self._failure(f"reported an error: {self._safe(said) or 'it gave no reason'}.")
        if choices == []:
            return {}
        raise self._failure(
            f"is not OpenAI-compatible. It sent: {self._safe(text, 80)}. {self._what_to_check()}"
        )

    def _give_way(self, complaint: str, field: str, form: int) -> bool:
        """Leave out what the server has refused, from now on. False if that is not the trouble."""
        said = words_in(parse(complaint)) or complaint
        if field in said and field != "max_tokens":
            self._token_field = "max_tokens"
        elif form == 0 and _ABOUT_LIMITS.search(said):
            self._format = max(self._format, 1)
        elif form + 1 < len(_FORMATS) and _ABOUT_FORMAT.search(said):
            self._format = max(self._format, form + 1)
        else:
            return False
        return True

    def _refusal(self, status: int, text: str) -> MindError:
        said = self._safe(words_in(parse(text)) or text) or "it gave no reason"
        if status == 401:
            return self._failure(f"refused the key: {said}. Check OPENAI_API_KEY.")
        through = f" The call went through the proxy in {self._proxy}." if self._proxy else ""
        return self._failure(f"answered with error {status}: {said}.{through}")

    def _failure(self, what: str) -> MindError:
        address = self._masked(str(self._client.base_url.copy_with(userinfo=b"", query=None)))
        return MindError(f"The server of llm:{self._model}, at {address}, {what}")

    def _what_to_check(self) -> str:
        return "Check OPENAI_BASE_URL" + (
            f", and the proxy in {self._proxy}." if self._proxy else "."
        )

    def _safe(self, text: str, limit: int = 300) -> str:
        return printable(_PASSWORD.sub("//", self._masked(text)).strip(), limit).rstrip(".")

    def _masked(self, text: str) -> str:
        """Some servers repeat the key in what they say, and that is shown and saved."""
        return self._key.sub("[key]", text) if self._key else text


def _pattern_of(key: str) -> re.Pattern[str] | None:
    """It matches the key with any of its characters escaped, as in JSON or in a URL."""
    if len(key) < _SECRET_FROM_CHARACTERS:
        return None
    spellings = (
        rf"(?:\\{{0,7}}{re.escape(c)}|\\{{1,8}}u(?i:{ord(c):04x})|%(?i:{ord(c):02x}))"
        if not c.isalnum()
        else rf"(?:{c}|\\{{1,8}}u(?i:{ord(c):04x}))"
        for c in key
    )
    return re.compile("".join(spellings))


def _format_option(name: str, schema: Callable[[bool], dict[str, object]]) -> dict[str, object]:
    if not name.startswith("schema"):
        return {} if name == "none" else {"response_format": {"type": name}}
    wanted = {"name": "answer", "strict": True, "schema": schema(name != "schema")}
    return {"response_format": {"type": "json_schema", "json_schema": wanted}}


def _pause_asked(headers: Any) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with contextlib.suppress(KeyError, ValueError):
            return min(_MOST_PAUSE_SECONDS, max(0.0, float(headers[name]) * unit))
    return None


def _proxy_variable(url: urllib.parse.SplitResult) -> str:
    """The name of the one that calls to `url` obey, if any does."""
    if urllib.request.proxy_bypass(url.hostname or ""):
        return ""
    names = (f"{url.scheme}_proxy", "all_proxy")
    spelled = (each for name in names for each in (name, name.upper()))
    return next((name for name in spelled if os.environ.get(name)), "")
