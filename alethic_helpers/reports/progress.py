"""Turns a flow's notes into the lines and tables that the orchestrator shows."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from alethic_helpers.models.base import Language
from alethic_helpers.models.config import FAMILIES, CheckConfig, Config, DeriveConfig, family_of
from alethic_helpers.models.event import Note, Started
from alethic_helpers.models.journal import Journal
from alethic_helpers.models.plan import Plan
from alethic_helpers.models.step import Question
from alethic_helpers.replies.drafts import one_line
from alethic_helpers.reports.words import counts_text, figure, part_name, shown, table, verdict_name
from alethic_helpers.words import phrase

HISTORY_ROWS = 20
SKIPS_NAMED = 100


def about_the_chat(config: Config, language: Language, *, in_sandbox: bool) -> list[str]:
    """What differs from a headless run. A sub-agent can be given no other name of a model than a family."""
    families = [
        phrase("family_only", language, model=model, family=family_of(model) or FAMILIES[0])
        for model in dict.fromkeys([config.model, config.verifier_model])
        if model not in FAMILIES
    ]
    return families + [phrase("host_sandbox", language)] * in_sandbox


def banner(started: Started, folder: Path) -> list[str]:
    config, language, problem = started.config, started.language, one_line(started.problem)
    if isinstance(config, DeriveConfig):
        worst_case = config.max_iterations * (config.best_of_n * 2 + config.max_revisions * 2) + 1
        result = phrase(
            "derive_banner",
            language,
            session=shown(folder),
            problem=problem,
            iterations=config.max_iterations,
            revisions=config.max_revisions,
            threshold=figure(config.confidence_threshold),
            budget=config.max_budget,
            best_of=config.best_of_n,
            worst_case=worst_case,
        ).split("\n")
        if config.textbook:
            result.append(phrase("textbook_banner", language, calls=config.textbook_supplement))
        if config.confirm:
            result.append(phrase("confirm_banner", language, count=config.confirm))
        if "conventions.md" in started.shared:
            result.append(phrase("conventions", language, path=config.conventions))
    elif isinstance(config, CheckConfig):
        result = phrase("check_banner", language, session=shown(folder), work=config.work).split("\n")
        result += _plan(started.plan, config, language) if started.plan else []
    else:
        opening = phrase(
            "proof_banner", language, session=shown(folder), problem=problem, rounds=config.max_rounds
        )
        result = opening.split("\n")
        result += [phrase("constraint", language, constraint=text) for text in config.constraints]
        if started.references:
            result.append(phrase("references", language, count=len(started.references)))
    if started.earlier:
        result.append(phrase("builds_on", language, session=started.earlier.session_id))
    return result + [phrase("warning", language, warning=warning) for warning in started.warnings]


def _plan(plan: Plan, config: CheckConfig, language: Language) -> list[str]:
    rows = [
        (
            number,
            part_name(part),
            part.displays,
            phrase("plan_kept" if part.reviewed else "plan_review" if part.claims else "plan_new", language),
        )
        for number, part in enumerate(plan.parts, 1)
    ]
    annotations, reviews = plan.calls(config.confirm)
    return [
        table(phrase("plan_columns", language).split("|"), rows),
        phrase("plan_calls", language, calls=annotations + reviews, annotations=annotations, reviews=reviews),
    ]


def calls_done(journal: Journal) -> list[str]:
    """For a work in parts, where one wave may take an hour."""
    started = journal.started
    if not started.plan:
        return []
    planned = max(len(journal.tasks), sum(started.plan.calls(started.config.confirm)))
    done = len(journal.tasks) - len(journal.running)
    return [phrase("calls_done", started.language, done=done, planned=planned)]


def skipped(entries: Sequence[tuple[Path, str]], language: Language) -> list[str]:
    result = []
    for path, why in entries[:SKIPS_NAMED]:
        name = str(path).encode(errors="replace").decode()
        result.append(phrase("skipped", language, path=name, why=phrase(f"skip_{why}", language)))
    if len(entries) > SKIPS_NAMED:
        result.append(phrase("skipped_more", language, count=len(entries) - SKIPS_NAMED))
    return result


def worded(question: Question, language: Language) -> Question:
    return question.model_copy(update={"text": phrase(f"ask_{question.name}", language)})


def lines(notes: Sequence[Note], earlier: Sequence[Note], language: Language) -> list[str]:
    result = []
    for note in notes:
        values = dict(note.values)
        if note.kind == "dashboard":
            result.append(_dashboard(values, language))
        elif note.kind == "iteration":
            result.append(_history([*earlier, note], language))
        elif note.kind == "judged":
            continue
        elif note.kind == "checked":
            result.append(
                phrase("checked", language, **values | {"counts": counts_text(values["counts"], language)})
            )
        elif note.kind == "round":
            result.append(phrase("round", language, **values | {"result": round_result(note, language)}))
        else:
            if "confidence" in values:
                values["confidence"] = "-" if values["confidence"] is None else figure(values["confidence"])
            if values.get("verdict"):
                values["verdict"] = verdict_name(values["verdict"], language)
            if values.get("summary") == "":
                values["summary"] = phrase("no_summary", language)
            result.append(phrase(note.kind, language, **values))
    return result


def round_result(note: Note, language: Language) -> str:
    text = phrase(f"round_{note.values['result']}", language)
    if note.values["free"]:
        text += phrase("round_free", language)
    if note.values["hint"]:
        text += phrase("round_hint", language, hint=one_line(note.values["hint"]))
    return text


def _confidence(row: dict[str, Any]) -> str:
    return "-" if row["confidence"] is None else figure(row["confidence"])


def _dashboard(values: dict[str, Any], language: Language) -> str:
    rows = [
        (
            row["candidate"],
            verdict_name(row["verdict"], language),
            _confidence(row),
            "<--" * (row["candidate"] == values["chosen"]),
        )
        for row in values["rows"]
    ]
    columns = phrase("dashboard_columns", language).split("|")
    return f"---\n{phrase('dashboard', language, **values)}\n\n{table(columns, rows)}\n\n---"


def _history(notes: Sequence[Note], language: Language) -> str:
    iterations = [note.values for note in notes if note.kind == "iteration"][-HISTORY_ROWS:]
    rows = [
        (
            row["iteration"],
            f"{row['produced']}/{row['ordered']}",
            verdict_name(row["verdict"], language).upper(),
            _confidence(row),
        )
        for row in iterations
    ]
    return table(phrase("history_columns", language).split("|"), rows)
