"""Asking the house rules that are written in Python, and checking what they answer.

The kernels know nothing of these. Their moves are filtered here, and their states amended.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np

from sandbox.model import limits
from sandbox.model.coin import Coin
from sandbox.model.errors import InputError, PluginError
from sandbox.model.hooks import RULE_HOOKS
from sandbox.model.move import Arc, Move
from sandbox.model.options import NamedRule, Rules
from sandbox.model.phrase import Phrase, joined
from sandbox.model.plugins import HouseRule, call, nonsense, wrong_answer
from sandbox.model.state import GameState, Outcome
from sandbox.model.tolerances import OVERLAP
from sandbox.model.unchecked import draft_of, unchecked_replace

_SAMPLE_STEP = math.radians(5)  # between the places on an arc that a rule is asked about
_MOVES_PER_COIN = 20  # a game under the usual rules seldom has three


class _House:
    """What one `Rules` comes to: the `usual` rules, and the house rules that have each hook."""

    latest: "_House"  # a search asks about the same rules many thousands of times

    def __init__(self, rules: Rules) -> None:
        self.rules, self.usual = rules, unchecked_replace(rules, house=())
        self.absent = bool(rules.absent)
        self.twins: tuple[GameState, GameState] | None = None  # a state, and it under `usual`
        self.overriding = {
            hook: [rule for rule in rules.house if _overrides(rule, hook)] for hook in RULE_HOOKS
        }

    @staticmethod
    def of(rules: Rules) -> "_House":
        if (house := _House.latest).rules is not rules:
            house = _House.latest = _House(rules)
        return house


_House.latest = _House(Rules())


def without_house_rules(state: GameState) -> GameState:
    """The last answer is kept, since each hook in turn is asked about the same state."""
    house = _House.of(state.rules)
    if (twins := house.twins) is None or twins[0] is not state:
        twins = house.twins = state, unchecked_replace(state, rules=house.usual)
    return twins[1]


def is_allowed(state: GameState, move: Move) -> bool:
    """Whether every house rule allows an otherwise legal move, landing at its `at`."""
    rules = _overriding(state, "allows")
    return not rules or _allow(rules, without_house_rules(state), move)


def allowed_moves(state: GameState, moves: Iterable[Move]) -> Iterable[Move]:
    """Those of the moves that the house rules allow, each with only its allowed places."""
    rules = _overriding(state, "allows")
    return _filtered(rules, without_house_rules(state), moves) if rules else moves


def _filtered(rules: list[NamedRule], state: GameState, moves: Iterable[Move]) -> Iterator[Move]:
    for move in moves:
        watched = _WatchedMove()
        watched.move, watched.place_was_read = move, False
        allowed = _allow(rules, state, watched)
        if not watched.place_was_read:
            if allowed:
                yield move
        elif not move.arcs:
            yield from [move] * _allow(rules, state, move)
        elif trimmed := _trimmed(move, partial(_allow, rules, state)):
            yield trimmed


def amended(reached: GameState, move: Move) -> GameState:
    """The state that the house rules make of the one that `move` has reached.

    It is `reached` itself if each of them has handed back the very state that it was given.
    """
    rules = _overriding(reached, "after")
    if not rules:
        return reached
    state = usual = without_house_rules(reached)
    for rule in rules:
        answer = call(rule, "after", state, move)
        if answer is not state and (fault := _fault_in(answer, state)):
            raise nonsense(rule, "after", fault)
        state = answer
    return reached if state is usual else unchecked_replace(state, rules=reached.rules)


def house_outcome(state: GameState) -> Outcome | None:
    """The ending that the first house rule to declare one declares."""
    for rule in _overriding(state, "outcome"):
        answer = call(rule, "outcome", without_house_rules(state))
        if answer is None:
            continue
        if not isinstance(answer, Outcome):
            raise nonsense(
                rule,
                "outcome",
                wrong_answer(answer, joined("error.either", ["sandbox.Outcome(winner)", "None"])),
            )
        if answer.winner not in (None, *range(state.rules.players)):
            raise nonsense(
                rule,
                "outcome",
                Phrase(
                    "plugin_error.no_such_winner",
                    winner=answer.winner,
                    last=state.rules.players - 1,
                ),
            )
        return answer
    return None


def is_endless(state: GameState, moves: int) -> bool:
    """Whether a game that has reached this state after so many moves is taken to have no end."""
    most = max(limits.MAX_HOUSE_MOVES, _MOVES_PER_COIN * len(state.position.coins))
    return bool(state.rules.house) and moves >= most


def endless_error(state: GameState, moves: int) -> PluginError:
    names = joined("error.together", [f'"{rule.name}"' for rule in state.rules.house])
    return PluginError(Phrase("plugin_error.endless", names=names, moves=moves))


def _overriding(state: GameState, method: str) -> list[NamedRule]:
    if not state.rules.house:
        return []
    house = _House.of(state.rules)
    if house.absent:
        state.rules.require_house_rules()
    return house.overriding[method]


def _overrides(rule: NamedRule, method: str) -> bool:
    usual = getattr(HouseRule, method)
    return getattr(type(rule), method, usual) is not usual


def _allow(rules: list[NamedRule], state: GameState, move: Move) -> bool:
    for rule in rules:
        answer = call(rule, "allows", state, move)
        if answer is True:
            continue
        if not isinstance(answer, bool | np.bool_):
            raise nonsense(
                rule, "allows", wrong_answer(answer, joined("error.either", ["True", "False"]))
            )
        if not answer:
            return False
    return True


def _noting(name: str) -> property:
    def read(watched: "_WatchedMove") -> Any:
        watched.place_was_read = True
        return getattr(watched.move, name)

    return property(read)


class _WatchedMove(draft_of(Move)):  # type: ignore[misc]
    """Notes whether a rule looks at where it lands. If not, one answer holds for all its places."""

    __slots__ = ("move", "place_was_read")
    coin, kind, touches, flip = (
        property(attrgetter(f"move.{name}")) for name in ("coin", "kind", "touches", "flip")
    )
    # Comparing two moves asks for their classes, and copying one for its reduction.
    at, arcs, __class__, __reduce_ex__ = map(_noting, ("at", "arcs", "__class__", "__reduce_ex__"))


def _trimmed(move: Move, allows: Callable[[Move], bool]) -> Move | None:
    def allows_place(arc: Arc, share: float) -> bool:
        return allows(replace(move, at=arc.point(share)))

    arcs = tuple(part for arc in move.arcs for part in _parts(arc, partial(allows_place, arc)))
    if arcs == move.arcs:
        return move
    return replace(move, at=max(arcs, key=lambda a: a.length).point(), arcs=arcs) if arcs else None


def _parts(arc: Arc, allows: Callable[[float], bool]) -> Iterator[Arc]:
    """The allowed stretches of an arc. A cut end keeps a hand's error clear of the forbidden."""
    if not arc.length:
        yield from [arc] * allows(0.5)
        return
    count, margin = math.ceil(arc.length / _SAMPLE_STEP), OVERLAP / (arc.radius * arc.length)

    def end(inside: float, outside: float) -> float:
        start = inside
        while abs(outside - inside) > margin:
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if allows(middle) else (inside, middle)
        return inside + max(-margin, min(margin, start - inside))

    for allowed, steps in groupby(range(count + 1), lambda step: allows(step / count)):
        if allowed:
            first, last = (run := list(steps))[0], run[-1]
            begins = end(first / count, (first - 1) / count) if first else 0.0
            ends = end(last / count, (last + 1) / count) if last < count else 1.0
            if ends > begins:
                start, length = arc.start + begins * arc.length, (ends - begins) * arc.length
                yield Arc(arc.centre, arc.radius, start, length)


def _fault_in(answer: object, given: GameState) -> Phrase | None:
    if not isinstance(answer, GameState):
        return wrong_answer(answer, Phrase("plugin_error.a_state"))
    before, after = given.position, answer.position
    if _differ(answer.rules, given.rules) or _differ(after.table, before.table):
        return Phrase("plugin_error.changed_rules")
    if after is not before and [c.id for c in after.coins] != [c.id for c in before.coins]:
        return Phrase("plugin_error.changed_coins")
    if answer.to_move in answer.out:
        return Phrase("plugin_error.mover_out", seat=answer.to_move)
    if answer.rules.allows_flips and any(
        (answer.tokens(seat) or 0) < 0 for seat in answer.still_in
    ):
        return Phrase("plugin_error.too_many_flips")
    if after.moving:
        return Phrase("plugin_error.left_moving")
    pairs = zip(before.coins, after.coins, strict=True)
    if after is not before and any(_has_moved(old, new) for old, new in pairs if new is not old):
        try:
            after.check(refereed=True)
        except InputError as error:
            return Phrase("plugin_error.bad_table", cause=error.message)
    return None


def _differ(one: object, other: object) -> bool:
    return one is not other and one != other


def _has_moved(old: Coin, new: Coin) -> bool:
    """Whether more than its face has changed."""
    return new != unchecked_replace(old, face=new.face)
