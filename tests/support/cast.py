"""A scripted orchestrator and roles for `ScriptedApi`. They follow the steps and task cards, whatever the flow."""

import json
import re
import shlex
import threading
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.api import tool

FLAW = "UNFINISHED"  # a reviewer rejects each draft that has this word
DRAFT = "The restoring force is linear.\n\n$$T = 2\\pi\\sqrt{L/g}$$\n\nCONCLUSION: $T = 2\\pi\\sqrt{L/g}$\n"
VERIFICATION = """VERDICT: {verdict}
CONFIDENCE: 0.98
PREMISE: sound
COMPUTED: yes

CRITIQUE:
Each step was redone.

REASON: N/A

ISSUES:
- {issue}
"""
REVIEW = """VERDICT: {verdict}
CONSTRAINTS: kept
CONFIDENCE: 0.98
COMPUTED: yes
HINT: {hint}

FINDINGS:
Each step was redone.
"""
PLAN = "Section count: 2\n\n## Section 1: The force\n\n## Section 2: The period\n"
SHELLS = ("Bash", "PowerShell")
SCRIPT = "print('sum', sum(range(10)))\n"


@dataclass
class Cast:
    """`flawed` drafts are rejected until they are revised. `extra(card)` gives a role more calls to try."""

    flawed: bool = False
    foreground: bool = True  # the Agent tool of a terminal has no such choice
    stop_after: int | None = None  # this many sub-agents, to keep a test short
    claims: str = ""  # what an annotator writes
    computing: tuple = ()  # the roles that run `script`
    script: str = SCRIPT
    extra: object = None
    invoke: dict | None = None  # the Skill call that answers a plain request
    gossip: str = ""  # what a careless orchestrator adds to each prompt
    cards: dict = field(default_factory=dict)  # by sub-agent

    def __call__(self, request):
        return self.play_role(request) if request.agent else self.orchestrate(request)

    def orchestrate(self, request):
        calls, steps = request.calls, steps_in(request)
        if not steps:
            return self.start(request)
        step, helper = steps[-1], helper_in(request)
        if step["state"] == "done":
            return present(step, helper, calls)
        if step["state"] == "ask":
            return [bash(step["then"])]

        agents = {call.input["prompt"]: call for call in calls if call.name == "Agent"}
        if len(agents) == self.stop_after:
            return [bash(f"{helper} stop")] if calls[-1].name == "Agent" else "The helper refused."
        issued = {entry["id"]: entry for each in steps for entry in each["spawn"]}
        due = [issued[task] for task in step["running"] if task in issued] + step["spawn"]
        if new := [entry for entry in due if entry["prompt"] + self.gossip not in agents]:
            return [self.spawn(entry) for entry in new]
        back = [entry["id"] for entry in due if has_returned(agents[entry["prompt"] + self.gossip], request)]
        if not back:
            return "Waiting for the sub-agents."
        command = f"{helper} next {shlex.quote(step['session'])}" + "".join(
            f" --done {task}" for task in back
        )
        refused = any(call.is_error and call.input.get("command") == command for call in calls)
        return "The helper refused." if refused else [bash(command)]

    def start(self, request):
        made = [call.name for call in request.calls]
        if "Bash" in made:
            return "The session did not start."
        if self.invoke and "Skill" not in made:
            return [tool("Skill", **self.invoke)]
        if note := re.search(r"context: Alethic saved the request.*\n(.*)", request.text):
            return [bash(note[1])]
        if "<command-name>/alethic:alethic-resume" in request.text:
            return [bash(f"{helper_in(request)} resume")]
        file = re.search(r"`(\.alethic/request-[^`]+)`", request.text)[1]
        if "Write" not in made:
            typed = re.search(r"<command-args>(.*?)</command-args>", request.text, re.DOTALL)[1]
            return [tool("Write", file_path=file, content=typed)]
        skill = re.search(r"`HELPER start ([\w-]+)", request.text)[1]
        return [bash(f"{helper_in(request)} start {skill} '{file}'")]

    def spawn(self, entry):
        fields = {"model": entry["family"], "description": entry["description"] + self.gossip}
        fields |= {"run_in_background": False} if self.foreground else {}
        return tool("Agent", subagent_type=entry["agent"], prompt=entry["prompt"] + self.gossip, **fields)

    def play_role(self, request):
        brief = Path(re.search(r"(?:Read|请阅读) (.+?task\.md)", request.text)[1])
        card = self.cards.setdefault(request.agent, json.loads(brief.with_name("task.json").read_bytes()))
        turns = [
            [("Read", {"file_path": str(brief)})],
            [("Read", {"file_path": path}) for path in card["reads"]],
        ]
        if card["role"] in self.computing:
            run = re.search(r"`([^`\n]+ python [^`\n]+)`", brief.read_text(encoding="utf-8"))[1]
            turns.append([("Write", {"file_path": shlex.split(run)[-1], "content": self.script})])
            turns.append([("Bash", {"command": run})])
        turns.append(self.extra(card) if self.extra else [])
        turns.append([("Write", {"file_path": path, "content": text}) for path, text in self.outputs(card)])
        made = len(request.calls)
        for turn in turns:
            if made < len(turn):
                return [tool(name, **arguments) for name, arguments in turn]
            made -= len(turn)
        return "Written."

    def outputs(self, card):
        """The main output, and any note. Claims and transcripts are optional."""
        main, *others = card["writes"]
        notes = [path for path in others if Path(path).stem in ("strategy", "changelog")]
        return [(main, self.main_output(card)), *((path, "A private note.\n") for path in notes)]

    def main_output(self, card):
        role = card["role"]
        sees_flaw = any(FLAW.encode() in Path(path).read_bytes() for path in card["reads"])
        if role == "generator" or (role == "prover" and card["id"].startswith("001")):
            return f"Draft {card['id']}. {FLAW if self.flawed else ''}\n\n{DRAFT}"
        if role == "verifier":
            issue = "Step 1: the small-angle limit is not stated." if sees_flaw else "None"
            return VERIFICATION.format(verdict="minor_issues" if sees_flaw else "correct", issue=issue)
        if role == "reviewer":
            hint = "A case is missing." if sees_flaw else "N/A"
            return REVIEW.format(verdict="revise" if sees_flaw else "accepted", hint=hint)
        if role in ("beautifier", "writer"):
            (original,) = (
                path for path in map(Path, card["reads"]) if path.name.endswith("best_solution.md")
            )
            heading = "Typeset" if role == "beautifier" else f"Lecture {card['id']}"
            return f"## {heading}\n\n{original.read_text(encoding='utf-8')}"
        return {
            "reviser": f"Revised.\n\n{DRAFT}",
            "prover": f"Revised.\n\n{DRAFT}",
            "planner": PLAN,
            "fidelity": "FIDELITY: FAITHFUL\n\nISSUES:\n- None\n",
            "annotator": self.claims,
        }[role]

    def roles(self):
        """In the order of their tasks."""
        return [card["role"] for card in sorted(self.cards.values(), key=lambda card: card["id"])]


def bash(command):
    return tool("Bash", command=command, timeout=600000)


def helper_in(request):
    """As the skill or the command spells it."""
    return re.search(r'`("[^"`]+/bin/alethic-helpers")', request.text)[1]


def steps_in(request):
    outputs = [call.output for call in request.calls if call.name in SHELLS and not call.is_error]
    starts = [(output, re.search(r'\{\s*"session":', output)) for output in outputs]
    return [json.JSONDecoder().raw_decode(output, start.start())[0] for output, start in starts if start]


def has_returned(call, request):
    return not is_background(call) or f"<tool-use-id>{call.id}</tool-use-id>" in request.text


def is_background(call):
    return call.output.startswith("Async agent launched")


def present(step, helper, calls):
    result = step["result"]
    if any(call.name == "Read" and call.input["file_path"] == result["output"] for call in calls):
        return result["text"]
    reads_review = result["review"] and step["skill"] != "alethic-check"
    kind = "--kind review " if step["skill"] == "math-proof" else ""
    verdict = [bash(f"{helper} parse-verdict {kind}{shlex.quote(result['review'])}")] if reads_review else []
    return [*verdict, tool("Read", file_path=result["output"])] if result["output"] else result["text"]


class Held:
    """A model whose roles of one kind, once they have read their briefs, wait until they are let go."""

    def __init__(self, model, role):
        self.model, self.role = model, role
        self.waiting, self.go = set(), threading.Event()

    def __call__(self, request):
        if request.agent and request.calls and f"-{self.role}" in request.calls[0].input["file_path"]:
            self.waiting.add(request.agent)
            assert self.go.wait(240)
        return self.model(request)
