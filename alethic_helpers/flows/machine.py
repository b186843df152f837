"""The step checker's part in a flow: its veto, and its memory of what it has refuted."""

from __future__ import annotations

from alethic_helpers.flows.run import Run
from alethic_helpers.models.event import Job
from alethic_helpers.models.evidence import Checked, Evidence, Refutation
from alethic_helpers.models.standing import Draft

REMEMBERED = 200


class Machine:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.refuted: dict[str, Refutation] = {}
        self.conditions: dict[str, str] = {}  # under which each was refuted

    def check_all(self, drafts: list[Draft]) -> list[Checked]:
        """What a later draft has refuted may stand unchecked in an earlier one, which is then looked at again."""
        known, results = [], []
        for draft in drafts:
            known.append(len(self.refuted))
            results.append(self.check(draft))
        return [
            checked if checked.refuted or count == len(self.refuted) else self.check(draft)
            for draft, checked, count in zip(drafts, results, known, strict=True)
        ]

    def check(self, draft: Draft) -> Checked:
        """Sets `draft.evidence`."""
        watch = dict(list(self.conditions.items())[-REMEMBERED:])
        texts = [draft.text, draft.claims] if draft.claims else [draft.text]
        result = self.run.compute(Job(kind="check", texts=texts, watch=watch))
        assert result.checked
        returned = [
            self.refuted[fingerprint].model_copy(update={"where": where or self.refuted[fingerprint].where})
            for fingerprint, where in result.returned.items()
        ]
        draft.evidence = result.checked.evidence.model_copy(update={"returned": returned})
        self.remember([result.checked])
        return result.checked.model_copy(update={"evidence": draft.evidence})

    def remember(self, checks: list[Checked]) -> None:
        """An author's own runs count as the helper's do, even where its task then failed."""
        for checked in checks:
            for refutation in checked.refuted:
                self.refuted[refutation.fingerprint] = refutation
                self.conditions[refutation.fingerprint] = checked.conditions


def counterexample_holds(run: Run, report: str) -> Evidence | None:
    """None where the arithmetic of a review's own counterexample is refuted."""
    checked = run.compute(Job(kind="counterexample", texts=[report])).checked
    assert checked
    if checked.refuted:
        run.say("counterexample_refuted", why=str(checked.refuted[0]))
    return None if checked.refuted else checked.evidence


def briefing(checked: Checked) -> dict[str, str]:
    """The values of `evidence.md`: all that a verifier learns of the check."""
    return {
        "some_checked": "yes" if checked.evidence.confirmed else "",
        "assumed": checked.assumed,
        "unchecked": checked.unchecked,
        "doubted": checked.doubted,
        "returned": listed(checked.evidence.returned),
    }


def listed(items: list[Refutation] | list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
