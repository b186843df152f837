"""Where sessions live, what they are called, and how one is found again."""

from __future__ import annotations

import hashlib
import os
import re
import sys
import unicodedata
from datetime import date
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.sessions import files
from alethic_helpers.sessions.session import LOG, Session

FOLDER = ".alethic"


def slug(problem: str) -> str:
    """Letters, digits and the marks that scripts such as Devanagari cannot be read without."""
    text = unicodedata.normalize("NFKC", problem[:2000]).lower()
    encoding = sys.getfilesystemencoding()  # ASCII, in a bare locale
    text = text.encode(encoding, errors="replace").decode(encoding)
    kept = "".join(char if unicodedata.category(char)[0] in "LNM" else "-" for char in text)
    return re.sub("-+", "-", kept).strip("-")[:40].rstrip("-") or "problem"


def new_id(problem: str) -> str:
    return f"{slug(problem)}-{date.today():%Y%m%d}-{os.urandom(2).hex()}"


def writable_store() -> tuple[Path, str | None]:
    """The folder for a new session, and a warning where that is not `.alethic/` in the current one."""
    store = Path.cwd() / FOLDER
    try:
        _prepare(store)
    except OSError as error:
        fallback = _temporary_store()
        fallback.parent.mkdir(mode=0o700, exist_ok=True)
        if not _is_ours(fallback.parent):
            raise AlethicError.from_os_error(error) from None
        _prepare(fallback)
        return fallback, (
            f"{store} cannot be written ({error.strerror}), so this session is in the temporary folder "
            f"{fallback}. Copy out what you want to keep."
        )
    return store, None


def is_store(folder: Path) -> bool:
    return folder.name == FOLDER or folder.parent.name == _temporary_store().parent.name


def all_sessions() -> list[Session]:
    """The sessions started from the current folder, oldest first, damaged ones included."""
    folders = _session_folders()
    return [Session(folder) for folder in sorted(folders, key=_started_at)]


def find(name: str | None) -> Session:
    """By path, id or unique prefix; the latest for None."""
    if not name:
        sessions = all_sessions()
        if not sessions:
            raise AlethicError(
                "no_session", f"There is no session in {Path.cwd() / FOLDER}. Start one first."
            )
        return sessions[-1]
    if _is_session(Path(name)):
        return Session(Path(name).resolve())
    wanted = unicodedata.normalize("NFC", name)
    names = {folder: unicodedata.normalize("NFC", folder.name) for folder in _session_folders()}
    matches = [folder for folder, id_ in names.items() if id_ == wanted]
    matches = matches or [folder for folder, id_ in names.items() if id_.startswith(wanted)]
    if not matches:
        raise AlethicError(
            "no_session", f"No session matches {name!r}. `alethic-helpers list` shows them all."
        )
    if len(matches) > 1:
        listed = ", ".join(sorted(folder.name for folder in matches)[:10])
        raise AlethicError(
            "ambiguous_session", f"{name!r} fits several sessions: {listed}. Type more of the id."
        )
    return Session(matches[0])


def _prepare(store: Path) -> None:
    store.mkdir(exist_ok=True)
    if not (store / ".gitignore").exists():
        files.replace(store / ".gitignore", "*\n")
    probe = store / f".{os.urandom(6).hex()}.tmp"
    probe.mkdir()
    probe.rmdir()


def _temporary_store() -> Path:
    """The same for each call from one folder, so that `status` and `resume` find it."""
    import tempfile

    user = "user" if sys.platform == "win32" else os.getuid()
    key = hashlib.sha256(os.fsencode(Path.cwd())).hexdigest()[:12]
    return Path(tempfile.gettempdir()).resolve() / f"alethic-{user}" / key


def _is_ours(folder: Path) -> bool:
    """Anyone can make a folder of this name in a shared temporary folder."""
    return sys.platform == "win32" or folder.lstat().st_uid == os.getuid()


def _session_folders() -> list[Path]:
    stores = [Path.cwd() / FOLDER]
    if (temporary := _temporary_store()).is_dir() and _is_ours(temporary.parent):
        stores.append(temporary)
    return [
        folder
        for store in stores
        if store.is_dir()
        for folder in store.iterdir()
        if not folder.name.startswith(".") and _is_session(folder)
    ]


def _is_session(folder: Path) -> bool:
    """One that has lost its log still counts, so that it is reported as damaged and not as absent."""
    return any(os.path.exists(folder / name) for name in (LOG, "frozen"))


def _started_at(folder: Path) -> bytes:
    try:
        with open(folder / LOG, "rb") as log:
            match = re.search(rb'"at": ?"([^"]+)"', log.read(200))
    except OSError:
        return b""
    return match[1] if match else b""
