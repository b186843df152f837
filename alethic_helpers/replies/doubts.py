"""What a session holds against a review that reads clearly. `parse-verdict` prints the reading alone."""

from __future__ import annotations

import dataclasses
import re

from alethic_helpers.models.verdict import Review, Verdict
from alethic_helpers.replies.labels import Report
from alethic_helpers.replies.verdicts import LABELS

_GRAVE = r"(?:critical|major|fatal|serious|severe)"
_FAULT = r"(?:issue|error|flaw|gap|problem|mistake|fault|omission|defect|concern)s?"
# As a label, or said of a fault. A critical point and a semi-major axis are neither.
_GRAVE_ISSUE = re.compile(
    rf"(?:^[\W\d]*?|[\[(|:—–] ?|\b(?:severity|this is) )[*_`]*{_GRAVE}[*_`]*(?= ?[\])|:：,.—–]| -|$)"
    rf"|(?<![\w-]){_GRAVE} (?:\w+ )?{_FAULT}\b"
    r"|(?<![不非])(?:严重|嚴重|重大|致命)(?:的?(?:问题|問題|错误|錯誤|缺陷|漏洞|疏漏)|[*_]*(?=[】）)\]:：]))",
    re.MULTILINE,
)
_NONE_FOLLOWS = re.compile(r"[\W_]*(?:none|n/a|0|[无無]|[没沒]有)(?: found)?[ .。*]*(?:\n|$|[;；,，])")
_NONE_BEFORE = re.compile(
    r"(?:\b(?:no|not|nor|neither|none|nothing|without)|n't)(?: (?!and |but )\w+){0,3} $"
    r"|(?:[无無未没沒]|不是|不存在|不构成|并非)[^，。；、而但且]{0,6}$"
)


def is_cut_off(text: str) -> bool:
    report = Report(text, LABELS)
    has_issues = report.own("issues") or any(
        re.match(r"\W*([A-Z]+ )?ISSUES\b", line) for line in report.own_lines
    )
    return bool(report.own("critique")) and not has_issues


def doubted_verdict(verdict: Verdict) -> Verdict:
    if verdict.verdict == "correct" and _lists_a_grave_issue("\n".join(verdict.issues)):
        warning = "The report lists a critical or major issue, which overrides VERDICT: correct."
        return dataclasses.replace(verdict, verdict="minor_issues", warnings=[*verdict.warnings, warning])
    if verdict.false_premise and not _is_reason(verdict.reason) and not _is_reason(verdict.explanation):
        warning = "The premise is called false with no REASON given, which settles nothing."
        return dataclasses.replace(verdict, false_premise=False, warnings=[*verdict.warnings, warning])
    return verdict


def doubted_review(review: Review) -> Review:
    if review.verdict == "false_statement" and not _is_reason(review.counterexample):
        return dataclasses.replace(review, verdict="revise")
    return review


def _lists_a_grave_issue(issues: str) -> bool:
    issues = re.sub(r"(?m)^(\W*(?:CRITICAL|MAJOR)) (?!(?i:issue|flaw|error))", r"\1: ", issues).lower()
    for match in _GRAVE_ISSUE.finditer(issues):
        before = issues[max(0, match.start() - 60) : match.start()].rpartition("\n")[2]
        is_label = not match[0][0].isalpha()  # what stands before a label does not deny it
        is_denied = not is_label and _NONE_BEFORE.search(before)
        is_empty = re.fullmatch(r"[*_]*[:：][*_\s]*", issues[match.end() :])
        if not (is_denied or is_empty or _NONE_FOLLOWS.match(issues, match.end())):
            return True
    return False


def _is_reason(text: str) -> bool:
    """Not the form's own words, copied from the prompt."""
    return bool(text) and not re.match(r"\[(If |For |In two |若|如果)", text)
