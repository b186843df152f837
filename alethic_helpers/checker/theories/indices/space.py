"""What `index`, `tensor`, `metric` and `coordinates` declare. Each independent component is a name of its own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, product

from alethic_helpers.checker.claims.declarations import COMMA, BadLine, Declaration, described
from alethic_helpers.checker.claims.setups import Setup
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, depth_change, to_latex, tokenize

_MAX_COMPONENTS = 1024
_BUILT_IN = ("levi-civita", "pauli", "dirac", "weyl")
_RANGE = re.compile(r"(\d)\s*(?:\.\.\.?|-|–)\s*(\S+)")
_PAIR = re.compile(r"(anti)?symmetric(?: in (.+))?")

Script = tuple[str, tuple[Token, ...]]  # `_`, `^` or a prime, and its argument


@dataclass(frozen=True)
class Index:
    values: range
    is_summed: bool = True
    end: str = ""  # as it is written, if that is no number


@dataclass(frozen=True)
class Tensor:
    stem: tuple[str, ...]
    slots: tuple[tuple[bool, range], ...]  # whether each is upper, and its values
    marks: tuple[Script, ...] = ()  # as the (0) of E_k^{(0)}
    swaps: tuple[
        tuple[tuple[int, ...], int], ...
    ] = ()  # a permutation of its slots, and the sign that it gives
    built_in: str = ""
    is_field: bool = False
    is_operator: bool = False
    is_connection: bool = False

    def canonical(self, values: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
        """The sign, which may be 0, and the indices of the component that stands for it."""
        signs, waiting = {values: 1}, [values]
        for one in waiting:
            for order, sign in self.swaps:
                other = tuple(one[at] for at in order)
                if other not in signs:
                    signs[other] = signs[one] * sign
                    waiting.append(other)
                elif signs[other] != signs[one] * sign:
                    return 0, values
        return signs[min(signs)], min(signs)

    def name(self, values: Sequence[int]) -> Token:
        """One token, which prints as the component."""
        scripts: list[list[str]] = []
        for (is_upper, _), value in zip(self.slots, values, strict=True):
            sign = "^" if is_upper else "_"
            scripts += [] if scripts and scripts[-1][0] == sign else [[sign, ""]]
            scripts[-1][1] += str(value)
        marks = "".join(sign + f"{{{to_latex(tokens)}}}" * bool(tokens) for sign, tokens in self.marks)
        stem = f"{{{to_latex(self.stem)}{marks}}}" if marks else to_latex(self.stem)
        return Token(stem + "{}".join(f"{sign}{{{digits}}}" for sign, digits in scripts))

    def components(self) -> Iterator[tuple[int, ...]]:
        for values in product(*(values for _, values in self.slots)):
            if self.canonical(values) == (1, values):
                yield values


@dataclass
class Space:
    indices: dict[str, Index] = field(default_factory=dict)
    tensors: list[Tensor] = field(default_factory=list)
    coordinates: list[list[Token]] = field(default_factory=list)  # each ends in its variable, as ct does
    metric: Tensor | None = None
    diagonal: list[list[Token]] = field(default_factory=list)  # the entries of a metric that is given
    is_diagonal: bool = False

    def axes(self, count: int) -> range:
        """The values of the indices that run over so many things."""
        ranges = (one.values for one in self.indices.values() if len(one.values) == count)
        return min(ranges, key=lambda one: one.start, default=range(4) if count == 4 else range(1, count + 1))

    def variable(self, value: int) -> tuple[list[Token], list[Token]] | None:
        """The scale and the variable of a coordinate."""
        axes = self.axes(len(self.coordinates))
        if value not in axes:
            return None
        entry = self.coordinates[axes.index(value)]
        return (entry[:-1], entry[-1:]) if "_" not in entry else ([], entry)

    def value_of(self, token: str) -> int | None:
        """Of a digit, or of a coordinate that stands as an index."""
        if token in self.indices:
            return None
        named = (
            at
            for at in self.axes(len(self.coordinates))
            if (found := self.variable(at)) and found[1] == [token]
        )
        return int(token) if token.isascii() and token.isdigit() else next(named, None)

    def is_index_like(self, tokens: Sequence[Token]) -> bool:
        return bool(tokens) and all(one in self.indices or self.value_of(one) is not None for one in tokens)


def scripts_at(tokens: Sequence[Token], at: int) -> tuple[list[Script], int]:
    """The scripts that begin there, and where they end."""
    found: list[Script] = []
    while at < len(tokens) and (tokens[at] == "'" or (tokens[at] in ("_", "^") and at + 1 < len(tokens))):
        if tokens[at] == "'":
            found.append(("'", ()))
            at += 1
            continue
        end = closing(tokens, at + 1) if tokens[at + 1] == "{" else at + 2
        inside = tuple(tokens[at + 2 : end - 1] if tokens[at + 1] == "{" else tokens[at + 1 : end])
        if len(inside) > 1 and inside[-1] in ("*", "\\dagger"):
            found += [(tokens[at], inside[:-1]), ("^", inside[-1:])]
        else:
            found.append((tokens[at], inside))
        at = end
    return found, at


def closing(tokens: Sequence[Token], at: int) -> int:
    """Just past the bracket that closes the one at `at`."""
    depth = 0
    for end in range(at, len(tokens)):
        depth += depth_change(tokens[end])
        if depth <= 0:
            return end + 1
    return len(tokens)


def slots_in(scripts: Sequence[Script]) -> list[tuple[Token, bool]]:
    """In the order in which they were typed."""
    found = [(token, sign == "^") for sign, tokens in scripts for token in tokens if token != ","]
    return sorted(found, key=lambda slot: slot[0].start)


def space_of(scope: Scope, display: int) -> Space:
    setups = tuple(scope.active(("index", "coordinates", "metric", "tensor"), display))
    if ("space", setups) not in scope.kept:
        space = scope.kept["space", setups] = Space()
        for setup in sorted(
            setups, key=lambda one: ("index", "coordinates", "metric", "tensor").index(one.keyword)
        ):
            with scope.reading(setup):
                _READERS[setup.keyword](space, setup, scope)
    found: Space = scope.kept["space", setups]
    return found


def _index(space: Space, setup: Setup, scope: Scope) -> None:
    span, *others = setup.words or [""]
    match = _RANGE.fullmatch(span)
    if not match or set(others) - {"no sum"} or any(len(name) != 1 for name in setup.names):
        raise BadLine("write `index i, j : 1..3`, with one letter for each; `, no sum` may follow")
    first, end = int(match[1]), "" if re.fullmatch(r"[0-9]", match[2]) else match[2]
    if end.isdigit() or (not end and int(match[2]) <= first):
        raise BadLine("an index runs up from one digit to a greater one, or to a symbol")
    values = range(first, first + scope.sampled_size if end else int(match[2]) + 1)
    space.indices |= {name[0]: Index(values, not others, end) for name in setup.names}


def _coordinates(space: Space, setup: Setup, _: Scope) -> None:
    space.coordinates = setup.names


def _metric(space: Space, setup: Setup, scope: Scope) -> None:
    (name, *others), body = setup.names, setup.body.replace("$", "").strip()
    stem = tuple(name[: next((at for at, token in enumerate(name) if token in ("_", "^")), len(name))])
    if match := re.fullmatch(r"(?:\\?(?:mathrm|operatorname|text)?\{?diag\}?)?\s*\((.*)\)", body):
        entries = split_at(tokenize(match[1]), COMMA)[0]
        space.diagonal = [[*entry, Token("1")] if entry in (["+"], ["-"]) else entry for entry in entries]
    elif others or body not in ("diagonal", "general") or not space.coordinates:
        raise BadLine(
            "give the metric as diag(1, -1, -1, -1); or, with a line of coordinates, as diagonal or general"
        )
    axes = space.axes(len(space.diagonal or space.coordinates))
    space.is_diagonal = body != "general"
    space.metric = Tensor(
        stem, ((False, axes),) * 2, swaps=(((1, 0), 1),), built_in="metric", is_field=not match
    )
    space.tensors.append(space.metric)
    base = Declaration(
        setup.line, "function", (), () if match else _all_coordinates(space), displays=setup.displays
    )
    for values in () if match else space.metric.components():
        if values[0] == values[1] or not space.is_diagonal:
            scope.add(replace(base, name=(space.metric.name(values),)))


def _all_coordinates(space: Space) -> tuple[tuple[str, ...], ...]:
    if not space.coordinates:
        raise BadLine("a field needs a line of coordinates, such as `coordinates ct, x, y, z`")
    return tuple(tuple(entry if "_" in entry else entry[-1:]) for entry in space.coordinates)


def _tensor(space: Space, setup: Setup, scope: Scope) -> None:
    body, unit = re.fullmatch(r"(.*?)\s*(\[[^\[\]]*\])?", setup.body).groups("")  # type: ignore[union-attr]
    words = replace(setup, body=body).words
    built_in = next((word for word in words if word.split()[0] in _BUILT_IN), "")
    flags = {"field", "operator", "connection", "riemann", built_in}
    kinds = [word for word in words if word not in flags and not _PAIR.fullmatch(word)]
    base = described(
        Declaration(setup.line, "function", (), displays=setup.displays), ", ".join(kinds) + unit
    )
    if base.conditions:
        raise BadLine(f"`{base.conditions[0]}` is not a property of a tensor")
    for name in setup.names:
        start = next((at for at, token in enumerate(name) if token in ("_", "^", "'")), len(name))
        scripts, end = scripts_at(name, start)
        own = [one for one in scripts if one[1] and all(token in space.indices for token in one[1])]
        slots, listed = slots_in(own), split_at(name[end + 1 : -1], COMMA)[0] if name[end:] else []
        arguments = tuple(tuple(map(str, one)) for one in listed)
        if not slots:
            raise BadLine(f"write {to_latex(name)} with its indices, and declare those by `index`")
        if (
            len(slots) > 6
            or len(list(product(*(space.indices[one].values for one, _ in slots)))) > _MAX_COMPONENTS
        ):
            raise BadLine(f"{to_latex(name)} has over {_MAX_COMPONENTS} components")
        arguments = (
            _all_coordinates(space) if {"field", "connection"} & set(words) and not arguments else arguments
        )
        tensor = Tensor(
            tuple(name[:start]),
            tuple((is_upper, space.indices[letter].values) for letter, is_upper in slots),
            tuple(one for one in scripts if one not in own),
            tuple(_swaps(words, [letter for letter, _ in slots])),
            built_in,
            bool(arguments),
            "operator" in words or built_in in _BUILT_IN[1:],
            "connection" in words,
        )
        space.tensors.append(tensor)
        sort = "operator" if "operator" in words else "function" if arguments else "symbol"
        own_names = [] if built_in else [tensor.name(values) for values in tensor.components()]
        labels = [scope.add(replace(base, sort=sort, name=(one,), arguments=arguments)) for one in own_names]
        scope.families[tuple(name[:end])] = scope.families[tensor.stem] = labels


def _swaps(words: list[str], letters: list[Token]) -> Iterator[tuple[tuple[int, ...], int]]:
    def swapped(a: int, b: int) -> tuple[int, ...]:
        return tuple(b if at == a else a if at == b else at for at in range(len(letters)))

    if "riemann" in words and len(letters) == 4:
        yield from ((swapped(0, 1), -1), (swapped(2, 3), -1), ((2, 3, 0, 1), 1))
    for match in filter(None, map(_PAIR.fullmatch, words)):
        own = [one for one in tokenize(match[2]) if one != ","] if match[2] else letters
        if not set(own) <= set(letters):
            raise BadLine(f"`{match[0]}` names an index that the tensor lacks")
        for a, b in combinations(own, 2):
            yield swapped(letters.index(a), letters.index(b)), -1 if match[1] else 1


_READERS = {"index": _index, "coordinates": _coordinates, "metric": _metric, "tensor": _tensor}


def with_components(space: Space, argument: Sequence[str]) -> list[list[Token]]:
    """The `q` of L(q, t) stands for all its components, and so does the `q_i` of L(q_i, t)."""
    if argument[2:] and argument[-2] in ("_", "^") and argument[-1] in space.indices:
        argument = argument[:-2]
    bare = {
        at: tensor
        for at, token in enumerate(argument)
        for tensor in space.tensors
        if tensor.stem == (token,) and len(tensor.slots) == 1 and not tensor.built_in and not tensor.marks
        if list(argument[at + 1 : at + 2]) not in (["_"], ["^"])
    }
    values = next((tensor.slots[0][1] for tensor in bare.values()), range(1))
    return [
        [bare[at].name([value]) if at in bare else _kept(token) for at, token in enumerate(argument)]
        for value in values
    ]


def _kept(token: str) -> Token:
    return token if isinstance(token, Token) else Token(token)
