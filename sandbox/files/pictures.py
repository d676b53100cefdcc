"""Picture files, in the format that their name asks for."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from sandbox.files.keeping import write_export
from sandbox.model.errors import InputError
from sandbox.model.phrase import Phrase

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
