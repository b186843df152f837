"""Rewrites an expanded formula into the plain LaTeX that the checker reads."""

from __future__ import annotations

from collections.abc import Iterator

from alethic_helpers.notation.spellings import commands
from alethic_helpers.sources.tex.tokens import Placed, placed

ROW_END = "\\\\"
_SWITCHES = {"\\bf": "\\mathbf", "\\cal": "\\mathcal", "\\sf": "\\mathsf", "\\tt": "\\mathtt", "\\it": ""}
_RELATIONS = {"=", "<", ">"} | commands("le leq ge geq leqslant geqslant ne neq equiv approx simeq coloneqq")
_BETWEEN_STATEMENTS = {",", ".", ";", ":", "&", ROW_END} | commands(
    "quad qquad Rightarrow Longrightarrow implies iff Leftrightarrow Longleftrightarrow therefore"
)
_SPACES = {" ", "~", "\\ "} | commands(", ; : ! displaystyle")
_STACKS = ("cases", "rcases", "aligned", "alignedat", "array", "gathered", "split", "matrix")


def depth_change(token: str) -> int:
    return (token == "{" or token.startswith("\\begin{")) - (token == "}" or token.startswith("\\end{"))


def with_font_commands(tokens: list[str]) -> list[str]:
    """`{\\bf a\\cdot b}` becomes `{\\mathbf{a}\\cdot\\mathbf{b}}`."""
    result: list[str] = []
    fonts = [""]
    for token in tokens:
        if (change := depth_change(token)) > 0:
            fonts.append(fonts[-1])
        elif change and len(fonts) > 1:
            fonts.pop()
        elif token in ("&", ROW_END):
            fonts[-1] = fonts[-2] if len(fonts) > 1 else ""
        if token in _SWITCHES:
            fonts[-1] = _SWITCHES[token]
        elif fonts[-1] and len(token) == 1 and token.isalpha():
            letter = f"{fonts[-1]}{{{token}}}"
            result.append(_like(token, f"{{{letter}}}" if result[-1:] in (["^"], ["_"]) else letter))
        else:
            result.append(token)
    return result


def with_systems_as_rows(tokens: list[str]) -> list[str]:
    """Equations in a brace are statements, one to a row. After `f(x) =`, a brace is a value, and stays."""
    filled = [
        at for at, token in enumerate(tokens) if token not in _SPACES and not token.startswith(" \\label")
    ]
    shown = ["", "", *(tokens[at] for at in filled), "", ""]
    if any(token in ("\\lor", "\\vee") or token.replace(" ", "") == "\\text{or}" for token in shown):
        return tokens  # as rows, it would no longer be clear what the alternatives are
    result = list(tokens)
    for start, end in _environments(shown):
        name = shown[start][7:-1]
        is_braced = shown[start - 2] == "\\left" and shown[start - 1] in ("\\{", "\\lbrace", ".")
        is_braced = is_braced and shown[end + 1] == "\\right" and shown[end + 2] in (".", "\\}", "\\rbrace")
        if name not in _STACKS or not (is_braced or name.endswith("cases") or name == "array"):
            continue
        first, last = (start - 2, end + 2) if is_braced else (start, end)
        body = start + 1
        if name in ("array", "alignedat") and shown[body] == "{":  # its columns
            body = next(_environments(["", *shown[body:end]], "{"), (0, 0))[1] + body
        if not (
            _is_apart(shown[first - 1]) and _is_apart(shown[last + 1]) and _are_statements(shown[body:end])
        ):
            continue
        for at in (*range(first, body), *range(end, last + 1)):
            new = {start: "\\begin{aligned}", end: "\\end{aligned}"}.get(at, "")
            result[filled[at - 2]] = _like(shown[at], new)
    return [token for token in result if token]


def _environments(tokens: list[str], opener: str = "\\begin{") -> Iterator[tuple[int, int]]:
    """Where each outermost one starts and ends."""
    depth = start = 0
    for at, token in enumerate(tokens):
        start = start if depth else at
        depth = max(0, depth + depth_change(token))
        if not depth and at > start and tokens[start].startswith(opener):
            yield start, at


def _is_apart(token: str) -> bool:
    return not token or token in _BETWEEN_STATEMENTS or token.startswith(("\\text{", "\\tag"))


def _are_statements(body: list[str]) -> bool:
    """Each row states a relation, and before any column of conditions: `x & x > 0` is a value."""
    rows: list[list[str]] = [[]]
    depth = 0
    for token in body:
        depth += depth_change(token)
        if not depth and token == ROW_END:
            rows.append([])
        elif not depth:
            rows[-1].append(token)
    relations = [next((at for at, token in enumerate(row) if token in _RELATIONS), -1) for row in rows]
    return any(at >= 0 for at in relations) and all(
        "&" not in row[1 : at - 1] if at >= 0 else bool(number)
        for number, (row, at) in enumerate(zip(rows, relations, strict=True))
    )


def _like(old: str, new: str) -> str:
    return placed(new, old.place) if isinstance(old, Placed) else new
