"""From the tracks of one or more files to one friction."""

from collections.abc import Sequence

import numpy as np

from sandbox.model.track import Calibration, FittedFile, FittedSlide, Track, TrackFile
from sandbox.physics.calibration.cleaning import cleaned
from sandbox.physics.calibration.estimates import pooled
from sandbox.physics.calibration.refusal import NoSlideError
from sandbox.physics.calibration.slide import LEAST_ROWS, fit_slide
from sandbox.physics.calibration.stretches import Stretch, stretches

_MOST_STRETCHES = 50  # in one file, the longest first: more would add time and no accuracy
_MOST_TRACKS = 200  # in one file, likewise
_NUDGE = 0.1  # of the longest movement in the file
_MOST_REASONS = 3
_DISAGREEMENT = 1.15  # the ratio between the nearest ends of two intervals


def calibrate(files: Sequence[TrackFile]) -> Calibration:
    """The friction of all the files' slides. Raise NoSlideError if any file holds none."""
    if not files:
        raise NoSlideError("there is no track to fit")
    fitted, notes, refusals = [], [], []
    for file in files:
        slides, reasons = _slides_of(file)
        if slides:
            estimate = pooled([slide.estimate for slide in slides])
            fitted.append(FittedFile(file.name, file.rows, estimate, tuple(slides)))
            notes += [f"{file.name}: {note}." for note in file.notes]
            notes += [f"{file.name}: a movement was left out. {reason}" for reason in reasons]
        else:
            lines = [f"{file.name}: {rows_read(file.rows)}, but found no free slide.", *reasons]
            refusals.append("\n  ".join([*lines, *map(_sentence, file.notes)]))
    if refusals:
        raise NoSlideError("\n".join(refusals))
    estimates = [slide.estimate for file in fitted for slide in file.slides]
    lows, highs = zip(*(estimate.interval for estimate in estimates), strict=True)
    if max(lows) > _DISAGREEMENT * min(highs):
        frictions = [estimate.friction for estimate in estimates]
        notes.append(
            f"The slides disagree, from {min(frictions):.3g} to {max(frictions):.3g}. Check that "
            "the table is level, and that all have the same surface and scale and no spin."
        )
    overall = pooled(estimates)
    return Calibration(overall.friction, overall.interval, tuple(fitted), tuple(notes))


def rows_read(rows: int) -> str:
    return f"read {rows} row{'' if rows == 1 else 's'}"


def _slides_of(file: TrackFile) -> tuple[list[FittedSlide], list[str]]:
    """The file's slides, and a sentence for each of the longest movements that is none."""
    tracks = [track for track in file.tracks if len(track.times) >= LEAST_ROWS]
    if not tracks:
        return [], [f"A fit needs {LEAST_ROWS} positions or more of one object."]
    movements = _movements(tracks)
    if not movements:
        return [], ["Nothing is seen to move clear of the points' scatter. Check the unit."]
    slides: list[FittedSlide] = []
    reasons = []
    longest = movements[0][1].motion.extent
    for track, stretch in movements:
        if stretch.motion.extent < _NUDGE * longest and (slides or not track.simulated):
            break
        try:
            slides.append(fit_slide(track, stretch))
        except NoSlideError as reason:
            whose = f"{track.name}, from" if len(file.tracks) > 1 else "From"
            first, last = stretch.motion.times[[0, -1]]
            reasons.append(_sentence(f"{whose} {first:z.2f} to {last:z.2f} s: {reason}"))
    return sorted(slides, key=lambda slide: slide.start), reasons[:_MOST_REASONS]


def _movements(tracks: Sequence[Track]) -> list[tuple[Track, Stretch]]:
    """The longest stretches of all the tracks, the longest first."""
    widest = sorted(tracks, key=lambda track: -np.ptp(track.points, axis=0).max())[:_MOST_TRACKS]
    found = []
    for track in widest:
        motion = cleaned(track)
        if len(motion.times) > 1:
            found += [(track, each) for each in stretches(motion, track.free, _MOST_STRETCHES)]
    return sorted(found, key=lambda pair: -pair[1].motion.extent)[:_MOST_STRETCHES]


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
