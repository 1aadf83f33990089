"""Reading what a model's server sends: its one answer, its tokens, or its words on an error."""

import json
import re
from collections.abc import Iterator, Mapping

from sim.minds.checks import UnusableError

Json = Mapping[str, object]

_TAGS = "think|thinking|thought|reasoning|analysis|scratchpad"
_REASONING_ENDS = re.compile(
    rf"</(?:\w+:)?(?:{_TAGS})>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>", re.IGNORECASE
)
_REASONING_BEGINS = re.compile(
    rf"<(?:\w+:)?(?:{_TAGS})>|\[THINK\]|◁think▷|<\|channel\|>analysis", re.IGNORECASE
)
_OBJECT_BEGINS = re.compile(r"""\{\s*(?:["'“]|//|/\*|\w+\s*:)""")
_FENCE = re.compile(r"\A```(?:json)?|```\Z", re.IGNORECASE)


def parse(text: str) -> object:
    """None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def table_in(holder: object, key: str) -> Json:
    """Empty unless `holder` is an object that has one there."""
    value = holder.get(key) if isinstance(holder, Mapping) else None
    return value if isinstance(value, Mapping) else {}


def answer_in(choice: Json, key: str) -> Json:
    """The one JSON object that holds `key`. Raises `UnusableError` unless there is just one."""
    message = table_in(choice, "message")
    if choice.get("finish_reason") in ("length", "content_filter"):
        raise UnusableError("was cut off.")
    if refusal := message.get("refusal"):
        raise UnusableError(f"refused: {refusal}")
    text = _text_of(message.get("content"))
    if not text.strip():
        # Some servers file the answer as reasoning. With any other word there, it may be a draft.
        thought = _text_of(message.get("reasoning_content") or message.get("reasoning"))
        text = thought if _is_only_json(thought) else ""
    if not _is_only_json(text):
        text = _REASONING_BEGINS.split(_REASONING_ENDS.split(text)[-1])[0]
    answers = [each for each in _objects_in(text) if key in each]
    if not answers:
        raise UnusableError(f'did not reply with JSON that holds "{key}".')
    if any(each[key] != answers[0][key] for each in answers[1:]):
        raise UnusableError("gave more than one answer.")
    return answers[0]


def tokens_in(body: object) -> int:
    """0 if the server does not say."""

    def count(*keys: str) -> int:
        figures = [table_in(body, "usage").get(key) for key in keys]
        known = [int(x) for x in figures if isinstance(x, int | float) and 0 <= x < 1e12]
        return sum(known) if len(known) == len(keys) else 0

    parts = count("prompt_tokens", "completion_tokens") or count("input_tokens", "output_tokens")
    return max(count("total_tokens"), parts)


def words_in(error: object, depth: int = 0) -> str:
    """What a server says in the body of an error, in any of the shapes in use."""
    if isinstance(error, str) or depth > 4:
        return error.strip() if isinstance(error, str) else ""
    parts: list[object] = error if isinstance(error, list) else []
    if isinstance(error, Mapping):
        keys = ("error", "errors", "loc", "message", "msg", "detail", "metadata", "raw")
        parts = [error.get(key) for key in keys]
    return " ".join(dict.fromkeys(filter(None, (words_in(part, depth + 1) for part in parts))))


def _text_of(content: object) -> str:
    """Of a list of parts, those that are text. Others hold reasoning."""
    parts = content if isinstance(content, list) else [content]
    texts = (
        part.get("text")
        if isinstance(part, dict)
        and part.get("type", "text") in ("text", "output_text")
        and not part.get("thought")
        else part
        for part in parts
    )
    return "".join(text for text in texts if isinstance(text, str))


def _is_only_json(text: str) -> bool:
    return isinstance(parse(_FENCE.sub("", text.strip())), dict)


def _objects_in(text: str) -> Iterator[Json]:
    """The outermost ones. One that is broken spoils them all, for it may be the one that counts."""
    decoder, end = json.JSONDecoder(object_pairs_hook=_without_repeats), 0
    while found := _OBJECT_BEGINS.search(text, end):
        try:
            table, end = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError):
            raise UnusableError("replied with broken JSON.") from None
        yield table


def _without_repeats(pairs: list[tuple[str, object]]) -> Json:
    table = dict(pairs)
    if any(table[key] is not value and table[key] != value for key, value in pairs):
        raise UnusableError("gave two values for one key.")
    return table
