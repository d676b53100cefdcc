"""An experiment's changes to a scene's patches, such as `patches.friction` or `patches.2.x`."""

from typing import Any

from sandbox.files.keys import Keys, plain_keys
from sandbox.model.errors import InputError
from sandbox.model.phrase import counted

# A patch's own figures refine its surface. Left in, they would hide a change of it.
_REFINEMENTS = {"surface": ("friction", "static_friction"), "friction": ("static_friction",)}


def changed_patches(patches: list[Any], changes: Keys) -> list[Any]:
    """A key that is a number, from 1, has changes for that patch. Any other is for them all."""
    if not patches:
        raise InputError("patches: the scene has none to change. Add one with [[patches]]")
    numbers = [str(number) for number in range(1, len(patches) + 1)]
    for key in filter(str.isdigit, changes):
        if key not in numbers:
            last = counted(len(patches), "such table")
            raise InputError(f"patches.{key}: there is no patch {key}. [[patches]] has {last}")
        if not isinstance(changes[key], dict):
            raise InputError(f"patches.{key}: name one of its keys, as in patches.{key}.friction")
    common = {key: each for key, each in changes.items() if key not in numbers}
    return [
        _changed(_changed(plain_keys(patch), common), changes.get(number, {}))
        if isinstance(patch, dict)
        else patch  # the scene's reader will refuse it
        for number, patch in zip(numbers, patches, strict=True)
    ]


def _changed(patch: Keys, changes: Keys) -> Keys:
    dropped = {name for key in changes for name in _REFINEMENTS.get(key, ())}
    return {key: each for key, each in patch.items() if key not in dropped} | changes
