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
        return split_at(tokenize(self.head.replace("$", "")), frozenset(","))[0]

    @property
    def words(self) -> list[str]:
        return [" ".join(word.split()) for word in self.body.split(",") if word.strip()]

    def __str__(self) -> str:
        return f"{self.keyword} {self.head}" + f" : {self.body}" * bool(self.body)
