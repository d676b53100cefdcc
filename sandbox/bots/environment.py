"""The PettingZoo environment. Moves are exact, with no physics, and are played on a `Board`."""

import math
import operator
import random
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from sandbox.bots.encoding import (
    COIN_FEATURES,
    Target,
    action_count,
    advance,
    describe,
    number_actions,
)
from sandbox.jit.structs import Array
from sandbox.model import limits
from sandbox.model.errors import IllegalMoveError, InputError
from sandbox.model.move import Arc, Kind, Move
from sandbox.model.options import FlipStyle
from sandbox.model.scene import Scene
from sandbox.model.state import GameState
from sandbox.physics.perform import settle
from sandbox.rules.board import FLIP, JOIN, NOBODY, Board, Scratch, new_rows
from sandbox.rules.geometry import cluster_of
from sandbox.rules.loading import load_board
from sandbox.rules.moves import legal_moves, move_of
from sandbox.rules.outcome import UNDECIDED, outcome
from sandbox.rules.turns import after_legal_move, require_legal

_NO_ACTION = -1
_PICTURE = (640, 400)  # pixels


class CoinClustersEnv(AECEnv):  # type: ignore[misc]
    """Made by `sandbox.env`, which describes it."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "coin_clusters_v0",
        "render_modes": ["rgb_array"],
        "is_parallelizable": False,
        "render_fps": 2,
    }

    def __init__(self, scene: Scene, places: int, max_moves: int, render_mode: str | None) -> None:
        super().__init__()
        rules, coins = scene.rules, len(scene.coins)
        self.scene, self.max_moves, self.render_mode = scene, max_moves, render_mode
        self._places = places
        self._size = size = action_count(
            coins, places, mover_flips=rules.flip.style is FlipStyle.MOVER
        )
        self._features = COIN_FEATURES * coins + 2 * rules.players + 1
        self.possible_agents = [f"player_{seat}" for seat in range(rules.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.agents: list[str] = []
        self.action_spaces = {agent: MaskedDiscrete(size) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (self._features,), np.float32),
                action_mask=spaces.Box(0, 1, (size,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._rng = random.Random()
        self._state: GameState | None = None
        self._unapplied: list[tuple[Any, float, bool]] = []  # rows played since `_state`
        self._house_arcs: list[tuple[Move, Arc | None]] = []  # by row, under a rule in Python
        self._allocate()

    def _allocate(self) -> None:
        self._board, self._scratch = Board.new(), Scratch.new()
        self._rows = new_rows(len(self.scene.coins) ** 2)
        self._mask = np.zeros(self._size, np.int8)
        self._targets = Target.array(self._size)

    def __getstate__(self) -> dict[str, Any]:
        """Records cannot be pickled, so a copy builds its own from the game's state."""
        if self._state is not None:
            self._catch_up()
        records = "_board", "_scratch", "_rows", "_mask", "_targets"
        return {key: value for key, value in vars(self).items() if key not in records}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        self.__dict__.update(kept)
        self._allocate()
        if self._state is not None:
            self._load(self._state)

    def __repr__(self) -> str:
        coins = len(self.scene.coins)
        return f"<{self}: {coins} coins, {self._places} places, {self.max_moves:,} moves>"

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "MaskedDiscrete":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed gives the opening of `scene.position(seed)`, and decides the tosses and the
        openings that follow. `options` may name the seat that moves `first`."""
        if seed is not None:
            seed = _whole("a seed", seed)
            self._rng.seed(seed)
        first = _whole("first", (options or {}).get("first", 0))
        limits.require_within("first", first, 0, self.scene.rules.players - 1)
        opening = self.scene.position(self._rng.getrandbits(31) if seed is None else seed)
        if opening.moving:
            opening = settle(opening).settled
        state = GameState(opening, self.scene.rules, first)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._moves, self._skip_agent_selection = 0, None
        self._begin_turn(*self._load(state))

    def step(self, action: int | None) -> None:
        self._require_game()
        if not self.agents:
            raise IllegalMoveError("the game is over. Call reset() for another")
        if self._over:
            self._was_dead_step(action)
            return
        number, rules = self._legal(action), self.scene.rules
        turned = not rules.flip.toss or self._rng.random() < 0.5
        self._moves += 1
        if rules.house:
            state = after_legal_move(self.game_state, self.move(number), lands_turned=turned)
            self._begin_turn(*self._load(state))
            return
        row, share = self._targets.item(number)
        self._unapplied.append((self._rows.item(row), share, turned))
        self._begin_turn(*self._advance(number, turned))

    def observe(self, agent: str) -> dict[str, Array]:
        self._require_game()
        features = np.empty(self._features, np.float32)
        describe(self._board, self._seats[agent], features)
        to_move = agent == self.agent_selection and not self._over
        mask = self._mask.copy() if to_move else np.zeros(self._size, np.int8)
        return {"observation": features, "action_mask": mask}

    def render(self) -> Array | None:
        if self.render_mode is None:
            return None
        from sandbox.art.picture import picture  # slow to import, and seldom wanted

        return np.array(picture(self.game_state.position, _PICTURE).convert("RGB"))

    def close(self) -> None:
        """It holds nothing that needs closing."""

    @property
    def game_state(self) -> GameState:
        """The state as the rest of the library takes it."""
        return self._catch_up()

    def move(self, action: int) -> Move:
        """The move that an action in the mask stands for, with its landing place."""
        row, share = self._targets.item(self._legal(action))
        if not self.scene.rules.house:
            return move_of(self.game_state, self._rows[row], share)
        move, arc = self._house_arcs[int(row)]
        return move if arc is None else replace(move, at=arc.point(share))

    def action(self, move: Move) -> int:
        """The action of a legal move's class that lands nearest to it, such as for a bot's move."""
        state = self.game_state
        move, index = require_legal(state, move), state.position.index
        coins = {move.coin}
        if move.kind is Kind.FLIP and state.rules.flip.style is FlipStyle.CLUSTER:
            coins = set(cluster_of(state.position, move.coin))
        actions = np.flatnonzero(self._mask)
        movers = self._rows["coin"][self._targets["row"][actions]]
        offered = {
            a: self.move(a) for a in actions[np.isin(movers, list(map(index, coins)))].tolist()
        }

        def distance(action: int) -> tuple[bool, bool, float]:
            other = offered[action]
            apart = math.dist(move.at, other.at) if move.at and other.at else 0.0
            return other.flip != move.flip, other.touches != move.touches, apart

        return int(min(offered, key=distance))

    def _require_game(self) -> GameState:
        if self._state is None:
            raise InputError("call reset() first")
        return self._state

    def _legal(self, action: Any) -> int:
        number = _whole("an action", action)
        if not (0 <= number < self._size and self._mask.item(number)):
            raise IllegalMoveError(f"action {number} is not in the action mask")
        return number

    def _catch_up(self) -> GameState:
        """Plain data is slow to make, so it follows the board only when it is asked for."""
        state = self._require_game()
        for row, share, turned in self._unapplied:
            state = after_legal_move(state, move_of(state, row, share), lands_turned=turned)
        self._state, self._unapplied = state, []
        return state

    def _load(self, state: GameState) -> tuple[int, int]:
        """Turn to a state. Like `_advance`, it gives the seat to move and `winner_on`."""
        self._state, self._unapplied = state, []
        load_board(state, self._board)
        if not state.rules.house:
            return self._advance(_NO_ACTION, True)
        # Kernels cannot ask a rule in Python, so here the rows are made from its legal moves.
        self._house_arcs = [
            (move, arc) for move in legal_moves(state) for arc in move.arcs or [None]
        ]
        rows = self._rows = new_rows(len(self._house_arcs))
        for index, (move, arc) in enumerate(self._house_arcs):
            rows[index] = _row_of(state, move, arc)
        number_actions(self._board, rows, len(rows), self._places, self._mask, self._targets)
        if (ended := outcome(state)) is None:
            return state.to_move, UNDECIDED
        return state.to_move, NOBODY if ended.winner is None else ended.winner

    def _advance(self, action: int, turned: bool) -> tuple[int, int]:
        board, mask, rows = self._board, self._mask, self._rows
        count, to_move, winner = advance(
            board, self._scratch, rows, action, turned, self._places, mask, self._targets
        )
        if count <= len(rows):
            return to_move, winner
        self._rows = new_rows(2 * count)
        return self._advance(_NO_ACTION, turned)

    def _begin_turn(self, to_move: int, winner: int) -> None:
        self.agent_selection = self.possible_agents[to_move]
        self._over = winner != UNDECIDED or self._moves >= self.max_moves
        if not self._over:
            return
        ended = self.truncations if winner == UNDECIDED else self.terminations
        ended.update(dict.fromkeys(self.agents, True))
        if winner >= 0:
            self.rewards = dict.fromkeys(self.agents, -1 / (len(self.agents) - 1))
            self.rewards[self.possible_agents[winner]] = 1.0
            self._accumulate_rewards()


class MaskedDiscrete(spaces.Discrete):
    """Draws from a mask as `Discrete` does, without its checks, which cost more than a move."""

    def sample(self, mask: Any = None, *more: Any, **options: Any) -> Any:
        usual = isinstance(mask, np.ndarray) and mask.dtype == np.int8 and mask.shape == (self.n,)
        if more or options or not usual or not len(legal := mask.view(bool).nonzero()[0]):
            return super().sample(mask, *more, **options)
        return legal[int(self.np_random.random() * len(legal))]


def _whole(what: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {value!r}") from None


def _row_of(state: GameState, move: Move, arc: Arc | None) -> tuple[Any, ...]:
    """As much of a `Landing` as `number_actions` reads."""
    index, arc = state.position.index, arc or Arc((0.0, 0.0))
    first, second, *_ = *map(index, move.touches), NOBODY, NOBODY
    kind = FLIP if move.kind is Kind.FLIP else JOIN
    touches = first, second, len(move.touches), 0, 0.0
    return (
        index(move.coin),
        kind,
        move.flip,
        *touches,
        *arc.centre,
        arc.radius,
        arc.start,
        arc.length,
    )
