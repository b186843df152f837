"""A new user, with an empty home folder and a project folder."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.api import ScriptedApi
from tests.support.cast import steps_in

# The launchers are shell scripts, and these tests start them with a POSIX PATH.
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX system")


class User:
    def __init__(self, folder):
        # Spaces, a quote and Chinese are all found in the names of real folders.
        self.home, self.project = folder / "home 张", folder / "Ann's notes"
        self.config = self.home / ".claude"
        self.pack = self.config / "skills" / "alethic"
        self.variables = {"PATH": "/usr/bin:/bin", "TMPDIR": str(folder / "tmp")}
        for path in (self.home, self.project, folder / "tmp"):
            path.mkdir(parents=True)

    def run(self, *command, code=0, stdin="", **variables):
        done = subprocess.run(
            command,
            cwd=self.project,
            env={
                "HOME": str(self.home),
                "CLAUDE_CONFIG_DIR": str(self.config),
                **self.variables,
                **variables,
            },
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def helper(self, *arguments, **options):
        """The test environment's own helper."""
        return self.run(sys.executable, "-m", "alethic_helpers", *arguments, **options)

    def add_program(self, name, script):
        folder = self.home / "programs"
        folder.mkdir(exist_ok=True)
        (folder / name).write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
        (folder / name).chmod(0o755)
        self.variables["PATH"] = f"{folder}:/usr/bin:/bin"

    def break_bubblewrap(self):
        """As on macOS, or in a container that forbids user namespaces."""
        self.add_program("bwrap", "exit 1")

    def chat(self, prompt, model, *arguments, background=False):
        with ScriptedApi(model) as api:
            answer = api.claude(
                prompt, self.home, self.project, *arguments, background=background, variables=self.variables
            )
        return Chat(api, answer)


class Chat:
    def __init__(self, api, answer):
        self.api, self.answer = api, answer
        self.main = api.conversations()[None]
        self.calls = api.calls()
        # Without a terminal, a permission prompt comes back as an error too.
        self.errors = [call for call in self.calls if call.is_error]

    @property
    def step(self):
        steps = steps_in(self.main)
        assert steps, self.calls
        return steps[-1]

    @property
    def status(self):
        assert self.step["state"] == "done", self.errors
        return self.step["result"]["status"]

    @property
    def view(self):
        with open(os.path.join(self.step["session"], "session.json"), "rb") as file:
            return json.load(file)

    def outputs(self, subcommand):
        commands = [call for call in self.calls if call.name == "Bash"]
        return [call.output for call in commands if f" {subcommand} " in call.input["command"]]
