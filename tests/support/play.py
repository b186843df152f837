"""Plays whole sessions in this process, with scripted texts in place of the roles."""

import contextlib
import io
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from alethic_helpers.cli import run

HELPER = [sys.executable, "-m", "alethic_helpers"]
FAIL = object()  # the sub-agent ends in an error

SQUARE = "# Square\n\n$$ (a+b)^2 = a^2 + 2ab + b^2 \\tag{1} $$\n\nCONCLUSION: the square expands.\n"
SLIP = SQUARE.replace("+ 2ab", "- 2ab")
CLAIMS = "symbol a, b : real\n1 : identity\nconclusion : 1\n"


def draft(mark):
    return f"# Draft {mark}\n\n$$ x = y \\tag{{1}} $$\n\nCONCLUSION: result {mark}\n"


def verdict(name="correct", confidence=0.97, issue="None", premise="sound", reason="N/A", more=""):
    return (
        f"VERDICT: {name}\nCONFIDENCE: {confidence}\nPREMISE: {premise}\n{more}\n\n"
        f"CRITIQUE:\nI went through it.\n\nREASON: {reason}\n\nISSUES:\n- {issue}\n"
    )


def review(name="accepted", hint="N/A", constraints="kept", more=""):
    return (
        f"VERDICT: {name}\nCONSTRAINTS: {constraints}\nCONFIDENCE: 0.9\nHINT: {hint}\n\n"
        f"FINDINGS:\nThe long findings.\n\n{more}\n"
    )


def call(*arguments):
    """The exit code, and all that was printed."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        code = run([str(argument) for argument in arguments])
    return code, printed.getvalue()


def helper(*arguments):
    return json.loads(call(*arguments)[1])


def with_text(*arguments, text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.md")
        path.write_bytes(text.encode())
        return helper(*arguments, path)


def start(text, skill="alethic-derive"):
    return with_text("start", skill, text=text)


def spawn_helper(*arguments, **options):
    return subprocess.Popen([*HELPER, *map(str, arguments)], stdout=subprocess.PIPE, **options)


@dataclass
class Job:
    """A task, with all that its role is handed."""

    id: str
    role: str
    brief: str
    reads: dict
    writes: list

    @classmethod
    def of(cls, spawn):
        brief = Path(spawn["brief"])
        card = json.loads(brief.with_name("task.json").read_bytes())
        files = [
            Path(path) for path in card["reads"] if not Path(path).name.startswith("theory-")
        ]  # the pack's own
        reads = {path.name: path.read_bytes().decode(errors="replace") for path in files}
        writes = [Path(path) for path in card["writes"]]
        return cls(spawn["id"], spawn["role"], brief.read_text(encoding="utf-8"), reads, writes)

    @property
    def everything(self):
        return "\n".join([self.brief, *self.reads.values()])

    def write(self, output):
        """A text is the main output. A dictionary names files by the end of their names."""
        for ending, text in (output if isinstance(output, dict) else {"": output}).items():
            next(path for path in self.writes if path.name.endswith(ending)).write_bytes(text.encode())


def with_claims(text, claims=CLAIMS):
    return {"": text, ".claims": claims}


USUAL = {
    "generator": lambda job: {"": draft(job.id), "strategy.md": f"secret strategy {job.id}"},
    "reviser": lambda job: {"": draft(job.id), "changelog.md": f"secret changelog {job.id}"},
    "verifier": verdict(),
    "beautifier": lambda job: job.reads["best_solution.md"] + "\nBeautified.\n",
    "planner": "# Textbook Plan\n\n## Section 1: One\n\n## Section 2: Two\n",
    "writer": lambda job: f"## Part {job.id}\n\n{job.reads['best_solution.md']}",
    "fidelity": "FIDELITY: FAITHFUL\n",
    "prover": lambda job: draft(job.id),
    "reviewer": review(),
    "annotator": CLAIMS,
}


class Play:
    """Each keyword scripts a role: an output, a function of the job, or a list whose last entry repeats."""

    def __init__(self, text, skill="alethic-derive", *, answers=(), until=None, shuffle=None, **roles):
        self.roles = {
            **USUAL,
            **{role: [*how] if isinstance(how, list) else how for role, how in roles.items()},
        }
        self.answers, self.shuffle = list(answers), shuffle
        self.jobs, self.say, self.steps, self.asked = [], [], [], []
        self.take(start(text, skill))
        self.folder = Path(self.step["session"])
        self.go_on(until)

    def take(self, step):
        assert "error" not in step, step
        self.step = step
        self.steps.append(step)
        self.say += step["say"]

    def go_on(self, until=None):
        while self.step["state"] != "done" and not (until and until(self)):
            if self.step["state"] == "ask":
                self.asked.append([question["name"] for question in self.step["questions"]])
                pairs = self.answers.pop(0)
                self.take(helper("next", self.folder, *(f"--answer={pair}" for pair in pairs)))
                continue
            reports = [self.perform(spawn) for spawn in self.step["spawn"]]
            assert reports, self.step
            if self.shuffle:
                self.shuffle(reports)
                for report in reports:
                    self.take(helper("next", self.folder, report))
            else:
                self.take(helper("next", self.folder, *reports))
        return self

    def perform(self, spawn):
        job = Job.of(spawn)
        self.jobs.append(job)
        output = self.roles[job.role]
        if isinstance(output, list):
            output = output.pop(0) if len(output) > 1 else output[0]
        output = output(job) if callable(output) else output
        if output is FAIL:
            return f"--failed={job.id}"
        job.write(output)
        return f"--done={job.id}"

    @property
    def order(self):
        return " ".join(job.role for job in self.jobs)

    @property
    def result(self):
        return self.step["result"]

    @property
    def status(self):
        return self.result["status"]

    @property
    def output(self):
        return self.read("output.md")

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def of(self, role):
        return [job for job in self.jobs if job.role == role]

    def said(self, text):
        return any(text in line for line in self.say)
