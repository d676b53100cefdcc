"""The surface file that `calibrate --save` writes, which may hold measurements already."""

from dataclasses import replace
from pathlib import Path

from sandbox.files.inputs import updating
from sandbox.files.surfaces import load_surface, save_surface
from sandbox.files.text import is_file
from sandbox.files.typed import naming
from sandbox.measure.fitting.by_hand import measured_figures, with_earlier_measurements
from sandbox.model.errors import InputError
from sandbox.model.table import Surface


def base_surface(save: Path | None, like: str | None) -> Surface:
    """What this run's figures are put into: the surface in `save`, if there is one, or else wood.

    `like` names another, which gives its look and all that `save` has not measured.
    """
    earlier = _surface_in(save)
    if earlier is not None and like is None:
        return earlier
    with naming("--like"), updating(save):
        base = load_surface(like or Surface().name)
    return base if earlier is None else with_earlier_measurements(base, earlier, newer=False)


def save_measured(surface: Surface, path: Path) -> list[str]:
    """Save it under the name that the file has given it. Return a note of the figures kept."""
    earlier = _surface_in(path)
    save_surface(surface if earlier is None else replace(surface, name=earlier.name), path)
    before = {} if earlier is None else measured_figures(earlier)
    kept = [
        f"{title.lower()} {value:.3f}"
        for title, value in measured_figures(surface).items()
        if before.get(title) == value
    ]
    return [f"{path} still has its measured {', '.join(kept)}."] if kept else []


def _surface_in(path: Path | None) -> Surface | None:
    """A file that holds none is kept under another name when the new one is saved."""
    if path is None or not is_file(path):
        return None
    try:
        with updating(path):
            return load_surface(path)
    except InputError:
        return None
