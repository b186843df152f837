"""What a follow-up keeps of the result that it builds on. No field holds a word of a review."""

from alethic_helpers.models.base import Model
from alethic_helpers.models.evidence import Chain

# In the follow-up's folder. The reviewers get the first alone.
RESULT = "earlier.md"
SOLUTION = "earlier_solution.md"
CLAIMS = "earlier_solution.claims"


class Earlier(Model):
    session_id: str
    folder: str
    problems: list[str]  # its own last, after those that it built on in its turn
    chain: Chain
    trusted: list[str] = []  # as readers were shown it
    assumed: str = ""  # the same for reviewers, without its author's reasons
    premises: str = ""  # the formulas of its conclusion, as `let` lines
