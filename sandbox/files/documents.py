"""TOML and JSON files to plain data and back."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli
import tomli_w

from sandbox.files.atomic import unwritable, write_bytes
from sandbox.files.keys import from_data
from sandbox.files.text import read_text
from sandbox.files.words import plain_key, quoted
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.phrase import Message, Phrase

SUFFIXES = (".toml", ".json")
_CONTAINERS = (dict, list)
_TOO_DEEP = Phrase("syntax_error.too_deep", limit=limits.MAX_NESTING)
_JSON_START = re.compile(r"\s*(/|\{|\[\s*\{)")  # no TOML starts so
_ODD_SPACE = re.compile("[\xa0\u2000-\u200b\u202f\u3000\ufeff]")
_QUOTED_OR_ODD_SPACE = re.compile(rf"""("(?:\\.|[^"\\\n])*+"?|'[^'\n]*+'?)|{_ODD_SPACE.pattern}""")
# Each pattern is tried on the line at which the parser stopped.
_HINTS = (
    (r"^```", Phrase("syntax_error.code_fence")),
    (r"^\{\\rtf", Phrase("syntax_error.rich_text")),
    (r"•\\", Phrase("syntax_error.save_as_utf8")),  # 表 in Shift JIS, taken for Windows-1252
    (r"[“”„«»‘’]", Phrase("syntax_error.straight_quotes")),
    (r"[−–]\d", Phrase("syntax_error.plain_minus")),
    (r'"[^"]*\\', Phrase("syntax_error.slashes")),
    (r"[=:]\s*-?\d+,\d", Phrase("syntax_error.decimal_point")),
    (r"[=:]\s*-?(\.\d|\d+\.(?!\d))", Phrase("syntax_error.both_digits")),
    (r"[=:]\s*-?[\d.]+ ?[a-zA-Z°]", Phrase("syntax_error.no_unit")),
    (r"[=:]\s*(True|False|TRUE|FALSE)\b", Phrase("syntax_error.small_letters")),
    (r"=\s*(?!true|false)[^\W\d]", Phrase("syntax_error.quote_words")),
    (r"(^|\s)(//|/\*)", Phrase("syntax_error.comments")),
)


def read_document(path: str | Path, newest: int = 1) -> dict[str, Any]:
    """The keys of a TOML or JSON file whose `format`, if it has one, is at most `newest`."""
    text = read_text(path)
    with naming(path):
        return parse_document(text, newest)


def parse_document(text: str, newest: int) -> dict[str, Any]:
    data = _parse(_with_plain_spaces(text))
    if not isinstance(data, dict):
        raise InputError(Phrase("syntax_error.bare_value"))
    _require_shallow(data)
    require_format(data, newest)
    return data


def json_of(data: Mapping[str, Any]) -> str:
    """A program's own keys as a file would hold them, with its arrays, ranges and paths."""

    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, range | Path):
            return list(value) if isinstance(value, range) else str(value)
        if not hasattr(type(value), "tolist"):
            raise TypeError(f"a {type(value).__name__} is no number, word, list or dict")
        return value.tolist()

    try:
        return json.dumps(data, indent=2, ensure_ascii=False, default=plain)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"it must hold only what a file can: {error}") from None


def require_format(data: dict[str, Any], newest: int = 1) -> None:
    """This comes before any other check, since a newer file may have any keys."""
    for key, value in data.items():
        if plain_key(key) != "format" or value is None:
            continue
        version = from_data(value, int, "format")
        if version > newest:
            raise InputError(Phrase("syntax_error.newer_format", version=version, newest=newest))
        if version < 1:
            raise InputError(Phrase("syntax_error.no_format", version=version, newest=newest))


def document_bytes(path: str | Path, data: dict[str, Any]) -> bytes:
    """JSON if the name ends in .json, and TOML otherwise."""
    if Path(path).suffix.lower() == ".json":
        text = json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
    else:
        text = tomli_w.dumps(data)
    return text.encode("utf-8", errors="replace")


def write_document(path: str | Path, data: dict[str, Any]) -> None:
    write_readable(path, document_bytes(path, data))


def write_readable(path: str | Path, data: bytes) -> None:
    require_readable(path, data)
    write_bytes(path, data)


def require_readable(path: str | Path, data: bytes) -> None:
    """Refuse to write a file that would be too large to open again."""
    if len(data) > limits.MAX_FILE_BYTES:
        megabytes = limits.MAX_FILE_BYTES // 1_000_000
        raise unwritable(path, Phrase("write_error.too_large", limit=megabytes))


def _with_plain_spaces(text: str) -> str:
    """A web page or a Japanese keyboard gives spaces that only look plain. In quotes they stay."""
    if text.isascii() or not _ODD_SPACE.search(text):
        return text
    return _QUOTED_OR_ODD_SPACE.sub(lambda found: found[1] or " ", text)


def _parse(text: str) -> Any:
    if not text.strip():
        raise InputError(Phrase("syntax_error.empty"))
    is_json = _JSON_START.match(text)
    try:
        return json.loads(text, object_pairs_hook=_unique) if is_json else tomli.loads(text)
    except (json.JSONDecodeError, tomli.TOMLDecodeError) as error:
        raise InputError(_syntax_message(error, "JSON" if is_json else "TOML")) from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except InputError:
        raise
    except ValueError:  # Python refuses to read thousands of digits
        raise InputError(Phrase("syntax_error.too_many_digits")) from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            owner = (
                Phrase("syntax_error.owner", id=quoted(table["id"]))
                if isinstance(table.get("id"), str)
                else ""
            )
            raise InputError(Phrase("syntax_error.key_twice", key=quoted(key), owner=owner))
        table[key] = value
    return table


def _syntax_message(error: json.JSONDecodeError | tomli.TOMLDecodeError, language: str) -> Phrase:
    before, after = error.doc[: error.pos], error.doc[error.pos :]
    near = before[-40:].rpartition("\n")[2] + after[:20].partition("\n")[0]
    hint: Message
    if error.msg.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        hint = Phrase("syntax_error.given_twice")
    elif "trailing comma" in error.msg or (before.rstrip()[-1:] + after[:1]) in (",]", ",}"):
        hint = Phrase("syntax_error.last_comma")
    elif language == "JSON" and (not after.strip() or error.msg.startswith("Unterminated")):
        hint = Phrase("syntax_error.cut_off")
    else:
        hint = next((hint for pattern, hint in _HINTS if re.search(pattern, near)), "")
    detail = error.msg.removesuffix(" at")
    advice = hint and Phrase("syntax_error.advice", hint=hint)
    return Phrase(
        "syntax_error.invalid",
        line=error.lineno,
        column=error.colno,
        language=language,
        detail=detail,
        near=quoted(near.strip()),
        advice=advice,
    )


def _require_shallow(data: dict[str, Any]) -> None:
    level: list[Any] = [data]
    for _ in range(limits.MAX_NESTING):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if type(inner) in _CONTAINERS
        ]
    if level:
        raise InputError(_TOO_DEEP)
