"""A position in a list of tokens, and what a reading has noticed on its way."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from alethic_helpers.checks.claims import Declaration
from alethic_helpers.checks.nodes import Expr, Unsure
from alethic_helpers.checks.scope import Scope
from alethic_helpers.notation.spellings import LETTERS
from alethic_helpers.notation.tokens import Token, depth_change, to_latex

END = Token("")


@dataclass
class Notes:
    variables: set[Expr] = field(default_factory=set)  # of derivatives and limits
    dummies: set[Expr] = field(default_factory=set)  # of integrals and sums
    parameters: set[Expr] = field(default_factory=set)  # declared arguments of the functions that occur
    general: set[Expr] = field(default_factory=set)  # those that stand in their declared place
    moved: set[Expr] = field(default_factory=set)  # those that are replaced, or differentiated by
    differentiated: set[tuple[str, Expr]] = field(default_factory=set)  # a plain symbol's label, and by what
    indefinite: set[Expr] = field(default_factory=set)
    plain: set[str] = field(default_factory=set)  # the labels of the plain symbols that occur
    twins: set[tuple[str, str]] = field(default_factory=set)  # p or p_x, and a component of the vector p
    ambiguity: str = ""  # what could be read in a second way
    choices: dict[str, bool] = field(default_factory=dict)  # each such place, and whether that way is remote
    flat: str = ""  # a derivative or a limit of something that, as declared, does not vary
    doubt: str = ""  # why a failure would not show that the link is false


@dataclass
class Setting:
    """Everything but the tokens that a reading depends on."""

    scope: Scope
    display: int
    varying: Mapping[str, tuple[Expr, ...]] = field(default_factory=dict)  # symbols to read as functions
    turned: frozenset[str] = frozenset()  # the choices to read in their second way
    notes: Notes = field(default_factory=Notes)
    bound: dict[tuple[str, ...], Expr] = field(default_factory=dict)


class Cursor:
    def __init__(self, tokens: Sequence[Token], setting: Setting) -> None:
        self.tokens = list(tokens)
        self.at = 0
        self.in_operand = 0  # how many derivatives are waiting for what is being read
        self.setting = setting
        self.notes = setting.notes
        self.scope = setting.scope

    def peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.tokens[at] if 0 <= at < len(self.tokens) else END

    def take(self) -> Token:
        if self.at >= len(self.tokens):
            raise Unsure("the formula ends too early")
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, *tokens: str) -> bool:
        found = tuple(self.tokens[self.at : self.at + len(tokens)]) == tokens
        self.at += len(tokens) if found else 0
        return found

    def enclosed(self) -> list[Token]:
        """What stands inside the bracket at the cursor, which moves past it."""
        start, depth = self.at, 0
        while True:
            depth += depth_change(self.take())
            if depth == 0:
                break
        opener, closer = self.tokens[start], self.tokens[self.at - 1]
        pairs = {"(": ")", "[": "]", "{": "}", "\\{": "\\}", "\\lfloor": "\\rfloor", "\\lceil": "\\rceil"}
        if pairs.get(opener, opener.replace("begin", "end")) != closer:
            raise Unsure(f"{opener} is closed by {closer}")
        return self.tokens[start + 1 : self.at - 1]

    def argument(self) -> list[Token]:
        return self.enclosed() if self.peek() == "{" else [self.take()]

    def declared(self, ahead: int = 0) -> Declaration | None:
        return self.scope.find(self.tokens, self.at + ahead, self.setting.display)

    def name_length(self, ahead: int = 0) -> int:
        """How many tokens the name at the cursor has, declared or not; 0 if there is none."""
        probe = Cursor(self.tokens[self.at + ahead : self.at + ahead + 40], self.setting)
        if declaration := probe.declared():
            probe.at = len(declaration.name)
        elif is_letter(probe.peek()):
            probe.at = 1
        while probe.at and probe.peek() in ("_", "'"):
            if probe.take() == "_":
                probe.argument()
        return probe.at

    def is_symbol(self) -> bool:
        declaration = self.declared()
        return bool(declaration and not declaration.arguments)

    def scripts(self) -> tuple[list[Token], list[Token]]:
        lower = self.argument() if self.accept("_") else []
        return lower, self.argument() if self.accept("^") else []

    def at_bar(self) -> bool:
        """An evaluation bar, as in `F|_a^b`."""
        return self.peek() == "|" and self.peek(1) == "_"

    def is_second_reading(self, what: str, variant: str = "", *, is_remote: bool = False) -> bool:
        if not (is_remote and self.notes.ambiguity):
            self.notes.ambiguity = what
        choice = f"{what} {variant}"
        self.notes.choices[choice] = is_remote and self.notes.choices.get(choice, True)
        return choice in self.setting.turned

    def stuck(self) -> Unsure:
        if length := self.name_length():
            return Unsure(f"{to_latex(self.tokens[self.at : self.at + length])} is not declared")
        rest = to_latex(self.tokens[self.at : self.at + 6])
        return Unsure(f"cannot read on from `{rest}`" if rest else "the formula ends too early")


def is_letter(token: str) -> bool:
    return token in LETTERS or (len(token) == 1 and token.isalpha())
