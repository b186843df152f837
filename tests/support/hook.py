"""Plays Claude Code's part towards the hook, in this process."""

import itertools
import json
import shlex
from pathlib import Path

from alethic_helpers.hosts.hook.main import respond

_calls = itertools.count()


def lay_out(session, task, role, *, scratch=True, web=True, **fields):
    """A running task, as the helper leaves it. Returns its folder."""
    folder = session / "worklog" / "tasks" / task
    (folder / "scratch").mkdir(parents=True)
    card = {
        "id": task,
        "role": role,
        "reads": [str(session / "problem.md"), str(folder / "input.md")],
        "writes": [str(folder / "output.md")],
        "scratch": str(folder / "scratch") if scratch else None,
        "web": web,
        "prompt": f"Read {(folder / 'task.md').as_posix()} now.",
    }
    (folder / "task.json").write_text(json.dumps(card | fields))
    (folder / "task.md").write_text("The brief.")
    set_view(session, running=sorted(path.name for path in folder.parent.iterdir()))
    return folder


def set_view(session, running, status="running", state="wait"):
    (session / "session.json").write_text(json.dumps({"status": status, "state": state, "running": running}))


class Host:
    def __init__(self, folder):
        self.pack, self.data, self.project = folder / "the pack", folder / "data", folder / "project"
        self.config = folder / "config"
        self.session = self.project / ".alethic" / "单摆-20260101-abcd"
        self.session.mkdir(parents=True)
        (self.pack / "bin").mkdir(parents=True)
        self.helper = shlex.quote((self.pack / "bin" / "alethic-helpers").as_posix())
        self.conversation = "first"

    def send(self, name, **fields):
        event = {"session_id": self.conversation, "cwd": str(self.project), "hook_event_name": name, **fields}
        return respond(
            event,
            {
                "CLAUDE_PLUGIN_ROOT": str(self.pack),
                "CLAUDE_PLUGIN_DATA": str(self.data),
                "CLAUDE_PROJECT_DIR": str(self.project),
                "CLAUDE_CONFIG_DIR": str(self.config),
            },
        )

    def type(self, command, text=""):
        """Returns the start command of the hook's note, if it gave one."""
        return _start_of(self.send("UserPromptExpansion", command_name=command, command_args=text))

    def invoke(self, skill, text):
        return _start_of(
            self.send("PreToolUse", tool_name="Skill", tool_input={"skill": skill, "args": text})
        )

    def printed(self, command, session):
        output = json.dumps({"session": str(session), "say": ["cut short"]}, indent=1)[:-9]
        self.send(
            "PostToolUse", tool_name="Bash", tool_input={"command": command}, tool_response={"stdout": output}
        )

    def call(self, tool, role=None, agent="a1", **tool_input):
        who = {"agent_type": f"alethic:{role}", "agent_id": agent} if role else {}
        plain = {name: str(value) if isinstance(value, Path) else value for name, value in tool_input.items()}
        return self.send("PreToolUse", tool_name=tool, tool_input=plain, **who).get("hookSpecificOutput", {})

    def launch(self, task, agent=None, error=None):
        """The orchestrator starts a task's role. Only in the background is its sub-agent named at once."""
        card = json.loads((task / "task.json").read_bytes())
        call = {"tool_name": "Agent", "tool_use_id": f"call-{next(_calls)}"}
        call["tool_input"] = {"subagent_type": f"alethic:{card['role']}", "prompt": card["prompt"]}
        answer = self.send("PreToolUse", **call)
        if agent:
            self.send("PostToolUse", **call, tool_response={"agentId": agent})
        return self.send("PostToolUseFailure", **call, error=error) if error else answer

    def answer(self, *arguments, **tool_input):
        return self.call(*arguments, **tool_input).get("permissionDecision", "ask")


def _start_of(answer):
    note = answer.get("hookSpecificOutput", {}).get("additionalContext")
    assert note is None or note.startswith("Alethic saved the request")
    return note and note.splitlines()[-1]
