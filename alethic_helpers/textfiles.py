"""Reads the text that users and roles hand over: bounded in size, and the same in every locale."""

from __future__ import annotations

import codecs
import os
import re
import stat
import sys

from alethic_helpers.errors import AlethicError

MB = 1024 * 1024
MAX_PROBLEM = MB
MAX_OUTPUT = 5 * MB

# UTF-32 comes before UTF-16, whose little-endian mark is the start of its own.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: str | os.PathLike[str], limit: int, what: str) -> str:
    """The text of a file, or of standard input for `-`, with Unix line ends. `what` names it in errors."""
    return unix_lines(decode(read_bytes(path, limit, what), f"{what} ({path})"))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: str | os.PathLike[str], limit: int, what: str) -> bytes:
    """At most `limit` bytes; a longer source is refused without being read to its end."""
    if path == "-":
        data = sys.stdin.buffer.read(limit + 1)
    else:
        try:
            status = os.stat(path)
            if stat.S_ISDIR(status.st_mode):
                raise AlethicError("not_a_file", f"{what} ({path}) is a folder. Name a file.")
            if status.st_size > limit:
                raise too_large(f"{what} ({path})", limit)
            with open(path, "rb") as file:
                data = file.read(limit + 1)
        except FileNotFoundError:
            raise AlethicError("file_not_found", f"{what} ({path}) does not exist. Check the path.") from None
        except OSError as error:
            raise AlethicError.from_os_error(error) from None
    if len(data) > limit:
        raise too_large(what, limit)
    return data


def too_large(what: str, limit: int) -> AlethicError:
    return AlethicError("too_large", f"{what} is over the limit of {limit // MB} MB. Shorten or split it.")


def decode(data: bytes, what: str) -> str:
    """UTF-8, UTF-16 or GB18030. The list is fixed because detectors misjudge texts as short as a problem."""
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding).removeprefix("\ufeff")
        except UnicodeDecodeError:
            continue
        if not re.search("[\x00-\x06]", text) and not (encoding == "gb18030" and _is_misread_western(text)):
            return text
    raise AlethicError(
        "not_text", f"{what} is not text in UTF-8, UTF-16 or GB18030. Save it as plain text in UTF-8."
    )


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    if b"\0" in data:  # UTF-16 with no mark: the zero bytes are the high halves of ASCII characters
        if _is_utf8_with_stray_zeros(data):
            return ()
        return ("utf-16-le" if data[1::2].count(0) >= data[::2].count(0) else "utf-16-be",)
    return ("utf-8", "gb18030")


def _is_utf8_with_stray_zeros(data: bytes) -> bool:
    """Such a file would pass for Chinese in UTF-16. Where UTF-16 is also valid UTF-8, it is rich in zeros."""
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    high_halves = max(data[::2].count(0), data[1::2].count(0))
    return high_halves < len(data) / 6


def _is_misread_western(text: str) -> bool:
    """Windows-1252 often decodes as GB18030: `Schrödinger` becomes `Schr鰀inger`.

    Real Chinese has runs of characters, or at least only the common ones of GB2312.
    """
    if text.encode("gb2312", errors="ignore").decode("gb2312") == text:
        return False
    han = "[\u3400-\u9fff\ue000-\uf8ff]"
    return bool(re.search(han, text)) and not re.search(f"{han}[\u3000-\u9fff\uff00-\uffef]", text)
