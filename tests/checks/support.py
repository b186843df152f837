"""Small documents, written in one string.

A line is a declaration, or `formula :: reason`. Formulas are tagged 1, 2, ... in order.
"""

from alethic_helpers.checker.claims.lines import parse_claims
from alethic_helpers.checker.document import check_document
from alethic_helpers.checker.syntax.cursor import Setting
from alethic_helpers.checker.syntax.reader import Reader
from alethic_helpers.checker.syntax.readings import read_link
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.theories.registry import GRAMMAR
from alethic_helpers.notation.links import split_display
from alethic_helpers.notation.tokens import tokenize

HOLDS = ("proved", "tested")


def build(text):
    displays, claims = [], []
    for line in text.strip().splitlines():
        formula, marker, reason = line.strip().partition(" :: ")
        if marker:
            displays.append(f"$$ {formula} \\tag{{{len(displays) + 1}}} $$")
            claims.append(f"{len(displays)} : {reason}")
        else:
            claims.append(formula)
    return "\n\n".join(displays), "\n".join(claims)


def check(text, **limits):
    return check_document(*build(text), **limits)


def last(text):
    """The weakest link of the last display."""
    report = check(text)
    assert not report.problems
    links = [link for link in report.links if link.display == report.links[-1].display]
    return min(
        links, key=lambda link: ("refuted", "unchecked", "tested", "proved", "assumed").index(link.status)
    )


def scope_of(declarations):
    return Scope(parse_claims(declarations, []).declarations)


def read(latex, scope):
    """A relation or an expression, as a term."""
    tokens, setting = tokenize(latex), Setting(scope, GRAMMAR, 1)
    links = split_display(tokens).links
    return read_link(links[0], setting).claim if links else Reader(tokens, setting).whole()
