"""Telling a photo by its file's name. This needs none of the camera's libraries."""

from pathlib import Path

_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".heic", ".heif", ".webp")


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES
