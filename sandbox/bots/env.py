"""`sandbox.env`. This module imports without PettingZoo, so that it can say what is missing."""

from pathlib import Path
from typing import Any

from sandbox.files.scenes import load_scene
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.scene import Scene
from sandbox.model.schema import checked

MAX_COINS = 50  # the actions number about twice the cube of the coins
MAX_PLACES = 360
MAX_MOVES = 50_000  # a board remembers few more patterns than this


@checked
def env(
    scene: Scene | str | Path | None = None,
    *,
    places: int = 12,
    max_moves: int = 1_000,
    render_mode: str | None = None,
) -> Any:
    """The game as a PettingZoo AEC environment. It needs the extra `rl`.

    An action names the mover, what it lands on, and where: a notch, or one of `places` sectors
    round a coin. A game is truncated after `max_moves`. With `render_mode="rgb_array"`, `render`
    gives a picture. docs/learning.md describes the observations, the actions and the rewards.
    """
    scene = scene if isinstance(scene, Scene) else load_scene(scene)
    if not scene.rules.refereed:
        raise InputError('an environment needs a referee, and this scene has referee = "off"')
    scene.rules.require_house_rules()
    limits.require_within("an environment's coins", len(scene.coins), 1, MAX_COINS)
    limits.require_within("places", places, 1, MAX_PLACES)
    limits.require_within("max_moves", max_moves, 1, MAX_MOVES)
    if render_mode not in (None, "rgb_array"):
        raise InputError(f'render_mode must be "rgb_array" or None, not {render_mode!r}')
    scene.position().check(refereed=True)
    try:
        from sandbox.bots.environment import CoinClustersEnv
    except ModuleNotFoundError as error:
        raise InputError(
            f'sandbox.env needs {error.name}, which is not installed. Install the extra "rl": '
            'pip install "coin-clusters[rl]", or in a checkout, pip install ".[rl]"'
        ) from None
    return CoinClustersEnv(scene, places, max_moves, render_mode)
