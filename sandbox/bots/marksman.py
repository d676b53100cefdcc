"""Choosing a turn of the flick game: the risk of a miss against the worth of the position."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sandbox.bots.analysis import Analysis, Cancel, SearchCancelledError, scaled
from sandbox.bots.shot_tree import after_a_miss, order_of_play, shares_of
from sandbox.bots.tree_search import tree_search
from sandbox.game.planner import Shot, chance_of, comes_off, find_shots, nearest_first
from sandbox.game.tremor import USUAL_TREMOR
from sandbox.model.errors import GAME_OVER, IllegalMoveError
from sandbox.model.gesture import HandBack
from sandbox.model.move import Decision, Move
from sandbox.model.state import GameState
from sandbox.model.trace import Floats
from sandbox.rules.moves import legal_moves
from sandbox.rules.turns import after_hand_back, after_legal_move

_OPENING_MOVES = 40  # with more on offer, no search sees the end, and so it gets few nodes
_OPENING_SHARE, _OPENING_SHOTS = 64, 4
_MOST_NODES = 1_000_000  # the tree is kept whole, and this many can take 200 MB
_FINALISTS = 4  # options that are searched again, from each of their sampled landings
_WON = 0.9  # an option that is still this good after its second search ends the looking
_NODES_PER_SLOW_PLAYOUT = 100  # under a house rule in Python
_HAND_BACK_NODES = 1_000  # the least that any bot has for that choice
_LEAST_TREMOR = 0.005  # for the search's guesses
_MISS_COST = 0.02  # taken off for a sure miss, so that it is never played as a way to wait
_TOKEN_COST = 0.08  # a token is kept until it gains this much
_HAND_BACK_GAIN = 0.04  # for less, a bot plays on, or an early miss would only hold the game up


@dataclass(frozen=True, slots=True, eq=False)
class Option:
    """A `move`, with its `shot` unless it is a roll or a flip. `worth` has the shares once it is
    made, and `shares` allows for a miss as well. In both, the mover's comes first."""

    move: Move
    shot: Shot | None
    worth: Floats
    shares: Floats

    @property
    def chance(self) -> float:
        return self.shot.chance if self.shot else 1.0

    @property
    def score(self) -> float:
        costs = _MISS_COST * (1 - self.chance) + _TOKEN_COST * self.move.spends_token
        return float(self.shares[0] - costs)


@dataclass(frozen=True, slots=True)
class Plan:
    """`options` has the best first, and is empty if no move can be shot. `chances` are each seat's
    with the best choice, which is to hand the turn back if it `hands_back`."""

    options: tuple[Option, ...]
    chances: tuple[float, ...]
    hands_back: bool = False

    def choice(self, state: GameState) -> Decision | Shot:
        if self.hands_back:
            return HandBack()
        if not self.options:
            return nearest_first(state.position, legal_moves(state))[0]
        return self.options[0].shot or self.options[0].move


@dataclass(frozen=True, slots=True)
class Marksman:
    """It rates up to `shots` shots, and searches `nodes` positions to tell what they are worth.
    With no nodes it picks by lot, and likes a shot as much as it is likely."""

    tremor: float
    shots: int
    nodes: int

    def with_nodes(self, nodes: int | None) -> "Marksman":
        """With a budget that a user has asked for, if any."""
        return self if nodes is None else replace(self, nodes=min(nodes, _MOST_NODES))

    def for_table(self, state: GameState) -> "Marksman":
        """With fewer nodes past twelve coins, to keep to its usual time."""
        return replace(self, nodes=self.nodes and scaled(self.nodes, len(state.position.coins)))

    def aim(self, state: GameState, seed: int) -> Decision | Shot:
        """A join or a leave comes as its shot, unless there is no shot at any move."""
        return self.plan(state, seed).choice(state)

    def analysis_of(self, state: GameState, plan: Plan) -> Analysis:
        choice = plan.choice(state)
        if not isinstance(choice, Shot):
            return Analysis(choice, plan.chances, solved=False, line=(choice,))
        move, flick = choice.move, choice.flick
        chance = chance_of(state, flick, self.tremor, flipped=move.flip)
        return Analysis(move, plan.chances, False, line=(move,), flick=flick, flick_chance=chance)

    def weigh(self, state: GameState, plan: Plan, played: Move | Shot) -> Option:
        """One more option, searched as deeply as the plan's best ones were."""
        shot = played if isinstance(played, Shot) else None
        move = played.move if isinstance(played, Shot) else played
        nodes = self._nodes_for(legal_moves(state)) // (2 * _FINALISTS)
        worth = self._mean_worth(state, shot.landings if shot else (move,), nodes, 0)
        weighed = self._ranked(state, [*plan.options, Option(move, shot, worth, worth)])
        return next(option for option in weighed if option.worth is worth)

    def plan(self, state: GameState, seed: int, cancel: Cancel | None = None) -> Plan:
        if state.fouled_by is None:
            return self._plan_moves(state, seed, cancel)
        careful = replace(self, nodes=max(self.nodes, _HAND_BACK_NODES))
        moving = careful._plan_moves(state, seed, cancel)
        back = careful._plan_moves(after_hand_back(state), seed, cancel)
        gain = back.chances[state.to_move] - moving.chances[state.to_move]
        if gain > _HAND_BACK_GAIN or not moving.options:
            return Plan(moving.options, back.chances, hands_back=True)
        return moving if careful == self else self._plan_moves(state, seed, cancel)

    def _plan_moves(self, state: GameState, seed: int, cancel: Cancel | None) -> Plan:
        moves = legal_moves(state)
        if not moves:
            raise IllegalMoveError(GAME_OVER)
        rng = random.Random(f"marksman {seed}")
        shots = min(self.shots, _OPENING_SHOTS) if _is_opening(moves) else self.shots
        options = list(self._unweighed(state, moves, shots, rng))
        if self.nodes:
            options = self._weighed(state, options, self._nodes_for(moves), seed, cancel)
        else:
            options.sort(key=lambda option: -(rng.random() ** (1 / option.chance)))
        while options and options[0].shot and not comes_off(state, options[0].shot):
            del options[0]
        hopeless = np.empty(0), np.empty((0, len(state.still_in)))
        shares = options[0].shares if options else after_a_miss(state, *hopeless)
        return Plan(tuple(options), _by_seat(state, shares))

    def _nodes_for(self, moves: Iterable[Move]) -> int:
        return self.nodes // (_OPENING_SHARE if _is_opening(moves) else 1)

    def _unweighed(
        self, state: GameState, moves: Sequence[Move], most: int, rng: random.Random
    ) -> Iterator[Option]:
        even = np.full(len(state.still_in), 1 / len(state.still_in))
        for spends in (False, True):  # or the flipped coins' shots could crowd the others out
            some = [move for move in moves if move.spends_token == spends]
            shots = find_shots(state, some, self.tremor, max(1, most // (1 + spends)), moves)
            yield from (Option(shot.move, shot, even, even) for shot in shots)
            sure = [move for move in some if not state.rules.needs_flick(move)]
            for move in rng.sample(sure, min(len(sure), most)):
                yield Option(move, None, even, even)

    def _weighed(
        self, state: GameState, options: list[Option], nodes: int, seed: int, cancel: Cancel | None
    ) -> list[Option]:
        """Half of the nodes go on all the options. Then the best few are searched again, until the
        best of all has been."""

        def searched(option: Option, landings: tuple[Move, ...], nodes: int) -> Option:
            if cancel is not None and cancel():
                raise SearchCancelledError
            return replace(option, worth=self._mean_worth(state, landings, nodes, seed))

        first = [searched(each, (each.move,), nodes // (2 * len(options))) for each in options]
        ranked, checked = self._ranked(state, first), set[int]()
        for _ in range(2 * _FINALISTS if nodes >= 4 * _FINALISTS * len(options) else 0):
            waiting = [each for each in ranked if id(each.move) not in checked]
            if not waiting or (
                waiting[0] is not ranked[0]
                and (len(checked) >= _FINALISTS or ranked[0].score > _WON)
            ):
                break
            option = waiting[0]
            checked.add(id(option.move))
            landings = option.shot.landings if option.shot else (option.move,)
            better = searched(option, landings, nodes // (2 * _FINALISTS))
            ranked = self._ranked(state, [better if each is option else each for each in ranked])
        return ranked

    def _ranked(self, state: GameState, options: list[Option]) -> list[Option]:
        """The options with their `shares`, the best first."""
        worths = np.array([each.worth for each in options]).reshape(-1, len(state.still_in))
        missed = after_a_miss(state, np.array([each.chance for each in options]), worths)
        weighed = (replace(o, shares=missed + o.chance * (o.worth - missed)) for o in options)
        return sorted(weighed, key=lambda option: -option.score)

    def _mean_worth(
        self, state: GameState, landings: tuple[Move, ...], nodes: int, seed: int
    ) -> Floats:
        each = 1 + nodes // len(landings)
        return np.array(np.mean([self._worth(state, move, each, seed) for move in landings], 0))

    def _worth(self, state: GameState, move: Move, nodes: int, seed: int) -> Floats:
        """The shares once a legal move is made. Those of a toss are the mean of its outcomes."""
        tosses = (True, False) if state.rules.tosses(move) else (True,)
        reached = (after_legal_move(state, move, lands_turned=turned) for turned in tosses)
        chances = np.mean([self._chances_in(each, nodes, seed) for each in reached], axis=0)
        return np.array(chances[order_of_play(state)])

    def _chances_in(self, state: GameState, nodes: int, seed: int) -> tuple[float, ...]:
        """By seat. Kernels cannot ask a house rule, so under one the sliding game's stand in."""
        if state.rules.house:
            return tree_search(state, 1 + nodes // _NODES_PER_SLOW_PLAYOUT, seed).chances
        return _by_seat(state, shares_of(state, max(self.tremor, _LEAST_TREMOR), nodes))


MARKSMEN = {
    "random": Marksman(0.18, 4, 0),
    "easy": Marksman(0.125, 5, 1),
    "medium": Marksman(0.085, 6, 30),
    "strong": Marksman(0.055, 8, 300),
    "master": Marksman(0.025, 16, 30_000),
}


def adviser_for(state: GameState, nodes: int | None = None) -> Marksman:
    """For hints and reviews: `master`'s head with an ordinary hand."""
    return replace(MARKSMEN["master"], tremor=USUAL_TREMOR).for_table(state).with_nodes(nodes)


def _is_opening(moves: Iterable[Move]) -> bool:
    return sum(not move.spends_token for move in moves) > _OPENING_MOVES


def _by_seat(state: GameState, shares: Floats) -> tuple[float, ...]:
    by_seat = dict(zip(order_of_play(state), shares.tolist(), strict=True))
    return tuple(by_seat.get(seat, 0.0) for seat in range(state.rules.players))
