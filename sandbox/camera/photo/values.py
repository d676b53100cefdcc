"""Which coin each disc is, from the sizes and looks of all of them together.

A photo has one unknown scale, one error in its tilt and one cast of colour. They are fitted with
the values by expectation-maximisation from many starts, and the fits that remain are weighed
against each other, so that a photo which could be read in two ways says so.
"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sandbox.camera.photo.appearance import Appearance
from sandbox.camera.photo.perspective import Discs
from sandbox.model.currency import Currency
from sandbox.model.trace import Floats

# As `Appearance.colour`: worn coins under indoor light.
_COPPER, _GOLD, _PALE_GOLD = (0.37, 0.37), (0.20, 0.48), (0.17, 0.32)
_TWO_METALS, _SILVER, _ALUMINIUM = (0.16, 0.26), (0.11, 0.17), (0.03, 0.04)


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
_HOLED, _WHOLE = (0.85, 0.15), (0.06, 0.08)  # the mean and spread of `Appearance.hole`
_SIZE_NOISES = (0.007, 0.02)  # a crisp photo, and one with shadows
_HUE_NOISE, _TARNISH = 0.028, 0.2  # tarnish and glare change how strong a colour is, not its hue
_CAST = np.array([0.05, 0.08, 0.35])  # the spreads of the light's two colours and the saturation
_FREEDOM = 4  # of Student's t, for every error: some coins are far from their kind
_SCALE_STEP = 0.02
_BLURS = (2.0, 1.6, 1.25, 1.0, 1.0, 1.0)  # the noise in each round: a start is only roughly right
_CAUTION = 0.7  # errors of neighbouring coins are not independent, so odds are taken to this power


@dataclass(frozen=True, slots=True, eq=False)
class Classification:
    """`chances` has a row for each coin and a column for each denomination.

    `misfit` is how far each coin is from its kind in colour and size, in standard errors.
    `evidence` is the log likelihood of the photo in this currency.
    """

    chances: Floats
    misfit: Floats
    evidence: float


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

    # Size: width = scale + slope · place + log diameter. Arrays are [start, coin, kind, ...].
    scales = discs.width[:, None] - np.log([each.mean_diameter for each in currency.denominations])
    size_terms = np.column_stack(
        [np.ones(len(appearances)), discs.centre - discs.centre.mean(axis=0)]
    )
    size_prior = np.diag([1e-2, *[(0.08 + 0.25 * tilt) ** -2] * 2])
    # Colour: seen = metal + cast + saturation × metal, in units of each coin's own noise.
    seen = np.array([each.colour for each in appearances])
    metals = np.array([kind.colour for kind in kinds])
    noise = _HUE_NOISE**2 * np.eye(2) + _TARNISH**2 * seen[:, :, None] * seen[:, None, :]
    whiten = np.linalg.inv(np.linalg.cholesky(noise))
    tints = np.einsum("nab,nkb->nka", whiten, seen[:, None] - metals)
    casts = np.concatenate([np.tile(np.eye(2), (len(kinds), 1, 1)), metals[..., None]], axis=2)
    cast_terms = np.einsum("nab,kbc->nkac", whiten, casts)
    cast_prior = np.diag(_CAST**-2)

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
        odds = plain + _student(size_misfit, 1) - np.log(size_noise) + _student(tint_misfit, 2)
        totals = np.logaddexp.reduce(odds, axis=2)
        shares = np.exp(odds - totals[..., None])

        weights = shares * (_FREEDOM + 1) / (_FREEDOM + size_misfit) / size_noise**2
        size_curve = np.einsum("sn,na,nb->sab", weights.sum(2), size_terms, size_terms) + size_prior
        size_fit = _solve(size_curve, (weights * scales).sum(2) @ size_terms)
        weights = shares * (_FREEDOM + 2) / (_FREEDOM + tint_misfit)
        squares = np.einsum("nkac,nkad->nkcd", cast_terms, cast_terms)
        cast_curve = np.tensordot(weights, squares, 2) + cast_prior
        pulls = np.einsum("nkac,nka->nkc", cast_terms, tints)
        cast_fit = _solve(cast_curve, np.tensordot(weights, pulls, 2))

    evidence = totals.sum(axis=1)
    for fit, prior, curve in (
        (size_fit, size_prior, size_curve),
        (cast_fit, cast_prior, cast_curve),
    ):
        evidence -= (fit**2 @ prior.diagonal() + np.linalg.slogdet(curve)[1]) / 2  # Laplace
    # Many starts end in the same reading, which must count once.
    order = np.argsort(-evidence)
    readings = np.column_stack([shares.argmax(axis=2), starts[:, 1]])[order]
    distinct = order[np.unique(readings, axis=0, return_index=True)[1]]
    cautious = np.exp(_CAUTION * (odds - totals[..., None]))[distinct]
    cautious /= cautious.sum(axis=2, keepdims=True)
    belief = np.exp(_CAUTION * (evidence[distinct] - evidence.max()))
    misfit = np.sum(shares * (size_misfit * (size_noise / 0.025) ** 2 + tint_misfit), axis=2)
    return Classification(
        np.tensordot(belief / belief.sum(), cautious, 1).clip(0, 1),
        np.sqrt(misfit[order[0]]),
        float(np.logaddexp.reduce(evidence[distinct])),
    )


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
