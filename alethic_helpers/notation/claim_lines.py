"""Finds where a line of a claims file points at equations, so that it can be pointed elsewhere.

What a line means is the checker's business. One that is not understood here is passed on as it is.
"""

from __future__ import annotations

import re
from collections.abc import Callable

# The new name for a tag, a display or a let; None if it knows no such name.
Rename = Callable[[str], str | None]

_DECLARATION = re.compile(r"(?:symbol|function|sequence|operator|vector|matrix|constant)s?\s")
# The declarations that belong to a theory, and the words that may stand in them.
_SETUPS = "index tensor metric coordinates state basis hermitian uniform vary arbitrary decaying system region special units"
_SETUPS += " points point line circle plane"
_QUALITIES = """diag diagonal general field symmetric antisymmetric riemann levi civita pauli dirac weyl operator connection
real complex positive orthonormal normalised fixed ends spherical cylindrical volume surface curve legendre hermite
laguerre bessel harmonic elliptic modulus parameter kronecker heaviside natural gaussian
free triangle acute obtuse right isosceles equilateral quadrilateral convex cyclic parallelogram rhombus rectangle square
trapezoid tetrahedron prism cube parallelepiped midpoint foot intersection other than reflection inside outside plane segment
extension along circumcentre incentre centroid orthocentre through parallel perpendicular bisector external tangent centre
radius diameter incircle regular pyramid space polygon angle center circumcenter incenter orthocenter"""
SETUP = re.compile(rf"({'|'.join(_SETUPS.split())})\s+(?=[^\s:,])")
SETUP_WORDS = frozenset(f"{_SETUPS} {_QUALITIES}".split())
_RANGE = re.compile(r"\s+in\s+(@?[\w.]+)(?:\s*[-–]\s*(@?[\w.]+))?(?=\s*(?::|$))")
_NAME = re.compile(r"[^,，、\s]+")
_PREMISES = re.compile(
    r"((?:^|(?<!\\)[;；])\s*(?:from|solves|cases|contradiction|induction|epsilon|monotone)[:,]?\s)([^;；]*)"
)


def statements(claims: str) -> list[str]:
    """The lines that say something, without their comments."""
    lines = (re.sub(r"\s#\s.*", "", line).strip().replace("：", ":") for line in claims.split("\n"))
    return [line for line in lines if line and not line.startswith(("#", "```"))]


def is_declaration(line: str) -> bool:
    return bool(_DECLARATION.match(line) or SETUP.match(line))


def is_plot(line: str) -> bool:
    return bool(re.match(r"(?i:plot)\s+[^\s:,]", line))


def is_step(line: str) -> bool:
    is_other = is_declaration(line) or is_plot(line) or re.match(r"#|let\s|claim\s|(?i:conclusion)\s*:", line)
    return ":" in line and not is_other


def let_name(line: str) -> str | None:
    match = re.match(r"let\s+([^\s:]+)", line)
    return match[1] if match else None


def range_of(line: str) -> tuple[str, str] | None:
    """The ends of the `in @3-@6` of a declaration or a let."""
    match = _RANGE.search(line.partition(":")[0])
    return (match[1], match[2] or match[1]) if match else None


def with_range(line: str, first: str, last: str) -> str:
    head, colon, body = line.partition(":")
    ends = first if first == last else f"{first}-{last}"
    return f"{_RANGE.sub('', head).rstrip()} in {ends}{' :' * bool(colon)}{body}"


def targets(line: str) -> list[str]:
    return _NAME.findall(line.partition(":")[0]) if is_step(line) else []


def renamed(line: str, rename: Rename) -> str:
    if is_declaration(line) or let_name(line):
        ends = range_of(line)
        return with_range(line, *(rename(end) or end for end in ends)) if ends else line

    def listed(text: str) -> str:
        return _NAME.sub(lambda match: _reference(match[0], rename), text)

    head, colon, body = line.partition(":")
    if is_plot(line):
        return head[:4] + listed(head[4:]) + colon + body
    if not is_step(line):
        return head + colon + (body if line.startswith("#") else listed(body))
    if not re.match(r"\s*(?:given|suppose)\b", body):  # after these, all is the reason's own words
        body = _PREMISES.sub(lambda match: match[1] + listed(match[2]), body)
    return listed(head) + colon + body


def names_in(line: str, is_known: Callable[[str], object]) -> list[str]:
    """Each known name that the line points at. Of `3-6` these are the ends."""
    names = []

    def note(name: str) -> str | None:
        if not is_known(name):
            return None
        names.append(name)
        return name

    renamed(line, note)
    return names


def _reference(text: str, rename: Rename) -> str:
    name, slash, position = text.partition("/")
    if new := rename(name):
        return new + slash + position
    ends = re.split("[-–]", text)
    return "-".join(rename(end) or end for end in ends) if len(ends) == 2 else text
