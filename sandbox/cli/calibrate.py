"""`coin-clusters calibrate`: a real table's figures, from films, a tilt test and a ruler."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sandbox.cli.options import FILE, Number, json_option, read_ruler, require_outputs, tell_written
from sandbox.cli.output import percent_progress, print_json, print_table, say, warn
from sandbox.files.keeping import picture_format, write_image
from sandbox.measure.media import is_film, is_photo, require_camera_extra
from sandbox.measure.surfaces import (
    base_surface,
    measured_surface,
    restitution_from_ruler,
    save_measured,
    static_friction_from_tilt,
)
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.phrase import counted

if TYPE_CHECKING:
    from sandbox.measure.calibration import Measurements
    from sandbox.measure.discs import FilmedDisc
    from sandbox.measure.film.findings import FilmMeasurement
    from sandbox.measure.track import (
        FittedSlide,
        FrictionEstimate,
        Slope,
        TrackFile,
    )

_FIGURES = 5  # significant, in JSON and in a saved surface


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
    from sandbox.measure.calibration import distinct_files, measure_files
    from sandbox.measure.fitting.calibrate import require_slowing_factor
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
    paths, remarks = distinct_files(tracks)
    films = [path for path in paths if is_film(path)]
    if films and films == paths and fps is not None:
        raise InputError("a film holds its own times, so --fps is for tracks. Use --slowed N")
    if films and films == paths and pixel is not None:
        raise InputError("a film takes its scale from --coin, so --pixel is for tracks")
    disc = _disc(coin, diameter, films[0]) if films else None
    if films:
        require_camera_extra()  # before any bar, since installing it prints

    def read(path: Path) -> "TrackFile | FilmMeasurement":
        if disc and path in films:
            return _measured_film(path, disc, slowed)
        return read_track_file(path, unit=unit, time_unit=time_unit, fps=fps, pixel=pixel)

    measured = measure_files(paths, read, slowed)
    measured = replace(measured, static_friction=static_friction, ruled_restitution=restitution)
    fit = measured.fit

    if save:
        surface = measured_surface(
            base,
            save.stem,
            friction=_rounded(measured.friction),
            static_friction=_rounded(static_friction),
            restitution=_rounded(measured.restitution),
            restitution_filmed=restitution is None,
            suspect=bool(fit and fit.suspect),
        )
        remarks += save_measured(surface, save)
    if plot:
        from sandbox.measure.plots import fit_picture

        frames = [(film.file, film.picture) for film in measured.films]
        write_image(plot, fit_picture(fit, frames) if fit else frames[0][1])
    if as_json:
        print_json(_measurements_data(measured))
    else:
        _tell_measurements(measured)
        tell_written(save, plot)
    for note in (*measured.notes, *remarks):
        warn(note)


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


def _rounded(figure: float | None) -> float | None:
    return None if figure is None else float(f"{figure:.{_FIGURES}g}")


def _ends(interval: tuple[float, float] | None) -> list[float | None] | None:
    return None if interval is None else [_rounded(end) for end in interval]


def _measurements_data(measured: "Measurements") -> dict[str, Any]:
    fit = measured.fit
    return {
        "friction": _rounded(measured.friction),
        "interval": _ends(fit.interval if fit else None),
        "variation": _rounded(fit.unevenness if fit else None),
        "slope": _slope_data(fit.slope) if fit and fit.slope else None,
        "static_friction": _rounded(measured.static_friction),
        "restitution": _rounded(measured.restitution),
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
                "slowed": _rounded(film.slowed),
                "restitution": _rounded(film.restitution.value if film.restitution else None),
                "warnings": [warning.name for warning in film.warnings],
            }
            for film in measured.films
        ],
        "refused": [{"file": file, "reason": reason} for file, reason in measured.refused],
        "suspect": bool(fit and fit.suspect),
        "notes": measured.notes,
    }


def _slope_data(slope: "Slope") -> dict[str, Any]:
    return {
        "degrees": round(slope.degrees, 2),
        "interval": [round(end, 2) for end in slope.interval],
        "direction": round(slope.direction, 1) % 360,
        "whole": slope.whole,
    }


def _estimate_data(estimate: "FrictionEstimate") -> dict[str, Any]:
    return {
        "friction": _rounded(estimate.friction),
        "interval": _ends(estimate.interval),
        "variation": _rounded(estimate.unevenness),
        "standard_error": _rounded(estimate.error),
    }


def _slide_data(slide: "FittedSlide") -> dict[str, Any]:
    return {
        "object": slide.track.name,
        "start": round(slide.start, 4),
        "end": round(slide.end, 4),
        "speed": _rounded(slide.speed),
        "heading": round(slide.heading, 1) % 360,
        "length": _rounded(slide.length),
        "scatter": _rounded(slide.scatter),
        **_estimate_data(slide.estimate),
    }


def _tell_measurements(measured: "Measurements") -> None:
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
        if fit.slope:
            say(_slope_words(fit.slope), "bold")
    if measured.static_friction is not None:
        say(f"Static friction {measured.static_friction:.3f}", "bold")
    if measured.ruled_restitution is not None:
        say(f"Restitution {measured.ruled_restitution:.3f}", "bold")
    elif filmed := measured.filmed:
        restitution = _with_interval(filmed.value, filmed.interval, "95% interval ")
        say(f"Restitution {restitution}, from {counted(filmed.hits, 'collision')}", "bold")


def _slope_words(slope: "Slope") -> str:
    low, high = slope.interval
    title = "Slope" if slope.whole else "Slope along the slides"
    figure = f"{title} {slope.degrees:.1f}° (95% interval {low:.1f} to {high:.1f})"
    if slope.may_be_level:
        return f"{figure}, so the table may be level"
    return f"{figure}, downhill at {round(slope.direction) % 360}° anticlockwise from +x"


def _with_interval(figure: float, interval: tuple[float, float], label: str = "") -> str:
    """With enough decimals to tell the interval's ends apart."""
    low, high = interval
    places = max(3, math.ceil(-math.log10((high - low) / 2)))
    return f"{figure:.{places}f} ({label}{low:.{places}f} to {high:.{places}f})"
