"""Playing one game of a variant, exactly or through the physics."""

from collections.abc import Sequence
from dataclasses import dataclass

from sandbox.bots.analysis import Analysis
from sandbox.bots.levels import SearchBot, SolverBot, bot_named, with_hand_backs
from sandbox.bots.matches import bot_seat
from sandbox.game.hand import STEADY, Hand
from sandbox.game.match import Match
from sandbox.game.seat import Bot, BuiltInBot
from sandbox.lab.experiment import Variant
from sandbox.lab.players import Player, nodes_of
from sandbox.model.move import Decision, Move, Verdict
from sandbox.model.position import Position
from sandbox.model.record import MASTER, Turn
from sandbox.model.state import GameState


@dataclass(frozen=True, slots=True)
class Step:
    """A legal move from `state`, as it was chosen and as it was made, with the mover's analysis."""

    state: GameState
    chosen: Move
    verdict: Verdict
    analysis: Analysis | None = None


@dataclass(frozen=True, slots=True)
class Played:
    """`turns` holds every try, fouls too, of a game that went through the physics."""

    steps: list[Step]
    winner: int | None
    ending: Position
    turns: tuple[Turn, ...] | None = None


@dataclass(frozen=True)
class _Watched(BuiltInBot):
    """Notes each choice, and a tree search's analyses, which spares the lab making them again.

    A plug-in's bot has its moves checked by `bot_named`.
    """

    player: Player
    moves: list[Decision]
    analyses: dict[int, Analysis]

    @property
    def name(self) -> str:
        return str(self.player)

    def choose(self, state: GameState, seed: int) -> Decision:
        if isinstance(self.player, int) and state.fouled_by is None:
            analysis = self.analyses[id(state)] = SearchBot(self.player).analyse(state, seed)
            assert analysis.move is not None, "a match asks no bot once the game is over"
            move = analysis.move
        else:
            move = with_hand_backs(bot_for(self.player)).choose(state, seed)
        self.moves.append(move)
        return move


def bot_for(player: Player) -> Bot:
    if isinstance(player, int):
        return SearchBot(player)
    nodes = None if player == MASTER else nodes_of(player)  # its budget follows the coins
    return SolverBot(nodes) if nodes else bot_named(player)


def play(
    variant: Variant, opening: Position, players: Sequence[Player], first: int, seed: int
) -> Played:
    exact = not variant.hands
    chosen: list[Decision] = []
    analyses: dict[int, Analysis] = {}
    seats = [
        bot_seat(_Watched(player, chosen, analyses), _hand(variant, seat))
        for seat, player in enumerate(players)
    ]
    match = Match(variant.scene.showing(opening), seats, seed, first=first, exact=exact)
    game = match.play_out().game
    steps = [
        Step(state, move, turn.verdict, analyses.get(id(state)) if exact else None)
        for state, move, turn in zip(game.states, chosen, game.turns, strict=False)
        if turn.verdict.legal and isinstance(move, Move)
    ]
    tries = tuple(turn for turn in game.turns if not turn.handed_back)
    return Played(steps, game.winner, game.position, None if exact else tries)


def _hand(variant: Variant, seat: int) -> Hand:
    if not variant.hands:
        return STEADY
    hand = variant.hands[seat]
    return Hand(hand.tremor, hand.flicks, hand.improvises, rehearses=True)
