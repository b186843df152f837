"""Splits what follows a slash command into flags and a problem, without a shell's rules.

Physics is full of things that a shell or argparse would eat: `-i hbar`, `y''`, `$`, backslashes. So flags
are read only before and after the problem, and the problem itself is never tokenised.
"""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from alethic_helpers.errors import AlethicError

QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "「": "」", "『": "』", "«": "»", "„": "“", "＂": "＂"}

# Autocorrect and Chinese keyboards turn hyphens into other dashes.
_FLAG = re.compile(r"(?P<dash>[-–—−－]{1,2})(?P<name>[A-Za-z][A-Za-z_-]*)(?:(?P<equals>=)|(?=[\s\d]|$))")
_DASH_AFTER_SPACE = re.compile(r"(?<=\s)[-–—−－]")
_SPACE = re.compile(r"\s*")
_WORD = re.compile(r"\S*")


@dataclass(frozen=True)
class Flag:
    name: str
    short: str = ""
    takes_value: bool = True


@dataclass
class Split:
    problem: str = ""
    flags: list[tuple[str, str]] = field(default_factory=list)  # (long name, value), as typed
    warnings: list[str] = field(default_factory=list)


def nearest(word: str, choices: Collection[str], cutoff: float = 0.0) -> str | None:
    matches = difflib.get_close_matches(word[:40].lower(), choices, n=1, cutoff=cutoff)
    return matches[0] if matches else None


class Splitter:
    def __init__(self, flags: Sequence[Flag], presets: Collection[str] = ()) -> None:
        self.long = {flag.name: flag for flag in flags}
        self.short = {flag.short: flag for flag in flags if flag.short}
        self.presets = presets

    def split(self, text: str) -> Split:
        result = Split()
        text = text.strip()
        rest = text[self._read_flags(text, 0, result) :]
        if re.match(r"--(\s|$)", rest):  # all that follows is the problem
            result.problem = rest[2:].strip()
        elif (close := _closing_quote(rest)) is not None:
            result.problem = rest[1:close].strip()
            if stray := rest[self._read_flags(rest, close + 1, result) :]:
                raise AlethicError(
                    "stray_text",
                    f"{stray[:40]!r} follows the quoted problem but is no flag. Move it inside the quotes.",
                )
        else:
            result.problem = rest[: self._read_tail(rest, result)].strip()
            self._warn_of_flags_left(result)
        return result

    def split_after_name(self, text: str) -> tuple[str, Split]:
        """For a command whose first word, quoted or bare, names a file. Flags may come before it."""
        before = Split()
        text = text.strip()
        name, end = _word(text, self._read_flags(text, 0, before))
        result = self.split(text[end:])
        result.flags = before.flags + result.flags
        return name, result

    def _read_flags(self, text: str, position: int, result: Split) -> int:
        """Reads flags for as long as there are any; returns where they end."""
        while match := _FLAG.match(text, position := _skip_space(text, position)):
            flag = self._known(match)
            if flag is None:
                if self._is_mistyped(match, text):
                    raise self._unknown(match)
                break
            value, position = self._value(flag, match, text)
            result.flags.append((flag.name, value))
        return position

    def _read_tail(self, text: str, result: Split) -> int:
        """Reads the long flags and `-p PRESET` that end an unquoted problem; returns where they start."""
        reached = 0
        for dash in _DASH_AFTER_SPACE.finditer(text):
            if dash.start() < reached:
                continue
            found, reached = [], dash.start()
            while (match := _FLAG.match(text, reached)) and (flag := self._allowed_in_tail(match, text)):
                value, end = self._value(flag, match, text)
                found.append((flag.name, value))
                reached = _skip_space(text, end)
            if reached == len(text):
                result.flags += found
                return dash.start()
        return len(text)

    def _allowed_in_tail(self, match: re.Match[str], text: str) -> Flag | None:
        if len(match["name"]) > 1:
            return None if match["dash"] in ("-", "−") else self._known(match)
        word, _ = _word(text, _skip_space(text, match.end()))
        return self._known(match) if match["name"] == "p" and word.lower() in self.presets else None

    def _warn_of_flags_left(self, result: Split) -> None:
        tail = result.problem[-200:]
        long = re.search(r"\s(--([A-Za-z][\w-]+))", tail)
        short = re.search(r"\s([-–]([A-Za-z])(?:[\s=]*([\d.,%]+)|\s+(\S+))?)$", tail)
        if long:
            typed, advice = long[1], f"Did you mean --{nearest(long[2], self.long)}? "
        elif short and (short[3] or (short[2] in "pf" and short[4])):
            typed, advice = short[1], ""
        else:
            return
        result.warnings.append(
            f"{typed!r} looks like a flag but was kept as part of the problem. {advice}"
            "Put flags before the problem, or put the problem in quotes."
        )

    def _known(self, match: re.Match[str]) -> Flag | None:
        name = match["name"]
        return self.short.get(name) if len(name) == 1 else self.long.get(name.lower().replace("_", "-"))

    def _is_mistyped(self, match: re.Match[str], text: str) -> bool:
        """`--iteratoins`, `-q 3` and `-prest` are; the start of `-kx = ma` or `-g = a` is not."""
        if len(match["dash"]) == 2:
            return True
        if len(match["name"]) == 1:
            return not match["equals"] and not re.match(r"\s*[=+*/^<>]", text[match.end() :][:20])
        return nearest(match["name"], self.long, cutoff=0.75) is not None

    def _unknown(self, match: re.Match[str]) -> AlethicError:
        name = match["name"]
        other_case = self.short.get(name.swapcase())
        guess = other_case.name if other_case else nearest(name, self.long)
        return AlethicError(
            "unknown_flag",
            f"There is no flag {match['dash']}{name[:40]}. Did you mean --{guess}? "
            "If it is part of the problem, put the problem in quotes.",
        )

    def _value(self, flag: Flag, match: re.Match[str], text: str) -> tuple[str, int]:
        if not flag.takes_value:
            if match["equals"]:
                raise AlethicError(
                    "bad_value", f"--{flag.name} takes no value. Give it alone, or leave it out."
                )
            return "", match.end()
        start = match.end() if match["equals"] else _skip_space(text, match.end())
        following = _FLAG.match(text, start)
        value, end = _word(text, start)
        if not value.strip() or (following and self._known(following)):
            raise AlethicError("missing_value", f"--{flag.name} needs a value after it.")
        return value, end


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _word(text: str, start: int) -> tuple[str, int]:
    """A flag's value, quoted or bare, and where it ends."""
    if closer := QUOTES.get(text[start : start + 1]):
        close = re.compile(re.escape(closer) + r"(?=\s|$)").search(text, start + 1)
        if close:
            return text[start + 1 : close.start()], close.end()
    match = _WORD.match(text, start)
    return (match[0], match.end()) if match else ("", start)


def _closing_quote(text: str) -> int | None:
    """Where the quote that opens `text` closes, if it wraps the whole problem."""
    opener = text[:1]
    if opener not in QUOTES:
        return None
    closer = QUOTES[opener]
    depth, closed_early = 1, False
    for mark in re.compile(f"[{opener}{closer}]").finditer(text, 1):
        at = mark.start()
        after = _skip_space(text, at + 1)
        ends_problem = after == len(text) or bool(_FLAG.match(text, after))
        if opener == closer:
            opens = (text[at - 1].isspace() or text[at - 1] in "([") and after == at + 1 and not ends_problem
        else:
            opens = mark[0] == opener
        if opens:
            if closed_early:  # "Dark energy" drives the "expansion"
                return None
            depth += 1
        elif depth == 1 and ends_problem:
            return at
        elif text[at - 1] == "\\" or (closer in "'’" and text[at + 1 : at + 2].isalpha()):
            continue  # a LaTeX accent or an apostrophe
        elif depth > 1:
            depth -= 1
        else:
            closed_early = True  # or a prime, or inches: only a later opening quote tells
    return None
