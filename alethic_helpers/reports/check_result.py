"""The report on a user's own work, in the language of that work."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from alethic_helpers.checker.report import CheckReport, Link
from alethic_helpers.models.base import Language
from alethic_helpers.models.config import CheckConfig
from alethic_helpers.models.event import Ended
from alethic_helpers.models.standing import Standing
from alethic_helpers.replies.drafts import one_line
from alethic_helpers.reports import evidence
from alethic_helpers.reports.words import quoted, shown
from alethic_helpers.textfiles import claims_name

# (English, Chinese)
WORDS = {
    "stands": ("Verdict: your work stands", "结论：你的推导成立"),
    "wrong": ("Verdict: your work has a wrong step", "结论：你的推导有错"),
    "gaps": ("Verdict: the core stands, but there are gaps", "结论：主体成立，但有缺漏"),
    "incomplete": ("Verdict: your work does not settle the problem", "结论：你的推导没有解决这个问题"),
    "undecided": (
        "Verdict: undecided. No error was shown, but the work was not confirmed",
        "结论：无法判定。未发现错误，但也未能确认",
    ),
    "false_premise": ("Verdict: the statement itself is false or ill-posed", "结论：命题本身不成立或不适定"),
    "stopped": ("Stopped before the check was finished", "检查尚未完成即已停止"),
    "brief_stands": ("stands", "成立"),
    "brief_part_stands": ("read in part", "仅读取了一部分"),
    "brief_wrong": ("wrong step", "有错"),
    "brief_gaps": ("gaps", "有缺漏"),
    "brief_incomplete": ("incomplete", "未解决问题"),
    "brief_undecided": ("undecided", "无法判定"),
    "brief_false_premise": ("false statement", "命题不成立"),
    "brief_stopped": ("stopped", "已停止"),
    "first_error": ("**First wrong step:** {place}", "**第一处错误：** {place}"),
    "first_gap": ("**First gap:** {place}", "**第一处缺漏：** {place}"),
    "no_place": ("the reviewer did not say where", "审查者没有指明位置"),
    "nudge": ("**A nudge:** {nudge}", "**提示：** {nudge}"),
    "plain_nudge": (
        "Work this step out again from the line before it.",
        "请从上一行出发，把这一步重新算一遍。",
    ),
    "premise_nudge": ("Try the statement itself on a few cases.", "请先用几个具体的例子检验命题本身。"),
    "part_stands": (
        "Verdict: what could be read stands, but a part was not read",
        "结论：读到的部分成立，但有一部分未能读取",
    ),
    "unread": ("**Not read:**", "**未能读取：**"),
    "chosen_stands": (
        "Verdict: what you chose stands; the rest was not read",
        "结论：所选部分成立，其余部分未作检查",
    ),
    "brief_chosen_stands": ("read in part", "仅读取了一部分"),
    "brief_unread": ("not read", "未能读取"),
    "left_out": ("All but what `--only` chose: {only}.", "`--only` 所选（{only}）以外的全部内容。"),
    "part_unreviewed": (
        "Part {number}, {part}: it has no review.",
        "第 {number} 部分，{part}：没有得到审查。",
    ),
    "part_unannotated": (
        "Part {number}, {part}: its annotator failed, so the machine checked none of it.",
        "第 {number} 部分，{part}：标注失败，机器未核验其中任何步骤。",
    ),
    "parts": ("The parts, worst first", "各部分（问题最严重的在前）"),
    "part": ("Part {number}, {part}: {verdict}", "第 {number} 部分，{part}：{verdict}"),
    "columns": (
        "#|Part|Verdict|First fault|Steps confirmed by machine|Reviews",
        "#|部分|结论|第一处问题|机器确认的步骤|审查份数",
    ),
    "reused": ("{count}, from an earlier run", "{count}（沿用先前的检查）"),
    "keep": (
        "**Claims:** `{session}keep.claims`. Saved as `{beside}`, they let `alethic-helpers check` test the file "
        "again with no model.",
        "**Claims 文件：** `{session}keep.claims`。另存为 `{beside}` 后，`alethic-helpers check` 无需模型即可重新核验。",
    ),
    "held_back": (
        "Run the check without `--hints` for all that was found.",
        "去掉 `--hints` 再检查一次，可以看到全部问题。",
    ),
    "refuted": (
        "Refuted by machine, with the reading confirmed by a reviewer",
        "机器找到反例、且经审查者确认读法无误的步骤",
    ),
    "written": ("you wrote: {quote}", "原文：{quote}"),
    "issues": ("All that the reviewers found", "审查者发现的全部问题"),
    "remarks": ("Remarks", "其他意见"),
    "sound": ("What stands", "已经成立的部分"),
    "repaired": ("A repaired statement", "修正后的命题"),
    "unconfirmed": ("no reviewer confirmed the machine's reading of it", "机器对这一步的读法未获审查者确认"),
    "dependent": ("it rests on a step that the machine did not pass", "它依赖于未通过机器核验的步骤"),
    "transcript": (
        "The machine checked a model's transcript of your file, `solution.md`, and not the file itself.",
        "机器核验的是模型对你的文件所作的转写（`solution.md`），而不是文件本身。",
    ),
    "prose": (
        "The machine checks displayed equations only. The prose and inline formulas were read by the reviewers alone.",
        "机器只核验独立成行的公式；文字论证和行内公式仅由审查者阅读。",
    ),
    "file": ("**File:** `{work}` (unchanged)", "**文件：** `{work}`（未作改动）"),
    "report": ("**Report:** `{session}output.md`", "**报告：** `{session}output.md`"),
    "page": ("**Page:** `{session}output.html`", "**网页：** `{session}output.html`"),
}


def words(key: str, language: Language, **values: object) -> str:
    return WORDS[key][language == "zh"].format(**values)


def result_text(config: CheckConfig, language: Language, ended: Ended, folder: Path) -> str:
    keys = ["file", "report", *(["page"] if (folder / "output.html").is_file() else [])]
    lines = [words(key, language, work=config.work, session=shown(folder)) for key in keys]
    if (folder / "keep.claims").is_file():
        lines.append(words("keep", language, session=shown(folder), beside=claims_name(config.work)))
    opening = [*finding(config, language, ended.standing)[:1], *unread(config, language)]
    return "\n\n".join([f"## {title(config, language, ended.standing)}", *opening, "\n".join(lines)])


def output_document(config: CheckConfig, language: Language, ended: Ended, parts: Sequence[str] = ()) -> str:
    """`parts` has the findings of a work that was checked in parts."""
    standing = ended.standing
    opening = finding(config, language, standing)
    blocks = [f"# {title(config, language, standing)}", *(opening[:1] if parts else opening)]
    blocks += unread(config, language)
    blocks += parts or [f"## {name}\n\n{text}" for name, text in sections(config, language, standing).items()]
    blocks += evidence.support_section(ended, language, "not_checked")
    closing = [words("file", language, work=config.work), *_facts(config, language, standing)]
    closing += notes(config, language, standing)
    return "\n\n".join([*blocks, quoted(closing)]) + "\n"


def _outcome(config: CheckConfig, standing: Standing) -> str:
    verdict = standing.best.verdict if standing.best else None
    kinds = {"major_flaw": "wrong", "minor_issues": "gaps", "unsolved": "incomplete"}
    if standing.ending == "unsolved":
        return kinds.get(verdict.verdict if verdict else "", "undecided")
    if standing.ending == "solved":
        if config.only:
            return "chosen_stands"
        is_partial = config.unread or any(part.annotation_failed for part in standing.parts)
        return "part_stands" if is_partial else "stands"
    return standing.ending or "stopped"


def title(config: CheckConfig, language: Language, standing: Standing) -> str:
    return words(_outcome(config, standing), language)


def brief_title(config: CheckConfig, language: Language, standing: Standing) -> str:
    """For a table of many people's work."""
    return words(f"brief_{_outcome(config, standing)}", language)


def first_place(standing: Standing) -> str:
    verdict = standing.best.verdict if standing.best else None
    if verdict is None or verdict.verdict == "correct" or standing.ending == "false_premise":
        return ""
    return one_line(verdict.first_error or "".join(first.where for first in standing.confirmed[:1]))


def finding(config: CheckConfig, language: Language, standing: Standing) -> list[str]:
    """The first wrong step: its place, the user's own words, and then the fault or only a nudge."""
    verdict = standing.best.verdict if standing.best else None
    if verdict is None or verdict.verdict == "correct":
        return []
    if standing.ending == "false_premise":
        nudge = verdict.nudge or words("premise_nudge", language)
        return [words("nudge", language, nudge=nudge) if config.hints else verdict.reason]
    quote, why = verdict.quote, verdict.explanation or "".join(verdict.issues[:1])
    if not verdict.first_error and standing.confirmed:
        first = standing.confirmed[0]
        why = first.counterexample
        quote = first.quote if first.quote and not config.hints else f"${first.formula}$"
    label = "first_gap" if verdict.verdict == "minor_issues" else "first_error"
    blocks = [words(label, language, place=first_place(standing) or words("no_place", language))]
    if quote:
        blocks.append("\n".join(f"> {line}" for line in quote.split("\n")))
    if config.hints:
        nudge = verdict.nudge or words("plain_nudge", language)
        return [*blocks, words("nudge", language, nudge=nudge), words("held_back", language)]
    return [*blocks, why] if why else blocks


def unread(config: CheckConfig, language: Language) -> list[str]:
    lines = "\n".join(f"- {line}" for line in config.unread)
    return [f"{words('unread', language)}\n\n{lines}"] if lines else []


def sections(config: CheckConfig, language: Language, standing: Standing) -> dict[str, str]:
    verdict = standing.best.verdict if standing.best else None
    if verdict is None or config.hints:
        return {}
    refuted = [
        f"- {refutation}\n\n  {words('written', language, quote=refutation.quote)}"
        if refutation.quote
        else f"- {refutation}"
        for refutation in standing.confirmed
    ]
    parts = {
        "refuted": "\n".join(refuted),
        "remarks" if verdict.verdict == "correct" else "issues": "\n".join(
            f"- {issue}" for issue in verdict.issues
        ),
        "sound": verdict.stands,
        "repaired": verdict.repaired if standing.ending == "false_premise" else "",
    }
    return {words(key, language): text for key, text in parts.items() if text}


def _facts(config: CheckConfig, language: Language, standing: Standing) -> list[str]:
    best = standing.best
    if best and best.evidence:
        counts = dict(best.evidence.counts)
        counts["unchecked"] = counts.get("unchecked", 0) + max(
            0, counts.get("refuted", 0) - len(standing.confirmed)
        )
        counts["refuted"] = len(standing.confirmed)
        best = best.model_copy(update={"evidence": best.evidence.model_copy(update={"counts": counts})})
        if standing.parts:  # their table has the reviews
            best.opinions = []
        standing = standing.model_copy(update={"best": best})
    return evidence.facts(standing, config.confirm, language)


def notes(config: CheckConfig, language: Language, standing: Standing) -> list[str]:
    lines = evidence.notes(standing, config.confirm, language)
    if config.transcribe and standing.best and standing.best.claims:
        lines.append(words("transcript", language))
    return [*lines, words("prose", language)]


def confirmed_only(
    config: CheckConfig, language: Language, standing: Standing, report: CheckReport
) -> CheckReport:
    """A refutation that no reviewer confirmed becomes unchecked. With hints, none shows its values."""
    confirmed = {refutation.fingerprint for refutation in standing.confirmed}

    def as_shown(link: Link) -> Link:
        if link.status == "refuted" and link.fingerprint not in confirmed:
            detail = words("unconfirmed", language)
            return dataclasses.replace(link, status="unchecked", detail=detail, counterexample=None)
        if config.hints:
            return dataclasses.replace(link, detail="", counterexample=None, is_doubted=False)
        if link.status == "unchecked" and "refuted" in link.detail:  # it may name an unconfirmed one
            return dataclasses.replace(link, detail=words("dependent", language))
        return link

    # All that was not checked matters to its author, whether or not the conclusion needs it.
    support = dataclasses.replace(report.rests_on, stated=False)
    return CheckReport(tuple(map(as_shown, report.links)), rests_on=support, conclusion=report.conclusion)
