"""Which release is playing: another one's bots may play the same opening differently."""

from functools import cache
from importlib import metadata


@cache
def release() -> str:
    try:
        return metadata.version("coin-clusters")
    except metadata.PackageNotFoundError:
        return "unreleased"
