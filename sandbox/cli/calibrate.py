"""`coin-clusters calibrate`: a real table's figures, from films, a tilt test and a ruler."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from sandbox.cli.options import FILE, Number, json_option, read_ruler, require_outputs, tell_written
from sandbox.cli.output import percent_progress, print_json, print_table, say, warn
from sandbox.files.keeping import picture_format, write_image
from sandbox.measure.media import is_photo
from sandbox.measure.surfaces import (
    measured_surface,
    restitution_from_ruler,
    static_friction_from_tilt,
)
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.phrase import counted

if TYPE_CHECKING:
    from sandbox.measure.discs import FilmedDisc
    from sandbox.measure.film.findings import FilmMeasurement
    from sandbox.measure.track import Calibration, FittedSlide, FrictionEstimate, Restitution

_Read = TypeVar("_Read")
_FIGURES = 5  # significant, in JSON and in a saved surface


@dataclass(frozen=True)
class Measurements:
    fit: "Calibration | None"
    static_friction: float | None
    ruled_restitution: float | None
    films: "tuple[FilmMeasurement, ...]" = ()
    refused: tuple[tuple[str, str], ...] = ()  # each file that was left out, and why

    @property
    def filmed(self) -> "Restitution | None":
        from sandbox.measure.fitting.estimates import pooled_restitution

        return pooled_restitution([hit for film in self.films for hit in film.hits])

    @property
    def restitution(self) -> float | None:
        """A ruler's figure was asked for by name, so it comes before a film's."""
        if self.ruled_restitution is None and self.filmed:
            return self.filmed.value
        return self.ruled_restitution

    @property
    def restitution_interval(self) -> tuple[float, float] | None:
        return self.filmed.interval if self.filmed and self.ruled_restitution is None else None

    @property
    def friction(self) -> float | None:
        return self.fit.friction if self.fit else None

    @property
    def notes(self) -> list[str]:
        notes = [f"Left out: {reason}" for _, reason in self.refused]
        notes += self.fit.notes if self.fit else []
        for film in self.films:
            notes += [] if film.fit else [f"{film.file}: {each}" for each in film.warnings]
        if self.ruled_restitution is not None and self.filmed:
            notes.append(f"The restitution is the ruler's. The films give {self.filmed.value:.2f}.")
        if not self.filmed and (each := [film.restitution for film in self.films if film.hits]):
            figures = ", ".join(f"{hit.value:.2f}" for hit in each if hit)
            notes.append(f"The films give no restitution, since they disagree: {figures}.")
        if self.friction and self.static_friction and self.static_friction < self.friction:
            notes.append(
                "The tilt gives less static friction than sliding friction, which a table cannot "
                "have. Tilt again, slowly. A saved surface uses the sliding friction for both."
            )
        return notes


def rounded(figure: float | None) -> float | None:
    return None if figure is None else float(f"{figure:.{_FIGURES}g}")


def _ends(interval: tuple[float, float] | None) -> list[float | None] | None:
    return None if interval is None else [rounded(end) for end in interval]


def measurements_data(measured: Measurements) -> dict[str, Any]:
    fit = measured.fit
    return {
        "friction": rounded(measured.friction),
        "interval": _ends(fit.interval if fit else None),
        "variation": rounded(fit.unevenness if fit else None),
        "static_friction": rounded(measured.static_friction),
        "restitution": rounded(measured.restitution),
        "restitution_interval": _ends(measured.restitution_interval),
        "tracks": [
            {
                "file": file.file,
                "rows": file.rows,
                "used": file.used,
                **_estimate_data(file.estimate),
                "slides": [_slide_data(slide) for slide in file.slides],
            }
            for file in (fit.tracks if fit else ())
        ],
        "films": [
            {
                "file": film.file,
                "scale": film.scale,
                "tilt": round(film.tilt, 1),
                "slowed": rounded(film.slowed),
                "restitution": rounded(film.restitution.value if film.restitution else None),
                "warnings": [warning.name for warning in film.warnings],
            }
            for film in measured.films
        ],
        "refused": [{"file": file, "reason": reason} for file, reason in measured.refused],
        "suspect": bool(fit and fit.suspect),
        "notes": measured.notes,
    }


def _estimate_data(estimate: "FrictionEstimate") -> dict[str, Any]:
    return {
        "friction": rounded(estimate.friction),
        "interval": _ends(estimate.interval),
        "variation": rounded(estimate.unevenness),
        "standard_error": rounded(estimate.error),
    }


def _slide_data(slide: "FittedSlide") -> dict[str, Any]:
    return {
        "object": slide.track.name,
        "start": round(slide.start, 4),
        "end": round(slide.end, 4),
        "speed": rounded(slide.speed),
        "length": rounded(slide.length),
        "scatter": rounded(slide.scatter),
        **_estimate_data(slide.estimate),
    }


def tell_measurements(measured: Measurements) -> None:
    if fit := measured.fit:
        rows = [
            (
                file.file,
                file.rows,
                file.used,
                len(file.slides),
                f"{max(slide.length for slide in file.slides):.0f}",
                _with_interval(file.estimate.friction, file.estimate.interval),
            )
            for file in fit.tracks
        ]
        print_table(["Track", "Rows", "Used", "Slides", "Longest (mm)", "Friction"], rows)
        slides = counted(sum(len(file.slides) for file in fit.tracks), "slide")
        say()
        friction = _with_interval(fit.friction, fit.interval, "95% interval ")
        doubt = ". This is only an estimate" if fit.suspect else ""
        say(f"Sliding friction {friction}, from {slides}{doubt}", "bold")
    if measured.static_friction is not None:
        say(f"Static friction {measured.static_friction:.3f}", "bold")
    if measured.ruled_restitution is not None:
        say(f"Restitution {measured.ruled_restitution:.3f}", "bold")
    elif filmed := measured.filmed:
        restitution = _with_interval(filmed.value, filmed.interval, "95% interval ")
        say(f"Restitution {restitution}, from {counted(filmed.hits, 'collision')}", "bold")


def _with_interval(figure: float, interval: tuple[float, float], label: str = "") -> str:
    """With enough decimals to tell the interval's ends apart."""
    low, high = interval
    places = max(3, math.ceil(-math.log10((high - low) / 2)))
    return f"{figure:.{places}f} ({label}{low:.{places}f} to {high:.{places}f})"


def _disc(coin: str | None, diameter: float | None, film: Path) -> "FilmedDisc":
    from sandbox.measure.discs import FilmedDisc, disc_named

    if coin is not None and diameter is not None:
        raise InputError("give --coin or --diameter, not both")
    if diameter is not None:
        with naming("--diameter"):
            return FilmedDisc(diameter)
    if coin is None:
        raise InputError(
            f'{film}: the size of the coin gives a film its scale. Name it, as in --coin "1 euro" '
            'or --coin "100 yen", or give --diameter MM'
        )
    with naming("--coin"):
        return disc_named(coin)


def _measured_film(path: Path, disc: "FilmedDisc", slowed: float | None) -> "FilmMeasurement":
    from sandbox.measure.film.measuring import measure_film

    with percent_progress(path.name) as show:
        return measure_film(path, disc, slowed=slowed, progress=show)


def _read_each(
    paths: Sequence[Path], read: Callable[[Path], _Read]
) -> tuple[list[_Read], list[tuple[str, str]]]:
    """What each file holds, and the name and the reason of each that is refused."""
    found, refused = [], []
    for path in paths:
        try:
            found.append(read(path))
        except InputError as reason:
            refused.append((str(path), str(reason)))
    return found, refused


@click.command("calibrate")
@click.argument("tracks", metavar="[FILM | TRACK]...", nargs=-1, type=FILE)
@click.option("--coin", metavar="NAME", help='The coin in a film: "1 euro", "100 yen", "quarter".')
@click.option(
    "--diameter",
    type=Number("mm", limits.MAX_DIAMETER),
    metavar="MM",
    help="The size of any other disc in a film.",
)
@click.option(
    "--slowed",
    type=Number("x", limits.MAX_SLOWED),
    metavar="N",
    help="The films and tracks are slow motion, N times slower than life.",
)
@click.option(
    "--unit",
    type=click.Choice(["m", "cm", "mm"], case_sensitive=False),
    help="The unit of length, where a file does not say.",
)
@click.option(
    "--time-unit",
    type=click.Choice(["s", "ms"], case_sensitive=False),
    help="The unit of time, where a file does not say.  [default: s]",
)
@click.option(
    "--fps", type=Number("fps"), metavar="N", help="The rate, for a file that counts frames."
)
@click.option(
    "--pixel",
    type=Number("mm", limits.MAX_DIAMETER),
    metavar="MM",
    help="The size of a pixel, for a track in pixels.",
)
@click.option(
    "--tilt",
    type=Number("deg", 90),
    metavar="DEGREES",
    help="The slope at which a coin starts to slip: gives static friction.",
)
@click.option(
    "--ruler",
    nargs=2,
    metavar="STRIKER TARGET",
    help="How far two equal coins slide on after a head-on hit: gives restitution.",
)
@click.option("--save", type=FILE, metavar="FILE", help="Write a surface file.")
@click.option(
    "--like",
    metavar="SURFACE",
    help="Gives the saved surface its look and any figure that was not measured.  "
    "[default: the surface already in the --save file, or wood]",
)
@click.option(
    "--plot",
    type=FILE,
    metavar="FILE.png",
    help="Draw the path that was found, the points and the fit.",
)
@json_option
def command(
    tracks: tuple[Path, ...],
    coin: str | None,
    diameter: float | None,
    slowed: float | None,
    unit: str | None,
    time_unit: str | None,
    fps: float | None,
    pixel: float | None,
    tilt: float | None,
    ruler: tuple[str, str] | None,
    save: Path | None,
    like: str | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Fit the table's friction to coins filmed sliding to rest.

    A FILM is a phone's video of a flicked coin, which --coin names. Film from above, along the
    picture's long side, with a bank card on the table if you have one.

    A TRACK is a table of position against time, from a video tracker, a spreadsheet or
    `simulate --trace`.
    """
    from sandbox.measure.calibration import distinct_files, without_copies
    from sandbox.measure.film.measuring import is_film
    from sandbox.measure.fitting.calibrate import combined, fit_each, require_slowing_factor
    from sandbox.measure.media import require_camera_extra
    from sandbox.measure.surfaces import base_surface, save_measured
    from sandbox.measure.tracks.reading import read_track_file

    if not tracks and tilt is None and ruler is None:
        raise InputError("give a FILM or a TRACK, or --tilt DEGREES or --ruler STRIKER TARGET")
    if plot:
        picture_format(plot)
        if not tracks:
            raise InputError("--plot draws the fit to a FILM or a TRACK, so it needs one")
    with naming("--tilt"):
        static_friction = None if tilt is None else static_friction_from_tilt(tilt)
    lengths = None if ruler is None else read_ruler(*ruler)
    with naming("--ruler"):
        restitution = None if lengths is None else restitution_from_ruler(*lengths)
    base = base_surface(save, like)
    if slowed is not None:
        with naming("--slowed"):
            require_slowing_factor(slowed)
    require_outputs(save, plot, inputs=tracks)
    if photo := next(filter(is_photo, tracks), None):
        raise InputError(f"{photo}: this is a picture. Give it to scan, or give calibrate a film")
    distinct, remarks = distinct_files(tracks)
    tracks = tuple(distinct)
    film_paths = [path for path in tracks if is_film(path)]
    if film_paths and fps is not None and len(film_paths) == len(tracks):
        raise InputError("a film holds its own times, so --fps is for tracks. Use --slowed N")
    if film_paths and pixel is not None and len(film_paths) == len(tracks):
        raise InputError("a film takes its scale from --coin, so --pixel is for tracks")
    disc = _disc(coin, diameter, film_paths[0]) if film_paths else None
    read_track = partial(read_track_file, unit=unit, time_unit=time_unit, fps=fps, pixel=pixel)
    files, refused = _read_each([path for path in tracks if path not in film_paths], read_track)
    films: list[FilmMeasurement] = []
    if disc:
        require_camera_extra()  # before any bar, since installing it prints
        films, unread = _read_each(film_paths, partial(_measured_film, disc=disc, slowed=slowed))
        refused += unread
    fits, unfitted = fit_each(without_copies(files), slowed)
    fits, refused = fits + [film.fit for film in films if film.fit], refused + unfitted
    if refused and not fits and not films:
        raise InputError("\n".join(dict.fromkeys(reason for _, reason in refused)))
    fit = combined(fits, refused) if fits else None
    refused = list(fit.refused) if fit else refused
    # A film whose friction was left out may show another table or another coin.
    films = [film for film in films if film.file not in dict(refused)]
    measured = Measurements(fit, static_friction, restitution, tuple(films), tuple(refused))

    if save:
        surface = measured_surface(
            base,
            save.stem,
            friction=rounded(measured.friction),
            static_friction=rounded(static_friction),
            restitution=rounded(measured.restitution),
            restitution_filmed=restitution is None,
            suspect=bool(fit and fit.suspect),
        )
        remarks += save_measured(surface, save)
    if plot:
        from sandbox.measure.plots import fit_picture

        frames = [(film.file, film.picture) for film in films]
        write_image(plot, fit_picture(fit, frames) if fit else films[0].picture)
    if as_json:
        print_json(measurements_data(measured))
    else:
        tell_measurements(measured)
        tell_written(save, plot)
    for note in (*measured.notes, *remarks):
        warn(note)
