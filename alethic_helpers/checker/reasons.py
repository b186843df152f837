"""Why a link is `unchecked`, as a value. The words for each code are in the catalogue."""

from __future__ import annotations

from dataclasses import dataclass

from alethic_helpers.words import Language, phrase


@dataclass(frozen=True)
class Reason:
    code: str
    facts: tuple[tuple[str, str | Reason], ...] = ()

    def words(self, language: Language) -> str:
        facts = {name: fact if isinstance(fact, str) else fact.words(language) for name, fact in self.facts}
        return phrase(f"reason.{self.code}", language, **facts)

    def __str__(self) -> str:
        return self.words("en").strip()


def reason(code: str, **facts: object) -> Reason:
    return Reason(
        code,
        tuple(
            (name, fact if isinstance(fact, Reason) else str(fact).strip()) for name, fact in facts.items()
        ),
    )


class Unsure(Exception):
    """Nothing certain can be said."""

    def __init__(self, code: str | Reason, **facts: object) -> None:
        self.reason = code if isinstance(code, Reason) else reason(code, **facts)
        super().__init__(self.reason)
