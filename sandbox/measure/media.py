"""Films and photos as files: which is which, why one is refused, and the libraries that read them.

This module can be imported without those libraries, which are the `camera` extra.
"""

import importlib
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import filetype

from sandbox.model.errors import CoinClustersError, InputError
from sandbox.model.folders import ASSETS
from sandbox.model.phrase import Phrase

_MODULES = ("av", "cv2", "pillow_heif")
# `run.py` puts its own path here, so that it can be asked to install the extra.
_LAUNCHER = "COIN_CLUSTERS_LAUNCHER"

_FILM_SUFFIXES = (".mp4", ".mov", ".m4v", ".3gp", ".avi", ".mkv", ".webm", ".mts", ".mpg", ".wmv")
_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".heic", ".heif", ".webp")

_NAME_AN_OPTION = ("film.slow_motion", "film.high_friction", "film.slide_slow")


class MissingExtraError(CoinClustersError):
    """The `camera` extra is not installed."""


def has_camera_extra() -> bool:
    return all(find_spec(module) for module in _MODULES)


def require_camera_extra() -> None:
    """Call this before importing PyAV, OpenCV or the HEIC reader.

    Under `run.py` the first call installs them, which takes a minute or so.
    """
    if not has_camera_extra() and (launcher := os.environ.get(_LAUNCHER)):
        subprocess.call([sys.executable, launcher, "install-camera"])
        importlib.invalidate_caches()
    if not has_camera_extra():
        raise MissingExtraError(Phrase("read_error.needs_camera", command=_install_command()))


def _install_command() -> str:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if (ASSETS.parent / "pyproject.toml").is_file():
        return f'{python} -m pip install -e "{ASSETS.parent}[camera]"'
    return f'{python} -m pip install "coin-clusters[camera]"'


def is_film(path: Path) -> bool:
    """By its name, or by its first bytes if a messenger or a browser has renamed it."""
    if path.suffix.lower() in _FILM_SUFFIXES:
        return True
    try:
        return path.is_file() and bool(filetype.is_video(path))  # a pipe can be read only once
    except (OSError, ValueError):  # its reader will say why
        return False


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in _PHOTO_SUFFIXES


class FilmError(InputError):
    """The film gives no figure. The message says why, and what to change."""


def refusal(reason: str, **values: object) -> FilmError:
    """`reason` names a phrase under [film] in the language files."""
    return FilmError(Phrase(f"film.{reason}", **values))


def for_a_form(warning: Phrase) -> Phrase:
    """As the window and the page word it, which have buttons in place of --slowed."""
    if warning.key in _NAME_AN_OPTION:
        return Phrase(f"film_sheet.{warning.name}")
    inner = {k: for_a_form(v) for k, v in warning.values.items() if isinstance(v, Phrase)}
    return Phrase(warning.key, **(warning.values | inner))


class PhotoError(InputError):
    """`reason` names a phrase of [photo_refusal], and `values` fill its places."""

    def __init__(self, reason: str, **values: object) -> None:
        super().__init__(Phrase(f"photo_refusal.{reason}", **values))
