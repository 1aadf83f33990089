"""A stand-in for both vendors on loopback, and replies in the shapes of their clients' types."""

import asyncio
import json

from aiohttp import web

APIS = ("chat", "responses", "messages")
INPUT, OUTPUT = 70, 30


def halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def chat(text, tools, usage=True):
    calls = [
        {"id": f"call_{n}", "type": "function", "function": {"name": name, "arguments": arguments}}
        for n, (name, arguments) in enumerate(tools)
    ]
    message = {"role": "assistant", "content": text, "tool_calls": calls or None}
    head = {"id": "c", "created": 1, "model": "gpt-4o", "object": "chat.completion"}
    counts = {"prompt_tokens": INPUT, "completion_tokens": OUTPUT, "total_tokens": INPUT + OUTPUT}
    whole = {**head, "choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}
    deltas = [{"role": "assistant", "content": part} for part in halves(text)]
    for n, call in enumerate(calls):
        opening = {**call, "index": n, "function": {**call["function"], "arguments": ""}}
        parts = halves(call["function"]["arguments"])
        pieces = [opening, *({"index": n, "function": {"arguments": part}} for part in parts)]
        deltas += [{"tool_calls": [piece]} for piece in pieces]
    head["object"] += ".chunk"
    events = [{**head, "choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    events.append({**head, "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]})
    events += [{**head, "choices": [], "usage": counts}] * usage
    return whole | {"usage": counts if usage else None}, [*events, "[DONE]"]


def responses(text, tools, usage=True):
    part = {"type": "output_text", "text": text, "annotations": []}
    said = {"type": "message", "id": "m", "role": "assistant", "content": [part]}
    counts = {"input_tokens": INPUT, "output_tokens": OUTPUT, "total_tokens": INPUT + OUTPUT}
    empty = {"id": "resp_1", "object": "response", "model": "gpt-4o", "output": [], "usage": None}
    events = [{"type": "response.created", "response": empty}]
    events += [{"type": "response.output_text.delta", "delta": each} for each in halves(text)]
    items = [said]
    for n, (name, arguments) in enumerate(tools, 1):
        item = {"type": "function_call", "id": f"fc_{n}", "call_id": f"call_{n}", "name": name}
        items.append(item | {"arguments": arguments})
        steps = [
            ("output_item.added", {"item": item | {"arguments": ""}}),
            *(("function_call_arguments.delta", {"delta": each}) for each in halves(arguments)),
            ("function_call_arguments.done", {"arguments": arguments}),
            ("output_item.done", {"item": items[-1]}),
        ]
        events += [{"type": f"response.{kind}", "output_index": n, **more} for kind, more in steps]
    whole = empty | {"output": items, "usage": counts if usage else None}
    return whole, [*events, {"type": "response.completed", "response": whole}]


def messages(text, tools, usage=True):
    head = {"id": "m", "type": "message", "role": "assistant", "model": "claude-sonnet-4-5"}
    opening = head | {"content": [], "usage": {"input_tokens": INPUT, "output_tokens": 1}}
    blocks = [{"type": "text", "text": text}]
    streamed = [(blocks[0] | {"text": ""}, "text_delta", "text", text)]
    for n, (name, arguments) in enumerate(tools):
        block = {"type": "tool_use", "id": f"toolu_{n}", "name": name}
        blocks.append(block | {"input": json.loads(arguments)})
        streamed.append((block | {"input": {}}, "input_json_delta", "partial_json", arguments))
    events = [{"type": "message_start", "message": opening if usage else head | {"content": []}}]
    for index, (block, kind, key, content) in enumerate(streamed):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events += [
            {"type": "content_block_delta", "index": index, "delta": {"type": kind, key: part}}
            for part in halves(content)
        ]
        events.append({"type": "content_block_stop", "index": index})
    counts = {"usage": {"output_tokens": OUTPUT, "input_tokens": None}} if usage else {}
    events.append({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, **counts})
    counts = {"usage": {"input_tokens": INPUT, "output_tokens": OUTPUT}} if usage else {}
    return head | {"content": blocks, **counts}, [*events, {"type": "message_stop"}]


def framed(event):
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


class Vendors:
    """Answers with `text` and `tools`, or with what `override` returns."""

    def __init__(self):
        self.text, self.tools, self.usage = "Hello there", [], True
        self.override = None
        self.requests, self.active, self.most_active = [], 0, 0
        self.delay = 0
        self.paused = False
        """While it is set, a reply waits, and a stream does so after its second event."""

    async def answer(self, request):
        body = await request.read()
        self.requests.append((request, body))
        self.active += 1
        self.most_active = max(self.most_active, self.active)
        try:
            await asyncio.sleep(self.delay)
            return self.override() if self.override else await self._reply(request, body)
        finally:
            self.active -= 1

    async def _reply(self, request, body):
        fields = json.loads(body or "{}")
        shape = messages if "messages" in request.path else responses
        shape = chat if "chat" in request.path else shape
        asks = shape is not chat or not fields.get("stream") or "stream_options" in fields
        whole, events = shape(self.text, self.tools, self.usage and asks)
        if not (fields.get("stream") or request.query.get("stream")):
            await self._pause()
            return web.json_response(whole, headers={"x-request-id": "r1"})
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for number, event in enumerate(events):
            if number == 2:
                await self._pause()
            await response.write(framed(event))
            await asyncio.sleep(0)
        return response

    async def _pause(self):
        while self.paused:
            await asyncio.sleep(0.005)
