"""A flip rule acted out: tiny games that the hand plays and the referee judges."""

import cmath
import math
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count
from typing import NamedTuple

from sandbox.art.palette import MINT
from sandbox.art.poses import Pose, still_poses
from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.coin import Coin, Face, Point
from sandbox.model.currency import load_currency
from sandbox.model.move import Kind, Move
from sandbox.model.options import AutoFlip, FlipRule, FlipStyle, Rules
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.model.single_rules import SingleRule, with_rule
from sandbox.model.table import Table
from sandbox.model.tolerances import HAIR
from sandbox.presenters import marks
from sandbox.presenters.animation import Animation, playback
from sandbox.presenters.marks import ContactMarks, Mark
from sandbox.presenters.remarks import Remark, turn_remark
from sandbox.presenters.table import TablePresenter

SIGHT = (-72.0, -30.0, 72.0, 30.0)  # mm: every example stays within this box
_FADE, _LOOK, _READ = 0.25, 0.8, 1.9  # s: to come into sight, before the first move, after each
_H, _T = Face.HEADS, Face.TAILS


class _Chain(NamedTuple):
    """Touching coins as (value, face): the first lies `at`, and each next one at its bearing."""

    at: Point
    coins: tuple[tuple[int, Face], ...]
    bearings: tuple[float, ...] = ()  # degrees


class _Script(NamedTuple):
    """Coins are numbered from 0 through the chains. A step is a coin and the coin that it slides
    to, or None for a flip that is a whole turn."""

    chains: tuple[_Chain, ...]
    steps: tuple[tuple[int, int | None], ...]


# In each of these, all that a rule may name are different coins.
_SLIDES = {
    Kind.JOIN: _Script(
        (_Chain((-52, -4), ((10, _H),)), _Chain((24, -4), ((100, _T), (5, _H)), (25,))), ((0, 1),)
    ),
    Kind.ROLL: _Script(
        (
            _Chain((-42, -9), ((1, _H), (500, _T)), (0,)),
            _Chain((17, -9), ((10, _T), (50, _H)), (0,)),
        ),
        ((0, 2),),
    ),
    Kind.LEAVE: _Script(
        (
            _Chain((-55, 6), ((10, _T), (1, _H)), (-25,)),
            _Chain((30, -4), ((500, _T), (5, _H)), (25,)),
        ),
        ((1, 2),),
    ),
}
# In these no coin can slide, so they serve for `stuck_only` too. The flip lets play go on.
_ALL_HEADS = tuple(
    _Chain(at, ((value, _H),)) for at, value in (((-46, -4), 10), ((8, 6), 100), ((52, -6), 5))
)
_TWO_PAIRS = (
    _Chain((-54, 6), ((10, _H), (50, _T)), (-25,)),
    _Chain((32, -4), ((50, _T), (10, _H)), (25,)),
)
_ROW_AND_PAIR = (
    _Chain((-57, 6), ((50, _H), (500, _T)), (-25,)),
    _Chain((52, 15), ((1, _H), (500, _T), (1, _H)), (-138, -42)),
)
_FLIPS = {
    FlipStyle.FREE: _Script(_ALL_HEADS, ((1, None), (0, 1))),
    FlipStyle.MOVER: _Script(_ALL_HEADS, ((0, 1),)),
    FlipStyle.ANY: _Script(_TWO_PAIRS, ((2, None), (1, 2))),
    FlipStyle.CLUSTER: _Script(_TWO_PAIRS, ((2, None), (1, 2))),
    FlipStyle.PINNED: _Script(_ROW_AND_PAIR, ((3, None), (1, 3))),
}


@lru_cache(maxsize=32)
def example_games(rule: SingleRule) -> tuple[Game, ...]:
    """One game for each kind of move that the rule follows, or for each way that a toss falls."""
    if isinstance(rule, AutoFlip):
        return tuple(_played(rule, _SLIDES[kind], kind) for kind in rule.after)
    script = _FLIPS[rule.style]
    return tuple(
        _tossed(rule, script, turns) for turns in ((False, True) if rule.toss else (True,))
    )


def _tossed(rule: FlipRule, script: _Script, turns: bool) -> Game:
    games = (_played(rule, script, f"toss {turns}", seed) for seed in count())
    return next(game for game in games if (game.position != game.states[0].position) == turns)


def _played(rule: SingleRule, script: _Script, name: str, seed: int = 0) -> Game:
    coins = _coins_of(script, name)
    game = Game(Scene(coins, Table(), with_rule(Rules(), rule)), seed)
    for mover, target in script.steps:
        before = game.position
        game.play(_move(game, coins[mover], None if target is None else coins[target]))
        if game.position == before:  # a toss has turned nothing over
            break
    return game


def _coins_of(script: _Script, name: str) -> tuple[Coin, ...]:
    yen, coins = load_currency("yen"), list[Coin]()
    for chain in script.chains:
        for (value, face), bearing in zip(chain.coins, (None, *chain.bearings), strict=True):
            coin = yen.mint(f"{name} {len(coins)}", value, face, chain.at)
            if bearing is not None:
                last = coins[-1]
                step = cmath.rect(last.radius + coin.radius + HAIR, math.radians(bearing))
                coin = coin.moved_to((last.x + step.real, last.y + step.imag))
            coins.append(coin)
    return tuple(coins)


def _move(game: Game, mover: Coin, target: Coin | None) -> Move:
    """The legal move of that coin, which lands as near as it can to where it lies."""
    own = [move for move in game.moves if move.coin == mover.id]
    if target is None:
        return next(move for move in own if move.kind is Kind.FLIP)
    move = min((each for each in own if target.id in each.touches), key=lambda m: len(m.touches))
    places = (arc.nearest(mover.centre) for arc in move.arcs)
    return replace(
        move, at=min(places, key=lambda at: (round(math.dist(at, mover.centre)), -at[1]))
    )


class ExampleTable(TablePresenter):
    """Shows example games one after another, once, and rests on the end of the last."""

    def __init__(self) -> None:
        self._games: tuple[Game, ...] = ()
        self.number = self._played = 0  # the game that shows, and its turns that have been seen
        self._contacts = ContactMarks()
        self._bare = Position(Table(), ())
        super().__init__(self._lying)

    @property
    def count(self) -> int:
        return len(self._games)

    def show(self, games: tuple[Game, ...]) -> None:
        self._games = games
        self.begin()

    def begin(self, number: int = 0) -> None:
        """Show the games from that one on."""
        if not self._games:
            return
        self.number, self._played = number, 0
        poses = still_poses(self.position)

        def appearing(age: float) -> list[Pose]:
            return [replace(pose, opacity=min(1.0, age / _FADE)) for pose in poses]

        self.tabletop.animation = Animation(_FADE + _LOOK, appearing, self._play_turn)

    def remark(self, say: Language) -> Remark | None:
        """What the referee said of the turns shown or, before any, what is about to happen."""
        if not self._games:
            return None
        game = self._games[self.number]
        if self._played:
            said = [turn_remark(say, game, index) for index in range(self._played)]
            return replace(said[0], text=say.sentences(each.text for each in said))
        verdict = game.turns[0].verdict
        coin = self.position.coin(verdict.coin or "")
        if verdict.flip:
            return Remark(say("example.stuck_title"), say("example.stuck"), coin)
        return Remark(say(f"kind.{verdict.kind}"), say(f"blank_note.{verdict.kind}"), coin)

    def _lying(self) -> Position:
        return self._games[self.number].states[self._played].position if self._games else self._bare

    def _play_turn(self) -> None:
        turn = self._games[self.number].turns[self._played]
        self.tabletop.animation = playback(self.position, turn, turn.gestures, self._rest)

    def _rest(self) -> None:
        self._played += 1
        if self._played < len(self._games[self.number].turns):
            self.tabletop.animation = Animation.pause(self.position, _READ, self._play_turn)
        elif self.number + 1 < self.count:
            following = partial(self.begin, self.number + 1)
            self.tabletop.animation = Animation.pause(self.position, _READ, following)

    def _marks(self, poses: list[Pose]) -> tuple[list[Mark], list[Mark]]:
        animation = self.tabletop.animation
        if not self._games or (animation and animation.turn):
            return [], []
        over = self._contacts.of(self.position)
        if not self._played:
            return [], over
        game = self._games[self.number]
        pairs = zip(game.states[0].position.coins, self.position.coins, strict=True)
        turned = (now for was, now in pairs if was.face is not now.face)
        over += [marks.halo(coin.centre, coin.radius, MINT) for coin in turned]
        return marks.turn_marks(game.turns[self._played - 1]), over
