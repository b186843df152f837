"""A position in a list of tokens, what a reading depends on, and what it has noticed on its way."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from alethic_helpers.checker.claims.declarations import Declaration
from alethic_helpers.checker.kernel.terms import Term, variable
from alethic_helpers.checker.reasons import Reason, Unsure, reason
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.shapes import scalar
from alethic_helpers.notation.links import RawLink
from alethic_helpers.notation.spellings import LETTERS
from alethic_helpers.notation.tokens import Token, depth_change, to_latex

END = Token("")
ONE_TOKEN = Token("\\one")  # stands where an integral's differential stood
TIMES = ("\\cdot", "\\times", "*")
NOT_A_FACTOR = frozenset(("", "+", "-", "/", "\\div", "\\pm", "\\mp", *TIMES))
_PAIRS = {"(": ")", "[": "]", "{": "}", "\\{": "\\}", "\\lfloor": "\\rfloor", "\\lceil": "\\rceil"}

Varying = Mapping[str, tuple[str, ...]]  # plain symbols to read as functions, and of which variables
Notation = Callable[["Cursor"], Term | None]  # reads at the cursor; None if what stands there is not its own
Suffix = Callable[["Cursor", Term], Term | None]  # likewise, for what follows a value
Sides = tuple[list[Token], list[Token]]
Declarer = Callable[[Scope], None]  # reads its own lines of the claims
Expander = Callable[[Sides, str, "Setting"], list[Sides]]  # rewrites a link's sides, perhaps as several
Fact = Callable[[RawLink, "Cursor"], Term | None]  # reads a link whose sign is no equation or inequality
Absorber = Callable[[str, Scope, int], bool]  # whether a condition has been dealt with by the expander


@dataclass(frozen=True)
class Grammar:
    primaries: Mapping[
        str, tuple[Notation, ...]
    ]  # by first token; those under "" are tried last, on any token
    suffixes: tuple[Suffix, ...]
    declarers: tuple[Declarer, ...] = ()
    expanders: tuple[Expander, ...] = ()
    absorbers: tuple[Absorber, ...] = ()
    facts: tuple[Fact, ...] = ()


@dataclass
class Notes:
    variables: set[str] = field(default_factory=set)  # of derivatives
    dummies: set[str] = field(default_factory=set)  # of integrals, sums, limits and differentials
    general: set[str] = field(default_factory=set)  # declared arguments that stand in their own place
    parameters: set[str] = field(default_factory=set)  # declared arguments of the functions that occur
    differentiated: set[tuple[str, str]] = field(default_factory=set)  # a plain symbol's label, and by what
    indefinite: set[str] = field(default_factory=set)
    plain: set[str] = field(default_factory=set)  # the labels of the plain symbols that occur
    shows_arguments: bool = False  # some function is written with its arguments, as v(t) or a_n
    twins: set[tuple[str, str]] = field(default_factory=set)  # p or p_x, and a component of the vector p
    ambiguity: Reason | None = None  # what could be read in a second way
    choices: dict[tuple[Reason, str], bool] = field(
        default_factory=dict
    )  # each such place; is that way remote?
    flat: Reason | None = None  # a derivative or a limit of something that is not known to vary
    doubt: Reason | None = None  # why a failure would not show that the link is false
    unbalanced: Reason | None = None  # its terms have different free indices
    theorems: set[str] = field(default_factory=set)  # what the reading itself relies on


@dataclass
class Setting:
    """Everything but the tokens that a reading depends on."""

    scope: Scope
    grammar: Grammar
    display: int
    varying: Varying = field(default_factory=dict)
    turned: frozenset[tuple[Reason, str]] = frozenset()  # the choices to read in their second way
    notes: Notes = field(default_factory=Notes)
    bound: dict[tuple[str, ...], Term] = field(default_factory=dict)
    beside: tuple[str, ...] = ()  # the conditions written for the link
    held: tuple[Term, ...] = ()  # what a partial derivative holds fixed, inside `(...)_V`
    local: dict[str, Term] = field(default_factory=dict)  # the values of a theory's own tokens


class Cursor(ABC):
    """The grammar itself is in `Reader`; notation reaches it through the abstract methods."""

    def __init__(self, tokens: Sequence[Token], setting: Setting) -> None:
        self.tokens = list(tokens)
        self.at = 0
        self.in_operand = 0  # how many derivatives are waiting for what is being read
        self.setting = setting
        self.notes = setting.notes
        self.scope = setting.scope

    @abstractmethod
    def whole(self) -> Term: ...
    @abstractmethod
    def term(self, first: Term | None = None) -> Term: ...
    @abstractmethod
    def run(self, first: Term | None = None) -> Term: ...
    @abstractmethod
    def factor(self) -> Term: ...
    @abstractmethod
    def primary(self) -> Term: ...
    @abstractmethod
    def signed(self, read: Callable[[], Term]) -> Term: ...
    @abstractmethod
    def raised(self, base: Term, exponent: list[Token]) -> Term: ...

    def inner(self, tokens: Sequence[Token]) -> Cursor:
        return type(self)(tokens, self.setting)

    def ahead(self, skip: int = 0) -> Cursor:
        return self.inner(self.tokens[self.at + skip :])

    def read(self, tokens: Sequence[Token]) -> Term:
        return self.inner(tokens).whole()

    def read_name(self, name: Sequence[str]) -> Term:
        return self.read([*map(Token, name)])

    def number(self, tokens: Sequence[Token]) -> Term:
        return self.commuting(self.read(tokens))

    def commuting(self, value: Term) -> Term:
        if self.scope.has_operators(scalar(value)):
            raise Unsure("function_of_operator")
        return value

    def peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.tokens[at] if 0 <= at < len(self.tokens) else END

    def take(self) -> Token:
        if self.at >= len(self.tokens):
            raise Unsure("ends_early")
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
        if _PAIRS.get(opener, opener.replace("begin", "end")) != closer:
            raise Unsure("unmatched", opener=opener, closer=closer)
        return self.tokens[start + 1 : self.at - 1]

    def argument(self) -> list[Token]:
        return self.enclosed() if self.peek() == "{" else [self.take()]

    def scripts(self) -> tuple[list[Token], list[Token]]:
        lower = self.argument() if self.accept("_") else []
        return lower, self.argument() if self.accept("^") else []

    def declared(self, ahead: int = 0) -> Declaration | None:
        return self.scope.find(self.tokens, self.at + ahead, self.setting.display)

    def lookup(self, name: Sequence[str]) -> Declaration | None:
        declaration = self.scope.find(name, 0, self.setting.display)
        return declaration if declaration and declaration.name == tuple(name) else None

    def name_length(self, ahead: int = 0) -> int:
        """How many tokens the name at the cursor has, declared or not; 0 if there is none."""
        probe = self.inner(self.tokens[self.at + ahead : self.at + ahead + 40])
        if declaration := probe.declared():
            probe.at = len(declaration.name)
        elif is_letter(probe.peek()):
            probe.at = 1
        while probe.at and probe.peek() in ("_", "'"):
            if probe.take() == "_":
                probe.argument()
        return probe.at

    def is_one_name(self, tokens: Sequence[Token]) -> bool:
        return bool(tokens) and self.inner(tokens).name_length() == len(tokens)

    def at_bar(self) -> bool:
        """An evaluation bar, as in `F|_a^b`."""
        return self.peek() == "|" and self.peek(1) == "_"

    def starts_factor(self) -> bool:
        return self.peek() not in NOT_A_FACTOR and not self.at_bar()

    def is_second_reading(self, what: Reason, variant: str = "", *, is_remote: bool = False) -> bool:
        if not (is_remote and self.notes.ambiguity):
            self.notes.ambiguity = what
        choice = (what, variant)
        self.notes.choices[choice] = is_remote and self.notes.choices.get(choice, True)
        return choice in self.setting.turned

    def doubt(self, code: str, **facts: object) -> None:
        self.notes.doubt = reason(code, **facts)

    @contextmanager
    def binding(self, name: Sequence[Token], is_whole: bool) -> Iterator[Term]:
        """While it lasts, the name is a dummy variable: its label, `#`, and a number of its own."""
        declaration, outer = self.lookup(name), self.setting.bound
        label = (
            self.scope.label(declaration) if declaration and declaration.sort == "symbol" else to_latex(name)
        )
        self.notes.dummies.add(label)
        depth = 1 + max((int(dummy.name.rpartition("#")[2]) // 2 for dummy in outer.values()), default=0)
        dummy = variable(f"{label}#{2 * depth + is_whole}")
        if is_whole:
            self.scope.whole.add(dummy.name)
        self.setting.bound = outer | {tuple(name): dummy}
        try:
            yield dummy
        finally:
            self.setting.bound = outer

    def stuck(self) -> Unsure:
        if length := self.name_length():
            return Unsure("undeclared", name=to_latex(self.tokens[self.at : self.at + length]))
        rest = to_latex(self.tokens[self.at : self.at + 6])
        return Unsure("unreadable_token", token=rest) if rest else Unsure("ends_early")


def is_letter(token: str) -> bool:
    return token in LETTERS or (len(token) == 1 and token.isalpha())


def label_of(name: Term) -> str:
    """A dummy variable has the label of the name that it reuses."""
    return name.name.rpartition("#")[0] if name.name.rpartition("#")[2].isdigit() else name.name
