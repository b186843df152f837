"""The declarations that belong to a theory. They are kept as text here, and the theory reads them."""

from __future__ import annotations

from dataclasses import dataclass

from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, tokenize


@dataclass(frozen=True)
class Setup:
    line: int
    keyword: str
    head: str  # before the colon
    body: str
    displays: range | None = None

    @property
    def names(self) -> list[list[Token]]:
        """A comma inside a ket, as in |l, m>, parts nothing."""
        found: list[list[Token]] = []
        for piece in split_at(tokenize(self.head.replace("$", "")), frozenset(","))[0]:
            if found and "|" in found[-1] and "\\rangle" not in found[-1]:
                found[-1] += [Token(","), *piece]
            else:
                found.append(piece)
        return found

    @property
    def words(self) -> list[str]:
        return [" ".join(word.split()) for word in self.body.split(",") if word.strip()]

    def __str__(self) -> str:
        return f"{self.keyword} {self.head}" + f" : {self.body}" * bool(self.body)
