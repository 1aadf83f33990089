"""Reading a reply as it arrives: what it used, which tools it calls, and what may be passed on."""

import codecs
import json
import re
from typing import Any

from dosadi_tui.guard.calls import Call
from dosadi_tui.guard.prices import Usage, read_usage
from dosadi_tui.guard.refusals import MOST_BYTES, too_large, unreadable
from dosadi_tui.guard.tool_calls import StreamedToolCalls, ToolCall, tool_calls_in

_ODD_SHAPE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_EVENT_END = re.compile(rb"(?:\r\n|\n|\r(?!\n))(?:\r\n|\n|\r)")
_OTHER_FIELDS = (b"", b"event", b"id", b"retry")
_LAST_EVENTS = ("message_stop", "response.completed", "response.incomplete")
_ERROR_EVENTS = ("error", "response.failed")


class Reply:
    """A reply that is passed on unread, and the base of those that are read."""

    is_stream = False

    def __init__(self) -> None:
        self.ready = bytearray()
        """What may go to the agent."""
        self.withheld = bytearray()
        """What may follow once the reply has ended, and its tool calls are allowed."""
        self._unfinished = bytearray()
        """What has come of a stream's next event."""
        self.tool_calls: list[ToolCall] = []
        self.output_bytes = 0

    def feed(self, data: bytes) -> None:
        self.ready += data

    def end(self) -> None:
        """Called when the last byte has come."""

    def usage(self) -> Usage | None:
        return None

    def check_size(self) -> None:
        if len(self.ready) + len(self.withheld) + len(self._unfinished) > MOST_BYTES:
            raise too_large("reply")


class _ReadReply(Reply):
    """It raises a refusal if it cannot find what it `needs`, and otherwise reads what it can."""

    def __init__(self, call: Call, *, needs_usage: bool, needs_tools: bool) -> None:
        super().__init__()
        self._call = call
        self._needs_usage = needs_usage and call.is_metered
        self._needs_tools = needs_tools
        self._report: dict[str, Any] = {}
        """The reply's `usage`, `model` and `service_tier`."""
        self._failed = False
        """Whether it is the server's own error, which goes to the agent as it is."""
        self._usage: Usage | None = None

    def usage(self) -> Usage | None:
        if "usage" in self._report:
            self._usage = self._usage or read_usage(self._report, self._call.path)
        return self._usage

    def _note(self, fields: dict[str, Any]) -> None:
        self._report |= {key: fields[key] for key in ("model", "service_tier") if fields.get(key)}
        if isinstance(usage := fields.get("usage"), dict):
            known = {key: value for key, value in usage.items() if value is not None}
            self._report["usage"] = self._report.get("usage", {}) | known
            self._usage = None
        self._failed |= bool(fields.get("error")) or fields.get("type") in _ERROR_EVENTS

    def _check_usage(self) -> None:
        if self._lacks_usage():
            raise unreadable("it does not say how many tokens it used")

    def _lacks_usage(self) -> bool:
        if not self._needs_usage or self._failed:
            return False
        return (usage := self.usage()) is None or usage.is_guess

    def _cannot_read(self) -> None:
        if self._needs_tools or self._needs_usage:
            raise unreadable("it is in no format that the guard knows")


class WholeReply(_ReadReply):
    """A JSON document, of which nothing is passed on before all has been read."""

    def feed(self, data: bytes) -> None:
        self.withheld += data
        self.output_bytes += len(data)

    def end(self) -> None:
        try:
            if self._call.is_metered:
                documents = [json.loads(self.withheld)]
                self._note(documents[0])
            else:
                documents = _documents_in(self.withheld)
            if self._needs_tools:
                self.tool_calls = list(tool_calls_in(documents))
                if not all(call.name for call in self.tool_calls):
                    raise ValueError("a tool call has no name")
        except _ODD_SHAPE:
            self._cannot_read()
        self._check_usage()


class StreamedReply(_ReadReply):
    """Server-sent events. They are passed on one by one, up to the first that has a tool call."""

    is_stream = True

    def __init__(self, call: Call, *, needs_usage: bool, needs_tools: bool) -> None:
        super().__init__(call, needs_usage=needs_usage, needs_tools=needs_tools)
        self._calls = StreamedToolCalls()
        self._holds = False
        self._has_final_usage = False

    def feed(self, data: bytes) -> None:
        buffer, start = self._unfinished, 0
        searched = max(0, len(buffer) - 3)
        buffer += data
        for found in _EVENT_END.finditer(buffer, searched):
            self._take(bytes(buffer[start : found.end()]))
            start = found.end()
        del buffer[:start]

    def end(self) -> None:
        if self._unfinished:
            self._take(bytes(self._unfinished))
        try:
            self.tool_calls = self._calls.calls()
        except _ODD_SHAPE:
            self._cannot_read()
        self._check_usage()

    def usage(self) -> Usage | None:
        """Messages begins with a count of the input, so one that was cut short has only that."""
        usage = super().usage()
        return usage if self._has_final_usage or not usage else usage.plus_guess(self.output_bytes)

    def _take(self, raw: bytes) -> None:
        try:
            is_wanted = self._read(_data_of(raw))
        except _ODD_SHAPE:
            self._cannot_read()
            is_wanted = True
        if is_wanted:
            (self.withheld if self._holds else self.ready).extend(raw)

    def _read(self, data: bytes) -> bool:
        """Read one event. False if the client did not ask for it."""
        if not data.strip():
            return True
        if data.startswith(b"[DONE]"):
            self._holds |= self._lacks_usage()  # A client reads no error after the end.
            return True
        event = json.loads(data)
        self._note(event)
        for key in ("message", "response"):
            if isinstance(inner := event.get(key), dict):
                self._note(inner)
        if "usage" in self._report and event.get("type") != "message_start":
            self._has_final_usage |= bool(event.get("usage") or "response" in event)
        if event.get("type") in _LAST_EVENTS:
            self._holds |= self._lacks_usage()
        self.output_bytes += _size_of_deltas(event)
        if self._needs_tools:
            self._calls.take(event)
            self._holds |= self._calls.begun
        only_usage = event.get("usage") and not event.get("choices") and not self._failed
        return not (self._call.hides_usage and only_usage)


def _data_of(raw: bytes) -> bytes:
    """The data of one event. Anything but an event raises, as a client might read it as JSON."""
    data = []
    for line in raw.removeprefix(codecs.BOM_UTF8).splitlines():
        field, _, value = line.partition(b":")
        if field == b"data":
            data.append(value.removeprefix(b" "))
        elif field not in _OTHER_FIELDS:
            raise ValueError("not an event")
    return b"\n".join(data)


def _size_of_deltas(event: dict[str, Any]) -> int:
    """About how much a model wrote for this event, in case no count of its tokens follows."""
    deltas = [choice.get("delta") for choice in event.get("choices") or ()] or [event.get("delta")]
    return sum(map(_size_of_text, deltas))


def _size_of_text(node: object) -> int:
    if isinstance(node, dict):
        return sum(_size_of_text(value) for key, value in node.items() if key != "type")
    if isinstance(node, list):
        return sum(map(_size_of_text, node))
    return len(node) if isinstance(node, str) else 0


def _documents_in(body: bytearray) -> list[object]:
    """The JSON in what was fetched, such as a stored reply, or a batch's results line by line."""
    try:
        return [json.loads(body)]
    except ValueError:
        documents = []
        for line in body.splitlines():
            try:
                documents += [json.loads(line)] if line.lstrip().startswith(b"{") else []
            except ValueError:
                continue  # It is some other file, in which no client would find a tool call.
        return documents
