"""TeX's `\\if…` and LaTeX's tests.

Where the answer cannot be known, both branches are read: to hide a step by mistake is worse than to show a
dead one. What they define differently is then left unexpanded, and what they count is not certain.
"""

from __future__ import annotations

import operator

from alethic_helpers.sources.tex import standard
from alethic_helpers.sources.tex.counters import read_number
from alethic_helpers.sources.tex.engine import Command, Commands, Engine, Meaning, Plain
from alethic_helpers.sources.tex.macros import Macro
from alethic_helpers.sources.tex.stream import Stream
from alethic_helpers.sources.tex.tokens import Inert, is_command, joined

COMMANDS = Commands()
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


def meaning_of(engine: Engine, token: str) -> Meaning | None:
    """As `\\let` and `\\ifx` see it. None for a command that nobody is known to have defined."""
    if not isinstance(token, Inert) and token in engine.meanings:
        return engine.meanings[token]
    return Plain(str(token)) if token in standard.KNOWN or not is_command(token) else None


def is_defined(engine: Engine, name: str) -> bool:
    return meaning_of(engine, name) not in (None, engine.meanings["\\relax"])


def is_foreign_test(engine: Engine, token: str) -> bool:
    """A switch of a package that we do not have. With a brace after it, it is a macro such as `\\ifoot`."""
    return token.startswith("\\if") and token != "\\iff" and engine.stream.peek() not in ("{", "[", "}", "*")


def command_name(engine: Engine) -> str:
    """Up to `\\endcsname`."""
    return "\\" + "".join(iter(lambda: engine.next_expanded() or "\\endcsname", "\\endcsname"))


def branch(engine: Engine, answer: bool | None) -> None:
    if answer is None:
        engine.conditions.append(False)
        if engine.mode != "prose":  # so that the formula is not taken for one that was read
            engine.stream.push([Inert("\\undecided")])
    elif answer or _skip(engine, ("\\else", "\\fi")) != "\\fi":
        engine.conditions.append(True)


def _skip(engine: Engine, stops: tuple[str, ...]) -> str:
    """Passes over a branch, and says what ended it. One that never ends is not hidden."""
    skipped, depth = [""], 0
    while token := engine.stream.next():
        meaning = engine.meanings.get(token)
        if not depth and (stop := next((stop for stop in stops if meaning is COMMANDS[stop]), "")):
            return stop
        if meaning is COMMANDS["\\fi"]:
            depth -= 1
        elif isinstance(meaning, Command):
            depth += meaning.kind == "tests"
        elif meaning is None and skipped[-1] not in ("\\newif", "\\let", "\\def", "\\ifx"):
            depth += is_foreign_test(engine, token)
        skipped.append(token)
    engine.stream.push(skipped[1:])
    engine.conditions.append(False)
    return "\\fi"


@COMMANDS.add("else or", "expands")
def _else(engine: Engine, _: str) -> None:
    if engine.conditions and engine.conditions[-1]:
        engine.conditions.pop()
        _skip(engine, ("\\fi",))
    elif engine.conditions and engine.mode != "prose":
        engine.stream.push([Inert("\\undecided")])


@COMMANDS.add("fi", "expands")
def _fi(engine: Engine, _: str) -> None:
    del engine.conditions[-1:]


@COMMANDS.add("ifcase", "tests")
def _case(engine: Engine, _: str) -> None:
    case = read_number(engine)
    if case is None:
        return branch(engine, None)
    stop = "\\or"
    while case and stop == "\\or":
        stop, case = _skip(engine, ("\\or", "\\else", "\\fi")), case - 1
    return None if stop == "\\fi" else branch(engine, True)


@COMMANDS.add("iftrue iffalse ifmmode ifx if ifnum ifodd ifdefined ifcsname if@undecided", "tests")
def _test(engine: Engine, test: str) -> None:
    branch(engine, _answer(engine, test))


@COMMANDS.add("unless", "expands")
def _unless(engine: Engine, _: str) -> None:
    meaning = engine.meanings.get(engine.stream.next())
    answer = _answer(engine, next((name for name, known in COMMANDS.items() if known is meaning), ""))
    branch(engine, None if answer is None else not answer)


def _answer(engine: Engine, test: str) -> bool | None:
    stream = engine.stream
    match test:
        case "\\iftrue" | "\\iffalse":
            return test == "\\iftrue"
        case "\\ifmmode":
            return engine.mode == "math"
        case "\\ifx":
            return meaning_of(engine, stream.next()) == meaning_of(engine, stream.next())
        case "\\if":
            first, second = engine.next_expanded(), engine.next_expanded()
            return first == second or (is_command(first) and is_command(second))
        case "\\ifdefined":
            return meaning_of(engine, stream.next()) is not None
        case "\\ifcsname":
            return meaning_of(engine, command_name(engine)) is not None
        case "\\ifodd":
            value = read_number(engine)
            return None if value is None else value % 2 == 1
        case "\\ifnum":
            return _comparison(engine)
    return None


def _comparison(engine: Engine) -> bool | None:
    left = read_number(engine)
    if engine.stream.peek() not in _COMPARISONS:
        return None
    compare, right = _COMPARISONS[engine.stream.next_filled()], read_number(engine)
    return None if left is None or right is None else compare(left, right)


def choose(engine: Engine, answer: bool | None) -> None:
    """LaTeX's way: the two branches follow as arguments."""
    yes, no = engine.stream.argument(), engine.stream.argument()
    both = ["\\if@undecided", *yes, "\\else", *no, "\\fi"]
    engine.stream.push(both if answer is None else yes if answer else no)


@COMMANDS.add("@ifundefined", "expands")
def _if_undefined(engine: Engine, _: str) -> None:
    choose(engine, not is_defined(engine, "\\" + engine.name()))


@COMMANDS.add("@ifnextchar")
def _if_next(engine: Engine, _: str) -> None:
    stream = engine.stream
    wanted, yes, no = stream.argument(), stream.argument(), stream.argument()
    following = stream.next_filled()
    stream.back(following)
    is_next = bool(wanted) and (meaning_of(engine, following) or following) == (
        meaning_of(engine, wanted[0]) or wanted[0]
    )
    stream.push(yes if is_next else no)


@COMMANDS.add("ifstrequal", "expands")
def _if_equal(engine: Engine, _: str) -> None:
    choose(engine, engine.stream.name() == engine.stream.name())


@COMMANDS.add("ifthenelse")
def _if_then_else(engine: Engine, _: str) -> None:
    outer, engine.stream = engine.stream, Stream(engine.stream.argument())
    answer = _either(engine)
    answer = None if engine.stream.peek() else answer
    engine.stream = outer
    choose(engine, answer)


def _either(engine: Engine) -> bool | None:
    answer = _simple(engine)
    while (word := engine.stream.peek().lower()) in ("\\and", "\\or"):
        engine.stream.next_filled()
        other = _simple(engine)
        if answer is None or other is None:
            return None
        answer = (answer and other) if word == "\\and" else (answer or other)
    return answer


def _simple(engine: Engine) -> bool | None:
    stream = engine.stream
    token = stream.next_filled()
    match token:
        case "\\not" | "\\NOT":
            answer = _simple(engine)
            return None if answer is None else not answer
        case "\\(":
            answer = _either(engine)
            return answer if stream.take("\\)") else None
        case "\\equal":
            return engine.name() == engine.name()
        case "\\isempty":
            return not stream.name()
        case "\\isundefined":
            return not is_defined(engine, stream.name())
        case "\\boolean":
            switch = engine.meanings.get("\\if" + engine.name())
            return next((yes for yes in (True, False) if switch is COMMANDS[f"\\if{yes}".lower()]), None)
    stream.back(token)
    return _comparison(engine)


@COMMANDS.add("newif")
def _new_if(engine: Engine, _: str) -> None:
    name = joined(engine.stream.argument())
    engine.meanings[name] = COMMANDS["\\iffalse"]
    for value in ("true", "false"):
        engine.meanings[f"\\{name[3:]}{value}"] = Macro(("\\let", name, f"\\if{value}"))
