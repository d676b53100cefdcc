"""What a whole film shows: one figure with its interval and the warnings, or the refusal."""

import math
import statistics
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
from PIL import Image

from sandbox.art.palette import Colour
from sandbox.measure.film.analysing import FilmAnalyser, Movement
from sandbox.measure.film.frames import Footage
from sandbox.measure.film.pictures import SlideClip, path_picture, slide_clips
from sandbox.measure.film.slides import FilmedSlide
from sandbox.measure.fitting.calibrate import likely_slowing, may_be_slowed, may_be_sped_up
from sandbox.measure.fitting.estimates import (
    NOTABLE_VARIATION,
    good_enough,
    pooled_restitution,
    widened,
)
from sandbox.measure.fitting.slope import hangs_on_one_slide, pooled_slides, stray_slides
from sandbox.measure.media import FilmError, refusal
from sandbox.measure.pixels import Pixels, sampled
from sandbox.measure.track import (
    Calibration,
    FittedFile,
    FittedSlide,
    FrictionEstimate,
    Restitution,
    Slope,
)
from sandbox.model.phrase import Phrase

# Standard errors of the scale that no fit can see. On real photos, lengths judged from coins'
# rims were out by a median 1.9%.
_COIN_SCALE_ERROR, _CARD_SCALE_ERROR = 0.025, 0.007
_FAINT_ERROR, _SHADOW_ERROR = 0.2, 0.05  # if the whole rim were so
_SMALL_COIN = 50  # pixels across
_STEEP = 38  # degrees
_NOTABLE_SHUTTER = 0.015
_WRONG_SIZE = 0.07


@dataclass(frozen=True, slots=True, eq=False)
class FilmMeasurement:
    """`fit` holds the slides, and is None if they give no friction. The first warning says why.

    `hits` holds the restitution of each collision that gave one. `picture` is an upright frame
    with the path, the rims and the card drawn on it. `scale` is "card" or "coin". The film plays
    `slowed` times slower than life. `colour` is the table's.

    `slides` holds all that were found, and `left_out` numbers those that do not count. `without`
    gives the measurement with others left out instead. `clips` reads each slide from the file.
    """

    file: str
    fit: Calibration | None
    hits: tuple[Restitution, ...]
    picture: Image.Image
    warnings: tuple[Phrase, ...]
    scale: str
    tilt: float
    slowed: float
    slides: tuple[FittedSlide, ...]
    left_out: frozenset[int]
    colour: Colour
    without: Callable[[Collection[int]], "FilmMeasurement"]
    clips: Callable[[], list[SlideClip]]

    @property
    def friction(self) -> float | None:
        return self.fit.friction if self.fit else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval, with the doubt about the scale."""
        return self.fit.interval if self.fit else None

    @property
    def restitution(self) -> Restitution | None:
        return pooled_restitution(self.hits)

    @property
    def suspect(self) -> bool:
        """Whether the friction is in doubt, and so only an estimate. The first warning says why."""
        return bool(self.fit and self.fit.suspect)


def findings(
    file: str,
    footage: Footage,
    analyser: FilmAnalyser,
    left_out: Collection[int] | None = None,
    *,
    slowed: float | None,
) -> FilmMeasurement:
    """`slowed` is what the user said of the film's speed.

    `left_out` numbers the slides that are not to count. By default those are the strays.
    """
    # A striker keeps the spin of its flick and little of its speed, so its friction reads low.
    movements = analyser.without_strikers()
    sound = [movement for movement in movements if movement.slide]
    # Without its start, a slide has a poor perspective, and may have been a hand's doing.
    sound = [movement for movement in sound if movement.start] or sound
    strays = stray_slides(_upright(sound, footage)) if sound else []
    far = strays if left_out is None else [at in left_out for at in range(len(sound))]
    measured = [movement for movement, stray in zip(sound, far, strict=True) if not stray]
    hits, warnings = _hits(movements)
    warnings += _file_warnings(footage)
    try:
        estimate, slope = _friction(measured, movements, footage, analyser)
    except FilmError as error:
        if not hits and len(sound) < 2:
            raise
        assert error.phrase
        fit, measured, refused = None, [], error.phrase
        warnings.insert(0, Phrase("film.restitution_only", reason=refused) if hits else refused)
    else:
        doubts = list(_doubts(estimate.friction, _slides(measured), slowed, footage.slowed))
        warnings = [*doubts, *warnings]
        for slide in _slides(list(compress(sound, far if left_out is None else ()))):
            warnings.append(Phrase("film.stray", friction=round(slide.fitted.estimate.friction, 3)))
        if estimate.unevenness >= NOTABLE_VARIATION:
            warnings.append(Phrase("film.uneven", percent=round(100 * estimate.unevenness)))
        warnings += _filming_warnings(analyser, measured)
        slides = tuple(_upright(measured, footage))
        fit = Calibration(
            estimate.friction,
            estimate.interval,
            (FittedFile(file, analyser.frames, estimate, slides),),
            tuple(f"{file}: {warning}" for warning in warnings),
            suspect=bool(doubts) or hangs_on_one_slide(slope, slides),
            unevenness=estimate.unevenness,
            slope=slope,
        )
        if fit.slope_doubt:
            warnings.insert(len(doubts), fit.slope_doubt)
    assert analyser.shown
    shown, sharp = analyser.shown
    return FilmMeasurement(
        file=file,
        fit=fit,
        hits=hits,
        picture=path_picture(analyser, measured, footage.turn),
        warnings=tuple(warnings),
        scale="card" if any(each.card is not None for each in measured) else "coin",
        tilt=shown.view.tilt if shown.view else 0.0,
        slowed=footage.slowed,
        slides=tuple(_upright(sound, footage)),
        left_out=frozenset(compress(range(len(far)), far)),
        colour=_table_colour(shown, sharp),
        without=partial(findings, file, footage, analyser, slowed=slowed),
        clips=partial(slide_clips, Path(file), footage, analyser, sound),
    )


def _upright(movements: Sequence[Movement], footage: Footage) -> list[FittedSlide]:
    """A frame's rows run down, and it is stored as the sensor lay."""
    fits = (slide.fitted for slide in _slides(movements))
    return [
        replace(
            fit,
            heading=footage.turn - fit.heading,
            bend=fit.bend and replace(fit.bend, share=-fit.bend.share),
        )
        for fit in fits
    ]


def _table_colour(movement: Movement, sharp: Pixels) -> Colour:
    """Along the way that the coin went, since the picture may show much else."""
    way = np.linspace(movement.trail[0], movement.trail[-1], 200)
    blue, green, red = np.median(sampled(sharp, way[None])[0], axis=0).round().astype(int).tolist()
    return red, green, blue


def _slides(movements: Sequence[Movement]) -> list[FilmedSlide]:
    return [movement.slide for movement in movements if movement.slide]


def _hits(movements: Sequence[Movement]) -> tuple[tuple[Restitution, ...], list[Phrase]]:
    """The restitutions, if together they are good enough, or else the warnings that say why not."""
    seen = [movement.hit for movement in movements if movement.hit]
    hits = tuple(hit.restitution for hit in seen if hit.restitution)
    if pooled_restitution(hits):
        return hits, []
    doubts = dict.fromkeys(hit.doubt or "hit_vague" for hit in seen)
    return (), [Phrase(f"film.{doubt}") for doubt in doubts]


def _friction(
    measured: Sequence[Movement],
    movements: Sequence[Movement],
    footage: Footage,
    analyser: FilmAnalyser,
) -> tuple[FrictionEstimate, Slope | None]:
    """Of the `measured` slides together. FilmError gives the cause if it is not good enough."""
    slides = _upright(measured, footage)
    if not slides:
        raise refusal(_why_no_slide(movements, footage, analyser))
    estimate, slope = pooled_slides(slides)
    scaled = widened(estimate, statistics.mean(map(_scale_error, measured)), shared=True)
    if good_enough(scaled) or any(slide.rise for slide in slides):
        return scaled, slope
    if estimate.spread >= NOTABLE_VARIATION:
        frictions = [round(slide.estimate.friction, 3) for slide in slides]
        raise refusal("disagree", least=min(frictions), most=max(frictions))
    if measured[0].start is None:
        raise refusal("start_unseen")
    raise refusal("vague" if measured[0].end else "slide_leaves")


def _scale_error(movement: Movement) -> float:
    """A rim that is faint in places, or may be a shadow's, is less to be trusted."""
    if movement.card is not None:
        return _CARD_SCALE_ERROR
    rims = movement.rims
    faint = max(1 - rim.share for rim in rims)
    shaded = max(float(rim.shaded.mean()) for rim in rims)
    doubt = math.hypot(_FAINT_ERROR * faint, _SHADOW_ERROR * shaded)
    # A wrong perspective makes an even table look uneven, and the friction is then as far out.
    if movement.slide and (doubt > _COIN_SCALE_ERROR or not movement.start):
        doubt = math.hypot(doubt, movement.slide.fitted.estimate.variation)
    return math.hypot(_COIN_SCALE_ERROR, doubt)


def _why_no_slide(movements: Sequence[Movement], footage: Footage, analyser: FilmAnalyser) -> str:
    """The longest movement is the one that was meant to be measured."""
    if footage.cut_short:
        return "damaged"
    if not movements:
        return "no_rest" if analyser.saw_motion else "nothing_moves"
    longest = max(movements, key=lambda each: (bool(each.hit), bool(each.end), each.travel))
    return "no_rest" if longest.refusal == "unfinished" else f"slide_{longest.refusal}"


def _doubts(
    friction: float, slides: Sequence[FilmedSlide], said: float | None, slowed: float
) -> Iterator[Phrase]:
    """Why the friction is only an estimate. The film was read as `slowed` so many times."""
    shown = float(f"{friction:.2g}")
    if may_be_slowed(friction, said):
        more = likely_slowing(friction)
        corrected = float(f"{friction * more**2:.2g}")
        yield Phrase("film.slow_motion", friction=shown, corrected=corrected, slowed=more * slowed)
    if may_be_sped_up(friction, said):
        yield Phrase("film.high_friction", friction=shown)
    if rises := [slide.fitted.rise for slide in slides if slide.fitted.rise]:
        yield Phrase("film.rises", least=round(rises[0][0], 2), most=round(rises[0][1], 2))


def _file_warnings(footage: Footage) -> Iterator[Phrase]:
    if footage.cut_short:
        yield Phrase("film.cut_short")
    if footage.tagged:
        yield Phrase("film.tagged", slowed=footage.tagged)


def _filming_warnings(analyser: FilmAnalyser, measured: Sequence[Movement]) -> Iterator[Phrase]:
    if not any(movement.end for movement in measured):
        yield Phrase("film.partial")
    scales = [
        2 * movement.rims[0].moved(movement.view.to_table).radius / analyser.disc.diameter
        for movement in measured
        if movement.view and movement.card is not None
    ]
    if not scales:
        yield Phrase("film.no_card" if measured[0].start else "film.start_unseen")
    elif abs((ratio := statistics.median(scales)) - 1) > _WRONG_SIZE:
        yield Phrase("film.card_disagrees", percent=round(100 * abs(ratio - 1)))
    across = max(2 * movement.rims[0].radius for movement in measured)
    if across < _SMALL_COIN and not scales:
        yield Phrase("film.small_coin", pixels=round(across))
    tilt = min(movement.view.tilt for movement in measured if movement.view)
    if tilt > _STEEP:
        yield Phrase("film.steep", degrees=round(tilt))
    if min(slide.shutter_doubt for slide in _slides(measured)) > _NOTABLE_SHUTTER:
        yield Phrase("film.shutter")
    if analyser.unlocked > analyser.frames / 2:
        yield Phrase("film.blank")
