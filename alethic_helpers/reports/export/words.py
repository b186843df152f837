"""The page's own words."""

from __future__ import annotations

import re

from alethic_helpers.reports.export.page import Language

HAN = re.compile("[\u3400-\u9fff]")

# A tone is a colour and a sign, so that no status is told by colour alone.
SIGNS = {"proved": "✓", "tested": "◆", "assumed": "△", "unchecked": "?", "refuted": "✗", "doubt": "!"}
COLOURS = {
    "proved": "17663A",
    "tested": "1A5A9C",
    "assumed": "7D5700",
    "unchecked": "5C6169",
    "refuted": "B3261E",
    "doubt": "9A4A00",
}
STATUS_TONES = {"solved": "proved", "unsolved": "doubt", "false_premise": "refuted", "stopped": "unchecked"}
VERDICT_TONES = {
    "correct": "proved",
    "accepted": "proved",
    "minor_issues": "doubt",
    "format_only": "doubt",
    "major_flaw": "refuted",
    "unsolved": "refuted",
    "revise": "refuted",
    "constraint_broken": "refuted",
    "false_statement": "refuted",
    "false_premise": "refuted",
    "refuted": "refuted",
}

# (English, Chinese)
_WORDS = {
    "status.solved": ("SOLVED", "已解决（SOLVED）"),
    "status.unsolved": ("UNSOLVED", "未解决（UNSOLVED）"),
    "status.false_premise": ("FALSE PREMISE", "命题不成立（FALSE PREMISE）"),
    "status.stopped": ("STOPPED", "已中止（STOPPED）"),
    "status.solved.says": ("Independent review accepted this text.", "本文已通过独立审查。"),
    "status.unsolved.says": (
        "This is the best attempt, and review did not accept it. Do not rely on it.",
        "以下是最好的一次尝试，但未通过审查，请勿直接采信。",
    ),
    "status.false_premise.says": (
        "Review found the problem false or ill-posed as it is stated.",
        "审查发现，原题的陈述不成立或条件不完备。",
    ),
    "status.stopped.says": (
        "The work was stopped before any text was accepted.",
        "尚无文稿通过审查，工作即已中止。",
    ),
    "own.solved": ("THE WORK STANDS", "检查通过"),
    "own.in_part": ("READ IN PART", "仅读取了一部分"),
    "own.in_part.says": (
        "The check found no wrong step in what it could read.",
        "在读到的部分中，检查没有发现错误的步骤。",
    ),
    "own.unsolved": ("NOT CONFIRMED", "检查未通过"),
    "own.false_premise": ("FALSE PREMISE", "命题不成立"),
    "own.stopped": ("CHECK STOPPED", "检查已中止"),
    "own.solved.says": ("The check found no wrong step.", "检查没有发现错误的步骤。"),
    "own.unsolved.says": (
        "The check could not accept this work as it stands.",
        "这份文稿目前还不能认定为正确。",
    ),
    "own.false_premise.says": (
        "What this work sets out to show is false or ill-posed.",
        "文稿要证明的结论不成立，或条件不完备。",
    ),
    "own.stopped.says": ("The check was stopped before it reached a verdict.", "检查在得出结论之前已中止。"),
    "confidence": ("Reviewer’s confidence in the verdict: {0}.", "审查者对其结论的置信度为 {0}。"),
    "review_confidence": ("confidence {0}", "置信度 {0}"),
    "tally": ("Machine check of the steps:", "各步骤的机器检验："),
    "proved": ("proved", "已证明"),
    "tested": ("tested", "数值验证"),
    "assumed": ("assumed", "前提"),
    "unchecked": ("unchecked", "未检验"),
    "refuted": ("refuted", "已推翻"),
    "proved.means": ("shown symbolically from the steps that it cites", "由所引用的步骤经符号推导得出"),
    "tested.means": (
        "holds numerically at the points tried, which is not a proof",
        "在所取各点上数值成立，但不等于证明",
    ),
    "assumed.means": (
        "a law, a datum, a hypothesis or a definition, taken on trust",
        "定律、数据、假设或定义，直接采用",
    ),
    "unchecked.means": ("no machine has confirmed it", "未经机器确认"),
    "refuted.means": (
        "fails at the point shown, or its dimensions differ",
        "在所示的点上不成立，或两边量纲不同",
    ),
    "legend": ("What the marks mean", "标记说明"),
    "legend.links": (
        "A link is one relation sign with its two sides; the links of a display are counted in reading order.",
        "每个等号或不等号单独检验；“第 2 处”指该公式中的第 2 个关系符号。",
    ),
    "link": ("link {0}", "第 {0} 处"),
    "links": ("links {0}", "第 {0} 处"),
    "problem": ("Problem", "题目"),
    "issues": ("Open issues", "尚未解决的问题"),
    "reviews": ("Reviews", "审查意见"),
    "run": ("The run", "求解过程"),
    "run.explained": (
        "Each arrow is a revision; each figure is the reviewer’s confidence.",
        "箭头表示一次修改，数字为审查者的置信度。",
    ),
    "iteration": ("Iteration {0}", "第 {0} 轮"),
    "candidate": ("Candidate {0}", "候选 {0}"),
    "delivered": ("delivered", "最终文稿"),
    "verdict.": ("no verdict", "无结论"),
    "verdict.correct": ("correct", "正确"),
    "verdict.accepted": ("accepted", "通过"),
    "verdict.minor_issues": ("minor issues", "有小问题"),
    "verdict.format_only": ("formatting only", "仅格式问题"),
    "verdict.major_flaw": ("major flaw", "有重大缺陷"),
    "verdict.unsolved": ("unsolved", "未解决"),
    "verdict.revise": ("rejected", "需要修改"),
    "verdict.constraint_broken": ("constraint broken", "违反约束"),
    "verdict.false_statement": ("false statement", "命题不成立"),
    "verdict.false_premise": ("false premise", "命题不成立"),
    "verdict.refuted": ("refuted by machine", "被机器推翻"),
    ":": (": ", "："),
    ",": (", ", "、"),
    " ": (" ", ""),
}


def word(key: str, language: Language, *values: object) -> str:
    return _WORDS[key][language == "zh"].format(*values)


def verdict_word(verdict: str, language: Language) -> str:
    return word(f"verdict.{verdict}", language) if f"verdict.{verdict}" in _WORDS else verdict
