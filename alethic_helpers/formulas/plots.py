"""From a `plot` line to its curves: each symbol gets its value, and each formula its points."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from alethic_helpers.checker.clock import within
from alethic_helpers.checker.kernel.terms import ZERO, Rejected, Term, substitute
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax.dimensions import clash, is_bare
from alethic_helpers.checker.trees import is_name, joined
from alethic_helpers.errors import AlethicError
from alethic_helpers.formulas.curves import Trace, trace, trace_whole
from alethic_helpers.formulas.plot_lines import LeftOut, Request, read_request
from alethic_helpers.formulas.sheet import Formula, Sheet
from alethic_helpers.formulas.spelling import figure, with_unit
from alethic_helpers.formulas.symbols import Symbol
from alethic_helpers.formulas.values import numeral, real_value_of

MOST_PLOTS, MOST_FORMULAS, MOST_VALUES = 12, 4, 8
SECONDS = 20  # of CPU time, for one plot


@dataclass(frozen=True)
class Setting:
    """A value that a symbol is given, in its declared unit. It may be a formula in others that have one."""

    symbol: Symbol
    value: Term
    latex: str  # with its unit

    @property
    def written(self) -> str:
        return f"{self.symbol.latex} = {self.latex}"


@dataclass(frozen=True)
class Curve:
    formula: Formula
    term: Term  # in the axis and the symbols of `values`, each in its declared unit
    member: Setting | None  # of the family
    values: dict[str, float]
    trace: Trace


@dataclass(frozen=True)
class Plot:
    axis: Symbol
    ends: tuple[float, float]
    window: tuple[float, float]  # of the upright axis
    logarithmic: set[str]
    formulas: list[Formula]
    family: list[Setting]
    curves: list[Curve]
    settings: list[Setting]  # those that all curves share
    helpers: list[Formula]  # other displays, which gave a symbol its value

    @property
    def is_discrete(self) -> bool:
        return "integer" in self.axis.kind


def plots_of(sheet: Sheet) -> Iterator[tuple[int, Plot | LeftOut]]:
    """Each with its line in the claims."""
    for count, (line, keys, body) in enumerate(sheet.claims.plots):
        yield (
            line,
            _attempt(sheet, keys, body) if count < MOST_PLOTS else LeftOut("too_many", most=MOST_PLOTS),
        )


def _attempt(sheet: Sheet, keys: Sequence[str], body: str) -> Plot | LeftOut:
    try:
        return within(SECONDS, lambda: _Plotter(sheet, keys, read_request(body)).plot()) or LeftOut(
            "too_slow"
        )
    except LeftOut as why:
        return why
    except Unsure as error:
        return LeftOut("unreadable", why=error.reason)
    except AlethicError as error:
        return LeftOut("unreadable", why=error.message)
    except (Rejected, RecursionError, ArithmeticError, MemoryError):
        return LeftOut("too_large")


class _Plotter:
    def __init__(self, sheet: Sheet, keys: Sequence[str], request: Request) -> None:
        self.sheet, self.request, self.library = sheet, request, sheet.library
        self.formulas = self.chosen(keys)
        self.last = max((int(key) for key in keys if key in self.library.links), default=0)
        self.display = self.library.links[str(self.last)].display
        self.axis, self.given = self.setting(request.axis, request.ends[0]).symbol, dict[str, Setting]()
        self.family: list[Setting] = []
        self.fixed: list[Term] = []  # conditions that do not speak of the axis
        self.used: dict[str, Setting] = {}
        self.helpers: dict[str, Formula] = {}
        for name, texts in request.values.items():
            settings = [self.setting(name, text) for text in texts]
            if settings[0].symbol == self.axis or settings[0].symbol.name in self.given:
                raise LeftOut("twice", name=name)
            if len(settings) > MOST_VALUES or (settings[1:] and self.family):
                raise LeftOut("families", most=MOST_VALUES)
            self.family = settings if settings[1:] else self.family
            self.given[settings[0].symbol.name] = settings[0]

    def chosen(self, keys: Sequence[str]) -> list[Formula]:
        formulas = self.sheet.formulas(keys)
        displays = {self.library.stated(formula.key)[0].display for formula in formulas}
        for key in keys:
            if key in self.sheet.findings and self.sheet.findings[key].status == "refuted":
                raise LeftOut("refuted", label=self.library.label(key))
            if (link := self.library.stated(key)[0]).display not in displays:
                self.library.read(link)  # its own reason, if it has one, says more
                raise LeftOut("not_closed", label=self.library.label(key))
        if len(formulas) > MOST_FORMULAS:
            raise LeftOut("too_many_formulas", most=MOST_FORMULAS)
        if len({formula.head.dimension for formula in formulas} - {None}) > 1:
            raise LeftOut("dimensions")
        return formulas

    def sides(self, name: str, text: str) -> tuple[Term, Term]:
        links = self.library.parsed(f"{name} = {text}", self.display)
        claim = self.library.read(links[0]).claim
        if links[1:] or claim.op != "eq":
            raise LeftOut("bad_value", name=name, value=text)
        return claim.args[0], claim.args[1]

    def setting(self, name: str, text: str) -> Setting:
        head, value = self.sides(name, text)
        formula = self.sheet.given(head, value) if is_name(head) else None
        if not formula or clash(Term("eq", head, value), self.library.scope):
            raise LeftOut("bad_value", name=name, value=text)
        if is_bare(value):
            text = figure(float(text)) if re.fullmatch(r"-?0\.0000\d+", text) else text
            return Setting(formula.head, formula.value, with_unit(text, formula.head.unit))
        return Setting(formula.head, formula.in_declared_units, text)

    def expanded(self, term: Term, inside: tuple[str, ...] = ()) -> Term:
        """Until only the axis and symbols with a value are left."""
        formulas = {}
        for name in sorted(term.free - {self.axis.name}):
            symbol = self.sheet.symbols.known[name]
            if name in inside:
                raise LeftOut("no_value", name=symbol.latex)
            helper = self.sheet.giving(name, self.last)
            is_tied = helper and self.sheet.is_definition(helper) and self.axis.name in helper.value.free
            if name in self.given and is_tied:
                raise LeftOut("varies", name=symbol.latex, axis=self.axis.latex)
            if name in self.given:
                self.used[name] = self.given[name]
            elif symbol.default is not None and not is_tied:
                self.used[name] = Setting(
                    symbol, numeral(symbol.default), with_unit(figure(symbol.default), symbol.unit)
                )
            elif helper:
                self.helpers[name] = helper
                formulas[name] = self.expanded(helper.in_declared_units, (*inside, name))
            else:
                raise LeftOut("no_value", name=symbol.latex)
        return substitute(term, formulas)

    def number(self, term: Term, member: Setting | None, inside: tuple[str, ...] = ()) -> float:
        term = self.expanded(term)
        point = {}
        for name in term.free:
            if name == self.axis.name or name in inside:
                raise LeftOut("no_value", name=self.sheet.symbols.known[name].latex)
            setting = member if member and member.symbol.name == name else self.used[name]
            point[name] = self.number(setting.value, member, (*inside, name))
        if (found := real_value_of(term, point)) is None:
            raise LeftOut("not_a_number")
        return found

    def limited(self, formula: Formula, term: Term) -> Term:
        """It has a value only where the step's conditions hold. A range keeps its ends."""
        heads, tests = {one.head.name for one in self.formulas}, []
        for test in (one for one in self.sheet.ranges(formula) if heads.isdisjoint(one.free)):
            known = dict(self.used), dict(self.helpers)
            with suppress(LeftOut):  # it speaks of a symbol that has no value here
                whole = self.expanded(test)
                if self.axis.name in test.free or (self.axis.name in whole.free and whole.free <= term.free):
                    tests.append(Term("le", *whole.args))
                    continue
                if whole.free <= term.free:
                    self.fixed.append(whole)
            self.used, self.helpers = known
        return Term("cases", term, joined("and", dict.fromkeys(tests))) if tests else term

    def refuse_misfits(self, values: dict[str, float]) -> None:
        for test in self.fixed:
            if test.free <= values.keys() and real_value_of(Term("cases", ZERO, test), values) is None:
                raise LeftOut("misfit", condition=latex(test))

    def plot(self) -> Plot:
        request, axis, unit = self.request, self.axis, self.formulas[0].head.size
        low, high = (self.number(self.setting(request.axis, end).value, None) for end in request.ends)
        if not low < high or ("x" in request.logarithmic and low <= 0):
            raise LeftOut("bad_range")
        terms = [self.expanded(formula.in_declared_units) for formula in self.formulas]
        varied = self.family[0].symbol if self.family else axis
        members: list[Setting | None] = [*self.family] or [None]
        curves: list[Curve] = []
        for formula, whole in zip(self.formulas, terms, strict=True):
            term = whole if formula.head.size == unit else whole * numeral(formula.head.size / unit)
            self.fixed.clear()
            term, earlier = self.limited(formula, term), None
            for member in members:
                own = self.used | ({varied.name: member} if member else {})
                names = sorted(term.free - {axis.name})
                values = {name: self.number(own[name].value, member, (name,)) for name in names}
                if values == earlier:  # this formula is the same for the whole family
                    curves[-1] = replace(curves[-1], member=None)
                    continue
                self.refuse_misfits(values)
                tracer = trace_whole if "integer" in axis.kind else trace
                found, earlier = tracer(term, values, axis.name, (low, high), request.logarithmic), values
                if not found:
                    raise LeftOut("no_points", label=self.library.label(formula.key))
                curves.append(Curve(formula, term, member, values, found))
        if not any(axis.name in term.free for term in terms):
            raise LeftOut("constant", name=axis.latex)
        if self.family and not any(curve.member for curve in curves):
            raise LeftOut("constant", name=varied.latex)
        return Plot(
            axis,
            (low, high),
            self.window(curves),
            request.logarithmic,
            self.formulas,
            self.family,
            curves,
            [setting for setting in self.used.values() if setting.symbol != varied],
            list(self.helpers.values()),
        )

    def window(self, curves: Sequence[Curve]) -> tuple[float, float]:
        is_log = "y" in self.request.logarithmic
        if not self.request.window:
            return _window(curves, is_log)
        ends = [
            self.sheet.symbols.plain(self.sides(self.request.axis, end)[1]) for end in self.request.window
        ]
        low, high = (self.number(end, None) for end in ends)
        if not low < high or (is_log and low <= 0):
            raise LeftOut("bad_range")
        return low, high


def _window(curves: Sequence[Curve], is_log: bool) -> tuple[float, float]:
    """The first formula sets the scale. Another that runs far away from it, as an approximation may, is cut off."""

    def level(y: float) -> float:
        return math.log10(y) if is_log else y

    own = [level(y) for curve in curves if curve.formula is curves[0].formula for y in curve.trace.usual]
    low, high = min(own), max(own)
    near, far = (high - low) * 0.3, high - low
    bottom, top = low, high
    for curve in curves:
        least, most = map(level, curve.trace.usual)
        seen = sum(low - near <= level(y) <= high + near for _, y in curve.trace.points)
        is_cut = far and seen > len(curve.trace.points) / 20
        bottom = min(bottom, low - near if is_cut and least < low - far else least)
        top = max(top, high + near if is_cut and most > high + far else most)
    margin = (top - bottom) * 0.05 or abs(top) * 0.5 or 1
    if is_log:
        return 10 ** (bottom - margin), 10 ** (top + margin)
    # A quantity that comes close to zero is shown from zero.
    return 0 if 0 <= bottom < top / 3 else bottom - margin, top + margin
