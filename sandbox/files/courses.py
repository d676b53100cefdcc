"""The shipped lessons and puzzles, in the order in which they are taken."""

from sandbox.files.scenes import load_scene, shipped_scenes
from sandbox.model.scene import Scene

_HOW_TO_PLAY = ("join", "faces", "trapped", "roll", "leave", "pinned", "end", "flick")
_HOW_TO_WIN = ("count", "close", "guard")
_LESSONS = (*_HOW_TO_PLAY, *_HOW_TO_WIN, "flick_game")
FLICK_GAME_LESSON = f"lessons/{_LESSONS[-1]}"
"""It is about another game, so no lesson leads on to it."""
LAST_ON_RULES = f"lessons/{_HOW_TO_PLAY[-1]}"
"""With this lesson done, a newcomer can play."""
_REPLACED = {"puzzles/16": 2, "puzzles/20": 2, "puzzles/26": 2}  # the version that now ships


def course(name: str) -> list[str]:
    """The scene names of "lessons" or "puzzles"."""
    return [f"lessons/{topic}" for topic in _LESSONS] if name == "lessons" else shipped_scenes(name)


def course_name(scene: Scene) -> str:
    """The name under which this lesson or puzzle ships; empty for one of the user's own."""
    names = (*course("lessons"), *course("puzzles"))
    return next((name for name in names if load_scene(name) == scene), "")


def solved_mark(scene_name: str) -> str:
    """How the settings name a finished lesson or puzzle.

    A puzzle that was replaced has a new mark, so that solving the old one does not tick the new.
    """
    version = _REPLACED.get(scene_name)
    return f"{scene_name} v{version}" if version else scene_name


def following(scene_name: str) -> str | None:
    names = course(scene_name.partition("/")[0]) if scene_name else []
    later = names[names.index(scene_name) + 1 :] if names else []
    return next((name for name in later if name != FLICK_GAME_LESSON), None)
