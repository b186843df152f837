"""Makes a LaTeX source readable as Markdown with formulas, line for line, so that its line numbers hold.

Comments and the preamble are blanked, the author's macros are expanded, and numbered equations get the
`\\tag` that LaTeX would print.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation import tex_prose
from alethic_helpers.notation.source_lines import marker

MAX_DEPTH = 20
MAX_CALLS = 50_000  # of macros, in one pass
MAX_EXPANDED = 20 * 1024 * 1024

_COMMENT = re.compile(r"(\\.)|%.*")
# Only the plainest `\iffalse` is followed. To hide a step by mistake is worse than to show a dead one.
_HIDDEN = re.compile(
    r"\\begin\{(verbatim|comment|lstlisting)\*?\}.*?\\end\{\1\*?\}"
    r"|(?<![\w=])\\iffalse\b(?:(?!\\if(?!f\b)).)*?\\(?:else|fi)\b",
    re.DOTALL,
)
_INPUT = re.compile(
    r"\\(?:input|include|subfile|(?:sub)?import\*?\s*\{(?P<folder>[^{}]*)\})(?![A-Za-z])\s*"
    r"(?:\{(?P<braced>[^{}]*)\}|(?P<bare>[\w./-]+))"
)
_FRAME = re.compile(r"\\documentclass(\[[^\]]*\])?\{[^{}]*\}|\\usepackage.*|\\begin\{document\}")
_TAKES_ARGUMENTS = re.compile(
    r"\\(?:(?P<two>[dt]?(?:frac|binom))|sqrt|vec|hat|bar|overline|d?dot|tilde)(?![A-Za-z])"
)
_DEFINITION = re.compile(
    r"\\(?P<how>(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator|g?def)\*?\s*"
    r"(?:\{\s*\\(?P<braced>[A-Za-z]+)\s*\}|\\(?P<bare>[A-Za-z]+))\s*"
    r"(?P<parameters>(?:#\d)*)(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]*)\]\s*)?)?(?=\{)"
)
_LABEL = re.compile(r"\\label\{([^{}\n]*)\}")
_COMMAND = re.compile(r"\\(?:([A-Za-z]+)|.)", re.DOTALL)
_NUMBERED = re.compile(
    r"(\\begin\{(equation|multline|align|flalign|alignat|gather|eqnarray)\})(.*?)(\\end\{\2\})", re.DOTALL
)
_OTHER_NUMBERING = re.compile(
    r"\\(numberwithin|counterwithin|theequation|chapter\b|(set|addto|step)counter\{equation|begin\{subequations)"
)


@dataclass(frozen=True)
class Macro:
    body: str
    count: int = 0
    default: str | None = None


def to_markdown(source: str, name: str, read_input: Callable[[str], str | None]) -> str:
    """`read_input` gives the text of an `\\input`, or None for one that is not to be followed."""
    lines = _flatten(source, name, read_input, (name,))
    text = "\n".join(line for _, _, line in lines)
    text, macros = _take_definitions(text)
    numbers_are_plain = not _OTHER_NUMBERING.search(text) and "theequation" not in macros
    if (start := text.find("\\begin{document}")) >= 0:
        start += len("\\begin{document}")
        text = _blank(text[:start]) + text[start:].partition("\\end{document}")[0]
    text = _expand(text, macros)
    text = tex_prose.to_markdown(_number(text) if numbers_are_plain else text)
    if all(file == name for file, _, _ in lines):
        return text
    return _mark_places(text, lines)


def _flatten(
    source: str, name: str, read_input: Callable[[str], str | None], within: tuple[str, ...]
) -> list[tuple[str, int, str]]:
    """Each line, with the file and the line number that it came from."""
    source = _COMMENT.sub(lambda match: match[1] or "", source)
    source = _HIDDEN.sub(lambda match: _blank(match[0]), source)
    if len(within) > 1:  # a subfile is a whole document, and its end is not the end of ours
        source = _FRAME.sub(lambda match: _blank(match[0]), source).partition("\\end{document}")[0]
    lines = []
    for number, line in enumerate(source.split("\n"), 1):
        position = 0
        for match in _INPUT.finditer(line):
            other = posixpath.join(match["folder"] or "", (match["braced"] or match["bare"] or "").strip())
            if other in within or len(within) > MAX_DEPTH:
                raise AlethicError("bad_document", f"{name} inputs {other}, which leads back to itself.")
            if (text := read_input(other)) is not None:
                lines.append((name, number, line[position : match.start()]))
                lines += _flatten(text, other, read_input, (*within, other))
                position = match.end()
        lines.append((name, number, line[position:]))
    return lines


def _mark_places(text: str, lines: list[tuple[str, int, str]]) -> str:
    """With several files, line numbers no longer hold, so a comment says where each stretch comes from."""
    marked, expected = [], ("", 0)
    for (file, number, _), line in zip(lines, text.split("\n"), strict=False):
        marked.append(line if (file, number) == expected else marker(file, number) + line)
        expected = (file, number + 1)
    return "\n".join(marked)


def _take_definitions(text: str) -> tuple[str, dict[str, Macro]]:
    """A macro that is defined twice is left unexpanded: unread is better than misread."""
    macros: dict[str, Macro] = {}
    twice = set()
    kept, position = [], 0
    while match := _DEFINITION.search(text, position):
        body, end = _argument(text, match.end())
        name = match["braced"] or match["bare"]
        if match["how"] == "DeclareMathOperator":
            body = f"\\operatorname{{{body}}}"
        count = int(match["count"] or len(match["parameters"]) // 2)
        macro = Macro(" ".join(re.sub(r"\\(ensuremath|xspace)\b", "", body).split()), count, match["default"])
        if macros.setdefault(name, macro) != macro and match["how"] != "providecommand":
            twice.add(name)
        kept += [text[position : match.start()], _blank(text[match.start() : end])]
        position = end
    return "".join(kept) + text[position:], {
        name: macro for name, macro in macros.items() if name not in twice
    }


def _expand(text: str, macros: dict[str, Macro]) -> str:
    endless = AlethicError(
        "bad_document", "This file's macros expand without end, or too far. Check one part of it."
    )
    for _ in range(MAX_DEPTH):
        text = _brace_arguments(text, macros)
        parts, position, scanned, size = [], 0, 0, 0
        while match := _COMMAND.search(text, scanned):
            scanned = match.end()
            if macro := macros.get(match[1]):
                body, scanned = _call(macro, text, scanned)
                lost_lines = text.count("\n", match.start(), scanned)
                # The spaces keep `\alpha` apart from a letter after it.
                parts += [text[position : match.start()], f" {body} " + "\n" * lost_lines]
                position, size = scanned, size + len(body)
                if size > MAX_EXPANDED or len(parts) > 2 * MAX_CALLS:
                    raise endless
        if not parts:
            return text
        text = "".join(parts) + text[position:]
    raise endless


def _brace_arguments(text: str, macros: dict[str, Macro]) -> str:
    """In `\\frac\\top\\bottom` each macro is one argument, however long its expansion."""
    spans = []
    for command in _TAKES_ARGUMENTS.finditer(text) if macros else ():
        position = command.end()
        for _ in range(2 if command["two"] else 1):
            argument, position = _argument(text, position)
            if argument[1:] in macros and text.endswith(argument, 0, position):
                spans += [(position - len(argument), "{"), (position, "}")]
    parts, position = [], 0
    for at, brace in sorted(spans, key=lambda span: (span[0], span[1] == "{")):
        parts += [text[position:at], brace]
        position = at
    return "".join(parts) + text[position:]


def _call(macro: Macro, text: str, position: int) -> tuple[str, int]:
    arguments = []
    if macro.default is not None:
        given = re.compile(r"\s*\[([^\]]*)\]").match(text, position)
        arguments.append(given[1] if given else macro.default)
        position = given.end() if given else position
    while len(arguments) < macro.count:
        argument, position = _argument(text, position)
        arguments.append(argument)

    def argument_for(match: re.Match[str]) -> str:
        index = int(match[1]) - 1
        return f" {' '.join(arguments[index].split())} " if index < len(arguments) else match[0]

    return re.sub(r"#([1-9])", argument_for, macro.body), position


def _argument(text: str, position: int) -> tuple[str, int]:
    """A braced group without its braces, or one token; and where it ends."""
    token = re.compile(r"\s*(\\[A-Za-z]+|\\?.)?", re.DOTALL).match(text, position)
    assert token
    if token[1] != "{":
        return token[1] or "", token.end()
    depth = 1
    for mark in re.compile(r"\\.|[{}]", re.DOTALL).finditer(text, token.end()):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if not depth:
            return text[token.end() : mark.start()], mark.end()
    line = text.count("\n", 0, token.end()) + 1
    raise AlethicError("bad_document", f"A brace that opens near line {line} is never closed. Close it.")


def _number(text: str) -> str:
    count = 0
    numbers: dict[str, int] = {}

    def tagged(row: str) -> str:
        nonlocal count
        if re.search(r"\\(tag|nonumber|notag)\b", row) or not row.strip():
            count += not row.strip()  # LaTeX numbers an empty last row too
            return row
        count += 1
        numbers.update(dict.fromkeys(_LABEL.findall(row), count))
        row = _LABEL.sub("", row)
        content = row.rstrip()
        return f"{content} \\tag{{{count}}}{row[len(content) :]}"

    def environment(match: re.Match[str]) -> str:
        rows = [match[3]] if match[2] in ("equation", "multline") else _rows(match[3])
        return match[1] + "\\\\".join(map(tagged, rows)) + match[4]

    def reference(match: re.Match[str]) -> str:
        number = numbers.get(match[2])
        return match[0] if number is None else str(number) if match[1] == "ref" else f"({number})"

    return re.sub(r"\\(eqref|ref|[cC]ref|autoref)\{([^{}\n]*)\}", reference, _NUMBERED.sub(environment, text))


def _rows(body: str) -> list[str]:
    rows, start, depth = [], 0, 0
    for mark in re.finditer(r"\\begin\b|\\end\b|\\.|[{}]", body):
        depth += {"\\begin": 1, "{": 1, "\\end": -1, "}": -1}.get(mark[0], 0)
        if mark[0] == "\\\\" and not depth:
            rows.append(body[start : mark.start()])
            start = mark.end()
    return [*rows, body[start:]]


def _blank(text: str) -> str:
    return "\n" * text.count("\n")
