"""Runs a whole LaTeX document, or one chapter of it, and hands back its Markdown."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.markdown import Formula, iter_formulas
from alethic_helpers.notation.source_lines import without_markers
from alethic_helpers.sources.source import Source, unread_pictures
from alethic_helpers.sources.tex import (
    conditionals,
    counters,
    definitions,
    formulas,
    inputs,
    siunitx,
    structure,
)
from alethic_helpers.sources.tex.engine import Endless, Engine, Finished, TooLong
from alethic_helpers.sources.tex.stream import Stream, Unclosed
from alethic_helpers.sources.tex.tokens import Lexer, Place
from alethic_helpers.sources.tex.writer import Writer
from alethic_helpers.sources.trees import Memory, Tree
from alethic_helpers.textfiles import MAX_OUTPUT, MB

MAX_ENDLESS = 5
_WHOLE_ENVIRONMENT = re.compile(r"\s*\\begin\{(?:align|alignat|equation|gather|multline|eqnarray)\*?\}")


def convert(tree: Tree, main: str, *, preamble_of: str | None = None) -> Source:
    """`preamble_of` is the document that lends its macros to a chapter which it does not input."""

    def play(engine: Engine) -> None:
        text = tree.text(main)
        # How a mere fragment is numbered depends on the document that it will be put in.
        engine.numbers_are_sure = not preamble_of and bool(re.search(r"\\document|\{document\}", text))
        if preamble_of:
            whole = tree.text(preamble_of)
            start = re.search(r"(?m)^[^%\n]*?\\begin\{document\}", whole)
            inputs.run_file(engine, preamble_of, whole[: start.end() if start else 0])
            engine.folders.insert(0, posixpath.dirname(main))
            engine.fence = posixpath.dirname(main)
        inputs.run_file(engine, main, text)

    return _source(*_run(tree, preamble_of or main, play), first=main)


def convert_part(tree: Tree, main: str, part: str) -> Source | None:
    """The text of one file, with the macros and numbers that it has in `main`. None if that does not input it."""

    def play(engine: Engine) -> None:
        engine.only = part
        inputs.run_file(engine, main, tree.text(main))

    engine, endless = _run(tree, main, play)
    return _source(engine, endless, first=part) if part in engine.texts else None


def expand_formulas(texts: dict[str, str]) -> tuple[dict[str, str], list[str]]:
    """Markdown texts by name, with macros expanded as MathJax would; and what could not be read."""
    expanded = {}

    def play(engine: Engine) -> None:
        engine.numbers_are_sure, engine.defines_globally = False, True
        engine.texts |= texts
        for name, text in texts.items():
            pieces, position = [], 0
            for formula in iter_formulas(text):
                pieces += [text[position : formula.start], _expanded(engine, formula, name)]
                lost = text.count("\n", formula.start, formula.end) - pieces[-1].count("\n")
                pieces.append("\n" * lost)
                position = formula.end
            expanded[name] = "".join(pieces) + text[position:]

    engine, endless = _run(Memory({}), "", play)
    resolved = {name: formulas.with_references(text, engine.labels) for name, text in expanded.items()}
    return resolved, [*map(_not_read, endless.values()), *engine.unread]


def _expanded(engine: Engine, formula: Formula, name: str) -> str:
    latex = formula.latex
    if not _WHOLE_ENVIRONMENT.match(latex):
        latex = f"\\[{latex}\\]" if formula.is_display else f"\\({latex}\\)"
    lexer, engine.writer = Lexer(latex, name), Writer()
    lexer.place = Place(name, formula.line)
    engine.allowance += 30 * len(latex)
    engine.run(Stream(lexer=lexer))
    formulas.abandon(engine)
    text = without_markers(engine.writer.text()).strip()
    return "" if re.fullmatch(r"[$\s]*", text) else text  # it held only definitions


def _run(tree: Tree, main: str, play: Callable[[Engine], None]) -> tuple[Engine, dict[str, str]]:
    """A macro that does not end is taken out, and all is read again without it."""
    endless: dict[str, str] = {}
    while True:
        engine = _engine(tree, main)
        engine.locked |= endless.keys()
        try:
            with suppress(Finished):
                play(engine)
                formulas.abandon(engine)
            return engine, endless
        except (Endless, RecursionError) as error:
            loop = error if isinstance(error, Endless) else engine.endless()
            if not loop.name:
                raise _refusal(f"What starts at {loop.place} is nested too deeply, or has no end.") from None
            defined = engine.defined_at[loop.name]
            endless[loop.name] = f"{loop.name} (defined at {defined}) expands without end at {loop.place}."
            if len(endless) > MAX_ENDLESS:
                raise _refusal(endless[loop.name]) from None
        except Unclosed as error:
            raise _refusal(
                f"The brace that opens at {error.place or engine.place} is never closed."
            ) from None
        except TooLong:
            raise AlethicError(
                "too_large",
                f"By {engine.place}, the macros have expanded too far, or the text is over "
                f"{MAX_OUTPUT // MB} MB. Check one part of it.",
            ) from None


def _engine(tree: Tree, main: str) -> Engine:
    engine = Engine(tree, Place(main, 1), structure.unknown)
    for module in (conditionals, counters, definitions, formulas, inputs, siunitx, structure):
        engine.meanings |= module.COMMANDS
    engine.folders = list(dict.fromkeys([posixpath.dirname(main), ""]))
    inputs.run_own(engine, "latex")
    return engine


def _refusal(cause: str) -> AlethicError:
    return AlethicError("bad_document", f"{cause} Mend that, and check it again.")


def _not_read(cause: str) -> str:
    return f"{cause} What uses it was not read."


def _source(engine: Engine, endless: dict[str, str], first: str) -> Source:
    if engine.in_preamble:
        raise _refusal(f"{first} has a preamble, but no \\begin{{document}} follows it.")
    written = engine.writer.text()
    text = formulas.with_references(written, engine.labels)
    used = {name: cause for name, cause in endless.items() if name in text}
    if used and all(any(name in formula.latex for name in used) for formula in iter_formulas(text)):
        raise _refusal(" ".join(used.values()))
    unread = [*map(_not_read, used.values()), *dict.fromkeys(engine.unread)]
    unread += unread_pictures([str(place) for place in engine.pictures])
    labels = {
        label: formulas.with_references(number, engine.labels)
        for label, number in engine.labels.items()
        if isinstance(number, str)
    }
    names = [first, *engine.files_shown]
    files = {name: engine.texts[name] for name in names}
    return Source(text, unread, labels, files, formulas.with_references(written, {}))
