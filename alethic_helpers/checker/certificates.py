"""Certificate files: one JSON line for each statement, with its proof if it has one. Standard library only.

A term is a list: its operation, then its name and its derivative orders if it has them, then its arguments.
"""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from alethic_helpers.checker.clock import within
from alethic_helpers.checker.kernel.proofs import Statement, Step, verify
from alethic_helpers.checker.kernel.terms import Rejected, Term
from alethic_helpers.errors import AlethicError

VERSION = 1
MAX_BYTES = 50 * 1024 * 1024
MAX_NESTING = 200
MAX_LINE = 4 * 1024 * 1024
PROOF_SECONDS = 10
FILE_SECONDS = 120


@dataclass(frozen=True)
class Replayed:
    label: str
    statement: Statement | None  # None if it has no proof, or cannot be read
    has_proof: bool
    fault: str = ""  # why the proof does not hold


def encode(term: Term) -> list[Any]:
    return [term.op, *([term.name] if term.name else []), *term.orders, *map(encode, term.args)]


def decode(data: Any) -> Term:
    if not isinstance(data, list) or not all(type(item) in (str, int, list) for item in data):
        raise Rejected("a term is malformed")
    op, *name = (item for item in data if isinstance(item, str))
    orders = tuple(item for item in data if isinstance(item, int))
    if (
        len(name) > 1
        or max(map(len, [op, *name])) > (4000 if op == "num" else 120)
        or max(orders, default=0) > 1000
    ):
        raise Rejected("a term is malformed")
    return Term(
        op, *(decode(item) for item in data if isinstance(item, list)), name="".join(name), orders=orders
    )


def _encode_steps(steps: Sequence[Step]) -> list[Any]:
    return [
        {"rule": step.rule, "terms": [encode(term) for term in step.terms]}
        | ({"cases": [_encode_steps(case) for case in step.cases]} if step.cases else {})
        for step in steps
    ]


def _decode_steps(data: Any) -> tuple[Step, ...]:
    return tuple(
        Step(
            step["rule"], tuple(map(decode, step["terms"])), tuple(map(_decode_steps, step.get("cases", ())))
        )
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


def read_certificates(text: str) -> Iterator[dict[str, Any]]:
    """The whole file is read before any proof is tried, so that a bad one is refused at once."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    for number, line in lines:
        _record(line, number)
    return (
        json.loads(line) for _, line in lines
    )  # one at a time, since JSON takes many times its size in memory


def _depth(data: Any) -> int:
    depth, level = 0, [data]
    while level := [one for one in level if isinstance(one, list | dict)]:
        depth, level = (
            depth + 1,
            [part for one in level for part in (one.values() if isinstance(one, dict) else one)],
        )
    return depth


def _record(line: str, number: int) -> None:
    def refused(why: str) -> AlethicError:
        advice = "Write the file again with `check --certificates`."
        return AlethicError("bad_certificates", f"Line {number} of the certificate file {why}. {advice}")

    if len(line) > MAX_LINE:
        raise refused("is over 4 MB long")
    try:
        record = json.loads(line)
    except RecursionError:
        raise refused(f"is nested more than {MAX_NESTING} deep") from None
    except ValueError:
        raise refused("is cut off, or is not JSON") from None
    if _depth(record) > MAX_NESTING:
        raise refused(f"is nested more than {MAX_NESTING} deep")
    if not isinstance(record, dict):
        raise refused("is not a certificate")
    if record.get("version", VERSION) != VERSION:
        raise refused(f"has version {str(record['version'])[:20]}, and this release reads version {VERSION}")
    if not {"label", "statement", "proof"} <= record.keys() or not isinstance(record["label"], str):
        raise refused("lacks a label, a statement or a proof")


def replayed(record: dict[str, Any]) -> Replayed:
    label, statement, fault = record["label"][:100], None, ""
    if record["proof"] is None:
        return Replayed(label, None, False)
    try:
        statement = _decode_statement(record["statement"])
        verify(statement, _decode_steps(record["proof"]["steps"]))
    except Rejected as error:
        fault = str(error)
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
        fault = "it is malformed"
    return Replayed(label, statement, True, fault)


def replay(records: Iterable[dict[str, Any]]) -> Iterator[Replayed]:
    """The kernel counts its arithmetic. CPU time bounds all else, for each proof and for the file."""
    end = time.process_time() + FILE_SECONDS
    for record in records:
        seconds = min(PROOF_SECONDS, end - time.process_time())
        action = partial(replayed, record)
        found = action() if record["proof"] is None else within(seconds, action) if seconds > 0 else None
        yield found or Replayed(record["label"][:100], None, True, "it takes too much work")
