"""Names that are declared as plain numbers or vectors, but look like components or basis vectors."""

from __future__ import annotations

import re
from collections import defaultdict

from alethic_helpers.checker.claims.declarations import Declaration
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.notation.spellings import commands

_LATIN, _LEVELS = frozenset("ijkl"), frozenset("mn")
_GREEK = commands("mu nu rho sigma lambda alpha beta kappa")
_SUMMED = frozenset("jkl") | commands("mu nu")  # v_i and x_i are more often initial values
_BASIS = re.compile(r"(\\(?:hat|mathbf|vec)|\{)+[eiu]\}*_.+|(?:\\mathbf|\\vec|\{)*\\hat.+")


def _script(declaration: Declaration) -> tuple[tuple[str, ...], list[str]]:
    name = declaration.name
    at = next((at for at, token in enumerate(name) if token in ("_", "^")), len(name))
    return name[:at], [token for token in name[at:] if token not in ("_", "^", "{", "}", "'", ",")]


def lookalikes(scope: Scope) -> set[str]:
    """A step that fails for them as plain numbers may be true as it is meant."""
    scripts = {label: _script(one) for label, one in scope.by_label.items()}
    scripts = {
        label: (stem, letters)
        for label, (stem, letters) in scripts.items()
        if letters and any(set(letters) <= family for family in (_LATIN, _LEVELS, _GREEK))
    }
    stems_with, letters_of = defaultdict(set), defaultdict(set)
    for stem, letters in scripts.values():
        letters_of[stem].update(letters)
        for letter in letters:
            stems_with[letter].add(stem)
    found = {
        label
        for label, (stem, letters) in scripts.items()
        if len(letters) > 1
        or (letters[0] in _SUMMED and len(stems_with[letters[0]]) > 1)
        or (len(letters_of[stem]) > 1 and not letters_of[stem] & _LEVELS)
    }
    return found | {
        label
        for label, one in scope.by_label.items()
        if one.sort != "operator" and _BASIS.fullmatch("".join(one.name))
    }
