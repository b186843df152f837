"""What the claims take for granted, as formulas: it can carry a proof, so a reader must be shown it."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping

from alethic_helpers.checker.claims.declarations import Declaration
from alethic_helpers.checker.claims.lines import Claims
from alethic_helpers.checker.findings import Finding
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.report import Granted
from alethic_helpers.notation.tokens import Token, to_latex

_KINDS = {
    "positive": "> 0",
    "negative": "< 0",
    "nonnegative": "\\ge 0",
    "nonzero": "\\ne 0",
    "integer": "\\in \\mathbb{Z}",
}


def granted(claims: Claims, found: Mapping[str, Finding], broken: Container[int | None]) -> Granted:
    used = {key for finding in found.values() if finding.holds for key in finding.premises}
    declarations = [one for one in claims.declarations if not one.broken]
    values = (f"{_name(one)} = {_quantity(one)}" for one in declarations if one.value)
    return Granted(
        tuple(let for key, let in claims.lets.items() if key in used),
        tuple(dict.fromkeys(values)),
        tuple(dict.fromkeys(condition for one in declarations for condition in _conditions(one))),
        tuple(str(one) for one in claims.setups if one.line not in broken),
    )


def added(key: str, claims: Claims, found: Mapping[str, Finding]) -> tuple[str, ...]:
    """The conditions that a link did not inherit, and the clauses that widen or narrow it."""
    finding, step = found[key], claims.steps.get(key)
    inherited = {one for other in finding.premises if other in found for one in found[other].conditions}
    own = [latex(one) for one in finding.conditions if one not in inherited]
    if step:
        own += [f"\\forall {name}" for name in step.general]
        own += [f"\\exists {name}" for name in step.chosen]
        own += [f"\\forall {name}" for name in step.small]
        own += [f"{name} = \\text{{const}}" for name in step.constants]
        own += ["{1} \\to {2}".format(*step.approach)] if step.approach else []
    return tuple(dict.fromkeys(own))


def _conditions(declaration: Declaration) -> Iterator[str]:
    for kind in () if declaration.value else declaration.kind.split():
        if kind in _KINDS:
            yield f"{_name(declaration)} {_KINDS[kind]}"
    yield from declaration.conditions


def _name(declaration: Declaration) -> str:
    name, *arguments = (to_latex([*map(Token, one)]) for one in (declaration.name, *declaration.arguments))
    if declaration.indices:
        return f"{name}_{{{', '.join(arguments)}}}"
    return f"{name}({', '.join(arguments)})" if arguments else name


def _quantity(declaration: Declaration) -> str:
    digits, _, exponent = declaration.value.lower().partition("e")
    number = f"{digits} \\times 10^{{{int(exponent)}}}" if exponent else digits
    if declaration.unit in ("", "1"):
        return number
    unit = re.sub(r"(?:\^|\*\*)\(?(-?[\d.]+(?:/\d+)?)\)?", r"^{\1}", declaration.unit)
    unit = re.sub(r"[*\s]+", r"\\,", unit).replace("%", "\\%")
    return f"{number}\\ \\mathrm{{{unit}}}"
