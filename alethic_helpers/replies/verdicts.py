"""Reads a verifier's report. Whatever is ambiguous is never an acceptance."""

from __future__ import annotations

import re

from alethic_helpers.models.verdict import BEST_FIRST, Verdict, VerdictName
from alethic_helpers.replies.labels import Report, is_nothing, is_template, yes_or_no

UNREADABLE_CONFIDENCE = 0.5

LABELS = {
    **{name: name for name in ("verdict", "confidence", "premise", "computed", "critique", "reason")},
    **{name: name for name in ("issues", "stands", "repaired")},
    **{name: name for name in ("first error", "quote", "explanation", "nudge", "readings")},
    "final verdict": "verdict",
    "overall verdict": "verdict",
    "overall confidence": "confidence",
    "confidence level": "confidence",
    "判定": "verdict",
    "置信度": "confidence",
}

# Words that may follow a pass and leave it one. A list of allowed words is safer than a list of hedges.
_PRAISE = (
    r"no (issues?|errors?|gaps?|changes?)|all|every|each|the|steps?|derivation|proof|argument|result|is|are"
    r"|was|were|and|found|needed|holds?|checks? out|checked|verified|confirmed|justified|independently"
    r"|sound|complete|rigorous|valid|correct|fully"
)
_FALSE_PREMISE = (
    r"ill[- ]?(posed|defined)|not well[- ](posed|defined)|(false|flawed|incorrect|invalid|wrong) premise"
    r"|(premise|problem statement|claim|(stated|requested|claimed) (result|formula))\b[^.;]{0,80}?"
    r"\b(is (physically |simply )?(false|wrong|incorrect|flawed|invalid|untrue|impossible|not true)"
    r"|does not hold|contradicts|violates)"
    r"|problem (asks|assumes|presupposes)[^.;]{0,120}(false|impossible|violates|contradicts|does not exist)"
    r"|(前提|命题|题设|题目)[^。；，不并没]{0,12}(错误|有误|不成立|为假|不正确|违[反背])|不适定"
)
_DENIAL = r"(\b(not|no|nor|neither|never|nothing|whether|if)\b|n't|并非|不是|没有)[^.;,。；，]{0,40}$"


def parse_verdict(text: str) -> Verdict:
    report = Report(text, LABELS)
    warnings: list[str] = []
    verdict = _verdict(report, warnings)
    reason, issues = report.body("reason"), _items(report.body("issues"))
    if verdict is None:
        warnings.append("No clear VERDICT was found; it counts as unsolved, with confidence 0.")
        return Verdict(
            reason=reason, issues=issues, warnings=warnings, unclear=gives_a_verdict(report, BEST_FIRST)
        )

    confidence = confidence_of(report)
    if confidence is None:
        warnings.append(f"CONFIDENCE is missing or not a number from 0 to 1; using {UNREADABLE_CONFIDENCE}.")
    premise = _premise(report, reason)
    if verdict == "correct" and premise != "sound":
        verdict = "unsolved" if premise == "false" else "minor_issues"
        warnings.append(f"The premise is {premise}, which overrides VERDICT: correct.")
    first_error = _before_labels(report.body("first error"))
    if verdict == "correct" and says_something(first_error):
        verdict = "minor_issues"
        warnings.append("The report names a FIRST ERROR, which overrides VERDICT: correct.")
    return Verdict(
        verdict=verdict,
        confidence=UNREADABLE_CONFIDENCE if confidence is None else confidence,
        false_premise=premise == "false",
        parsed=True,
        reason=reason,
        issues=issues,
        warnings=warnings,
        computed=yes_or_no(report, "computed"),
        stands=report.body("stands"),
        repaired=report.body("repaired"),
        first_error=first_error,
        quote=_before_labels(report.body("quote")),
        explanation=report.body("explanation"),
        nudge=_before_labels(report.body("nudge")),
        confirmed=_readings(report, "confirmed|[确確][认認]"),
        misread=list(_readings(report, "misread|[误誤][读讀]")),
    )


def critique_of(text: str) -> str:
    return Report(text, LABELS).body("critique")


def is_only_praise(text: str) -> bool:
    return not re.sub(rf"\b({_PRAISE})\b|[\s.,;:()—–-]", "", text)


def says_something(text: str) -> bool:
    """Not `N/A`, nor a sentence such as "No counterexample was found"."""
    return bool(text) and not re.match(
        r"(?i)\W*(n/a|no\b|none|there (is|are) no|i found no|[无無没沒未])", text
    )


def confidence_of(report: Report) -> float | None:
    """The lowest that the report states; None if one of them is unreadable or out of range."""
    values = [_number(field.value) for field in report.own("confidence") if field.value != "0.0 to 1.0"]
    numbers = [value for value in values if value is not None]
    return min(numbers) if numbers and len(numbers) == len(values) else None


def _number(value: str) -> float | None:
    match = re.fullmatch(
        r"[~≈]? ?([0-9]*[.,]?[0-9]+) ?([%％]?)(?: ?/ ?1(?:\.0+)?)?(\)|(?:[.,;]| [(—–|-]|（)\D.*)?",
        value[:300],
    )
    if not match or re.search(r"out of|scale|percent|at most|or less|^\W*\d", match[3] or ""):
        return None
    number = round(float(match[1].replace(",", ".")) / (100 if match[2] else 1), 9)
    return number if number <= 1 else None


def _verdict(report: Report, warnings: list[str]) -> VerdictName | None:
    fields = [field for field in report.all("verdict") if not is_template(field.value, BEST_FIRST)]
    own = [_name(field.value) for field in report.own("verdict") if field in fields]
    rejections = [name for field in fields if (name := _name(field.value)) and name != "correct"]
    if rejections:
        if len({*own, *rejections}) > 1:
            warnings.append("The report gives more than one verdict; the least favourable counts.")
        return max(rejections, key=BEST_FIRST.index)
    return "correct" if own and None not in own else None


def _name(value: str) -> VerdictName | None:
    if match := re.match(r"correct\b(.*)", value):
        if is_only_praise(match[1]):
            return "correct"
        value = match[1]
    elif re.match(r"\W*(incorrect|wrong)\b", value):
        return "major_flaw"
    match = re.search(r"(?<!no )\b(?:(unsolved)|(major[ -]flaws?)|minor[ -]issues?)\b", value)
    if not match:
        return None
    return "unsolved" if match[1] else "major_flaw" if match[2] else "minor_issues"


def _premise(report: Report, reason: str) -> str:
    """`sound`, `false` (which includes ill-posed) or `unclear`."""
    readings = set()
    for field in report.own("premise"):
        if is_template(field.value, ("sound", "false", "ill_posed")):
            continue
        if re.match(r"\W*(false|ill[ -]?posed|unsound|错误|不成立|不适定)(?![\w?]| ?[|/])", field.value):
            readings.add("false")
        elif is_nothing(field.value) or re.match(r"(sound|valid|true|ok|成立)(?![\w?]| ?[|/])", field.value):
            hedged = re.search(r"\b(but|only|if|except|unless|false)\b", field.value)
            readings.add("unclear" if hedged else "sound")
        elif field.capitals:
            readings.add("unclear")
    if readings:
        return readings.pop() if len(readings) == 1 else "unclear"
    reason = reason[:4000].lower()
    for match in re.finditer(_FALSE_PREMISE, reason):
        before = reason[: match.start()]
        about_the_draft = re.search(
            r"\b(derivation|step|author|draft|solution)\b[^.;]*$", before
        ) or re.match(r"claim\b.*\b(step|equation|line|derivation|author|draft)\b", match[0])
        if not re.search(_DENIAL, before) and not about_the_draft:
            return "false"
    return "sound"


def gives_a_verdict(report: Report, options: tuple[str, ...]) -> bool:
    return any(field.value and not is_template(field.value, options) for field in report.own("verdict"))


def _readings(report: Report, ruling: str) -> dict[str, str]:
    """From lines such as `2: confirmed — the step as written`: each number, and what follows the ruling."""
    line = (
        r"(?im)^[-*+•#( ]*(?:question|q|问题)? ?(\d{1,3})(?: ?\([^)\n]{0,40}\))?[:：.)*—– -]+[*`]*"
        rf"(?:{ruling})(?![a-z]| ?[|/?])[*`:：,，. —–-]*(.*)"
    )
    return {match[1]: match[2].strip() for match in re.finditer(line, report.body("readings"))}


def _before_labels(text: str) -> str:
    """A quote must not run on into an `Explanation:` that was taken for prose: hints show the quote."""
    return re.split(rf"(?im)^\W*(?:{'|'.join(LABELS)})[*_ ]*[:：]", text)[0].strip()


def _items(text: str) -> list[str]:
    """The entries of a list, each with its continuation lines."""
    items = re.split(r"(?m)^ ?(?:[-*+•]|\d+[.)、]) +", text)
    return [item.strip() for item in items if not is_nothing(item)]
