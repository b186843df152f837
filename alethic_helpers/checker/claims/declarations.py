"""What a declaration says of a name, and how two of them for one name are merged."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, to_latex, tokenize

KINDS = ("positive", "negative", "nonnegative", "nonzero", "real", "complex", "integer")
COMMA = frozenset(",")
_VALUE = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_AT_ODDS = ({"positive", "negative"}, {"nonnegative", "negative"})


class BadLine(Exception):
    pass


@dataclass(frozen=True)
class Declaration:
    line: int
    sort: str  # symbol, function, sequence, operator, vector, matrix or constant
    name: tuple[str, ...]
    arguments: tuple[tuple[str, ...], ...] = ()
    indices: int = 0  # how many of the arguments are written as a subscript
    kind: str = "real"
    value: str = ""
    shape: tuple[int, int] = (3, 1)
    conditions: tuple[str, ...] = ()
    unit: str = ""
    displays: range | None = None
    broken: bool = False  # its line could not be read, so nothing that uses the name can be


def merged(first: Declaration, second: Declaration) -> Declaration | None:
    """One declaration that says what both do, or None if they disagree."""
    words = dict.fromkeys(f"{first.kind} {second.kind}".split())
    is_zero = any(one.value and one.kind == "real" for one in (first, second))
    if (
        any(
            getattr(first, part) != getattr(second, part) for part in ("sort", "arguments", "shape", "broken")
        )
        or ("complex" in first.kind) != ("complex" in second.kind)
        or any(pair <= words.keys() for pair in _AT_ODDS)
        or (is_zero and words.keys() & {"positive", "negative", "nonzero"})
        or (first.value and second.value and float(first.value) != float(second.value))
        or (first.unit and second.unit and first.unit != second.unit)
    ):
        return None
    return replace(
        first,
        kind=" ".join(word for word in words if word != "real") or "real",
        value=first.value or second.value,
        unit=first.unit or second.unit,
        conditions=tuple(dict.fromkeys(first.conditions + second.conditions)),
    )


def described(declaration: Declaration, body: str) -> Declaration:
    """Adds what follows the colon: a kind or a value, conditions, and a unit."""
    if match := re.search(r"\[([^\[\],]*)\]$", body):
        declaration, body = replace(declaration, unit=match[1].strip()), body[: match.start()]
    first, _, rest = (part.strip() for part in body.partition(","))
    words = first.split()
    if _VALUE.fullmatch(first) and declaration.sort == "symbol":
        kind = (
            "real"
            if not first.lower().partition("e")[0].strip("+-0.")
            else "negative"
            if first[0] == "-"
            else "positive"
        )
        declaration = replace(declaration, value=first, kind=kind)
    elif declaration.sort == "matrix":
        shape = re.fullmatch(r"([1-4])\s*[x×]\s*([1-4])(?:\s+(real|complex))?", first)
        if not shape:
            raise BadLine("give the size of the matrix, from 1x1 to 4x4")
        declaration = replace(declaration, shape=(int(shape[1]), int(shape[2])), kind=shape[3] or "real")
    elif words and all(word in KINDS for word in words):
        declaration = replace(declaration, kind=" ".join(words))
    elif words or declaration.sort == "symbol":
        raise BadLine(f"expected a kind ({', '.join(KINDS)}) or a value after the colon")
    conditions = []
    for condition in split_at(tokenize(rest.replace("!=", "\\ne ")), COMMA)[0] if rest else ():
        if "".join(condition) in KINDS:
            declaration = replace(declaration, kind=f"{declaration.kind} {''.join(condition)}")
        else:
            conditions.append(to_latex(condition))
    return replace(declaration, conditions=tuple(conditions))


def named(declaration: Declaration, name: list[Token]) -> Declaration:
    arguments: list[list[Token]] = []
    if declaration.sort == "sequence":
        if "_" not in name[1:-1]:
            raise BadLine("write a sequence with its index, as in S_n")
        at = name.index(Token("_"))
        name, index = name[:at], name[at + 1 :]
        arguments = split_at(index[1:-1] if index[0] == "{" else index, COMMA)[0]
    elif declaration.sort in ("function", "vector", "matrix") and name[-1] == ")" and "(" in name[1:]:
        at = len(name) - 1 - name[::-1].index(Token("("))
        name, arguments = name[:at], split_at(name[at + 1 : -1], COMMA)[0]
    elif declaration.sort == "function":
        raise BadLine("write a function with its arguments, as in v(t)")
    elif declaration.sort == "constant" and name not in (["e"], ["i"], ["j"], ["\\pi"]):
        raise BadLine("only e, i and j are constants; declare any other as a symbol with a value")
    if not all(arguments):
        raise BadLine("an argument is missing")
    return replace(declaration, name=tuple(name), arguments=tuple(map(tuple, arguments)))
