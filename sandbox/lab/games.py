"""One task of an experiment: play an opening, exactly or by hand, and count what happened."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from msgspec.structs import replace

from sandbox.bots.analysis import Analysis, Budget
from sandbox.bots.levels import SearchBot, SolverBot, bot_named, with_hand_backs
from sandbox.bots.matches import bot_seat
from sandbox.bots.search import solve, without_flips
from sandbox.bots.tree_search import tree_search
from sandbox.game.game import Game
from sandbox.game.hand import STEADY, Hand
from sandbox.game.match import Match
from sandbox.game.planner import Shot
from sandbox.game.seat import Bot, BuiltInBot
from sandbox.lab.experiment import RANDOM, Experiment, Player, Skill, Variant, nodes_of
from sandbox.lab.random_games import play_at_random, suits
from sandbox.lab.rows import PICTURED_GAMES, SAME_PLACE, Counts, Ending, Row, Task
from sandbox.lab.rule_effect import rule_effect
from sandbox.lab.solving import best_play_winners, follow_lead, leading_chance, solve_ending
from sandbox.model.errors import CoinClustersError
from sandbox.model.gesture import Flick
from sandbox.model.move import Decision, Kind, Move, Verdict, played_move
from sandbox.model.options import Rules, Win
from sandbox.model.plugins import offering
from sandbox.model.position import Position
from sandbox.model.record import MASTER, Turn
from sandbox.model.state import GameState
from sandbox.physics.perform import settle
from sandbox.rules.moves import count_moves, has_move

_LOST = 0.4  # a player stands to lose with less than this share of an even chance
_LEAST_PLAYOUTS = 20  # for telling whether a flipper stood to lose
_FLIP_SHARE = 4  # the solver tells that in every game, so it gets one node in so many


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
    game: Game
    turns: tuple[Turn, ...] | None = None

    @property
    def winner(self) -> int | None:
        return self.game.winner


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

    def aim(self, state: GameState, seed: int, tremor: float) -> Decision | Shot:
        bot = with_hand_backs(bot_for(self.player))
        chosen = (
            bot.aim(state, seed, tremor) if isinstance(bot, BuiltInBot) else bot.choose(state, seed)
        )
        self.moves.append(chosen.move if isinstance(chosen, Shot) else chosen)
        return chosen


def bot_for(player: Player) -> Bot:
    if isinstance(player, int):
        return SearchBot(player)
    nodes = None if player == MASTER else nodes_of(player)  # its budget follows the coins
    return SolverBot(nodes) if nodes else bot_named(player)


def play_through(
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
    tries = tuple(turn for turn in game.turns if turn.verdict.legal or turn.verdict.foul)
    return Played(steps, game, None if exact else tries)


def _hand(variant: Variant, seat: int) -> Hand:
    if not variant.hands:
        return STEADY
    hand = variant.hands[seat]
    return Hand(hand.tremor, hand.flicks, hand.improvises)


def opening_seed(seed: int, game: int) -> int:
    """The same for every variant. Two seeds of an experiment give unrelated games."""
    return random.Random(f"lab {seed} {game}").getrandbits(31)


def play_task(experiment: Experiment, task: Task) -> Row:
    variant, usual = experiment.variants[task[0]], experiment.usual_rules(task[0])
    return play_game(variant, experiment.seed, task, usual)


def play_game(
    variant: Variant, experiment_seed: int, task: Task, usual: Rules | None = None
) -> Row:
    """The row depends on these arguments alone: not on the worker, nor on the games before.

    With `usual` rules, it says what the variant's own rules changed.
    """
    try:
        with offering(variant.plugin_bots):
            return _row(variant, opening_seed(experiment_seed, task[1]), task, usual)
    except CoinClustersError as error:
        raise type(error)(f'variant "{variant.name}", game {task[1]}: {error}') from None


def opening_of(variant: Variant, seed: int) -> Position:
    opening = variant.scene.position(seed)
    return settle(opening).settled if opening.moving else opening


def _row(variant: Variant, seed: int, task: Task, usual: Rules | None) -> Row:
    opening = opening_of(variant, seed)

    @cache  # a rung of the ladder is often the pair that measures skill
    def rematch(skill: Skill) -> int | None:
        seat, players = task[1] % variant.seats, [skill.weaker] * variant.seats
        players[seat] = skill.stronger
        winner = play_through(variant, opening, players, 0, seed + 1).winner
        return None if winner is None else int(winner == seat)

    row = _counted(variant, opening, seed, task, rematch, usual)
    if variant.recheck is None:
        return row
    recheck = _counted(variant.recheck, opening, seed, task, rematch, None)
    return replace(row, recheck=replace(recheck, ending=None))


def _counted(
    variant: Variant,
    opening: Position,
    seed: int,
    task: Task,
    rematch: Callable[[Skill], int | None],
    usual: Rules | None,
) -> Row:
    game, first = task[1], task[1] % variant.seats
    counts: Counts = {}
    if usual is None and _needs_no_states(variant, game):
        state = GameState(opening, variant.scene.rules, first)
        winner, length, choices, ending = play_at_random(state, seed, ending=game < PICTURED_GAMES)
    else:
        played = play_through(variant, opening, variant.players, first, seed)
        winner, length, ending = played.winner, len(played.steps), played.game.position
        choices = sum(count_moves(step.state) for step in played.steps)
        counts = _measured(variant, played, game, seed, usual)
    if variant.skill is not None:
        counts |= {"skill_seat": first, "skill_won": rematch(variant.skill)}
    for rung, (weaker, stronger) in enumerate(pairwise(variant.ladder), 1):
        counts[f"rung_{rung}"] = rematch(Skill(stronger, weaker))
    if variant.flips and variant.proof is not None and game < variant.proof.games:
        winners = best_play_winners(GameState(opening, variant.scene.rules), variant.proof, seed)
        counts["proof_plain"], counts["proof_winner"] = winners
    return Row(
        variant=task[0],
        game=game,
        winner=winner,
        first=first,
        length=length,
        seed=seed,
        choices=choices,
        ending=_ending(ending) if ending and game < PICTURED_GAMES else None,
        recheck=None,
        **counts,
    )


def _needs_no_states(variant: Variant, game: int) -> bool:
    """Whether random bots play it exactly, and nothing is asked of its positions."""
    searched = variant.analysis or (variant.solving and game < variant.solving.games)
    exact_and_random = set(variant.players) == {RANDOM} and not variant.hands
    return exact_and_random and not searched and suits(variant.scene.rules)


def _measured(
    variant: Variant, played: Played, game: int, seed: int, usual: Rules | None
) -> Counts:
    counts: Counts = {}
    if variant.solving and game < variant.solving.games and played.winner is not None:
        states = [step.state for step in played.steps]
        counts |= solve_ending(states, played.winner, variant.solving.nodes, seed)
    if variant.analysis and played.winner is not None:
        counts |= _lead(variant, played, played.winner, variant.analysis, seed)
    if variant.flips:
        counts |= _flips(variant, played, seed)
    if usual is not None:
        counts |= effect_in(played, usual, seed)
    if played.turns is not None:
        counts |= _fouls(played.turns) | _strays(played.steps)
    return counts


def effect_in(played: Played, usual: Rules, seed: int) -> Counts:
    states = [*(step.state for step in played.steps), played.game.state]
    moves = [move for step in played.steps if (move := played_move(step.verdict))]
    return rule_effect(states, moves, usual, seed)


def _lead(variant: Variant, played: Played, winner: int, playouts: int, seed: int) -> Counts:
    """Ask a tree search, the analyst, who leads before each move."""
    chances = []
    for number, step in enumerate(played.steps):
        analysis = step.analysis
        if analysis is None or variant.players[step.state.to_move] != playouts:
            analysis = tree_search(step.state, playouts, seed + number)
        chances.append(analysis.chances)
    lead = follow_lead(chances, winner, leading_chance(variant.seats, playouts))
    return {"decided": lead.decided, "lead_changes": lead.changes}


def _flips(variant: Variant, played: Played, seed: int) -> Counts:
    """Only the first flip by a loser can turn a game: a later one may just be turning it back."""
    steps = enumerate(played.steps, 1)
    flips = {number: step.state for number, step in steps if step.verdict.flip}
    losers = (state.to_move for state in flips.values() if _stood_to_lose(variant, state, seed))
    loser = next(losers, None)
    return {
        "flips": len(flips),
        "flip_moves": sum(flips),
        "flipped_when_lost": int(loser is not None),
        "turned_by_flip": int(loser is not None and loser == played.winner),
    }


def _stood_to_lose(variant: Variant, state: GameState, seed: int) -> bool:
    """Whether the player to move would be losing here if there were no flips."""
    plain = without_flips(state)
    if not has_move(plain):
        return state.rules.win is Win.LAST
    nodes = 1 + variant.solving.nodes // _FLIP_SHARE if variant.solving else None
    found = solve(plain, Budget(nodes, max(variant.judging_playouts, _LEAST_PLAYOUTS)), seed)
    return found.chances[state.to_move] < _LOST / state.rules.players


def _fouls(turns: tuple[Turn, ...]) -> Counts:
    flicks = [turn for turn in turns if isinstance(turn.gestures[-1], Flick)]
    return {
        "turns": len(turns),
        "fouls": sum(turn.verdict.foul is not None for turn in turns),
        "flicks": len(flicks),
        "flick_fouls": sum(turn.verdict.foul is not None for turn in flicks),
    }


def _strays(steps: list[Step]) -> Counts:
    """The legal moves that were not the class that the bot chose, or not at its place."""
    moves = places = 0
    for step in steps:
        chosen, made = step.chosen, step.verdict
        if chosen.at is None or made.kind is Kind.FLIP:
            continue  # a flip needs no hand, and a toss that fails is no slip
        if (made.coin, made.touches, made.flip) != (chosen.coin, chosen.touches, chosen.flip):
            moves += 1
        elif math.dist(made.position.coin(chosen.coin).centre, chosen.at) > SAME_PLACE:
            places += 1
    return {"other_moves": moves, "other_places": places}


def _ending(position: Position) -> Ending:
    return tuple((round(coin.x, 2), round(coin.y, 2), coin.face) for coin in position.coins)
