"""Loads a heavy library when it is first needed. One that is missing or broken stops the whole check."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Any

from alethic_helpers.checker.clock import uninterrupted

# By module, the name to install.
NEEDED = {
    "flint": "python-flint",
    "pint": "pint",
    "psutil": "psutil",
    "sympy": "sympy",
    "mpmath": "mpmath",
    "z3": "z3-solver",
}


class LibraryError(Exception):
    """Its arguments are the module, and what went wrong."""


@cache
def load(module: str) -> Any:
    try:
        with uninterrupted():
            return import_module(module)
    except Exception as error:  # a broken install raises many kinds
        raise LibraryError(module, f"{type(error).__name__}: {error}") from None
