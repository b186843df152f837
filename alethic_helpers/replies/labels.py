"""Finds `LABEL: value` in a role's report, however the model dressed it: bold, heading, table or JSON.

A label counts only at the start of a line, so a verdict that a sentence quotes is never found. One in a
code fence or a block quote is found but marked, so that readers can let it reject and never accept.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping

from alethic_helpers.textfiles import unix_lines

_FENCE = ("```", "~~~")
_LINE = re.compile(
    r"(?P<lead>(?:[ \t>#*_`+•【-]|\d{1,2}[.、)]){0,16})"
    r"(?P<name>[^\W\d_]{2,16}(?: [^\W\d_]{2,16}){0,2})[*_`】 \t]{0,6}(?:(?P<colon>[:：=])(?P<value>.*)|$)"
)
_INTRODUCES_A_QUOTE = re.compile(r"author|ends with|closes with|append|quot|claims|says|reads|作者|原文|写道")


class Field:
    """A label with the text that follows it, up to the next label."""

    def __init__(self, name: str, first: str, quoted: bool, capitals: bool) -> None:
        self.name = name
        self.lines = [first]
        self.quoted = quoted
        self.capitals = capitals

    @property
    def body(self) -> str:
        return "\n".join(self.lines).strip()

    @property
    def value(self) -> str:
        """The first line that says anything, without its Markdown and in lower case."""
        return next((text for line in self.lines if (text := plain(line))), "")


class Report:
    def __init__(self, text: str, labels: Mapping[str, str]) -> None:
        """`labels` maps each spelling, in lower case, to the field's name."""
        self.labels = labels
        self.fields: list[Field] = []
        self.own_lines: list[str] = []  # all that is not quoted
        text = _unwrap(unix_lines(text).removeprefix("\ufeff").strip())
        self._scan(self._untable(_from_json(text).split("\n")))

    def all(self, name: str) -> list[Field]:
        return [field for field in self.fields if field.name == name]

    def own(self, name: str) -> list[Field]:
        """The fields in the role's own voice. Beside `REASON:`, a `Reason:` is only prose."""
        fields = [field for field in self.all(name) if not field.quoted]
        return [field for field in fields if field.capitals] or fields

    def body(self, name: str) -> str:
        """The text under a label; empty where it is missing or says `N/A`."""
        bodies = (field.body for field in self.own(name))
        return next((body for body in bodies if not is_nothing(body)), "")

    def _scan(self, lines: list[str]) -> None:
        fenced = introduced = False
        current: Field | None = None
        for line in lines:
            if line.lstrip().startswith(_FENCE):
                fenced = not fenced
            quoted = fenced or line.startswith(("    ", "\t")) or line.lstrip().startswith(">")
            found = list(self._fields_in(line, quoted or introduced))
            self.fields += found
            if found and not found[0].quoted and not self._is_prose(found[0], current):
                current = found[-1]
            elif current:
                current.lines.append(line)
            if not quoted and not introduced:
                self.own_lines.append(line)
            if line.strip() and not (introduced and found):
                ends_in_colon = line.rstrip("* ").endswith((":", "："))
                introduced = ends_in_colon and bool(_INTRODUCES_A_QUOTE.search(line[-80:].lower()))
            elif not line.strip() and self.fields and self.fields[-1].quoted:
                introduced = False

    @staticmethod
    def _is_prose(field: Field, current: Field | None) -> bool:
        """`Reason: …` under `ISSUES:` belongs to the issues."""
        return bool(current and current.capitals and not field.capitals and field.lines[0].strip())

    def _fields_in(self, line: str, quoted: bool) -> Iterator[Field]:
        match = _LINE.match(line.lstrip("✅❌✔✓⚠️ "))
        name = match and self.labels.get(match["name"].lower())
        if not match or not name or not (match["colon"] or match["lead"].strip() or match["name"].isupper()):
            return
        value = match["value"] or ""
        if match["lead"].count("*") >= 2:
            value = value.removeprefix("**")
        quoted = quoted or ("`" in match["lead"] and not line.rstrip(". ").endswith("`"))
        capitals = match["name"].isupper()
        # `VERDICT: correct | CONFIDENCE: 0.9` holds two fields.
        while name in ("verdict", "confidence", "premise", "constraints"):
            others = re.finditer(r"([^\W\d_]{2,16})[*_`]{0,3}[:：=][*_`]{0,3}", value[:300])
            other = next((other for other in others if other[1].lower() in self.labels), None)
            if not other or re.search('["“「]', value[: other.start()]):
                break
            yield Field(name, value[: other.start()].rstrip(" |,;(*_，；"), quoted, capitals)
            name, value = self.labels[other[1].lower()], value[other.end() :]
        yield Field(name, value, quoted, capitals)

    def _untable(self, lines: list[str]) -> list[str]:
        """Rewrites key-value tables, and tables whose every column is a label, as labelled lines."""
        result: list[str] = []
        columns: list[str] = []
        for line in lines:
            cells = [cell.strip(" *:") for cell in line.strip().strip("|").split("|")]
            if not line.startswith("|"):
                columns = []
                result.append(line)
            elif all(cell.lower() in self.labels for cell in cells):
                columns = cells
            elif columns:
                result += [
                    f"{name}: {cell}" for name, cell in zip(columns, cells, strict=False) if cell.strip("-")
                ]
            elif len(cells) == 2 and cells[0].lower() in self.labels:
                result.append(f"{cells[0]}: {cells[1]}")
            else:
                result.append(line)
        return result


def plain(text: str) -> str:
    """Without emphasis, ticks, brackets and the closing full stop. A cross or a strike-through stays."""
    text = re.sub(r"[*`\\$✅✔✓☑\ufe0f]", "", text[:2000]).replace("_", " ").lower()
    return " ".join(text.split()).removeprefix("- ").strip(" 。!！|\"'“”[]【】").rstrip(" .\"'”]-")


def is_nothing(text: str) -> bool:
    pattern = r"(n/?a|none|nil|not applicable|no (\w+ )?issues|无|無|没有|不适用)( found| identified)?"
    return bool(re.fullmatch(rf"\W*({pattern})?\W*", plain(text)))


def is_template(value: str, options: tuple[str, ...]) -> bool:
    """The list of choices, copied from the prompt and not filled in."""
    parts = [plain(part) for part in re.split(r"[|/]", re.sub(r"[（(].*", "", value))]
    return len(parts) == len(options) and set(parts) == {plain(option) for option in options}


def yes_or_no(report: Report, name: str) -> bool | None:
    for field in report.own(name):
        if match := re.match(r"(yes\b(?! ?[|/])|是)|no\b|否", field.value):
            return bool(match[1])
    return None


def _unwrap(text: str) -> str:
    """A fence that opens the report holds the role's own words."""
    if not text.startswith(_FENCE):
        return text
    inside = text.partition("\n")[2]
    return re.sub(r"(?m)^(```+|~~~+)[ \t]*$", "", inside, count=1).strip()


def _from_json(text: str) -> str:
    if not text.startswith("{"):
        return text
    try:
        pairs = json.loads(text, object_pairs_hook=tuple)  # a repeated key must not hide the first
    except (ValueError, RecursionError):
        return text
    lines = []
    for key, value in pairs:
        items = value if isinstance(value, list) else [value]
        bullet = "\n- " if isinstance(value, list) else ""
        words = ("" if item is None else " ".join(str(item).split()) for item in items)
        lines.append(f"{key.upper()}: " + "".join(bullet + word for word in words))
    return "\n".join(lines).encode(errors="replace").decode()  # JSON can spell half a surrogate pair
