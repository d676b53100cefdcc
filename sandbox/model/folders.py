"""Where the shipped data is, and where a user's own files go."""

import os
from pathlib import Path
from typing import Any

import platformdirs
import tomli

_APP = "coin-clusters"
_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the data inside the package; a checkout keeps it beside the package.
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

ASSETS = _DATA / "assets"
SCENES = _DATA / "scenes"


def read_asset(path: Path) -> dict[str, Any]:
    """A shipped TOML file. A user's file is read by `files/documents.py`, which forgives more."""
    return tomli.loads(path.read_text(encoding="utf-8"))


def user_folder() -> Path:
    """Settings, saved games, scenes and surfaces. COIN_CLUSTERS_HOME moves it."""
    chosen = os.environ.get("COIN_CLUSTERS_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path(_APP, appauthor=False)


def cache_folder() -> Path:
    """Compiled code, when it cannot be kept beside the program."""
    return platformdirs.user_cache_path(_APP, appauthor=False)
