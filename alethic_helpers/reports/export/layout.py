"""Arranges a Page as one tree, the same for every format."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from alethic_helpers.reports.export import sentences
from alethic_helpers.reports.export.audit import Audit
from alethic_helpers.reports.export.environments import group_environments
from alethic_helpers.reports.export.equations import Equation
from alethic_helpers.reports.export.mathml import typeset
from alethic_helpers.reports.export.page import (
    Cells,
    Draft,
    ImageKind,
    Language,
    Mark,
    MarkStatus,
    Page,
    Review,
)
from alethic_helpers.reports.export.reader import Reader, printable
from alethic_helpers.reports.export.tree import (
    NO_ATTRIBUTES,
    Node,
    box,
    node,
    paragraph,
    plain,
    rewrite,
    text,
)
from alethic_helpers.reports.export.words import (
    CHAIN_TONES,
    STATUS_TONES,
    VERDICT_TONES,
    status_key,
    verdict_word,
    word,
)
from alethic_helpers.reports.words import figure

_SPACE: Node = {"t": "Space"}
_GAP = [text("\u2002"), _SPACE]
# A longer detail would make the margin taller than its equation, so it goes underneath.
_MARGIN_CHARACTERS = 64


@dataclass
class Document:
    title: list[Node]
    name: str  # the title as plain text, for a tab or a file's properties
    status: str  # in words; empty for a plain file
    language: Language
    blocks: list[Node]
    has_margin: bool
    equations: list[Equation]
    warnings: list[str]
    cells: Cells | None = None
    beside: dict[str, bytes] = field(default_factory=dict)  # files that a writer wants beside its own

    def all_warnings(self) -> list[str]:
        failures = [
            f"The formula on {equation.place} is shown as its source, as {equation.problem}: "
            + _shortened(equation.source)
            for equation in self.equations
            if equation.problem
        ]
        return list(dict.fromkeys(self.warnings + failures))


def _shortened(source: str) -> str:
    line = " ".join(source.split())
    return line if len(line) <= 160 else line[:160] + "…"


def lay_out(page: Page, fallback_name: str, *, is_web: bool = False, images: ImageKind = "svg") -> Document:
    """Only the web page has links, statements that fold away, and the picture."""
    reader, language = Reader(), page.language
    body = reader.add(page.body, "the text")
    problem = reader.add(page.problem, "the problem")
    notes = [reader.add(note, "a note") for note in page.notes]
    issues = [reader.add(issue, "an open issue") for issue in page.issues]
    reviews = [reader.add(review.text, "a review") for review in page.reviews]
    texts = reader.read()

    title, content = _take_title(texts[body])
    title = title or reader.line(page.title, "the title")
    evidence = _evidence_of(page, reader.displays(body), reader.warnings)
    audit = Audit(page, evidence, reader, is_web)
    content = rewrite(content, {"Display": lambda old: [_display(old[0], audit)]})
    content = sentences.marked(content, audit, reader.formulas(body))
    marks = [mark for marks in evidence.values() for mark in marks] + [one.mark for one in page.in_sentences]

    remarks = _basis(page, reader, is_web) + [block for note in notes for block in _minor(texts[note])]
    if page.status_line:
        blocks = [box("caption", [paragraph(*reader.line(page.status_line, "the status"))])]
    else:
        blocks = _status(page, audit.headline(), marks, remarks)
    if texts[problem]:
        blocks.append(
            box("problem", [box("label", [_line(word("problem", language))]), *_minor(texts[problem])])
        )
    content = group_environments(_from_level_one(content))
    if page.figures:
        from alethic_helpers.reports.export.figures import placed

        content = placed(content, page.figures, reader.displays(body), images, reader, language)
    blocks += content
    blocks += [box("caption", [paragraph(*reader.line(why, "a note"))]) for why in page.left_out]
    blocks += sentences.listed(audit) + audit.trusted()
    if issues:
        items = [_minor(texts[issue]) for issue in issues]
        blocks += [_heading("issues", language), node("BulletList", items)]
    if reviews:
        blocks.append(_heading("reviews", language))
        blocks += [
            _review(each, texts[index], language) for each, index in zip(page.reviews, reviews, strict=True)
        ]
    if page.run:
        blocks += [_heading("run", language), *_run(page)]
    if marks:
        blocks.append(_legend(marks, language))

    typeset(reader.equations)
    return Document(
        title=title,
        name=plain(title) or printable(fallback_name),
        status=word(status_key(page), language) if page.status else "",
        language=language,
        blocks=rewrite(blocks, {"Div": lambda div: list(div[1])}),
        has_margin=bool(evidence),
        equations=reader.equations,
        warnings=reader.warnings,
        cells=page.cells,
    )


def _line(words: str) -> Node:
    return paragraph(text(words))


def _heading(key: str, language: Language) -> Node:
    return node("Header", [1, NO_ATTRIBUTES, [text(word(key, language))]])


def _badge(tone: str, words: str) -> Node:
    return node("Badge", [tone, printable(words)])


def _take_title(blocks: list[Node]) -> tuple[list[Node], list[Node]]:
    """A lone `#` heading is the title, if nothing but a quotation (the status of an output.md) is above it."""
    tops = [index for index, block in enumerate(blocks) if block["t"] == "Header" and block["c"][0] == 1]
    if len(tops) == 1 and all(block["t"] == "BlockQuote" for block in blocks[: tops[0]]):
        return blocks[tops[0]]["c"][2], blocks[: tops[0]] + blocks[tops[0] + 1 :]
    return [], blocks


def _from_level_one(blocks: list[Node]) -> list[Node]:
    shift = min((block["c"][0] for block in blocks if block["t"] == "Header"), default=1) - 1
    return rewrite(
        blocks, {"Header": lambda old: [node("Header", [min(max(old[0] - shift, 1), 3), *old[1:]])]}
    )


def _minor(blocks: list[Node]) -> list[Node]:
    """The headings of a quoted text are no sections of ours."""
    return rewrite(blocks, {"Header": lambda heading: [paragraph(node("Strong", heading[2]))]})


def _evidence_of(page: Page, displays: list[Equation], warnings: list[str]) -> dict[Equation, Sequence[Mark]]:
    warnings += [
        f"There is evidence for display {number}, but the text has {len(displays)}; it was left out."
        for number in page.evidence
        if not 1 <= number <= len(displays)
    ]
    if not any(page.evidence.values()):
        return {}
    return {each: page.evidence.get(number) or [Mark("unchecked")] for number, each in enumerate(displays, 1)}


def _display(equation: Equation, audit: Audit) -> Node:
    """Links with the same finding share one mark."""
    marks, language = audit.evidence.get(equation, ()), audit.language
    groups: dict[tuple[str, str], list[int]] = {}
    for link, mark in enumerate(marks, 1):
        groups.setdefault((mark.status, mark.detail), []).append(link)

    beside, below = [], []
    for (status, words), links in groups.items():
        head = [_badge(status, word(status, language))]
        if len(groups) > 1:
            key = "links" if links[1:] else "link"
            head += [_SPACE, text(word(key, language, links=_ranges(links, language)))]
        elif len(links) > 1:
            head.append(text(f"\u00a0×{len(links)}"))
        detail = audit.reader.line(words, "a mark")
        lines = [audit.premises(equation.anchor, [marks[link - 1] for link in links])]
        if detail and (status == "refuted" or len(words) > _MARGIN_CHARACTERS):
            below.append(box("finding", [paragraph(*head, text(word("colon", language)), *detail)]))
        else:
            lines.append(detail)
        for line in filter(None, lines):
            head = [*head, {"t": "LineBreak"}, *line]
        beside.append(box("mark", [paragraph(*head)]))
    if equation.in_table:
        beside, below = [], beside + below
    return node("Display", [equation, beside, below + audit.statements(marks)])


def _ranges(links: list[int], language: Language) -> str:
    present = set(links)
    firsts = [link for link in links if link - 1 not in present]
    lasts = [link for link in links if link + 1 not in present]
    spans = (
        f"{first}–{last}" if last > first else str(first) for first, last in zip(firsts, lasts, strict=True)
    )
    return word("comma", language).join(spans)


def _basis(page: Page, reader: Reader, is_web: bool) -> list[Node]:
    if not (basis := page.builds_on):
        return []
    name = text(printable(basis.name))
    link = node("Link", [NO_ATTRIBUTES, [name], [basis.address, ""]]) if is_web and basis.address else name
    problem = reader.line(basis.problem, "the earlier problem")
    return [paragraph(text(word("builds_on", page.language)), link, text(" — "), *problem)]


def _status(page: Page, headline: list[Node], marks: list[Mark], notes: list[Node]) -> list[Node]:
    language, blocks, tone = page.language, [], "unchecked"
    if page.status:
        tone, says = STATUS_TONES[page.status], word(f"{status_key(page)}.says", language)
        if page.confidence is not None:
            says += word("space", language) + word("confidence", language, confidence=figure(page.confidence))
        blocks += [
            box("verdict", [paragraph(_badge(tone, word(status_key(page), language)))]),
            *headline,
            _line(says),
        ]
        if page.status == "solved" and page.chain in ("broken", "unstated"):
            tone = CHAIN_TONES[page.chain]  # the frame is green only where the machine agrees
    else:
        blocks += headline
    if counts := Counter(mark.status for mark in marks):
        tally = [text(word("tally", language))]
        for status in get_args(MarkStatus):
            if counts[status]:
                parts = (str(counts[status]), word(status, language))
                tally += [*_GAP, _badge(status, " ".join(reversed(parts) if language == "zh" else parts))]
        blocks.append(paragraph(*tally))
    return [box(f"status-{tone}", blocks + notes)] if blocks or notes else []


def _verdict(verdict: str, language: Language) -> Node:
    return _badge(VERDICT_TONES.get(verdict, "unchecked"), verdict_word(verdict, language))


def _review(review: Review, blocks: list[Node], language: Language) -> Node:
    head = [node("Strong", [text(printable(review.who))]), *_GAP, _verdict(review.verdict, language)]
    if review.confidence is not None:
        head += [*_GAP, text(word("review_confidence", language, confidence=figure(review.confidence)))]
    # A report puts each of its labels on a line of its own.
    lines = rewrite(_minor(blocks), {"SoftBreak": lambda _: [{"t": "LineBreak"}]})
    return box("review", [paragraph(*head), *lines])


def _run(page: Page) -> list[Node]:
    language, blocks = page.language, []
    for number, iteration in enumerate(page.run, 1):
        rows = [box("label", [_line(word("iteration", language, number=number))])]
        for index, candidate in enumerate(iteration.candidates, 1):
            row = (
                [text(word("candidate", language, number=index)), *_GAP]
                if len(iteration.candidates) > 1
                else []
            )
            for revision, draft in enumerate(candidate.drafts or [Draft()]):
                row += [_SPACE, text("→"), _SPACE] if revision else []
                row.append(_draft(draft, language))
            rows.append(paragraph(*row))
        blocks.append(box("iteration", rows))
    return [box("caption", [_line(word("run.explained", language))]), *blocks]


def _draft(draft: Draft, language: Language) -> Node:
    inlines = [_verdict(draft.verdict, language)]
    if draft.confidence is not None:
        inlines.append(text(f"\u00a0{figure(draft.confidence)}"))
    if draft.delivered:
        inlines.append(node("Strong", [text(f"\u00a0·\u00a0{word('delivered', language)}")]))
    attributes: list[Any] = ["", ["draft", "delivered"] if draft.delivered else ["draft"], []]
    return node("Span", [attributes, inlines])


def _legend(marks: list[Mark], language: Language) -> Node:
    used = {mark.status for mark in marks}
    lines = [
        paragraph(
            _badge(each, word(each, language)),
            text(word("colon", language) + word(f"{each}.means", language)),
        )
        for each in get_args(MarkStatus)
        if each in used
    ]
    title = box("label", [_line(word("legend", language))])
    return box("legend", [title, *lines, _line(word("legend.links", language))])
