"""A model that plays every role of a headless run."""

import json
import re
import threading
from pathlib import Path

from tests.support.api import ScriptedApi, tool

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


class CountingApi(ScriptedApi):
    """Notes the most calls that were in flight at once."""

    def __init__(self, model):
        self.most_in_flight = 0
        self.in_flight = 0
        lock = threading.Lock()

        def counted(request):
            with lock:
                self.in_flight += 1
                self.most_in_flight = max(self.most_in_flight, self.in_flight)
            try:
                return model(request)
            finally:
                with lock:
                    self.in_flight -= 1

        super().__init__(counted)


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
