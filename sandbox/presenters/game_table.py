"""A match on its table: the hand, the keys, the turns being shown, and the marks of all these.

It does not know who is looking. `GamePresenter` decides who may do what.
"""

import math
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import partial

from sandbox.art import sound
from sandbox.art.palette import AMBER, CREAM, MINT
from sandbox.art.poses import Pose
from sandbox.files.language import Language
from sandbox.game.goals import Progress, progress
from sandbox.game.match import Match, Phase
from sandbox.model.coin import Coin, Point
from sandbox.model.gesture import Flick, Flip, HandBack
from sandbox.model.move import Kind, Move
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.scene import Goal
from sandbox.model.state import GameState
from sandbox.model.table import Surface
from sandbox.presenters import marks
from sandbox.presenters.aiming import struck_at
from sandbox.presenters.animation import Animation, easing, lining_up, playback, tossing
from sandbox.presenters.finger import GHOST, LiveFinger
from sandbox.presenters.hints import Hints
from sandbox.presenters.jobs import GameQueues, Latest
from sandbox.presenters.landings import Picker
from sandbox.presenters.live_hand import HandResult, LiveHand
from sandbox.presenters.marks import ContactMarks, Label, Mark
from sandbox.presenters.misses import Miss, miss_in_game
from sandbox.presenters.shot_map import ShotMap
from sandbox.presenters.table import TablePresenter
from sandbox.rules.effect import position_after

TOSS_SECONDS = 2.0
_BOT_PAUSE = 0.35  # s before a bot's finger comes down, so that the last move can be seen
_DOCK_SIGHT = 18.0  # mm: the nearest landing place shows once the coin is this close
_ARROWS = ("left", "right", "up", "down")
_MISS_PAUSE = 1.0  # s to see where a miss has left the coins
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


class GameTable(TablePresenter):
    """With a `goal`, play ends as soon as that is met or missed."""

    finger: LiveFinger

    def __init__(self, match: Match, queues: GameQueues, goal: Goal | None = None) -> None:
        super().__init__(lambda: match.game.position)
        self.match, self.game, self.goal = match, match.game, goal
        self.hints = Hints(queues.thinking, goal)
        flicking = goal is not None and goal.kind == "flick"
        self.hand = LiveHand(match, self._take_result, ready=self._awaits_hand, flicking=flicking)
        self.hand.on_touch = partial(setattr, self, "picker", None)
        self.finger = LiveFinger(self.tabletop, self.hand.pointer)
        self.picker: Picker | None = None
        self.shows_landings = True
        self.practice = goal is not None or match.is_variation
        """Whether the map of shots shows with no hint."""
        self._map = ShotMap(queues.thinking)
        self.on_turn: Callable[[], object] = lambda: None
        self._queues = queues
        self._planning = Latest(queues.hands)
        self._phase = TablePhase.AT_REST
        self._before_flip = self.game.state
        self._contacts = ContactMarks()
        self._judged: tuple[Turn | None, Miss | None] = None, None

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
        return self._awaits_hand() or bool(
            self.tabletop.animation and self.tabletop.animation.skippable
        )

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
        self.sounds.play(sound.toss)

    def carry_on(self) -> None:
        """The table is at rest: wait for a person, or set a bot thinking."""
        self._phase, self.finger.ghost = TablePhase.AT_REST, None
        if not self.ended and not self.person_to_move:
            self.play_by_hand()

    def play_by_hand(self, move: Move | None = None) -> None:
        """Show the hand playing a person's `move`, or else the turn of the bot to move."""

        def show(turn: Turn) -> None:
            # A coin that the player has already turned over must not be seen to turn again.
            seen = turn.gestures[1:] if self.game.turned_over else turn.gestures
            shown = playback(self.game.position, turn, seen, partial(commit, turn))
            begin = partial(self._animate, TablePhase.SHOWING, shown)
            if not move and isinstance(flick := turn.gestures[-1], Flick):
                aiming = lining_up(self.game.position, flick, begin)
                begin = partial(self._animate, TablePhase.SHOWING, aiming)
            pause = Animation.pause(self.game.position, 0.0 if move else _BOT_PAUSE, begin)
            self._animate(TablePhase.SHOWING, pause)

        def commit(turn: Turn) -> None:
            self._announce(self.match.commit(turn))
            self.carry_on()

        self._planning.cancel()
        self._planning = Latest(self._queues.hands if move else self._queues.thinking)
        self._planning.start(self.match.plan(move), show)
        self._phase, self.picker = TablePhase.PLANNING, None

    def _take_result(self, result: HandResult) -> None:
        shown, action = result.shown, result.action
        moved = shown.coins != self.game.position.coins
        if result.turn:
            self._announce(result.turn)
            if result.turn.auto_flipped:
                self.sounds.play(sound.flip)
        if result.rehearsed:
            back = partial(self._ease_from, shown)
            self.tabletop.animation = Animation.pause(shown, _REHEARSAL_PAUSE, back)
        elif isinstance(action, Flip):
            self.flip(self.game.position.coin(action.coin))
        elif action and moved:
            back_first = easing(shown, self.game.position, partial(self.play_by_hand, action))
            self._animate(TablePhase.SHOWING, back_first)
        elif action:
            self.play_by_hand(action)
        elif result.turn and self._miss:
            self._ease_from(shown, _MISS_PAUSE)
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
            self.sounds.play(sound.flip)
        if turn and turn.verdict.legal:
            self._animate(TablePhase.SETTLING, playback(shown, turn, turn.gestures, self.carry_on))
        else:
            self._ease_from(shown)

    def choose_flip(self) -> None:
        """Flip the coin in hand or, with none, the next one that is clicked."""
        if coin := self.in_hand:
            self._flip_chosen(coin)
        else:
            self.hints.clear()
            self.hand.await_flip()

    def _flip_chosen(self, coin: Coin) -> None:
        if self.picker:
            self.picker.put_down()
        self.hand.flip(coin)

    def _show_toss(self, shown: Position, coin: Coin, turn: Turn | None) -> None:
        """How it fell is announced only once it has."""

        def landed() -> None:
            if turn:
                self._announce(turn)
            self._ease_from(fallen)

        fallen = turn.settled if turn else self.game.position
        if (hinted := self.hints.move) and not (hinted.flip and hinted.coin == coin.id):
            self.hints.clear()
        self.sounds.play(sound.toss)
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
        self.match.resurface(surface)
        self.finger.resurface(surface)

    def rehearse(self) -> None:
        self._phase, self.picker = TablePhase.REHEARSING, None
        self.finger.shoot_again()

    def play_listed(self, move: Move) -> None:
        """Have the hand play one of the game's legal moves, or take aim if it must be flicked."""
        turned = self.game.turned_over
        if turned and not (move.flip and move.coin == turned):
            self.match.undo()  # it only turns that coin back
        self.hand.clear()
        if self.hand.must_flick(move) and move.flip and not self.game.turned_over:
            self.flip(self.game.position.coin(move.coin))
        else:
            self._play_chosen(move)

    def _play_chosen(self, move: Move) -> None:
        self.finger.let_go()
        if move.at and self.hand.must_flick(move):
            coin, self.picker = self.game.position.coin(move.coin), None
            self.hand.pointer.aim_by_keys(
                coin, math.atan2(move.at[1] - coin.y, move.at[0] - coin.x)
            )
        else:
            self.play_by_hand(move)

    def ask_hint(self) -> None:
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
        self.sounds.play(sound.chime, "foul")

    def close(self) -> None:
        self._interrupt()
        self.match.close()

    def _announce(self, turn: Turn) -> None:
        self.picker = self.hand.pointer.aim = self.hand.pointer.unclear = None
        self.hints.clear()
        missed = turn.verdict.foul or (
            self.goal and self.ended and self.progress is not Progress.MET
        )
        self.sounds.play(sound.chime, "foul" if missed else "win" if self.ended else "legal")
        self.on_turn()

    def _animate(self, phase: TablePhase, animation: Animation, *, skippable: bool = False) -> None:
        animation.skippable = skippable and self.person_to_move
        self._phase, self.tabletop.animation = phase, animation

    def _ease_from(self, shown: Position, pause: float = 0.0) -> None:
        phase = self._phase if self._phase is TablePhase.REHEARSING else TablePhase.SETTLING
        ease = easing(shown, self.game.position)
        back = Animation(
            pause + ease.duration, lambda age: ease.poses_at(max(0.0, age - pause)), self.carry_on
        )
        self._animate(phase, back, skippable=True)

    def _interrupt(self) -> Position:
        """Stop all that is under way, and give the table as it was seen."""
        shown = self.finger.position
        self.finger.drop()
        self.hints.clear()
        self._planning.cancel()
        self.hand.clear()
        self.picker = self.hand.pointer.aim = self.tabletop.animation = None
        return shown

    def press_key(self, key: str) -> bool:
        """Pick a coin and a place for the hand to play. Return whether the key meant anything."""
        finger = self.finger
        chosen = self.picker or self._clicked
        if key == "escape" and (chosen or finger.aim or finger.run or self.hints.shown):
            self._step_back()
        elif key in (*_ARROWS, "enter", "space", "f") and not self.ended:
            self.tabletop.skip()
            if self.may_touch and not finger.aim:
                self._pick(key)
            elif finger.aim and not self.pressed and key in _ARROWS:
                finger.aim.nudge(key)
            elif finger.aim and not self.pressed and key != "f":
                finger.pointer.shoot_aimed()
        else:
            return False
        return True

    @property
    def _clicked(self) -> bool:
        hand = self.hand
        return bool(hand.refusal or hand.flipping or (hand.selected and not self.game.turned_over))

    def _step_back(self) -> None:
        self.finger.let_go()
        if self.finger.run:
            self.finger.drop()
        elif self._clicked:
            self.hand.clear()
        elif self.picker and self.picker.lifted:
            self.picker.put_down()
        elif self.picker:
            self.picker = None
        else:
            self.hints.shown = None

    def _pick(self, key: str) -> None:
        picker, game = self.picker, self.game
        if picker:
            self.hand.clear()  # of a flip that was refused
        hinted = self.hints.move
        if key == "f":
            self._flip_pointed()
        elif picker is None:
            first = self.hand.selected or (hinted.coin if hinted else None)
            self.hand.clear()
            self.picker = Picker(game.position, self.match.moves, first)
        elif key in _ARROWS:
            picker.arrow(key)
        elif picker.lifted:
            self._play_chosen(picker.move)
        elif game.turned_over and game.turned_over != picker.coin:
            self.flip(game.position.coin(game.turned_over))
        elif slides := self.slides_of(picker.coin):
            picker.lift(slides, hinted)
        else:
            self._flip_pointed()  # the picker offers only coins with a move, so it is a flip

    def _flip_pointed(self) -> None:
        place, position = self.tabletop.pointed_at, self.game.position
        coin = position.coin_at(place) if place else None
        if self.in_hand and (self.picker or coin is None):
            coin = self.in_hand
        if coin and self.game.state.rules.allows_flips:
            self._flip_chosen(coin)

    def _marks(self, poses: list[Pose]) -> tuple[list[Mark], list[Mark]]:
        if self.phase is TablePhase.TOSSING:  # they would tell how the coin will fall
            return [], []
        return self._marks_under(), self._marks_over(poses)

    def _marks_under(self) -> list[Mark]:
        hint, coin, picker, turns = self.hints.shown, self.in_hand, self.picker, self.game.turns
        under: list[Mark] = []
        run, aim = self.finger.run, self.finger.aim
        if miss := self._shown_miss:
            under += miss.marks()
        if aim:
            under += marks.sight_line(aim)
        elif run and run.flick and not run.rehearsal:
            under.append(marks.trail(run.trail))
        if hint and hint.path:
            under.append(marks.route(hint.path, AMBER, to_arrow=True))
        if coin and self.finger.run and not self._is_clicking():
            under.append(marks.outline(coin.centre, coin.radius, CREAM, 0.6))
        elif coin and (at := picker.move.at if picker and picker.lifted else self._pointed()):
            under += [marks.ghost(Pose.of(coin.moved_to(at))), marks.outline(at, coin.radius, MINT)]
        elif (
            turns
            and turns[-1].verdict.legal
            and not (coin or hint or self.tabletop.animation or self.finger.run)
        ):
            under += marks.turn_marks(turns[-1]) + marks.turned_marks(turns[-1])
        return under

    @property
    def _miss(self) -> Miss | None:
        """That of the last turn. A hand-back leaves the table as it was, and so keeps it."""
        turns = self.game.turns
        index = next((i for i in reversed(range(len(turns))) if not turns[i].handed_back), None)
        if index is None:
            return None
        if self._judged[0] is not turns[index]:
            self._judged = turns[index], miss_in_game(self.game.states[index], turns[index])
        return self._judged[1]

    @property
    def _shown_miss(self) -> Miss | None:
        """It stays while the same coin is aimed again."""
        miss, coin, animation = self._miss, self.in_hand, self.tabletop.animation
        busy = self.finger.run or self.hints.shown or (animation and animation.turn)
        return None if not miss or busy or (coin and coin.id != miss.stopped.id) else miss

    def labels(self, say: Language) -> list[Label]:
        miss = self._shown_miss
        return self.finger.labels(say, miss) or ([] if miss else self._how_to_flick(say))

    def _how_to_flick(self, say: Language) -> list[Label]:
        """Above the coins, until the player to move has flicked one."""
        game = self.game
        if not (self.hand.flicking and self.may_touch) or self.pressed or self.in_hand:
            return []
        if any(t.player == game.to_move and isinstance(t.gestures[-1], Flick) for t in game.turns):
            return []
        lying = [coin for coin in game.position.coins if coin.on_table]
        middle = (min(coin.x for coin in lying) + max(coin.x for coin in lying)) / 2
        top = max(coin.y + coin.radius for coin in lying)
        return [Label((middle, top), 0, say("swipe.how"), AMBER)]

    def _last_flick(self, coin: Coin) -> Flick | None:
        """The mover's last flick of that coin from where it lies."""
        game = self.game
        for state, turn in reversed(list(zip(game.states, game.turns, strict=False))):
            flick = turn.gestures[-1]
            if turn.player == game.to_move and isinstance(flick, Flick) and flick.coin == coin.id:
                return flick if state.position.coin(coin.id).centre == coin.centre else None
        return None

    def _is_clicking(self) -> bool:
        down = self.hand.pointer.down
        return down is not None and not down.moved

    def _pointed(self) -> Point | None:
        """Where a click would land the selected coin."""
        place = self.tabletop.pointed_at
        waiting = self.may_touch or self._is_clicking()
        move = self.hand.move_at(place) if place and waiting else None
        return move.at if move else None

    def _marks_over(self, poses: list[Pose]) -> list[Mark]:
        if self.phase is TablePhase.REHEARSING:
            return []  # a rehearsal shows an earlier table
        position, held, turns = self.game.position, self.in_hand, self.game.turns
        lying = {pose.coin.id: _as_shown(pose) for pose in poses}
        ringed = {*self._ringed(), *([held.id] if held else [])}
        last = turns[-1].verdict if turns and not ringed else None
        blamed = (last.coin, *last.blamed) if last and last.foul else ()
        if refusal := self.hand.refusal:
            blamed = ((refusal.other or refusal.coin).id,)
        movable = self.hand.movable if self.shows_landings and self.may_touch and not ringed else ()
        over: list[Mark] = []
        for coin in lying.values():
            if coin.id in ringed:
                over.append(marks.halo(coin.centre, coin.radius))
            elif coin.id in blamed:
                over.append(marks.blame(coin))
            elif coin.id in movable:
                over.append(marks.movable(coin))
        if held and held.id in lying and (self.shows_landings or self.picker):
            over += self._landing_marks(lying[held.id])
        at = self.hand.meant.at if self.hand.meant else None
        if at and held and held.id in lying and math.dist(at, lying[held.id].centre) > 1:
            over.append(marks.outline(at, held.radius, MINT))
        over += [marks.blame(lying[coin_id]) for coin_id in self.hand.about_to_shove]
        over += self._contacts.of(position, lying)
        over += self._shot_marks()
        if (aim := self.finger.aim) and (flick := self._last_flick(aim.coin)):
            over.append(marks.pull_mark(aim, flick, GHOST))
        if (hint := self.hints.shown) and hint.path and (move := self.hints.move):
            over += marks.destination(hint.path, position.coin(move.coin).radius)
        return over

    @property
    def shows_map(self) -> bool:
        """Whether a person who aims is shown the flicks that would come off."""
        flicks = self.game.state.rules.flicked or (self.goal and self.goal.kind == "flick")
        return bool(flicks and (self.practice or self.hints.shown))

    def _shot_marks(self) -> list[Mark]:
        """A bot's pull as it lines up, or a person's map and the pull for the hinted shot."""
        game, aim, animation = self.game, self.finger.aim, self.tabletop.animation
        if animation and (bots := animation.aim):
            return marks.aim_marks(bots)
        shot = self.hints.shown.shot if self.hints.shown else None
        mapped = game.state if self.shows_map else None
        shown = self._map.marks(mapped, aim, flipped=bool(game.turned_over))
        if shot and aim and aim.coin.id == shot.coin:
            shown.append(marks.pull_mark(aim, shot, AMBER))
        if shot and shot.offset:
            place = struck_at(game.position.coin(shot.coin), shot)
            shown.append(marks.TouchMark(place))
        return shown

    def _ringed(self) -> Iterable[str]:
        game, hint = self.game, self.hints.move
        if self.hand.flipping:
            return self.hand.flippable
        if hint is None and self.goal and self.goal.coin and not game.turns:
            return [self.goal.coin]
        if hint is None:
            return [move.coin for move in game.moves] if self.must_flip else []
        if hint.kind is Kind.FLIP:
            after = position_after(game.state, hint)
            return [coin.id for coin in game.position.coins if coin != after.coin(coin.id)]
        return [hint.coin]

    def _landing_marks(self, coin: Coin) -> list[Mark]:
        arcs = [arc for move in self.slides_of(coin.id) for arc in move.arcs]
        landings: list[Mark] = [marks.landing(coin, arc) for arc in arcs]
        places = [arc.nearest(coin.centre) for arc in arcs]
        nearest = min(places, key=partial(math.dist, coin.centre), default=None)
        real = self.finger.run and not self.hand.assisted
        if real and nearest and 1 < math.dist(nearest, coin.centre) < _DOCK_SIGHT:
            landings.append(marks.outline(nearest, coin.radius, MINT, 0.9))
        return landings


def _as_shown(pose: Pose) -> Coin:
    """Most coins lie still, and making a coin checks all its fields."""
    place = pose.x, pose.y
    return pose.coin if place == pose.coin.centre else pose.coin.moved_to(place)
