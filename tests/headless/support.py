"""The scripted API, with error statuses, and a model that plays every role."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from tests.support.api import Request, ScriptedApi, _events, tool

DRAFT = "Small angles give\n\n$$T = 2\\pi\\sqrt{L/g}$$\n\nCONCLUSION: $T = 2\\pi\\sqrt{L/g}$\n"
ACCEPTED = "VERDICT: accepted\nCONSTRAINTS: kept\nCONFIDENCE: 0.95\nCOMPUTED: no\nHINT: N/A\n"
REJECTED = "VERDICT: revise\nCONSTRAINTS: kept\nCONFIDENCE: 0.9\nCOMPUTED: no\nHINT: A case is lost.\n"
OUTPUTS = {
    "generator": DRAFT,
    "reviser": DRAFT,
    "beautifier": "## The period\n\n" + DRAFT,
    "verifier": "VERDICT: correct\nCONFIDENCE: 0.99\nPREMISE: sound\nREASON: Each step holds.\nISSUES: None\n",
    "prover": "Add the two numbers, and halve the sum.\n",
    "reviewer": ACCEPTED,
    "annotator": "@1 : identity\n",
}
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


class FlakyApi(ScriptedApi):
    """Its model may also answer with a `Refusal`, and its clients may hang up."""

    def __init__(self, model):
        super().__init__(model)
        self.most_in_flight = 0
        self.in_flight = 0
        api, lock = self, threading.Lock()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = Request(json.loads(self.rfile.read(int(self.headers["content-length"]))), None)
                with lock:
                    api.requests.append(request)
                    api.in_flight += 1
                    api.most_in_flight = max(api.most_in_flight, api.in_flight)
                try:
                    answer = model(request) if request.tools else "ok"
                except Exception as error:
                    api.crashes.append(repr(error))
                    answer = "crashed"
                with lock:
                    api.in_flight -= 1
                if isinstance(answer, Refusal):
                    error = {"type": ERRORS[answer.status], "message": answer.message}
                    status, kind, body = (
                        answer.status,
                        "application/json",
                        json.dumps({"type": "error", "error": error}),
                    )
                else:
                    events = _events(answer, request.body["model"])
                    body = "".join(
                        f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events
                    )
                    status, kind = 200, "text/event-stream"
                with suppress(ConnectionError):
                    self.send_response(status)
                    self.send_header("content-type", kind)
                    self.end_headers()
                    self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self.server.RequestHandlerClass = Handler


def folder_of(request):
    return Path(re.search(r"(?:Read|请阅读) (\S+)/task\.md", request.text)[1])


def card_of(request):
    return json.loads((folder_of(request) / "task.json").read_text(encoding="utf-8"))


def play(request, output=None):
    """Writes the role's main output, and then ends its turn."""
    card = card_of(request)
    if any(call.name == "Write" and call.input["file_path"] == card["writes"][0] for call in request.calls):
        return "Done."
    return [tool("Write", file_path=card["writes"][0], content=output or OUTPUTS[card["role"]])]


def roles_asked(api):
    """A role for each task that reached the API, in order."""
    return list({folder_of(request): card_of(request)["role"] for request in api.requests}.values())
