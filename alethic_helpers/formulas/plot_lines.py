"""Reads what follows the colon of a `plot` line: `t from 0 to 5; m = 1, g = 9.81; b = 0.5, 1, 2; log y`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from alethic_helpers.checker.reasons import Reason
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import to_latex, tokenize
from alethic_helpers.words import Language, phrase

_RANGE = re.compile(r"(.+?)\s+from\s+(.+?)\s+to\s+(.+)")
_SHOW = re.compile(r"show\s+(?:from\s+)?(.+?)\s+to\s+(.+)")
_LOG = re.compile(r"log\s+([xy])(?:[\s,]*(?:log\s+)?([xy]))?")
_EXPONENT = re.compile(r"(?<![\w\\.])(\d+\.?\d*|\.\d+)[eE]([-+]?\d+)")


class LeftOut(Exception):
    """Why a plot cannot be drawn. `code` names its words."""

    def __init__(self, code: str, **facts: object) -> None:
        self.code, self.facts = code, facts
        super().__init__(code)

    def words(self, language: Language) -> str:
        facts = {
            name: one.words(language) if isinstance(one, Reason) else one for name, one in self.facts.items()
        }
        return phrase(f"plot.{self.code}", language, **facts)


@dataclass
class Request:
    """All is LaTeX."""

    axis: str = ""
    ends: tuple[str, str] = ("", "")
    values: dict[str, list[str]] = field(default_factory=dict)
    window: tuple[str, str] | None = None  # of the upright axis
    logarithmic: set[str] = field(default_factory=set)  # x, y


def read_request(body: str) -> Request:
    request = Request()
    body = _EXPONENT.sub(lambda match: f"{match[1]}\\times10^{{{int(match[2][:5])}}}", body.replace("$", ""))
    for clause in filter(None, map(str.strip, re.split(r"(?<!\\)[;；]", body.replace("，", ",")))):
        if match := _SHOW.fullmatch(clause):
            request.window = (match[1], match[2])
        elif match := _LOG.fullmatch(clause):
            request.logarithmic.update(filter(None, match.groups()))
        elif (match := _RANGE.fullmatch(clause)) and not request.axis and "=" not in clause:
            request.axis, request.ends = match[1], (match[2], match[3])
        else:
            _add_values(request, clause)
    if not request.axis:
        raise LeftOut("no_range")
    return request


def _add_values(request: Request, clause: str) -> None:
    """After `b = 1`, a value with no name is another one for b."""
    name = ""
    for item in split_at(tokenize(clause), frozenset(","))[0]:
        *named, value = map(to_latex, split_at(item, frozenset("="))[0])
        if len(named) > 1 or not all((*named, value, named or name)):
            raise LeftOut("bad_clause", clause=clause[:80])
        if named and (name := named[0]) in request.values:
            raise LeftOut("twice", name=name)
        request.values.setdefault(name, []).append(value)
