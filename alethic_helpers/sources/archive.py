"""Reads a .zip, a .tar or a .tar.gz into memory. Nothing is written to disk, and no link is followed."""

from __future__ import annotations

import gzip
import io
import posixpath
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial

from alethic_helpers.errors import AlethicError
from alethic_helpers.sources.trees import MAX_FILE, Memory
from alethic_helpers.textfiles import MB

ENDINGS = (".zip", ".tar", ".gz", ".tgz")
MAX_UNPACKED = 200 * MB
MAX_ENTRIES = 10_000
_NEVER_READ = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".ps", ".svg", ".gif", ".tif", ".tiff", ".bib")

Entry = tuple[str, int, Callable[[], bytes]]  # a plain file's name and size, and the way to its content


def is_archive(name: str, data: bytes) -> bool:
    """arXiv's downloads may have no ending, or one such as `.01234v2`."""
    return name.lower().endswith(ENDINGS) or data.startswith(b"\x1f\x8b")


def unpack(data: bytes, what: str) -> Memory:
    files = {}
    try:
        for name, size, read in _zip(data, what) if data.startswith(b"PK") else _tar(data, what):
            name = posixpath.normpath(name.replace("\\", "/"))
            is_foreign = name.startswith(("/", "../", "__MACOSX/")) or posixpath.basename(name).startswith(
                "._"
            )
            if not is_foreign and not name.lower().endswith(_NEVER_READ) and size <= MAX_FILE:
                files[name] = read()
    except AlethicError:
        raise
    except Exception:  # a broken archive raises half a dozen kinds
        raise AlethicError(
            "bad_document", f"{what} is damaged, locked, or no archive. Download or pack it again."
        ) from None
    return Memory(files)


def _bound(entries: int, size: int, what: str) -> None:
    if entries > MAX_ENTRIES or size > MAX_UNPACKED:
        raise AlethicError(
            "too_large",
            f"{what} would unpack to over {MAX_UNPACKED // MB} MB or {MAX_ENTRIES:,} files. "
            "Pack it again without its pictures and data.",
        )


def _zip(data: bytes, what: str) -> Iterator[Entry]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = archive.infolist()
        _bound(len(entries), sum(entry.file_size for entry in entries), what)

        def read(entry: zipfile.ZipInfo) -> bytes:
            with archive.open(entry) as file:
                return file.read(entry.file_size)  # its stated size may be a lie

        for entry in entries:
            if not entry.is_dir() and not stat.S_ISLNK(entry.external_attr >> 16):
                yield _zip_name(entry), entry.file_size, partial(read, entry)


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """Many programs write names in UTF-8 and do not say so."""
    try:
        return entry.filename if entry.flag_bits & 0x800 else entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def _tar(data: bytes, what: str) -> Iterator[Entry]:
    file: io.BufferedIOBase = io.BytesIO(data)
    if data.startswith(b"\x1f\x8b"):
        file = gzip.GzipFile(fileobj=file)
        while file.read(MB):  # counted and thrown away: gzip does not state its size
            _bound(0, file.tell(), what)
        size = file.tell()
        file.seek(257)
        is_tar = file.read(5) == b"ustar"
        file.seek(0)
        if not is_tar:  # as arXiv sends a paper of one file
            yield "main.tex", size, file.read
            return
    with tarfile.open(fileobj=file, mode="r:") as archive:
        total = 0
        for count, entry in enumerate(archive, 1):
            total += entry.size
            _bound(count, total, what)
            if entry.isfile() and (content := archive.extractfile(entry)):
                yield entry.name, entry.size, content.read
