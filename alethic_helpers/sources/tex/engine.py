"""Gives each token its meaning, in turn. It holds the state that all commands share, and knows none of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from alethic_helpers.sources.tex.macros import Macro
from alethic_helpers.sources.tex.stream import Stream
from alethic_helpers.sources.tex.tokens import Inert, Place, Placed, is_command, joined, placed
from alethic_helpers.sources.tex.writer import Writer
from alethic_helpers.sources.trees import Tree
from alethic_helpers.textfiles import MAX_OUTPUT

MAX_STALL = 300_000  # tokens made by macros while no new token of a file is reached
UNSURE = "\\unsure"  # stands for a number that cannot be known

Mode = Literal["prose", "math", "text"]  # `text` is words inside a formula


@dataclass(frozen=True)
class Command:
    """One that is written in Python."""

    run: Callable[[Engine, str], object]
    kind: Literal["acts", "expands", "tests"] = "acts"  # the last is TeX's `\if…`


@dataclass(frozen=True)
class Plain:
    """Means a token that is passed on as it stands."""

    token: str


@dataclass(frozen=True)
class Register:
    counter: str


Meaning = Macro | Command | Plain | Register


class Commands(dict[str, Command]):
    """A module's commands, by name."""

    def add(
        self, names: str, kind: Literal["acts", "expands", "tests"] = "acts"
    ) -> Callable[[Callable[[Engine, str], object]], Callable[[Engine, str], object]]:
        def register(function: Callable[[Engine, str], object]) -> Callable[[Engine, str], object]:
            for name in names.split():
                own = name if name in "{}$~&" else f"\\{name}"
                # It gets its own name, also when it is called through a `\let`.
                self[own] = Command(lambda engine, _, own=own: function(engine, own), kind)  # type: ignore[misc]
            return function

        return register


@dataclass
class Group:
    kind: Literal["brace", "environment", "formula", "box"]
    name: str = ""
    on_end: Callable[[], object] | None = None
    saved: dict[str, Meaning | None] = field(default_factory=dict)


@dataclass
class Box:
    """Collects output that is needed in one piece."""

    mode: Mode
    tokens: list[str] = field(default_factory=list)


class Endless(Exception):
    """A macro keeps expanding. `name` is the one that did so most."""

    def __init__(self, name: str, place: Place) -> None:
        self.name, self.place = name, place


class TooLong(Exception):
    pass


class Finished(Exception):
    """The document has ended."""


class Engine:
    def __init__(self, tree: Tree, start: Place, unknown: Callable[[Engine, str], Meaning | None]) -> None:
        self.tree = tree
        self.stream = Stream()
        self.place = start
        self.writer = Writer()
        self.boxes: list[Box] = []
        self.last = ""  # the token that was written last

        self.meanings: dict[str, Meaning] = {}
        self.groups: list[Group] = []
        self.is_global = False  # the next assignment is
        self.defines_globally = False  # all are
        self.defined_at: dict[str, Place] = {}  # the author's macros
        self.locked: frozenset[str] = frozenset()  # no definition changes these
        self._unknown = unknown

        # For each open `\if`, whether it could be decided. Both branches of one that could not are read.
        self.conditions: list[bool] = []
        self.counters: dict[str, int | None] = {}  # None where the value is not certain
        self.resets: dict[str, list[str]] = {}
        self.numbers_are_sure = True
        self.labels: dict[str, str | Place] = {}  # an equation's number, or failing that its place

        self.in_preamble = False
        self.class_file: str | None = None  # the one whose \documentclass counts
        self.files: list[str] = []  # those that are open, the innermost last
        self.folders: list[str] = []  # where an `\input` is looked for
        self.texts: dict[str, str] = {}  # of all that were read
        self.loaded: set[str] = set()
        self.inputs = self.characters = 0
        self.only: str | None = None  # the one file whose text is wanted
        self.fence = ""  # the folder that the text's own inputs must lie in
        self.files_shown: list[str] = []  # those that gave the wanted text, or its macros
        self.unread: list[str] = []
        self.pictures: list[Place] = []

        self.allowance = 3 * MAX_STALL  # all the work that is left; it grows with each file
        self._stall = 0
        self._expanded: Counter[str] = Counter()

    @property
    def mode(self) -> Mode:
        return self.boxes[-1].mode if self.boxes else "prose"

    @property
    def is_shown(self) -> bool:
        return not self.in_preamble and (self.only is None or self.only in self.files)

    @property
    def is_unsure(self) -> bool:
        return not all(self.conditions)

    def meaning(self, token: str) -> Meaning | None:
        if isinstance(token, Inert):
            return None
        return self.meanings.get(token) or (self._unknown(self, token) if len(token) > 1 else None)

    def assign(self, name: str, meaning: Meaning | None) -> None:
        self.is_global |= self.defines_globally
        for group in self.groups if self.is_global else ():
            group.saved.pop(name, None)
        if self.groups and not self.is_global:
            self.groups[-1].saved.setdefault(name, self.meanings.get(name))
        self._set(name, meaning)
        self.is_global = False

    def _set(self, name: str, meaning: Meaning | None) -> None:
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning

    def close(self, group: Group) -> None:
        """With any that were left open inside it."""
        while any(group is other for other in reversed(self.groups)):
            top = self.groups[-1]
            if on_end := top.on_end:
                top.on_end = None
                on_end()
                continue
            for name, meaning in self.groups.pop().saved.items():
                self._set(name, meaning)

    def innermost(self, *kinds: str) -> Group | None:
        return next((group for group in reversed(self.groups) if group.kind in kinds), None)

    def write(self, token: str) -> None:
        if "@" in token and self.mode == "prose" and re.fullmatch(r"\\[A-Za-z@]+", token):
            return  # a class's inner workings are no part of the text
        self.last = token
        if self.boxes:
            self.boxes[-1].tokens.append(placed(token, self.place) if type(token) in (str, Inert) else token)
        elif self.is_shown:
            self.writer.write(token, self.place)
            if self.writer.size > MAX_OUTPUT:
                raise TooLong

    def run(self, stream: Stream) -> None:
        outer, self.stream = self.stream, stream
        lexer = stream.lexer
        try:
            while True:
                if lexer and not stream.pending and not self.boxes and (words := lexer.words()):
                    self.place = lexer.place
                    self.write(words)
                if not (token := stream.next()):
                    return
                self._arrive(token)
                meaning = self.meaning(token)
                if meaning is None:
                    self.write(token)
                else:
                    self._act(token, meaning)
        finally:
            self.stream = outer

    def boxed(self, tokens: Sequence[str], mode: Mode) -> list[str]:
        """What the tokens would write."""
        box, group, place = Box(mode), Group("box"), self.place
        self.boxes.append(box)
        self.groups.append(group)
        self.run(Stream(tokens))
        self.close(group)
        self.boxes.pop()
        self.place = max(place, self.place) if place.file == self.place.file else place
        return box.tokens

    def expand(self, token: str) -> bool:
        """One step, if it is a token that TeX replaces by others."""
        meaning = self.meaning(token)
        if isinstance(meaning, Macro) or (isinstance(meaning, Command) and meaning.kind != "acts"):
            self._act(token, meaning)
            return True
        return False

    def next_expanded(self) -> str:
        while (token := self.stream.next()) and self.expand(token):
            pass
        return token

    def expanded(self, tokens: Sequence[str]) -> list[str]:
        """As in `\\edef`. A macro that looks ahead for an option is left for later, as LaTeX protects it."""
        outer, self.stream = self.stream, Stream(tokens)
        result = []
        try:
            while token := self.stream.next():
                if token in ("\\noexpand", "\\protect"):
                    result.append(self.stream.next())
                elif token == "\\unexpanded":
                    result += self.stream.argument()
                elif _is_protected(self.meanings.get(token)) or not self.expand(token):
                    result.append(token)
        finally:
            self.stream = outer
        return result

    def name(self) -> str:
        """An argument that names a file, a counter or a label, with any macro in it expanded."""
        return joined(token for token in self.expanded(self.stream.argument()) if token not in "{}")

    def _arrive(self, token: str) -> None:
        if isinstance(token, Placed):
            self.place = token.place
            if token.is_new:
                token.is_new, self._stall = False, 0
                if self._expanded:
                    self._expanded.clear()

    def _act(self, token: str, meaning: Meaning) -> None:
        stream = self.stream
        if isinstance(meaning, Macro):
            self._expanded[token] += 1
            expansion = meaning.expansion(stream)
            stream.push([Inert(token)] if expansion is None else expansion)
        elif isinstance(meaning, Command):
            meaning.run(self, token)
        elif isinstance(meaning, Plain):
            self.write(meaning.token)
        else:
            stream.push(["\\@assign", token])
        work, stream.pushed = stream.pushed + 1, 0
        self._stall += work
        self.allowance -= work
        if self._stall > MAX_STALL + len(self.texts.get(self.place.file, "")):
            raise self.endless()
        if self.allowance < 0:
            raise TooLong

    def endless(self) -> Endless:
        own = [
            name for name, _ in self._expanded.most_common() if name in self.defined_at and is_command(name)
        ]
        return Endless(own[0] if own else "", self.place)


def _is_protected(meaning: Meaning | None) -> bool:
    return isinstance(meaning, Macro) and any(
        parameter.kind not in ("required", "until") for parameter in meaning.parameters
    )
