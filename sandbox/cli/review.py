"""What `replay --analyse` prints, for a script or for a person."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sandbox.cli.names import coin_name, place_name, player_name
from sandbox.cli.output import print_table, progress, say
from sandbox.files.language import Language
from sandbox.model.move import Decision, Move
from sandbox.model.record import Record

if TYPE_CHECKING:  # these bring the compiler, which --help does without
    from sandbox.bots.review import Mistake, Review


def reviewed(record: Record) -> "Review":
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
    from sandbox.presenters.coaching import review_summary
    from sandbox.presenters.remarks import move_numbers

    record, mistakes = review.record, review.mistakes
    numbers = ["start", *move_numbers(record.scene.rules, record.turns)]
    notes = {each.index + 1: "gave the win away" for each in mistakes}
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


def _tell_mistake(review: "Review", mistake: "Mistake") -> None:
    from sandbox.presenters.coaching import mistake_remark, variation
    from sandbox.presenters.remarks import move_list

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
