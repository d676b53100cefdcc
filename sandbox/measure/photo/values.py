"""Which coin each disc is, from the sizes, colours, holes and corners of all of them together."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sandbox.measure.photo.perspective import Discs
from sandbox.measure.photo.rims import ANGLES, Rim
from sandbox.measure.pixels import Pixels, sampled
from sandbox.model.currency import Currency
from sandbox.model.trace import Floats

_DARK = 8.0  # added to each level, so that noise in the dark is no colour
_RING, _CORE = np.linspace(0.77, 0.92, 6), np.linspace(0.35, 0.64, 8)  # shares of the radius
_HOLE, _TABLE = np.linspace(0.02, 0.13, 4), np.linspace(1.15, 1.5, 4)
_COLDEST, _GREENEST, _PINKEST = -1.6, -1.5, 0.9
_LEAST_RELIEF = 0.012  # in log lightness: a third of that of the smoothest real coins
_ROUND_HOLE = np.linspace(0.3, 0.4, 3)

# As `Appearance.colour`: worn coins under indoor light.
_COPPER, _GOLD, _PALE_GOLD = (0.37, 0.37), (0.20, 0.48), (0.17, 0.32)
_TWO_METALS, _SILVER, _ALUMINIUM = (0.16, 0.26), (0.11, 0.17), (0.03, 0.04)
_HOLED, _WHOLE = (0.85, 0.15), (0.06, 0.08)  # the mean and spread of `Appearance.hole`
_SIZE_NOISES = (0.007, 0.02)  # a crisp photo, and one with shadows
_HUE_NOISE, _TARNISH = 0.028, 0.2  # tarnish and glare change how strong a colour is, not its hue
_CAST = np.array([0.05, 0.08, 0.35])  # the spreads of the light's two colours and the saturation
# The chance that the light is white, that it has the table's colour (as a white or grey table
# shows), and that it has any other colour, which is then within about `_LIGHT` of white.
_WHITE_LIGHT, _TABLES_LIGHT, _OTHER_LIGHT = 0.85, 0.1, 0.05
_LIGHT = 0.3
_SAME_LIGHT = 0.1  # lights nearer than this are left to the fit of the cast
_DULL = (0.13, 0.18)  # the grey-brown that any metal tarnishes to
_DULL_NOISE = 0.06
_TARNISHED, _DARK_TARNISHED = 0.02, 0.3  # its chance, and that for a coin darker than the rest
_DARKER = (0.2, 0.7)  # in log lightness: where that chance starts to rise, and where it stops
_MIRRORING = 0.02  # the chance that a coin mirrors another light
# How that light may differ: far more in warmth, along (1, 1), than in tint.
_MIRRORED = 0.35**2 / 2 * np.array([[1, 1], [1, 1]]) + 0.15**2 / 2 * np.array([[1, -1], [-1, 1]])
_MIRRORED_MISFIT = 3.0**2  # that spread is so wide that a misfit of it counts thrice
_FREEDOM = 4  # of Student's t, for every error: some coins are far from their kind
_SCALE_STEP = 0.02
_BLURS = (2.0, 1.6, 1.25, 1.0, 1.0, 1.0)  # the noise in each round: a start is only roughly right
_CAUTION = 0.7  # errors of neighbouring coins are not independent, so odds are taken to this power


@dataclass(frozen=True, slots=True, eq=False)
class Appearance:
    """A colour is (log red/green, log green/blue), which shade leaves as it is.

    `lightness` is the log of its green, and `table` the colour of what lies round it.
    `colour` is the whole coin's, and `two_tone` is how much yellower the ring is than the core.
    `hole` runs from 0 to 1 as the centre looks more like the table than the coin.
    `corners` is how strongly the rim swells seven times round, as a share of the radius.
    A coin is not `measured` if it was placed by hand where no rim was found.
    """

    colour: Floats
    lightness: float
    table: Floats
    two_tone: float
    hole: float
    corners: float
    measured: bool


def appearance_of(pixels: Pixels, rim: Rim) -> Appearance:
    ring, core, centre, round_centre, table = (
        _colours(pixels, rim, shares) for shares in (_RING, _CORE, _HOLE, _ROUND_HOLE, _TABLE)
    )
    whole = (_median(ring) + _median(core)) / 2
    # Ray by ray, since a glint or a shadow falls on one side of the ring and the core alike.
    step = np.median(np.median(ring, axis=1) - np.median(core, axis=1), axis=0)
    weights = np.array([4, 4, 1])
    from_coin = np.linalg.norm((_median(centre) - _median(round_centre)) * weights)
    from_table = np.linalg.norm((_median(centre) - _median(table)) * weights)
    hole = from_coin / (from_coin + from_table + 0.1)
    corners = 0.0 if rim.ripple is None else 2 * abs(np.mean(rim.ripple * np.exp(7j * ANGLES)))
    return Appearance(
        whole[:2],
        float(whole[2]),
        _median(table)[:2],
        float(step[1]),
        float(hole),
        float(corners),
        rim.support > 0,
    )


def is_metallic(pixels: Pixels, rim: Rim) -> bool:
    """Whether some light could make a coin look like this.

    In white light none is green, blue or pink. In coloured light it may be, short of vivid, and
    then its relief tells it from a printed spot.
    """
    colours = _colours(pixels, rim, np.concatenate([_CORE, _RING])[::3])
    red, yellow, lightness = _median(colours).tolist()
    warmth, tint = red + yellow, red - yellow
    if min(red, yellow) > -0.35 and warmth > -0.5 and tint < 0.7:
        return True
    relief = np.median(np.abs(colours[..., 2] - lightness))
    return bool(relief > _LEAST_RELIEF and warmth > _COLDEST and _GREENEST < tint < _PINKEST)


def _colours(pixels: Pixels, rim: Rim, shares: Floats) -> Floats:
    red, green, blue = np.moveaxis(np.log(sampled(pixels, rim.points(shares)) + _DARK), 2, 0)
    return np.stack([red - green, green - blue, green], axis=2)


def _median(colours: Floats) -> Floats:
    return np.asarray(np.median(colours, axis=(0, 1)))


@dataclass(frozen=True, slots=True)
class _Reference:
    """How a real coin looks, in the terms of `Appearance`, and how `common` it is in a purse."""

    colour: tuple[float, float]
    two_tone: float = 0.0
    corners: float = 0.0
    common: float = 1.0


_KINDS = {
    "euro": {
        **dict.fromkeys((1, 2, 5), _Reference(_COPPER)),
        **dict.fromkeys((10, 20, 50), _Reference(_GOLD)),
        100: _Reference(_TWO_METALS, two_tone=0.17),
        200: _Reference(_TWO_METALS, two_tone=-0.17),
    },
    "usd": {
        1: _Reference(_COPPER),
        5: _Reference(_SILVER, common=0.6),
        10: _Reference(_SILVER, common=0.8),
        25: _Reference(_SILVER, common=1.2),
        50: _Reference(_SILVER, common=0.04),
        100: _Reference(_GOLD, common=0.06),
    },
    "gbp": {
        **dict.fromkeys((1, 2), _Reference(_COPPER)),
        **dict.fromkeys((5, 10), _Reference(_SILVER)),
        **dict.fromkeys((20, 50), _Reference(_SILVER, corners=0.007)),
        100: _Reference(_TWO_METALS, two_tone=0.17),
        200: _Reference(_TWO_METALS, two_tone=0.17, common=0.5),
    },
    "yen": {
        1: _Reference(_ALUMINIUM),
        5: _Reference(_GOLD),
        10: _Reference(_COPPER),
        **dict.fromkeys((50, 100), _Reference(_SILVER)),
        500: _Reference(_PALE_GOLD, two_tone=0.04),  # of two metals since 2021
    },
}


@dataclass(frozen=True, slots=True, eq=False)
class Classification:
    """`chances` has a row for each coin and a column for each denomination.

    `discoloured` is the chance that each coin does not show its metal's colour.
    `misfit` is how far each coin is from its kind in colour and size, in standard errors.
    `evidence` is the log likelihood of the photo in this currency.
    """

    chances: Floats
    discoloured: Floats
    misfit: Floats
    evidence: float


class _Readings(NamedTuple):
    """Where each start of the fit ended. Arrays are [start, coin, kind], as far as they go."""

    evidence: Floats
    odds: Floats
    discoloured: Floats
    misfit: Floats
    size_noise: Floats


def classify_values(
    discs: Discs,
    appearances: Sequence[Appearance],
    currency: Currency,
    given: Mapping[int, int],
    tilt: float,
) -> Classification:
    """`given` holds the values that are known, by the coin's index.

    The discs are measured in heights of the camera, and `tilt` is in radians.
    """
    kinds = [_KINDS[currency.code][value] for value in currency.values]
    plain = _plain_odds(appearances, currency, kinds)
    for index, value in given.items():
        plain[index] = np.where(np.array(currency.values) == value, 0, -1e6)
    by_light = [
        _readings(discs, appearances, currency, kinds, plain, tilt, light, chance)
        for light, chance in _likely_lights(appearances, kinds)
    ]
    evidence, odds, discoloured, misfit, noises = map(np.concatenate, zip(*by_light, strict=True))

    # Many starts end in the same reading, which must count once.
    order = np.argsort(-evidence)
    readings = np.column_stack([odds.argmax(axis=2), noises])[order]
    distinct = order[np.unique(readings, axis=0, return_index=True)[1]]
    cautious = np.exp(_CAUTION * odds[distinct])
    cautious /= cautious.sum(axis=2, keepdims=True)
    belief = np.exp(_CAUTION * (evidence[distinct] - evidence.max()))
    belief /= belief.sum()
    return Classification(
        np.tensordot(belief, cautious, 1).clip(0, 1),
        belief @ discoloured[distinct],
        np.sqrt(misfit[order[0]]),
        float(np.logaddexp.reduce(evidence[distinct])),
    )


def _likely_lights(
    appearances: Sequence[Appearance], kinds: Sequence[_Reference]
) -> list[tuple[Floats, float]]:
    """Colours that the light may have, each with its chance before the coins are seen."""
    seen = np.array([each.colour for each in appearances])
    metals = np.unique([kind.colour for kind in kinds], axis=0)
    # Each is the light in which some coin has just the colour of some metal.
    tried = (seen[:, None] - metals).reshape(-1, 2)
    apart = np.sum((tried[:, None] - tried) ** 2, axis=2).reshape(len(tried), len(seen), -1)
    fits = _student(apart.min(axis=2) / _SAME_LIGHT**2, 2).sum(axis=1)
    priors = -np.sum(tried**2, axis=1) / (2 * _LIGHT**2)
    best = np.argmax(fits + priors)
    other = _OTHER_LIGHT * np.exp(priors[best]) * _CAST[0] * _CAST[1] / _LIGHT**2
    table = np.median([each.table for each in appearances], axis=0)
    lights = [(np.zeros(2), _WHITE_LIGHT)]
    for light, chance in ((table, _TABLES_LIGHT), (tried[best], other)):
        if all(np.linalg.norm(light - each) > _SAME_LIGHT for each, _ in lights):
            lights.append((light, chance))
    return lights


def _readings(
    discs: Discs,
    appearances: Sequence[Appearance],
    currency: Currency,
    kinds: Sequence[_Reference],
    plain: Floats,
    tilt: float,
    light: Floats,
    chance: float,
) -> _Readings:
    """The fits in a `light` of about this colour, which has this `chance`."""
    # Size: width = scale + slope · place + log diameter. Arrays are [start, coin, kind, ...].
    scales = discs.width[:, None] - np.log([each.mean_diameter for each in currency.denominations])
    size_terms = np.column_stack(
        [np.ones(len(appearances)), discs.centre - discs.centre.mean(axis=0)]
    )
    size_prior = np.diag([1e-2, *[(0.08 + 0.25 * tilt) ** -2] * 2])
    # Colour: seen = metal + cast + saturation × metal, in units of each coin's own noise.
    seen = np.array([each.colour for each in appearances]) - light
    metals = np.array([kind.colour for kind in kinds])
    noise = _HUE_NOISE**2 * np.eye(2) + _TARNISH**2 * seen[:, :, None] * seen[:, None, :]
    whiten = np.linalg.inv(np.linalg.cholesky(noise))
    tints = np.einsum("nab,nkb->nka", whiten, seen[:, None] - metals)
    casts = np.concatenate([np.tile(np.eye(2), (len(kinds), 1, 1)), metals[..., None]], axis=2)
    cast_terms = np.einsum("nab,kbc->nkac", whiten, casts)
    cast_prior = np.diag(_CAST**-2)
    tarnished = _tarnish_chances(appearances)
    clean_odds = np.log((1 - tarnished - _MIRRORING) * np.linalg.det(whiten))[:, None]

    middle = np.median(scales, axis=0)
    tried = np.arange(middle.min() - 0.05, middle.max() + 0.05, _SCALE_STEP)
    starts = np.array(list(itertools.product(tried, _SIZE_NOISES, (-0.35, 0.0, 0.6))))
    size_fit, cast_fit = np.zeros((2, len(starts), 3))
    size_fit[:, 0], cast_fit[:, 2] = starts[:, 0], starts[:, 2]
    roughness = np.where([each.measured for each in appearances], 0.12 * discs.elongation, 0.3)
    size_noise = np.hypot(starts[:, 1, None], roughness)[..., None]
    for blur in _BLURS:
        size_misfit = ((scales - (size_fit @ size_terms.T)[..., None]) / size_noise / blur) ** 2
        tint_misfit = np.sum((tints - np.tensordot(cast_fit, cast_terms, (1, 3))) ** 2, 3) / blur**2
        clean = clean_odds + _student(tint_misfit, 2)
        stray, stray_misfit = _discoloured_odds(seen - cast_fit[:, None, :2], metals, tarnished)
        by_colour = np.logaddexp(clean, stray)
        odds = plain + _student(size_misfit, 1) - np.log(size_noise) + by_colour
        totals = np.logaddexp.reduce(odds, axis=2)
        shares = np.exp(odds - totals[..., None])
        clean_shares = shares * np.exp(clean - by_colour)

        weights = shares * (_FREEDOM + 1) / (_FREEDOM + size_misfit) / size_noise**2
        size_curve = np.einsum("sn,na,nb->sab", weights.sum(2), size_terms, size_terms) + size_prior
        size_fit = _solve(size_curve, (weights * scales).sum(2) @ size_terms)
        weights = clean_shares * (_FREEDOM + 2) / (_FREEDOM + tint_misfit)
        squares = np.einsum("nkac,nkad->nkcd", cast_terms, cast_terms)
        cast_curve = np.tensordot(weights, squares, 2) + cast_prior
        pulls = np.einsum("nkac,nka->nkc", cast_terms, tints)
        cast_fit = _solve(cast_curve, np.tensordot(weights, pulls, 2))

    evidence = totals.sum(axis=1) + np.log(chance)
    for fit, prior, curve in (
        (size_fit, size_prior, size_curve),
        (cast_fit, cast_prior, cast_curve),
    ):
        evidence -= (fit**2 @ prior.diagonal() + np.linalg.slogdet(curve)[1]) / 2  # Laplace
    strayed = shares - clean_shares
    misfits = shares * size_misfit * (size_noise / 0.025) ** 2
    misfits += clean_shares * tint_misfit + strayed * stray_misfit
    return _Readings(
        evidence, odds - totals[..., None], strayed.sum(axis=2), misfits.sum(axis=2), starts[:, 1]
    )


def _tarnish_chances(appearances: Sequence[Appearance]) -> Floats:
    lightness = np.array([each.lightness for each in appearances])
    darker = np.median(lightness) - lightness
    return np.asarray(np.interp(darker, _DARKER, (_TARNISHED, _DARK_TARNISHED)))


def _discoloured_odds(seen: Floats, metals: Floats, tarnished: Floats) -> tuple[Floats, Floats]:
    """The log odds that a coin of each kind has this colour by tarnish or by what it mirrors,
    and its squared misfit if so. `seen` is [start, coin, 2], without the light's colour."""
    dull = np.sum((seen - _DULL) ** 2, axis=2, keepdims=True) / _DULL_NOISE**2
    whiten = np.linalg.inv(np.linalg.cholesky(_MIRRORED))
    mirrored = np.sum(((seen @ whiten.T)[:, :, None] - metals @ whiten.T) ** 2, axis=3)
    odds = np.logaddexp(
        np.log(tarnished / _DULL_NOISE**2)[:, None] + _student(dull, 2),
        np.log(_MIRRORING * np.linalg.det(whiten)) + _student(mirrored, 2),
    )
    return odds, np.minimum(dull, _MIRRORED_MISFIT * mirrored)


def _plain_odds(
    appearances: Sequence[Appearance], currency: Currency, kinds: Sequence[_Reference]
) -> Floats:
    """The log odds of each kind from all that needs no scale and no cast of colour."""
    usual = np.array([kind.common for kind in kinds])
    odds = np.tile(np.log(usual / usual.sum()), (len(appearances), 1))
    cues = (
        [(kind.two_tone - 0.01, 0.06 if kind.two_tone else 0.03) for kind in kinds],
        [_HOLED if each.hole else _WHOLE for each in currency.denominations],
        [(kind.corners, 0.003 if kind.corners else 0.0015) for kind in kinds],
    )
    seen = np.array([(each.two_tone, each.hole, each.corners) for each in appearances])
    for cue, column in zip(cues, seen.T, strict=True):
        mean, spread = np.array(cue).T
        odds += _student(((column[:, None] - mean) / spread) ** 2, 1) - np.log(spread)
    return odds


def _student(squared: Floats, dimensions: int) -> Floats:
    return np.asarray(-(_FREEDOM + dimensions) / 2 * np.log1p(squared / _FREEDOM))


def _solve(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray(np.linalg.solve(matrices, vectors[..., None])[..., 0], float)
