"""A film's friction and restitution, with no display: what every front end calls.

This module can be imported without the `camera` extra.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from sandbox.measure.discs import FilmedDisc
from sandbox.measure.fitting.calibrate import require_slowing_factor
from sandbox.measure.media import FilmError, require_camera_extra
from sandbox.model.phrase import placed

if TYPE_CHECKING:
    from sandbox.measure.film.findings import FilmMeasurement


class FilmCancelledError(Exception):
    """The caller asked to stop."""


def measure_film(
    path: str | Path,
    disc: FilmedDisc,
    *,
    slowed: float | None = None,
    progress: Callable[[float], object] = lambda share: None,
    cancelled: Callable[[], bool] = lambda: False,
    keep_slides: bool = False,
) -> "FilmMeasurement":
    """Measure every slide and collision of this `disc`. FilmError says why there is none.

    The film plays `slowed` times slower than life; by default its own tag decides. After each
    frame, `progress` is told the share that is done, and FilmCancelledError is raised if
    `cancelled` says so. With `keep_slides`, slides that give no figure together are returned all
    the same, so that the wrong one can be left out.
    """
    if slowed is not None:
        require_slowing_factor(slowed)
    require_camera_extra()
    from sandbox.measure.film.analysing import FilmAnalyser
    from sandbox.measure.film.findings import findings
    from sandbox.measure.film.frames import Footage

    try:
        with Footage(Path(path), slowed) as footage:
            analyser = FilmAnalyser(footage, disc)
            for frame in footage.frames():
                analyser.add(frame)
                progress(min(frame.time * footage.slowed / (footage.seconds or float("inf")), 1))
                if cancelled():
                    raise FilmCancelledError
            analyser.finish()
            progress(1.0)
            found = findings(str(path), footage, analyser, slowed=slowed)
            if not (found.fit or found.hits or keep_slides):
                raise FilmError(found.warnings[0])
            return found
    except FilmError as error:
        raise FilmError(placed(path, error.message)) from None
