"""The scripted API in the dialect that Codex speaks."""

import json
from dataclasses import dataclass

from tests.support.api import ScriptedApi


@dataclass
class Request:
    body: dict
    tools = True

    @property
    def text(self):
        return "\n".join(_strings([item for item in self.body["input"] if "tools" not in item]))

    def result_of(self, call):
        """Its last item: the first is the call itself."""
        return [item for item in self.body["input"] if item.get("call_id") == call["call_id"]][-1]

    def output_of(self, call):
        output = self.result_of(call)["output"]
        return output if isinstance(output, str) else "\n".join(part["text"] for part in output)


class ResponsesApi(ScriptedApi):
    def request_of(self, body, headers):
        return Request(body)

    def events_of(self, answer, model):
        if isinstance(answer, str):
            content = [{"type": "output_text", "text": answer}]
            answer = [{"type": "message", "role": "assistant", "content": content}]
        response = {"id": f"resp_{len(self.requests)}"}
        yield {"type": "response.created", "response": response}
        for item in answer:
            yield {"type": "response.output_item.done", "item": item}
        yield {"type": "response.completed", "response": response}


def _strings(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
    else:
        yield value if isinstance(value, str) else json.dumps(value)
