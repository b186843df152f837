"""Fills in prompt templates.

`str.format` and `string.Template` both break on LaTeX, so the syntax is one that LaTeX never uses:

    {{ name }}            a value; the spaces are required
    {{ if name }}         on a line of its own: keep what follows only if the value is not empty
    {{ else }}
    {{ end }}

Values are put in last and in one pass, so a user's text is never expanded.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from alethic_helpers.errors import AlethicError

_DIRECTIVE = re.compile(r"\{\{ (?:if ([\w.]+)|(else|end)) \}\}\s*")
_VALUE = re.compile(r"\{\{ ([\w.]+) \}\}")


def render(template: str, values: Mapping[str, str], where: str) -> str:
    def broken(what: str) -> AlethicError:
        return AlethicError("bad_template", f"{where}: {what}. Mend that file, then repeat the command.")

    def value(match: re.Match[str]) -> str:
        if match[1] not in values:
            raise broken(f"{match[0]} has no value")
        return values[match[1]]

    kept: list[str] = []
    conditions: list[bool] = []
    for line in template.splitlines(keepends=True):
        directive = _DIRECTIVE.fullmatch(line)
        if not directive:
            if all(conditions):
                kept.append(line)
        elif directive[1]:
            conditions.append(bool(values.get(directive[1])))
        elif not conditions:
            raise broken(f"{line.strip()} has no {{{{ if }}}}")
        elif directive[2] == "else":
            conditions[-1] = not conditions[-1]
        else:
            conditions.pop()
    if conditions:
        raise broken("an {{ if }} has no {{ end }}")
    return _VALUE.sub(value, re.sub(r"\n{3,}", "\n\n", "".join(kept)))


def fenced(tag: str, text: str) -> str:
    """`text` between tags that nothing inside it can close or open again."""
    inside = re.sub(rf"(?i)<(?=[\s/]{{0,20}}{tag})", "&lt;", text)
    return f"<{tag}>\n{inside}\n</{tag}>"
