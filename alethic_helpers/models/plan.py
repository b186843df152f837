"""How a long work is checked in parts. It is settled when the session starts, and logged there."""

from alethic_helpers.models.base import Digest, Model
from alethic_helpers.models.standing import PartResult


class Part(Model):
    title: str
    place: str  # where it starts in the user's own files
    first: int  # lines of the whole text, from 1
    last: int
    displays: int
    is_excerpt: bool = False  # it was cut out around an equation, and not at headings
    text: Digest
    context: Digest  # what its roles are shown of the rest
    # From an earlier run, in which the part was the same:
    claims: Digest | None = None
    reviewed: PartResult | None = None


class Plan(Model):
    parts: list[Part]
    settings: str  # a hash of all, beside the work, that the roles' results depend on
    unresolved: Digest | None = None  # of LaTeX: the text that a later run compares its own with
    overview: Digest | None = None  # set where the shared declarations are still to be written from it
    shared_claims: Digest | None = None  # from an earlier run

    def calls(self, confirm: int) -> tuple[int, int]:
        """The annotations and the reviews that it takes if every part stands and no call fails."""
        annotations = sum(part.displays > 0 and not part.claims for part in self.parts)
        reviews = sum(not part.reviewed for part in self.parts)
        return annotations + bool(self.overview), reviews * (1 + confirm)
