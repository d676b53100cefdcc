"""Calibrating a table from many files at once, each a film or a track.

A measurement that is given twice counts once, or its interval would be too narrow.
"""

import filecmp
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sandbox.measure.fitting.calibrate import combined, fit_each
from sandbox.measure.fitting.estimates import pooled_restitution
from sandbox.measure.track import Calibration, Restitution, Track, TrackFile
from sandbox.measure.tracks.reading import read_track_file
from sandbox.model.errors import InputError
from sandbox.model.trace import Floats

if TYPE_CHECKING:
    from sandbox.measure.film.findings import FilmMeasurement

# What rounding in an export may change, in s and mm. No two real slides agree so well.
_SAME_ROW = np.array([1e-3, 0.06, 0.06])


@dataclass(frozen=True)
class Measurements:
    """All that is known of one table, from films and tracks, a tilt test and a ruler test."""

    fit: Calibration | None = None
    static_friction: float | None = None
    ruled_restitution: float | None = None
    films: "tuple[FilmMeasurement, ...]" = ()
    refused: tuple[tuple[str, str], ...] = ()  # each file that was left out, and why

    @property
    def filmed(self) -> Restitution | None:
        return pooled_restitution([hit for film in self.films for hit in film.hits])

    @property
    def restitution(self) -> float | None:
        """A ruler's figure was asked for by name, so it comes before a film's."""
        if self.ruled_restitution is None and self.filmed:
            return self.filmed.value
        return self.ruled_restitution

    @property
    def restitution_interval(self) -> tuple[float, float] | None:
        return self.filmed.interval if self.filmed and self.ruled_restitution is None else None

    @property
    def friction(self) -> float | None:
        return self.fit.friction if self.fit else None

    @property
    def notes(self) -> list[str]:
        notes = [f"Left out: {reason}" for _, reason in self.refused]
        notes += self.fit.notes if self.fit else []
        if fit := self.fit:
            notes += [str(fit.slope_doubt)] if fit.slope_doubt else []
            if fit.slope and not fit.slope.may_be_level and len(fit.tracks) > 1:
                notes.append("The slope holds only if the camera stayed put from file to file.")
        for film in self.films:
            notes += [] if film.fit else [f"{film.file}: {each}" for each in film.warnings]
        if self.ruled_restitution is not None and self.filmed:
            notes.append(f"The restitution is the ruler's. The films give {self.filmed.value:.2f}.")
        if not self.filmed and (each := [film.restitution for film in self.films if film.hits]):
            figures = ", ".join(f"{hit.value:.2f}" for hit in each if hit)
            notes.append(f"The films give no restitution, since they disagree: {figures}.")
        if self.friction and self.static_friction and self.static_friction < self.friction:
            notes.append(
                "The tilt gives less static friction than sliding friction, which a table cannot "
                "have. Tilt again, slowly. A saved surface uses the sliding friction for both."
            )
        return notes


def measure_files(
    paths: Sequence[Path],
    read: "Callable[[Path], TrackFile | FilmMeasurement]" = read_track_file,
    slowed: float | None = None,
) -> Measurements:
    """Pool the tracks and the films that `read` gives, leaving out each file that is refused.

    The tracks are `slowed` times slower than life. InputError is raised if every file is
    refused, or if the others disagree.
    """
    found, refused = [], []
    for path in paths:
        try:
            found.append(read(path))
        except InputError as reason:
            refused.append((str(path), str(reason)))
    tracks = [each for each in found if isinstance(each, TrackFile)]
    films = [each for each in found if not isinstance(each, TrackFile)]
    fits, unfitted = fit_each(without_copies(tracks), slowed)
    fits += [film.fit for film in films if film.fit]
    refused += unfitted
    if refused and not fits and not films:
        raise InputError("\n".join(dict.fromkeys(reason for _, reason in refused)))
    fit = combined(fits, refused) if fits else None
    refused = list(fit.refused) if fit else refused
    # A film whose friction was left out may show another table or another coin.
    films = [film for film in films if film.file not in dict(refused)]
    return Measurements(fit, films=tuple(films), refused=tuple(refused))


def distinct_files(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """The files whose bytes no earlier one has, and a note for each of the others."""
    kept: list[Path] = []
    notes = []
    for path in paths:
        first = next((each for each in kept if _same_bytes(path, each)), None)
        if first is None:
            kept.append(path)
        elif first == path:
            notes.append(f"{path} was given more than once, and counts once.")
        else:
            notes.append(f"{path} is a copy of {first}, so it was left out.")
    return kept, list(dict.fromkeys(notes))


def without_copies(files: Sequence[TrackFile]) -> list[TrackFile]:
    """The files without each track whose rows are all in another, whatever its format and unit.

    The file that keeps the track gets a note, and a file with no track of its own is dropped.
    """
    tracks = [(at, track) for at, file in enumerate(files) for track in file.tracks]
    tracks.sort(key=lambda each: -len(each[1].times))
    kept: list[set[Track]] = [set(file.tracks) for file in files]
    notes: list[list[str]] = [list(file.notes) for file in files]
    for copy, original in _copies([track for _, track in tracks]).items():
        (at, track), (home, _) = tracks[copy], tracks[original]
        kept[at].remove(track)
        where = "in it twice" if at == home else f"given again in {files[at].name}"
        notes[home].append(f"a track that is {where} counts once")
    return [
        replace(
            file,
            tracks=tuple(track for track in file.tracks if track in own),
            notes=tuple(dict.fromkeys(said)),
        )
        for file, own, said in zip(files, kept, notes, strict=True)
        if own or not file.tracks
    ]


def _same_bytes(first: Path, second: Path) -> bool:
    """A file that cannot be read is left to its reader, which says why."""
    try:
        return filecmp.cmp(first, second, shallow=False)
    except (OSError, ValueError):
        return False


def _copies(tracks: Sequence[Track]) -> dict[int, int]:
    """For each moving track that an earlier one holds, the index of that one."""
    rows = [np.column_stack([each.times, each.points]) / _SAME_ROW for each in tracks]
    moving = [at for at, each in enumerate(rows) if np.ptp(each[:, 1:], axis=0).max() > 2]
    if len(moving) < 2:
        return {}
    from scipy.spatial import KDTree

    owners = np.repeat(moving, [len(rows[at]) for at in moving])
    tree = KDTree(np.concatenate([rows[at] for at in moving]))
    copies: dict[int, int] = {}
    for at in moving:
        # Many runs may start from one place, but few share a row of their fastest movement.
        fastest = np.abs(np.diff(rows[at][:, 1:], axis=0)).max(axis=1).argmax() + 1
        for other in np.unique(owners[tree.query_ball_point(rows[at][fastest], 1, p=np.inf)]):
            if other < at and other not in copies and _holds(rows[other], rows[at]):
                copies[at] = int(other)
                break
    return copies


def _holds(whole: Floats, part: Floats) -> bool:
    from scipy.spatial import KDTree

    return bool(KDTree(whole).query(part, p=np.inf)[0].max() <= 1)
