"""What `doctor` reports."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    topic: Literal["install", "hook", "scripts", "parts", "sessions"]
    status: Literal["ok", "note", "problem"]
    message: str
