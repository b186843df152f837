"""Inline formulas and displays: where they start and end, their rows, and the number of each row."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from alethic_helpers.sources.tex import counters, tidy
from alethic_helpers.sources.tex.engine import UNSURE, Box, Commands, Engine, Group
from alethic_helpers.sources.tex.macros import Macro
from alethic_helpers.sources.tex.standard import ENVIRONMENTS
from alethic_helpers.sources.tex.tidy import ROW_END
from alethic_helpers.sources.tex.tokens import Place, Placed, gap, joined

COMMANDS = Commands()
REFERENCE = "\0"  # around a label, until all the numbers are known
_ONE_NUMBER = ("equation", "multline")


class Inline(str):
    """A finished inline formula, with its delimiters."""

    tokens: list[str]


@dataclass
class Formula(Box):
    environment: str = ""  # `$`, `$$`, or the name of one without its star
    place: Place = field(default_factory=lambda: Place("", 0))
    group: Group = field(default_factory=lambda: Group("formula"))
    is_numbered: bool = False
    notes: list[str] = field(default_factory=list)  # words that are shown after it
    row: int = 1
    # Of the row being read:
    row_start: int = 0
    tag: str | None = None
    has_number: bool = True
    labels: list[str] = field(default_factory=list)


def current(engine: Engine) -> Formula | None:
    box = engine.boxes[-1] if engine.boxes else None
    return box if isinstance(box, Formula) else None


def _display(engine: Engine) -> Formula | None:
    return next(
        (box for box in reversed(engine.boxes) if isinstance(box, Formula) and box.environment != "$"), None
    )


def _open(engine: Engine, environment: str, *, is_numbered: bool = False) -> None:
    if environment != "$":
        abandon(engine)
        outer = _display(engine)
        if outer and outer.environment == "equation" and outer.is_numbered:
            # amsmath has counted the outer one already, and now forgets to take that back for a tag.
            counters.step(engine, "equation")
            outer.is_numbered, outer.tag = False, outer.tag or counters.printed(engine, "equation")
    formula = Formula("math", environment=environment, place=engine.place, is_numbered=is_numbered)
    formula.group.on_end = lambda: _finish(engine, formula)
    engine.boxes.append(formula)
    engine.groups.append(formula.group)


def _close(engine: Engine) -> None:
    if formula := current(engine):
        engine.close(formula.group)


def abandon(engine: Engine) -> None:
    """For where no formula can still be open, so that one missing delimiter does not cost the rest."""
    if formula := current(engine):
        if engine.is_shown:
            engine.unread.append(f"The formula at {formula.place} is never closed, so it may be misread.")
        engine.close(formula.group)


def _finish(engine: Engine, formula: Formula) -> None:
    is_display = formula.environment != "$"
    if is_display:
        _end_row(engine, formula)
    engine.boxes.pop()
    tokens = tidy.with_font_commands(formula.tokens)
    if not is_display:
        engine.write(_inline(tokens))
    elif engine.mode == "text":  # a display in a box in a display, to scale it down
        engine.write(_inline(["\\begin{aligned}", *tokens, "\\end{aligned}"]))
    elif engine.boxes:
        engine.write(" ".join(_lines(formula, tidy.with_systems_as_rows(tokens))))
    elif engine.is_shown:
        engine.writer.display(_lines(formula, tidy.with_systems_as_rows(tokens)), formula.place)
    for note in formula.notes:
        engine.write(f" {note} ")


def _inline(tokens: list[str]) -> Inline:
    latex = joined(tokens)
    latex += " " * latex.endswith("\\")  # it ended in a control space
    is_unclear = "$" in latex or latex.endswith(" ")  # between dollar signs
    formula = Inline(f"\\({latex}\\)" if is_unclear else f"${latex}$" if latex else "")
    formula.tokens = tokens
    return formula


def _lines(formula: Formula, tokens: list[str]) -> list[str]:
    """With a star, since each number is spelt out as a tag."""
    name = formula.environment
    is_bare = name == "$$" and not any("$" in token for token in tokens)
    name = "equation" if name == "$$" else name
    lines = [["$$" if is_bare else f"\\begin{{{name}*}}"]]
    for token in tokens:
        if isinstance(token, Placed) and token.place.file == formula.place.file and token != " ":
            lines += [[] for _ in range(token.place.line - formula.place.line + 1 - len(lines))]
        lines[-1] += [gap(lines[-1][-1], token), token] if lines[-1] else [token]
    lines[-1].append(" $$" if is_bare else f" \\end{{{name}*}}")
    return [re.sub(" +", " ", "".join(line)) for line in lines]


def _end_row(engine: Engine, formula: Formula) -> None:
    tag, row = formula.tag, formula.tokens[formula.row_start :]
    is_counted = tag is None and formula.is_numbered and formula.has_number
    if is_counted:
        counters.step(engine, "equation")
        tag = counters.printed(engine, "equation")
    filled = [token for token in row if token.strip()]
    if is_counted or tag is not None or not formula.is_numbered:  # else they wait for the next number
        tag = None if tag is None or UNSURE in tag else tag
        place = filled[0].place if filled and isinstance(filled[0], Placed) else engine.place
        engine.labels |= dict.fromkeys(formula.labels, tag or place)
        if filled:
            formula.tokens += [f" \\label{{{label}}}" for label in formula.labels]
            formula.tokens += [f"\\tag{{{tag}}}"] if tag else []
        formula.labels = []
    formula.row, formula.row_start = formula.row + 1, len(formula.tokens) + 1
    formula.tag, formula.has_number = None, True


@COMMANDS.add("$")
def _dollar(engine: Engine, _: str) -> None:
    formula = current(engine)
    if formula and engine.groups[-1] is not formula.group:  # in the argument of some text command
        return engine.write("$")
    if formula and formula.environment == "$":
        return _close(engine)
    following = engine.stream.next()
    if following == "$" and engine.mode != "text":
        return _close(engine) if formula else _open(engine, "$$")
    engine.stream.back(following)
    return engine.write("$") if formula else _open(engine, "$")


@COMMANDS.add("( [")
def _opener(engine: Engine, command: str) -> None:
    if not engine.in_preamble:
        _open(engine, "$" if command == "\\(" else "$$")


@COMMANDS.add(") ] " + " ".join(f"end{name} end{name}*" for name in ENVIRONMENTS.split()))
def _closer(engine: Engine, _: str) -> None:
    _close(engine)


@COMMANDS.add(" ".join(f"{name} {name}*" for name in ENVIRONMENTS.split()))
def _environment(engine: Engine, command: str) -> None:
    if not engine.in_preamble:
        _open(engine, command[1:].rstrip("*"), is_numbered=not command.endswith("*"))
        if command.startswith("\\alignat"):
            engine.write(f"{{{engine.stream.name()}}}")


@COMMANDS.add("\\")
def _row_end(engine: Engine, _: str) -> None:
    stream, formula = engine.stream, current(engine)
    place = engine.place
    for option in "*[":  # with a space before it, a bracket belongs to the next row
        stream.back(following := stream.next())
        if following == option:
            stream.optional() if option == "[" else stream.next()
    is_outermost = formula and engine.groups[-1] is formula.group
    if formula and is_outermost and formula.environment not in ("$", "$$", *_ONE_NUMBER):
        _end_row(engine, formula)
    engine.place = place
    engine.write(" " if engine.mode == "text" else ROW_END)


@COMMANDS.add("par")
def _paragraph(engine: Engine, _: str) -> None:
    if (formula := current(engine)) and formula.environment == "$":
        abandon(engine)
    engine.write(" ")


@COMMANDS.add("nonumber notag")
def _no_number(engine: Engine, _: str) -> None:
    if formula := _display(engine):
        formula.has_number = False


@COMMANDS.add("tag")
def _tag(engine: Engine, _: str) -> None:
    engine.stream.take("*")
    argument = engine.stream.argument()
    text = joined(token for token in engine.boxed(argument, "text") if token not in "{}")
    is_counted = any(token.startswith(("\\the", "\\arabic")) for token in argument)
    if formula := _display(engine):
        formula.tag = UNSURE if is_counted and not engine.numbers_are_sure else text


@COMMANDS.add("eqno leqno")
def _plain_tag(engine: Engine, _: str) -> None:
    tokens = []
    while (token := engine.stream.next()) not in ("", "$", "\\]", "\\end"):
        tokens += [token] * (token not in "()")
    engine.stream.back(token)
    engine.stream.push(["\\tag", "{", *tokens, "}"])


@COMMANDS.add("label")
def _label(engine: Engine, _: str) -> None:
    engine.stream.optional()
    label = engine.name()
    if formula := _display(engine):
        formula.labels.append(label)
    elif engine.meanings.get("\\@insubequations") == Macro():
        engine.labels[label] = counters.printed(engine, "parentequation") or engine.place
    elif not engine.boxes:
        engine.write(f"\\label{{{label}}}")


@COMMANDS.add("ref eqref cref Cref autoref labelcref")
def _reference(engine: Engine, command: str) -> None:
    engine.stream.take("*")
    text = ", ".join(f"{REFERENCE}{command} {label.strip()}{REFERENCE}" for label in engine.name().split(","))
    engine.write(f"\\text{{{text}}}" if engine.mode == "math" else text)


def with_references(text: str, labels: dict[str, str | Place]) -> str:
    """A label of anything but an equation stays a label, which a reader can search for."""

    def resolved(match: re.Match[str]) -> str:
        target = labels.get(match[2])
        if target is None:
            return f"{match[1]}{{{match[2]}}}"
        return str(target) if match[1] == "\\ref" else f"({target})"

    for _ in range(3):  # a tag may cite another equation
        text = re.sub(rf"{REFERENCE}(\\\w+) ([^{REFERENCE}]*){REFERENCE}", resolved, text)
    return text.replace(REFERENCE, "")


@COMMANDS.add("intertext shortintertext @aside")
def _words_between(engine: Engine, command: str) -> None:
    """A display stays in one piece, so words in its midst come after it."""
    formula, argument = _display(engine) or current(engine), engine.stream.argument()
    if formula is None:
        return engine.stream.push([*" (Note: ", *argument, ")"])
    is_note = command == "\\@aside"
    if not is_note and joined(formula.tokens[formula.row_start :]):  # it ends a row itself
        return engine.stream.push([ROW_END, command, "{", *argument, "}"])
    words = joined(engine.boxed(argument, "prose"))
    return formula.notes.append(f"({'Note on' if is_note else 'Before'} row {formula.row}: {words})")


@COMMANDS.add("text textrm textnormal textup textsf texttt textsc textsl mbox @emphasis")
def _text(engine: Engine, command: str) -> None:
    mark = engine.stream.name() if command == "\\@emphasis" else ""
    argument = engine.stream.argument()
    if engine.mode == "prose":
        return engine.stream.push(["\\begingroup", *mark, *argument, *mark, "\\endgroup"])
    tokens = [token for token in engine.boxed(argument, "text") if token]
    if engine.mode == "text":
        engine.boxes[-1].tokens += tokens
        return None
    content = [token for token in tokens if token not in (" ", "{", "}", "\\boldmath")]
    if len(content) == 1 and isinstance(content[0], Inline):  # mathematics in a box, often for its font
        font = ["\\boldsymbol"] * ("\\boldmath" in tokens)
        inner = [token for token in content[0].tokens if token != "\\displaystyle"]
        engine.boxes[-1].tokens += [*font, "{", *inner, "}"]
        return None
    before, after = (" " * (tokens[end:][:1] == [" "]) for end in (0, -1))
    words = joined(token for token in tokens if token != "\\boldmath").replace("$$", "")
    name = "\\textbf" if mark == "**" else "\\text"
    return engine.write(f"{name}{{{before}{words}{after if words else ''}}}")


@COMMANDS.add("frac dfrac tfrac binom sqrt vec hat bar overline dot ddot tilde")
def _with_arguments(engine: Engine, command: str) -> None:
    """In `\\frac\\top\\bottom` each macro is one argument, however long its expansion."""
    stream = engine.stream
    engine.write(command)
    if command.endswith(("frac", "binom")):
        stream.push(["{", *stream.argument(), "}", "{", *stream.argument(), "}"])
    elif isinstance(macro := engine.meanings.get(stream.peek()), Macro) and not macro.parameters:
        stream.push(["{", stream.next_filled(), "}"])


@COMMANDS.add("kern mkern hskip mskip vskip raise lower")
def _length(engine: Engine, _: str) -> None:
    written = ""
    while len(written) < 30 and not re.search(r"[a-z]{2}$|\\", written) and engine.stream.peek() not in "{}$":
        written += engine.stream.next_filled()
    engine.write(" ")
