"""The result of a proof, in the language of the request."""

from __future__ import annotations

from pathlib import Path

from alethic_helpers.models.base import Language
from alethic_helpers.models.config import ProofConfig
from alethic_helpers.models.event import Ended
from alethic_helpers.reports import evidence
from alethic_helpers.reports.progress import round_result
from alethic_helpers.reports.words import quoted, shown, table

# (English, Chinese)
WORDS = {
    "solved": ("🎉 Proof accepted!", "🎉 证明通过！"),
    "unsolved": (
        "😿 The retry limit ({rounds} rounds) was reached, and no proof passed review.",
        "😿 已达到最大重试次数（{rounds}次），证明未能通过审查。",
    ),
    "false_premise": ("⚠️ The statement is false as it stands.", "⚠️ 命题不成立。"),
    "stopped": ("⏹ Stopped before any proof passed review.", "⏹ 已停止，证明尚未通过审查。"),
    "status": ("**Status: {status}**", "**状态：{status}**"),
    "accepted_text": (
        "The text that the reviewer accepted is `solution.md` (SHA-256 `{digest}`).",
        "审查者通过的文本是 `solution.md`（SHA-256 `{digest}`）。",
    ),
    "facts": (
        "**Rounds:** {used} of {rounds}\n**API calls:** {calls}\n**Session:** `{session}`",
        "**轮次：** {used}/{rounds}\n**调用次数：** {calls}\n**会话：** `{session}`",
    ),
    "output": ("**Output:** `{session}output.md`", "**输出：** `{session}output.md`"),
    "page": ("**Page:** `{session}output.html`", "**网页：** `{session}output.html`"),
    "no_proof": ("No proof was produced.", "没有得到任何证明。"),
    "no_review": ("The last proof has no readable review.", "最后一份证明没有可辨认的审查意见。"),
    "open": ("What is open in the last proof", "最后一份证明的问题"),
    "stands": ("What stands", "已经成立的部分"),
    "counterexample": ("Counterexample", "反例"),
    "repaired": ("A repaired statement", "修正后的命题"),
    "see_review": ("See `review.md`.", "见 `review.md`。"),
    "last_proof": ("The last proof (not accepted)", "最后一份证明（未通过）"),
    "last_draft": ("What the prover wrote", "证明者的文稿"),
    "rounds": ("Rounds", "各轮情况"),
    "round": ("Round", "轮次"),
    "result": ("Result", "结果"),
}
STATUSES = {
    "solved": "SOLVED",
    "unsolved": "UNSOLVED",
    "false_premise": "FALSE PREMISE",
    "stopped": "STOPPED",
}


def _words(key: str, language: Language, **values: object) -> str:
    return WORDS[key][language == "zh"].format(**values)


def result_text(config: ProofConfig, language: Language, ended: Ended, folder: Path) -> str:
    standing, session = ended.standing, shown(folder)
    facts = _words(
        "facts",
        language,
        used=standing.iteration,
        rounds=config.max_rounds,
        calls=ended.task_calls,
        session=session,
    )
    blocks = [f"## {_words(standing.ending or 'stopped', language, rounds=config.max_rounds)}"]
    if not standing.best:
        return "\n\n".join([*blocks, facts, _words("no_proof", language), *_rounds(ended, language)])
    lines = [
        facts,
        *evidence.facts(standing, config.confirm, language),
        _words("output", language, session=session),
    ]
    if (folder / "output.html").is_file():
        lines.append(_words("page", language, session=session))
    return "\n\n".join([*blocks, "\n".join(lines), *(f"> {note}" for note in notes(config, ended, language))])


def output_document(config: ProofConfig, language: Language, ended: Ended, body: str) -> str:
    ending, best = ended.standing.ending or "stopped", ended.standing.best
    assert best
    header = [
        _words("status", language, status=STATUSES[ending]),
        _words(ending, language, rounds=config.max_rounds),
    ]
    if ending == "solved":
        header.append(_words("accepted_text", language, digest=best.text))
    header += evidence.facts(ended.standing, config.confirm, language)
    blocks = [quoted(header + notes(config, ended, language))]
    if ending == "solved":
        support = evidence.support_section(ended, language)
        return "\n\n".join([*blocks, body.strip(), *(["---", *support] if support else [])]) + "\n"

    blocks += [f"## {title}\n\n{text}" for title, text in findings(ended, language).items()]
    title = _words("last_draft" if ending == "false_premise" else "last_proof", language)
    return "\n\n".join([*blocks, *_rounds(ended, language), f"---\n\n## {title}", body.strip()]) + "\n"


def findings(ended: Ended, language: Language) -> dict[str, str]:
    """What the deciding review says of a proof that did not pass, under its headings."""
    review = ended.standing.best.review if ended.standing.best else None
    if review is None or review.accepted:
        return {}
    fallback = review.hint or _words("see_review", language)
    parts = {"open": review.open or fallback, "stands": review.stands}
    if ended.standing.ending == "false_premise":
        parts = {"counterexample": review.counterexample or fallback, "repaired": review.repaired}
    return {_words(key, language): text for key, text in parts.items() if text}


def notes(config: ProofConfig, ended: Ended, language: Language) -> list[str]:
    best = ended.standing.best
    unreviewed = [_words("no_review", language)] if best and not best.review else []
    return unreviewed + evidence.notes(ended.standing, config.confirm, language)


def _rounds(ended: Ended, language: Language) -> list[str]:
    rows = [(note.values["round"], round_result(note, language)) for note in ended.trail]
    header = (_words("round", language), _words("result", language))
    return [f"## {_words('rounds', language)}\n\n{table(header, rows)}"] if rows else []
