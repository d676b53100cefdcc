"""Where the camera was, from the shapes and sizes that round coins have in its picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sandbox.measure.photo.rims import Rim
from sandbox.measure.pixels import lengths
from sandbox.model.trace import Floats

_USUAL_FOCAL = 27 / 43.3  # of the diagonal: a phone's main camera
# Standard deviations. Those of lengths are of their logarithms.
_FOCAL = 0.4  # even if the file states it, since a crop or a digital zoom keeps the tag
_CROP = 0.2  # of the diagonal: how far from the middle a crop leaves the lens's axis
_CROP_GAIN = 3.0  # in squared errors: how much better a crop must fit, to be believed
_TILT = 0.45  # radians
_UNNAMED_SIZE = 0.14  # among the coins of a currency
_FIRST_NOISE, _LEAST_NOISE = 0.012, 0.001
_HALO = 0.012  # of how much too large all rims look
_TOP_HALO = 0.003  # the same for tops, which no shadow enlarges
THICKNESS = 0.08  # of a coin's diameter
_TOLERANCE = 1e-4  # a step that gains a smaller share of the squared errors ends a fit
_NUDGE = 1e-8  # of a term, to find the slopes
_HIGHEST_RAY = 0.05  # the sine of the least angle at which a ray may fall on the table


@dataclass(frozen=True, slots=True)
class Perspective:
    """A pinhole camera `height` above the table, with `centre` and `focal` in pixels.

    `lean` is the rotation that takes it from looking straight down, as a vector in radians.
    On the table, x runs to the picture's right and y to its top, from the point under the lens.
    """

    centre: tuple[float, float]
    focal: float
    lean: tuple[float, float] = (0.0, 0.0)
    height: float = 1.0

    @property
    def tilt(self) -> float:
        return math.hypot(*self.lean)

    def slant_at(self, pixel: Floats) -> float:
        """How far from overhead this point of the picture is seen, in radians."""
        return math.atan2(math.hypot(*self.on_table(pixel)), self.height)

    def on_table(self, pixels: Floats) -> Floats:
        """Where these points of the picture lie on the table. The last axis holds x and y."""
        return _on_table(pixels, *self.centre, self.focal, *self.lean, self.height)


def _on_table(pixels: Floats, *camera: float | Floats) -> Floats:
    """`camera` has a perspective's figures in their order. Arrays of them give many views."""
    centre_x, centre_y, focal, x, y, height = camera
    across, up = (pixels[..., 0] - centre_x) / focal, (centre_y - pixels[..., 1]) / focal
    # Rodrigues' formula turns the ray (across, up, -1) about the axis (x, y, 0).
    tilt = np.hypot(x, y) + 1e-30
    sine, versine = np.sin(tilt) / tilt, 2 * (np.sin(tilt / 2) / tilt) ** 2
    rise = x * up - y * across
    fall = np.maximum(np.cos(tilt) - sine * rise, _HIGHEST_RAY)
    swing = sine - versine * rise
    return np.stack([(across - y * swing) * height / fall, (up + x * swing) * height / fall], -1)


@dataclass(frozen=True, slots=True, eq=False)
class Discs:
    """Rims laid on the table. `size` is the log of the mean diameter, and `stretch` is the log
    of the long axis over the short, as a vector at twice the long axis's angle."""

    centre: Floats
    size: Floats
    stretch: Floats

    @property
    def elongation(self) -> Floats:
        return np.asarray(np.hypot(self.stretch[..., 0], self.stretch[..., 1]))

    @property
    def width(self) -> Floats:
        """The log of the short axis: a shadow or a coin's side can only lengthen an outline."""
        return self.size - self.elongation / 2


def discs_of(rims: Sequence[Rim], view: Perspective) -> Discs:
    return _discs(view.on_table(_compass_points(rims)))


def fit_perspective(
    rims: Sequence[Rim],
    size: tuple[int, int],
    focal: float | None,
    diameters: Floats | None = None,
    trust: Floats | None = None,
    tops: Sequence[bool] | None = None,
    touches: Sequence[tuple[int, int]] = (),
) -> Perspective:
    """The view in which the rims are most nearly circles. `focal` is a share of the diagonal.

    With the coins' `diameters` the height is in their unit, and their sizes help to fix the
    tilt, each as far as its `trust` from 0 to 1. Coins that touch are a truer ruler than their
    rims, which the shade round a coin makes too large. `tops` marks the rims that run round a
    coin's top alone, without its side or its shadow.
    """
    from scipy.optimize import leastsq

    points = _compass_points(rims)
    count = len(rims)
    centre = ((size[0] - 1) / 2, (size[1] - 1) / 2)
    expected_focal = (focal or _USUAL_FOCAL) * math.hypot(*size)
    known = np.zeros(count) if diameters is None else np.log(diameters)
    doubt = np.zeros(count) if trust is None else 0.03 * np.sqrt(1 - trust)
    first, second = np.array(touches, int).reshape(-1, 2).T
    spans = (np.exp(known[first]) + np.exp(known[second])) / 2
    top = np.zeros(count, bool) if tops is None else np.array(tops)
    size_noise = np.full(count, _UNNAMED_SIZE if diameters is None else _FIRST_NOISE)
    shape_noise = np.full(count, _FIRST_NOISE)

    # The terms: the lean (2), the zoom, the height, how much of a coin's side is taken for its
    # outline, the stretch that all outlines share (2), their halo, that of the tops, and in a
    # cropped photo where the lens's axis meets the picture (2). The slopes need many trials of
    # the terms, so these functions take a row for each trial.
    def cameras(trials: Floats) -> Floats:
        lean_x, lean_y, zoom, log_height = np.clip(trials[:, :4], -12, 12).T
        crop = trials[:, 9:] if trials.shape[1] > 9 else np.zeros((len(trials), 2))
        x, y = (centre + crop * math.hypot(*size)).T
        return np.array([x, y, expected_focal * np.exp(zoom), lean_x, lean_y, np.exp(log_height)])

    def errors(trials: Floats) -> tuple[Floats, Floats, Floats]:
        """How far each coin is from its size and from round, and each pair from touching."""
        camera, terms = cameras(trials)[..., None, None], trials[:, None]
        discs = _discs(_on_table(points, *camera))
        # The side of a coin shows towards the lens, and shadows fall the same way for all.
        x, y = (discs.centre / camera[-1]).transpose(2, 0, 1)
        side = np.stack([x * x - y * y, 2 * x * y], -1) / (np.hypot(x, y)[..., None] + 1e-9)
        widened = terms[..., 4:5] * THICKNESS * side + terms[..., 5:7]
        sizes = np.where(top, discs.size - terms[..., 8], discs.width - terms[..., 7]) - known
        apart = lengths(discs.centre[:, first] - discs.centre[:, second])
        return sizes, discs.stretch - ~top[:, None] * widened, apart / spans - 1

    def residuals(trials: Floats) -> Floats:
        sizes, shapes, gaps = errors(trials)
        gap_noise = np.maximum(shape_noise[first], shape_noise[second]) + _LEAST_NOISE
        misses = [
            sizes / np.hypot(size_noise, doubt),
            (shapes / shape_noise[:, None]).reshape(len(trials), -1),
            gaps / np.hypot(gap_noise, doubt[first] + doubt[second]),
        ]
        priors = [
            trials[:, :2] / _TILT,
            trials[:, 2:3] / _FOCAL,
            (trials[:, 4:5] - 0.5) / 0.5,
            trials[:, 5:7] / (0.004 + shape_noise.max()),
            trials[:, 7:9] / (_HALO, _TOP_HALO),
            trials[:, 9:] / _CROP,
        ]
        return np.concatenate([_softened(np.concatenate(misses, 1)), *priors], 1)

    def slopes(terms: Floats) -> Floats:
        found = residuals(terms + _NUDGE * np.eye(len(terms) + 1, len(terms)))
        return np.asarray((found[:-1] - found[-1]).T / _NUDGE)

    starts = []
    for lean in _likely_leans(rims):
        widths = discs_of(rims, Perspective(centre, expected_focal, lean)).width
        starts.append(np.array([*lean, 0, np.median(known - widths), 0.5, 0, 0, 0, 0]))

    def cost(terms: Floats) -> float:
        return float(np.sum(residuals(terms[None]) ** 2))

    def solved(start: Floats) -> Floats:
        # `least_squares` runs the same Levenberg-Marquardt, but takes a quarter longer.
        found = leastsq(
            lambda terms: residuals(terms[None])[0],
            start,
            Dfun=slopes,
            ftol=_TOLERANCE,
            diag=np.ones(len(start)),
            full_output=True,
        )
        return np.asarray(found[0])

    def refined(terms: Floats) -> Floats:
        """Fitted again, with the noise that the fit leaves."""
        for _ in range(2):
            (sizes,), (shapes,), _ = errors(terms[None])
            for kind in filter(np.any, (top, ~top)):
                shape_noise[kind] = _spread(shapes[kind].ravel())
                if diameters is not None:
                    size_noise[kind] = _spread(sizes[kind])
            terms = solved(terms)
        return terms

    terms = refined(min((solved(start) for start in starts), key=cost))
    if diameters is not None:  # shapes alone cannot tell a crop from shadows
        cropped = solved(np.append(terms, [0, 0]))
        if cost(cropped) < cost(terms) - _CROP_GAIN:
            terms = refined(cropped)
    x, y, lens, lean_x, lean_y, height = cameras(terms[None])[:, 0].tolist()
    return Perspective((x, y), lens, (lean_x, lean_y), height)


def _compass_points(rims: Sequence[Rim]) -> Floats:
    """The two ends of two crossed diameters of each rim."""
    compass = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    return np.array([rim.centre + compass @ rim.axes for rim in rims])


def _discs(flat: Floats) -> Discs:
    """From compass points on the table, as [..., rim, point, x and y]."""
    a, b = flat[..., 0, :] - flat[..., 1, :], flat[..., 2, :] - flat[..., 3, :]
    ax, ay, bx, by = a[..., 0], a[..., 1], b[..., 0], b[..., 1]
    area = np.abs(ax * by - ay * bx) + 1e-30
    plus, cross = ax * ax + bx * bx - ay * ay - by * by, 2 * (ax * ay + bx * by)
    stretch = np.arcsinh(np.stack([plus, cross], -1) / (2 * area[..., None]))
    return Discs(flat.sum(axis=-2) / 4, np.log(area) / 2, stretch)


def _likely_leans(rims: Sequence[Rim]) -> list[tuple[float, float]]:
    """Flattened coins show the axis of the tilt, but not which side is nearer."""
    (short, long), directions = np.linalg.eigh(np.mean([r.axes / r.radius for r in rims], axis=0))
    x, y = directions[:, 1] * (1, -1) * max(math.acos(short / long), 0.1)
    return [(x, y), (-x, -y), (0.0, 0.0)]


def _softened(errors: Floats) -> Floats:
    """Residuals whose squares follow Student's t, so that one bad rim has little say."""
    return np.asarray(np.sign(errors) * np.sqrt(5 * np.log1p(errors**2 / 4)))


def _spread(errors: Floats) -> float:
    """A robust standard deviation. It leans on a guess, as a few coins can fit too well."""
    spare = max(len(errors) - 3, 0)
    seen = 1.6 * float(np.median(np.abs(errors)))
    return max(_LEAST_NOISE, (spare * seen + _FIRST_NOISE) / (spare + 1))
