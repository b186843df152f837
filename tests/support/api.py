"""A scripted Messages API on loopback, and the real Claude Code binary pointed at it and at nothing else."""

import importlib.util
import itertools
import json
import subprocess
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CLAUDE = Path(importlib.util.find_spec("claude_agent_sdk").origin).parent / "_bundled" / "claude"
_ids = itertools.count(1)
ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Refusal:
    status: int
    message: str = "scripted trouble"
    headers: dict = field(default_factory=dict)


def tool(name, **arguments):
    return {"type": "tool_use", "id": f"toolu_{next(_ids):06d}", "name": name, "input": arguments}


def text_of(content):
    if isinstance(content, str):
        return content
    return "\n".join(text_of(block.get("text") or block.get("content") or "") for block in content)


@dataclass
class Call:
    """A tool call, with the result that Claude Code sent back."""

    name: str
    input: dict
    output: str
    is_error: bool
    id: str = ""


@dataclass
class Request:
    body: dict
    agent: str | None  # None for the main conversation
    headers: dict = field(default_factory=dict)

    @property
    def tools(self):
        return {entry["name"] for entry in self.body.get("tools", [])}

    @property
    def text(self):
        return "\n".join(text_of(message["content"]) for message in self.body["messages"])

    @property
    def calls(self):
        """In the order they were made; parallel results arrive in any order."""
        contents = [message["content"] for message in self.body["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        results = {block["tool_use_id"]: block for block in blocks if block["type"] == "tool_result"}
        return [
            Call(
                use["name"],
                use["input"],
                text_of(result.get("content", "")),
                bool(result.get("is_error")),
                use["id"],
            )
            for use in blocks
            if use["type"] == "tool_use" and (result := results.get(use["id"]))
        ]


class ScriptedApi:
    """`model(request)` answers with text, a list of tool calls, or a `Refusal`."""

    def __init__(self, model):
        self.requests = []
        self.crashes = []
        api = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["content-length"])))
                headers = {name.lower(): value for name, value in self.headers.items()}
                request = api.request_of(body, headers)
                answer = "ok"
                if request.tools:
                    api.requests.append(request)
                    try:
                        answer = model(request)
                    except Exception:
                        api.crashes.append(traceback.format_exc())
                with suppress(ConnectionError):  # a sub-agent that was killed has hung up
                    self.answer(answer, body["model"])

            def answer(self, answer, model):
                if isinstance(answer, Refusal):
                    error = {"type": ERRORS[answer.status], "message": answer.message}
                    status, headers = answer.status, {"content-type": "application/json", **answer.headers}
                    text = json.dumps({"type": "error", "error": error})
                else:
                    status, headers = 200, {"content-type": "text/event-stream"}
                    text = "".join(
                        f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"
                        for event in api.events_of(answer, model)
                    )
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(text.encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)

    def request_of(self, body, headers):
        return Request(body, headers.get("x-claude-code-agent-id"), headers)

    def events_of(self, answer, model):
        return _events(answer, model)

    @property
    def address(self):
        return f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()
        assert not self.crashes, self.crashes[0]

    def conversations(self):
        """The last request of the main conversation (key None) and of each sub-agent."""
        return {request.agent: request for request in self.requests}

    def calls(self):
        """Every tool call of every conversation."""
        return [call for request in self.conversations().values() for call in request.calls]

    def environment(self, home, **more):
        return {
            "PATH": "/usr/bin:/bin",
            "HOME": str(home),
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": self.address,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            **more,
        }

    def claude(self, prompt, home, cwd, *arguments, background=False, variables=None):
        more = ({"CLAUDE_CODE_FORK_SUBAGENT": "1"} if background else {}) | (variables or {})
        done = subprocess.run(
            [CLAUDE, "-p", prompt, "--permission-mode", "default", "--output-format", "json", *arguments],
            env=self.environment(home, **more),
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=240,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)


def _events(answer, model):
    blocks = [{"type": "text", "text": answer}] if isinstance(answer, str) else answer
    usage = {"input_tokens": 10, "output_tokens": 10}
    message = {"id": f"msg_{next(_ids):06d}", "type": "message", "role": "assistant", "model": model}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            empty, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "end_turn" if isinstance(answer, str) else "tool_use"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}
