"""Whole numbers: how TeX reads them, and LaTeX's counters. None is a number that cannot be known."""

from __future__ import annotations

import re
from string import ascii_lowercase, digits

from alethic_helpers.sources.tex.engine import UNSURE, Commands, Engine, Register
from alethic_helpers.sources.tex.macros import Macro
from alethic_helpers.sources.tex.stream import Stream
from alethic_helpers.sources.tex.tokens import is_command, joined

COMMANDS = Commands()
_ROMAN = {
    **{"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50},
    **{"xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1},
}


def read_number(engine: Engine) -> int | None:
    sign = 1
    while (token := engine.next_expanded()) in ("+", "-", " "):
        sign = -sign if token == "-" else sign
    meaning = engine.meaning(token)
    if isinstance(meaning, Register):
        value = engine.counters.get(meaning.counter)
        return None if value is None else sign * value
    if token == "`":
        return sign * ord(engine.stream.next()[-1:] or " ")
    if token == "\\numexpr":
        value = _sum(engine)
        return None if value is None else sign * value
    written = ""
    while token and token in digits:
        written += token
        token = engine.next_expanded()
    if token != " " and (written or not is_command(token)):
        engine.stream.back(token)
    return sign * int(written) if 0 < len(written) < 11 else None


def _sum(engine: Engine) -> int | None:
    total = read_number(engine)
    while engine.stream.peek() in ("+", "-"):
        term = read_number(engine)
        total = None if total is None or term is None else total + term
    is_whole = engine.stream.peek() not in ("*", "/", "(")
    engine.stream.take("\\relax")
    return total if is_whole else None


def number_in(engine: Engine, tokens: list[str]) -> int | None:
    """A whole argument. It may be a sum, as with the `calc` package."""
    outer, engine.stream = engine.stream, Stream(tokens)
    value = _sum(engine)
    engine.stream = outer
    return value


def set_counter(engine: Engine, name: str, value: int | None) -> None:
    engine.counters[name] = None if engine.is_unsure else value


def add(engine: Engine, name: str, amount: int | None) -> None:
    value = engine.counters.get(name)
    set_counter(engine, name, None if value is None or amount is None else value + amount)


def step(engine: Engine, name: str) -> None:
    add(engine, name, 1)
    waiting, seen = [name], {name}
    while waiting:
        for inner in set(engine.resets.get(waiting.pop(), ())) - seen:
            set_counter(engine, inner, 0)
            waiting.append(inner)
            seen.add(inner)


def printed(engine: Engine, name: str) -> str | None:
    """What `\\the…` gives, if that is certain."""
    text = joined(token for token in engine.boxed([f"\\the{name}"], "text") if token not in "{}")
    is_sure = engine.numbers_are_sure and text and not re.search(r"\\(?!prime|ast|dagger|star)", text)
    return text if is_sure else None


@COMMANDS.add("newcounter")
def _new_counter(engine: Engine, _: str) -> None:
    name, outer = engine.name(), engine.stream.optional()
    engine.counters[name] = 0
    engine.meanings[f"\\c@{name}"] = Register(name)
    engine.meanings[f"\\the{name}"] = Macro(("\\@arabic", f"\\c@{name}"))
    if outer:
        engine.resets.setdefault(joined(outer), []).append(name)


@COMMANDS.add("newcount")
def _new_count(engine: Engine, _: str) -> None:
    name = engine.stream.name()
    engine.counters[name], engine.meanings[name] = 0, Register(name)


@COMMANDS.add("setcounter addtocounter")
def _set(engine: Engine, command: str) -> None:
    name = engine.name()
    value = number_in(engine, engine.stream.argument())
    (set_counter if command == "\\setcounter" else add)(engine, name, value)


@COMMANDS.add("stepcounter refstepcounter")
def _step(engine: Engine, _: str) -> None:
    step(engine, engine.name())


@COMMANDS.add("@assign advance multiply divide")
def _assign(engine: Engine, command: str) -> None:
    register = engine.meaning(engine.next_expanded())
    engine.is_global = False
    if not isinstance(register, Register):
        return
    if engine.stream.take("=") or (engine.stream.take("b") and engine.stream.take("y")):
        pass
    value = read_number(engine)
    if command == "\\advance":
        add(engine, register.counter, value)
    elif command != "\\@assign" or value is not None:  # with no number, it was only mentioned
        set_counter(engine, register.counter, value if command == "\\@assign" else None)


@COMMANDS.add("@addtoreset @removefromreset")
def _reset_with(engine: Engine, command: str) -> None:
    name, inner = engine.name(), engine.resets.setdefault(engine.name(), [])
    inner[:] = [other for other in inner if other != name] + [name] * (command == "\\@addtoreset")
    engine.numbers_are_sure &= not (engine.is_unsure and name == "equation")


@COMMANDS.add("@unsurenumbers")
def _unsure(engine: Engine, _: str) -> None:
    engine.numbers_are_sure = False


@COMMANDS.add("the number", "expands")
def _the(engine: Engine, _: str) -> None:
    value = read_number(engine)
    engine.stream.push([UNSURE] if value is None else str(value))


@COMMANDS.add("@arabic @alph @Alph @roman @Roman romannumeral", "expands")
def _styled(engine: Engine, style: str) -> None:
    is_bare = style == "\\romannumeral"
    value = read_number(engine) if is_bare else number_in(engine, engine.stream.argument())
    if value is None or value > (26 if style.lower() == "\\@alph" else 99_999):
        return engine.stream.push([UNSURE])
    if style == "\\@arabic":
        return engine.stream.push(str(value))
    if style.lower() == "\\@alph":
        text = ascii_lowercase[value - 1] if value > 0 else ""
    else:
        text = ""
        for letters, worth in _ROMAN.items():
            count, value = divmod(max(value, 0), worth)
            text += letters * count
    return engine.stream.push(text.upper() if style[2].isupper() else text)
