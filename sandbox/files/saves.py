"""Where the window keeps games, scenes, pictures and the table of free play."""

import hashlib
import itertools
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from operator import call
from pathlib import Path
from typing import NamedTuple

from sandbox.files.atomic import is_replaced, storing, write_bytes
from sandbox.files.documents import SUFFIXES, write_readable
from sandbox.files.keeping import keep_copy, numbered_names
from sandbox.files.locking import locked
from sandbox.files.records import record_bytes
from sandbox.files.scenes import load_scene, scene_bytes, user_scene_folder
from sandbox.files.text import is_file
from sandbox.model.errors import InputError
from sandbox.model.folders import user_folder
from sandbox.model.options import REFEREES
from sandbox.model.phrase import Phrase
from sandbox.model.record import Record
from sandbox.model.scene import Scene

_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # reserved on Windows


class Detour(NamedTuple):
    """A game went to `path` so that nothing was overwritten: the `earlier` one, or else this."""

    path: Path
    earlier: bool


class GameFile:
    """A file that one game is saved to again and again, and that never loses another game.

    If someone else has written it since it was opened here, this game moves to a file of its
    own. With `replacing`, what it holds at first is another game, which is kept under a new name.
    With no `path`, it is a new file among the saved games.
    """

    def __init__(self, path: Path | None = None, *, replacing: bool = False) -> None:
        self.path, self._replacing = path, replacing
        self._known = digest_of(path) if path and not replacing else b""

    def write(self, record: Record) -> Detour | None:
        detour = None
        with locked(self.path or games_folder()):
            self.path = self.path or new_game_path()
            if digest_of(self.path) not in (b"", self._known):
                if self._replacing:
                    detour = Detour(keep_copy(self.path), earlier=True)
                else:
                    self.path = _unused(self.path.parent, self.path.stem, self.path.suffix)
                    detour = Detour(self.path, earlier=False)
            write_readable(self.path, record_bytes(record, self.path))
            self._known, self._replacing = digest_of(self.path), False
        return detour


@dataclass
class Autosave:
    """Where a match keeps its record: among the saved games if `listed`, and in `copy` too.

    `submit` runs each write, and may hand it to another thread.
    """

    file: GameFile = field(default_factory=GameFile)
    copy: GameFile | None = None
    listed: bool = True
    submit: Callable[[Callable[[], Detour | None]], object] = call

    def save(self, record: Record) -> None:
        for file in filter(None, (self.file if self.listed else None, self.copy)):
            self.submit(partial(file.write, record))

    def branch(self) -> None:
        """Leave the saved game as it is, and go on in a new one."""
        self.file = GameFile()


def games_folder() -> Path:
    return user_folder() / "games"


def new_game_path() -> Path:
    return _unused(games_folder(), _now(), ".json")


def new_export_path(suffix: str) -> Path:
    return _unused(user_folder() / "pictures", _now(), suffix)


def challenges_folder() -> Path:
    return user_folder() / "challenges"


def new_scene_path(name: str, folder: Path | None = None) -> Path:
    """A file name like `name` that is safe on every system and is not taken."""
    stem = "-".join(re.findall(r"\w+", name))[:40]
    if not stem or _DEVICES.fullmatch(stem):
        stem += "scene"
    return _unused(folder or user_scene_folder(), stem, ".toml")


def saved_games() -> list[Path]:
    return _newest_first(games_folder(), (".json",))


def saved_scenes() -> list[Path]:
    return _newest_first(user_scene_folder(), SUFFIXES)


def saved_challenges() -> list[Path]:
    return _newest_first(challenges_folder(), SUFFIXES)


def _now() -> str:
    return time.strftime("%Y-%m-%d %H.%M.%S")


def _unused(folder: Path, stem: str, suffix: str) -> Path:
    first = folder / (stem + suffix)
    names = itertools.chain([first], numbered_names(first))
    return next(path for path in names if not is_file(path))


def _newest_first(folder: Path, suffixes: Iterable[str]) -> list[Path]:
    try:
        paths = [p for p in folder.iterdir() if p.suffix in suffixes and p.name[0] != "."]
        return sorted(paths, key=lambda path: (path.stat().st_mtime, path.name), reverse=True)
    except OSError:
        return []


def digest_of(path: Path) -> bytes:
    """Empty if the file holds nothing, or is a device, which must not be read."""
    with storing(path):
        if not is_replaced(path) or not path.stat().st_size:
            return b""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()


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
