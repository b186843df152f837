"""How wide a formula will be, in ems. The page has no script to measure it, so this errs on the wide side."""

from __future__ import annotations

import unicodedata
from itertools import zip_longest
from xml.etree.ElementTree import Element

_SCRIPT = 0.75
_STACKED = ("munder", "mover", "munderover")
_SCRIPTED = ("msub", "msup", "msubsup")


def width(element: Element) -> float:
    tag, parts = element.tag, [width(child) for child in element]
    if tag == "mtable":
        rows = ([width(cell) for cell in row] for row in element)
        return sum(max(column) + 0.8 for column in zip_longest(*rows, fillvalue=0.0))
    if tag == "mfrac":
        return max(parts, default=0) + 0.35
    if tag in _STACKED and parts:
        return max(parts[0], _SCRIPT * max(parts[1:], default=0))
    if tag in _SCRIPTED and parts:
        return parts[0] + _SCRIPT * max(parts[1:], default=0) + 0.08
    around = 1.15 if tag in ("msqrt", "mroot") else 0.95 if element.get("class") == "boxed" else 0
    spaces = sum(_ems(element.get(name, "")) for name in ("lspace", "rspace", "width"))
    is_tall = element.get("symmetric") == "true"  # a bracket widens as it grows
    return sum(parts) + around + spaces + 0.3 * is_tall + sum(map(_advance, element.text or ""))


def _advance(sign: str) -> float:
    if unicodedata.category(sign) in ("Mn", "Cf"):
        return 0
    if sign in "∑∏⟹⟸⟺⟶⟵⟼∬∭":
        return 1.6
    if sign in "mMwW∞∫∮→⇒⇔…⋯≪≫" or unicodedata.east_asian_width(sign) in "WF":
        return 1.05
    if sign in "()[]|,.;:!′\u00a0iljtr":
        return 0.4
    return 0.5 if sign.isdigit() else 0.6 if sign.islower() else 0.78


def _ems(length: str) -> float:
    try:
        return max(float(length.removesuffix("em")), 0)
    except ValueError:
        return 0
