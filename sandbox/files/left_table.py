"""The sandbox's table, kept from one run to the next."""

from dataclasses import replace
from pathlib import Path

from sandbox.files.atomic import storing
from sandbox.files.keeping import keep_copy
from sandbox.files.scenes import load_scene, save_scene
from sandbox.files.text import is_file
from sandbox.folders import user_folder
from sandbox.model.errors import InputError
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


def save_left_table(scene: Scene) -> None:
    """Coins that are moving stop where they are.

    House rules are left out: free play asks none, and the next run may not load them.
    """
    coins = tuple(coin.at_rest() for coin in scene.coins)
    rules = replace(scene.rules, referee=REFEREES["off"], house=())
    save_scene(replace(scene, coins=coins, rules=rules), left_table_path())
