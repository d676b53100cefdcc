"""Showing a match on the table: it passes the finger's slides to the match, and plays its turns."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from sandbox.art import sound
from sandbox.game.goals import Progress, progress
from sandbox.game.match import Match, Phase
from sandbox.model.coin import Coin
from sandbox.model.gesture import Flip, HandBack
from sandbox.model.move import Kind, Move
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.scene import Goal
from sandbox.model.state import GameState
from sandbox.model.table import Surface
from sandbox.presenters.animation import Animation, Tabletop, easing, playback, tossing
from sandbox.presenters.finger import LiveFinger
from sandbox.presenters.hints import Hints
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.live_hand import HandResult, LiveHand
from sandbox.presenters.picker import Picker
from sandbox.presenters.pointer import Pointer

TOSS_SECONDS = 2.0
_BOT_PAUSE = 0.35  # s before a bot's finger comes down, so that the last move can be seen
_REHEARSAL_PAUSE = 1.6  # s to compare a repeated shot with its ghost


class TablePhase(Enum):
    """What the table is doing. The match's own `Phase` says whose turn it is."""

    TOSS = auto()
    AT_REST = auto()
    SLIDING = auto()  # a person's finger or flick, in the live physics
    PLANNING = auto()  # a thread works out a bot's turn, or the hand's way for a person
    SHOWING = auto()  # that turn plays, and the match has yet to take it on
    TOSSING = auto()  # a person's flip is in the air
    SETTLING = auto()  # the coins go to where the match has them
    REHEARSING = auto()  # the last shot again, which does not count


class GamePlay:
    """With a `goal`, play ends as soon as that is met or missed.

    `planner` works out turns, and `need_bots` is called before it is given a bot's.
    """

    def __init__(
        self,
        match: Match,
        view: Tabletop,
        hints: Hints,
        planner: JobQueue,
        need_bots: Callable[[], object],
        goal: Goal | None = None,
    ) -> None:
        self.match, self.game, self.goal = match, match.game, goal
        self.view, self.hints, self._need_bots = view, hints, need_bots
        self.hand = LiveHand(match, self._take_result, ready=self._awaits_hand)
        self.hand.on_touch = partial(setattr, self, "picker", None)
        self.finger = self._finger_for(self.hand.pointer)
        self.picker: Picker | None = None
        self.on_turn: Callable[[], object] = lambda: None
        self._planning = Latest(planner)
        self._phase = TablePhase.AT_REST
        self._before_flip = self.game.state

    def _finger_for(self, pointer: Pointer) -> LiveFinger:
        return LiveFinger(self.view, pointer)

    @property
    def phase(self) -> TablePhase:
        if self._phase is TablePhase.PLANNING and not self._planning.running:
            self._phase = TablePhase.AT_REST  # the work failed, and a notice says why
        sliding = self._phase is TablePhase.AT_REST and self.finger.run
        return TablePhase.SLIDING if sliding else self._phase

    @property
    def shown_state(self) -> GameState:
        """The state to tell the players of. A tossed coin has spent nothing until it lands."""
        return self._before_flip if self._phase is TablePhase.TOSSING else self.game.state

    @property
    def progress(self) -> Progress:
        return progress(self.goal, self.game) if self.goal else Progress.OPEN

    @property
    def ended(self) -> bool:
        stopped = self.match.phase in (Phase.OVER, Phase.ABANDONED)
        return stopped or self.progress is not Progress.OPEN

    @property
    def person_to_move(self) -> bool:
        return self.match.phase is Phase.PERSON and self.progress is Progress.OPEN

    @property
    def may_touch(self) -> bool:
        return self.phase is TablePhase.AT_REST and self.person_to_move

    @property
    def takes_a_press(self) -> bool:
        """Whether a person may begin a move, if need be by cutting an animation short."""
        return self._awaits_hand() or bool(self.view.animation and self.view.animation.skippable)

    def _awaits_hand(self) -> bool:
        return self.phase in (TablePhase.AT_REST, TablePhase.SLIDING) and self.person_to_move

    @property
    def must_flip(self) -> bool:
        flips = (move.flip or move.kind is Kind.FLIP for move in self.game.moves)
        return self.may_touch and not self.game.turned_over and all(flips)

    @property
    def in_hand(self) -> Coin | None:
        """The coin being moved, aimed or chosen, where it lay before."""
        return self.game.position.coin(self.picker.coin) if self.picker else self.hand.in_hand

    def slides_of(self, coin_id: str) -> list[Move]:
        return self.hand.slides_of(coin_id)

    def toss(self) -> None:
        if not self.game.position.coins:  # there is none to toss
            self.carry_on()
            return
        toss = Animation.pause(self.game.position, TOSS_SECONDS, self.carry_on)
        self._animate(TablePhase.TOSS, toss, skippable=True)
        self.view.speaker.play(sound.toss)

    def carry_on(self) -> None:
        """The table is at rest: wait for a person, or set a bot thinking."""
        self._phase, self.finger.ghost = TablePhase.AT_REST, None
        self.view.came_to_rest(game_over=self.game.over)
        if not self.ended and not self.person_to_move:
            self._need_bots()
            self.play_by_hand()

    def play_by_hand(self, move: Move | None = None) -> None:
        """Show the hand playing a person's `move`, or else the turn of the bot to move."""

        def show(turn: Turn) -> None:
            # A coin that the player has already turned over must not be seen to turn again.
            seen = turn.gestures[1:] if self.game.turned_over else turn.gestures
            shown = playback(self.game.position, turn, seen, partial(commit, turn))
            begin = partial(self._animate, TablePhase.SHOWING, shown)
            pause = Animation.pause(self.game.position, 0.0 if move else _BOT_PAUSE, begin)
            self._animate(TablePhase.SHOWING, pause)

        def commit(turn: Turn) -> None:
            self._announce(self.match.commit(turn))
            self.carry_on()

        self._planning.start(self.match.plan(move), show)
        self._phase, self.picker = TablePhase.PLANNING, None

    def _take_result(self, result: HandResult) -> None:
        shown, action = result.shown, result.action
        moved = shown.coins != self.game.position.coins
        if result.turn:
            self._announce(result.turn)
        if result.rehearsed:
            back = partial(self._ease_from, shown)
            self.view.animation = Animation.pause(shown, _REHEARSAL_PAUSE, back)
        elif isinstance(action, Flip):
            self.flip(self.game.position.coin(action.coin))
        elif action and moved:
            back_first = easing(shown, self.game.position, partial(self.play_by_hand, action))
            self._animate(TablePhase.SHOWING, back_first)
        elif action:
            self.play_by_hand(action)
        elif result.turn or moved or self.phase is TablePhase.REHEARSING:
            self._ease_from(shown)

    def flip(self, coin: Coin) -> None:
        shown, self._before_flip = self.game.position, self.game.state
        turn = self.match.play(Flip(coin.id))
        awaits_slide = turn is None and self.game.turned_over is not None
        if (turn and turn.tossed) or (awaits_slide and self.game.state.rules.flip.toss):
            self._show_toss(shown, coin, turn)
            return
        if turn:
            self._announce(turn)
        elif shown != self.game.position:
            self.view.speaker.play(sound.flip)
        if turn and turn.verdict.legal:
            self._animate(TablePhase.SETTLING, playback(shown, turn, turn.gestures, self.carry_on))
        else:
            self._ease_from(shown)

    def _show_toss(self, shown: Position, coin: Coin, turn: Turn | None) -> None:
        """How it fell is announced only once it has."""

        def landed() -> None:
            if turn:
                self._announce(turn)
            self._ease_from(fallen)

        fallen = turn.settled if turn else self.game.position
        self.view.speaker.play(sound.toss)
        self._animate(TablePhase.TOSSING, tossing(shown, fallen, coin.id, landed))

    @property
    def may_hand_back(self) -> bool:
        """Whether the person to move may do so now, if need be by cutting an animation short."""
        return self.match.may_hand_back and self.takes_a_press

    def hand_back(self) -> None:
        if self.may_hand_back:
            self.rearrange(partial(self.match.play, HandBack()))
            self._announce(self.game.turns[-1])

    def resurface(self, surface: Surface) -> None:
        self.finger.resurface(surface)
        self.match.resurface(surface)

    def rehearse(self) -> None:
        self._phase, self.picker = TablePhase.REHEARSING, None
        self.finger.shoot_again()

    def ask_hint(self) -> None:
        if self.may_touch:
            self.hand.clear()
            self.hints.ask(self.game)

    @property
    def can_undo(self) -> bool:
        return self.match.can_undo or self.phase in (TablePhase.SLIDING, TablePhase.REHEARSING)

    def undo(self) -> None:
        """Take back a person's move that is under way or, with none, their last turn."""
        moving = self.phase in (TablePhase.SLIDING, TablePhase.PLANNING, TablePhase.SHOWING)
        under_way = self.phase is TablePhase.REHEARSING or (moving and self.person_to_move)
        if self.can_undo:
            shown = self._interrupt()
            if self.game.turned_over or not under_way:
                self.match.undo()
            self._ease_from(shown)

    def redo(self) -> None:
        if self.match.can_redo:
            self.rearrange(self.match.redo)

    def rearrange(self, change: Callable[[], object]) -> None:
        """Drop what is under way, let `change` alter the match, and show the coins following."""
        shown = self._interrupt()
        change()
        self._ease_from(shown)

    def forfeit(self, give_up: Callable[[], object]) -> None:
        """Let `give_up` put a player out of the match."""
        self.rearrange(give_up)
        self.view.speaker.play(sound.chime, "foul")

    def close(self) -> None:
        self._interrupt()
        self.match.close()

    def _announce(self, turn: Turn) -> None:
        self.picker = None
        self.hints.clear()
        missed = turn.verdict.foul or (
            self.goal and self.ended and self.progress is not Progress.MET
        )
        self.view.speaker.play(sound.chime, "foul" if missed else "win" if self.ended else "legal")
        self.on_turn()

    def _animate(self, phase: TablePhase, animation: Animation, *, skippable: bool = False) -> None:
        animation.skippable = skippable and self.person_to_move
        self._phase, self.view.animation = phase, animation

    def _ease_from(self, shown: Position) -> None:
        phase = self._phase if self._phase is TablePhase.REHEARSING else TablePhase.SETTLING
        self._animate(phase, easing(shown, self.game.position, self.carry_on), skippable=True)

    def _interrupt(self) -> Position:
        """Stop all that is under way, and give the table as it was seen."""
        shown = self.finger.position
        self.finger.drop()
        self.hints.clear()
        self._planning.cancel()
        self.hand.clear()
        self.picker = self.hand.pointer.aim = self.view.animation = None
        return shown
