"""The conclusion as code: a Python module, or the cells of a notebook."""

from __future__ import annotations

from dataclasses import replace

from alethic_helpers.checker.clock import within
from alethic_helpers.errors import AlethicError
from alethic_helpers.formulas import cells, functions
from alethic_helpers.formulas.python_names import python_names
from alethic_helpers.formulas.sheet import Formula, Sheet
from alethic_helpers.formulas.symbols import Symbol
from alethic_helpers.reports.evidence import Locator
from alethic_helpers.reports.export.handout import status_line
from alethic_helpers.reports.export.page import Cells, Figure, Page
from alethic_helpers.reports.plots import PlotDrawing, numbers_of
from alethic_helpers.words import phrase

_SECONDS = 60  # of CPU time
_OTHERWISE = "Export it as .html, .pdf, .tex or .docx instead."


class Code:
    def __init__(self, page: Page) -> None:
        if not page.source or not page.source.claims.strip():
            raise AlethicError(
                "no_claims",
                "Code is made from the checked formulas, and this text has no claims file. Put one beside it "
                "that declares the symbols and has a line such as `conclusion : 3`.",
            )
        self.page, self.language = page, page.language
        self.sheet = Sheet(page.source.text, page.source.claims, page.source.report)
        self.locator = Locator(page.source.report.links, None, page.language)
        self.formulas = within(_SECONDS, lambda: self.sheet.formulas(self.sheet.conclusion)) or []
        self.names = functions.function_names(self.formulas, numbers_of(self.sheet, self.formulas))

    def module(self) -> str:
        if not self.formulas:
            raise self.nothing()
        return functions.module(
            [self.words("module"), self.page.problem[:2000], status_line(self.page)], self.functions()
        )

    def in_notebook(self) -> Page:
        """The page, with a cell for each plot and those of the conclusion."""
        figures = [_with_cell(figure, number) for number, figure in enumerate(self.page.figures, 1)]
        closing = []
        if self.formulas:
            closing.append((self.words("as_sympy"), cells.sympy_cell(self.formulas, self.names)))
            closing.append((self.words("as_functions"), "\n\n\n".join(self.functions())))
        code = [*(figure.code for figure in figures if figure.code), *(source for _, source in closing)]
        if not code:
            raise self.nothing()
        imports, helpers = functions.preamble(code)
        setup = "\n\n\n".join([functions.waiver(code) + "\n".join(imports), *helpers])
        return replace(self.page, figures=figures, cells=Cells(setup, closing))

    def warnings(self) -> list[str]:
        findings, keys = (
            self.sheet.findings,
            [key for key in self.sheet.conclusion if key in self.sheet.findings],
        )
        written = {findings[formula.key].display for formula in self.formulas if formula.key in findings}
        lacking = dict.fromkeys(
            self.locator.name(findings[key]) for key in keys if findings[key].display not in written
        )
        said = [self.words("not_closed", place=place) for place in lacking]
        return said + [self.page.headline] * (self.page.chain == "broken")

    def nothing(self) -> AlethicError:
        if not self.sheet.conclusion:
            return AlethicError(
                "no_closed_form",
                "The claims name no equation as the conclusion, so there is no closed form to compute. If the "
                f"text has one, name it in a line such as `conclusion : 3`. A theorem has none. {_OTHERWISE}",
            )
        return AlethicError(
            "no_closed_form",
            "The conclusion has no closed form to compute: it gives no quantity as a formula in others that "
            f"the checker can read. A theorem, an inequality and an operator identity have none. {_OTHERWISE}",
        )

    def functions(self) -> list[str]:
        return [
            functions.function(name, formula, self.documentation(formula))
            for name, formula in zip(self.names, self.formulas, strict=True)
        ]

    def documentation(self, formula: Formula) -> list[str]:
        link, names = self.sheet.findings.get(formula.key), python_names(one.name for one in formula.symbols)
        arguments = [
            f" {names[one.name]}: {self.described(one, names[one.name])}{self.defined(one, formula)}"
            for one in formula.symbols
        ]
        conditions = [f" {one}" for one in link.conditions] if link else []
        state = [phrase(f"chain.brief_{self.page.chain or 'unstated'}", self.language)]
        if link:
            status = phrase(f"page.{link.status}", self.language)
            state.append(self.words("step", place=self.locator.name(link), status=status))
        return [
            formula.written,
            "\n".join([self.words("arguments"), *arguments]) if arguments else "",
            f"{self.words('returns')}\n {self.described(formula.head, '')}",
            "\n".join([self.words("conditions"), *conditions]) if conditions else "",
            phrase("separator", self.language).join(state) + "\n" + status_line(self.page),
        ]

    def described(self, symbol: Symbol, name: str) -> str:
        unit = symbol.unit or ("1" if symbol.dimension == () else self.words("no_unit"))
        return f"{symbol.latex * (symbol.latex != name)} [{unit}]" + self.words("whole") * (
            "integer" in symbol.kind
        )

    def defined(self, symbol: Symbol, formula: Formula) -> str:
        """A caller must know that it is not free to choose."""
        found = self.sheet.giving(symbol.name, int(formula.key)) if formula.key.isdigit() else None
        return (
            self.words("defined", formula=found.written) if found and self.sheet.is_definition(found) else ""
        )

    def words(self, key: str, **values: object) -> str:
        return phrase(f"code.{key}", self.language, **values)


def _with_cell(figure: Figure, number: int) -> Figure:
    if not isinstance(figure.drawing, PlotDrawing):
        return figure
    try:
        from alethic_helpers.formulas.drawing import legible
    except ModuleNotFoundError:  # its drawing says so
        return figure
    return replace(
        figure, code=cells.plot_cell(figure.drawing.plot, figure.drawing.labels.changed(legible), number)
    )
