"""A scripted orchestrator and roles for any host. Each is a generator: it yields an answer, and gets the next request."""

import json
import re
import shlex
import threading
from pathlib import Path

from tests.support.cast import SCRIPT, Cast

REMARK = "My-private-remark"  # the user says this to the orchestrator, and no role may learn it


class Players:
    def __init__(self, host):
        self.host, self.conversations = host, {}
        self.script_outputs, self.last_step, self.finished = [], None, threading.Event()

    def __call__(self, request):
        """A role that was given the user's conversation is taken for the orchestrator, and the run fails."""
        is_role = REMARK not in json.dumps(request.body)
        brief = re.search(r"Read (/.+?task\.md) and do", request.text)[1] if is_role else None
        if brief in self.conversations:
            return self.conversations[brief].send(request)
        self.conversations[brief] = self.play_role(Path(brief)) if brief else self.orchestrate(request)
        return next(self.conversations[brief])

    def orchestrate(self, request):
        host = self.host
        yield from host.load_skill(request)
        helper = re.search(r"`HELPER` below stands for `(.+?)`", host.skill)[1]
        file = host.user.project / ".alethic/request-abc.md"
        yield from host.call(host.write_call(file, host.problem))
        command, waiting, running = f"{helper} start alethic-derive {shlex.quote(str(file))}", [], {}
        while True:
            (output,) = yield from host.call(host.shell_call(command))
            step = json.JSONDecoder().raw_decode(output, output.index('{\n "session"'))[0]
            if step["state"] == "done":
                break
            waiting += step["spawn"]
            running |= yield from host.start(waiting)
            waiting = [entry for entry in waiting if entry["id"] not in running]
            assert running, "no sub-agent could be started"
            while not (back := [task for task in running if f"Finished {task}." in host.latest.text]):
                yield from host.wait(list(running.values()))
            for task in back:
                yield from host.release(running.pop(task))
            command = f"{helper} next {shlex.quote(step['session'])}" + "".join(f" --done {t}" for t in back)
        self.last_step = step
        self.finished.set()
        while True:
            yield step["result"]["text"]

    def play_role(self, brief):
        host, card = self.host, json.loads(brief.with_name("task.json").read_bytes())
        text = yield from self.use(host.read_call(brief))
        assert card["writes"][0] in text, text
        if card["role"] == "verifier":
            run = re.search(r"`([^`\n]+ python [^`\n]+)`", text)[1]
            yield from self.use(host.write_call(Path(shlex.split(run)[-1]), SCRIPT))
            self.script_outputs.append((yield from self.use(host.shell_call(run))))
        for path, content in Cast().outputs(card):
            yield from self.use(host.write_call(Path(path), content))
        while True:
            yield f"Finished {card['id']}."

    def use(self, call):
        return self.host.output_of((yield [call]), call)
