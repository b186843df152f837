"""Groups, environments, sections, verbatim text and pictures."""

from __future__ import annotations

import re
from collections.abc import Sequence

from alethic_helpers.sources.tex import conditionals, counters, formulas
from alethic_helpers.sources.tex.engine import Command, Commands, Engine, Finished, Group, Meaning, Plain
from alethic_helpers.sources.tex.macros import Macro
from alethic_helpers.sources.tex.standard import DISPLAYS
from alethic_helpers.sources.tex.tokens import Inert, Place, is_command, joined
from alethic_helpers.sources.tex.writer import Code

COMMANDS = Commands()
_LEVELS = {"\\chapter": 0, "\\section": 1, "\\subsection": 2, "\\subsubsection": 3}
_CHANGES_NUMBERS = re.compile(
    r"\\(?:(?:re)?newcommand\W*|g?def\\)theequation|(?:counter|within|reset)\{equation"
)


def unknown(engine: Engine, token: str) -> Meaning | None:
    """The meaning of a command that has none here."""
    if conditionals.is_foreign_test(engine, token):
        return conditionals.COMMANDS["\\if@undecided"]
    return COMMANDS["\\@setting"] if engine.in_preamble and not engine.boxes and is_command(token) else None


@COMMANDS.add("@setting")
def _setting(engine: Engine, _: str) -> None:
    """In the preamble, an unknown command's arguments are for later, if for ever."""
    while (argument := engine.stream.optional("{", "}")) is not None or engine.stream.optional() is not None:
        engine.numbers_are_sure &= not _CHANGES_NUMBERS.search(joined(argument or ()))


@COMMANDS.add("{ begingroup")
def _open_group(engine: Engine, command: str) -> None:
    # In prose a brace matters only as the argument of a command that is passed on.
    is_kept = engine.mode == "math" or engine.last in ("}", "]", "*") or engine.last.startswith("\\")
    is_kept = is_kept and command == "{"
    engine.groups.append(Group("brace", on_end=(lambda: engine.write("}")) if is_kept else None))
    if is_kept:
        engine.write("{")


@COMMANDS.add("} endgroup")
def _close_group(engine: Engine, _: str) -> None:
    if engine.groups and engine.groups[-1].kind == "brace":
        engine.close(engine.groups[-1])
    elif engine.mode == "math":
        engine.write("}")


@COMMANDS.add("~")
def _tie(engine: Engine, _: str) -> None:
    engine.write("~" if engine.mode == "math" else " ")


@COMMANDS.add("relax")
def _relax(engine: Engine, _: str) -> None:
    pass


@COMMANDS.add("begin")
def _begin(engine: Engine, _: str) -> None:
    name = engine.name()
    if name == "document":
        return _begin_document(engine)
    group = Group("environment", name)
    engine.groups.append(group)
    hook = [f"\\@hook@{name}"] * (f"\\@hook@{name}" in engine.meanings)
    meaning = engine.meanings.get(f"\\{name}")
    # A formula's own environments keep their names, though a macro may have taken one for itself.
    is_own = engine.mode != "math" or f"\\end{name}" in engine.meanings
    if isinstance(meaning, Macro | Command) and is_own:
        return engine.stream.push([*hook, f"\\{name}"])
    shown = meaning.token[1:] if isinstance(meaning, Plain) else name
    if shown in ("aligned", "alignedat", "gathered", "array"):
        position = engine.stream.optional()
        if position is not None and joined(position) not in ("t", "b", "c"):
            engine.stream.push(["[", *position, "]"])
    engine.write(f"\\begin{{{shown}}}")
    group.on_end = lambda: engine.write(f"\\end{{{shown}}}")
    return engine.stream.push(hook)


def _begin_document(engine: Engine) -> None:
    if engine.innermost("box") or not engine.in_preamble:
        return
    engine.groups.clear()
    engine.boxes.clear()
    engine.conditions.clear()
    engine.stream.push(["\\@hook@document", "\\@body"])


@COMMANDS.add("@body")
def _body(engine: Engine, _: str) -> None:
    engine.in_preamble, engine.last = False, ""


@COMMANDS.add("end")
def _end(engine: Engine, _: str) -> None:
    name = engine.name()
    if name == "document" and not engine.is_unsure and not engine.in_preamble:
        formulas.abandon(engine)
        raise Finished
    closing = [f"\\end{name}"] * isinstance(engine.meanings.get(f"\\end{name}"), Macro | Command)
    engine.stream.push([*closing, "\\@leave", "{", *map(Inert, name), "}"])


@COMMANDS.add("@leave")
def _leave(engine: Engine, _: str) -> None:
    name = engine.stream.name()
    for group in reversed(engine.groups):
        if group.kind == "environment" and group.name == name:
            return engine.close(group)
        if group.kind == "box":
            break
    return None


@COMMANDS.add("chapter section subsection subsubsection")
def _heading(engine: Engine, command: str) -> None:
    if engine.in_preamble:
        return
    formulas.abandon(engine)
    stream, level, place = engine.stream, _LEVELS[command], engine.place
    depth = engine.counters["secnumdepth"]
    is_numbered = not stream.take("*") and (depth is None or level <= depth)
    if not level and engine.meanings["\\if@mainmatter"] is conditionals.COMMANDS["\\iffalse"]:
        is_numbered = False
    number = None
    if is_numbered:
        counters.step(engine, command[1:])
        number = counters.printed(engine, command[1:])
    while stream.optional() is not None:
        pass
    title = joined(engine.boxed(stream.argument(), "prose"))
    if engine.is_shown and not engine.boxes:
        heading = " ".join(filter(None, ["#" * (level + 1), number, title]))
        engine.writer.own_line(heading, place, fills_it=stream.peek() != "\\label")
        engine.write(" ")


@COMMANDS.add("item")
def _item(engine: Engine, _: str) -> None:
    place, label = engine.place, engine.stream.optional()
    if engine.is_shown and not engine.boxes:
        engine.writer.own_line("-", place, fills_it=False)
    engine.stream.push([" ", *(label or ()), " "])


@COMMANDS.add("verbatim verbatim* comment")
def _verbatim(engine: Engine, command: str) -> None:
    stream, group = engine.stream, engine.innermost("environment")
    if group is None:
        return
    start = stream.lexer.place if stream.lexer else engine.place
    raw = stream.lexer.raw_until(f"\\end{{{group.name}}}") if stream.lexer and not stream.pending else None
    if raw is None:  # it came in a macro's argument, or as the start of another environment
        raw = joined(stream.environment_body(group.name) or ()) if engine.groups[-1] is group else ""
    for offset, line in enumerate(raw.split("\n") if command != "\\comment" else ()):
        engine.place = Place(start.file, start.line + offset)
        _write_code(engine, line)


@COMMANDS.add("verb lstinline")
def _short_verbatim(engine: Engine, command: str) -> None:
    lexer = engine.stream.lexer
    if lexer is None or engine.stream.pending:
        if not engine.in_preamble:  # in a macro's argument it is already cut into tokens
            mark = engine.stream.next()
            _write_code(
                engine,
                joined(engine.stream.until(["}" if mark == "{" else mark], within_paragraph=True) or ()),
            )
        return
    options = r"\*?" if command == "\\verb" else r"(?:\[[^\]\n]*\])?"
    match = re.compile(options + r"(?:\{([^}\n]*)\}|([^\n}])(.*?)\2)").match(lexer.text, lexer.position)
    if match:
        lexer.position, lexer.ignores_line_end = match.end(), False
        _write_code(engine, match[1] or match[3] or "")


@COMMANDS.add("url nolinkurl")
def _address(engine: Engine, _: str) -> None:
    _write_code(engine, "".join(engine.stream.argument()))


def _write_code(engine: Engine, text: str) -> None:
    if text.strip():
        engine.write(re.sub(r"[^\w ./:=-]", " ", text) if engine.boxes else Code(text))


@COMMANDS.add("@picture @pictureenvironment")
def _picture(engine: Engine, command: str) -> None:
    place, group = engine.place, engine.innermost("environment")
    if command == "\\@pictureenvironment" and group:
        body = engine.stream.environment_body(group.name) or []
        if _holds_display(engine, body, 3):  # as when it draws a frame around an equation
            engine.stream.push(body)
    if engine.is_shown:
        engine.pictures.append(place)
    engine.write("\\picture" if engine.mode != "prose" else "[a picture, not read]")


def _holds_display(engine: Engine, tokens: Sequence[str | int], depth: int) -> bool:
    names = {f"\\{name}" for name in re.findall(r"\\begin\{(\w+)", "".join(map(str, tokens)))}
    names |= {token for token in tokens if isinstance(token, str)}
    macros = [engine.meanings.get(name) for name in names & engine.defined_at.keys()] if depth else []
    return bool(names & DISPLAYS) or any(
        isinstance(macro, Macro) and _holds_display(engine, macro.body, depth - 1) for macro in macros
    )
