"""The record of an install, which tells our files from the user's."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, StrictBool, StringConstraints

from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts.installer.places import Place
from alethic_helpers.sessions import files

# `uninstall` deletes by these names, and a project's manifest may come from someone else.
_PART = r"\.?[^./\\:][^/\\:]*"
RelativePath = Annotated[str, StringConstraints(pattern=f"^({_PART}/)*{_PART}$")]


class Manifest(BaseModel):
    version: str
    python: str
    allow_python: StrictBool | None = None  # None until the user has chosen
    files: dict[RelativePath, str]  # each with the SHA-256 that it was shipped with

    def save(self, place: Place) -> None:
        files.replace(place.manifest, self.model_dump_json(indent=1) + "\n", durable=True)


def load(place: Place) -> Manifest | None:
    try:
        return Manifest.model_validate_json(place.manifest.read_bytes())
    except FileNotFoundError:
        return None
    except ValueError:
        raise AlethicError(
            "damaged_install",
            f"{place.manifest} is damaged. Delete it and run `install{place.flags}` again; any file that "
            "differs from this version's is then kept as your edit.",
        ) from None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest_of(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None
