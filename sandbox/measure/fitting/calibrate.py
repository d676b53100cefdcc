"""From the tracks of one or more files to one friction."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from sandbox.measure.fitting.cleaning import Stretch, cleaned, steady_times, stretches
from sandbox.measure.fitting.estimates import (
    MOST_MARGIN,
    MOST_VARIATION,
    NOTABLE_VARIATION,
    good_enough,
    pooled,
    strays,
)
from sandbox.measure.fitting.slide import LEAST_ROWS, NoSlideError, fit_slide
from sandbox.measure.fitting.slope import (
    SlopeFit,
    fit_slope,
    hangs_on_one_slide,
    levelled,
    moved_to,
    pooled_slides,
    stray_slides,
    with_slope_doubt,
)
from sandbox.measure.track import (
    Calibration,
    FittedFile,
    FittedSlide,
    FrictionEstimate,
    Track,
    TrackFile,
)
from sandbox.model import limits
from sandbox.model.phrase import sentence
from sandbox.model.table import Surface

_MOST_STRETCHES = 50  # in one file, the longest first: more would add time and no accuracy
_MOST_TRACKS = 200  # in one file, likewise
_LEAST_MOVEMENT = 0.1  # of the longest movement in the file
_MOST_REASONS = 3
_LOW_FRICTION = 0.11  # under any preset but ice, and what 0.44 reads when slowed twice
_HIGH_FRICTION = 0.7  # twice that of cloth, and what 0.18 reads at twice its speed
_SLOWINGS = (2, 4, 8, 16, 32)
_TOO_FAR_APART = (
    f"A measured friction may vary by {MOST_VARIATION:.0%}, and must be known within "
    f"{MOST_MARGIN:.0%}. Check that all have the same surface, scale, axes "
    "and speed, and no spin. Two slides each way may show which is out, or show a slope."
)


def fit_each(
    files: Sequence[TrackFile], slowed: float | None
) -> tuple[list[Calibration], list[tuple[str, str]]]:
    """The fit of each file that has one, and the name and the reason of each of the others.

    The files' times are `slowed` times those of life.
    """
    fits, refused = [], []
    for file in files:
        try:
            fits.append(_calibrate_file(file, slowed))
        except NoSlideError as reason:
            refused.append((file.name, str(reason)))
    return fits, refused


def combined(fits: Sequence[Calibration], refused: Sequence[tuple[str, str]]) -> Calibration:
    """One friction from the fits of single films and tracks. A stray one joins the `refused`.

    NoSlideError is raised if there is no fit, or if they disagree.
    """
    refused, reasons = list(refused), [reason for _, reason in refused]
    if not fits:
        raise NoSlideError("\n".join(reasons) or "there is no track to fit")
    far = strays(_levelled_files([fit.tracks[0] for fit in fits])[0])
    for fit in compress(fits, far):
        name = fit.tracks[0].file
        refused.append(
            (name, f"{name}: its friction, {fit.friction:.3g}, is far from the others'.")
        )
    fits = [fit for fit, stray in zip(fits, far, strict=True) if not stray]
    fitted = tuple(fit.tracks[0] for fit in fits)
    estimates, slope = _levelled_files(fitted)
    overall, slides = pooled(estimates), [slide for file in fitted for slide in file.slides]
    if len(fits) > 1:
        overall = with_slope_doubt(overall, slides, slope)
    found = slope.slope if slope else None
    suspect = any(fit.suspect for fit in fits) or hangs_on_one_slide(found, slides)
    notes = [note for fit in fits for note in fit.notes]
    rising = any(_rises(file.slides) for file in fitted)
    if len(fits) > 1 and not good_enough(overall) and not rising:
        figures = [f"  {file.file}: {file.estimate.friction:.3g}" for file in fitted]
        doubts = [note for fit in fits if fit.suspect for note in fit.notes[:1]]
        lines = [f"the files disagree. {_TOO_FAR_APART}", *figures, *doubts, *reasons]
        raise NoSlideError("\n".join(lines), "disagree")
    if len(fits) > 1 and overall.spread >= NOTABLE_VARIATION:
        notes.append(f"The friction varies by {overall.spread:.0%} from file to file.")
    return Calibration(
        overall.friction,
        overall.interval,
        fitted,
        tuple(notes),
        suspect,
        overall.unevenness,
        tuple(refused),
        found,
    )


def _levelled_files(files: Sequence[FittedFile]) -> tuple[list[FrictionEstimate], SlopeFit | None]:
    """Each file's friction on the slope that they show together, which takes them to share axes."""
    slides = [slide for file in files for slide in file.slides]
    if len(files) == 1:
        return [files[0].estimate], fit_slope(slides)
    fit = fit_slope(slides, [file.estimate.shared for file in files for _ in file.slides])
    if fit is None or fit.slope.may_be_level:
        return [file.estimate for file in files], fit
    frictions = (pooled([levelled(slide, fit) for slide in file.slides]).friction for file in files)
    return [*map(moved_to, (file.estimate for file in files), frictions)], fit


def _calibrate_file(file: TrackFile, slowed: float | None) -> Calibration:
    """The first note of a suspect figure says why it is."""
    slides, reasons = _slides_of(file if slowed is None else _in_real_time(file, slowed))
    if not slides:
        lines = [f"{file.name}: {rows_read(file.rows)}, but found no free slide.", *reasons]
        raise NoSlideError("\n  ".join([*lines, *map(sentence, file.notes)]))
    far = stray_slides(slides)
    reasons += [
        f"From {slide.start:z.2f} s: its friction, {slide.estimate.friction:.3g}, is far from "
        "the others'."
        for slide in compress(slides, far)
    ]
    slides = [slide for slide, stray in zip(slides, far, strict=True) if not stray]
    (estimate, slope), rises = pooled_slides(slides), _rises(slides)
    if not good_enough(estimate) and not rises:
        frictions = [slide.estimate.friction for slide in slides]
        raise NoSlideError(
            f"{file.name}: its slides disagree, from {min(frictions):.3g} to "
            f"{max(frictions):.3g}. {_TOO_FAR_APART}",
            "disagree",
        )
    doubt = None if slides[0].track.simulated else _speed_note(estimate.friction, slowed)
    notes = [doubt] if doubt else []
    if rises:
        notes.append(
            f"the friction rises with speed, from {rises[0][0]:.2f} near rest to "
            f"{rises[0][1]:.2f}. The figure is its mean over the slide, and the interval spans it."
        )
    elif estimate.unevenness >= NOTABLE_VARIATION:
        notes.append(f"the friction varies by {estimate.unevenness:.0%}. The figure is its mean.")
    notes += [f"{note}." for note in file.notes]
    notes += [f"a movement was left out. {reason}" for reason in reasons]
    return Calibration(
        estimate.friction,
        estimate.interval,
        (FittedFile(file.name, file.rows, estimate, tuple(slides)),),
        tuple(f"{file.name}: {note}" for note in notes),
        suspect=bool(doubt or rises),
        slope=slope,
    )


def _rises(slides: Sequence[FittedSlide]) -> list[tuple[float, float]]:
    return [slide.rise for slide in slides if slide.rise]


def _speed_note(friction: float, slowed: float | None) -> str | None:
    if may_be_slowed(friction, slowed):
        likely = likely_slowing(friction)
        return (
            f"a friction of {friction:.2g} is very low for a table. Is it slow motion? If so, add "
            f"--slowed N: --slowed {likely} would give {friction * likely**2:.2f}. "
            "If it is not, confirm that with --slowed 1."
        )
    if may_be_sped_up(friction, slowed):
        return (
            f"a friction of {friction:.2g} is very high for a table. Check the scale, the frame "
            "rate and any --slowed. If they are right, confirm that with --slowed 1."
        )
    return None


def require_slowing_factor(slowed: float) -> None:
    limits.require_within("the slowing", slowed, 1, limits.MAX_SLOWED, "times")


def may_be_slowed(friction: float, slowed: float | None) -> bool:
    """Slow motion cannot be told from a slippery table: N times slower reads N² times lower.

    `slowed` is what the user said of the speed, if anything.
    """
    return slowed is None and friction < _LOW_FRICTION


def may_be_sped_up(friction: float, slowed: float | None) -> bool:
    """A slowing that is too large is one cause, so only a `slowed` of 1 confirms the figure."""
    return slowed != 1 and friction > _HIGH_FRICTION


def likely_slowing(friction: float) -> int:
    """Of the factors that phones use, the one that gives the most ordinary table."""
    usual = Surface().friction
    return min(_SLOWINGS, key=lambda slowed: abs(math.log(friction * slowed**2 / usual)))


def _in_real_time(file: TrackFile, slowed: float) -> TrackFile:
    """Rounded stamps are mended first, while their last digit still shows."""
    require_slowing_factor(slowed)
    tracks = (replace(track, times=steady_times(track.times) / slowed) for track in file.tracks)
    return replace(file, tracks=tuple(tracks))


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
    longest = movements[0][1].clean.extent
    for track, stretch in movements:
        if stretch.clean.extent < _LEAST_MOVEMENT * longest and (slides or not track.simulated):
            break
        try:
            slides.append(fit_slide(track, stretch))
        except NoSlideError as reason:
            whose = f"{track.name}, from" if len(file.tracks) > 1 else "From"
            first, last = stretch.clean.times[[0, -1]]
            reasons.append(sentence(f"{whose} {first:z.2f} to {last:z.2f} s: {reason}"))
    return sorted(slides, key=lambda slide: slide.start), reasons[:_MOST_REASONS]


def _movements(tracks: Sequence[Track]) -> list[tuple[Track, Stretch]]:
    """The longest stretches of all the tracks, the longest first."""
    widest = sorted(tracks, key=lambda track: -np.ptp(track.points, axis=0).max())[:_MOST_TRACKS]
    found = []
    for track in widest:
        clean = cleaned(track)
        if len(clean.times) > 1:
            found += [(track, each) for each in stretches(clean, track.free, _MOST_STRETCHES)]
    return sorted(found, key=lambda pair: -pair[1].clean.extent)[:_MOST_STRETCHES]
