"""`coin-clusters replay`: a record in the window, as text or JSON, analysed, or as pictures."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sandbox.cli.options import FILE, json_option, parse_size, require_outputs, tell_written
from sandbox.cli.outcome import (
    PICTURE_SIZE,
    coin_name,
    outcome_data,
    place_name,
    player_name,
    result_of,
    tell_outcome,
    write_last_picture,
)
from sandbox.cli.output import print_json, print_table, progress, say
from sandbox.files.keeping import picture_format, write_export
from sandbox.files.language import LANGUAGES, Language
from sandbox.files.records import load_record
from sandbox.model.errors import naming
from sandbox.model.move import Decision, Move
from sandbox.model.record import Record

if TYPE_CHECKING:  # these bring the compiler, which --help does without
    from sandbox.bots.review import Mistake, Review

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
        review = _reviewed(record) if analyse else None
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
    from sandbox.presenters.remarks import move_list, result

    captions = []
    if record.scene.rules.refereed:
        captions = [turn.remark.text for turn in move_list(language, Game.from_record(record))]
        if language.code == "en":  # the commands speak only English
            captions.append(result_of(record))
        elif record.over:
            captions.append(result(language, record))
    with progress("Drawing", None):
        write_export(path, gif_bytes(record, size, captions=captions))


def _reviewed(record: Record) -> "Review":
    from sandbox.bots.review import Review

    review = Review.begin(record)
    with progress("Analysing", review.left) as advance:
        while review.left:
            review = review.step()
            advance()
    return review


def review_data(review: "Review") -> dict[str, Any]:
    positions = [
        {
            "to_move": state.to_move,
            "chances": chances,
            "solved": analysis.solved,
            "proven": analysis.proven,
            "line": _line_data(analysis.line),
        }
        for state, analysis, chances in zip(
            review.states, review.analyses, review.chances, strict=True
        )
        if analysis
    ]
    mistakes = [
        {
            "turn": each.index,
            "player": each.player,
            "proven": each.proven,
            "line": _line_data(each.line),
            **({"blame": each.finding.blame} if each.finding else {}),
        }
        for each in review.mistakes
    ]
    return {"positions": positions, "mistakes": mistakes}


def _line_data(line: Sequence[Decision]) -> list[dict[str, Any]]:
    return [
        {"coin": m.coin, "kind": m.kind, "touches": m.touches, "at": m.at, "flip": m.flip}
        if isinstance(m, Move)
        else {"coin": None, "kind": "hand-back", "touches": (), "at": None, "flip": False}
        for m in line
    ]


def tell_review(review: "Review") -> None:
    from sandbox.presenters.remarks import move_numbers
    from sandbox.presenters.review import review_summary

    record, mistakes = review.record, review.mistakes
    numbers = ["start", *move_numbers(record.scene.rules, record.turns)]
    notes = {each.index + 1: _note_on(each) for each in mistakes}
    rows = [
        (
            number,
            *(f"{chance:.0%}" for chance in chances),
            "proven" if analysis.proven else "solved" if analysis.solved else "estimated",
            notes.get(played, ""),
        )
        for played, (number, analysis, chances) in enumerate(
            zip(numbers, review.analyses, review.chances, strict=True)
        )
        if number and analysis and chances
    ]
    seats = (player_name(record.players, seat) for seat in range(len(record.players)))
    say()
    print_table(("After move", *seats, "Result", ""), rows, "Chances of winning")
    say("A solved result holds against every reply tried, and a proven one wherever a coin lands.")
    say()
    say(review_summary(Language("en"), review), "bold")
    for mistake in mistakes:
        _tell_mistake(review, mistake)


def _note_on(mistake: "Mistake") -> str:
    if mistake.finding is None:
        return "gave the win away"
    return "a bad choice" if mistake.finding.blame.is_choice else "a bad shot"


def _tell_mistake(review: "Review", mistake: "Mistake") -> None:
    from sandbox.presenters.hints import variation
    from sandbox.presenters.remarks import move_list
    from sandbox.presenters.review import mistake_remark

    english, record = Language("en"), review.record
    remark = mistake_remark(english, review, mistake)
    game = variation(record, mistake.index, mistake.line)
    listed = move_list(english, game, mistake.index)
    rows = [
        (
            turn.number or "-",
            player_name(record.players, turn.player),
            coin_name(game.turns[turn.index].settled, move.coin) if isinstance(move, Move) else "-",
            place_name(move.at if isinstance(move, Move) else None),
            turn.remark.text,
        )
        for turn, move in zip(listed, mistake.line, strict=True)
    ]
    say()
    say(f"{remark.headline}. {remark.text}")
    print_table(("Move", "Player", "Coin", "Lands at (mm)", "The better line"), rows)
