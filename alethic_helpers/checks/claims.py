"""Parses a claims file, and ties its lines to the links that they point at. No mathematics is read here."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from alethic_helpers.checker.report import Premise, Problem
from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.links import Display, RawLink, plain_tag
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, to_latex, tokenize

ASSUMING = ("given", "suppose", "define")
KINDS = ("positive", "negative", "nonnegative", "nonzero", "real", "complex", "integer")
COMMA = frozenset(",")
_MAX_LINE = 4000
_DECLARATION = re.compile(r"(symbol|function|sequence|operator|vector|matrix|constant)s?\s+(.*)")
_RANGE = re.compile(r"\s+in\s+(@?[\w.]+)(?:\s*[-–]\s*(@?[\w.]+))?\s*(?=:|$)")
_VALUE = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?")


class _BadLine(Exception):
    pass


@dataclass(frozen=True)
class Declaration:
    line: int
    sort: str  # symbol, function, sequence, operator, vector, matrix or constant
    name: tuple[str, ...]
    arguments: tuple[tuple[str, ...], ...] = ()
    indices: int = 0  # how many of the arguments are written as a subscript
    kind: str = "real"
    value: str = ""
    shape: tuple[int, int] = (3, 1)
    conditions: tuple[str, ...] = ()
    unit: str = ""
    displays: range | None = None
    broken: bool = False  # its line could not be read, so nothing that uses the name can be


@dataclass(frozen=True)
class Step:
    """Why one link should hold. Premises are keys: a link's index as a string, or `let NAME`."""

    line: int
    rule: str = "from"  # given, suppose, define, identity, from, skip; or broken
    reason: str = ""
    premises: tuple[str, ...] = ()
    solves: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    approach: tuple[str, str, str] | None = None  # series or limit, the variable, the point
    whole_display: bool = False


@dataclass
class Claims:
    declarations: list[Declaration] = field(default_factory=list)
    lets: dict[str, Premise] = field(default_factory=dict)
    let_displays: dict[str, range] = field(default_factory=dict)
    steps: dict[str, Step] = field(default_factory=dict)
    conclusion: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def keyed_links(displays: list[Display]) -> dict[str, RawLink]:
    return {str(index): link for index, link in enumerate(link for d in displays for link in d.links)}


def parse_claims(text: str, displays: list[Display]) -> Claims:
    return _Parser(displays).parse(text)


class _Parser:
    def __init__(self, displays: list[Display]) -> None:
        self.displays = displays
        self.links = keyed_links(displays)
        self.claims = Claims()
        self.keys: dict[str, list[str]] = {f"@{display.number}": [] for display in displays}
        self.tagged: dict[str, list[int]] = {}
        for display in displays:
            for tag in display.tags:
                self.tagged.setdefault(tag, []).append(display.number)
                self.keys[tag] = []
        for key, link in self.links.items():
            for name in filter(None, (f"@{link.display}", link.tag)):
                self.keys[name].append(key)

    def parse(self, text: str) -> Claims:
        lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
        lines = [(n, re.sub(r"\s+#\s.*", "", line[: _MAX_LINE + 1]).replace("：", ":")) for n, line in lines]
        # Lets come first, so that a step may name one that is written below it.
        for number, line in sorted(lines, key=lambda item: not item[1].startswith("let ")):
            if not line or line.startswith(("#", "```")):
                continue
            try:
                self.line(number, line)
            except (_BadLine, AlethicError) as error:
                self.claims.problems.append(Problem(number, str(error)))
        return self.claims

    def line(self, number: int, line: str) -> None:
        head, colon, body = (part.strip() for part in line.partition(":"))
        if len(line) > _MAX_LINE:
            raise _BadLine(f"the line is over {_MAX_LINE} characters long")
        if match := _DECLARATION.fullmatch(line):
            self.declaration(number, match[1], match[2])
        elif not colon:
            raise _BadLine("expected a declaration, or `equation : reason`")
        elif head.startswith("let "):
            name, displays = self.without_range(head[4:].strip())
            if f"let {name}" in self.claims.lets or name in self.keys:
                raise _BadLine(f"the name {name} is already taken")
            self.claims.lets[f"let {name}"] = Premise(name, body.strip("$ "), number)
            if displays:
                self.claims.let_displays[f"let {name}"] = displays
        elif head.lower() == "conclusion":
            self.claims.conclusion += self.references(body)
        else:
            for target in re.split(r"\s*[,，]\s*", head):
                self.step(number, target, body)

    def without_range(self, text: str) -> tuple[str, range | None]:
        match = _RANGE.search(text)
        if not match:
            return text, None
        first, last = self.display_number(match[1]), self.display_number(match[2] or match[1])
        return text[: match.start()] + text[match.end() :], range(first, last + 1)

    def display_number(self, name: str) -> int:
        if re.fullmatch(r"@\d{1,9}", name):
            return int(name[1:])
        if name not in self.tagged:
            raise _BadLine(f"no display has the tag {name}")
        return self.tagged[name][0]

    def declaration(self, number: int, sort: str, text: str) -> None:
        text, displays = self.without_range(text)
        head, _, body = text.partition(":")
        names = split_at(tokenize(head.replace("$", "")), COMMA)[0]
        if not all(names):
            raise _BadLine("a name is missing")
        base = Declaration(number, sort, (), displays=displays)
        try:
            base = _described(base, body.strip())
            self.claims.declarations += [_named(base, name) for name in names]
        except _BadLine:
            for name in names:
                stem = name[: name.index(Token("("))] if "(" in name[1:] else name
                self.claims.declarations.append(replace(base, name=tuple(stem), broken=True))
            raise

    def references(self, text: str) -> list[str]:
        names = [name for name in re.split(r"[,，、\s]+", text) if name not in ("", "and")]
        if not names:
            raise _BadLine("it names no equation")
        return list(dict.fromkeys(key for name in names for key in self.reference(name)))

    def reference(self, text: str) -> list[str]:
        if f"let {text}" in self.claims.lets:
            return [f"let {text}"]
        name, slash, position = text.partition("/")
        name = plain_tag(name)
        if name not in self.keys:
            ends = re.split("[-–]", text)
            if len(ends) == 2 and all(self.keys.get(end) for end in ends):
                first, last = int(self.keys[ends[0]][0]), int(self.keys[ends[1]][-1])
                return [str(index) for index in range(first, last + 1)]
            hint = f"; write @{name} for display number {name}" if name.isdigit() else ""
            raise _BadLine(f"{name} is not a tag, a display or a let of this document{hint}")
        if len(self.tagged.get(name, ())) > 1:
            raise _BadLine(f"several displays have the tag {name}; point at one with @")
        keys = self.keys[name]
        if not keys:
            raise _BadLine(f"{name} holds no relation sign, so it has no link")
        if not slash:
            return keys
        if not re.fullmatch(r"[1-9]\d{0,5}", position):
            raise _BadLine(f"{text} does not name a link; write {name}/1 for the first")
        found = keys[int(position) - 1 :][:1] or [
            key for key in keys if self.links[key].number == int(position)
        ]
        if not found:
            raise _BadLine(f"{name} has {len(keys)} link(s), so there is no {text}")
        return found

    def step(self, number: int, target: str, body: str) -> None:
        keys = self.reference(target)
        whole = "/" not in target
        try:
            step = self.clauses(Step(number, whole_display=whole), body)
        except _BadLine:
            self.assign(keys, Step(number, "broken", whole_display=whole))
            raise
        self.assign(keys, step)

    def assign(self, keys: list[str], step: Step) -> None:
        for key in keys:
            if key not in self.links:
                raise _BadLine("a let is a premise, and takes no reason")
            old = self.claims.steps.get(key)
            if old and step.whole_display and not old.whole_display:
                continue
            if old and old.whole_display == step.whole_display:
                self.claims.steps[key] = replace(step, rule="broken")
                raise _BadLine(f"line {old.line} already gives a reason for {self.links[key].label}")
            link = self.links[key]
            # In `0 < x < 1` both bounds are the premise; in `a = b = c` the second link has to follow.
            is_bound = link.role == "condition"
            if (
                step.whole_display
                and not link.first_in_chain
                and not is_bound
                and (step.rule in ASSUMING or step.solves)
            ):
                self.claims.steps[key] = replace(step, rule="from", reason="", solves=())
            else:
                self.claims.steps[key] = step

    def clauses(self, step: Step, body: str) -> Step:
        parts = [part.strip() for part in re.split(r"(?<!\\)[;；]", body) if part.strip()]
        if not parts:
            raise _BadLine("it gives no reason")
        for at, part in enumerate(parts):
            word, rest = [*part.split(None, 1), ""][:2]
            word = word.rstrip(":,")
            if at == 0 and word in (*ASSUMING, "skip", "identity"):
                step = replace(step, rule=word, reason=rest)
            elif word == "where" and (
                step.rule not in ("given", "suppose", "skip") or re.search(r"[<>=\\]|\b(?:even|odd)$", rest)
            ):
                step = replace(step, where=(*step.where, rest.replace("$", "")))
            elif step.rule in ("given", "suppose", "skip"):
                step = replace(step, reason=f"{step.reason}; {part}")
            elif word == "from":
                step = replace(step, premises=(*step.premises, *self.references(rest)))
            elif word == "solves":
                step = replace(step, solves=(*step.solves, *self.references(rest)))
            elif word in ("series", "limit") and not step.approach:
                ends = re.split(r"->|→|\\to(?![a-z])|\\rightarrow", rest)
                if len(ends) != 2:
                    raise _BadLine(f"write `{word} x -> 0`, with one variable and its point")
                step = replace(step, approach=(word, ends[0].strip(), ends[1].strip()))
            else:
                raise _BadLine(
                    f"`{word}` is not a reason here; use given, define, identity, from, solves, series, limit, "
                    "where, suppose or skip"
                )
        return step


def _described(declaration: Declaration, body: str) -> Declaration:
    """Adds what follows the colon: a kind or a value, conditions, and a unit."""
    if match := re.search(r"\[([^\[\],]*)\]$", body):
        declaration, body = replace(declaration, unit=match[1].strip()), body[: match.start()]
    first, _, rest = (part.strip() for part in body.partition(","))
    words = first.split()
    if _VALUE.fullmatch(first) and declaration.sort == "symbol":
        kind = (
            "real"
            if not first.lower().partition("e")[0].strip("+-0.")
            else "negative"
            if first[0] == "-"
            else "positive"
        )
        declaration = replace(declaration, value=first, kind=kind)
    elif declaration.sort == "matrix":
        shape = re.fullmatch(r"([1-4])\s*[x×]\s*([1-4])(?:\s+(real|complex))?", first)
        if not shape:
            raise _BadLine("give the size of the matrix, from 1x1 to 4x4")
        declaration = replace(declaration, shape=(int(shape[1]), int(shape[2])), kind=shape[3] or "real")
    elif words and all(word in KINDS for word in words):
        declaration = replace(declaration, kind=" ".join(words))
    elif words or declaration.sort == "symbol":
        raise _BadLine(f"expected a kind ({', '.join(KINDS)}) or a value after the colon")
    conditions = []
    for condition in split_at(tokenize(rest.replace("!=", "\\ne ")), COMMA)[0] if rest else ():
        if "".join(condition) in KINDS:
            declaration = replace(declaration, kind=f"{declaration.kind} {''.join(condition)}")
        else:
            conditions.append(to_latex(condition))
    return replace(declaration, conditions=tuple(conditions))


def _named(declaration: Declaration, name: list[Token]) -> Declaration:
    arguments: list[list[Token]] = []
    if declaration.sort == "sequence":
        if "_" not in name[1:-1]:
            raise _BadLine("write a sequence with its index, as in S_n")
        at = name.index(Token("_"))
        name, index = name[:at], name[at + 1 :]
        arguments = split_at(index[1:-1] if index[0] == "{" else index, COMMA)[0]
    elif declaration.sort in ("function", "vector", "matrix") and name[-1] == ")" and "(" in name[1:]:
        at = len(name) - 1 - name[::-1].index(Token("("))
        name, arguments = name[:at], split_at(name[at + 1 : -1], COMMA)[0]
    elif declaration.sort == "function":
        raise _BadLine("write a function with its arguments, as in v(t)")
    elif declaration.sort == "constant" and name not in (["e"], ["i"], ["j"], ["\\pi"]):
        raise _BadLine("only e, i and j are constants; declare any other as a symbol with a value")
    if not all(arguments):
        raise _BadLine("an argument is missing")
    return replace(declaration, name=tuple(name), arguments=tuple(map(tuple, arguments)))
