"""Does the tasks of one command's sessions, within its limits on calls in flight and on cost.

Whatever stops the work (an outage, the cap, Ctrl-C) becomes `halt`. From then on no call starts, each task
that was cut off is reported as interrupted, and its session pauses with its budget as it was.
"""

from __future__ import annotations

import asyncio
import math
import random
import signal
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from alethic_helpers.driver import record
from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts.headless.account import load_account
from alethic_helpers.hosts.headless.costs import TaskCost, record_cost
from alethic_helpers.hosts.headless.endings import Ending, cut_off
from alethic_helpers.hosts.headless.tasks import session_of, take_defaults
from alethic_helpers.hosts.headless.watcher import Watcher
from alethic_helpers.models.step import Spawn, Step
from alethic_helpers.parts import adding
from alethic_helpers.sessions.session import now

T = TypeVar("T")

FIRST_WAIT = 2.0  # seconds; each later wait is twice the last
LONGEST_WAIT = 300.0
# One rejected call may be due to its problem, and the rest of a batch goes on. This many in a row are not.
REJECTIONS_TO_HALT = 3


@dataclass(frozen=True)
class Limits:
    max_cost: float | None = None
    jobs: int = 32  # the widest wave
    retries: int = 5
    allow_python: bool = False

    def __post_init__(self) -> None:
        if self.max_cost is not None and not 0 < self.max_cost < math.inf:
            raise AlethicError("bad_value", "--max-cost needs a number of dollars above 0, such as 2.50.")
        if not 1 <= self.jobs <= 64:
            raise AlethicError("bad_value", "--jobs needs a number from 1 to 64.")
        if self.retries < 0:
            raise AlethicError("bad_value", "--retries needs a number from 0 up.")


def require_extra() -> None:
    """Before any session is made."""
    load_account()
    adding.require("run")


class Runner:
    def __init__(self, limits: Limits, watcher: Watcher) -> None:
        self.limits = limits
        self.watcher = watcher
        self.tokens = 0
        self.cost = 0.0
        self.halt: Ending | None = None
        self.last_cut: Ending | None = None
        self._rejections = 0
        self._account = load_account()
        self._told: set[str] = set()
        self._slots = asyncio.Semaphore(limits.jobs)
        self._halted = asyncio.Event()
        self._interrupted = asyncio.Event()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """In a thread, which leaves this one to hear Ctrl-C, and to have a loop of its own as in a notebook."""
        loop: Future[asyncio.AbstractEventLoop] = Future()
        outcome: Future[T] = Future()
        ended = threading.Event()

        async def main() -> T:
            loop.set_result(asyncio.get_running_loop())
            return await work

        def target() -> None:
            if sys.platform != "win32":
                # A terminal sends Ctrl-C to our child processes too, and these inherit the mask. A checker
                # that died of it would leave a false step unchecked.
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            try:
                outcome.set_result(asyncio.run(main()))
            except BaseException as error:
                outcome.set_exception(error)
            ended.set()

        threading.Thread(target=target, daemon=True).start()
        try:
            _wait_for(ended)
        except KeyboardInterrupt:
            self.halt = cut_off("interrupted")
            with suppress(RuntimeError):  # the loop has just closed
                for event in (self._interrupted, self._halted):
                    loop.result().call_soon_threadsafe(event.set)
            _wait_for(ended)  # a second Ctrl-C does not wait; the session can be resumed all the same
        return outcome.result()

    async def each(self, items: Iterable[T], handle: Callable[[T], Awaitable[None]]) -> None:
        """Only as many sessions are open as there may be calls, however many items there are."""
        queue = iter(items)

        async def worker() -> None:
            for item in queue:
                if self.halt:
                    return
                try:
                    await handle(item)
                except Exception as error:
                    self._stop(cut_off("host_error", str(error)))
                    raise

        workers = (worker() for _ in range(self.limits.jobs))
        for outcome in await asyncio.gather(*workers, return_exceptions=True):
            if outcome:
                raise outcome

    async def drive(self, step: Step, stand_in: Callable[[Step], Step] = lambda step: step) -> Step:
        """Until the session is done or paused. `stand_in` may do a step's tasks in place of a model."""
        calls: dict[asyncio.Task[Ending], Spawn] = {}
        try:
            while True:
                step = await asyncio.to_thread(stand_in, step)
                for line in step.say if step.state != "paused" else []:
                    self.watcher.say(line)
                calls |= {asyncio.create_task(self._call(step.session, spawn)): spawn for spawn in step.spawn}
                if calls:
                    ended, _ = await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
                    reports: dict[str, list[str]] = {}
                    for call in ended:
                        reports.setdefault(call.result().kind, []).append(calls.pop(call).id)
                    step = await asyncio.to_thread(record.next_step, session_of(step), **reports)
                elif step.state == "ask":
                    step = await asyncio.to_thread(take_defaults, step)
                elif step.state == "wait":
                    raise AlethicError(
                        "taken_over",
                        f"{step.session} was resumed elsewhere, and goes on there. Let it finish.",
                    )
                else:
                    return step
        finally:
            # After an error, calls in flight end by themselves, so that their cost is still recorded.
            await asyncio.gather(*calls, return_exceptions=True)

    async def _call(self, session: str, spawn: Spawn) -> Ending:
        async with self._slots:
            ending = self.halt or await self._converse(session, spawn)
            self._rejections = self._rejections + 1 if ending.code == "rejected" else 0
            if ending.kind == "interrupted":
                self.last_cut = ending
                if ending.code != "rejected" or self._rejections >= REJECTIONS_TO_HALT:
                    self._stop(ending)
            elif self.limits.max_cost is not None and self.cost >= self.limits.max_cost:
                self._stop(cut_off("cost_cap"))
            return ending

    async def _converse(self, session: str, spawn: Spawn) -> Ending:
        from alethic_helpers.hosts.headless.conversation import Conversation  # the SDK is slow to load

        left = None if self.limits.max_cost is None else self.limits.max_cost - self.cost
        if left is not None and left <= 0:
            return cut_off("cost_cap")
        self._tell_once(*self._account.warnings, self._account.about_model(spawn.model))
        talk = Conversation(
            spawn, self._account, allow_python=self.limits.allow_python, max_cost=left, say=self.watcher.warn
        )
        began = time.monotonic()
        self.watcher.task_began(spawn.brief, spawn.description)
        try:
            ending, wait = await talk.ask(self._interrupted), FIRST_WAIT
            for tries_left in range(self.limits.retries, 0, -1):
                patience = sum(min(wait * 2**n, LONGEST_WAIT) for n in range(min(tries_left, 100)))
                if not ending.may_pass_in(patience) or not await self._wait_out(spawn, ending, wait):
                    break
                ending, wait = await talk.ask(self._interrupted), min(2 * wait, LONGEST_WAIT)
        finally:
            await talk.close()
            self.tokens += talk.usage.tokens
            self.cost += talk.usage.cost_usd
            self.watcher.task_ended(spawn.brief, self.tokens, self.cost)
        cost = TaskCost(
            at=now(),
            task=spawn.id,
            role=spawn.role,
            model=self._account.model_for(spawn.model),
            ending=ending.kind,
            seconds=round(time.monotonic() - began, 2),
            **talk.usage.model_dump(),
        )
        await asyncio.to_thread(record_cost, Path(session), cost)
        if ending.kind == "failed":
            self.watcher.warn(f"{spawn.id} failed: {ending.detail}")
        if talk.was_refused_python:
            self._tell_once("A role's script was not run: it cannot be confined here. See --allow-python.")
        return ending

    def _tell_once(self, *lines: str | None) -> None:
        for line in lines:
            if line and line not in self._told:
                self._told.add(line)
                self.watcher.warn(line)

    async def _wait_out(self, spawn: Spawn, ending: Ending, seconds: float) -> bool:
        """False if the run was halted meanwhile."""
        if not self.halt:
            self.watcher.warn(f"{spawn.id}: {ending.code.replace('_', ' ')}; trying again in {seconds:g} s.")
            with suppress(asyncio.TimeoutError):
                # A little longer at random, so that a wave does not come back all at once.
                await asyncio.wait_for(self._halted.wait(), seconds * random.uniform(1, 1.2))
        return not self.halt

    def _stop(self, cause: Ending) -> None:
        self.halt = self.halt or cause
        self._halted.set()

    def pause(self, how_to_go_on: str, step: Step | None = None) -> Paused:
        cause = self.halt or self.last_cut or cut_off("interrupted")
        kept = f"${self.cost:.2f} was spent, and finished work is kept."
        return Paused(cause.code, f"{cause.cause} {kept} {how_to_go_on}", step)


class Paused(AlethicError):
    """The work is not finished, and can go on. `step` is the session's last, where there is just one."""

    def __init__(self, code: str, message: str, step: Step | None = None) -> None:
        super().__init__(code, message)
        self.step = step


def _wait_for(event: threading.Event) -> None:
    while not event.wait(0.1):  # Windows delivers Ctrl-C only between waits
        pass
