"""A macro: what arguments it takes, and what it is replaced by."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from alethic_helpers.sources.tex.stream import Stream

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"


@dataclass(frozen=True)
class Parameter:
    kind: Literal["required", "until", "optional", "flag", "after", "body"]
    marks: tuple[str, ...] = ()  # its delimiters; for `body`, the environment's name
    default: tuple[str, ...] = (NO_VALUE,)

    def read(self, stream: Stream) -> Sequence[str] | None:
        if self.kind == "required":
            return stream.argument()
        if self.kind == "until":
            return stream.until(self.marks)
        if self.kind == "body":
            return stream.environment_body(self.marks[0])
        if self.kind == "flag":
            return [TRUE if stream.take(self.marks[0]) else FALSE]
        if self.kind == "after":
            return stream.argument() if stream.take(self.marks[0]) else self.default
        given = stream.optional(*self.marks)
        return self.default if given is None else given


REQUIRED = Parameter("required")


@dataclass(frozen=True)
class Macro:
    body: tuple[str | int, ...] = ()  # a number stands for that argument, counted from 0
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what must follow its name, before the first argument

    @classmethod
    def of(
        cls, body: Sequence[str], parameters: Sequence[Parameter] = (), prefix: Sequence[str] = ()
    ) -> Macro:
        parts: list[str | int] = []
        tokens = iter(body)
        for token in tokens:
            following = next(tokens, "#") if token == "#" else ""
            if following.isascii() and following.isdigit() and 0 < int(following) <= len(parameters):
                parts.append(int(following) - 1)
            else:
                parts += [str(token)] if following in ("", "#") else ["#", str(following)]
        return cls(tuple(parts), tuple(parameters), tuple(map(str, prefix)))

    def expansion(self, stream: Stream) -> list[str] | None:
        """None if the call does not fit the definition. What was taken of it is then put back."""
        taken: list[str] = []
        for expected in self.prefix:
            taken.append(stream.next())
            if taken[-1] != expected:
                stream.push([token for token in taken if token])
                return None
        arguments = []
        for parameter in self.parameters:
            argument = parameter.read(stream)
            if argument is None:
                stream.push(taken)
                return None
            arguments.append(argument)
            taken += ["{", *argument, "}"]
        result: list[str] = []
        for part in self.body:
            if isinstance(part, int):
                result += arguments[part]
            else:
                result.append(part)
        return result
