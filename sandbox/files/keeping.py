"""Writing a record, a scene or a picture without losing the work that was in the file."""

import filecmp
import io
import itertools
import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sandbox.files.atomic import is_replaced, require_writable, storing, write_bytes
from sandbox.files.documents import SUFFIXES, read_document, require_readable
from sandbox.files.inputs import unguarded
from sandbox.model.errors import InputError
from sandbox.model.phrase import Phrase


def write_work(path: str | Path, data: bytes) -> Path | None:
    """Write a record, scene or surface. Return where a different one was kept."""
    require_readable(path, data)
    return write_keeping(Path(path), data)


def write_export(path: str | Path, data: bytes) -> None:
    """Write a picture or a table. It replaces an earlier one, but keeps a record or a scene."""
    with storing(path):
        precious = is_replaced(path) and _is_document(Path(path))
    if precious:
        write_keeping(Path(path), data)
    else:
        write_bytes(path, data)


def keep_copy(path: Path) -> Path:
    """Copy the file to a free name beside it, unless a copy is there already. Return that name."""
    with storing(path):
        filecmp.clear_cache()  # it goes by times, and two saves may come within one tick
        for kept in numbered_names(path):
            if not os.path.lexists(kept):
                write_bytes(kept, path.read_bytes())
                with suppress(OSError):  # some disks have no modes
                    shutil.copymode(path, kept)
                break
            if not kept.is_symlink() and filecmp.cmp(path, kept, shallow=False):
                break
    return kept


def numbered_names(path: Path) -> Iterator[Path]:
    """game-2.json, game-3.json and so on, beside game.json."""
    return (path.with_name(f"{path.stem}-{n}{path.suffix}") for n in itertools.count(2))


def write_keeping(path: Path, data: bytes) -> Path | None:
    """Write the file. Return where a different one there was first kept, and log that."""
    require_writable(path)
    with storing(path):
        if ".." in path.parts:  # it may lead through a folder that is not there
            path = Path(os.path.realpath(path))
        size = path.stat().st_size if is_replaced(path) else 0
        differs = size > 0 and (size != len(data) or path.read_bytes() != data)
    kept = keep_copy(path) if differs else None
    write_bytes(path, data)
    if kept:
        logging.getLogger("sandbox").warning("%s", Phrase("notice.file_kept", path=path, kept=kept))
    return kept


def _is_document(path: Path) -> bool:
    if path.suffix.lower() in SUFFIXES:
        return True  # even with a slip in it
    try:
        with unguarded():
            return bool(read_document(path, sys.maxsize))
    except InputError:
        return False


if TYPE_CHECKING:
    from PIL.Image import Image

_PICTURE_FORMATS = {"": "PNG", ".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}


def write_image(path: str | Path, image: "Image") -> None:
    """PNG, JPEG or WebP, as the name ends."""
    kind = picture_format(path)
    buffer = io.BytesIO()
    (image.convert("RGB") if kind == "JPEG" else image).save(buffer, kind)
    write_export(path, buffer.getvalue())


def picture_format(path: str | Path) -> str:
    kind = _PICTURE_FORMATS.get(Path(path).suffix.lower())
    if kind is None:
        raise InputError(Phrase("write_error.picture_name", path=path))
    return kind
