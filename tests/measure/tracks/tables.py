"""One slide, written out as the usual programs would save it."""

import numpy as np

from support.tracks import Shot

FRICTION = 0.25
TIMES = np.arange(31) / 30
_GONE = Shot(FRICTION, 1200.0).distances(TIMES - 0.25)
XS, YS = np.round(120 + 0.8 * _GONE, 1), np.round(-40 + 0.6 * _GONE, 1)  # mm


def lines(template, scale=1e-3, comma=False):
    """`template` may use t, ms, frame, x, y and v."""
    rows = [
        template.format(t=t, ms=1000 * t, frame=frame, x=x * scale, y=y * scale, v=3.5 - frame / 10)
        for frame, (t, x, y) in enumerate(zip(TIMES, XS, YS, strict=True))
    ]
    text = "\n".join(rows) + "\n"
    return text.replace(".", ",") if comma else text


PLAIN = "t (s),x (mm),y (mm)\n" + lines("{t:.4f},{x:.1f},{y:.1f}", 1)


def saved(folder, text, encoding="utf-8", name="slide.csv"):
    path = folder / name
    path.write_bytes(text.encode(encoding))
    return path


def assert_is_the_slide(track):
    np.testing.assert_allclose(track.times, TIMES, atol=1e-4)
    np.testing.assert_allclose(track.points, np.column_stack([XS, YS]), atol=1e-3)
