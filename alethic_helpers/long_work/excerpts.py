"""What the roles are shown of a long work. Each display has its position in the whole, so none has to count."""

from __future__ import annotations

from alethic_helpers.long_work.citations import cited
from alethic_helpers.long_work.outline import Outline, Span
from alethic_helpers.notation.source_lines import marker, without_markers

LEADING = 10  # displays before a part that come with it
MAX_CITED = 60
MAX_HEADINGS = 300
MAX_OVERVIEW = 150_000  # characters
_NEARBY = 300  # characters on either side of a display, where its symbols are mostly explained


class Excerpts:
    def __init__(self, outline: Outline, name: str) -> None:
        """`name` is the user's file."""
        self.outline, self.name = outline, name
        pieces, position = [], 0
        for number, display in enumerate(outline.equations.displays, 1):
            pieces += [outline.text[position : display.start], f"<!-- @{number} -->"]
            position = display.start
        self.whole = "".join(pieces) + outline.text[position:]
        self._lines = self.whole.split("\n")

    def part(self, span: Span) -> str:
        file, line = self.outline.places.at(span.first)
        return "\n".join([marker(file or self.name, line - 1), *self._lines[span.first - 1 : span.last], ""])

    def context(self, span: Span) -> str:
        """The headings of the whole; then the displays that the part cites, and those just before it."""
        outline, equations = self.outline, self.outline.equations
        own = equations.within(*span)
        tags = cited("\n".join(outline.lines[span.first - 1 : span.last]), equations.by_tag)
        numbers = [number for tag in tags if (number := equations.by_tag[tag].display) not in own]
        numbers = [*dict.fromkeys(numbers)][:MAX_CITED] + list(range(max(1, own.start - LEADING), own.start))
        headings = sorted(outline.headings, key=lambda heading: heading.level)[:MAX_HEADINGS]
        contents = [
            f"{'#' * heading.level} {heading.title} <!-- whole.md:{heading.line} -->"
            for heading in sorted(headings, key=lambda heading: heading.line)
        ]
        displays = [
            f"<!-- whole.md:{equations.displays[number - 1].line} -->\n{self._display(number, _NEARBY)}"
            for number in sorted(set(numbers))
        ]
        return "\n\n".join(["\n".join(contents), *displays]) + "\n"

    def overview(self) -> str:
        """Every display with the words next to it. Of too long a work, fewer words, and then fewer displays."""
        count = len(self.outline.equations.displays)
        nearby, step = _NEARBY, 1
        while True:
            blocks = [
                (heading.line, f"{'#' * heading.level} {heading.title}") for heading in self.outline.headings
            ]
            blocks += [
                (self.outline.equations.displays[number - 1].line, self._display(number, nearby))
                for number in range(1, count + 1, step)
            ]
            text = "\n\n".join(block for _, block in sorted(blocks, key=lambda block: block[0]))
            if len(text) <= MAX_OVERVIEW or step >= count:
                return text[:MAX_OVERVIEW] + "\n"
            nearby, step = (nearby // 2, step) if nearby > 100 else (nearby, step * 2)

    def _display(self, number: int, nearby: int) -> str:
        text, displays = self.outline.text, self.outline.equations.displays
        display = displays[number - 1]
        start = displays[number - 2].end if number > 1 else 0
        end = displays[number].start if number < len(displays) else len(text)
        before = without_markers(text[start : display.start]).rstrip().rpartition("\n\n")[2][-nearby:]
        after = without_markers(text[display.end : end]).lstrip().partition("\n\n")[0][:nearby]
        return f"{before}\n<!-- @{number} -->{text[display.start : display.end]}\n{after}".strip()
