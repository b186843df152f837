"""What an export shows, as plain data. Cheap to import: it loads nothing but the standard library."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

from alethic_helpers.reports.trusted_item import Trusted

if TYPE_CHECKING:
    from alethic_helpers.checker.report import CheckReport

Language = Literal["en", "zh"]
Status = Literal["solved", "unsolved", "false_premise", "stopped"]
MarkStatus = Literal["proved", "tested", "assumed", "unchecked", "refuted"]
Chain = Literal["proved", "tested", "broken", "unstated"]
ImageKind = Literal["svg", "png", "pdf"]


@dataclass(frozen=True)
class Mark:
    """The machine's finding on one link. `detail` is plain text: the reason, or the counterexample."""

    status: MarkStatus
    detail: str = ""
    label: str = ""  # by which other marks, and the chain, name this link
    premises: Sequence[str] = ()  # labels, of marks or of what is trusted
    conditions: Sequence[str] = ()  # LaTeX
    statement: Sequence[str] = ()  # what was judged, in the checker's lines


@dataclass(frozen=True)
class SentenceMark:
    """The finding on a link that stands in a sentence."""

    mark: Mark
    formula: str  # LaTeX
    line: int
    number: int | None = None  # of its formula among all of the body, from 0; None if no formula shows it


@dataclass(frozen=True)
class Review:
    """`who` is plain text and `text` is Markdown. A `verdict` that a role can give is put into words."""

    who: str
    verdict: str
    confidence: float | None = None
    text: str = ""


@dataclass(frozen=True)
class Draft:
    """One text of a candidate. An empty `verdict` means that it has no readable review."""

    verdict: str = ""
    confidence: float | None = None
    delivered: bool = False


@dataclass(frozen=True)
class Candidate:
    """The first draft, then each revision of it."""

    drafts: Sequence[Draft]


@dataclass(frozen=True)
class Iteration:
    candidates: Sequence[Candidate]


@dataclass(frozen=True)
class Figure:
    """A picture with a caption, in every format. Draw it dark on nothing: a dark page inverts its lightness."""

    caption: str  # plain text, with `$...$` for formulas
    drawing: Callable[[ImageKind], bytes]  # asked for one kind only; `figures.Svg` makes any of them from SVG
    after: int = 0  # the display of the body that it follows, counted from 1; 0 puts it at the end
    width: float = 14  # in centimetres
    code: str = ""  # Python that draws it, for a notebook
    leads: bool = False  # it stands where the proof begins, whatever `after` says
    is_inline: bool = False  # its SVG goes into a web page as markup, so it must hold no text but our own


@dataclass(frozen=True)
class Source:
    """The text as it was checked, from which plots and code are made. `report` is in the terms of the body."""

    text: str
    claims: str
    report: CheckReport


@dataclass(frozen=True)
class Cells:
    """A notebook's own code."""

    setup: str
    closing: Sequence[tuple[str, str]]  # Markdown, and the code under it


@dataclass(frozen=True)
class Basis:
    """The result that a follow-up builds on."""

    name: str
    problem: str  # plain text, with `$...$` for formulas
    page: Path
    address: str = ""

    def seen_from(self, target: Path) -> Basis:
        """Relative, so that the link outlives a move of the project, and names no user's folder."""
        try:
            path = Path(os.path.relpath(self.page, target.resolve().parent))
        except ValueError:  # on another drive
            return replace(self, address=self.page.as_uri())
        return replace(self, address=quote(os.fsencode(path.as_posix())))


@dataclass(frozen=True, kw_only=True)
class Page:
    """`problem`, `body`, and each of `notes` and `issues` are Markdown. An empty part is left out."""

    body: str
    # Plain text, with `$...$` for formulas. A `#` heading that opens the body is the title instead.
    title: str = ""
    language: Language = "en"
    status: Status | None = None  # None for a plain file
    own_work: bool = False  # the body is the user's own, so the status is worded as the verdict of a check
    read_in_part: bool = False  # some of that work is not in the body
    confidence: float | None = None
    chain: Chain | None = None
    headline: str = ""  # plain text, with `$...$` for formulas: the sentence on the chain
    conclusion: Sequence[str] = ()  # the labels of the conclusion's marks
    trusted: Sequence[Trusted] = ()
    problem: str = ""
    # Display of the body, counted from 1 as `find_displays` counts -> one mark a link, in reading order.
    # Once any display has marks, a display with none is shown as unchecked.
    evidence: Mapping[int, Sequence[Mark]] = field(default_factory=dict)
    in_sentences: Sequence[SentenceMark] = ()
    notes: Sequence[str] = ()  # shown under the status
    reviews: Sequence[Review] = ()
    issues: Sequence[str] = ()
    run: Sequence[Iteration] = ()
    figures: Sequence[Figure] = ()
    source: Source | None = None  # the export adds the plots that its claims ask for
    builds_on: Basis | None = None
    # The export sets these.
    left_out: Sequence[str] = ()  # plain text: why a plot is missing
    status_line: str = ""  # plain text, with `$...$` for formulas: all that a handout says of its status
    cells: Cells | None = None
