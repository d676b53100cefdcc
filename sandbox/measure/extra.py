"""The optional libraries that read films and photos."""

import importlib
import os
import subprocess
import sys
from importlib.util import find_spec

from sandbox.model.errors import CoinClustersError
from sandbox.model.folders import ASSETS
from sandbox.model.phrase import Phrase

_MODULES = ("av", "cv2", "pillow_heif")
# `run.py` puts its own path here, so that it can be asked to install the extra.
_LAUNCHER = "COIN_CLUSTERS_LAUNCHER"


class MissingExtraError(CoinClustersError):
    """The `camera` extra is not installed."""


def has_camera() -> bool:
    return all(find_spec(module) for module in _MODULES)


def require_camera() -> None:
    """Call this before importing PyAV, OpenCV or the HEIC reader.

    Under `run.py` the first call installs them, which takes a minute or so.
    """
    if not has_camera() and (launcher := os.environ.get(_LAUNCHER)):
        subprocess.call([sys.executable, launcher, "install-camera"])
        importlib.invalidate_caches()
    if not has_camera():
        raise MissingExtraError(Phrase("read_error.needs_camera", command=_install_command()))


def _install_command() -> str:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if (ASSETS.parent / "pyproject.toml").is_file():
        return f'{python} -m pip install -e "{ASSETS.parent}[camera]"'
    return f'{python} -m pip install "coin-clusters[camera]"'
