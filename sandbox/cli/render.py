"""`coin-clusters render`: a scene as a picture."""

from pathlib import Path

import click

from sandbox.cli.options import (
    FILE,
    parse_size,
    require_outputs,
    scene_argument,
    seed_option,
    tell_written,
)
from sandbox.cli.outcome import PICTURE_SIZE
from sandbox.files.keeping import picture_format, write_image
from sandbox.files.scenes import read_scene
from sandbox.model.errors import naming


@click.command("render")
@scene_argument
@click.option("--out", type=FILE, required=True, help="The picture to write, as PNG.")
@click.option("--size", metavar="WxH", help="In pixels. Default: {}x{}.".format(*PICTURE_SIZE))
@click.option("--whole-table", is_flag=True, help="Show all of the table, not just the coins.")
@seed_option
def command(
    scene_name: str | None, out: Path, size: str | None, whole_table: bool, seed: int
) -> None:
    """Draw SCENE as it starts. This needs no display."""
    scene = read_scene(scene_name)
    with naming(scene_name or "default"):
        position = scene.position(seed)
    pixels = parse_size(size) if size else PICTURE_SIZE
    picture_format(out)
    require_outputs(out)

    from sandbox.art.picture import picture
    from sandbox.art.view import View

    view = View.whole(position.table, pixels) if whole_table else None
    drawn = picture(position, pixels, view=view, caption=scene.name, challenge=scene.challenge)
    write_image(out, drawn)
    tell_written(out)
