"""The Claude Code hook, and the rules that it holds roles and the orchestrator to.

It starts on every tool call of all the user's work, so it uses the standard library only, and of that
only `json`, `os` and `sys`: `typing`, `pathlib` or `dataclasses` would each cost as much as all the rest.
"""
