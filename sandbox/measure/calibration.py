"""A measurement that is given twice counts once, or its interval would be too narrow."""

import filecmp
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sandbox.measure.track import Track, TrackFile
from sandbox.model.trace import Floats

# What rounding in an export may change, in s and mm. No two real slides agree so well.
_SAME_ROW = np.array([1e-3, 0.06, 0.06])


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
