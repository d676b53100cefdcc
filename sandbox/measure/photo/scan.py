"""The coins that a photo shows, and the corrections that someone makes to them."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from sandbox.measure.media import PhotoError
from sandbox.measure.photo.perspective import Perspective, discs_of, fit_perspective
from sandbox.measure.photo.reading import Photo, read_photo
from sandbox.measure.photo.rims import CLEAR_SUPPORT, Rim, find_rims, rim_at
from sandbox.measure.photo.tops import top_of, tops_agree
from sandbox.measure.photo.touches import NEAR, close_gaps, gaps_between, pairs_within, settle_faces
from sandbox.measure.photo.values import (
    Appearance,
    Classification,
    appearance_of,
    classify_values,
    is_metallic,
)
from sandbox.model import limits
from sandbox.model.coin import Coin, Face, Point
from sandbox.model.currency import CURRENCIES, load_currency, value_label
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.model.table import Table

SURE = 0.8  # a value less likely than this is marked as doubtful
_CLOSE = 2.5  # mm: coins this near may touch for all that the photo shows
_HEAPED = -3.0  # mm: a gap below this is no error of measurement
_MARGIN = 40.0  # mm of table beyond the outermost coins: room for a coin to pass
# The most `Classification.misfit` and elongation that a coin may have: a faint rim, a clear one.
_MOST_MISFIT, _MOST_ELONGATION = (7.5, 11.0), (0.22, 0.4)


class FaceSource(StrEnum):
    """Faces are never read from the photo."""

    GIVEN = "given"
    INFERRED = "inferred"  # from a given face in its cluster
    GUESSED = "guessed"


@dataclass(frozen=True, slots=True)
class ScannedCoin:
    """`coin` lies on the table in mm. `pixel` and `outline` are in the upright photo, y down.

    `chances` pairs each value with how likely it is, the likeliest first. A coin is `discoloured`
    if it is tarnished or mirrors a coloured light, so that its value rests on its size.
    """

    coin: Coin
    pixel: Point
    pixel_radius: float
    outline: tuple[Point, ...]
    chances: tuple[tuple[int, float], ...]
    value_given: bool
    face_source: FaceSource
    discoloured: bool = False

    @property
    def id(self) -> str:
        return self.coin.id

    @property
    def confidence(self) -> float:
        return self.chances[0][1]

    @property
    def doubtful(self) -> bool:
        return self.confidence < SURE or (self.discoloured and not self.value_given)


@dataclass(frozen=True, slots=True)
class NearPair:
    """Two coins that are close, with the `gap` in mm that was measured between them.

    `pixel` is where they meet in the photo.
    """

    ids: tuple[str, str]
    pixel: Point
    gap: float
    touching: bool

    @property
    def looks_touching(self) -> bool:
        return self.gap <= NEAR


@dataclass(frozen=True, slots=True, eq=False)
class _Detection:
    id: str
    rim: Rim
    appearance: Appearance
    top: Rim | None = None
    value: int | None = None
    face: Face | None = None


@dataclass(frozen=True, slots=True)
class _ScanFit:
    coins: tuple[ScannedCoin, ...]
    near: tuple[NearPair, ...]
    table: Table
    view: Perspective


@dataclass(frozen=True, eq=False)
class Scan:
    """A photo's coins. Each correction gives a new scan, in which the others are fitted again.

    A coin keeps its id through every correction, and what was given is never overruled.
    """

    photo: Photo
    currency: str
    _detections: tuple[_Detection, ...]
    _last_id: int
    _told_touches: tuple[tuple[frozenset[str], bool], ...] = ()

    @property
    def coins(self) -> tuple[ScannedCoin, ...]:
        return self._fit.coins

    @property
    def near_pairs(self) -> tuple[NearPair, ...]:
        return self._fit.near

    @property
    def heaped(self) -> tuple[NearPair, ...]:
        """Pairs that overlap in the photo: one lies on the other, or a value is wrong."""
        return tuple(pair for pair in self.near_pairs if pair.gap < _HEAPED)

    @property
    def tilt(self) -> float:
        """How far from overhead the middle of the photo is seen, in degrees."""
        return math.degrees(self._fit.view.slant_at(np.array(self.photo.copy_size) / 2))

    @property
    def guessed_faces(self) -> tuple[str, ...]:
        return tuple(each.id for each in self.coins if each.face_source is FaceSource.GUESSED)

    def coin(self, coin_id: str) -> ScannedCoin:
        return self.coins[self._index(coin_id)]

    def id_at(self, pixel: Point) -> str | None:
        """The coin that covers this point of the photo."""
        point = self._in_copy(pixel)
        nearest = min(self._detections, key=lambda each: each.rim.reach(point))
        return nearest.id if nearest.rim.reach(point) <= 1 else None

    def with_value(self, coin_id: str, value: int | None) -> "Scan":
        """None takes back a value that was given."""
        values = load_currency(self.currency).values
        if value is not None and value not in values:
            known = ", ".join(value_label(self.currency, each) for each in values)
            raise PhotoError("no_such_value", value=value, known=known)
        return self._changed(coin_id, value=value)

    def with_face(self, coin_id: str, face: Face | None) -> "Scan":
        """The rest of its cluster follows. Two coins that are given one face are set apart."""
        return self._changed(coin_id, face=None if face is None else Face(face))

    def with_touch(self, first: str, second: str, *, touching: bool) -> "Scan":
        """Whether one of `near_pairs` touches. Given faces that are alike keep it apart."""
        pair = frozenset((first, second))
        if all(set(each.ids) != pair for each in self.near_pairs):
            raise PhotoError("not_near", first=self.coin(first).id, second=self.coin(second).id)
        others = tuple(each for each in self._told_touches if each[0] != pair)
        return replace(self, _told_touches=(*others, (pair, touching)))

    def with_coin_at(self, pixel: Point) -> "Scan":
        """Add the coin at this point of the photo. It comes last in `coins`."""
        if not all(0 <= at <= side for at, side in zip(pixel, self.photo.size, strict=True)):
            raise PhotoError("outside", width=self.photo.size[0], height=self.photo.size[1])
        if taken := self.id_at(pixel):
            raise PhotoError("taken", id=taken)
        _require_count(len(self._detections) + 1)
        point = self._in_copy(pixel)
        like = min(self._detections, key=lambda each: each.rim.reach(point)).rim
        rim = rim_at(self.photo.pixels, point, like)
        top = top_of(self.photo.pixels, rim, self._fit.view)
        added = _Detection(str(self._last_id + 1), rim, appearance_of(self.photo.pixels, rim), top)
        return replace(self, _detections=(*self._detections, added), _last_id=self._last_id + 1)

    def without(self, coin_id: str) -> "Scan":
        gone = self._detections[self._index(coin_id)]
        if len(self._detections) == 1:
            raise PhotoError("last_coin")
        return replace(self, _detections=tuple(s for s in self._detections if s is not gone))

    def with_currency(self, code: str) -> "Scan":
        """Values that were given in another currency are dropped."""
        if load_currency(code).code == self.currency:
            return self
        unnamed = tuple(replace(each, value=None) for each in self._detections)
        return replace(self, currency=code, _detections=unnamed)

    def scene(self, name: str = "") -> Scene:
        """The position on a table with room round it. It always opens."""
        coins = tuple(each.coin for each in self.coins)
        return Scene(coins, self._fit.table, name=name, currency=self.currency)

    def as_data(self) -> dict[str, Any]:
        """What `scan --json` prints."""
        return {
            "coins": [_coin_data(each) for each in self.coins],
            "currency": self.currency,
            "size": list(self.photo.size),
            "tilt": round(self.tilt, 1),
            "near": [
                {"coins": list(pair.ids), "gap": round(pair.gap, 2), "touching": pair.touching}
                for pair in self.near_pairs
            ],
        }

    def _index(self, coin_id: str) -> int:
        ids = [each.id for each in self._detections]
        if coin_id not in ids:
            raise PhotoError("no_such_coin", id=str(coin_id)[: limits.MAX_ID_LENGTH])
        return ids.index(coin_id)

    def _changed(self, coin_id: str, **changes: Any) -> "Scan":
        detections = list(self._detections)
        index = self._index(coin_id)
        detections[index] = replace(detections[index], **changes)
        return replace(self, _detections=tuple(detections))

    def _in_copy(self, pixel: Point) -> Point:
        return pixel[0] / self.photo.scale - 0.5, pixel[1] / self.photo.scale - 0.5

    @cached_property
    def _fit(self) -> _ScanFit:
        detections, currency = self._detections, load_currency(self.currency)
        rims = [each.rim for each in detections]
        size = self.photo.copy_size
        rough = fit_perspective(rims, size, self.photo.focal)
        classified = _classify(detections, rough, self.currency)
        chances = classified.chances
        kinds = [currency.denominations[index] for index in chances.argmax(axis=1)]
        diameters = np.array([kind.mean_diameter for kind in kinds])
        fit = partial(
            fit_perspective,
            size=size,
            focal=self.photo.focal,
            diameters=diameters,
            trust=chances.max(axis=1),
        )
        tops = [each.top or each.rim for each in detections]
        is_top = [each.top is not None for each in detections]
        discs, by_tops = discs_of(rims, fit(rims)), discs_of(tops, fit(tops, tops=is_top))
        if tops_agree(by_tops, discs, diameters, is_top):
            rims, discs, fit = tops, by_tops, partial(fit, tops=is_top)
        gaps = gaps_between(discs.centre, diameters / 2)
        view = fit(rims, touches=[p for p in pairs_within(gaps, NEAR / 2) if gaps[p] > -NEAR])
        measured = discs_of(rims, view).centre

        gaps = gaps_between(measured, diameters / 2)
        close = pairs_within(gaps, _CLOSE)
        ids = {pair: (detections[pair[0]].id, detections[pair[1]].id) for pair in close}
        told = {pair: dict(self._told_touches).get(frozenset(ids[pair])) for pair in close}
        candidates = [pair for pair in close if told[pair]]
        candidates += [pair for pair in close if told[pair] is None and gaps[pair] <= NEAR]
        given = {index: each.face for index, each in enumerate(detections) if each.face}
        settled = settle_faces(len(detections), candidates, given)
        radii = np.array([kind.diameter / 2 for kind in kinds])
        centres = close_gaps(measured, radii, settled.touches)
        centres = np.round(centres - (centres.min(axis=0) + centres.max(axis=0)) / 2, 3)

        coins = []
        for index, detection in enumerate(detections):
            x, y = centres[index].tolist()
            coin = currency.mint(detection.id, kinds[index].value, settled.faces[index], (x, y))
            ranked = sorted(
                zip(currency.values, chances[index].tolist(), strict=True),
                key=lambda each: -each[1],
            )
            scanned = self._scanned(detection, coin, tuple(ranked), known=settled.known[index])
            coins.append(
                replace(scanned, discoloured=bool(classified.discoloured[index] > 1 - SURE))
            )
        position = Position(_table_for(coins), tuple(each.coin for each in coins))
        touching = {(first.id, second.id) for first, second in position.touches()}
        near = tuple(
            NearPair(
                ids[a, b], _meeting(coins[a], coins[b]), float(gaps[a, b]), ids[a, b] in touching
            )
            for a, b in sorted(close)
        )
        return _ScanFit(tuple(coins), near, position.table, view)

    def _scanned(
        self, seen: _Detection, coin: Coin, chances: tuple[tuple[int, float], ...], *, known: bool
    ) -> ScannedCoin:
        scale = self.photo.scale
        (x, y), *outline = (
            (np.vstack([seen.rim.centre, seen.rim.points([1])[::2, 0]]) + 0.5) * scale
        ).tolist()
        source = FaceSource.INFERRED if known else FaceSource.GUESSED
        return ScannedCoin(
            coin,
            (x, y),
            seen.rim.radius * scale,
            tuple((x, y) for x, y in outline),
            chances,
            value_given=seen.value is not None,
            face_source=FaceSource.GIVEN if seen.face else source,
        )


def scan_photo(source: str | Path | bytes | Photo, currency: str | None = None) -> Scan:
    """Find the coins in a photo. With no `currency`, the one that fits them best is taken."""
    codes = CURRENCIES if currency is None else (load_currency(currency).code,)
    photo = source if isinstance(source, Photo) else read_photo(source)
    rims = find_rims(photo.pixels, partial(is_metallic, photo.pixels))
    _require_count(len(rims))
    detections = tuple(_Detection("", rim, appearance_of(photo.pixels, rim)) for rim in rims)
    view = fit_perspective(rims, photo.copy_size, photo.focal)
    classified = {code: _classify(detections, view, code) for code in codes}
    code = max(classified, key=lambda each: classified[each].evidence)

    clear = [int(rim.support > CLEAR_SUPPORT) for rim in rims]
    likely = classified[code].misfit < np.take(_MOST_MISFIT, clear)
    # Without a metal's colour, only a clear rim shows that it is a coin.
    likely &= (classified[code].discoloured < 0.5) | np.array(clear, bool)
    likely &= discs_of(rims, view).elongation < np.take(_MOST_ELONGATION, clear)
    coins = [each for each, kept in zip(detections, likely, strict=True) if kept]
    # A pattern can pass for a faint coin, but then no rim in the picture is clear.
    _require_count(len(coins) if any(each.rim.support > CLEAR_SUPPORT for each in coins) else 0)
    row = 3 * float(np.median([each.rim.radius for each in coins]))
    coins.sort(key=lambda each: (each.rim.centre[1] // row, each.rim.centre[0]))
    numbered = tuple(
        replace(each, id=str(number), top=top_of(photo.pixels, each.rim, view))
        for number, each in enumerate(coins, 1)
    )
    return Scan(photo, code, numbered, len(numbered))


def _require_count(count: int) -> None:
    if not count:
        raise PhotoError("no_coins")
    if count > limits.MAX_REFEREED_COINS:
        raise PhotoError("too_many_coins", limit=limits.MAX_REFEREED_COINS)


def _classify(detections: tuple[_Detection, ...], view: Perspective, code: str) -> Classification:
    discs = discs_of([each.rim for each in detections], replace(view, height=1.0))
    given = {index: each.value for index, each in enumerate(detections) if each.value}
    appearances = [each.appearance for each in detections]
    return classify_values(discs, appearances, load_currency(code), given, view.tilt)


def _meeting(first: ScannedCoin, second: ScannedCoin) -> Point:
    share = first.pixel_radius / (first.pixel_radius + second.pixel_radius)
    x, y = (a + share * (b - a) for a, b in zip(first.pixel, second.pixel, strict=True))
    return x, y


def _table_for(coins: list[ScannedCoin]) -> Table:
    """The usual table, or a larger one in whole centimetres if the coins need it."""
    reach = np.max([np.abs(each.coin.centre) + each.coin.radius for each in coins], axis=0)
    width, height = (np.ceil((reach + _MARGIN) / 5) * 10).tolist()
    if max(width, height) > limits.MAX_TABLE_SIDE:
        raise PhotoError("too_steep")
    usual = Table()
    return Table(max(width, usual.width), max(height, usual.height))


def _coin_data(scanned: ScannedCoin) -> dict[str, Any]:
    coin = scanned.coin
    x, y = scanned.pixel
    return {
        "id": coin.id,
        "value": coin.value,
        "face": coin.face.value,
        "x": coin.x,
        "y": coin.y,
        "pixel": {"x": round(x, 1), "y": round(y, 1), "radius": round(scanned.pixel_radius, 1)},
        "confidence": round(scanned.confidence, 3),
        "doubtful": scanned.doubtful,
        "value_given": scanned.value_given,
        "face_source": scanned.face_source.value,
    }
