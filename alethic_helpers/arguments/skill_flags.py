"""Each skill's flags, presets and ranges."""

from __future__ import annotations

import re
import unicodedata
from typing import Any, NamedTuple

from alethic_helpers.arguments.flags import Flag, Split, Splitter, nearest
from alethic_helpers.errors import AlethicError
from alethic_helpers.models.base import Language, Skill
from alethic_helpers.models.config import FAMILIES, CheckConfig, DeriveConfig, Feedback, ProofConfig, Request

MAX_BEST_OF = 32
MAX_CONFIRM = 6  # three focuses, each read forwards and backwards


class Preset(NamedTuple):
    iterations: int
    revisions: int
    threshold: float
    budget: int
    best_of: int
    textbook_supplement: int
    confirm: int


NO_PRESET = Preset(5, 3, 0.90, 50, 1, 7, 1)
PRESETS = {
    "quick": Preset(2, 1, 0.85, 20, 1, 5, 0),
    "default": Preset(5, 3, 0.90, 50, 2, 7, 1),
    "thorough": Preset(8, 5, 0.95, 80, 3, 10, 2),
    "extreme": Preset(12, 5, 0.97, 120, 5, 12, 3),
}

_FEEDBACK_NAMES: dict[Feedback, str] = {
    "hint": "hints?|hintonly|[仅僅只]?[给給]?(方向性?)?提示",
    "history": "(with)?history|(提示[加和])?[带帶含附]?[历歷]史([记記][录錄])?",
    "full": "full(disclosure)?|(完全|完整|全部)(公[开開]|披露|反[馈饋]|[审審]查)?",
}

_COMMON = (
    Flag("file", "f"),
    Flag("model"),
    Flag("verifier-model"),
    Flag("confirm"),
    Flag("no-web", takes_value=False),
)
FLAGS: dict[Skill, tuple[Flag, ...]] = {
    "alethic-derive": (
        *_COMMON,
        Flag("preset", "p"),
        Flag("iterations", "i"),
        Flag("revisions", "r"),
        Flag("threshold", "t"),
        Flag("budget", "b"),
        Flag("best-of", "B"),
        Flag("conventions"),
        Flag("from"),
        Flag("textbook", takes_value=False),
    ),
    "math-proof": (
        *_COMMON,
        Flag("feedback"),
        Flag("ref"),
        Flag("constraint"),
        Flag("max-rounds"),
        Flag("from"),
        Flag("yes", takes_value=False),
    ),
    "alethic-check": (
        *_COMMON,
        Flag("problem"),
        Flag("constraint"),
        Flag("conventions"),
        Flag("hints", takes_value=False),
        Flag("main"),
        Flag("only"),
        Flag("fresh", takes_value=False),
    ),
}


def parse_skill(name: str) -> Skill:
    for skill in FLAGS:
        if name == skill:
            return skill
    raise AlethicError("unknown_skill", f"There is no skill {name!r}. Did you mean {nearest(name, FLAGS)}?")


def parse_arguments(skill: Skill, text: str) -> Request:
    """The problem is empty where `--file` names it; the caller reads that file."""
    if skill == "alethic-check":
        return _check_request(text)
    split = Splitter(FLAGS[skill], PRESETS).split(text)
    given = _Given(split)
    if split.problem and "file" in given.last:
        raise AlethicError("two_problems", "Both --file and a typed problem were given. Keep one of them.")
    if not split.problem and "file" not in given.last:
        raise AlethicError("no_problem", "No problem was given. State it after the flags, or use --file.")
    preset = given.preset()
    config = _derive_config(given, preset) if skill == "alethic-derive" else _proof_config(given)
    return Request(problem=split.problem, preset=preset, config=config, warnings=split.warnings)


def parse_feedback(text: str) -> Feedback:
    name = re.sub(r"[\W_]|模式", "", text.lower())
    for mode, pattern in _FEEDBACK_NAMES.items():
        if re.fullmatch(pattern, name):
            return mode
    raise AlethicError(
        "bad_value",
        f"There is no feedback mode {text!r}. Did you mean {nearest(text, _FEEDBACK_NAMES)}? "
        "The modes are hint (仅提示), history (带历史) and full (完全公开).",
    )


def language_of(text: str) -> Language:
    """Formulas are full of Latin letters in any language, so only English words count against Chinese."""
    english = r"\b(prove|show|derive|that|the|is|are|for|of|and|all|every|let|if|then|with|using)\b"
    words = len(re.findall(english, text, re.IGNORECASE))
    return "zh" if len(re.findall("[\u3400-\u9fff]", text)) > 2 * words else "en"


def _derive_config(given: _Given, preset_name: str | None) -> DeriveConfig:
    preset = PRESETS[preset_name] if preset_name else NO_PRESET
    best_of = given.count("best-of", preset.best_of, least=1)
    if best_of > MAX_BEST_OF:
        raise AlethicError("bad_value", f"--best-of {best_of} is too many. Use at most {MAX_BEST_OF}.")
    textbook = "textbook" in given.last
    supplement = preset.textbook_supplement if textbook else 0
    return DeriveConfig(
        max_iterations=given.count("iterations", preset.iterations, least=1),
        max_revisions=given.count("revisions", preset.revisions, least=0),
        max_budget=given.count("budget", preset.budget, least=3) + supplement,
        confidence_threshold=given.threshold(preset.threshold),
        best_of_n=best_of,
        textbook=textbook,
        textbook_supplement=supplement,
        conventions=given.last.get("conventions"),
        builds_on=given.last.get("from"),
        **given.common(preset.confirm),
    )


def _proof_config(given: _Given) -> ProofConfig:
    return ProofConfig(
        max_rounds=given.count("max-rounds", 50, least=1),
        feedback=parse_feedback(given.last.get("feedback", "hint")),
        feedback_given="feedback" in given.last,
        references=given.every("ref"),
        constraints=given.every("constraint"),
        yes="yes" in given.last,
        builds_on=given.last.get("from"),
        **given.common(),
    )


def _check_request(text: str) -> Request:
    work, split = Splitter(FLAGS["alethic-check"]).split_after_name(text)
    given = _Given(split)
    work = work or given.last.pop("file", "")
    if not work:
        raise AlethicError("no_problem", "No file was given. Name the file that holds your work.")
    problems = [problem for problem in (split.problem, given.last.get("problem")) if problem]
    if len(problems) + ("file" in given.last) > 1:
        raise AlethicError("two_problems", "The problem was given twice. Keep one of them.")
    config = CheckConfig(
        work=work,
        constraints=given.every("constraint"),
        conventions=given.last.get("conventions"),
        hints="hints" in given.last,
        main=given.last.get("main"),
        only=given.every("only"),
        fresh="fresh" in given.last,
        **given.common(),
    )
    return Request(problem="".join(problems), preset=None, config=config, warnings=split.warnings)


class _Given:
    """The typed values of the flags, converted and brought into range."""

    def __init__(self, split: Split) -> None:
        self.split = split
        self.last = dict(split.flags)

    def every(self, flag: str) -> list[str]:
        return [value for name, value in self.split.flags if name == flag]

    def common(self, confirm: int = 1) -> dict[str, Any]:
        model = self.model("model", "opus")
        return {
            "model": model,
            "verifier_model": self.model("verifier-model", model),
            "no_web": "no-web" in self.last,
            "file": self.last.get("file"),
            "confirm": self.count("confirm", confirm, least=0, most=MAX_CONFIRM),
        }

    def model(self, flag: str, default: str) -> str:
        """Only the host knows its names. Refused are a misspelt family, and what can be no name at all."""
        name = self.last.get(flag, default)
        if name.lower() in FAMILIES:
            return name.lower()
        misspelt = name.isalpha() and name.lower() != "opusplan" and nearest(name, FAMILIES, cutoff=0.7)
        if not misspelt and re.fullmatch(r"\w[\w.:/@+=\[\]-]{0,2047}", name):
            return name
        raise AlethicError(
            "bad_value",
            f"--{flag} does not know {name[:40]!r}. Did you mean {nearest(name, FAMILIES)}? "
            f"Use one of {', '.join(FAMILIES)}, or any other name that Claude Code takes.",
        )

    def preset(self) -> str | None:
        name = self.last.get("preset", "").lower()
        if name and name not in PRESETS:
            raise AlethicError(
                "unknown_preset",
                f"There is no preset {name[:40]!r}. Did you mean {nearest(name, PRESETS)}? "
                f"The presets are {', '.join(PRESETS)}.",
            )
        return name or None

    def count(self, flag: str, default: int, least: int, most: int | None = None) -> int:
        if flag not in self.last:
            return default
        value = int(self._match(flag, r"([+-]?[0-9]{1,9})(?:[.,]0{1,2})?", "a whole number")[1])
        if value < least:
            self.split.warnings.append(f"--{flag} {value} is below {least}; using {least}.")
        if most is not None and value > most:
            self.split.warnings.append(f"--{flag} {value} is above {most}; using {most}.")
            return most
        return max(value, least)

    def threshold(self, default: float) -> float:
        if "threshold" not in self.last:
            return default
        match = self._match("threshold", r"([+-]?[0-9]*[.,]?[0-9]+)(%?)", "a number such as 0.9 or 90%")
        value = round(float(match[1].replace(",", ".")) / (100 if match[2] else 1), 9)
        if 0 < value <= 1:
            return value
        corrected = 1.0 if value > 1 else 0.5
        self.split.warnings.append(f"--threshold {match[0]} is outside (0, 1]; using {corrected}.")
        return corrected

    def _match(self, flag: str, pattern: str, wanted: str) -> re.Match[str]:
        typed = self.last[flag][:40]
        if match := re.fullmatch(pattern, re.sub("[–−]", "-", unicodedata.normalize("NFKC", typed))):
            return match
        raise AlethicError(
            "bad_value",
            f"--{flag} needs {wanted}, not {typed!r}. If that is part of the problem, put the problem in quotes.",
        )
