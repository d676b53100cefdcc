"""The arguments and options that several commands share, and the types that read their numbers."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from sandbox.cli.output import say
from sandbox.files.atomic import require_writable
from sandbox.files.inputs import note_input, note_output
from sandbox.files.scenes import load_scene
from sandbox.files.words import choose, fold
from sandbox.model import limits
from sandbox.model.errors import InputError, MisfitError, naming
from sandbox.model.numbers import plain_signs, read_number, read_whole, split_unit
from sandbox.model.plugins import bot_names, offered, offering
from sandbox.model.record import HUMAN
from sandbox.model.scene import Scene

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
_SMALLEST_SIDE = 64  # pixels
_LARGEST_SEED = 2**62

scene_argument = click.argument("scene_name", metavar="[SCENE]", required=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


class Number(click.ParamType):  # type: ignore[type-arg]
    """`unit` and `most` are those of `read_number`."""

    name = "number"

    def __init__(self, unit: str = "", most: float = math.inf) -> None:
        self._unit, self._most = unit, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return read_number(str(value), self._unit, most=self._most)
        except MisfitError as error:
            self.fail(f"it {error}", param, ctx)


class Whole(click.ParamType):  # type: ignore[type-arg]
    name = "integer"

    def __init__(self, least: int | None = None, most: int | None = None) -> None:
        self._range = click.IntRange(least, most)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._range.convert(read_whole(str(value)), param, ctx)
        except MisfitError as error:
            self.fail(f"it {error}", param, ctx)


def read_ruler(striker: str, target: str) -> tuple[float, float]:
    """The lengths of `--ruler 5cm 0.3m`. Bare numbers may be in any one unit."""
    with _reading("--ruler"):
        lengths = read_number(striker, "mm"), read_number(target, "mm")
    if bool(split_unit(striker)[1]) != bool(split_unit(target)[1]):
        raise InputError("--ruler: only one length has a unit. Give a unit to both, or to neither")
    return lengths


def read_clock(text: str) -> tuple[int, int]:
    """The seconds and the increment of `--clock 3+2`, or of `--clock 90s+2s`."""
    advice = "--clock: give minutes, then any seconds added for each move, as in 3+2"
    start, plus, added = plain_signs(text).partition("+")
    with _reading(f"{advice}. Each"):
        minutes, increment = read_number(start, "min"), read_whole(added, "s") if plus else 0
    if not 1 <= 60 * minutes < math.inf or increment < 0:
        raise InputError(advice)
    return round(60 * minutes), increment


def read_size(text: str) -> tuple[int, int]:
    """The pixels of `--size 1280x800`."""
    advice = "--size: give the width and the height in pixels, as in 1280x800"
    sides = re.split(r"(?<![pP])[xX×,]", plain_signs(text))
    if len(sides) != 2:
        raise InputError(advice)
    with _reading(f"{advice}. Each"):
        return read_whole(sides[0], "px"), read_whole(sides[1], "px")


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except MisfitError as error:
        raise InputError(f"{place} {error}") from None


seed_option = click.option(
    "--seed",
    type=Whole(),
    default=0,
    show_default=True,
    metavar="N",
    callback=lambda _context, _option, seed: checked_seed(seed),
    help="Decides where scattered coins lie, the tosses and the bots' choices.",
)


def _offer_plugins(context: click.Context, _option: click.Parameter, paths: list[Path]) -> None:
    from sandbox.files.plugins import load_plugins

    files = {path.resolve(): path for path in paths}.values()
    context.with_resource(offering([plugin for path in files for plugin in load_plugins(path)]))


plugin_option = click.option(
    "--plugin",
    type=FILE,
    multiple=True,
    expose_value=False,
    callback=_offer_plugins,
    metavar="FILE.py",
    help="Run this Python file, to load its house rules and bots. It may be given more than once.",
)


def load_command_scene(name: str | None, players: int | None = None) -> Scene:
    """The SCENE of a command that takes --plugin."""
    return load_scene(name, players=players, plugins=offered())


def parse_players(text: str, *, humans: bool) -> tuple[str, ...]:
    """The seats of `--players human,strong`."""
    known = (HUMAN, *bot_names()) if humans else bot_names()
    words = re.findall(r"[^\s,;]+", text)
    with naming("--players"):
        if not humans and HUMAN in map(fold, words):
            raise InputError(
                f'"{HUMAN}" is not one of {", ".join(known)}. To play yourself, use the '
                "command play"
            )
        players = tuple(choose(word, known) for word in words)
        if not limits.MIN_PLAYERS <= len(players) <= limits.MAX_PLAYERS:
            raise InputError(
                f"name {limits.MIN_PLAYERS} to {limits.MAX_PLAYERS} players with commas between, "
                f"as in {known[0]},{known[-1]}"
            )
    return players


def parse_size(text: str, largest: int = limits.MAX_PICTURE_SIDE) -> tuple[int, int]:
    """The pixels of `--size 1280x800`."""
    width, height = read_size(text)
    for side in (width, height):
        limits.require_within("--size", side, _SMALLEST_SIDE, largest, "pixels")
    return width, height


def require_outputs(*outputs: Path | None, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse, before any work, a file that cannot be written or that would replace an input.

    Every text file that the command reads counts as one. `inputs` adds photos and films.
    """
    for read in filter(None, inputs):
        note_input(read)
    for path in filter(None, outputs):
        require_writable(path)
        note_output(path)


def tell_written(*outputs: Path | None) -> None:
    for path in outputs:
        if path and path.is_file():  # what was written may itself have gone to standard output
            say(f"Wrote {path}")


def checked_seed(seed: int) -> int:
    if abs(seed) > _LARGEST_SEED:
        raise InputError("--seed must be a whole number of at most 18 digits")
    return seed
