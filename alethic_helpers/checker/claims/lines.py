"""Parses a claims file, and ties its lines to the links that they point at."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from alethic_helpers.checker.claims.declarations import COMMA, BadLine, Declaration, described, named
from alethic_helpers.checker.claims.setups import Setup
from alethic_helpers.checker.report import Premise, Problem
from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.claim_lines import SETUP, is_plot
from alethic_helpers.notation.links import Display, RawLink, plain_tag
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, tokenize

ASSUMING = ("given", "suppose", "define")
_MAX_LINE = 4000
_DECLARATION = re.compile(r"(symbol|function|sequence|operator|vector|matrix|constant)s?\s+(.*)")
_NAMING = re.compile(r"(for all|constant|for some|order)\s+(.+)")
_FIELDS = {"for all": "general", "constant": "constants", "for some": "chosen", "order": "small"}
CLAIM = re.compile(r"claim\s+([^\s:/,]+)\s+at\s+L(\d{1,7})\s*:(.*)")
METHODS = ("cases", "contradiction", "induction", "epsilon", "monotone")
_LINES = re.compile(r"L(\d{1,7})(?:[-–]L?(\d{1,7}))?")
_RANGE = re.compile(r"\s+in\s+(@?[\w.]+)(?:\s*[-–]\s*(@?[\w.]+))?\s*(?=:|$)")


@dataclass(frozen=True)
class Ground:
    """Why one link should hold. Premises are keys: a link's index as a string, or `let NAME`."""

    line: int
    rule: str = "from"  # given, suppose, define, identity, from, skip; or broken
    reason: str = ""
    premises: tuple[str, ...] = ()
    solves: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    approach: tuple[str, str, str] | None = None  # series or limit, the variable, the point
    general: tuple[str, ...] = ()  # of `for all x, y`
    constants: tuple[str, ...] = ()  # of `constant E`
    chosen: tuple[str, ...] = ()  # of `for some C`
    small: tuple[str, ...] = ()  # of `order \\epsilon`
    whole_display: bool = False
    is_default: bool = False  # it is for a range of lines, so that any other line overrides it
    is_open: bool = False  # `follows`: from all that is known at its place
    until: int = 0  # the last line for which a supposition stands
    method: str = ""  # one of METHODS
    instead: tuple[str, ...] = ()  # of `with n = p`
    swapped: tuple[str, ...] = ()  # of `symmetric in a, b`


@dataclass
class Claims:
    declarations: list[Declaration] = field(default_factory=list)
    setups: list[Setup] = field(default_factory=list)
    lets: dict[str, Premise] = field(default_factory=dict)
    let_displays: dict[str, range] = field(default_factory=dict)
    steps: dict[str, Ground] = field(default_factory=dict)
    conclusion: list[str] = field(default_factory=list)
    plots: list[tuple[int, list[str], str]] = field(default_factory=list)  # line, keys, the rest; not judged
    problems: list[Problem] = field(default_factory=list)
    # The lines that assume something and could not be used, each with the document's line that it points at.
    lost: dict[int, int] = field(default_factory=dict)


def keyed_links(displays: list[Display]) -> dict[str, RawLink]:
    return {str(index): link for index, link in enumerate(link for d in displays for link in d.links)}


def parse_claims(text: str, displays: list[Display]) -> Claims:
    return _Parser(displays).parse(text)


class _Parser:
    def __init__(self, displays: list[Display]) -> None:
        self.displays = displays
        self.links = keyed_links(displays)
        self.claims = Claims()
        self.shown = [display for display in displays if not display.is_inline]
        self.keys: dict[str, list[str]] = {f"@{number}": [] for number in range(1, len(self.shown) + 1)}
        self.tagged: dict[str, list[int]] = {}
        self.inline: dict[str, list[str]] = {}  # by `L7`, or by a claim's name
        for display in displays:
            for tag in display.tags:
                self.tagged.setdefault(tag, []).append(display.number)
                self.keys[tag] = []
        counted = {display.number: f"@{number}" for number, display in enumerate(self.shown, 1)}
        for key, link in self.links.items():
            for name in () if link.is_inline else filter(None, (counted[link.display], link.tag)):
                self.keys[name].append(key)
            if link.is_inline:
                self.inline.setdefault(link.label.rpartition("/")[0], []).append(key)

    def parse(self, text: str) -> Claims:
        lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
        lines = [(n, re.sub(r"\s+#\s.*", "", line[: _MAX_LINE + 1]).replace("：", ":")) for n, line in lines]
        claimed = {match[1]: f"L{match[2]}" for _, line in lines if (match := CLAIM.fullmatch(line))}
        # Lets and declarations come first, so that a step may name one that is written below it.
        for number, line in sorted(
            lines,
            key=lambda item: (
                not _DECLARATION.match(item[1]) and not SETUP.match(item[1]) and item[1][:4] != "let "
            ),
        ):
            if not line or line.startswith(("#", "```")):
                continue
            try:
                self.line(number, line)
            except (BadLine, AlethicError) as error:
                self.claims.problems.append(Problem(number, str(error)))
                head, _, body = (part.strip() for part in line.partition(":"))
                place = _LINES.match(claimed.get(head, head))
                if place and body.startswith(ASSUMING):
                    self.claims.lost[number] = int(place[1])
        for key, link in self.links.items():
            if link.is_inline and not _LINES.match(link.label):  # a claim with no reason of its own
                self.claims.steps.setdefault(key, Ground(0, is_open=True, whole_display=True))
        return self.claims

    def line(self, number: int, line: str) -> None:
        head, colon, body = (part.strip() for part in line.partition(":"))
        if len(line) > _MAX_LINE:
            raise BadLine(f"the line is over {_MAX_LINE} characters long")
        if match := _DECLARATION.fullmatch(line):
            self.declaration(number, match[1], match[2])
        elif match := SETUP.match(line):
            head, displays = self.without_range(head[match.end() :])
            self.claims.setups.append(Setup(number, match[1], head, body, displays))
        elif not colon:
            raise BadLine("expected a declaration, or `equation : reason`")
        elif head.startswith("claim "):
            if not (match := CLAIM.fullmatch(line)) or match[1] in self.keys or _LINES.fullmatch(match[1]):
                raise BadLine("write `claim NAME at L7 : formula`, with a name that is not yet taken")
            if match[1] not in self.inline:
                raise BadLine(
                    "it needs a line of the document, and a formula with a relation and no free words"
                )
        elif head.startswith("let "):
            name, displays = self.without_range(head[4:].strip())
            if f"let {name}" in self.claims.lets or name in self.keys:
                raise BadLine(f"the name {name} is already taken")
            self.claims.lets[f"let {name}"] = Premise(name, body.strip("$ "), number)
            if displays:
                self.claims.let_displays[f"let {name}"] = displays
        elif is_plot(line):
            self.claims.plots.append((number, self.references(head[4:]), body))
        elif head.lower() == "conclusion":
            self.claims.conclusion += self.references(body)
        else:
            for target in re.split(r"\s*[,，]\s*", head):
                self.step(number, target, body)

    def without_range(self, text: str) -> tuple[str, range | None]:
        match = _RANGE.search(text)
        if not match:
            return text, None
        first, last = self.display_number(match[1]), self.display_number(match[2] or match[1], is_last=True)
        return text[: match.start()] + text[match.end() :], range(first, last + 1)

    def display_number(self, name: str, is_last: bool = False) -> int:
        if re.fullmatch(r"@\d{1,9}", name):
            number = int(name[1:])
            beyond = number and number + len(self.displays) - len(self.shown)
            return self.shown[number - 1].number if 0 < number <= len(self.shown) else beyond
        if name not in self.tagged and _LINES.fullmatch(name):
            return sum(one.line < int(name[1:]) + is_last for one in self.displays) + (not is_last)
        if name not in self.tagged:
            raise BadLine(f"no display has the tag {name}")
        return self.tagged[name][0]

    def declaration(self, number: int, sort: str, text: str) -> None:
        text, displays = self.without_range(text)
        head, _, body = text.partition(":")
        names = split_at(tokenize(head.replace("$", "")), COMMA)[0]
        if not all(names):
            raise BadLine("a name is missing")
        base = Declaration(number, sort, (), displays=displays)
        try:
            base = described(base, body.strip())
            self.claims.declarations += [named(base, name) for name in names]
        except BadLine:
            for name in names:
                stem = name[: name.index(Token("("))] if "(" in name[1:] else name
                self.claims.declarations.append(replace(base, name=tuple(stem), broken=True))
            raise

    def references(self, text: str) -> list[str]:
        names = [name for name in re.split(r"[,，、\s]+", text) if name not in ("", "and")]
        if not names:
            raise BadLine("it names no equation")
        return list(dict.fromkeys(key for name in names for key in self.reference(name)))

    def reference(self, text: str) -> list[str]:
        if f"let {text}" in self.claims.lets:
            return [f"let {text}"]
        name, slash, position = text.partition("/")
        name = plain_tag(name)
        if (
            name not in self.keys
            and not self.is_range_of_tags(text)
            and (name in self.inline or _LINES.fullmatch(name))
        ):
            return self.in_sentences(name, position)
        if name not in self.keys:
            if self.is_range_of_tags(text):
                ends = re.split("[-–]", text)
                first, last = int(self.keys[ends[0]][0]), int(self.keys[ends[1]][-1])
                return [str(index) for index in range(first, last + 1)]
            hint = f"; write @{name} for display number {name}" if name.isdigit() else ""
            raise BadLine(f"{name} is not a tag, a display or a let of this document{hint}")
        if len(self.tagged.get(name, ())) > 1:
            raise BadLine(f"several displays have the tag {name}; point at one with @")
        keys = self.keys[name]
        if not keys:
            raise BadLine(f"{name} holds no relation sign, so it has no link")
        if not slash:
            return keys
        if not re.fullmatch(r"[1-9]\d{0,5}", position):
            raise BadLine(f"{text} does not name a link; write {name}/1 for the first")
        found = keys[int(position) - 1 :][:1] or [
            key for key in keys if self.links[key].number == int(position)
        ]
        if not found:
            raise BadLine(f"{name} has {len(keys)} link(s), so there is no {text}")
        return found

    def is_range_of_tags(self, text: str) -> bool:
        ends = re.split("[-–]", text)
        return len(ends) == 2 and all(self.keys.get(end) for end in ends)

    def in_sentences(self, name: str, position: str) -> list[str]:
        """`L7`, `L7/2`, `L7-L12` or a claim's name. Lines take in the displays that stand on them."""
        keys, lines = self.inline.get(name, []), _LINES.fullmatch(name)
        first, last = (int(lines[1]), int(lines[2] or lines[1])) if lines else (0, 0)
        if lines and (lines[2] or not keys):
            keys = [
                key
                for key, link in self.links.items()
                if first <= (link.line if link.is_inline else self.displays[link.display - 1].line) <= last
                and (not link.is_inline or _LINES.match(link.label))
            ]
        found = [key for key in keys if not position or self.links[key].label.endswith(f"/{position}")]
        if found and not (position and lines and lines[2]):
            return found
        rivals = [self.links[key] for key in keys] or self.links.values()
        nearest = min(reversed(list(rivals)), key=lambda link: abs(link.line - first), default=None)
        hint = f"; the nearest is {nearest.label}, {nearest.formula[:60]}" if nearest else ""
        raise BadLine(f"there is no {name}{'/' * bool(position)}{position}{hint}")

    def line_of(self, name: str) -> int:
        if name not in self.keys and (lines := _LINES.fullmatch(name)):
            return int(lines[2] or lines[1])
        link = self.links.get(self.reference(name)[-1])
        if not link:
            raise BadLine("a supposition ends at a line or a display, as in `suppose until L12`")
        return link.line

    def step(self, number: int, target: str, body: str) -> None:
        keys = self.reference(target)
        whole = "/" not in target
        try:
            is_default = bool((lines := _LINES.fullmatch(target)) and lines[2]) and not self.is_range_of_tags(
                target
            )
            step = self.clauses(Ground(number, whole_display=whole, is_default=is_default), body)
        except BadLine:
            self.assign(keys, Ground(number, "broken", whole_display=whole))
            raise
        self.assign(keys, step)

    def assign(self, keys: list[str], step: Ground) -> None:
        for key in keys:
            if key not in self.links:
                raise BadLine("a let is a premise, and takes no reason")
            old = self.claims.steps.get(key)
            ranks = [one.whole_display + one.is_default for one in (step, old or step)]
            if ranks[0] > ranks[1]:
                continue
            if old and ranks[0] == ranks[1] and not step.is_default:
                self.claims.steps[key] = replace(step, rule="broken")
                raise BadLine(f"line {old.line} already gives a reason for {self.links[key].label}")
            link = self.links[key]
            # In `0 < x < 1` both bounds are the premise; in `a = b = c` the second link has to follow.
            is_bound = (
                link.role == "condition"
                or step.until
                or (link.is_inline and step.rule in ("given", "suppose"))
            )
            if (
                step.whole_display
                and not link.first_in_chain
                and not is_bound
                and (step.rule in ASSUMING or step.solves)
            ):
                self.claims.steps[key] = replace(step, rule="from", reason="", solves=())
            else:
                self.claims.steps[key] = step

    def is_list_of_names(self, text: str) -> bool:
        """Otherwise `for all` and `constant` are free words of a reason, as in `given ...; constant pressure`."""
        declared = {declaration.name for declaration in self.claims.declarations}
        declared |= {tuple(name) for setup in self.claims.setups for name in setup.names}
        return all(tuple(name) in declared for name in split_at(tokenize(text.replace("$", "")), COMMA)[0])

    def names_premises(self, text: str) -> bool:
        try:
            return bool(self.references(text))
        except BadLine:
            return False

    def clauses(self, step: Ground, body: str) -> Ground:
        parts = [part.strip() for part in re.split(r"(?<!\\)[;；]", body) if part.strip()]
        if not parts:
            raise BadLine("it gives no reason")
        for at, part in enumerate(parts):
            word, rest = [*part.split(None, 1), ""][:2]
            word = word.rstrip(":,")
            if at == 0 and word == "suppose" and (end := re.match(r"until\s+(L\d+|@?\d\S*)", rest)):
                step = replace(step, rule=word, reason=rest, until=self.line_of(end[1].rstrip(",:")))
            elif at == 0 and word in (*ASSUMING, "skip", "identity"):
                step = replace(step, rule=word, reason=rest)
            elif at == 0 and word == "follows":
                step = replace(step, is_open=True, reason=rest)
            elif at == 0 and word in METHODS:
                step = replace(step, method=word, premises=tuple(self.references(rest.removeprefix("from "))))
            elif word == "where" and (
                step.rule not in ("given", "suppose", "skip") or re.search(r"[<>=\\]|\b(?:even|odd)$", rest)
            ):
                step = replace(step, where=(*step.where, rest.replace("$", "")))
            elif (
                at
                and (match := _NAMING.fullmatch(part))
                and self.is_list_of_names(match[2])
                and (step.rule not in ("given", "suppose", "skip") or match[1] in ("for all", "constant"))
            ):
                listed = tuple(name.strip(" $") for name in match[2].split(","))
                step = replace(step, **{_FIELDS[match[1]]: listed})  # type: ignore[arg-type]
            elif step.rule == "skip" and word == "from" and self.names_premises(rest):
                step = replace(step, premises=(*step.premises, *self.references(rest)))
            elif step.rule in ("given", "suppose", "skip"):
                step = replace(step, reason=f"{step.reason}; {part}")
            elif word == "from":
                step = replace(step, premises=(*step.premises, *self.references(rest)))
            elif word == "with" and "=" in rest:
                step = replace(step, instead=(*step.instead, rest.replace("$", "")))
            elif (
                part.startswith("symmetric in ")
                and self.is_list_of_names(part[13:])
                and 0 < part.count(",") < 3
            ):
                step = replace(step, swapped=tuple(name.strip(" $") for name in part[13:].split(",")))
            elif word == "solves":
                step = replace(step, solves=(*step.solves, *self.references(rest)))
            elif word in ("series", "limit") and not step.approach:
                ends = re.split(r"->|→|\\to(?![a-z])|\\rightarrow", rest)
                if len(ends) != 2:
                    raise BadLine(f"write `{word} x -> 0`, with one variable and its point")
                step = replace(step, approach=(word, ends[0].strip(), ends[1].strip()))
            else:
                raise BadLine(
                    f"`{word}` is not a reason here; use given, define, identity, from, solves, series, limit, "
                    f"where, for all, for some, order, constant, suppose, skip, follows, with, {', '.join(METHODS)}"
                )
        return step
