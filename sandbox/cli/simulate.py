"""`coin-clusters simulate`: gestures through the finger, the physics and the referee."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sandbox.cli.options import (
    FILE,
    json_option,
    load_command_scene,
    plugin_option,
    require_outputs,
    scene_argument,
    seed_option,
    tell_written,
)
from sandbox.cli.outcome import coin_with_id, outcome_data, tell_outcome
from sandbox.cli.output import print_json, progress, warn
from sandbox.files.gestures import aimed_at, load_gestures
from sandbox.files.keeping import picture_format, write_image
from sandbox.files.keys import from_data
from sandbox.files.records import save_record
from sandbox.files.surfaces import load_surface
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.gesture import Gesture
from sandbox.model.phrase import counted
from sandbox.model.scene import Scene
from sandbox.model.schema import Rate
from sandbox.model.table import preset_surfaces

if TYPE_CHECKING:
    from sandbox.game.tracing import TracedGame


@click.command("simulate")
@scene_argument
@click.option("--gestures", "script", type=FILE, help="The gestures to play, as JSON or TOML.")
@click.option(
    "--surface",
    metavar="NAME",
    help=f"A surface file or a preset ({', '.join(preset_surfaces())}), in place of the scene's.",
)
@click.option(
    "--friction", metavar="NUMBER", help="The sliding friction, in place of the surface's."
)
@click.option("--trace", type=FILE, help="Write each coin's place, speed and spin in time, as CSV.")
@click.option(
    "--rate", metavar="N", help="Trace every coin N times a second, with mass, momentum and energy."
)
@click.option("--impacts", type=FILE, help="List the impacts, as CSV.")
@click.option("--plot", type=FILE, help="Draw paths, velocities, momentum and energy, as PNG.")
@click.option("--record", type=FILE, help="Keep the game, for replay.")
@seed_option
@plugin_option
@json_option
def command(
    scene_name: str | None,
    script: Path | None,
    surface: str | None,
    friction: str | None,
    trace: Path | None,
    rate: str | None,
    impacts: Path | None,
    plot: Path | None,
    record: Path | None,
    seed: int,
    as_json: bool,
) -> None:
    """Let the coins of SCENE come to rest, then play each gesture. No window opens."""
    scene = _resurfaced(load_command_scene(scene_name), surface, friction)
    frame_rate = None if rate is None else _frame_rate(rate, trace)
    with naming(scene_name or "default"):
        start = scene.position(seed)
    gestures = load_gestures(script) if script else ()
    with naming(script):
        gestures = aimed_at(start, gestures)
        size = len(gestures) * len(start.coins)
        limits.require_within("gestures times coins", size, 0, limits.MAX_COIN_TURNS)
    if plot:
        picture_format(plot)
    require_outputs(trace, impacts, plot, record)

    from sandbox.files.traces import save_impacts, save_regular_trace, save_trace
    from sandbox.game.tracing import TracedGame

    with naming(scene_name or "default"):
        traced = TracedGame(scene, seed, motion=bool(trace or impacts or plot), rate=frame_rate)
    _play(traced, gestures, script)

    played = traced.game.record()
    if record:
        save_record(played, record)
    if trace and frame_rate:
        save_regular_trace(traced.regular, trace)
    elif trace:
        save_trace(traced.takes, trace)
    if impacts:
        save_impacts(traced.takes, impacts)
    if plot:
        from sandbox.art.plots import trace_plot

        write_image(plot, trace_plot(start, traced.takes))
    if as_json:
        print_json(outcome_data(played))
    else:
        tell_outcome(played, coins=True)
        tell_written(trace, impacts, plot, record)


def _resurfaced(scene: Scene, name: str | None, friction: str | None) -> Scene:
    surface = own = scene.table.surface
    if name is not None:
        with naming("--surface"):
            surface = load_surface(name)
        if surface in preset_surfaces().values():
            # A preset knows nothing of the coins, and an experiment should change one thing.
            coins = {key: getattr(own, key) for key in ("contact", "restitution", "coin_friction")}
            surface = replace(surface, **coins)
    if friction is not None:
        number = from_data(friction, float, "--friction")
        limits.require_within("--friction", number, 0, limits.MAX_FRICTION)
        surface = surface.with_friction(number)
    return replace(scene, table=replace(scene.table, surface=surface))


def _frame_rate(text: str, trace: Path | None) -> float:
    if trace is None:
        raise InputError("--rate sets the rows of a trace. Add --trace FILE.csv")
    from sandbox.model.trace import require_rate

    rate = from_data(text, Rate, "--rate")
    require_rate(rate, "--rate")
    return rate


def _play(traced: "TracedGame", gestures: Sequence[Gesture], script: Path | None) -> None:
    with progress("Simulating", len(gestures)) as advance:
        for number, gesture in enumerate(gestures, 1):
            if traced.game.over:
                left = counted(len(gestures) - number + 1, "gesture")
                warn(f'The game is over, so {left} went unplayed. Free play is referee = "off".')
                break
            with naming(f"{script}: gesture {number}"):
                traced.play(gesture)
            advance()
    if traced.game.turned_over is not None:
        coin = coin_with_id(traced.game.record().positions[-1].coin(traced.game.turned_over))
        warn(f"The {coin} was flipped but never slid, so it is turned back.")
