"""Finds the tensor that stands at a place in a formula, with its indices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from alethic_helpers.checker.reasons import reason
from alethic_helpers.checker.syntax.cursor import Setting
from alethic_helpers.checker.theories.indices.components import Tokens, braced, written
from alethic_helpers.checker.theories.indices.space import (
    Script,
    Space,
    Tensor,
    closing,
    scripts_at,
    slots_in,
)
from alethic_helpers.notation.tokens import Token, to_latex

_DOTS = ("\\dot", "\\ddot")
_AXES = [[(axis, False)] for axis in "xyz"]
_SQUARE = ("^", ("2",))


@dataclass
class Occurrence:
    tensor: Tensor
    slots: list[tuple[Token, bool]]  # in the order of its declaration
    before: Tokens  # a dot
    after: Tokens  # its arguments
    suffix: Tokens  # a power, a star or a dagger
    end: int
    is_invariant_square: bool = False


class Occurrences:
    def __init__(self, space: Space, setting: Setting, link: Sequence[Token]) -> None:
        self.space, self.setting, self.link = space, setting, "".join(link)
        self.gamma = next((one for one in space.tensors if one.built_in in ("dirac", "weyl")), None)
        implied = [Tensor(("\\delta",), ((False, range(10)),) * 2, built_in="kronecker")]
        if space.coordinates:
            implied.append(
                Tensor(("x",), ((True, space.axes(len(space.coordinates))),), built_in="coordinate")
            )
        for one in dict.fromkeys(setting.scope.by_label.values()):
            if one.sort == "vector" and one.name[0] in ("\\vec", "\\mathbf"):
                implied.append(
                    Tensor(one.name[1:], ((False, range(1, 4)),), built_in=f"vector {one.name[0]}")
                )
        self.by_first: dict[str, list[Tensor]] = {}
        for tensor in [*sorted(space.tensors, key=lambda one: (-len(one.marks), -len(one.slots))), *implied]:
            self.by_first.setdefault(tensor.stem[0], []).append(tensor)

    def at(self, tokens: Tokens, at: int) -> Occurrence | None:
        start = at + ("".join(tokens[at : at + 1]) in _DOTS)
        for tensor in self.by_first.get(tokens[start], ()) if start < len(tokens) else ():
            is_there = tuple(tokens[start : start + len(tensor.stem)]) == tensor.stem
            if is_there and (found := self._match(tensor, tokens, start)):
                found.before = tokens[at:start]
                return found
        return None

    def _bare(self, tokens: Tokens, at: int) -> int:
        for tensor in self.by_first.get(tokens[at], ()):
            start = at + len(tensor.stem)
            end = start + sum(len(_script(mark)) if mark[1] else 1 for mark in tensor.marks)
            is_there = tuple(tokens[at:start]) == tensor.stem and scripts_at(tokens, start) == (
                list(tensor.marks),
                end,
            )
            if (
                is_there
                and len(tensor.slots) == 1
                and not tensor.built_in
                and not self.setting.scope.find(tokens, at, self.setting.display)
            ):
                return end
        return 0

    def bare_end(self, tokens: Tokens, at: int) -> int:
        """Where the vector with no index that begins there ends, or a bracket with some in it; else 0."""
        if at >= len(tokens) or tokens[at] != "(":
            return self._bare(tokens, at) if at < len(tokens) else 0
        end = closing(tokens, at)
        is_vector = any(self._bare(tokens, one) for one in range(at + 1, end)) and not {"\\cdot", "("} & set(
            tokens[at + 1 : end]
        )
        return end if is_vector else 0

    def indexed(self, tokens: Tokens, sign: str, letter: Token) -> Tokens:
        ends = {self._bare(tokens, at) for at in range(len(tokens))}
        return written(
            *(
                written([token], *((sign, [letter]) if at + 1 in ends else ()))
                for at, token in enumerate(tokens)
            )
        )

    def _match(self, tensor: Tensor, tokens: Tokens, start: int) -> Occurrence | None:
        space, (scripts, end) = self.space, scripts_at(tokens, start + len(tensor.stem))
        if any(mark not in scripts for mark in tensor.marks):
            return None
        rest = [one for one in scripts if one not in tensor.marks]
        own = [one for one in rest if space.is_index_like([token for token in one[1] if token != ","])]
        if len(slots_in(own)) > len(tensor.slots) and own[-1][0] == "^" and "".join(own[-1][1]).isdigit():
            own.pop()  # a power
        slots, others = slots_in(own), [one for one in rest if not any(one is kept for kept in own)]
        if len(slots) != len(tensor.slots) or any(
            sign != "^" and (sign, tensor.is_field) != ("'", True) for sign, _ in others
        ):
            return None
        has_letter = any(token in space.indices for token, _ in slots)
        declared = self.setting.scope.find(tokens, start, self.setting.display)
        if (
            declared
            and len(declared.name) > len(tensor.stem)
            and (not has_letter or tensor.built_in.startswith("vector"))
        ):
            return None
        is_axis = not has_letter and [(str(token), is_upper) for token, is_upper in slots] in _AXES
        if is_axis and any(one.built_in.startswith("vector") for one in self.by_first[tensor.stem[0]]):
            return None  # beside a vector A, A_x is that vector's
        if not has_letter and not self._is_component(tensor, slots, bool(declared)):
            return None
        after = written(*(sign for sign, _ in others if sign == "'"))
        if tensor.is_field and tokens[end : end + 1] == ["("] and not tokens[end].spaced:
            last = closing(tokens, end)
            inside = tokens[end + 1 : last - 1]
            if inside == ["x"] and len(space.coordinates) > 1:
                end = last
            elif not any(
                self.at(inside, one) or inside[one] in ("\\partial", "\\nabla") for one in range(len(inside))
            ):
                after, end = after + tokens[end:last], last
        suffix = written(*(_script(one) for one in others if one[0] == "^"))
        found = Occurrence(tensor, _in_declared_order(tensor, slots), [], after, suffix, end)
        found.is_invariant_square = own == [_SQUARE] and not tensor.is_operator and self._is_square(tensor)
        return found

    def _is_component(self, tensor: Tensor, slots: list[tuple[Token, bool]], is_declared: bool) -> bool:
        """Otherwise x^2 is a power, and E_0 or E_x a name."""
        values = [self.space.value_of(token) for token, _ in slots]
        if tensor.built_in.startswith("vector"):
            return not slots[0][1] and slots[0][0] in ("1", "2", "3")
        is_power = len(slots) == 1 and slots[0][1] and values != [0] and is_declared
        is_in_range = all(value in own for value, (_, own) in zip(values, tensor.slots, strict=True))
        return not is_power and (is_in_range or (len(slots) == 1 and slots[0] == ("2", True)))

    def _is_square(self, tensor: Tensor) -> bool:
        name = "".join(tensor.stem)
        is_usual = not any(f"{name}^{digit}" in self.link for digit in "13")
        choice = (reason("component_or_square", name=to_latex(tensor.stem)), "")
        self.setting.notes.choices.setdefault(choice, False)
        return is_usual != (choice in self.setting.turned)


def _script(script: Script) -> Tokens:
    return written(script[0], script[1] if len(script[1]) == 1 else braced(script[1]))


def _in_declared_order(tensor: Tensor, slots: list[tuple[Token, bool]]) -> list[tuple[Token, bool]]:
    """The indices of a connection are stacked, so that the order of typing says nothing."""
    wanted = [is_upper for is_upper, _ in tensor.slots]
    if (
        (not tensor.is_connection and tensor.stem != ("\\Gamma",))
        or len(slots) != 3
        or len(set(wanted)) < 2
        or sorted(wanted) != sorted(is_upper for _, is_upper in slots)
    ):
        return slots
    levels = {flag: [slot for slot in slots if slot[1] == flag] for flag in (False, True)}
    return [levels[is_upper].pop(0) for is_upper in wanted]
