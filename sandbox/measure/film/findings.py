"""What a whole film shows: one figure with its interval and the warnings, or the refusal.

The path is also drawn on a frame, so that a wrong track is obvious.
"""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np
from PIL import Image

from sandbox.measure.film.analysing import FilmAnalyser, Movement
from sandbox.measure.film.frames import Footage
from sandbox.measure.film.slides import FilmedSlide
from sandbox.measure.fitting.calibrate import likely_slowing, may_be_slowed, may_be_sped_up
from sandbox.measure.fitting.estimates import (
    NOTABLE_VARIATION,
    good_enough,
    pooled,
    pooled_restitution,
    strays,
    widened,
)
from sandbox.measure.media import FilmError, refusal
from sandbox.measure.pixels import Pixels, mapped, rescaling
from sandbox.measure.track import Calibration, FittedFile, FrictionEstimate, Restitution
from sandbox.model.phrase import Phrase
from sandbox.model.trace import Floats

# Standard errors of the scale that no fit can see. On real photos, lengths judged from coins'
# rims were out by a median 1.9%.
_COIN_SCALE_ERROR, _CARD_SCALE_ERROR = 0.025, 0.007
_FAINT_ERROR, _SHADOW_ERROR = 0.2, 0.05  # if the whole rim were so
_SMALL_COIN = 50  # pixels across
_STEEP = 38  # degrees
_NOTABLE_SHUTTER = 0.015
_WRONG_SIZE = 0.07

_LONG_SIDE = (800, 1280)  # pixels, at least and at most: the marks must not hide a small coin
# In OpenCV's order: blue, green, red.
_USED, _LEFT_OUT, _RIM, _CARD = (255, 190, 60), (190, 190, 190), (40, 220, 255), (120, 230, 90)
_EDGING = (20, 20, 20)
_FRACTION = 4  # bits of a pixel in OpenCV's drawing
_TURN = np.linspace(0, 2 * np.pi, 48)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


@dataclass(frozen=True, slots=True, eq=False)
class FilmMeasurement:
    """`fit` holds the slides, and is None only if a collision gave `restitution` and no more.

    `hits` holds the restitution of each collision that gave one. `picture` is an upright frame
    with the path, the rims and the card drawn on it. `scale` is "card" or "coin". The film plays
    `slowed` times slower than life.
    """

    file: str
    fit: Calibration | None
    hits: tuple[Restitution, ...]
    picture: Image.Image
    warnings: tuple[Phrase, ...]
    scale: str
    tilt: float
    slowed: float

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
    file: str, footage: Footage, analyser: FilmAnalyser, *, slowed: float | None
) -> FilmMeasurement:
    """`slowed` is what the user said of the film's speed."""
    # A striker keeps the spin of its flick and little of its speed, so its friction reads low.
    movements = analyser.without_strikers()
    sound = [movement for movement in movements if movement.slide]
    # Without its start, a slide has a poor perspective, and may have been a hand's doing.
    sound = [movement for movement in sound if movement.start] or sound
    far = strays([slide.fitted.estimate for slide in _slides(sound)]) if sound else []
    measured = [movement for movement, stray in zip(sound, far, strict=True) if not stray]
    hits, warnings = _hits(movements)
    warnings += _file_warnings(footage)
    try:
        estimate = _friction(measured, movements, footage, analyser)
    except FilmError as error:
        if not hits:
            raise
        fit, measured = None, []
        warnings.insert(0, Phrase("film.restitution_only", reason=error.message))
    else:
        doubts = list(_doubts(estimate.friction, _slides(measured), slowed, footage.slowed))
        warnings = [*doubts, *warnings]
        for slide in _slides(list(compress(sound, far))):
            warnings.append(Phrase("film.stray", friction=round(slide.fitted.estimate.friction, 3)))
        if estimate.unevenness >= NOTABLE_VARIATION:
            warnings.append(Phrase("film.uneven", percent=round(100 * estimate.unevenness)))
        warnings += _filming_warnings(analyser, measured)
        slides = tuple(slide.fitted for slide in _slides(measured))
        fit = Calibration(
            estimate.friction,
            estimate.interval,
            (FittedFile(file, analyser.frames, estimate, slides),),
            tuple(f"{file}: {warning}" for warning in warnings),
            suspect=bool(doubts),
            unevenness=estimate.unevenness,
        )
    assert analyser.shown
    shown, _ = analyser.shown
    return FilmMeasurement(
        file=file,
        fit=fit,
        hits=hits,
        picture=_path_picture(analyser, measured, footage.turn),
        warnings=tuple(warnings),
        scale="card" if any(each.card is not None for each in measured) else "coin",
        tilt=shown.view.tilt if shown.view else 0.0,
        slowed=footage.slowed,
    )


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
) -> FrictionEstimate:
    """Of the `measured` slides together. FilmError gives the cause if it is not good enough."""
    slides = [slide.fitted for slide in _slides(measured)]
    if not slides:
        raise refusal(_why_no_slide(movements, footage, analyser))
    estimate = pooled([slide.estimate for slide in slides])
    scaled = widened(estimate, statistics.mean(map(_scale_error, measured)), shared=True)
    if good_enough(scaled) or any(slide.rise for slide in slides):
        return scaled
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


def _path_picture(analyser: FilmAnalyser, measured: Sequence[Movement], turn: int) -> Image.Image:
    """The longest slide's last frame with every slide's path, `turn` degrees anticlockwise."""
    assert analyser.shown
    shown, sharp = analyser.shown
    height, width = sharp.shape[:2]
    scale = np.clip(max(width, height), *_LONG_SIDE) / max(width, height)
    size = (round(width * scale), round(height * scale))
    picture = np.asarray(cv2.resize(sharp, size, interpolation=cv2.INTER_AREA), np.uint8)
    for movement in measured or [shown]:
        onto = rescaling((width, height), size) @ analyser.between(movement.frame, shown.frame)
        for outline in movement.rims:
            _line(picture, mapped(onto, outline.centre + _CIRCLE @ outline.axes.T), _RIM)
        if movement is shown and movement.card is not None:
            _line(picture, mapped(onto, movement.card[[0, 1, 2, 3, 0]]), _CARD)
        if slide := movement.slide:
            path, times = mapped(onto, slide.path), slide.fitted.track.times
            _line(picture, path, _USED)
            for place, time in zip(path, times, strict=True):
                used = slide.fitted.start <= time + 1e-9 and time <= slide.fitted.end
                _dot(picture, place, _USED if used else _LEFT_OUT)
    return Image.fromarray(picture[..., ::-1]).rotate(turn, expand=True)


def _fixed(points: Floats) -> np.ndarray[tuple[int, ...], np.dtype[np.int32]]:
    return np.asarray(np.rint(np.clip(points, -1e5, 1e5) * 2**_FRACTION), np.int32)


def _line(picture: Pixels, points: Floats, colour: tuple[int, int, int]) -> None:
    for shade, thickness in ((_EDGING, 4), (colour, 2)):
        cv2.polylines(picture, [_fixed(points)], False, shade, thickness, cv2.LINE_AA, _FRACTION)


def _dot(picture: Pixels, place: Floats, colour: tuple[int, int, int]) -> None:
    centre = _fixed(place).tolist()
    for shade, radius in ((_EDGING, 6), (colour, 4)):
        cv2.circle(picture, centre, radius << _FRACTION, shade, cv2.FILLED, cv2.LINE_AA, _FRACTION)
