"""One pass through a film, which measures each slide and hit once its coin has stopped or gone."""

import math
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sandbox.measure.discs import FilmedDisc
from sandbox.measure.film.frames import (
    AlignedFrames,
    DecodedFrame,
    Footage,
    Moment,
    StabilisedFrame,
    Stabiliser,
)
from sandbox.measure.film.hits import Hit, HitFinder
from sandbox.measure.film.outlines import RimOutline, find_outline, find_rough_outline, top_face
from sandbox.measure.film.slides import FilmedSlide, filmed_slide
from sandbox.measure.film.tracking import CoinTracker, TrackPoint
from sandbox.measure.film.viewpoint import (
    Viewpoint,
    find_viewpoint,
    possible_cards,
    with_walls_judged,
)
from sandbox.measure.film.watching import (
    ArrivalDetector,
    Departure,
    RoundPatch,
    frame_before,
    resting_span,
)
from sandbox.measure.fitting.slide import NoSlideError
from sandbox.measure.pixels import Pixels, inverse, lengths, mapped, rescaling
from sandbox.model.trace import Floats

_LEAST_TRAVEL = 2.5  # radii: less is a nudge
_BEFORE_LAUNCH = (0.1, 0.3, 0.0)  # of the slide's duration, in turn: when the coin lay at its start
_MOST_GROWTH = 2.6  # of one coin's size between two places in the picture
_OTHER_COIN = 300.0  # of chi-squared: no viewpoint makes the two outlines one coin
_CARD_MISFIT = 40.0  # of chi-squared: a playing card, 12% squarer, adds far more
_MOST_CARD_MISS = 0.16  # between the coin's size by the card, and by its name
_HAND_MOVES = 0.06  # s
_WAIT_SECONDS, _WAIT_FRAMES = 1.0, 64  # for a coin that has gone to turn up at rest
_LONGEST_SLIDE = 0.8  # s in which a real slide loses much of its speed
_NEAR_THE_HIT = 10.0  # radii
_SAME_MOMENT = 0.1  # s


@dataclass(frozen=True, slots=True, eq=False)
class _RestingCoin:
    """A coin at rest in a `frame`, whose sharp pixels `onwards` maps to those of a later one."""

    frame: StabilisedFrame
    picture: Pixels
    outline: RimOutline
    onwards: Floats


@dataclass(eq=False)
class Movement:
    """A coin that came to rest at `end`, or left `start`, or both, by `frame`.

    All places are in that frame's sharp pixels. `trail` is its rough path, backwards, at `times`.
    It `left` its start at that time, perhaps by a `hit`. No picture is kept here.
    """

    frame: Moment
    end: RimOutline | None
    trail: Floats
    times: Floats
    start: RimOutline | None = None
    left: float | None = None
    view: Viewpoint | None = None
    card: Floats | None = None
    slide: FilmedSlide | None = None
    refusal: str | None = None
    hit: Hit | None = None

    @property
    def travel(self) -> float:
        return math.dist(self.trail[0], self.trail[-1])

    @property
    def rims(self) -> list[RimOutline]:
        return [rim for rim in (self.end, self.start) if rim]

    def left_after(self, other: "Movement") -> bool:
        return self.left is not None and other.left is not None and self.left > other.left


@dataclass(frozen=True, slots=True, eq=False)
class _Vacancy:
    """A coin lay in the frame `lay_in` and was gone in `left`, as the film's `count`th showed.

    The `patch` is in the pixels of that latest frame, which was `noticed`.
    """

    noticed: Moment
    count: int
    patch: RoundPatch
    lay_in: StabilisedFrame
    left: StabilisedFrame


class FilmAnalyser:
    """Hand it each frame, then `finish`. It keeps a few seconds of the film and one picture."""

    def __init__(self, footage: Footage, disc: FilmedDisc) -> None:
        self._footage, self.disc = footage, disc
        self._stabiliser, self._detector = Stabiliser(), ArrivalDetector()
        self._enlarge = rescaling(footage.small_size, footage.sharp_size)
        self._reduce = inverse(self._enlarge)
        self._latest: tuple[Movement, CoinTracker, list[TrackPoint]] | None = None
        self._card: tuple[Moment, Floats] | None = None
        self._vacancies: list[_Vacancy] = []
        self.movements: list[Movement] = []
        self.shown: tuple[Movement, Pixels] | None = None
        self.moments: dict[int, Moment] = {}  # of every frame, by its stamp
        self.frames = self.unlocked = 0
        self.saw_motion = False

    def add(self, decoded: DecodedFrame) -> None:
        frame = self._stabiliser.add(decoded)
        self.frames += 1
        self.unlocked += not frame.locked
        self.moments[frame.stamp] = Moment(frame.time, frame.to_first)
        self._look(last=False)

    def finish(self) -> None:
        self._look(last=True)
        if self._latest and self._latest[0].card is None:
            # The hand may have hidden the card until now.
            movement, now = self._latest[0], self._stabiliser.frames[-1]
            picture = (
                self._footage.sharp(now.stamp)
                if now.time > movement.frame.time + _HAND_MOVES
                else None
            )
            if picture is not None and self._find_card(movement, picture, now):
                self._fit(*self._latest)
        self.saw_motion = self._detector.saw_motion
        # The findings keep this object, so that a slide can be left out later. Its frames go.
        self._stabiliser, self._detector, self._latest = Stabiliser(), ArrivalDetector(), None

    def without_strikers(self) -> list[Movement]:
        """The movements, less the way of each coin into a hit and out of it."""
        own = [each for each in self.movements if not self._runs_on(each)]
        return [each for each in own if not any(self._strikes(each, other) for other in own)]

    def _runs_on(self, movement: Movement) -> bool:
        """At a square hit, a coin that is followed forwards may be mistaken for its target."""
        return not movement.end and any(
            other is not movement
            and not movement.left_after(other)
            and self._shared(movement, other, other.times, other.trail) > 2
            for other in self.movements
        )

    def _strikes(self, movement: Movement, other: Movement) -> bool:
        if movement is other or not other.hit or (movement.hit and movement.left_after(other)):
            return False
        places = mapped(self._enlarge, other.hit.places)
        return self._shared(movement, other, other.hit.times, places) > 0

    def _shared(self, movement: Movement, other: Movement, times: Floats, places: Floats) -> int:
        """How many of these sightings, in the `other`'s pixels, are on the movement's trail."""
        trail = mapped(self.between(movement.frame, other.frame), movement.trail)
        near = lengths(trail[:, None] - places) < other.rims[0].radius
        return int((near & (movement.times[:, None] == times)).sum())

    def between(self, frame: Moment, other: Moment) -> Floats:
        """The homography from one frame's sharp pixels to another's."""
        return np.asarray(self._enlarge @ frame.to(other) @ self._reduce)

    def _look(self, *, last: bool) -> None:
        frames, picture = self._stabiliser.frames, None
        now = frames[-1]
        for patch in self._detector.look(frames, last=last):
            if patch.lay_in:
                self._notice(patch, patch.lay_in)
                continue
            picture = self._footage.sharp(now.stamp) if picture is None else picture
            if picture is None:
                return
            centre, radius = mapped(self._enlarge, patch.centre), patch.radius * self._enlarge[0, 0]
            if end := find_outline(picture, centre, radius):
                small = end.moved(self._reduce)
                self._detector.remember(now, RoundPatch(small.centre, small.radius))
                with suppress(np.linalg.LinAlgError):  # an outline that no viewpoint can explain
                    self._examine(picture, end)
        for vacancy in list(self._vacancies):
            waited = now.time > vacancy.noticed.time + _WAIT_SECONDS
            if last or waited or self.frames > vacancy.count + _WAIT_FRAMES:
                self._vacancies.remove(vacancy)
                with suppress(np.linalg.LinAlgError):
                    self._examine_vacancy(vacancy)

    def _notice(self, patch: RoundPatch, seen_in: StabilisedFrame) -> None:
        """Wait for a coin that lay here and has gone, unless that is known already."""
        now = self._stabiliser.frames[-1]
        for known in self._vacancies:
            if (
                math.dist(mapped(known.noticed.to(now), known.patch.centre), patch.centre)
                < patch.radius
            ):
                return
        film = AlignedFrames(self._stabiliser.frames)
        if stayed := resting_span(film, TrackPoint(seen_in, patch.centre), patch.radius):
            lay_in, left = (film.frames[index] for index in stayed)
            self._vacancies.append(_Vacancy(now, self.frames, patch, lay_in, left))

    def _movement(self, end: RimOutline | None, path: list[TrackPoint]) -> Movement:
        now = self._stabiliser.frames[-1]
        trail = mapped(self._enlarge, np.array([each.place for each in path]))
        times = np.array([each.frame.time for each in path])
        return Movement(Moment(now.time, now.to_first), end, trail, times)

    def _keep(self, movement: Movement, picture: Pixels) -> None:
        """In slow motion a coin seems to stop more than once, and the last time counts."""
        if movement.start and movement.left is not None:
            for other in self._from(movement.start.centre, movement.start.radius):
                if other.left is not None and abs(other.left - movement.left) < _SAME_MOMENT:
                    self.movements.remove(other)
                    movement.hit = movement.hit or other.hit
        self.movements.append(movement)
        if (
            self.shown is None
            or self.shown[0] not in self.movements
            or _prominence(movement) > _prominence(self.shown[0])
        ):
            self.shown = movement, picture

    def _from(self, place: Floats, radius: float) -> list[Movement]:
        """The movements that began at this place in the latest sharp frame."""
        now = self._stabiliser.frames[-1]
        return [
            each
            for each in self.movements
            if each.start
            and math.dist(mapped(self.between(each.frame, now), each.start.centre), place) < radius
        ]

    def _examine(self, picture: Pixels, end: RimOutline) -> None:
        """Follow a coin that has come to rest back to where it lay."""
        tracker = CoinTracker(self._stabiliser.frames, end.moved(self._reduce))
        if tracker.held():
            return
        rough = tracker.rough_path()
        movement = self._movement(end, rough)
        if movement.travel <= _LEAST_TRAVEL * end.radius:
            return
        start = self._start_of(end, tracker, rough)
        resting = [_RestingCoin(rough[0].frame, picture, end, np.eye(3)), *filter(None, [start])]
        movement.view, outlines = self._viewpoint(resting)
        movement.end, movement.start = outlines[0], outlines[1] if len(outlines) > 1 else None
        self._look_for_card(movement, picture)
        if start and movement.start:
            self._follow_from_start(movement, tracker.film, start.frame)
        self._fit(movement, tracker, rough)
        self._latest = movement, tracker, rough
        self._keep(movement, picture)

    def _follow_from_start(
        self, movement: Movement, film: AlignedFrames, frame: StabilisedFrame
    ) -> None:
        """To find what set it off. The `frame` shows it at its start."""
        assert movement.start and movement.end
        start = movement.start.moved(self._reduce)
        rest = TrackPoint(frame, start.centre)
        if not (stayed := resting_span(film, rest, start.radius)):
            return
        departure = Departure(film, rest, start.radius, stayed[1])
        path = departure.path(_NEAR_THE_HIT)
        if path and self._goes_elsewhere(path, movement.start, movement.end):
            # That start is the place of a coin which this one struck.
            movement.start = None
            self._notice(RoundPatch(start.centre, start.radius), frame)
        else:
            self._find_hit(movement, departure, path)

    def _goes_elsewhere(self, path: list[TrackPoint], start: RimOutline, end: RimOutline) -> bool:
        last, slid = mapped(self._enlarge, path[-1].place) - start.centre, end.centre - start.centre
        nearest = slid * np.clip(last @ slid / (slid @ slid), 0, 1)
        return math.dist(last, nearest) > 2 * end.radius

    def _examine_vacancy(self, vacancy: _Vacancy) -> None:
        """Follow a coin forwards, if it has not come to rest at the end of a straight slide."""
        film, frame = AlignedFrames(self._stabiliser.frames), vacancy.lay_in
        now, scale = film.frames[-1], self._enlarge[0, 0]
        place, radius = mapped(vacancy.noticed.to(now), vacancy.patch.centre), vacancy.patch.radius
        known = self._from(mapped(self._enlarge, place), radius * scale)
        if vacancy.left not in film.frames[1:] or any(
            each.frame.time > frame.time for each in known
        ):
            return
        place_then = mapped(now.to(frame), place)
        if not (rough := find_rough_outline(frame.colours(), place_then, radius)):
            return
        if (before := self._footage.sharp(frame.stamp)) is None:
            return
        rough, onwards = rough.moved(self._enlarge), self.between(frame, now)
        outline = find_outline(before, rough.centre, rough.radius) or rough
        small = outline.moved(self._reduce @ onwards)
        left = film.frames.index(vacancy.left)
        departure = Departure(film, TrackPoint(frame, small.centre), small.radius, left)
        path = departure.path()
        if not path or math.dist(path[-1].place, place) <= _LEAST_TRAVEL * radius:
            return
        if (picture := self._footage.sharp(now.stamp)) is None:
            return
        movement = self._movement(None, path[::-1])
        view, (movement.start,) = self._viewpoint([_RestingCoin(frame, before, outline, onwards)])
        movement.view = self._with_other_coins(view, movement.start, frame.time)
        self._look_for_card(movement, picture)
        departure.rest = TrackPoint(frame, mapped(self._reduce, movement.start.centre))
        self._find_hit(movement, departure, path)
        self._fit_departure(movement, departure, path)
        self._keep(movement, picture)

    def _find_hit(self, movement: Movement, departure: Departure, path: list[TrackPoint]) -> None:
        view, start = movement.view, movement.start
        assert view and start
        movement.left = departure.film.frames[departure.left].time
        diameter = 2 * start.moved(view.to_table).radius

        def rim_size(point: TrackPoint) -> float | None:
            picture, onwards = (
                self._footage.sharp(point.frame.stamp),
                self.between(point.frame, movement.frame),
            )
            centre = mapped(inverse(onwards) @ self._enlarge, point.place)
            rim = None if picture is None else find_outline(picture, centre, start.radius)
            return 2 * rim.moved(view.to_table @ onwards).radius if rim else None

        to_table, interval = view.to_table @ self._enlarge, self._footage.interval
        finder = HitFinder(departure, path, to_table, diameter, interval, rim_size)
        movement.hit = finder.find([each @ self._enlarge for each in view.doubts])

    def _viewpoint(self, resting: list[_RestingCoin]) -> tuple[Viewpoint, list[RimOutline]]:
        """With the outlines of the coins' tops, less a second that proves to be another coin."""
        size, disc = self._footage.sharp_size, self.disc
        view = find_viewpoint(size, disc, [each.outline.moved(each.onwards) for each in resting])
        if view.misfit > _OTHER_COIN and len(resting) > 1:
            return self._viewpoint(resting[:1])
        outlines = []
        for each in resting:
            wall = view.wall(each.outline.moved(each.onwards), disc)
            outlines.append(top_face(each.picture, each.outline, wall).moved(each.onwards))
        return with_walls_judged(size, disc, outlines, view)

    def _with_other_coins(self, view: Viewpoint, rim: RimOutline, since: float) -> Viewpoint:
        """One rim shows little of the perspective, and the striker's may show more."""
        now, rims = self._stabiliser.frames[-1], [rim]
        for other in self.movements:
            if other.frame.time > since:
                rims += [each.moved(self.between(other.frame, now)) for each in other.rims]
        if len(rims) == 1:
            return view
        joint = find_viewpoint(self._footage.sharp_size, self.disc, rims)
        return joint if joint.misfit < view.misfit + _CARD_MISFIT * len(rims) else view

    def _look_for_card(self, movement: Movement, picture: Pixels) -> None:
        if self._card:
            self._try_card(
                movement, mapped(self.between(self._card[0], movement.frame), self._card[1])
            )
        if movement.card is None:
            self._find_card(movement, picture, movement.frame)

    def _fit(self, movement: Movement, tracker: CoinTracker, rough: list[TrackPoint]) -> None:
        assert movement.view and movement.end
        to_table = movement.view.to_table @ self._enlarge
        end = mapped(self._reduce, movement.end.centre)
        tracked = tracker.exact_path(rough, end, to_table, self.disc.diameter / 2)
        self._fit_slide(movement, tracked, rough[0].frame)

    def _fit_departure(
        self, movement: Movement, departure: Departure, path: list[TrackPoint]
    ) -> None:
        assert movement.view
        to_table, last = movement.view.to_table @ self._enlarge, departure.film.frames[-1]
        tracked = departure.exact_path(path, to_table, self.disc.diameter / 2)
        self._fit_slide(movement, tracked[::-1], last)
        if movement.refusal not in ("short", "constant", "stopped"):
            return
        # Only the first part of the slide was seen, and the cause is why that was.
        if path[-1].frame.time - path[0].frame.time > _LONGEST_SLIDE:
            movement.refusal = "slow"
        elif not departure.in_view(path[-1], 2 * math.dist(path[-1].place, path[-2].place)):
            movement.refusal = "leaves"
        elif path[-1].frame is last:
            movement.refusal = "unfinished"

    def _fit_slide(
        self, movement: Movement, tracked: list[TrackPoint], latest: StabilisedFrame
    ) -> None:
        assert movement.view
        if movement.start:
            # A frame that was open as the coin set off shows no single place.
            start = movement.start.moved(self._reduce)
            clear = 0.8 * start.radius
            tracked = [each for each in tracked if math.dist(each.place, start.centre) > clear]
        try:
            slide = filmed_slide(
                tracked, latest, self._enlarge, movement.view, self._footage.interval
            )
        except NoSlideError as reason:
            movement.slide, movement.refusal = None, reason.cause
            return
        # The last few millimetres of a slide tell of its spin, and little of the table.
        brief = slide.fitted.length < _LEAST_TRAVEL * self.disc.diameter / 2
        movement.slide, movement.refusal = (None, "short") if brief else (slide, None)

    def _find_card(self, movement: Movement, picture: Pixels, moment: Moment) -> bool:
        assert movement.view
        onwards = self.between(moment, movement.frame)
        cards = possible_cards(picture, movement.view.to_table @ onwards)
        return any(self._try_card(movement, mapped(onwards, corners)) for corners in cards)

    def _try_card(self, movement: Movement, card: Floats) -> bool:
        """Take these corners for a card if they have its shape in the coin's own perspective."""
        assert movement.view
        outlines = movement.rims
        fit = find_viewpoint(self._footage.sharp_size, self.disc, outlines, card, movement.view)
        size = 2 * outlines[0].moved(fit.to_table).radius / self.disc.diameter
        if fit.misfit > movement.view.misfit + _CARD_MISFIT or abs(size - 1) > _MOST_CARD_MISS:
            return False
        movement.card, movement.view = card, fit
        self._card = movement.frame, card
        return True

    def _start_of(
        self, end: RimOutline, tracker: CoinTracker, path: list[TrackPoint]
    ) -> _RestingCoin | None:
        """The same coin, lying still before its slide."""
        now, radius = path[0].frame, end.radius / self._enlarge[0, 0]
        way = (path[-1].place - path[0].place) / math.dist(path[-1].place, path[0].place)
        step = max(math.dist(one.place, other.place) for one, other in pairwise(path[-4:]))
        ends = (
            path[-1].place - (2 * step + radius) * way,
            path[-1].place + (2 * step + 3 * radius) * way,
        )
        launch = path[-1].frame.time - 2 * (path[-2].frame.time - path[-1].frame.time)
        times = [launch - share * (now.time - launch) for share in _BEFORE_LAUNCH]
        best = None
        for frame in dict.fromkeys(frame_before(self._stabiliser.frames, time) for time in times):
            picture = self._footage.sharp(frame.stamp)
            if picture is None:
                continue
            onwards = self.between(frame, now)
            places = tracker.likely_places(frame, *ends)
            for place, radius in places + [(at, 0.78 * size) for at, size in places[:1]]:
                centre = mapped(inverse(onwards) @ self._enlarge, place)
                found = find_outline(picture, centre, radius * self._enlarge[0, 0])
                if not found or (best and found.share <= best.outline.share):
                    continue
                alike = 1 / _MOST_GROWTH < found.radius / end.radius < _MOST_GROWTH
                if alike and tracker.lay_still(frame, found.moved(self._reduce @ onwards)):
                    best = _RestingCoin(frame, picture, found, onwards)
                    if found.share > 0.8:
                        return best
        return best


def _prominence(movement: Movement) -> tuple[bool, bool, float]:
    return bool(movement.slide), bool(movement.start), movement.travel
