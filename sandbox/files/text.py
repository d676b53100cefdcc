"""Reading a text file in whatever encoding it was saved."""

import codecs
import os
import re
import unicodedata
from pathlib import Path

from sandbox.files.inputs import note_input
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.phrase import Phrase, placed

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = {
    b"PK\x03\x04": Phrase("read_error.an_archive"),
    b"\xd0\xcf\x11\xe0": Phrase("read_error.a_workbook"),
    b"{\\rtf": Phrase("read_error.rich_text"),
    b"%PDF": Phrase("read_error.a_pdf"),
    b"\x89PNG": Phrase("read_error.a_picture"),
    b"\xff\xd8\xff": Phrase("read_error.a_picture"),
    b"GIF8": Phrase("read_error.a_picture"),
}
_SAMPLE = 100_000  # bytes: enough to tell an encoding by
# In Windows-1252, Western text has accented letters and a few signs, seldom many in a row.
_UNLIKE_WESTERN = re.compile(
    rb"[\x81-\x84\x86-\x8b\x8d-\x90\x95\x98-\x9b\x9d-\x9f]|[\x91-\x97][\x80-\xbf]|[\x80-\xff]{4}"
)
_JAPANESE = re.compile("[ぁ-ヶ表裏]|[一-龥]{2}")


def read_text(path: str | Path) -> str:
    """The file's text, with no byte-order mark, accents composed and every line ending in LF."""
    note_input(path)
    data = _read_bytes(Path(path))
    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise InputError(placed(path, Phrase("read_error.other_kind", what=what)))
    encoding = _encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(
            placed(
                path, Phrase("read_error.bad_byte", byte=error.start + 1, encoding=encoding.upper())
            )
        ) from None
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


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Unmarked UTF-16 shows as a zero in every other byte of its ASCII characters.
    sample = data.rstrip(b"\0")[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 8, 4 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8" if _decoded(data, "utf-8") is not None else _legacy_encoding(data)


def _legacy_encoding(data: bytes) -> str:
    """A few accents are too little for a statistical guess, so the likely encodings go first."""
    if not _UNLIKE_WESTERN.search(data):
        return "cp1252"
    if _JAPANESE.search(_decoded(data, "cp932") or ""):
        return "cp932"
    import charset_normalizer

    others = ["cp1252", "mac_roman", "cp932", "euc_jp", "cp1250", "cp1251"]
    guess = charset_normalizer.from_bytes(data[:_SAMPLE], cp_isolation=others).best()
    if guess is not None and _decoded(data, guess.encoding) is not None:
        return guess.encoding
    return "latin-1" if _decoded(data, "cp1252") is None else "cp1252"


def _decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None
