"""Writes a link out by components, as tokens. Each repeated index is summed in the product that has it twice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from alethic_helpers.checker.claims.declarations import COMMA
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax.cursor import Setting
from alethic_helpers.checker.theories.indices.components import (
    MATRIX,
    Tokens,
    braced,
    component,
    determinant,
    moved,
    times,
    total,
    written,
)
from alethic_helpers.checker.theories.indices.occurrences import Occurrence, Occurrences
from alethic_helpers.checker.theories.indices.restrictions import Test, test_of
from alethic_helpers.checker.theories.indices.space import Space, closing, scripts_at, with_components
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.spellings import FUNCTION_NAMES
from alethic_helpers.notation.tokens import Token, depth_change, to_latex

SLOPE = Token("\\slope")  # then a variable, and what is differentiated
ENTRY = Token("\\entry")  # then an axis, and a vector

_MAX_TOKENS = 120_000
_MAX_ASSIGNMENTS = 4096
_NOT_LINEAR = (FUNCTION_NAMES - {"\\tr", "\\Tr"}) | {"|", "\\|", "/", "\\div", "\\prod"}
_PREFIXES = (
    frozenset(("\\delta", "\\bar", "\\sqrt", "\\dot", "\\ddot", "\\vec", "\\hat", "\\mathbf"))
    | FUNCTION_NAMES
)
_SIGNS = frozenset("+-")

Slot = tuple[str, bool]  # a letter, and whether it is upper
Values = Mapping[str, int]  # of the letters; `^` before a letter says that it is in the other position


@dataclass
class Part:
    free: list[Slot]
    emit: Callable[[Values], Tokens | None]
    raw: Tokens = field(default_factory=list)  # if it has no index at all
    is_constant: bool = False
    has_fixed_index: bool = False


def _raw(tokens: Sequence[Token]) -> Part:
    return Part([], lambda _: list(tokens), list(tokens))


def _or_zero(part: Part, values: Values) -> Tokens:
    found = part.emit(values)
    return written("0") if found is None else found


class Expander:
    def __init__(self, space: Space, setting: Setting, link: Sequence[Token], sums_squares: bool) -> None:
        self.space, self.setting, self.notes = space, setting, setting.notes
        self.occurrences = Occurrences(space, setting, link)
        self.sums_squares = sums_squares
        self.squared: set[str] = set()
        self.outer: list[
            Slot
        ] = []  # the free indices of the left side, for a list of components on the right
        self.spent = 0
        self.open: list[str] = []  # the letters of the sums around the place that is being read

    def assignments(self, letters: Sequence[str], values: Values, tests: Sequence[Test] = ()) -> list[Values]:
        ranges = [self.space.indices[letter].values for letter in letters]
        if len(letters) > 8 or len(every := list(product(*ranges))) > _MAX_ASSIGNMENTS:
            raise Unsure("too_many_components")
        if any(self.space.indices[letter].end for letter in letters):
            self.notes.theorems.add("fixed_size")
        if (
            sum(bool(self.space.indices[one].end) for one in {*letters, *values} if one in self.space.indices)
            > 3
        ):
            raise Unsure("depends_on_size")  # no four indices can differ, which makes more things equal
        kept = {key: value for key, value in values.items() if key.lstrip("^") not in letters}
        found = ({**kept, **dict(zip(letters, one, strict=True))} for one in every)
        return [one for one in found if all(test(one) for test in tests)]

    def balanced(self, parts: Sequence[Part]) -> list[Slot]:
        """A term with no index at all stands for each component alike."""
        sets = [own for part in parts if (own := {letter for letter, _ in part.free})]
        for other in sets[1:]:
            if other != sets[0] and all(self.space.indices[letter].is_summed for letter in other ^ sets[0]):
                left, right = (", ".join(sorted(one)) for one in (sets[0], other))
                self.notes.unbalanced = reason("unbalanced", left=left, right=right)
        return list(dict(slot for part in parts for slot in part.free).items())

    def sum(self, tokens: Sequence[Token]) -> Part:
        pieces, signs = _split(tokens, _SIGNS)
        parts = [self._product(piece) for piece in pieces]
        if all(part.raw or not piece for part, piece in zip(parts, pieces, strict=True)):
            return _raw(tokens)

        def emit(values: Values) -> Tokens | None:
            terms = [
                (sign, part.emit(values))
                for sign, part, piece in zip(["", *signs], parts, pieces, strict=True)
            ]
            found = [
                token
                for sign, term in terms
                if term is not None
                for token in ([Token(sign)] * bool(sign) + term)
            ]
            self.spent += len(found)
            if self.spent > 8 * _MAX_TOKENS or len(found) > _MAX_TOKENS:
                raise Unsure("too_many_components")
            return found if set(found) - _SIGNS else None

        return Part(self.balanced(parts), emit, has_fixed_index=any(part.has_fixed_index for part in parts))

    def _product(self, tokens: Tokens) -> Part:
        parts: list[Part] = []
        explicit: list[str] = []
        tests: list[Test] = []
        at = 0
        while at < len(tokens):
            if tokens[at] == "\\sum" and (found := self._sum_sign(tokens, at)):
                if {letter for part in parts for letter, _ in part.free} & set(found[0]):
                    raise Unsure("index_clash", name=found[0][0])
                explicit, tests, at = explicit + found[0], tests + found[1], found[2]
                self.open += found[0]
            else:
                part, at = self._factor(tokens, at)
                parts.append(part)
        del self.open[len(self.open) - len(explicit) :]
        return (
            _raw(tokens)
            if not explicit and all(part.raw for part in parts)
            else self._contracted(parts, explicit, tests)
        )

    def _sum_sign(self, tokens: Tokens, at: int) -> tuple[list[str], list[Test], int] | None:
        scripts, end = scripts_at(tokens, at + 1)
        lower, upper = (list(dict(scripts).get(sign, ())) for sign in "_^")
        if not lower or lower[0] not in self.space.indices:
            return None
        head = split_at(lower, frozenset(("=", "\\ne", "<", "\\le", ">")))
        letters = [str(one) for one in head[0][0] if one != ","]
        if any(letter not in self.space.indices for letter in letters):
            return None
        index = self.space.indices[letters[0]]
        partner = [
            str(one) for one in head[0][-1] if head[1] not in ([], ["="]) and one in self.space.indices
        ]
        if partner:  # in a sum over pairs, both run
            is_usual = head[1] != ["\\ne"] and partner[0] not in {*dict(self.outer), *self.open, *tokens[:at]}
            choice = (reason("reach_of", name=f"the sum over {letters[0]}"), "")
            self.notes.choices.setdefault(choice, False)
            letters += partner * (is_usual != (choice in self.setting.turned))
        is_whole = "".join(upper) in ("", index.end or str(index.values[-1])) and (
            head[1] != ["="] or head[0][1] == [str(index.values[0])]
        )
        if not is_whole:
            raise Unsure("index_range", name=letters[0])
        return letters, [test_of(self.space, lower)] if head[1] not in ([], ["="]) else [], end

    def _contracted(
        self, parts: list[Part], explicit: Sequence[str] = (), tests: Sequence[Test] = ()
    ) -> Part:
        slots = [slot for part in parts for slot in part.free]
        counts, indices = Counter(letter for letter, _ in slots), self.space.indices
        dummies = [
            one for one in counts if counts[one] > 1 and indices[one].is_summed and one not in explicit
        ]
        for letter in dummies:
            is_level = len({is_upper for one, is_upper in slots if one == letter}) == 1
            if counts[letter] > 2 or (
                is_level
                and self.space.metric
                and self.space.metric.slots[0][1] == indices[letter].values
                and self._is_curved()
            ):
                raise Unsure("index_clash", name=letter)
        dummies += explicit
        is_linear = not any(token in _NOT_LINEAR for part in parts for token in part.raw[:1])
        if dummies and not is_linear and not self._is_linear_in(parts, dummies):
            raise Unsure("unclear_reach", name=f"the sum over {dummies[0]}")

        def term(values: Values) -> Tokens | None:
            factors = [part.emit(values) for part in parts]
            if None in factors and is_linear:
                return None
            return [token for factor in factors for token in (braced("0") if factor is None else factor)]

        def emit(values: Values) -> Tokens | None:
            if not dummies:
                return term(values)
            found = total(map(term, self.assignments(dummies, values, tests)))
            return found and braced(found)

        return Part(
            list(dict(slot for slot in slots if slot[0] not in dummies).items()),
            emit,
            is_constant=all(part.is_constant for part in parts),
            has_fixed_index=any(part.has_fixed_index for part in parts),
        )

    def _is_curved(self) -> bool:
        return not self.space.diagonal or any(one not in (["1"], ["+", "1"]) for one in self.space.diagonal)

    def _is_linear_in(self, parts: list[Part], dummies: Sequence[str]) -> bool:
        """What divides or bends may stand only after the last factor with such an index; a modulus may not at all."""
        last = max(
            (at for at, part in enumerate(parts) if {letter for letter, _ in part.free} & set(dummies)),
            default=0,
        )
        before = [token for part in parts[:last] for token in part.raw[:1] if token in _NOT_LINEAR]
        return not before or (
            set(before) == {"|"} and not any(self.space.indices[one].is_summed for one in dummies)
        )

    def _factor(self, tokens: Tokens, at: int) -> tuple[Part, int]:
        token = tokens[at]
        if scalar := self._scalar_product(tokens, at):
            return scalar
        if found := self.occurrences.at(tokens, at):
            return self._tensor(found), found.end
        if derivative := self._derivative(tokens, at):
            return derivative
        if token in ("\\ket", "\\bra"):
            end = closing(tokens, at + 1)
            letters = [one for one in tokens[at:end] if one in self.space.indices]
            label = tokens[at:end]
            if not letters:
                return _raw(label), end
            return Part(
                [(one, False) for one in letters],
                lambda values: [Token(str(values[one])) if one in letters else one for one in label],
            ), end
        if token == "\\frac" and at + 2 < len(tokens):
            return self._fraction(tokens, at)
        if token in ("^", "_") and at + 1 < len(tokens) and tokens[at + 1] != "{":
            return _raw(tokens[at : at + 2]), at + 2
        if token == "\\text{diag}" and tokens[at + 1 : at + 2] == ["("] and len(self.outer) == 2:
            end = closing(tokens, at + 1)
            entries = split_at(tokens[at + 2 : end - 1], COMMA)[0]
            return self._table(
                [
                    [one if row == column else written("0") for column in range(len(entries))]
                    for row, one in enumerate(entries)
                ]
            ), end
        if depth_change(token) > 0:
            return self._group(tokens, at)
        return self._name(tokens, at)

    def _scalar_product(self, tokens: Tokens, at: int) -> tuple[Part, int] | None:
        """(p + q)^2 and p . q, for vectors that are written with no index."""
        end = self.occurrences.bare_end(tokens, at)
        is_square = tokens[at] == "(" and tokens[end : end + 2] == ["^", "2"]
        last = (
            end + 2
            if is_square
            else self.occurrences.bare_end(tokens, end + 1)
            if tokens[end : end + 1] == ["\\cdot"]
            else 0
        )
        if not end or not last:
            return None
        letter, second = self._spare(), tokens[at:end] if is_square else tokens[end + 1 : last]
        halves = (
            self.occurrences.indexed(one, sign, letter)
            for one, sign in ((tokens[at:end], "^"), (second, "_"))
        )
        return self._suffixed(self._product(written(*halves)), []), last

    def _name(self, tokens: Tokens, at: int) -> tuple[Part, int]:
        for index in self.space.indices.values():  # the N of 1..N
            if index.end == tokens[at] != "\\infty" and tokens[at + 1 : at + 2] != ["_"]:
                self.notes.theorems.add("fixed_size")
                return Part([], lambda _: braced(str(index.values[-1]))), at + 1
        declaration, metric = self.setting.scope.find(tokens, at, self.setting.display), self.space.metric
        if not declaration:
            if metric and (tokens[at],) == metric.stem:
                found = determinant(self.space, metric.slots[0][1], metric.slots[0][1])
                return Part([], lambda _: found), at + 1
            if tokens[at : at + 3] in (["\\gamma", "^", "5"], ["\\gamma", "_", "5"]) and (
                kind := self.occurrences.gamma
            ):
                return Part([], lambda _: braced(MATRIX, kind.built_in, "5"), is_constant=True), at + 3
            return _raw(tokens[at : at + 1]), at + 1
        end = at + len(declaration.name)
        if not declaration.arguments or tokens[end : end + 1] != ["("] or tokens[end].spaced:
            return _raw(tokens[at:end]), end
        last = closing(tokens, end)
        arguments = split_at(tokens[end + 1 : last - 1], COMMA)[0]
        if arguments == [["x"]] and len(declaration.arguments) == len(self.space.coordinates) > 1:
            return Part([], lambda _: tokens[at:end]), last
        spread = [one for argument in arguments for one in with_components(self.space, argument)]
        if len(spread) == len(declaration.arguments) > len(arguments):
            call = written(tokens[at : end + 1], *(written(one, ",") for one in spread))[:-1] + written(")")
            return Part([], lambda _: call), last
        inner, last = self._group(tokens, end, is_call=True)
        return self._contracted([_raw(tokens[at:end]), inner]) if not inner.raw else _raw(
            tokens[at:last]
        ), last

    def _tensor(self, found: Occurrence) -> Part:
        space, tensor = self.space, found.tensor
        self.notes.shows_arguments |= tensor.is_field
        letters = [(str(one), is_upper) for one, is_upper in found.slots if one in space.indices]

        def emit(values: Values) -> Tokens | None:
            slots = [
                (values[one], is_upper != (f"^{one}" in values))
                if one in space.indices
                else (space.value_of(one) or 0, is_upper)
                for one, is_upper in found.slots
            ]
            made = component(space, tensor, slots, found.before, found.after)
            return (
                made
                if made is None or made[0] == "{" or not (found.suffix or made[0].isdigit())
                else braced(made)
            )

        part = Part(
            letters,
            emit,
            is_constant=not tensor.is_field
            and tensor.built_in != "coordinate"
            and not tensor.built_in.startswith("vector"),
            has_fixed_index=len(letters) < len(found.slots),
        )
        if found.is_invariant_square:
            return self._invariant(found)
        part = self._contracted([part])
        if found.suffix == ["^", "2"] and not tensor.is_operator:
            return self._squared(part)
        return self._suffixed(part, found.suffix) if found.suffix else part

    def _invariant(self, found: Occurrence) -> Part:
        """p^2, for a four-vector p."""
        axes, tensor = found.tensor.slots[0][1], found.tensor
        terms = (
            times(*(component(self.space, tensor, [(at, flag)], found.before, []) for flag in (True, False)))
            for at in axes
        )
        made = braced(total(terms) or "0")
        return Part([], lambda _: made)

    def _suffixed(self, part: Part, suffix: Tokens) -> Part:
        return Part(
            part.free,
            lambda values: written(braced(_or_zero(part, values)), suffix),
            has_fixed_index=part.has_fixed_index,
        )

    def _squared(self, part: Part) -> Part:
        letters = [letter for letter, _ in part.free if self.space.indices[letter].is_summed]
        self.squared |= set(letters)
        if not letters or not self.sums_squares:
            return self._suffixed(part, written("^", "2"))

        def turned(values: Values) -> Tokens | None:
            found = part.emit({**values, **{f"^{letter}": 1 for letter in letters}})
            return found and braced(found)

        twin = Part([(letter, not is_upper) for letter, is_upper in part.free], turned)
        return self._contracted([Part(part.free, lambda values: times(part.emit(values))), twin])

    def _group(self, tokens: Tokens, at: int, is_call: bool = False) -> tuple[Part, int]:
        end = closing(tokens, at)
        opener, closer, inside = tokens[at], tokens[end - 1], tokens[at + 1 : end - 1]
        cells, marks = _split(inside, frozenset((",", "&", "\\\\")))
        if opener == "(" and marks and not is_call and len(self.outer) == 1:
            return self._listed(cells), end
        if opener in ("\\begin{pmatrix}", "\\begin{bmatrix}") and len(self.outer) == 2:
            rows = [
                split_at(row, frozenset("&"))[0] for row in split_at(inside, frozenset(["\\\\"]))[0] if row
            ]
            if len(rows) == len(self.space.indices[self.outer[0][0]].values):
                return self._table(rows), end
        parts = [self.sum(cell) if cell else _raw([]) for cell in cells]
        if all(part.raw or not cell for part, cell in zip(parts, cells, strict=True)):
            return _raw(tokens[at:end]), end
        ends = [*marks, closer]
        if "," in marks and not is_call:  # a commutator multiplies its parts
            pieces = [
                one
                for part, mark in zip(parts, ends, strict=True)
                for one in (self._suffixed(part, []), _raw([mark]))
            ]
            return self._contracted([_raw([opener]), *pieces]), end

        def emit(values: Values) -> Tokens:
            made = written(
                [opener],
                *(written(_or_zero(part, values), [mark]) for part, mark in zip(parts, ends, strict=True)),
            )
            # Else the name before it would seem to be a function.
            return braced("0") if made == ["(", "0", ")"] and not is_call else made

        whole = Part(self.balanced(parts), emit, has_fixed_index=any(part.has_fixed_index for part in parts))
        if opener in ("(", "[") and not is_call and tokens[end : end + 2] == ["^", "2"] and whole.free:
            is_operator = any(
                one.tensor.is_operator
                for start in range(len(inside))
                if (one := self.occurrences.at(inside, start))
            )
            return self._suffixed(whole, tokens[end : end + 2]) if is_operator else self._squared(
                whole
            ), end + 2
        return whole, end

    def _listed(self, cells: list[Tokens]) -> Part:
        """(E/c, p), where a vector may stand for the last three."""
        letter = self.outer[0][0]
        axes = self.space.indices[letter].values
        if len(cells) == len(axes) - 2:
            cells = [*cells[:-1], *(written([ENTRY], str(axis), braced(cells[-1])) for axis in range(3))]
        if len(cells) != len(axes):
            raise Unsure("shapes_differ")
        parts = [self.sum(cell) for cell in cells]
        return Part(
            list(self.outer), lambda values: braced(_or_zero(parts[axes.index(values[letter])], values))
        )

    def _table(self, rows: list[list[Tokens]]) -> Part:
        (first, _), (second, _) = self.outer
        axes = [self.space.indices[letter].values for letter in (first, second)]
        if len(rows) != len(axes[0]) or any(len(row) != len(axes[1]) for row in rows):
            raise Unsure("shapes_differ")
        parts = [[self.sum(cell) for cell in row] for row in rows]
        return Part(
            list(self.outer),
            lambda values: braced(
                _or_zero(parts[axes[0].index(values[first])][axes[1].index(values[second])], values)
            ),
        )

    def _fraction(self, tokens: Tokens, at: int) -> tuple[Part, int]:
        middle = closing(tokens, at + 1)
        end = closing(tokens, middle)
        top, bottom = (
            one[1:-1] if one[:1] == ["{"] else one for one in (tokens[at + 1 : middle], tokens[middle:end])
        )
        by = self.occurrences.at(bottom, 1) if bottom[:1] == top[:1] == ["\\partial"] else None
        if by and by.tensor.built_in == "coordinate" and by.end == len(bottom) and not by.suffix:
            sign = written("\\partial", "_" if by.slots[0][1] else "^", [by.slots[0][0]])
            if top[1:]:
                return self._derivative(written(sign, braced(top[1:])), 0)[0], end  # type: ignore[index]
            part, length = self._derivative(sign + tokens[end:], 0) or (_raw([]), 0)
            return part, end + length - len(sign)
        upper, lower = self.sum(top), self.sum(bottom)
        if upper.raw and lower.raw:
            return _raw(tokens[at:end]), end
        is_slope = "".join(bottom[:1]) in ("\\partial", "\\delta", "d")
        if not is_slope and {one for one, _ in upper.free if self.space.indices[one].is_summed} & {
            one for one, _ in lower.free
        }:
            raise Unsure("index_clash", name=lower.free[0][0])
        turned = [(letter, is_upper != is_slope) for letter, is_upper in lower.free]
        halves = [
            Part(upper.free, lambda values: braced(_or_zero(upper, values))),
            Part(turned, lambda values: braced(_or_zero(lower, values))),
        ]
        return self._contracted([_raw(written("\\frac")), *halves]), end

    def _operand(self, tokens: Tokens, at: int) -> tuple[Part | None, int]:
        """The next factor, with any constant ones before it."""
        parts: list[Part] = []
        while at < len(tokens) and tokens[at] not in ("/", "\\cdot", "\\times", "d"):
            part, at = self._factor(tokens, at)
            parts.append(part)
            is_prefix = (
                part.is_constant
                or part.raw[-1:] in (["^"], ["_"])
                or (len(part.raw) == 1 and part.raw[0] in _PREFIXES)
            )
            if not is_prefix and tokens[at : at + 1] not in (["^"], ["_"], ["'"]):
                break
        return self._contracted(parts) if parts else None, at

    def _derivative(self, tokens: Tokens, at: int) -> tuple[Part, int] | None:
        space = self.space
        if tokens[at] in ("\\Box", "\\square") or (
            tokens[at : at + 3] == ["\\partial", "^", "2"] and tokens[at - 1] != "{" and at and space.metric
        ):
            return self._wave(tokens, at + (3 if tokens[at] == "\\partial" else 1))
        if tokens[at] in ("\\slashed", "\\not") and self.occurrences.gamma:
            return self._slashed(tokens, at)
        letter = (
            tokens[at + 2]
            if tokens[at] in ("\\partial", "\\nabla")
            and tokens[at + 1 : at + 2] in (["_"], ["^"])
            and tokens[at + 2 :]
            else Token("")
        )
        is_upper, is_fixed = tokens[at + 1 : at + 2] == ["^"], letter not in space.indices
        if not letter or (is_fixed and (not letter.isdigit() or (is_upper and letter == "2"))):
            return None
        if not space.coordinates:
            raise Unsure("needs_line", name=tokens[at], line="coordinates ct, x, y, z")
        operand, end = self._operand(tokens, at + 3)
        is_covariant = tokens[at] == "\\nabla" and any(one.is_connection for one in space.tensors)
        if tokens[at] == "\\nabla" and not is_covariant and space.metric and not self._is_flat():
            raise Unsure(
                "needs_line", name="the connection", line="tensor \\Gamma^\\lambda_{\\mu\\nu} : connection"
            )
        if is_covariant and (not operand or operand.has_fixed_index):
            raise Unsure("unclear_reach", name="\\nabla")

        def emit(values: Values) -> Tokens | None:
            value = int(letter) if is_fixed else values[letter]
            axes = space.axes(len(space.coordinates))
            choices = (
                moved(space, axes, value, True)
                if is_upper != (f"^{letter}" in values)
                else [(written("1"), value)]
            )
            found = total(
                times(factor, self._along(axis, operand, values, is_covariant)) for factor, axis in choices
            )
            return found and braced(found)

        own = [] if is_fixed else [(str(letter), is_upper)]
        return self._contracted(
            [Part(own + (operand.free if operand else []), emit, has_fixed_index=is_fixed)]
        ), end

    def _is_flat(self) -> bool:
        return bool(self.space.diagonal) and all(set(one) <= {"+", "-", "1"} for one in self.space.diagonal)

    def _along(self, axis: int, operand: Part | None, values: Values, is_covariant: bool) -> Tokens | None:
        space, coordinate = self.space, self.space.variable(axis)
        body = operand.emit(values) if operand else []
        if not coordinate:
            raise Unsure("index_range", name="\\partial")
        scale, name = coordinate
        plain = None if body is None else written([SLOPE], braced(name), braced(body))
        terms = [times(written("\\frac", "1", braced(scale)) if scale else written("1"), plain)]
        for letter, was_upper in operand.free if operand and is_covariant else ():
            gamma, is_upper = (
                next(one for one in space.tensors if one.is_connection),
                was_upper != (f"^{letter}" in values),
            )
            for other in space.indices[letter].values:
                top, bottom = (values[letter], other) if is_upper else (other, values[letter])
                symbol = component(space, gamma, [(top, True), (axis, False), (bottom, False)], [], [])
                terms.append(
                    times(
                        written("1") if is_upper else braced("-", "1"),
                        symbol,
                        operand.emit({**values, letter: other}) if operand else None,
                    )
                )
        return total(terms)

    def _spare(self) -> Token:
        """A new index over all axes."""
        widest = max(self.space.indices.values(), key=lambda one: len(one.values))
        letter = Token(f"\\spare{len(self.space.indices)}")
        self.space.indices[letter] = type(widest)(widest.values)
        return letter

    def _wave(self, tokens: Tokens, at: int) -> tuple[Part, int]:
        if self.space.diagonal[:1] == [["-", "1"]]:
            self.notes.doubt = reason("two_readings", what="the sign of \\Box")
        letter, sign = self._spare(), "\\partial" if self._is_flat() else "\\nabla"
        part, end = self._derivative(written(sign, "^", [letter], sign, "_", [letter], tokens[at:]), 0) or (
            _raw([]),
            0,
        )
        return part, at + end - 6

    def _slashed(self, tokens: Tokens, at: int) -> tuple[Part, int]:
        letter, gamma = self._spare(), self.occurrences.gamma
        assert gamma
        rest = written(tokens[at + 1 : at + 2], "_", [letter], tokens[at + 2 :])
        inner, end = self._factor(rest, 0)
        if inner.raw:
            raise Unsure(
                "needs_line", name=to_latex(tokens[at : at + 2]), line=f"tensor {to_latex(rest[:1])}^\\mu"
            )
        return self._contracted(
            [self._factor(written(*gamma.stem, "^", [letter]), 0)[0], inner]
        ), at + end - 1


def _split(tokens: Sequence[Token], marks: frozenset[str]) -> tuple[list[Tokens], Tokens]:
    """Unlike `split_at`, it knows that each bra and ket is in braces by now."""
    pieces: list[Tokens] = [[]]
    found, depth = [], 0
    for at, token in enumerate(tokens):
        if not depth and token in marks and not (at and tokens[at - 1] in ("^", "_")):
            pieces.append([])
            found.append(token)
        else:
            pieces[-1].append(token)
        depth += depth_change(token)
    return pieces, found
