"""The tool calls in a reply, found by their shape in any of the vendors' formats."""

import json
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import attrs

_RUN_BY_THE_VENDOR = frozenset(
    {
        "code_interpreter_call",
        "file_search_call",
        "image_generation_call",
        "mcp_call",
        "mcp_tool_use",
        "server_tool_use",
        "web_search_call",
    }
)
"""These have run before the reply is made. Any other kind, also a new one, is the agent's."""
_CALL_TYPES = ("_call", "tool_use", "mcp_approval_request")
_NO_CALLS_IN = ("embedding", "instructions", "logprobs", "metadata", "text", "tool_choice", "tools")
_NOT_SEARCHED = frozenset({*_NO_CALLS_IN, "usage", "tool_calls", "function_call"})
"""The last two are read by `_chat_calls`."""
_NOT_ARGUMENTS = frozenset({"id", "call_id", "status", "type", "caller"})
_STREAMED_ARGUMENTS = (
    "response.function_call_arguments.",
    "response.custom_tool_call_input.",
    "response.shell_call_command.",
)


class ToolCall(NamedTuple):
    """A tool that a model asks its agent to run."""

    id: str
    name: str
    arguments: str
    namespace: str = ""

    @property
    def full_name(self) -> str:
        return f"{self.namespace}.{self.name}" if self.namespace else self.name

    def meaning(self) -> str:
        """The same for two calls that differ only in their ids, spaces and order of keys."""
        try:
            return self.full_name + json.dumps(json.loads(self.arguments), sort_keys=True)
        except (ValueError, RecursionError):
            return f"{self.full_name} {self.arguments}"


def tool_calls_in(node: Any) -> Iterator[ToolCall]:
    """Those in a whole reply, or in a list of stored ones. An unknown shape raises."""
    if isinstance(node, list):
        for each in node:
            yield from tool_calls_in(each)
    elif isinstance(node, dict):
        kind = node.get("type")
        if isinstance(kind, str) and kind.endswith(_CALL_TYPES):
            if kind not in _RUN_BY_THE_VENDOR:
                yield _item_call(kind, node)
            return
        yield from (call for _, call in _chat_calls(node))
        for key, value in node.items():
            if isinstance(value, dict | list) and key not in _NOT_SEARCHED:
                yield from tool_calls_in(value)


@attrs.define
class _Pieces:
    """One call of a stream, so far."""

    id: str = ""
    names: list[str] = attrs.Factory(list)
    namespace: str = ""
    opening: str = ""
    """The arguments that it began with, which count unless others follow."""
    arguments: list[str] = attrs.Factory(list)

    def add(self, piece: ToolCall) -> None:
        self.id, self.namespace = self.id or piece.id, self.namespace or piece.namespace
        self.names += filter(None, [piece.name])

    def readings(self) -> Iterator[ToolCall]:
        """Some clients join the pieces of a name, and others take one of them."""
        if not self.names:
            raise ValueError("a tool call has no name")
        arguments = "".join(self.arguments) or self.opening
        names = self.names[:1] if len(set(self.names)) == 1 else ["".join(self.names), *self.names]
        return (ToolCall(self.id, name, arguments, self.namespace) for name in names)


class StreamedToolCalls:
    """Puts together the tool calls of a stream, as its clients would."""

    def __init__(self) -> None:
        self._pieces: dict[Hashable, _Pieces] = {}
        self._whole: list[ToolCall] = []

    @property
    def begun(self) -> bool:
        return bool(self._pieces or self._whole)

    def take(self, event: dict[str, Any]) -> None:
        kind = str(event.get("type"))
        if kind in ("content_block_start", "response.output_item.added"):
            for call in tool_calls_in(event):
                pieces = self._place_of(event)
                pieces.add(call)
                pieces.opening = call.arguments
        elif kind == "content_block_delta":
            if "partial_json" in event["delta"] and event["index"] in self._pieces:
                self._place_of(event).arguments.append(event["delta"]["partial_json"])
        elif kind.startswith(_STREAMED_ARGUMENTS):
            pieces = self._place_of(event)
            if "delta" in event:
                pieces.arguments.append(event["delta"])
            elif (done := event.get("arguments", event.get("input"))) is not None:
                self._whole += [call._replace(arguments=_text(done)) for call in pieces.readings()]
        elif "choices" in event:
            for choice in event["choices"] or ():
                self._take_choice(choice)
        else:
            found = list(tool_calls_in(event))
            self._whole += found
            # What a built-in tool streams is a part of its arguments, and here are all of them.
            if kind == "response.output_item.done" and found and "name" not in event["item"]:
                self._pieces.pop(_place_in(event), None)

    def calls(self) -> list[ToolCall]:
        """Each call once. If the stream tells one in two ways that differ, both are here."""
        # A call that is only announced says nothing that its whole form does not.
        told = {(call.id, call.name) for call in self._whole}
        built = [
            call
            for pieces in self._pieces.values()
            for call in pieces.readings()
            if call.arguments or (call.id, call.name) not in told
        ]
        return list({(call.id, call.meaning()): call for call in (*built, *self._whole)}.values())

    def _place_of(self, event: dict[str, Any]) -> _Pieces:
        return self._pieces.setdefault(_place_in(event), _Pieces())

    def _take_choice(self, choice: dict[str, Any]) -> None:
        self._whole += tool_calls_in(choice.get("message"))
        for index, piece in _chat_calls(choice.get("delta") or {}):
            place = choice.get("index"), index
            pieces = self._pieces.setdefault(place, _Pieces())
            if piece.name and piece.id and pieces.id not in ("", piece.id):
                # Some servers give parallel calls one index, or none.
                self._whole += pieces.readings()
                pieces = self._pieces[place] = _Pieces()
            pieces.add(piece)
            pieces.arguments.append(piece.arguments)


def _place_in(event: dict[str, Any]) -> Hashable:
    """Which block or item an event is about. llama.cpp gives only an id."""
    item = event.get("item") or {}
    by_id = event.get("item_id") or item.get("id") or item.get("call_id")
    place: Hashable = event.get("index", event.get("output_index", by_id))
    return place


def _chat_calls(message: dict[str, Any]) -> Iterator[tuple[Hashable, ToolCall]]:
    """The calls of a message of Chat Completions, or the pieces in a delta, each with its index."""
    entries = list(message.get("tool_calls") or ())
    if legacy := message.get("function_call"):
        entries.append({"index": "legacy", "function": legacy})
    for entry in entries:
        for inner in list(filter(None, map(entry.get, ("function", "custom")))) or [entry]:
            arguments = _text(inner.get("arguments", inner.get("input")))
            call = ToolCall(_text(entry.get("id")), _text(inner.get("name")), arguments)
            yield entry.get("index"), call


def _item_call(kind: str, item: dict[str, Any]) -> ToolCall:
    """An item of Responses, or a block of Messages. A built-in tool is named by its type."""
    rest = {key: value for key, value in item.items() if key not in _NOT_ARGUMENTS}
    given = item.get("arguments", item.get("input", "" if "name" in item else rest))
    return ToolCall(
        _text(item.get("call_id") or item.get("id")),
        _text(item.get("name")) or kind.removesuffix("_call"),
        _text(given),
        _text(item.get("namespace") or item.get("toolset_name") or item.get("server_label")),
    )


def _text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
