"""A page as a handout: the problem, the text and its figures, under one line of status."""

from __future__ import annotations

from alethic_helpers.reports.export.page import Page
from alethic_helpers.reports.export.words import status_key, word


def as_handout(page: Page) -> Page:
    return Page(
        body=page.body,
        title=page.title,
        language=page.language,
        status=page.status,
        own_work=page.own_work,
        read_in_part=page.read_in_part,
        problem=page.problem,
        figures=page.figures,
        cells=page.cells,
        status_line=status_line(page),
    )


def status_line(page: Page) -> str:
    """It stands with no marks and no list of what is trusted, so it refers to neither."""
    language, said = page.language, []
    if page.status:
        key = status_key(page)
        said.append(word(key, language) + word("colon", language) + word(f"{key}.says", language))
    if page.chain in ("proved", "tested"):
        said.append(word(f"handout.{page.chain}", language))
        marks = [
            *(mark for marks in page.evidence.values() for mark in marks),
            *(one.mark for one in page.in_sentences),
        ]
        if any(mark.status == "refuted" for mark in marks):
            said.append(word("handout.refuted", language))
    else:
        said.append(page.headline or word("handout.unchecked", language))
    if not page.status:
        said.append(word("handout.unreviewed", language))
    return word("space", language).join(said)
