"""Reads the text that users and roles hand over: bounded in size, and the same in every locale."""

from __future__ import annotations

import os
import re
import stat
import sys
from contextlib import suppress

from alethic_helpers.errors import AlethicError

MB = 1024 * 1024
MAX_PROBLEM = MB
MAX_OUTPUT = 5 * MB

# Those that our users have. Given all that it knows, the detector misjudges texts as short as a problem.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5", "cp932", "cp1252"),
)


def read_text(path: str | os.PathLike[str], limit: int, what: str) -> str:
    """The text of a file, or of standard input for `-`, with Unix line ends. `what` names it in errors."""
    return unix_lines(decode(read_bytes(path, limit, what), f"{what} ({path})"))


def read_reply(path: str | os.PathLike[str], limit: int, what: str) -> str:
    return unix_lines(decode_reply(read_bytes(path, limit, what), f"{what} ({path})"))


def claims_name(document: str) -> str:
    """Where the claims file of a document is looked for."""
    return os.path.splitext(document)[0].removesuffix(".tar") + ".claims"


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


def decode_reply(data: bytes, what: str) -> str:
    """For replies, claims and Markdown, which are read at each step: the detector takes 0.1 s to load."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    return decode(data, what)  # as a Windows shell writes


def decode(data: bytes, what: str) -> str:
    """For every file that a user hands in."""
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, no_match_encoding=None, compat_names=False
    )
    with suppress(UnicodeDecodeError):
        if found["encoding"] and not re.search("[\x00-\x06]", text := data.decode(found["encoding"])):
            return text.removeprefix("\ufeff")
    raise AlethicError(
        "not_text", f"{what} is not text, or is in no known encoding. Save it as text in UTF-8."
    )
