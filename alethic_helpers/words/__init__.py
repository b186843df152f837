"""Users' words: one catalogue for each language, with the same keys and fields. Only the standard library.

A language is a folder, with a file for each subject. A value that is filled in is never read as a template.
"""

from __future__ import annotations

import importlib
from functools import cache
from typing import Literal

Language = Literal["en", "zh"]


@cache
def catalogue(language: Language) -> dict[str, str]:
    tables = importlib.import_module(f"{__name__}.{language}").TABLES
    return {key: text for table in tables for key, text in table.items()}


def phrase(key: str, language: Language, /, **values: object) -> str:
    return catalogue(language)[key].format(**values)
