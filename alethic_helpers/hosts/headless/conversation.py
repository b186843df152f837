"""One role at one task, in a Claude Code process of its own. The only module that uses the Agent SDK."""

from __future__ import annotations

import asyncio
import shlex
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import claude_agent_sdk as sdk

from alethic_helpers import pack
from alethic_helpers.hosts.headless.agents import load_agent
from alethic_helpers.hosts.headless.costs import Usage
from alethic_helpers.hosts.headless.endings import Ending, cut_off, ending_of
from alethic_helpers.hosts.hook.card import Card
from alethic_helpers.hosts.hook.decision import ASK, DENY, Decision
from alethic_helpers.hosts.hook.roles import judge
from alethic_helpers.models.step import Spawn
from alethic_helpers.textfiles import MB

MAX_TURNS = 200  # nobody is watching a role that goes round in circles
_NO_PYTHON = Decision(DENY, "Alethic: the user has not allowed scripts in this run. Go on without them.")


class Conversation:
    def __init__(
        self, spawn: Spawn, *, allow_python: bool, max_cost: float | None, say: Callable[[str], None]
    ) -> None:
        self.usage = Usage()
        self.was_refused_python = False
        self._spawn = spawn
        self._card = Card(spawn.brief)
        self._allow_python = allow_python
        self._say = say
        self._stderr: deque[str] = deque(maxlen=3)
        self._client = sdk.ClaudeSDKClient(self._options(max_cost))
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
        await self._client.disconnect()

    async def _listen(self) -> Ending:
        error = None
        async for message in self._client.receive_response():
            if isinstance(message, sdk.AssistantMessage):
                error = message.error
            elif isinstance(message, sdk.SystemMessage) and message.subtype == "api_retry":
                self._say(f"{self._spawn.id}: {message.data.get('error')}; Claude Code is trying again.")
            elif isinstance(message, sdk.ResultMessage):
                self.usage = _usage_of(message)
                return ending_of(message, error)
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

    def _options(self, max_cost: float | None) -> sdk.ClaudeAgentOptions:
        agent = load_agent(self._spawn.role)
        return sdk.ClaudeAgentOptions(
            model=self._spawn.model,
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
            env={"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1", "CLAUDE_CODE_EFFORT_LEVEL": agent.effort},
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
