"""How each host is started, and how its model runs a command and starts a sub-agent.

`told` holds the script to the installed skill: it uses no tool or option that a real model would not hear of.
"""

import json
import shlex
import socket
import subprocess
import time
import uuid
from contextlib import contextmanager

from tests.elsewhere.players import REMARK
from tests.elsewhere.responses import ResponsesApi
from tests.support.api import ScriptedApi, tool


class Host:
    api = ScriptedApi
    problem = "-p quick -B 2 Derive the period of a pendulum"

    def __init__(self, user, program):
        self.user, self.program = user, program
        self.skill = self.latest = None

    def told(self, *phrases):
        assert [phrase for phrase in phrases if phrase not in self.skill] == []

    def call(self, *calls):
        """For the orchestrator. Returns the outputs."""
        self.latest = yield list(calls)
        return [self.output_of(self.latest, call) for call in calls]

    def output_of(self, request, call):
        return [made.output for made in request.calls if made.id.endswith(call["id"][-6:])][-1]

    def load_skill(self, request):
        self.skill = request.text
        yield from ()

    def release(self, agent):
        yield from ()

    def configure(self, path, text):
        (self.user.home / path).parent.mkdir(exist_ok=True)
        (self.user.home / path).write_text(text, encoding="utf-8")


class OpenCode(Host):
    name, package = "opencode", "opencode-ai@1.19.5"

    def run(self, address, finished):
        options = {"baseURL": f"{address}/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/anthropic", "options": options, "models": {"model": {}}}
        settings = {"provider": {"scripted": provider}, "model": "scripted/model"}
        self.configure(".config/opencode/opencode.json", json.dumps(settings))
        self.user.run(self.program, "run", "--command", "alethic-derive", f"{REMARK} {self.problem}")

    def shell_call(self, command):
        return tool("bash", command=command, timeout=600_000)

    def read_call(self, path):
        return tool("read", filePath=str(path))

    def write_call(self, path, text):
        return tool("write", filePath=str(path), content=text)

    def start(self, entries):
        self.told("`task` tool", 'subagent_type: "general"')
        fields = [{name: entry[name] for name in ("description", "prompt")} for entry in entries]
        yield from self.call(*(tool("task", subagent_type="general", **each) for each in fields))
        return dict.fromkeys(entry["id"] for entry in entries)

    def wait(self, agents):
        raise AssertionError(f"`task` came back before its sub-agent: {self.latest.calls[-1]}")


class OpenClaw(Host):
    name, package = "openclaw", "openclaw@2026.9.6"
    PORT = 18789  # free, since this network has nothing else in it

    def run(self, address, finished):
        models = [{"id": "model", "name": "model"}]
        provider = {"baseUrl": address, "apiKey": "dummy", "api": "anthropic-messages", "models": models}
        settings = {
            "models": {"providers": {"scripted": provider}},
            "agents": {
                "defaults": {"model": {"primary": "scripted/model"}, "workspace": str(self.user.project)}
            },
            "gateway": {"mode": "local", "port": self.PORT, "auth": {"mode": "token", "token": "dummy"}},
        }
        self.configure(".openclaw/openclaw.json", json.dumps(settings))
        with self.gateway():
            message = f"$alethic-derive {self.problem} {REMARK}"
            self.user.run(self.program, "agent", "--agent", "main", "--message", message)
            finished.wait(300)  # that command ends with the first turn

    @contextmanager
    def gateway(self):
        """It runs the sub-agents, and wakes the orchestrator when they return."""
        variables = {"HOME": str(self.user.home), **self.user.variables}
        with (
            open(self.user.home / "gateway.log", "wb") as log,
            subprocess.Popen(
                [self.program, "gateway", "run"], env=variables, stdout=log, stderr=log
            ) as process,
        ):
            try:
                for _ in range(240):
                    with socket.socket() as probe:
                        if process.poll() is not None or probe.connect_ex(("127.0.0.1", self.PORT)) == 0:
                            break
                    time.sleep(0.5)
                yield
            finally:
                process.terminate()

    def load_skill(self, request):
        assert "skills/alethic-derive/SKILL.md" in json.dumps(request.body)
        (self.skill,) = yield from self.call(self.read_call("~/.openclaw/skills/alethic-derive/SKILL.md"))

    def shell_call(self, command):
        return tool("exec", command=command, yieldMs=120_000)

    def read_call(self, path):
        return tool("read", path=str(path))

    def write_call(self, path, text):
        return tool("write", path=str(path), content=text)

    def start(self, entries):
        self.told("`sessions_spawn`", "`tool_call`", 'mode: "run"', 'context: "isolated"')
        for entry in entries:
            arguments = {"task": entry["prompt"], "mode": "run", "context": "isolated"}
            (output,) = yield from self.call(tool("tool_call", id="sessions_spawn", args=arguments))
            assert "accepted" in output, output
        return dict.fromkeys(entry["id"] for entry in entries)

    def wait(self, agents):
        self.told("`sessions_yield`")
        self.latest = yield [tool("sessions_yield")]


class Codex(Host):
    """With its default model, which calls the shell from JavaScript."""

    name, package, api = "codex", "@openai/codex@0.177.3", ResponsesApi
    problem = "-p quick -b 20 -B 7 Derive the period of a pendulum"  # more than Codex runs at once
    flags = ()

    def run(self, address, finished):
        provider = f'name = "scripted"\nbase_url = "{address}/v1"\nenv_key = "SCRIPTED_KEY"\n'
        self.configure(
            ".codex/config.toml", f'model_provider = "scripted"\n[model_providers.scripted]\n{provider}'
        )
        options = ("--skip-git-repo-check", "--sandbox", "workspace-write", *self.flags)
        # Its sandbox would leave an empty /tmp/.git, which Claude Code then takes for every test's project.
        options += ("--config", "sandbox_workspace_write.exclude_slash_tmp=true")
        message = f"$alethic-derive {self.problem} {REMARK}"
        self.user.run(self.program, "exec", *options, message, SCRIPTED_KEY="dummy")

    def output_of(self, request, call):
        return request.output_of(call)

    def shell_call(self, command):
        arguments = json.dumps({"cmd": command, "yield_time_ms": 30_000, "login": False})
        code = f"text((await tools.exec_command({arguments})).output)"
        return _item("custom_tool_call", name="exec", input=code)

    def read_call(self, path):
        return self.shell_call(shlex.join(["cat", str(path)]))

    def write_call(self, path, text):
        folder, file, text = map(shlex.quote, (str(path.parent), str(path), text))
        return self.shell_call(f"mkdir -p {folder} && printf %s {text} > {file}")

    def start(self, entries):
        self.told("`spawn_agent`", "`task_name`", 'fork_turns: "none"', "`$alethic-derive ")
        started = {}
        for entry in entries:
            name = "task_" + entry["id"].replace("-", "_")
            fields = {"task_name": name, "message": entry["prompt"], "fork_turns": "none"}
            (output,) = yield from self.call(_function("spawn_agent", "collaboration", **fields))
            if f"/root/{name}" not in output:
                assert "limit" in output, output
                break
            started[entry["id"]] = name
        return started

    def wait(self, agents):
        self.told("`wait_agent`")
        yield from self.call(_function("wait_agent", "collaboration", timeout_ms=10_000))


class OlderCodex(Codex):
    """With gpt-5.5, whose tools for sub-agents are others, and must be searched for."""

    flags = ("--model", "gpt-5.5")

    def load_skill(self, request):
        self.skill = request.text
        self.told("`tool_search`")
        search = _item("tool_search_call", execution="client", arguments={"query": "spawn_agent"})
        self.latest = yield [search]
        (found,) = self.latest.result_of(search)["tools"]
        self.namespace = found["name"]

    def shell_call(self, command):
        return _function("exec_command", None, cmd=command, yield_time_ms=30_000, login=False)

    def start(self, entries):
        self.told("`spawn_agent`", "`fork_context`")
        started = {}
        for entry in entries:
            fields = {"message": entry["prompt"], "fork_context": False}
            (output,) = yield from self.call(_function("spawn_agent", self.namespace, **fields))
            if "agent_id" not in output:
                assert "limit" in output, output
                break
            started[entry["id"]] = json.loads(output)["agent_id"]
        return started

    def wait(self, agents):
        yield from self.call(_function("wait_agent", self.namespace, targets=agents, timeout_ms=10_000))

    def release(self, agent):
        self.told("`close_agent`")
        yield from self.call(_function("close_agent", self.namespace, target=agent))


def _item(kind, **fields):
    return {"type": kind, "call_id": f"call_{uuid.uuid4().hex}", **fields}


def _function(name, namespace, **arguments):
    return _item("function_call", name=name, namespace=namespace, arguments=json.dumps(arguments))


HOSTS = {"codex": Codex, "codex-gpt-5.5": OlderCodex, "opencode": OpenCode, "openclaw": OpenClaw}
