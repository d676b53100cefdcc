"""The list of a game's turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from sandbox.commentary.remarks import Remark, remark_on
from sandbox.commentary.targets import targets_of
from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.coin import Coin
from sandbox.model.options import OnFoul, Rules
from sandbox.model.record import Turn


@dataclass(frozen=True, slots=True)
class ListedTurn:
    """`game.turns[index]`, which leads to `game.states[index + 1]`.

    `target` is the coin that makes a slide legal. The remark holds the coin that moved.
    """

    index: int
    number: int | None
    player: int
    target: Coin | None
    remark: Remark
    flip: bool


def move_numbers(rules: Rules, turns: Sequence[Turn]) -> list[int | None]:
    """Each turn's number, from 1. A try after which the same player goes again has none."""

    def counts(turn: Turn) -> bool:
        penalised = turn.penalty in (OnFoul.PASS, OnFoul.LOSE)
        return turn.verdict.legal or penalised or turn.handed_back or not rules.refereed

    numbers = count(1)
    return [next(numbers) if counts(turn) else None for turn in turns]


def moves_played(rules: Rules, turns: Sequence[Turn]) -> int:
    """The last number that these turns reach."""
    return sum(number is not None for number in move_numbers(rules, turns))


def move_list(
    say: Language, game: Game, start: int = 0, stop: int | None = None
) -> list[ListedTurn]:
    """A line for each of `game.turns[start:stop]`."""
    states, turns = game.states, game.turns
    numbers, listed = move_numbers(game.state.rules, turns), []
    for index in range(len(turns))[start:stop]:
        before, turn = states[index], turns[index]
        targets = targets_of(before.position, turn.verdict)
        remark = remark_on(say, before, turn)
        target = targets.target if targets else None
        flip = turn.verdict.flip
        listed.append(ListedTurn(index, numbers[index], turn.player, target, remark, flip))
    return listed
