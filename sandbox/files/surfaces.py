"""Surfaces: the shipped presets, and those that a user saves."""

import hashlib
import itertools
import logging
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from sandbox.files.documents import SUFFIXES, document_bytes, read_document
from sandbox.files.inputs import note_input, unguarded
from sandbox.files.keeping import write_work
from sandbox.files.keys import Keys, among, from_data, keys_of, to_data
from sandbox.files.text import is_file
from sandbox.files.words import fold, match, quoted, suggestion
from sandbox.model.errors import InputError, naming
from sandbox.model.folders import user_folder
from sandbox.model.phrase import Phrase
from sandbox.model.schema import fields_of
from sandbox.model.table import Surface

FORMAT = 1
SURFACE: Any = keys_of(Surface, format=int)
"""A surface file, or a whole surface inside a scene."""


def surface_from(keys: Keys, default_name: str) -> Surface:
    if "friction" not in keys:
        raise InputError(Phrase("value_error.missing_key", key="friction"))
    given = {"name": default_name} | among(keys, fields_of(Surface))
    return refined(Surface(), given)


def refined(base: Surface, keys: Keys) -> Surface:
    """`base` with these keys. Friction alone keeps its ratio to static friction."""
    if keys.get("friction", base.friction) != base.friction and "static_friction" not in keys:
        base = base.with_friction(keys["friction"])
    return replace(base, **keys)


def user_surfaces() -> dict[str, Surface]:
    """The user's saved surfaces by name. A file that does not open is skipped with a warning."""
    return {surface.name: surface for surface in _saved().values()}


def load_surface(name_or_path: str | Path, folder: Path | None = None) -> Surface:
    """A preset, a file (relative to `folder`, if given) or a surface that the user saved."""
    name = str(name_or_path).strip()
    presets = Surface.named()
    if isinstance(name_or_path, str) and (preset := match(name, presets)):
        return presets[preset]
    if path := find_surface_file(name_or_path, folder):
        return _read(path)
    saved = {surface.name: (path, surface) for path, surface in _saved().items()}
    if own := match(name, saved):
        path, surface = saved[own]
        note_input(path)
        return surface
    known = [*presets, *saved]
    where = Phrase("scene_error.in_folder", folder=folder) if folder and folder != Path() else ""
    raise InputError(
        Phrase(
            "scene_error.no_surface",
            name=quoted(name),
            where=where,
            hint=suggestion(name, known),
            known=", ".join(known),
        )
    )


def find_surface_file(name_or_path: str | Path, folder: Path | None) -> Path | None:
    # Windows parts folders with backslashes, and a name from macOS may have its accents apart.
    slashed = str(name_or_path).strip().replace("\\", "/")
    spellings = (str(name_or_path), slashed, unicodedata.normalize("NFD", slashed))
    names = (
        spelling + suffix for spelling, suffix in itertools.product(spellings, ("", *SUFFIXES))
    )
    return next(filter(is_file, ((folder or Path()) / name for name in names)), None)


def save_surface(
    surface: Surface,
    path: str | Path | None = None,
    on_kept: Callable[[Path], object] | None = None,
) -> Path:
    """With no `path`, it goes to the user's folder, in place of any surface of the same name.

    A different surface there is first kept beside it, and `on_kept` is told where.
    """
    target = _own_path(surface.name) if path is None else Path(path)
    data = {"format": FORMAT, **to_data(surface)}
    with naming(Phrase("scene_error.surface_not_saved", name=quoted(surface.name))):
        from_data(data, SURFACE)
    if (kept := write_work(target, document_bytes(target, data))) and on_kept:
        on_kept(kept)
    return target


def _read(path: Path) -> Surface:
    data = read_document(path, FORMAT)
    with naming(path):
        return surface_from(from_data(data, SURFACE), path.stem)


def _own_folder() -> Path:
    return user_folder() / "surfaces"


def _saved() -> dict[Path, Surface]:
    try:
        paths = sorted(_own_folder().iterdir())
    except OSError:
        return {}
    saved = {}
    for path in paths:
        if path.suffix.lower() in SUFFIXES and not path.name.startswith("."):
            try:
                with unguarded():  # only the one that is chosen is an input
                    saved[path] = _read(path)
            except InputError as error:
                logging.getLogger("sandbox").warning("A saved surface was skipped. %s", error)
    return _with_distinct_names(saved)


def _with_distinct_names(saved: dict[Path, Surface]) -> dict[Path, Surface]:
    """A kept copy has its original's name inside, and a longer file name. It gets a number."""
    taken, seen, distinct = {surface.name for surface in saved.values()}, set(), dict(saved)
    for path in sorted(saved, key=lambda path: len(path.stem)):
        if (name := saved[path].name) in seen:
            spares = (f"{name} ({number})" for number in itertools.count(2))
            distinct[path] = replace(saved[path], name=next(n for n in spares if n not in taken))
            taken.add(distinct[path].name)
        seen.add(name)
    return distinct


def _own_path(name: str) -> Path:
    """The file that holds this name already, or a new one whose name is safe on every system."""
    for path, surface in _saved().items():
        if surface.name == name.strip():
            return path
    readable = "-".join(re.findall(r"\w+", fold(name)))[:40] or "surface"
    # The digest keeps apart names that differ only in case or signs.
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
    stems = (f"{readable}-{digest}{'-' * extra}" for extra in itertools.count())
    paths = (_own_folder() / f"{stem}.toml" for stem in stems)
    return next(path for path in paths if not is_file(path))  # never over a file that was skipped
