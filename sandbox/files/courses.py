"""The shipped lessons and puzzles, in the order in which they are taken."""

from sandbox.files.scenes import load_scene, shipped_scenes
from sandbox.model.scene import Scene

_LESSONS = ("join", "faces", "trapped", "roll", "leave", "pinned", "end", "flick")


def course(name: str) -> list[str]:
    """The scene names of "lessons" or "puzzles"."""
    return [f"lessons/{topic}" for topic in _LESSONS] if name == "lessons" else shipped_scenes(name)


def course_name(scene: Scene) -> str:
    """The name under which this lesson or puzzle ships; empty for one of the user's own."""
    names = (*course("lessons"), *course("puzzles"))
    return next((name for name in names if load_scene(name) == scene), "")


def following(scene_name: str) -> str | None:
    names = course(scene_name.partition("/")[0]) if scene_name else []
    return next(iter(names[names.index(scene_name) + 1 :]), None) if names else None
