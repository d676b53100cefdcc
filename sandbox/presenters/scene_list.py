"""The scenes that the free table offers to open."""

import unicodedata
from pathlib import Path
from typing import NamedTuple

from sandbox.files.language import Language
from sandbox.files.saves import saved_scenes
from sandbox.files.scenes import find_scene, shipped_scenes

# These illustrate the rules or the start screen. They still open by name.
_DIAGRAMS = frozenset(
    {"faces", "finished", "flip", "join", "leave", "leave-cluster", "leave-touched"}
    | {"notch", "pinned", "roll", "title", "trapped"}
)


class SceneEntry(NamedTuple):
    title: str
    path: Path
    own: bool


def scene_entries(say: Language) -> list[SceneEntry]:
    """The user's own scenes and then the shipped ones, each sorted by title."""
    own = [SceneEntry(path.stem, path, True) for path in saved_scenes()]
    names = (name for name in shipped_scenes() if name not in _DIAGRAMS)
    shipped = [SceneEntry(say.scene_title(name), find_scene(name), False) for name in names]
    return sorted(own, key=_order) + sorted(shipped, key=_order)


def _order(entry: SceneEntry) -> str:
    """With accents apart, so that "É" sorts beside "E"."""
    return unicodedata.normalize("NFKD", entry.title.casefold())
