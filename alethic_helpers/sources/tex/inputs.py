"""Commands that read other files: parts of the text, packages and classes."""

from __future__ import annotations

import posixpath
from functools import cache
from importlib import resources

from alethic_helpers.errors import AlethicError
from alethic_helpers.sources.tex.conditionals import choose
from alethic_helpers.sources.tex.engine import Commands, Engine
from alethic_helpers.sources.tex.macros import Macro
from alethic_helpers.sources.tex.stream import Stream, Unclosed
from alethic_helpers.sources.tex.tokens import Lexer, is_command, joined
from alethic_helpers.textfiles import MB

COMMANDS = Commands()
MAX_INPUTS = 1000
MAX_BYTES = 20 * MB
MAX_DEPTH = 20
_OWN = resources.files("alethic_helpers.sources.tex") / "packages"
# They come with TeX, and hold neither text nor an author's macros.
_SYSTEM_FILES = (
    "glyphtounicode",
    "epsf",
    "xy",
    "xypic",
    "amssym",
    "amssym.def",
    "insbox",
    "psfig",
    "pdfcolor",
)
_PICTURES = (".pdf_tex", ".eps_tex", ".pdf_t", ".pstex_t", ".pgf", ".tikz")
_FLOATS = ("figure", "figure*", "table", "table*", "subfigure", "wrapfigure")


@cache
def _own_packages() -> frozenset[str]:
    return frozenset(path.name.removesuffix(".tex") for path in _OWN.iterdir())


def run_own(engine: Engine, name: str) -> None:
    place = engine.place
    text = (_OWN / f"{name}.tex").read_text(encoding="utf-8")
    lexer = Lexer(text, "", at_is_letter=True)
    was_in_preamble, engine.in_preamble = engine.in_preamble, True
    engine.run(Stream(lexer=lexer))
    engine.place, engine.in_preamble = place, was_in_preamble


def run_file(engine: Engine, name: str, text: str, *, at_is_letter: bool = False) -> bool:
    """Returns whether `@` is a letter at its end."""
    if name in engine.files or len(engine.files) > MAX_DEPTH:
        raise AlethicError(
            "bad_document", f"{engine.place} inputs {name}, which leads back to itself. Remove it."
        )
    engine.texts.setdefault(name, text)
    engine.inputs, engine.characters = engine.inputs + 1, engine.characters + len(text)
    if engine.inputs > MAX_INPUTS or engine.characters > MAX_BYTES:
        raise AlethicError(
            "too_large", f"The inputs are over {MAX_INPUTS:,} files or {MAX_BYTES // MB} MB. Check one part."
        )
    engine.allowance += 30 * len(text)
    lexer, place, conditions = (
        Lexer(text, name, at_is_letter=at_is_letter),
        engine.place,
        len(engine.conditions),
    )
    engine.files.append(name)
    if (engine.is_shown or engine.in_preamble or len(engine.files) == 1) and not name.endswith(".cls"):
        engine.files_shown.append(name)
    engine.run(Stream(lexer=lexer))
    engine.files.pop()
    engine.place = place
    del engine.conditions[conditions:]
    return lexer.at_is_letter


def _find(engine: Engine, *names: str) -> str | None:
    # Overleaf runs LaTeX at the top of a project, so a path may start with the main file's own folder.
    names += tuple(name.removeprefix(f"{engine.tree.name}/") for name in names if engine.tree.name)
    paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in engine.folders for name in names)
    fence = posixpath.join(engine.fence, "")
    return next((path for path in paths if path.startswith(fence) and engine.tree.has(path)), None)


def _file_name(engine: Engine) -> str:
    if engine.stream.peek() == "{":
        return engine.name().replace('"', "")
    name = ""
    while (token := engine.next_expanded()) not in ("", "}") and not is_command(token):
        if token == " " and name:
            return name
        name += token.strip()
    engine.stream.back(token)
    return name


@COMMANDS.add("input include subfile import subimport")
def _input(engine: Engine, command: str) -> None:
    engine.stream.take("*")
    folder = engine.name() if command.endswith("import") else ""
    name = posixpath.join(folder, _file_name(engine))
    if name.endswith(_PICTURES):
        return engine.stream.push(["\\@picture"])
    path = _find(engine, f"{name}.tex", name)
    if path is None:
        return None if name.removesuffix(".tex") in _SYSTEM_FILES else _missing(engine, name)
    folders, lexer = engine.folders, engine.stream.lexer
    if command not in ("\\input", "\\include"):
        engine.folders = [posixpath.dirname(path), *folders]
    at_is_letter = run_file(
        engine, path, engine.tree.text(path), at_is_letter=bool(lexer and lexer.at_is_letter)
    )
    engine.folders = folders
    if lexer:
        lexer.at_is_letter = at_is_letter
    return None


def _missing(engine: Engine, name: str) -> None:
    if engine.place.file.endswith((".sty", ".cls", ".clo")):  # most likely a part of TeX
        return
    if any(engine.tree.is_outside(posixpath.join(folder, name)) for folder in engine.folders[-1:]):
        why = "leads out of the document's folder, and was not read. Check a .zip that holds both"
    else:
        why = "was not found, so that part is not checked"
    if engine.is_shown or engine.in_preamble:
        engine.unread.append(f"\\input{{{name}}} {why} ({engine.place}).")
    # It may have held equations, chapters, or a new way to number them.
    if engine.in_preamble:
        engine.numbers_are_sure = False
    elif not any(group.name in _FLOATS for group in engine.groups):
        engine.counters |= dict.fromkeys(("equation", "chapter", "section", "subsection"))


@COMMANDS.add("IfFileExists")
def _if_exists(engine: Engine, _: str) -> None:
    name = engine.name()
    is_here = _find(engine, name, f"{name}.tex") is not None
    choose(engine, is_here or name.endswith((".sty", ".cls")))


@COMMANDS.add("endinput")
def _end_input(engine: Engine, _: str) -> None:
    if (lexer := engine.stream.lexer) and not engine.is_unsure:
        lexer.position = len(lexer.text)


@COMMANDS.add("documentclass")
def _document_class(engine: Engine, _: str) -> None:
    lexer = engine.stream.lexer
    if engine.class_file is None:
        engine.class_file, engine.in_preamble = engine.place.file, True
        engine.stream.push(["\\LoadClass"])
    elif lexer and lexer.place.file != engine.class_file and lexer.raw_until("\\begin{document}") is not None:
        # A part that can be compiled alone. Its preamble is passed over, and its end is not ours.
        engine.stream.pending.clear()
        lexer.position += len("\\begin{document}")
        end = lexer.text.rfind("\\end{document}")
        lexer.text = lexer.text[:end] if end >= lexer.position else lexer.text


@COMMANDS.add("usepackage LoadClass")
def _load(engine: Engine, command: str) -> None:
    options = _listed(engine.expanded(engine.stream.optional() or ()))
    for name in _listed(engine.name()):
        _load_one(engine, name, ".cls" if command == "\\LoadClass" else ".sty", options)
    engine.stream.optional()


def _listed(tokens: str | list[str]) -> list[str]:
    return [item for item in "".join(joined(tokens).split()).split(",") if item]


def _load_one(engine: Engine, name: str, ending: str, options: list[str]) -> None:
    base = posixpath.basename(name)
    if base + ending in engine.loaded:
        return
    engine.loaded.add(base + ending)
    passed = engine.meanings.get(f"\\@options@{base}")
    options = options + _listed([str(part) for part in passed.body] if isinstance(passed, Macro) else [])
    outer = engine.meanings.get("\\@options", Macro())
    engine.meanings["\\@options"] = Macro(tuple(",".join(options)))
    like = engine.meanings.get(f"\\@like@{base}{ending}")
    own = "".join(map(str, like.body)) if isinstance(like, Macro) else base + ending
    if own in _own_packages():
        run_own(engine, own)
    elif path := _find(engine, name + ending):
        _run_package(engine, path)
    elif ending == ".cls":  # how it numbers equations is not known, unless the author says
        run_own(engine, "unknown.cls")
    engine.meanings["\\@options"] = outer


def _run_package(engine: Engine, path: str) -> None:
    """A package may use more of TeX than we know. What goes wrong in it must not reach the document."""
    groups, boxes, files = len(engine.groups), len(engine.boxes), len(engine.files)
    place, conditions, was_in_preamble = engine.place, len(engine.conditions), engine.in_preamble
    engine.in_preamble = True
    try:
        run_file(engine, path, engine.tree.text(path), at_is_letter=True)
    except Unclosed:
        engine.numbers_are_sure = False
    del engine.groups[groups:], engine.boxes[boxes:], engine.files[files:], engine.conditions[conditions:]
    engine.place, engine.in_preamble = place, was_in_preamble


@COMMANDS.add("@ifpackageloaded @ifclassloaded", "expands")
def _if_loaded(engine: Engine, command: str) -> None:
    choose(engine, engine.name() + (".cls" if command == "\\@ifclassloaded" else ".sty") in engine.loaded)


@COMMANDS.add("DeclareOption")
def _declare_option(engine: Engine, _: str) -> None:
    name = "*" if engine.stream.take("*") else engine.name()
    engine.meanings[f"\\@option@{engine.place.file}@{name}"] = Macro.of(engine.stream.argument())


@COMMANDS.add("ExecuteOptions ProcessOptions")
def _process_options(engine: Engine, command: str) -> None:
    engine.stream.take("*")
    options = _listed(engine.name() if command == "\\ExecuteOptions" else engine.expanded(["\\@options"]))
    for option in reversed(options):
        names = (f"\\@option@{engine.place.file}@{name}" for name in (option, "*"))
        if code := next((name for name in names if name in engine.meanings), None):
            engine.stream.push(["\\def", "\\CurrentOption", "{", *option, "}", code])
