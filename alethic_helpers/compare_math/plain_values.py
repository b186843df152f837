"""The values that a plain-text expression may have at one fixed point: one for each way to read it.

Plain text leaves much open (`1/2 mv^2`, `h/2pi`, `kB`), and an honest typesetter may settle it either way.
"""

from __future__ import annotations

import cmath
import math
import re
import zlib
from collections.abc import Callable

from alethic_helpers.notation.spellings import ALIASES, LETTERS

GREEK = {name[1:]: letter for letter, name in ALIASES.items() if name in LETTERS and len(letter) == 1}
GREEK |= {"epsilon": "ε", "eps": "ε", "phi": "φ", "vartheta": "θ", "ell": "l", "hbar": "ħ"}
FUNCTIONS: dict[str, Callable[[complex], complex]] = {
    name: getattr(cmath, name) for name in ("sqrt", "exp", "log", "sinh", "cosh", "tanh", "sin", "cos", "tan")
} | {"ln": cmath.log}
_NAME = re.compile("|".join(sorted([*GREEK, *FUNCTIONS], key=len, reverse=True)))
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|\.\d+")
_SUBSCRIPT = re.compile(r"_(?:\(([^()]*)\)|([^\W_]+))")
# Words that stand for a notation which is not read here.
_UNKNOWN = re.compile(
    r"[A-Za-z]{5}|dot|hat|bar|vec|sum|int|lim|abs|inf|del|arc|cot|sec|csc|det|mod|a(?:sin|cos|tan)"
)
_SIGNS = {"+": 1.0, "-": -1.0, "±": 0.37}
_MAX_LENGTH, _MAX_READINGS = 400, 128
JOINT = "`"  # parts two factors of converted LaTeX, where a space would let the formula end


def values(text: str, names: frozenset[str]) -> list[complex]:
    """Empty if it cannot be read. `names` are those that may have lost their underscore, such as `kB`."""
    rest = re.sub(r"_\w+|_\([^()]*\)|" + "|".join(sorted(GREEK, key=len, reverse=True)), " ", text)
    if len(text) > _MAX_LENGTH or text.count("(") > 40 or _UNKNOWN.search(re.sub("sqrt", " ", rest)):
        return []
    found: list[complex] = []
    waiting: list[list[bool]] = [[]]
    for _ in range(_MAX_READINGS):
        choices = waiting.pop()
        reader = _Reader(text, names, choices)
        try:
            value = reader.sum()
            found += [value] * (not reader.peek() and cmath.isfinite(value))
        except (ValueError, ArithmeticError, RecursionError):
            pass  # this reading is not one
        waiting += [
            [*choices, *[False] * (at - len(choices)), True] for at in range(len(choices), reader.asked)
        ]
        if not waiting:
            return found
    return []


def _symbol(name: str) -> complex:
    return math.e if name == "e" else 0.5 + zlib.crc32(name.encode()) / 2**32


class _Reader:
    def __init__(self, text: str, names: frozenset[str], choices: list[bool]) -> None:
        self.text, self.at, self.names = text, 0, names
        self.choices, self.asked = choices, 0

    def may(self) -> bool:
        """Both answers are tried, in turn."""
        self.asked += 1
        return self.asked <= len(self.choices) and self.choices[self.asked - 1]

    def peek(self) -> str:
        while self.text[self.at : self.at + 1] in (" ", JOINT):
            self.at += 1
        return self.text[self.at : self.at + 1]

    def take(self, sign: str) -> bool:
        found = self.peek() == sign
        self.at += found
        return found

    def has_factor(self) -> bool:
        return self.peek().isalnum() or self.peek() == "("

    def sign(self) -> float:
        return next((factor for sign, factor in _SIGNS.items() if self.take(sign)), 1.0)

    def sum(self) -> complex:
        value = self.sign() * self.product()
        while self.peek() in _SIGNS:
            value += self.sign() * self.product()
        return value

    def product(self) -> complex:
        value = self.power()
        while True:
            if self.take("/"):
                value /= self.run()
            elif self.take("*"):
                value *= self.sign() * self.power()
            elif self.has_factor():
                value *= self.power()
            else:
                return value

    def run(self) -> complex:
        """An operand with no brackets may take the factors that follow it."""
        is_closed = self.peek() == "("
        value = self.sign() * self.power()
        while not is_closed and self.has_factor() and self.may():
            value *= self.power()
        return value

    def power(self) -> complex:
        value = self.atom()
        return value ** self.exponent() if self.take("^") else value

    def exponent(self) -> complex:
        is_closed = self.peek() == "("
        value = self.sign() * self.power()
        while not is_closed and re.match(r"[^\W\d]|/", self.text[self.at : self.at + 1]) and self.may():
            value = value / self.power() if self.take("/") else value * self.power()  # e^-kt, x^1/2
        return value

    def atom(self) -> complex:
        if self.take("("):
            value = self.sum()
            if not self.take(")"):
                raise ValueError
            return value
        if number := _NUMBER.match(self.text, self.at):
            self.at = number.end()
            return float(number[0])
        name = self.name()
        if name not in FUNCTIONS:
            return self.subscripted(name)
        exponent = self.sign() * self.atom() if self.take("^") else 1
        if exponent == -1:
            raise ValueError  # an inverse function
        argument = self.atom() if self.peek() == "(" else self.run()
        return FUNCTIONS[name](argument) ** exponent

    def name(self) -> str:
        match = _NAME.match(self.text, self.at)
        if match and not (len(match[0]) == 2 and self.may()):  # `mu` may be m times u
            self.at = match.end()
            return GREEK.get(match[0], match[0])
        if not self.peek().isalpha():
            raise ValueError
        self.at += 1
        return self.text[self.at - 1]

    def subscripted(self, name: str) -> complex:
        if match := _SUBSCRIPT.match(self.text, self.at):
            script = (match[1] or match[2] or "").replace(JOINT, "").replace(" ", "")
            end = match.end()
            while match[2] and len(script) > 1 and self.may():  # k_BT
                script, end = script[:-1], end - 1
            self.at = end
            return _symbol(name + GREEK.get(script, script))
        run = re.match(r"\d+|[^\W\d_]{0,8}", self.text[self.at : self.at + 8])
        script = run[0] if run else ""
        if script.isdigit():  # v0, or x2 for a square
            self.at += len(script)
            return _symbol(name) ** int(script) if self.may() else _symbol(name + script)
        for size in range(len(script), 0, -1):
            if name + script[:size] in self.names and self.may():
                self.at += size
                return _symbol(name + script[:size])
        return _symbol(name)
