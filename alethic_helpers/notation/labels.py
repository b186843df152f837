"""References by `\\label` in a claims file. The checker knows only tags and positions, so they are rewritten.

`\\ref{eq:a}` is the equation with that label, `\\ref{eq:a}+2` the second after it, and `@\\ref{eq:a}` all of
its display.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from alethic_helpers.notation import claim_lines
from alethic_helpers.notation.equations import Equation, Equations

_REFERENCE = re.compile(r"(@?)\\(?:ref|eqref|label)\{([^{}]*)\}(?:\+([0-9]{1,6}))?")
_NOWHERE = "@0"  # no display, so the checker drops what rests on it


@dataclass
class Resolved:
    """A document and its claims as the checker takes them. Each line has kept its number."""

    text: str
    claims: str
    stand_ins: dict[str, str] = field(default_factory=dict)  # a tag that was made up, and its label
    missing: dict[int, str] = field(default_factory=dict)  # by line: a reference that leads nowhere


def resolve(text: str, claims: str) -> Resolved:
    if "\\label" not in text and not _REFERENCE.search(claims):
        return Resolved(text, claims)
    equations, result = Equations(text), Resolved(text, claims)
    made_up: dict[Equation, str] = {}

    def name_of(match: re.Match[str], number: int, is_range: bool) -> str:
        anchor = equations.by_label.get(match[2].strip())
        index = anchor.index + int(match[3] or 0) if anchor else len(equations.all)
        if index >= len(equations.all):
            result.missing.setdefault(number, match[0])
            return _NOWHERE
        equation = equations.all[index]
        if match[1] or is_range:
            return f"@{equation.display}"
        if name := equations.name(equation):
            return name
        # One row of several, whose number is not certain. With tags, the checker tells the rows apart.
        for row in equations.of_display[equation.display]:
            if row.labels and not equations.name(row):
                made_up[row] = f"row{row.index}label"
        return made_up.get(equation, _NOWHERE)

    lines = _with_bare_labels_marked(claims, equations)
    for number, line in enumerate(lines, 1):
        if not line.startswith("#"):
            is_range = claim_lines.is_declaration(line) or bool(claim_lines.let_name(line))
            lines[number - 1] = _REFERENCE.sub(lambda m: name_of(m, number, is_range), line)  # noqa: B023
    result.claims = "\n".join(lines)
    pieces, position = [], 0
    for row in sorted(made_up, key=lambda row: row.index):
        pieces += [text[position : row.label_at], f"\\tag{{{made_up[row]}}}"]
        result.stand_ins[made_up[row]], position = row.labels[0], row.label_at
    result.text = "".join(pieces) + text[position:]
    return result


def by_labels(text: str, claims: str) -> str:
    """The same claims, with each equation named by its label, or counted on from the last that has one."""
    equations = Equations(text)
    names: dict[int, str] = {}
    anchor = None
    for equation in equations.all:
        if equation.labels and equations.by_label[equation.labels[0]] is equation:
            anchor = equation
        if anchor:
            offset = equation.index - anchor.index
            names[equation.index] = f"\\ref{{{anchor.labels[0]}}}" + f"+{offset}" * bool(offset)

    def rename(name: str) -> str | None:
        if not (found := equations.named(name)):
            return None
        return "@" * (len(found) > 1) + names[found[0].index] if found[0].index in names else name

    return "\n".join(claim_lines.renamed(line.strip(), rename) for line in claims.split("\n"))


def _with_bare_labels_marked(claims: str, equations: Equations) -> list[str]:
    """`eq:a` is short for `\\ref{eq:a}`, unless a tag or a let has that name."""
    lines = [line.strip() for line in claims.split("\n")]
    taken = {*map(claim_lines.let_name, lines), *equations.tags, "and"}
    bare = sorted(equations.by_label.keys() - taken, key=len, reverse=True)
    # One with a colon would end the head of its line, so it is found first, wherever it stands.
    with_colon = "|".join(re.escape(label) for label in bare if ":" in label) or "(?!)"
    pattern = re.compile(rf"{_REFERENCE.pattern}|(?<![\w:])(?P<bare>{with_colon})(?![\w.]|:\w)")
    others = {label for label in bare if ":" not in label}

    def marked(line: str) -> str:
        # A colon inside a reference is hidden for the while, for the same reason.
        line = pattern.sub(lambda m: (f"\\ref{{{m[0]}}}" if m["bare"] else m[0]).replace(":", "\0"), line)
        line = claim_lines.renamed(line, lambda name: f"\\ref{{{name}}}" if name in others else None)
        return line.replace("\0", ":")

    return [marked(line) for line in lines]
