"""All the ways to define a macro or an environment."""

from __future__ import annotations

import re
from collections.abc import Sequence

from alethic_helpers.sources.tex import conditionals, standard
from alethic_helpers.sources.tex.conditionals import command_name, is_defined, meaning_of
from alethic_helpers.sources.tex.engine import Command, Commands, Engine, Meaning, Plain
from alethic_helpers.sources.tex.macros import NO_VALUE, REQUIRED, Macro, Parameter
from alethic_helpers.sources.tex.stream import Stream
from alethic_helpers.sources.tex.tokens import Inert, is_command, joined

COMMANDS = Commands()


def define(engine: Engine, name: str, meaning: Meaning | None) -> None:
    in_package = engine.place.file.endswith((".sty", ".cls", ".clo"))
    if (
        not is_command(name)
        or name in engine.locked
        or standard.is_only_typesetting(engine, name, meaning, in_package=in_package)
    ):
        engine.is_global = False
        return
    if engine.is_unsure and engine.meanings.get(name, meaning) != meaning:
        is_switch = isinstance(meaning, Command) and meaning.kind == "tests"
        meaning = conditionals.COMMANDS["\\if@undecided"] if is_switch else Plain(name)
    if engine.place.file in engine.texts:
        engine.defined_at[str(name)] = engine.place
    engine.assign(str(name), meaning)


def _name(engine: Engine) -> str:
    return joined(engine.stream.argument())


@COMMANDS.add("@lock")
def _lock(engine: Engine, _: str) -> None:
    engine.locked |= {f"\\{name}" for name in _name(engine).split()}


@COMMANDS.add("global")
def _global(engine: Engine, _: str) -> None:
    following = engine.stream.peek()
    engine.is_global = following in engine.meanings


@COMMANDS.add("def gdef edef xdef")
def _def(engine: Engine, command: str) -> None:
    stream = engine.stream
    name = stream.next_filled()
    pieces: list[list[str]] = [[]]  # what comes before the first parameter, and after each
    while (token := stream.next()) not in ("{", "}", ""):
        if token == "#" and stream.peek() != "{":
            stream.next()
            pieces.append([])
        elif token != "#":
            pieces[-1].append(str(token))
    if token != "{":
        return stream.back(token)
    body, is_global = stream.group(token), engine.is_global or command in ("\\gdef", "\\xdef")
    body = engine.expanded(body) if command in ("\\edef", "\\xdef") else body
    parameters = [Parameter("until", tuple(marks)) if marks else REQUIRED for marks in pieces[1:]]
    engine.is_global = is_global
    return define(engine, name, Macro.of(body, parameters, pieces[0]))


@COMMANDS.add("let")
def _let(engine: Engine, _: str) -> None:
    stream = engine.stream
    name = stream.next_filled()
    other = stream.next_filled()
    _copy(engine, name, stream.next_filled() if other == "=" else other)


@COMMANDS.add("futurelet")
def _future_let(engine: Engine, _: str) -> None:
    name, first, second = (engine.stream.next() for _ in range(3))
    _copy(engine, name, second)
    engine.stream.push([token for token in (first, second) if token])


def _copy(engine: Engine, name: str, other: str) -> None:
    # An unknown command is most likely a package's, and is passed on under that name.
    is_nothing = "undefined" in other.lower()
    define(engine, name, meaning_of(engine, other) or (None if is_nothing else Plain(str(other))))


def _latex_parameters(stream: Stream) -> list[Parameter]:
    count, default = joined(stream.optional() or ()), stream.optional()
    parameters = [REQUIRED] * (int(count) if count in tuple("123456789") else 0)
    if default is not None and parameters:
        parameters[0] = Parameter("optional", ("[", "]"), tuple(map(str, default)))
    return parameters


def _document_parameters(specification: Sequence[str], environment: str = "") -> list[Parameter] | None:
    """The argument letters of `\\NewDocumentCommand`. None if one of them is beyond us."""
    stream, parameters = Stream([str(token) for token in specification]), []
    while letter := stream.next_filled():
        brackets = {"o": ("[", "]"), "g": ("{", "}")}.get(letter.lower())
        if letter in "dDrR":
            brackets = (joined(stream.argument()), joined(stream.argument()))
        if brackets:
            default = stream.argument() if letter.isupper() else [NO_VALUE]
            parameters.append(Parameter("optional", brackets, tuple(default)))
        elif letter == "m":
            parameters.append(REQUIRED)
        elif letter in "st":
            parameters.append(Parameter("flag", ("*" if letter == "s" else joined(stream.argument()),)))
        elif letter == "e":
            parameters += [Parameter("after", (mark,)) for mark in stream.argument() if mark != " "]
        elif letter == "b" and environment:
            parameters.append(Parameter("body", (environment,)))
        elif letter not in "+!":
            return None
    return parameters


@COMMANDS.add("newcommand providecommand")
def _new_command(engine: Engine, command: str) -> None:
    engine.stream.take("*")
    name, parameters = _name(engine), _latex_parameters(engine.stream)
    macro = Macro.of(engine.stream.argument(), parameters)
    if command != "\\providecommand" or not is_defined(engine, name):
        define(engine, name, macro)


@COMMANDS.add("NewDocumentCommand ProvideDocumentCommand")
def _new_document_command(engine: Engine, command: str) -> None:
    name, parameters = _name(engine), _document_parameters(engine.stream.argument())
    body = engine.stream.argument()
    if command != "\\ProvideDocumentCommand" or not is_defined(engine, name):
        define(engine, name, Plain(name) if parameters is None else Macro.of(body, parameters))


@COMMANDS.add("newenvironment")
def _new_environment(engine: Engine, _: str) -> None:
    stream = engine.stream
    stream.take("*")
    name, parameters = engine.name(), _latex_parameters(stream)
    define(engine, f"\\{name}", Macro.of(stream.argument(), parameters))
    define(engine, f"\\end{name}", Macro.of(stream.argument()))


@COMMANDS.add("NewDocumentEnvironment")
def _new_document_environment(engine: Engine, _: str) -> None:
    stream, name = engine.stream, engine.name()
    parameters = _document_parameters(stream.argument(), name)
    opening, closing = stream.argument(), stream.argument()
    if parameters is not None:  # its end sees the arguments too, so its start defines it
        body = ["\\def", f"\\end{name}", "{", *closing, "}", *opening]
        define(engine, f"\\{name}", Macro.of(body, parameters))
        define(engine, f"\\end{name}", Macro())


@COMMANDS.add("NewEnviron RenewEnviron")
def _new_environ(engine: Engine, _: str) -> None:
    name, parameters = engine.name(), _latex_parameters(engine.stream)
    macro = Macro.of(engine.stream.argument(), parameters)
    body = tuple(len(parameters) if part == "\\BODY" else part for part in macro.body)
    define(engine, f"\\{name}", Macro(body, (*parameters, Parameter("body", (name,)))))
    define(engine, f"\\end{name}", Macro.of(engine.stream.optional() or ()))


@COMMANDS.add("appto preto")
def _extend(engine: Engine, command: str) -> None:
    name, more = _name(engine), tuple(map(str, engine.stream.argument()))
    old = engine.meanings.get(name) or (None if name in standard.KNOWN else Macro())
    if isinstance(old, Macro):
        engine.is_global = True
        body = old.body + more if command == "\\appto" else more + old.body
        define(engine, name, Macro(body, old.parameters, old.prefix))


@COMMANDS.add("expandafter", "expands")
def _expand_after(engine: Engine, _: str) -> None:
    first, second = engine.stream.next(), engine.stream.next()
    if not engine.expand(second):
        engine.stream.back(second)
    engine.stream.back(first)


@COMMANDS.add("csname", "expands")
def _command_name(engine: Engine, _: str) -> None:
    name = command_name(engine)
    if meaning_of(engine, name) is None and engine.stream.peek() == "\\relax":  # the old test for undefined
        name = "\\relax"
    engine.stream.push([name])


@COMMANDS.add("string", "expands")
def _string(engine: Engine, _: str) -> None:
    engine.stream.push([Inert(character) for character in engine.stream.next()])


@COMMANDS.add("detokenize", "expands")
def _detokenize(engine: Engine, _: str) -> None:
    engine.stream.push([Inert(character) for character in _name(engine)])


@COMMANDS.add("@for")
def _for(engine: Engine, _: str) -> None:
    name = _name(engine)
    items = joined(engine.expanded((engine.stream.until(["\\do"]) or [])[2:]))
    body = engine.stream.argument()
    for item in reversed(re.split(r" ?, ?", items) if items else []):
        engine.stream.push(["\\def", name, "{", *item, "}", *body])


@COMMANDS.add("makeatletter makeatother")
def _at(engine: Engine, command: str) -> None:
    if engine.stream.lexer:
        engine.stream.lexer.at_is_letter = command == "\\makeatletter"


@COMMANDS.add("catcode")
def _category(engine: Engine, _: str) -> None:
    """Only that of `@` is followed."""
    stream = engine.stream
    if stream.take("`"):
        character = stream.next()[-1:]
        stream.take("=")
        code = ""
        while len(code) < 2 and stream.peek().isdigit():
            code += stream.next_filled()
        if character == "@":
            _at(engine, "\\makeatletter" if code == "11" else "")


@COMMANDS.add("ExplSyntaxOn ProvidesExplPackage ProvidesExplClass")
def _expl(engine: Engine, command: str) -> None:
    """What is defined in expl3 stays unexpanded."""
    lexer = engine.stream.lexer
    if lexer and lexer.raw_until("\\ExplSyntaxOff") is None and command != "\\ExplSyntaxOn":
        lexer.position = len(lexer.text)
