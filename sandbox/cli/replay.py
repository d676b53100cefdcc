"""`coin-clusters replay`: a game record in the window, as JSON, or as pictures."""

from pathlib import Path

import click

from sandbox.cli.options import FILE, json_option, parse_size, require_outputs, tell_written
from sandbox.cli.outcome import outcome_data, result_of, tell_outcome
from sandbox.cli.output import print_json, progress
from sandbox.cli.pictures import PICTURE_SIZE, write_last_picture
from sandbox.cli.review import review_data, reviewed, tell_review
from sandbox.files.keeping import write_export
from sandbox.files.language import LANGUAGES, Language
from sandbox.files.pictures import picture_format
from sandbox.files.records import load_record
from sandbox.files.typed import naming
from sandbox.model.record import Record

_GIF_SIZE = (640, 480)  # pixels
_LARGEST_GIF_SIDE = 1920  # pixels: its frames are held in memory


@click.command("replay")
@click.argument("source", metavar="RECORD", type=FILE)
@click.option("--gif", type=FILE, help="Write the game as an animation.")
@click.option("--picture", type=FILE, help="Draw the final table, as PNG.")
@click.option("--size", metavar="WxH", help="Of the animation or the picture, in pixels.")
@click.option("--text", "as_text", is_flag=True, help="List the turns in words.")
@click.option(
    "--analyse",
    "--analyze",
    is_flag=True,
    help="Add each position's chances, and the moves that gave a win away, to --text or --json.",
)
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help="The language of the window, or of the animation's captions.",
)
@json_option
def command(
    source: Path,
    gif: Path | None,
    picture: Path | None,
    size: str | None,
    as_text: bool,
    analyse: bool,
    lang: str | None,
    as_json: bool,
) -> None:
    """Open RECORD in the window. With --gif, --picture, --text, --analyse or --json, none opens.

    A RECORD is a saved game, or a file that --record wrote in play, match or simulate.
    """
    record, as_text = load_record(source), as_text or analyse
    if not (gif or picture or as_text or as_json):
        from sandbox.cli.play import open_replay

        open_replay(record, lang)
        return
    pixels = None
    if size:
        pixels = parse_size(size, _LARGEST_GIF_SIDE) if gif else parse_size(size)
    if picture:
        picture_format(picture)
    require_outputs(gif, picture)
    with naming(source):
        review = reviewed(record) if analyse else None
    if picture:
        write_last_picture(record, picture, pixels or PICTURE_SIZE)
    if gif:
        _write_gif(record, gif, pixels or _GIF_SIZE, Language(lang or "en"))
    if as_json:
        print_json(outcome_data(record) | ({"analysis": review_data(review)} if review else {}))
        return
    if as_text:
        tell_outcome(record, coins=False)
    if review:
        tell_review(review)
    tell_written(picture, gif)


def _write_gif(record: Record, path: Path, size: tuple[int, int], language: Language) -> None:
    from sandbox.art.animation import gif_bytes
    from sandbox.game.game import Game
    from sandbox.presenters.remarks import move_list
    from sandbox.presenters.seat_words import result

    captions = []
    if record.scene.rules.refereed:
        captions = [turn.remark.text for turn in move_list(language, Game.from_record(record))]
        if language.code == "en":  # the commands speak only English
            captions.append(result_of(record))
        elif record.over:
            captions.append(result(language, record))
    with progress("Drawing", None):
        write_export(path, gif_bytes(record, size, captions=captions))
