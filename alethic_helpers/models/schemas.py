"""Generates `schemas/`. Run it with the folder to write."""

from __future__ import annotations

import inspect
import json
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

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


class _AlikeInEachVersion(GenerateJsonSchema):
    """Before 2.14, pydantic says less about a plain dataclass."""

    def dataclass_schema(self, schema: core_schema.DataclassSchema) -> JsonSchemaValue:
        result, shape = super().dataclass_schema(schema), schema["cls"]
        if schema.get("config", {}).get("extra_fields_behavior") == "forbid":
            result["additionalProperties"] = False
        text = inspect.getdoc(shape)
        if text and not text.startswith(f"{shape.__name__}("):  # the signature stands in for a docstring
            result["description"] = text
        return result


def generate() -> dict[str, str]:
    """Each schema's text, by its file name."""
    files = {}
    for name, shape in SHAPES.items():
        schema = {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            **TypeAdapter(shape).json_schema(schema_generator=_AlikeInEachVersion),
        }
        files[f"{name}.schema.json"] = json.dumps(schema, indent=1, ensure_ascii=False) + "\n"
    return files


if __name__ == "__main__":
    for file_name, text in generate().items():
        Path(sys.argv[1], file_name).write_bytes(text.encode())
