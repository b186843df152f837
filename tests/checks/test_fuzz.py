"""Damaged formulas, claims and certificates. `ALETHIC_ROUNDS=50 pytest` tries fifty times as many."""

import copy
import json
import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from alethic_helpers.checker import certificates
from alethic_helpers.checker.claims.order import plan
from alethic_helpers.checker.claims.sentences import read_claims
from alethic_helpers.checker.document import check_document
from alethic_helpers.checker.latex import latex, statement_lines
from alethic_helpers.checker.statements.layout import apply_layout
from alethic_helpers.checker.statements.library import Library
from alethic_helpers.checker.syntax.dimensions import clash
from alethic_helpers.checker.theories.registry import GRAMMAR
from alethic_helpers.errors import AlethicError

SEEDS = range(int(os.environ.get("ALETHIC_ROUNDS", "1")))
PIECE = re.compile(r"\\[A-Za-z]+|.", re.DOTALL)
ROWS = [
    json.loads(line)
    for line in (Path(__file__).parent.parent / "cases/steps.jsonl").read_bytes().splitlines()
]
CORPUS = sorted(Path(__file__).with_name("corpus").rglob("solution.claims"))
TEXTS = [(row["document"], row["claims"]) for row in ROWS]
TEXTS += [
    (path.with_suffix(".md").read_text(encoding="utf-8"), path.read_text(encoding="utf-8")) for path in CORPUS
]


def damaged(text, other, rng, count):
    pieces, spare = PIECE.findall(text), PIECE.findall(other)
    for _ in range(count):
        at, start = rng.randrange(len(pieces) + 1), rng.randrange(len(spare))
        pieces[at : at + rng.choice([0, 1, 1, 3])] = spare[start : start + rng.choice([0, 1, 1, 4])]
    return "".join(pieces)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("side", [0, 1], ids=["formulas", "claims"])
def test_damaged_text_is_read_or_refused(side, seed):
    rng, read = random.Random(seed), 0
    for _ in range(400):
        texts = list(rng.choice(TEXTS))
        texts[side] = damaged(texts[side], rng.choice(TEXTS)[side], rng, 1 + len(texts[side]) // 80)
        with suppress(AlethicError):
            library = Library(*read_claims(*texts), GRAMMAR)
            apply_layout(library)
            plan(library.links, library.claims)
            library.problems()
            for reading in filter(None, map(library.readable, library.links.values())):
                read += bool(latex(reading.claim))
                clash(reading.written[0], library.scope)
    assert read > 200


def places(data):
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from places(data[key])


@pytest.fixture(scope="module")
def proved():
    lines = [
        line
        for row in ROWS[:28]
        if row["truth"]
        for line in check_document(row["document"], row["claims"]).certificates
    ]
    return [record for record in map(json.loads, lines) if record["proof"]]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_certificate_is_judged_or_refused(proved, seed):
    rng, rejected = random.Random(seed), 0
    for _ in range(500):
        record = copy.deepcopy(rng.choice(proved))
        for _ in range(rng.randint(1, 3)):
            (holder, key), (source, other) = (
                rng.choice(list(places(record))),
                rng.choice(list(places(rng.choice(proved)))),
            )
            odd = [
                None,
                -1,
                10**30,
                1.5,
                True,
                "",
                [],
                {},
                ["bound", "x"],
                ["add"],
                ["all"],
                ["diff"],
                ["call", "f", 2],
            ]
            holder[key] = copy.deepcopy(source[other]) if rng.random() < 0.7 else rng.choice(odd)
        with suppress(AlethicError):
            for result in certificates.replay(certificates.read_certificates(json.dumps(record))):
                rejected += bool(result.fault)
                assert result.fault or not result.statement or statement_lines(result.statement)
    assert rejected > 200
