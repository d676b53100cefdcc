"""Other ways of coming to rest, whose last moments can pass for a slide's."""

import numpy as np

from sandbox.model.trace import Floats
from sandbox.physics.calibration.braking import Braking
from sandbox.physics.calibration.estimates import student_t

# Each is a sum of these powers of the time still to go. A slide has the square alone.
_RIVALS = {
    "it stops suddenly, as if it hit something or was held": (1, 2),
    # A reaching hand follows a quintic: the path of least jerk.
    "its deceleration is not constant: it eases to a stop, as if held or slowed by drag": (3, 4, 5),
}
_EVIDENCE = 1.7  # times the reach of a 95% interval: about one chance in a thousand
_LONG_PUSH = 5  # rows
_STOPS = 80


def better_story(
    braking: Braking, times: Floats, distances: Floats, scatter: float, push_rows: int
) -> str | None:
    """What the rows show instead, if a rival fits push and slide together better than the slide.

    The first `push_rows` rows are those that the slide's fit, with its `scatter`, left out. A
    rival that explains many of them too has nothing more to prove.
    """
    if times[-1] <= braking.stop:
        return None
    lasts = braking.stop - times[0]
    stops = braking.stop + lasts * np.linspace(-0.3, 0.5, _STOPS)
    left = np.maximum(stops[:, None] - times, 0) / lasts
    slide_misfit = scatter**2 * (len(times) - 3)
    for story, powers in _RIVALS.items():
        freedom = len(times) - len(powers) - 2
        if freedom < 1:
            continue
        basis = np.linalg.qr(left[:, :, None] ** np.array([0, *powers]))[0]
        fitted = np.einsum("snk,sk->sn", basis, np.einsum("snk,n->sk", basis, distances))
        misfit = float(((distances - fitted) ** 2).sum(axis=1).min())
        explains_push = push_rows >= _LONG_PUSH and 2 not in powers
        proof = 0.0 if explains_push else (_EVIDENCE * student_t(freedom)) ** 2
        if slide_misfit - misfit > (proof + len(powers) - 1) * misfit / freedom:
            return story
    return None
