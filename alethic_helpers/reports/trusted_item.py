"""Shared by the list and the export, so that neither has to load the other."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Trusted:
    """One thing that is taken on trust. `text` is plain, with `$...$` for formulas."""

    text: str
    label: str = ""  # of the mark that it belongs to; or its own, for a premise that no display shows
    is_let: bool = False
