"""Tells a role that finished or failed from a call that was cut off through no fault of the role."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from alethic_helpers.replies.drafts import one_line

if TYPE_CHECKING:
    from claude_agent_sdk import ResultMessage

CAUSES = {
    "interrupted": "Interrupted.",
    "cost_cap": "The cost cap (--max-cost) was reached.",
    "rate_limit": "The rate limit did not lift ({detail}). {reset}",
    "outage": "The API stayed overloaded or out of reach ({detail}). Check the connection, or wait.",
    "authentication": "Authentication failed ({detail}). Sign in to Claude Code, or set a valid ANTHROPIC_API_KEY.",
    "billing": "The account cannot pay for the call ({detail}). Check its plan or credit.",
    "rejected": "The API rejected the call ({detail}). Check the model's name and the account's limits.",
    "host_error": "Claude Code ended early ({detail}).",
}


@dataclass(frozen=True)
class Ending:
    kind: Literal["done", "failed", "interrupted"]  # as `next` is told
    code: str = ""  # a key of CAUSES, for an interrupted call
    detail: str = ""
    resets_at: int | None = None  # of a rate limit, in Unix time; only a subscription's is told

    def may_pass_in(self, seconds: float) -> bool:
        if self.code == "rate_limit" and self.resets_at:
            return self.resets_at <= time.time() + seconds
        return self.code in ("rate_limit", "outage")

    @property
    def cause(self) -> str:
        reset = "Claude Code did not say when it resets."
        if self.resets_at:
            reset = time.strftime("It resets on %Y-%m-%d at %H:%M %Z.", time.localtime(self.resets_at))
        return CAUSES[self.code].format(detail=one_line(self.detail, 300), reset=reset)


def cut_off(code: str, detail: str = "") -> Ending:
    return Ending("interrupted", code, detail)


def ending_of(result: ResultMessage, error: str | None) -> Ending:
    """`error` is that of the last message. What is not known to be the role's fault costs it no attempt."""
    status, detail = result.api_error_status, result.result or "; ".join(result.errors or [result.subtype])
    if result.subtype == "error_max_budget_usd":
        # The cap is checked after each answer, also after the role's last.
        return Ending("done") if result.stop_reason == "end_turn" else cut_off("cost_cap")
    if not result.is_error:
        was_aborted = (result.terminal_reason or "").startswith("aborted")
        return cut_off("host_error", "it was told to stop") if was_aborted else Ending("done")
    if (
        result.subtype == "error_max_turns"
        or result.terminal_reason == "prompt_too_long"
        or result.stop_reason == "refusal"
        or error == "max_output_tokens"
    ):
        return Ending("failed", detail=detail)
    if status in (401, 403) or error == "authentication_failed":
        return cut_off("authentication", detail)
    if status == 402 or error == "billing_error":
        return cut_off("billing", detail)
    if status == 429 or error == "rate_limit":
        return cut_off("rate_limit", detail)
    if status == 408 or (status or 0) >= 500 or error == "server_error":
        return cut_off("outage", detail)
    return cut_off("rejected" if status else "host_error", detail)
