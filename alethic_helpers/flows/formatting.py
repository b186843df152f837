"""The last stage of a derivation: a textbook, else the beautifier's version, else the draft as it is."""

from __future__ import annotations

from alethic_helpers.flows.run import Run
from alethic_helpers.models.config import DeriveConfig
from alethic_helpers.models.event import Job, JobResult
from alethic_helpers.models.task import Order, Outcome
from alethic_helpers.models.verdict import FidelityName

FORMATTED = "formatted.md"


def format_best(run: Run, config: DeriveConfig, original: str) -> None:
    if not (config.textbook and _textbook(run, config, original)):
        _beautify(run, config, original)


def beautifier_order(original: str, path: str = FORMATTED) -> Order:
    return Order(
        role="beautifier",
        description="Beautify derivation",
        templates=["beautifier.md"],
        inputs={"best_solution.md": original},
        outputs={FORMATTED: path},
        sees_problem=False,
    )


def deliver(run: Run, original: str, outcome: Outcome) -> None:
    """The beautifier's version, if it still says what was reviewed."""
    if outcome.failure:
        run.say("beautifier_failed", why=outcome.failure)
        return
    formatted = outcome.files[FORMATTED]
    run.publish(FORMATTED, formatted)
    if compared := _compare(run, "beautifier", original, formatted):
        run.standing.formatted, run.standing.added = formatted, compared.added
        run.say("beautified", summary=outcome.summary)


def _beautify(run: Run, config: DeriveConfig, original: str) -> None:
    if run.calls >= config.max_budget:
        run.say("beautifier_skipped")
    else:
        deliver(run, original, run.task(beautifier_order(original)))


def _compare(run: Run, stage: str, original: str, formatted: str) -> JobResult | None:
    """None where a formula, or the meaning of the prose, has changed."""
    texts = [original, formatted]
    compared = run.compute(Job(kind="compare", texts=texts))
    lost, change = compared.lost, "altered"
    if not lost and run.rules > 1:
        job = Job(kind="book_prose" if stage == "textbook" else "prose", texts=texts)
        lost, change = run.compute(job).lost, "reworded"
    if lost:
        run.say(f"{stage}_{change}", count=len(lost), first=lost[0])
    return None if lost else compared


def _textbook(run: Run, config: DeriveConfig, original: str) -> bool:
    """True where a book is delivered."""
    if config.max_budget - run.calls < 2:
        run.say("textbook_unpaid", sections=1)
        return False
    planned = run.task(
        Order(
            role="planner",
            description="Plan textbook structure",
            templates=["planner.md"],
            # Leaves one call for the fidelity check, and one for the beautifier should the book fail it.
            values={"affordable": str(max(1, min(8, config.max_budget - run.calls - 3)))},
            inputs={"best_solution.md": original},
            outputs={"textbook_plan.md": "textbook_plan.md"},
            sees_problem=False,
        )
    )
    if planned.failure or not planned.sections:
        run.say("planner_failed", why=planned.failure)
        return False
    run.say("planned", summary=planned.summary)
    if run.calls + planned.sections > config.max_budget:
        run.say("textbook_unpaid", sections=planned.sections)
        return False

    sections = _write_sections(run, original, planned.files["textbook_plan.md"], planned.sections)
    if sections is None:
        return False
    book = run.compute(Job(kind="assemble", texts=sections)).text
    assert book
    run.publish("textbook_draft.md", book)
    run.say("assembled", sections=len(sections))
    compared = _compare(run, "textbook", original, book)
    if not compared:
        return False

    fidelity = _check_fidelity(run, config, original, book)
    if fidelity:
        run.standing.formatted, run.standing.added, run.standing.fidelity = book, compared.added, fidelity
    return fidelity is not None


def _write_sections(run: Run, original: str, plan: str, count: int) -> list[str] | None:
    sections: list[str] = []
    for number in range(1, count + 1):
        inputs = {"best_solution.md": original, "textbook_plan.md": plan}
        if sections and (context := run.compute(Job(kind="context", texts=sections[-1:])).text):
            inputs["textbook_context.md"] = context
            run.publish("textbook_context.md", context)
        outcome = run.task(
            Order(
                role="writer",
                description=f"Write textbook section {number}/{count}",
                templates=["writer.md"],
                values={
                    "section": str(number),
                    "sections": str(count),
                    "last": "yes" if number == count else "",
                },
                inputs=inputs,
                outputs={"section.md": f"textbook_section_{number}.md"},
                sees_problem=False,
            )
        )
        if outcome.failure:
            run.say("writer_failed", section=number, why=outcome.failure)
            return None
        sections.append(outcome.files["section.md"])
        run.say("written", section=number, sections=count, summary=outcome.summary)
    return sections


def _check_fidelity(run: Run, config: DeriveConfig, original: str, book: str) -> FidelityName | None:
    """The label that the book ships with, or None where it must not ship."""
    if run.calls >= config.max_budget:
        run.say("fidelity_unchecked", why="the budget is spent")
        return "UNCHECKED"
    outcome = run.task(
        Order(
            role="fidelity",
            description="Verify textbook fidelity",
            templates=["fidelity.md"],
            inputs={"best_solution.md": original, "textbook_draft.md": book},
            outputs={"fidelity_check.md": "fidelity_check.md"},
            sees_problem=False,
        )
    )
    if outcome.fidelity is None:
        run.say("fidelity_unchecked", why=outcome.failure)
        return "UNCHECKED"
    fidelity = outcome.fidelity.fidelity
    if fidelity in ("FAITHFUL", "MINOR_DRIFT"):
        run.say("fidelity_accepted", fidelity=fidelity)
        return fidelity
    run.say("fidelity_refused", fidelity=fidelity if outcome.fidelity.parsed else "no clear verdict")
    return None
