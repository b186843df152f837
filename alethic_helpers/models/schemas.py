"""Generates `schemas/`. Run it with the folder to write."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from alethic_helpers.models.event import Event
from alethic_helpers.models.session import IndexLine, SessionView
from alethic_helpers.models.step import Step
from alethic_helpers.models.task import Task
from alethic_helpers.models.verdict import Verdict

SHAPES: dict[str, Any] = {
    "session": SessionView,
    "index-line": IndexLine,
    "event": Event,
    "task": Task,
    "step": Step,
    "verdict": Verdict,
}


def generate() -> dict[str, str]:
    """Each schema's text, by its file name."""
    files = {}
    for name, shape in SHAPES.items():
        schema = {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            **TypeAdapter(shape).json_schema(),
        }
        files[f"{name}.schema.json"] = json.dumps(schema, indent=1, ensure_ascii=False) + "\n"
    return files


if __name__ == "__main__":
    for file_name, text in generate().items():
        Path(sys.argv[1], file_name).write_bytes(text.encode())
