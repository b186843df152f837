"""Reads a reviewer's report on a proof, and a fidelity report on a textbook. Only a clear pass passes."""

from __future__ import annotations

import re

from alethic_helpers.models.verdict import Fidelity, FidelityName, Review, ReviewName
from alethic_helpers.replies.labels import Field, Report, is_nothing, is_template, plain, yes_or_no
from alethic_helpers.replies.verdicts import confidence_of, gives_a_verdict, is_only_praise, says_something

_SPELLINGS = {
    "verdict": "verdict,final verdict,overall verdict,overall,decision,evaluation,assessment,"
    "评价,評價,总体评价,總體評價,最终评价,最終評價,总评,總評,审查结论,審查結論,审查结果,審查結果,判定",
    "conclusion": "conclusion,结论,結論,最终结论,最終結論",
    "constraints": "constraints,constraint,约束,約束",
    "hint": "hint,提示",
    "confidence": "confidence",
    "computed": "computed",
    "findings": "findings",
    "stands": "stands",
    "open": "open",
    "counterexample": "counterexample,反例",
    "repaired": "repaired",
}
LABELS = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split(",")}

_OPTIONS = ("accepted", "revise", "format_only", "false_statement")
_PASS = r"(?:the proof is |[该該本]?[证證]明|[审審]查|予以)?(?:accepted|accept|passed|pass|approved|通[过過])"
_PRAISE = (
    r"(不需要?|[无無][需须須])再?修改|[没沒]有(漏洞|[问問][题題]|[错錯][误誤])|[未没沒]有?[违違]反(任何)?[约約]束"
    r"|[证證]明|推理|[逻邏][辑輯][链鏈]?|[论論][证證]|每一?步|完整|[严嚴][格谨謹密]|正[确確]|清晰|[无無][误誤]"
    r"|成立|且|而|均|都|[，。；、！（）]"
)
_REJECTION = (
    r"(不|未|[没沒]有?|[无無]法|[难難]以)(予以?|能|可)?通[过過](?=[审審\W]|$)|(?<![不无無])需要?修改|修改[后後]|[驳駁]回"
    r"|\b(not|cannot|can't) (yet )?(be )?(accept|pass|approv)|\b(needs?|requires?) (\w+ )?revision"
)


def parse_review(text: str) -> Review:
    report = Report(text, LABELS)
    verdict = _overall(report)
    broken = _constraints_broken(report)
    if broken and verdict in ("accepted", "format_only"):
        verdict = "revise"
    if verdict == "accepted" and says_something(report.body("counterexample")):
        verdict = "revise"
    return Review(
        accepted=verdict == "accepted",
        verdict=verdict or "revise",
        hint=re.split(r"\n[ \t]*\n", report.body("hint"))[0].strip(),
        parsed=verdict is not None,
        unclear=verdict is None and gives_a_verdict(report, _OPTIONS),
        constraints_broken=broken,
        confidence=confidence_of(report),
        computed=yes_or_no(report, "computed"),
        stands=report.body("stands"),
        open=report.body("open"),
        counterexample=report.body("counterexample"),
        repaired=report.body("repaired"),
    )


def findings_of(text: str) -> str:
    return Report(text, LABELS).body("findings")


def _overall(report: Report) -> ReviewName | None:
    own = report.own("verdict") or report.own("conclusion")
    names = {_name(value) for field in own if (value := _answer(field)) is not None}
    others = [field for field in report.all("verdict") + report.all("conclusion") if field not in own]
    # A quoted or lesser verdict can spoil a pass, and do nothing else.
    spoiled = any(_name(_answer(field) or "") not in (None, "accepted") for field in others)
    lines = [line for line in map(plain, report.own_lines) if line and not _is_question(line)]
    if not own and lines and re.fullmatch(_PASS, lines[-1]):
        names = {"accepted"} if len(lines) == 1 or not lines[-2].endswith((":", "：")) else set()
    if not any(field.capitals for field in own):  # free-form: the prose may hold the rejection
        spoiled = spoiled or any(re.search(_REJECTION, line) for line in lines)

    if names == {"accepted"} or not names - {None}:
        return "revise" if spoiled else "accepted" if names == {"accepted"} else None
    return names.pop() if len(names) == 1 else "revise"


def _is_question(value: str) -> bool:
    return is_template(value, _OPTIONS) or bool(re.search(r"通[过過] ?[/／|] ?需要修改", value))


def _answer(field: Field) -> str | None:
    """The field's value; where it only echoes the question, a verdict on the next line, if there is one."""
    lines = [line for line in map(plain, field.lines) if line]
    if lines and _is_question(lines[0]):
        return lines[1] if len(lines) > 1 and _name(lines[1]) else None
    return field.value


def _name(value: str) -> ReviewName | None:
    if match := re.match(_PASS, value):
        return "accepted" if is_only_praise(re.sub(_PRAISE, "", value[match.end() :])) else "revise"
    if re.match(r"false[ -]statement(?![\w?]| ?[|/])|命[题題](不成立|[为為]假|[错錯][误誤])", value):
        return "false_statement"
    if re.match(r"format[ -]only(?![\w?]| ?[|/])|[仅僅]格式", value):
        return "format_only"
    return "revise" if re.search(rf"^\W*(revis|reject|fail)|{_REJECTION}", value) else None


def _constraints_broken(report: Report) -> bool:
    kept = r"(all )?(kept|met|satisfied|respected|none|n/a|no constraints|ok)\b|[均都已]*(遵守|[满滿]足|符合|[未没沒]有?[违違]反)"
    broken = r"(?<!not )(?<!none )\b(broken|violated)|\b(but|except|partly|however)\b|但|除了|(?<![未没沒不有])[违違]反"
    for field in report.own("constraints"):
        if is_template(field.value, ("kept", "broken")) or is_nothing(field.value):
            continue
        # Under the English label, whatever is not a clear "kept" is no pass.
        if re.search(broken, field.value) or (field.capitals and not re.match(kept, field.value)):
            return True
    if any(field.capitals for field in report.own("constraints")):
        return False
    said = r"(?<![未没沒不有否无無])[违違]反了?[^。，？]{0,8}[约約]束(?![？?])|(?<!not )\b(violates|breaks) the \w* ?constraint"
    return any(re.search(said, plain(line)) for line in report.own_lines)


_FIDELITIES: tuple[FidelityName, ...] = ("FAITHFUL", "MINOR_DRIFT", "MAJOR_ALTERATION")
_ITEMS = ("equation", "logical step", "fabrication", "pedagogical", "structural", "conclusion")
_LESSER_ITEMS = (4, 5)


def parse_fidelity(text: str) -> Fidelity:
    report = Report(text, {"fidelity": "fidelity", "checklist": "checklist", "issues": "issues"})
    fields = [field for field in report.all("fidelity") if not is_template(field.value, _FIDELITIES)]
    own = [_fidelity(field.value) for field in report.own("fidelity") if field in fields]
    stated = [name for field in fields if (name := _fidelity(field.value))]
    if "MAJOR_ALTERATION" not in stated and (not own or None in own):
        return Fidelity()
    return Fidelity(max(stated + _implied_by_checklist(report), key=_FIDELITIES.index), parsed=True)


def _fidelity(value: str) -> FidelityName | None:
    if re.search(r"(?<!no )major[ -]alteration|^unfaithful|^not faithful", value):
        return "MAJOR_ALTERATION"
    if re.match(r"\W*minor[ -]drift\b(?! ?[|/?])", value):
        return "MINOR_DRIFT"
    return "FAITHFUL" if value.startswith("faithful") and is_only_praise(value[8:]) else None


def _implied_by_checklist(report: Report) -> list[FidelityName]:
    """A failed item outweighs the headline."""
    implied: list[FidelityName] = []
    for line in map(plain, report.own_lines):
        match = re.match(r"(\d)?(.{0,60}?)[:：|—–-] ?\W{0,3}(pass|fail)(?:ed)?\b( ?[|/] ?fail)?", line)
        if match and match[3] == "fail":
            named = [number for number, item in enumerate(_ITEMS, 1) if item in match[2]]
            number = named[0] if named else int(match[1] or 0)
            implied.append("MINOR_DRIFT" if number in _LESSER_ITEMS else "MAJOR_ALTERATION")
    return implied
