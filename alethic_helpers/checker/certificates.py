"""Certificate files: one JSON line for each statement, with its proof if it has one. Standard library only.

A term is a list: its operation, then its name and its derivative orders if it has them, then its arguments.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from alethic_helpers.checker.kernel.polynomials import Ring
from alethic_helpers.checker.kernel.proofs import WORK, Statement, Step, verify
from alethic_helpers.checker.kernel.terms import Rejected, Term
from alethic_helpers.errors import AlethicError

VERSION = 1
MAX_BYTES = 50 * 1024 * 1024
MAX_NESTING = 200
FILE_WORK = 30 * WORK  # for all the proofs of one file
_STRINGS = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')


@dataclass(frozen=True)
class Replayed:
    label: str
    statement: Statement | None  # None if it cannot be read
    has_proof: bool
    fault: str = ""  # why the proof does not hold


def encode(term: Term) -> list[Any]:
    return [term.op, *([term.name] if term.name else []), *term.orders, *map(encode, term.args)]


def decode(data: Any) -> Term:
    if not isinstance(data, list) or not all(type(item) in (str, int, list) for item in data):
        raise Rejected("a term is malformed")
    op, *name = (item for item in data if isinstance(item, str))
    orders = tuple(item for item in data if isinstance(item, int))
    if len(name) > 1 or max(map(len, [op, *name])) > 4000 or max(orders, default=0) > 1000:
        raise Rejected("a term is malformed")
    return Term(op, *(decode(item) for item in data if isinstance(item, list)), name="".join(name), orders=orders)


def _encode_steps(steps: Sequence[Step]) -> list[Any]:
    return [
        {"rule": step.rule, "terms": [encode(term) for term in step.terms]}
        | ({"cases": [_encode_steps(case) for case in step.cases]} if step.cases else {})
        for step in steps
    ]


def _decode_steps(data: Any) -> tuple[Step, ...]:
    return tuple(
        Step(step["rule"], tuple(map(decode, step["terms"])), tuple(map(_decode_steps, step.get("cases", ()))))
        for step in data
    )


def _decode_statement(data: Any) -> Statement:
    if not all(isinstance(kind, str) for kind in (*data["variables"].values(), *data["functions"].values())):
        raise Rejected("a declaration is malformed")
    conditions, premises = (tuple(map(decode, data[part])) for part in ("conditions", "premises"))
    statement = Statement(data["variables"], data["functions"], conditions, premises, decode(data["goal"]))
    if any(term.loose for term in (*conditions, *premises, statement.goal)):
        raise Rejected("a variable is not bound")
    return statement


def certificate(label: str, statement: Statement, steps: Sequence[Step] | None) -> str:
    """One line of a certificate file."""
    return json.dumps(
        {
            "version": VERSION,
            "label": label,
            "statement": {
                "variables": dict(statement.variables),
                "functions": dict(statement.functions),
                "conditions": [encode(term) for term in statement.conditions],
                "premises": [encode(term) for term in statement.premises],
                "goal": encode(statement.goal),
            },
            "proof": None if steps is None else {"steps": _encode_steps(steps)},
        },
        separators=(",", ":"),
    )


def read_certificates(text: str) -> list[dict[str, Any]]:
    """The whole file is read before any proof is tried, so that a bad one is refused at once."""
    if len(text) > MAX_BYTES:
        raise AlethicError("too_large", "The certificate file is over 50 MB. Check the document in parts.")
    return [_record(line, number) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def _record(line: str, number: int) -> dict[str, Any]:
    def refused(why: str) -> AlethicError:
        advice = "Write the file again with `check --certificates`."
        return AlethicError("bad_certificates", f"Line {number} of the certificate file {why}. {advice}")

    brackets = re.sub(r"[^][{}]+", "", _STRINGS.sub("", line))
    if any(depth > MAX_NESTING for depth in accumulate(1 if mark in "[{" else -1 for mark in brackets)):
        raise refused(f"is nested more than {MAX_NESTING} deep")
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        raise refused("is cut off, or is not JSON") from None
    if not isinstance(record, dict):
        raise refused("is not a certificate")
    if record.get("version", VERSION) != VERSION:
        raise refused(f"has version {str(record['version'])[:20]}, and this release reads version {VERSION}")
    if not {"label", "statement", "proof"} <= record.keys() or not isinstance(record["label"], str):
        raise refused("lacks a label, a statement or a proof")
    return record


def replay(records: Sequence[dict[str, Any]]) -> Iterator[Replayed]:
    left = FILE_WORK
    for record in records:
        statement, ring = None, Ring(allowed := min(WORK, left))
        fault, has_proof = "", record["proof"] is not None
        try:
            statement = _decode_statement(record["statement"])
            if has_proof:
                verify(statement, _decode_steps(record["proof"]["steps"]), ring)
        except Rejected as error:
            fault = str(error)
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            fault = "it is malformed"
        left -= allowed - ring.work
        yield Replayed(record["label"], statement, has_proof, fault * has_proof)
