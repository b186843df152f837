"""Joins the claims of the parts into one claims file for the whole work."""

from __future__ import annotations

from collections.abc import Sequence

from alethic_helpers.notation import claim_lines
from alethic_helpers.notation.equations import Equations


def joined(equations: Equations, shared: str, parts: Sequence[tuple[range, str]]) -> str:
    """Each part comes as its displays and its claims. What it declares holds for those displays alone."""
    lines = ["# Shared by all parts"] + [
        line
        for line in claim_lines.statements(shared)
        if claim_lines.is_declaration(line) and not claim_lines.range_of(line)
    ]
    annotated = {display for displays, claims in parts if claims for display in displays}
    for number, (displays, claims) in enumerate(parts, 1):
        own = [line for line in claim_lines.statements(claims) if _is_own(equations, line, displays)]
        # Two parts may both have a `let A`.
        lets = {name: f"{name}_part{number}" for line in own if (name := claim_lines.let_name(line))}
        ranged, unranged, steps = [], [], []
        for line in own:
            if name := claim_lines.let_name(line):
                line = f"let {lets[name]}{line.removeprefix('let').lstrip().removeprefix(name)}"
            if not (name or claim_lines.is_declaration(line)):
                steps.append(claim_lines.renamed(line, lets.get))
            elif claim_lines.range_of(line):
                ranged.append(line)
            else:
                unranged.append(line)
        # An equation that no part has annotated is read with the symbols of the first that rests on it.
        borrowed = sorted(rests_on(equations, claims) - annotated)
        annotated.update(borrowed)
        if own:
            lines += ["", f"# Part {number}", *ranged]  # of two ranges that overlap, the first counts
            lines += [
                claim_lines.with_range(line, f"@{displays[0]}", f"@{displays[-1]}") for line in unranged
            ]
            lines += [
                claim_lines.with_range(line, f"@{display}", f"@{display}")
                for display in borrowed
                for line in unranged
                if claim_lines.is_declaration(line)
            ]
            lines += steps
    return "\n".join(lines) + "\n"


def rests_on(equations: Equations, claims: str) -> set[int]:
    """Every display that the claims name."""
    return {display for line in claim_lines.statements(claims) for display in _displays(equations, line)}


def _displays(equations: Equations, line: str) -> list[int]:
    numbers = {name: equations.named(name)[0].display for name in claim_lines.names_in(line, equations.named)}
    ranges = [
        (one, other) for one in numbers for other in numbers if f"{one}-{other}" in line.replace("–", "-")
    ]
    return [*numbers.values(), *(at for one, other in ranges for at in range(numbers[one], numbers[other]))]


def _is_own(equations: Equations, line: str, displays: range) -> bool:
    """A part has no say in the reasons or the symbols of another."""
    if claim_lines.is_step(line):
        named = _displays(equations, line.partition(":")[0] + ":")
    else:
        named = _displays(equations, line) if claim_lines.range_of(line) else []
    return all(display in displays for display in named)
