"""One role at one task, in a Claude Code process of its own. The only module that uses the Agent SDK."""

from __future__ import annotations

import asyncio
import dataclasses
import json
import shlex
import tempfile
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import claude_agent_sdk as sdk

from alethic_helpers import pack
from alethic_helpers.hosts.headless.account import Account
from alethic_helpers.hosts.headless.agents import load_agent
from alethic_helpers.hosts.headless.costs import Usage
from alethic_helpers.hosts.headless.endings import Ending, cut_off, ending_of
from alethic_helpers.hosts.hook.card import Card
from alethic_helpers.hosts.hook.decision import ASK, DENY, Decision
from alethic_helpers.hosts.hook.roles import judge
from alethic_helpers.models.step import Spawn
from alethic_helpers.textfiles import MB

MAX_TURNS = 200  # nobody is watching a role that goes round in circles
_NOTHING_OF_THE_USERS = {
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "CLAUDE_CODE_PLUGIN_DIRS": "",
}
_NO_PYTHON = Decision(DENY, "Alethic: the user has not allowed scripts in this run. Go on without them.")


class Conversation:
    def __init__(
        self,
        spawn: Spawn,
        account: Account,
        *,
        allow_python: bool,
        max_cost: float | None,
        say: Callable[[str], None],
    ) -> None:
        self.usage = Usage()
        self.was_refused_python = False
        self._spawn = spawn
        self._card = Card(spawn.brief)
        self._allow_python = allow_python
        self._say = say
        self._stderr: deque[str] = deque(maxlen=3)
        self._resets_at: int | None = None
        self._private = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._client = sdk.ClaudeSDKClient(self._options(account, max_cost))
        self._connected = False

    async def ask(self, interrupted: asyncio.Event) -> Ending:
        """Asked again after an outage, the role goes on from where it was, so nothing is paid for twice."""
        watcher = asyncio.create_task(self._interrupt_on(interrupted))
        try:
            if not self._connected:
                await self._client.connect()
                self._connected = True
            await self._client.query(self._spawn.prompt)
            return await self._listen()
        except Exception as error:  # the SDK raises plain ones too, as when the process does not answer
            return cut_off("host_error", " ".join(self._stderr) or str(error))
        finally:
            watcher.cancel()

    async def close(self) -> None:
        with self._private:
            await self._client.disconnect()

    async def _listen(self) -> Ending:
        error = None
        async for message in self._client.receive_response():
            if isinstance(message, sdk.AssistantMessage):
                error = message.error
            elif isinstance(message, sdk.SystemMessage) and message.subtype == "api_retry":
                self._say(f"{self._spawn.id}: {message.data.get('error')}; Claude Code is trying again.")
            elif isinstance(message, sdk.RateLimitEvent):  # sent when the state changes, so it is kept
                limit = message.rate_limit_info
                self._resets_at = limit.resets_at if limit.status == "rejected" else None
            elif isinstance(message, sdk.ResultMessage):
                self.usage = _usage_of(message)
                return dataclasses.replace(ending_of(message, error), resets_at=self._resets_at)
        return cut_off("host_error", " ".join(self._stderr) or "it gave no result")

    async def _interrupt_on(self, interrupted: asyncio.Event) -> None:
        """Gentler than a kill: the process still reports what it has spent."""
        await interrupted.wait()
        while True:  # a request that arrives before the turn has begun is lost
            with suppress(Exception):
                await self._client.interrupt()
            await asyncio.sleep(0.3)

    async def _judge(self, call: Any, _id: str | None, _context: sdk.HookContext) -> sdk.HookJSONOutput:
        decision = await asyncio.to_thread(
            judge,
            self._card,
            call["tool_name"],
            call["tool_input"],
            launcher=shlex.split(pack.command()),
            allow_python=self._allow_python,
        )
        if decision.answer == ASK:  # and there is nobody to ask
            decision, self.was_refused_python = _NO_PYTHON, True
        return cast(sdk.HookJSONOutput, decision.output())

    def _options(self, account: Account, max_cost: float | None) -> sdk.ClaudeAgentOptions:
        agent = load_agent(self._spawn.role)
        settings = Path(self._private.name, "settings.json")  # others can read a command line
        settings.write_text(json.dumps(account.settings), encoding="utf-8")
        return sdk.ClaudeAgentOptions(
            model=account.model_for(self._spawn.model),
            settings=str(settings),
            system_prompt=agent.instructions,
            tools=[tool for tool in agent.tools if tool != "WebSearch" or self._card.web],
            effort=cast(sdk.EffortLevel, agent.effort),
            cwd=Path(self._card.folder),
            permission_mode="dontAsk",
            hooks={"PreToolUse": [sdk.HookMatcher(hooks=[self._judge], on_failure="block")]},
            setting_sources=[],
            strict_mcp_config=True,
            verbatim_prompts=True,
            extra_args={"disable-slash-commands": None, "no-session-persistence": None},
            env={**account.variables, **_NOTHING_OF_THE_USERS, "CLAUDE_CODE_EFFORT_LEVEL": agent.effort},
            max_turns=MAX_TURNS,
            max_budget_usd=max_cost,
            max_buffer_size=64 * MB,  # a page's picture, or a whole output, is one message
            stderr=self._stderr.append,
        )


def _usage_of(result: sdk.ResultMessage) -> Usage:
    """These figures, unlike `result.usage`, cover the whole process and every model that it called."""
    models = (result.model_usage or {}).values()
    return Usage(
        input_tokens=sum(model["inputTokens"] for model in models),
        output_tokens=sum(model["outputTokens"] for model in models),
        cache_read_tokens=sum(model["cacheReadInputTokens"] for model in models),
        cache_write_tokens=sum(model["cacheCreationInputTokens"] for model in models),
        cost_usd=result.total_cost_usd or 0.0,
    )
