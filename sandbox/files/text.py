"""Reading a text file in whatever encoding it was saved."""

import os
import re
import unicodedata
from pathlib import Path

from sandbox.files.inputs import note_input
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.phrase import Phrase, placed

# Unicode, and the older encodings of English, French and Japanese. With more to choose from, the
# one accent in a file of numbers is taken for a letter of another alphabet.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac-roman", "cp932", "euc-jp"),
)


def read_text(path: str | Path) -> str:
    """The file's text, with no byte-order mark, accents composed and every line ending in LF."""
    import chardet  # here, so that `--help` does not wait for it

    note_input(path)
    data = _read_bytes(Path(path))
    found = chardet.detect(data, max_bytes=limits.MAX_FILE_BYTES, include_encodings=_ENCODINGS)
    if (encoding := found["encoding"]) is None:
        raise InputError(placed(path, Phrase("read_error.not_text")))
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        cause = Phrase("read_error.bad_byte", byte=error.start + 1, encoding=encoding.upper())
        raise InputError(placed(path, cause)) from None
    text = text.lstrip("\ufeff").rstrip("\x1a\0")  # old tools end or pad a file with these
    if "\0" in text:
        raise InputError(placed(path, Phrase("read_error.not_text")))
    return unicodedata.normalize("NFC", re.sub(r"\r\r\n|\r\n?", "\n", text))


def is_file(path: Path) -> bool:
    """Whether there is something to read, a pipe included. An impossible path is just absent."""
    try:
        return path.exists() and not path.is_dir()
    except (OSError, ValueError):
        return False


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.MAX_FILE_BYTES + 1)
    except (FileNotFoundError, ValueError):  # no file can have a null in its name
        raise InputError(placed(path, Phrase("read_error.missing"))) from None
    except OSError as error:
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir may itself raise)
            raise InputError(placed(path, Phrase("read_error.folder"))) from None
        raise InputError(
            placed(path, Phrase("read_error.unreadable", cause=error.strerror or str(error)))
        ) from None
    if len(data) > limits.MAX_FILE_BYTES:
        most = limits.MAX_FILE_BYTES // 1_000_000
        raise InputError(placed(path, Phrase("read_error.too_large", limit=most)))
    return data
