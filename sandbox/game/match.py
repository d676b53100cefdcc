"""A game with its seats: whose turn it is, what they may do, and what is kept of it."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from itertools import takewhile
from pathlib import Path

from sandbox.files.saves import Autosave
from sandbox.game.clock import Clock, TimeSource
from sandbox.game.game import Game
from sandbox.game.hand import STEADY, Hand
from sandbox.game.seat import BuiltInBot, Seat, marked_in
from sandbox.model.coin import Face
from sandbox.model.errors import GAME_OVER, IllegalMoveError, InputError, PluginError
from sandbox.model.gesture import Flip, Gesture, Slide
from sandbox.model.move import Decision, Move
from sandbox.model.options import Conditions
from sandbox.model.phrase import Phrase
from sandbox.model.record import Record, Turn
from sandbox.model.scene import Scene
from sandbox.model.state import Outcome, Reason
from sandbox.model.table import Surface
from sandbox.model.tolerances import TOUCH
from sandbox.model.trace import Trace
from sandbox.rules.house import endless_error, is_endless
from sandbox.rules.turns import require_allowed, require_legal

PATIENCE = 20
"""Bots' turns in a row with no legal move before a steady hand takes over, and again before the
game is abandoned."""

_STIRRED = TOUCH / 10  # mm: a touch that moves no coin further than this is not a turn


class Phase(Enum):
    """Whom the match waits for. Only a game among bots alone is abandoned."""

    PERSON = auto()
    BOT = auto()
    OVER = auto()
    ABANDONED = auto()


class Match:
    """Front ends read `game`, and change it only through the match.

    Chosen moves go through the hand, the physics and the referee or, with `exact`, straight to
    their landing places. The flick game is never exact. With `autosave`, the record is written
    whenever the turns change.

    `now` is the time source of the `clock`. Nothing here waits, so a front end calls
    `check_clock` when the running clock is due. `on_over` is called once, when the game first ends.
    """

    def __init__(
        self,
        scene: Scene,
        seats: Sequence[Seat],
        seed: int = 0,
        *,
        first: int | None = None,
        losers: Sequence[int] = (),
        conditions: Conditions | None = None,
        exact: bool = False,
        autosave: Autosave | None = None,
        now: TimeSource = time.monotonic,
    ) -> None:
        scene = replace(scene, rules=replace(scene.rules, players=len(seats)))
        game = Game(scene, seed, first=first, players=[seat.name for seat in seats], losers=losers)
        self._begin(game, seats, exact, autosave)
        self._scene, self.conditions = scene, conditions or Conditions()
        self._set_clock(now)

    def _begin(
        self, game: Game, seats: Sequence[Seat], exact: bool, autosave: Autosave | None
    ) -> None:
        if not game.state.rules.refereed and any(seat.is_bot for seat in seats):
            raise InputError(Phrase("play_error.no_referee"))
        game.state.rules.require_house_rules()
        self.game, self.seats = game, tuple(seats)
        self._exact = exact and not game.state.rules.flicked
        self._autosave, self._unsaved = autosave, False
        self._rng = random.Random(f"{'lab moves' if exact else 'match'} {game.seed}")
        self._draws: list[tuple[int, int]] = []
        self._earlier_wins: tuple[int, ...] = ()
        self._variation = False
        self.on_over: Callable[[Match], object] = lambda _: None

    def _set_clock(self, now: TimeSource, times: Sequence[float] = ()) -> None:
        people = [number for number, seat in enumerate(self.seats) if not seat.is_bot]
        self.clock, self._now = Clock(self.game, self.conditions, people, now, times), now

    @classmethod
    def resume(
        cls,
        record: Record,
        turns: int | None = None,
        *,
        seats: Sequence[Seat],
        autosave: Autosave | None = None,
        now: TimeSource = time.monotonic,
    ) -> "Match":
        """Go on after the record's first `turns` turns (default: all)."""
        record = replace(record, players=tuple(seat.name for seat in seats))
        match = cls.__new__(cls)
        game = Game.from_record(record, turns)
        match._begin(game, seats, False, autosave)
        match._scene = _to_scatter_again(record)
        match.conditions = record.conditions
        match._earlier_wins = record.score
        match._variation = record.variation or (record.over and not game.over)
        match._set_clock(now, record.turn_times[:turns])
        return match

    def rematch(self, seed: int, autosave: Autosave | None = None) -> "Match":
        """The next game of the same players, with the score carried on. The next seat starts.

        A purse is scattered afresh, as are the coins of a game that was resumed.
        """
        following = Match(
            replace(self._scene, table=self.game.position.table),
            self.seats,
            seed,
            first=(self.game.first + 1) % len(self.seats),
            losers=self.game.record().beaten,
            conditions=self.conditions,
            exact=self._exact,
            autosave=autosave,
            now=self._now,
        )
        following._earlier_wins = self.score
        return following

    @property
    def is_variation(self) -> bool:
        """Whether it branches off a finished game, and so counts towards no result."""
        return self._variation

    @property
    def is_rematch(self) -> bool:
        return bool(self._earlier_wins)

    @property
    def score(self) -> tuple[int, ...]:
        """Each seat's wins across the rematches, this game included."""
        earlier = self._earlier_wins or (0,) * len(self.seats)
        return tuple(wins + (seat == self.game.winner) for seat, wins in enumerate(earlier))

    @property
    def result_against_level(self) -> tuple[str, bool] | None:
        """The level, and whether it was beaten, once one person's game against it is decided."""
        level, winner = self._level, self.game.winner
        return (level, not self.seats[winner].is_bot) if level and winner is not None else None

    @property
    def _level(self) -> str | None:
        bots = [seat for seat in self.seats if seat.is_bot]
        return bots[0].level if len(bots) == 1 and len(self.seats) == 2 else None

    @property
    def to_move(self) -> int:
        return self.game.to_move

    @property
    def outcome(self) -> Outcome | None:
        return self.game.outcome

    @property
    def phase(self) -> Phase:
        state = self.game.state
        if self.outcome:
            return Phase.OVER
        if not self.seats[state.to_move].is_bot:
            return Phase.PERSON
        circling = (state.circling or self.is_endless) and all(
            self.seats[seat].is_bot for seat in state.still_in
        )
        return Phase.ABANDONED if circling or self._misses() >= 2 * PATIENCE else Phase.BOT

    def record(self) -> Record:
        return self._completed(self.game.record())

    def _completed(self, record: Record) -> Record:
        return replace(
            marked_in(record, self.seats),
            conditions=self.conditions,
            turn_times=self.clock.turn_times(),
            score=self._earlier_wins,
            variation=self._variation and self._level is not None,
        )

    def play(self, action: Gesture | Move) -> Turn | None:
        """A person's gesture or move. None means that a `mover` flip awaits its slide.

        A toss binds: the coin that it has turned over cannot be turned back, and must slide.
        """
        self._require(Phase.PERSON)
        if isinstance(action, Move):
            return self.commit(self.plan(action)())
        self._require_toss_obeyed(action)
        turn = self._saved(self.game.play(action))
        if turn is None and self.game.tossed:
            self._save()
        return turn

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves that a toss has left open."""
        tossed, moves = self.game.tossed, self.game.moves
        return tuple(each for each in moves if each.flip and each.coin == tossed) or moves

    def _require_toss_obeyed(self, action: Gesture | Move | None) -> None:
        """The referee judges a slide by the hand."""
        tossed = self.game.tossed
        other = isinstance(action, Move) and not (action.flip and action.coin == tossed)
        if tossed and (other or isinstance(action, Flip)):
            raise IllegalMoveError(Phrase("play_error.toss_binds", id=tossed))

    def finish_slide(self, gesture: Slide, trace: Trace) -> Turn | None:
        """Judge what a person's live finger did. None if that was too little to be a turn,
        or came too late."""
        if self.check_clock():
            return None
        self._require(Phase.PERSON)
        verdict = self.game.verdict_on(trace)
        if verdict.legal or (verdict.foul and trace.strays.max() > _STIRRED):
            return self._saved(self.game.conclude(gesture, trace, verdict))
        return None

    def plan(self, move: Move | None = None) -> Callable[[], Turn]:
        """The work of playing a person's `move`, or the turn of the bot to move.

        It may run in any thread, and changes nothing until its turn is handed to `commit`.
        """
        self._require(Phase.BOT if move is None else Phase.PERSON)
        self._require_toss_obeyed(move)
        if move and self.game.state.rules.needs_flick(move):
            raise IllegalMoveError(Phrase("play_error.must_flick", id=move.coin))
        return self._work(self.game.fork(), move)

    def commit(self, turn: Turn) -> Turn:
        """Take on a turn that was planned since the turns last changed."""
        if self.game.over or turn.player != self.to_move:
            raise IllegalMoveError(Phrase("play_error.too_late", seat=turn.player))
        self._saved(self.game.adopt(turn))
        return turn

    def play_out(self, on_turn: Callable[[Game], object] | None = None) -> "Match":
        """Let the bots play until it is a person's turn or the game has ended."""
        while self.phase is Phase.BOT:
            self._saved(self._work(self.game, None)())
            if on_turn is not None:
                on_turn(self.game)
        if self.phase is Phase.ABANDONED and self.is_endless:
            raise endless_error(self.game.state, self._moves_made())
        return self

    def may_resign(self, seat: int) -> bool:
        in_play = self.phase in (Phase.PERSON, Phase.BOT) and seat in self.game.state.still_in
        return in_play and self.game.state.rules.refereed and not self.seats[seat].is_bot

    def resign(self, seat: int) -> None:
        """A person may resign at any time. Of three or more players, the others play on."""
        self.check_clock()
        if not self.may_resign(seat):
            raise IllegalMoveError(
                GAME_OVER if self.outcome else Phrase("play_error.cannot_resign", seat=seat)
            )
        self._forfeit(seat, Reason.RESIGNATION)

    def check_clock(self) -> bool:
        """Put the player to move out if their time is up, and say whether it was."""
        if self.game.over or self.clock.left(self.to_move) != 0:
            return False
        self._forfeit(self.to_move, Reason.TIME)
        return True

    def _forfeit(self, seat: int, reason: Reason) -> None:
        ends_turn = seat == self.to_move or len(self.game.state.still_in) == 2
        under_way = self.clock.turn_under_way if ends_turn else None
        cut_short = under_way and (under_way[0], round(under_way[1], 3))
        self.game.forfeit(seat, reason, cut_short=cut_short)
        if ends_turn:
            self.clock.begin_turn()
        self._changed()

    @property
    def may_hand_back(self) -> bool:
        """Whether a person is to move after another player's foul."""
        return self.game.state.fouled_by is not None and self.phase is Phase.PERSON

    @property
    def may_hint(self) -> bool:
        """Not after a toss, since the searches weigh whole turns."""
        return self.conditions.hints and self.phase is Phase.PERSON and not self.game.tossed

    @property
    def can_undo(self) -> bool:
        if self.game.turned_over:
            return not self.game.tossed
        return self.conditions.undo and not all(map(self._is_reply, self.game.undoable))

    def undo(self) -> None:
        """Turn back a flipped coin, or else take back a person's last turn and the replies."""
        game = self.game
        if game.turned_over and not game.tossed:
            game.play(Flip(game.turned_over))
        elif self.can_undo:
            self._variation |= game.over
            if game.over and self._autosave:
                self._autosave.branch()  # the finished game stays as it is, for review
            while (turn := game.undo()) and self._is_reply(turn):
                pass
            self.clock.begin_turn()
            self._save()

    @property
    def can_redo(self) -> bool:
        return self.game.can_redo

    def redo(self) -> None:
        if self.can_redo:
            while self.game.redo() and self.phase is Phase.BOT:
                pass
            self.clock.begin_turn()
            self._save()

    def resurface(self, surface: Surface | str | Path) -> None:
        """A slider calls this many times a second, so it is saved with the next turn or `close`."""
        self.game.resurface(surface)
        self._unsaved = True

    def close(self) -> None:
        thinking = self.clock.to_move is not None
        self.clock.pause()
        if (self._unsaved or thinking) and self.game.turns:
            self._save()

    def _work(self, game: Game, move: Move | None) -> Callable[[], Turn]:
        seat = self.seats[game.to_move]
        hand = seat.hand_under(game.state.rules) if self._misses() < PATIENCE else STEADY
        return partial(self._play_turn, game, seat, hand, move, *self._draw(len(game.turns)))

    def _play_turn(
        self, game: Game, seat: Seat, hand: Hand, move: Move | None, seed: int, chance: int
    ) -> Turn:
        flicked = game.state.rules.flicked
        if flicked and isinstance(seat.player, BuiltInBot):
            return game.play_by_hand(seat.player.aim(game.state, seed, hand.tremor), hand, chance)
        chosen = require_legal(game.state, move) if move else self._bots_choice(game, seat, seed)
        if self._exact:
            return game.play_exactly(chosen, lands_turned=bool(chance))
        return game.play_by_hand(chosen, hand, chance)

    def _bots_choice(self, game: Game, seat: Seat, seed: int) -> Decision:
        assert seat.player is not None, "a person's turn is planned with its move"
        chosen = seat.player.choose(game.state, seed)
        trusted = self._exact and isinstance(seat.player, BuiltInBot)
        return chosen if trusted else _checked(game, seat, chosen)

    def _draw(self, turn: int) -> tuple[int, int]:
        """The bot's seed, and the hand's seed or the toss. Undoing a turn does not change them."""
        rng = self._rng
        while len(self._draws) <= turn:
            seed = rng.getrandbits(32)
            self._draws.append((seed, rng.random() < 0.5 if self._exact else rng.getrandbits(32)))
        return self._draws[turn]

    @property
    def is_endless(self) -> bool:
        """Whether house rules have kept the game going for so long that bots give it up."""
        return bool(self.game.state.rules.house) and is_endless(self.game.state, self._moves_made())

    def _moves_made(self) -> int:
        return sum(turn.verdict.legal for turn in self.game.turns)

    def _misses(self) -> int:
        """The flick game's own rules end a run of fouls, so those do not count there."""
        flicked = self.game.state.rules.flicked

        def missed(turn: Turn) -> bool:
            ruled = turn.verdict.legal or (flicked and turn.verdict.foul)
            return self.seats[turn.player].is_bot and not ruled

        return len(list(takewhile(missed, reversed(self.game.turns))))

    def _is_reply(self, turn: Turn) -> bool:
        return self.seats[turn.player].is_bot and not all(seat.is_bot for seat in self.seats)

    def _require(self, phase: Phase) -> None:
        if self.check_clock():
            raise IllegalMoveError(
                Phrase("play_error.out_of_time", seat=self.game.forfeits[-1].seat)
            )
        if self.phase is not phase:
            waiting = Phrase(
                "play_error.not_your_turn", seat=self.to_move, name=self.seats[self.to_move].name
            )
            ended = {Phase.OVER: GAME_OVER, Phase.ABANDONED: Phrase("play_error.abandoned")}
            raise IllegalMoveError(ended.get(self.phase, waiting))

    def _saved(self, turn: Turn | None) -> Turn | None:
        if turn:
            self.clock.end_turn()
            if not turn.verdict.legal and not self.seats[self.to_move].is_bot:
                self.game.uphold_toss()
            self._changed()
        return turn

    def _changed(self) -> None:
        try:
            if self.game.over and not self._variation:
                self.on_over(self)
        finally:  # a house rule may fail as it judges the turn
            self._save()

    def _save(self) -> None:
        self._unsaved = False
        if self._autosave:
            try:
                record = self.game.record()
            except PluginError:
                record = self.game.unjudged_record()
            self._autosave.save(self._completed(record))


def _to_scatter_again(record: Record) -> Scene:
    """The record's coins as a purse, with as many heads as were dealt.

    An even share stays the usual deal, which gives an odd coin to either face.
    """
    scene = record.scene
    heads = sum(coin.face is Face.HEADS for coin in scene.coins)
    unplayable = record.over and not (record.turns or record.forfeits)
    usual = unplayable or abs(2 * heads - len(scene.coins)) <= 1
    return replace(scene, scattered=True, scatter_heads=None if usual else heads, challenge=None)


def _checked(game: Game, seat: Seat, chosen: object) -> Decision:
    who = Phrase("plugin_error.bot_in_seat", name=seat.name, seat=game.to_move)
    if not isinstance(chosen, Decision):
        raise IllegalMoveError(Phrase("plugin_error.no_move", who=who, answer=repr(chosen)))
    try:
        return require_allowed(game.state, chosen)
    except (IllegalMoveError, InputError, PluginError) as error:
        raise IllegalMoveError(
            Phrase("plugin_error.illegal_choice", who=who, cause=error.message)
        ) from None
