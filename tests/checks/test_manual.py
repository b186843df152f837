"""Each example of the manual and of the authors' pages checks as it stands."""

import re
from pathlib import Path

import pytest

from alethic_helpers.checker.document import check_document

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "docs/claims.md", *sorted(ROOT.glob("skills/*/theories/*.md"))]
EXAMPLE = re.compile(r"```markdown\n([^`]*)```\s*```claims\n([^`]*)```")


def examples(page):
    return EXAMPLE.findall(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("document", "claims"),
    [
        pytest.param(*example, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, example in enumerate(examples(page), 1)
    ],
)
def test_an_example_is_confirmed(document, claims):
    report = check_document(document, claims)
    assert report.problems == ()
    assert report.counts["unchecked"] == report.counts["refuted"] == 0
    assert report.counts["proved"] + report.counts["tested"]


def test_each_theory_has_an_example_on_its_page_and_in_the_manual():
    manual = PAGES[0].read_text(encoding="utf-8")
    for page in PAGES[1:]:
        assert examples(page)
        assert EXAMPLE.search(manual.split(f"/{page.name})\n")[1].partition("\n#")[0])
