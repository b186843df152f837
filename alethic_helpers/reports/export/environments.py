"""Finds a textbook's environments: paragraphs that open with a name such as **Remark.**"""

from __future__ import annotations

import re

from alethic_helpers.reports.export.tree import Node, box, node, plain, text

# Kind -> its other names.
ENVIRONMENTS = {
    "setup": "设定|问题设定|模型|设置",
    "assumption": "假设|假定",
    "approximation": "近似",
    "derivation": "推导",
    "result": "final answer|结果",
    "interpretation": "physical interpretation|物理诠释|物理解释|物理意义",
    "limitingcase": "limiting cases?|极限情形|极限情况",
    "remark": "注|注记|评注|备注",
    "definition": "定义",
    "theorem": "proposition|corollary|定理|命题|推论",
    "lemma": "claim|引理",
    "conclusion": "结论",
}
HIGHLIGHTED = ("result", "conclusion")
_NAMES = {
    kind: re.compile(
        rf"(?:{kind}s?|{others})\s*[\d一二三四五六七八九十.]*\s*(?:[(（].*[)）])?[.:。：．]?", re.IGNORECASE
    )
    for kind, others in ENVIRONMENTS.items()
}
_LISTS = ("BulletList", "OrderedList")


def group_environments(blocks: list[Node]) -> list[Node]:
    """Boxes each environment, with the displays, lists and half sentences that go on from it."""
    result: list[Node] = []
    inside: list[Node] | None = None
    for block in blocks:
        parts = list(block["c"][1]) if block["t"] == "Div" else [block]
        parts[0] = _with_bold_label(parts[0])
        if kind := _kind(parts[0]):
            inside = parts
            result.append(box(kind, inside))
        elif inside and _goes_on(inside[-1], parts[0]):
            inside += parts
        else:
            inside = None
            result += parts
    return result


def _with_bold_label(block: Node) -> Node:
    """The `CONCLUSION:` line comes without bold from every role but the beautifier."""
    first = block["c"][0] if block["t"] == "Para" else {"t": ""}
    if first["t"] == "Str" and (label := re.match("CONCLUSION[:：]|结论[:：]", first["c"])):
        rest = [text(first["c"][label.end() :]), *block["c"][1:]]
        return node("Para", [node("Strong", [text(label[0])]), *rest])
    return block


def _kind(block: Node) -> str | None:
    if block["t"] != "Para" or block["c"][0]["t"] != "Strong":
        return None
    name = plain(block["c"][0]).strip()
    return next((kind for kind, pattern in _NAMES.items() if pattern.fullmatch(name)), None)


def _goes_on(last: Node, block: Node) -> bool:
    if block["t"] == "Display" or block["t"] in _LISTS:
        return True
    if block["t"] != "Para" or block["c"][0]["t"] == "Strong":
        return False
    if last["t"] == "Para":
        return len(last["c"]) == 1 and last["c"][0]["t"] == "Strong"  # the name stood on a line of its own
    return last["t"] == "Display" and bool(re.match("[a-z]|其中|这里", plain(block)))
