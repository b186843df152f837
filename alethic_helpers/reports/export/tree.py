"""Pandoc's document tree, as its JSON spells it, with five nodes of our own that each writer replaces:

Formula  an Equation                     inline
Badge    [tone, text]                    inline: a status, as a sign and a word
Display  [Equation, beside, below]       block: with its evidence, as two lists of blocks
Box      [kind, blocks]                  block: a part with a look of its own
Drawing  [Drawn, caption]                block: a figure, at the top level only

The web page alone also has:

Folded   [summary, blocks]               block: closed until it is asked for
Picture  [svg, caption]                  block
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

Node = dict[str, Any]
Rules = Mapping[str, Callable[[Any], list[Node]]]

NO_ATTRIBUTES: list[Any] = ["", [], []]
SPACES = ("Space", "SoftBreak", "LineBreak")


def node(kind: str, content: Any) -> Node:
    return {"t": kind, "c": content}


def text(words: str) -> Node:
    return node("Str", words)


def paragraph(*inlines: Node) -> Node:
    return node("Para", list(inlines))


def box(kind: str, blocks: list[Node]) -> Node:
    return node("Box", [kind, blocks])


def rewrite(items: list[Any], rules: Rules) -> list[Any]:
    """A copy in which each node that has a rule is replaced by what the rule makes of its content.

    Children come first, and siblings in reading order.
    """
    result: list[Any] = []
    for item in items:
        if isinstance(item, list):
            result.append(rewrite(item, rules))
        elif isinstance(item, dict):
            content = item.get("c")
            if isinstance(content, list):
                content = rewrite(content, rules)
                item = node(item["t"], content)
            result += rules[item["t"]](content) if item["t"] in rules else [item]
        else:
            result.append(item)
    return result


def plain(item: Any) -> str:
    """The words of some inlines, with each formula as its source."""
    if isinstance(item, list):
        return "".join(map(plain, item))
    if not isinstance(item, dict):
        return ""
    if item["t"] == "Str":
        return str(item["c"])
    if item["t"] in ("Code", "Badge"):
        return str(item["c"][1])
    if item["t"] == "Formula":
        return str(item["c"].latex)
    return " " if item["t"] in SPACES else plain(item.get("c"))


def trimmed(inlines: list[Node]) -> list[Node]:
    kept = [index for index, inline in enumerate(inlines) if inline["t"] not in SPACES]
    return inlines[kept[0] : kept[-1] + 1] if kept else []


def asset(name: str) -> Path:
    return Path(__file__).with_name("assets") / name
