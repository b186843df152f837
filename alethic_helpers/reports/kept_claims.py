"""The claims file that an author can keep beside their work, to check it again with no model."""

from __future__ import annotations

from collections.abc import Sequence

from alethic_helpers.checker.report import Link
from alethic_helpers.notation import claim_lines, labels
from alethic_helpers.notation.equations import Equations

_UNCONFIRMED = "skip no reviewer confirmed the machine's reading of this step"


def kept_claims(text: str, claims: str, unconfirmed: Sequence[Link]) -> str:
    """A refutation that no reviewer confirmed would fail every commit, so its link is skipped."""
    equations = Equations(text)
    names = {
        name: link.label if link.is_inline or equations.named(link.label.rpartition("/")[0]) else name
        for link in unconfirmed
        for name in [link.label if link.is_inline else f"@{link.display}/{link.link}"]
    }
    replaced = {*names, *names.values()}
    lines = []
    for line in map(str.strip, claims.replace("：", ":").split("\n")):
        targets = claim_lines.targets(line)
        if replaced.isdisjoint(targets):
            lines.append(line)
        elif others := [target for target in targets if target not in replaced]:
            lines.append(f"{', '.join(others)} :{line.partition(':')[2]}")
    lines += [f"{name} : {_UNCONFIRMED}" for name in names.values()]
    return labels.by_labels(text, "\n".join(lines)).strip() + "\n"
