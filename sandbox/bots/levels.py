"""The bots that can be asked for by name."""

import random
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from sandbox.bots.analysis import Analysis, budget_of, nodes_for, require_budget
from sandbox.bots.marksman import MARKSMEN, Marksman
from sandbox.bots.search import best_move, choose_move, should_hand_back
from sandbox.bots.tree_search import tree_search
from sandbox.game.planner import Shot
from sandbox.game.seat import Bot, BuiltInBot
from sandbox.model.errors import GAME_OVER, IllegalMoveError, InputError
from sandbox.model.gesture import HandBack
from sandbox.model.move import Decision
from sandbox.model.phrase import Phrase, joined
from sandbox.model.plugins import bot_names, call, nonsense, offered_bots, wrong_answer
from sandbox.model.record import LEVELS, MASTER
from sandbox.model.schema import checked
from sandbox.model.state import GameState
from sandbox.rules.moves import legal_moves
from sandbox.rules.turns import require_allowed


class _Player(BuiltInBot, ABC):
    """A subclass says how it plays the sliding game, and which marksman it is in the other."""

    @property
    @abstractmethod
    def marksman(self) -> Marksman: ...

    @abstractmethod
    def _choose_slide(self, state: GameState, seed: int) -> Decision: ...

    @property
    def tremor(self) -> float:
        return self.marksman.tremor

    @checked
    def choose(self, state: GameState, seed: int) -> Decision:
        if not state.rules.flicked:
            return self._choose_slide(state, seed)
        chosen = self.aim(state, seed, self.tremor)
        return chosen.move if isinstance(chosen, Shot) else chosen

    def aim(self, state: GameState, seed: int, tremor: float) -> Decision | Shot:
        return replace(self.marksman, tremor=tremor).for_table(state).aim(state, seed)


@dataclass(frozen=True, slots=True)
class RandomBot(_Player):
    """Every move class is as likely as any other, and so is every place on its arcs."""

    name: str = "random"

    @property
    def marksman(self) -> Marksman:
        return MARKSMEN["random"]

    def _choose_slide(self, state: GameState, seed: int) -> Decision:
        moves = legal_moves(state)
        if not moves:
            raise IllegalMoveError(GAME_OVER)
        if should_hand_back(state, seed):
            return HandBack()
        rng = random.Random(f"random bot {seed}")
        move = rng.choice(moves)
        if not move.arcs:
            return move
        lengths = [arc.radius * arc.length for arc in move.arcs]
        (arc,) = rng.choices(move.arcs, lengths if any(lengths) else None)
        return replace(move, at=arc.point(rng.random()))


@dataclass(frozen=True, slots=True)
class SearchBot(_Player):
    """Tree search with `playouts` for each move, however many coins there are."""

    playouts: int

    def __post_init__(self) -> None:
        require_budget(self.playouts)

    @property
    def name(self) -> str:
        return f"search {self.playouts}"

    def analyse(self, state: GameState, seed: int) -> Analysis:
        return tree_search(state, self.playouts, seed)

    @property
    def marksman(self) -> Marksman:
        return MARKSMEN["medium"].with_nodes(self.playouts)

    def _choose_slide(self, state: GameState, seed: int) -> Decision:
        if should_hand_back(state, seed):
            return HandBack()
        move = self.analyse(state, seed).move
        if move is None:
            raise IllegalMoveError(GAME_OVER)
        return move


@dataclass(frozen=True, slots=True)
class SolverBot(_Player):
    """The solver with `nodes` for each move, however many coins there are. None is `master`."""

    nodes: int | None = None

    def __post_init__(self) -> None:
        if self.nodes is not None:
            require_budget(self.nodes, "nodes")

    @property
    def name(self) -> str:
        return MASTER if self.nodes is None else f"solver {self.nodes}"

    def analyse(self, state: GameState, seed: int) -> Analysis:
        return best_move(state, nodes_for(state, self.nodes), seed)

    @property
    def marksman(self) -> Marksman:
        return MARKSMEN[MASTER].with_nodes(self.nodes)

    def _choose_slide(self, state: GameState, seed: int) -> Decision:
        nodes = nodes_for(state, self.nodes)
        if should_hand_back(state, seed, nodes):
            return HandBack()
        return choose_move(state, nodes, seed)[0]


@dataclass(frozen=True, slots=True)
class _LevelBot(_Player):
    name: str

    @property
    def marksman(self) -> Marksman:
        return MARKSMEN[self.name]

    def _choose_slide(self, state: GameState, seed: int) -> Decision:
        return SearchBot(budget_of(self.name, len(state.position.coins))).choose(state, seed)


@dataclass(frozen=True, slots=True)
class _OwnBot:
    """A user's bot. Unless it has `hands_back`, that choice is made for it."""

    bot: Bot

    def choose(self, state: GameState, seed: int) -> Decision:
        hands_back = getattr(self.bot, "hands_back", should_hand_back)
        if state.fouled_by is not None and hands_back(state, seed):
            return HandBack()
        return self.bot.choose(state, seed)


@dataclass(frozen=True, slots=True)
class _PluginBot:
    """A user's bot that was asked for by name. Its faults are told with its file and line."""

    name: str
    bot: Bot

    def hands_back(self, state: GameState, seed: int) -> bool:
        if not hasattr(self.bot, "hands_back"):
            return should_hand_back(state, seed)
        answer = call(self.bot, "hands_back", state, seed)
        if not isinstance(answer, bool | np.bool_):
            wanted = joined("error.either", ["True", "False"])
            raise nonsense(self.bot, "hands_back", wrong_answer(answer, wanted))
        return bool(answer)

    def choose(self, state: GameState, seed: int) -> Decision:
        move = call(self.bot, "choose", state, seed)
        if not isinstance(move, Decision):
            raise nonsense(
                self.bot, "choose", wrong_answer(move, Phrase("plugin_error.a_legal_move"))
            )
        try:
            return require_allowed(state, move)
        except (IllegalMoveError, InputError) as error:
            fault = Phrase("plugin_error.illegal_move", cause=error.message)
            raise nonsense(self.bot, "choose", fault) from None


def bot_named(level: str) -> Bot:
    if level in offered_bots():
        return _PluginBot(level, offered_bots()[level])
    if level not in LEVELS:
        raise InputError(Phrase("play_error.no_bot", level=level, known=", ".join(bot_names())))
    if level == MASTER:
        return SolverBot()
    return RandomBot() if level == "random" else _LevelBot(level)


@checked
def bot(level: str, *, nodes: int | None = None) -> Bot:
    """A built-in bot as an object. `nodes` gives `master` another budget for each move."""
    named = bot_named(level)
    if nodes is not None and level != MASTER:
        raise InputError(f'only "{MASTER}" counts nodes, and "{level}" does not')
    return named if nodes is None else SolverBot(nodes)


def with_hand_backs(player: Bot) -> Bot:
    """Return a bot whose `choose` also decides whether to hand the turn back."""
    return player if isinstance(player, BuiltInBot) else _OwnBot(player)
