"""A small OpenAI-compatible chat server on loopback, which replies as a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import attrs


@attrs.frozen
class Reply:
    content: str | None = "Very well."
    """The model's text, or with a status other than 200 the error's message."""
    status: int = 200
    usage: tuple[int, int] | None = (10, 5)
    """The tokens of the prompt and of the reply. Some servers report none."""
    finish_reason: str = "stop"
    refusal: str | None = None
    reasoning: str | None = None
    body: object = None
    """Sent as the whole body: bytes as they are, and anything else as JSON."""


@attrs.frozen
class Request:
    body: dict
    key: str

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])


class OpenAIServer(ThreadingHTTPServer):
    """Serves inside a `with` block, and keeps what it is asked in `requests`.

    The steps of `script` answer in turn, and the last one from then on. A step is a `Reply`, a
    text, or a function from a `Request` to either. Each request has its own thread, so a function
    may wait.
    """

    def __init__(self, *script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script or (Reply(),)
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.environment = {
            "OPENAI_BASE_URL": self.url,
            "OPENAI_API_KEY": "key-for-tests",
            "no_proxy": "127.0.0.1",
        }
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client may have given up."""

    def answer(self, request):
        with self._lock:
            step = self.script[min(len(self.requests), len(self.script) - 1)]
            self.requests.append(request)
        reply = step(request) if callable(step) else step
        return Reply(reply) if isinstance(reply, str) else reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/v1/chat/completions":
            key = self.headers.get("Authorization", "").removeprefix("Bearer ")
            reply = self.server.answer(Request(body, key))
        else:
            reply = Reply(f"There is no {self.path}", status=404)
        payload = _payload(reply, body.get("model")) if reply.body is None else reply.body
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        # The `openai` client obeys this header, which keeps tests of its retries quick.
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        """Requests are kept, and need not be printed."""


def _payload(reply, model):
    if reply.status != 200:
        return {"error": {"message": reply.content, "type": "error", "param": None, "code": None}}
    message = {"role": "assistant", "content": reply.content, "refusal": reply.refusal}
    if reply.reasoning:
        message["reasoning_content"] = reply.reasoning
    payload = {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
    }
    if reply.usage:
        asked, written = reply.usage
        payload["usage"] = {
            "prompt_tokens": asked,
            "completion_tokens": written,
            "total_tokens": asked + written,
        }
    return payload
