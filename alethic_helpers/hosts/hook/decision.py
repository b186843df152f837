"""What the rules say of one tool call."""

from __future__ import annotations

ALLOW = "allow"
DENY = "deny"
HALT = "halt"  # denies the call, and ends the sub-agent that made it
ASK = "ask"  # no decision of ours: the user's own permission rules apply


class Decision:
    """`reason` is for the model that made the call. `tool_input`, if set, replaces the call's own."""

    def __init__(self, answer: str, reason: str = "", tool_input: dict[str, object] | None = None) -> None:
        self.answer = answer
        self.reason = reason
        self.tool_input = tool_input

    def __repr__(self) -> str:
        return f"Decision({self.answer!r}, {self.reason!r}, {self.tool_input!r})"

    def output(self) -> dict[str, object]:
        """As a PreToolUse hook returns it, to Claude Code or to the Agent SDK."""
        if self.answer == HALT:
            return {"continue": False, "stopReason": self.reason, **Decision(DENY, self.reason).output()}
        fields: dict[str, object] = {} if self.answer == ASK else {"permissionDecision": self.answer}
        if self.reason:
            fields["permissionDecisionReason"] = self.reason
        if self.tool_input is not None:
            fields["updatedInput"] = self.tool_input
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}} if fields else {}
