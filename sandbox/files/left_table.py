"""The tables of free play, kept from one run to the next."""

from dataclasses import replace
from pathlib import Path

from sandbox.files.atomic import storing, write_bytes
from sandbox.files.documents import write_readable
from sandbox.files.keeping import keep_copy
from sandbox.files.locking import locked
from sandbox.files.saves import digest_of, new_scene_path
from sandbox.files.scenes import load_scene, scene_bytes
from sandbox.files.text import is_file
from sandbox.model.errors import InputError
from sandbox.model.folders import user_folder
from sandbox.model.options import REFEREES
from sandbox.model.phrase import Phrase
from sandbox.model.scene import Scene


def left_table_path() -> Path:
    return user_folder() / "sandbox.toml"


def load_left_table() -> Scene | None:
    """A file that does not open is moved aside, since the next save would replace it."""
    if not is_file(path := left_table_path()):
        return None
    try:
        return load_scene(path)
    except InputError as error:
        kept = keep_copy(path)
        with storing(path):
            path.unlink()
        raise InputError(
            Phrase("read_error.sandbox_afresh", kept=kept, cause=error.message)
        ) from None


class LeftTable:
    """One window's hold on the sandbox's file. Make it just before the file is read.

    A table there that this window has not seen, such as another window's, is never lost.
    Nor is any table, with `replacing`.
    """

    def __init__(self, *, replacing: bool = False) -> None:
        self._known = b"" if replacing else digest_of(left_table_path())

    def save(self, scene: Scene) -> Path | None:
        """Coins that are moving stop where they are. Return where another table was kept."""
        path, kept = left_table_path(), None
        still = replace(scene, coins=tuple(coin.at_rest() for coin in scene.coins))
        data = scene_bytes(_for_free_play(still), path)
        with locked(path):
            if digest_of(path) not in (b"", self._known):
                with storing(path):
                    write_bytes(kept := new_scene_path("earlier sandbox"), path.read_bytes())
            write_readable(path, data)
            self._known = digest_of(path)
        return kept


class ChangedScene:
    """Where the changes to a scene that was opened in free play go: a new one of the user's."""

    def __init__(self) -> None:
        self._path: Path | None = None

    def save(self, scene: Scene) -> Path | None:
        """Return the file, the first time."""
        path = self._path or new_scene_path(f"changed {scene.name or 'scene'}")
        write_readable(path, scene_bytes(_for_free_play(scene), path))
        first, self._path = self._path is None, path
        return path if first else None


def _for_free_play(scene: Scene) -> Scene:
    """House rules are left out: free play asks none, and the next run may not load them."""
    return replace(scene, rules=replace(scene.rules, referee=REFEREES["off"], house=()))
