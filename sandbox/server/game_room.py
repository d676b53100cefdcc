"""A game at a shared table: who may do what, and saving each change before it is announced."""

import asyncio
import logging
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

from sandbox.art.poses import Pose
from sandbox.bots.matches import resume_match
from sandbox.game.match import Match, Phase
from sandbox.game.seat import Seat
from sandbox.model.errors import CoinClustersError
from sandbox.presenters.animation import Tabletop
from sandbox.presenters.game import GamePlay, TablePhase
from sandbox.presenters.game_marks import GameMarks
from sandbox.presenters.hints import Hints
from sandbox.presenters.jobs import Job
from sandbox.presenters.keyboard import take_key
from sandbox.presenters.marks import ContactMarks, Mark
from sandbox.presenters.table import still_frame
from sandbox.server import messages
from sandbox.server.connection import Connection
from sandbox.server.frames import frame_message
from sandbox.server.limits import ServerLimits, ThreadPool, ThreadPools
from sandbox.server.messages import Question, Request, ServerMessage
from sandbox.server.refusals import RefusedError, refused
from sandbox.server.room import Room
from sandbox.server.seating import Offer, Seating
from sandbox.server.store import StoredTable, new_seed
from sandbox.server.views import game_view, history, legal_moves_view

_STAND_IN = "medium"


@dataclass(frozen=True)
class _RoomJobs:
    """A `JobQueue` whose results come back as events of the room."""

    room: Room
    pool: Callable[[], ThreadPool]

    def submit(self, work: Callable[[], Any], done: Callable[[Any], object]) -> Job:
        job = Job(work, done)

        def finished(future: "asyncio.Future[None]") -> None:
            if not future.cancelled():
                self.room.post(job.deliver)

        self.pool().run(job.run).add_done_callback(finished)
        return job


class GameRoom(Room):
    """`stored` is the table as it is on disk. `save` puts it there, and is called in a thread."""

    play: GamePlay

    def __init__(
        self,
        stored: StoredTable,
        save: Callable[[StoredTable], object],
        limits: ServerLimits,
        pools: ThreadPools,
    ) -> None:
        super().__init__(limits)
        self.stored, self._save, self._pools = stored, save, pools
        self.revision = stored.revision
        self._generation = 0  # counts the matches that have been loaded
        self._restore()

    def _restore(self) -> None:
        self._load_match(resume_match(self.stored.record, stand_in=_STAND_IN), self.stored.holders)
        self._last_state, self._unsaved = self._state(), False

    def _load_match(self, match: Match, holders: tuple[str | None, ...]) -> None:
        if self._generation:
            self.play.close()
        self._generation += 1
        self.seating = Seating(match, holders)
        self.view = Tabletop(self.sounds, lambda: match.game.position)
        hints = Hints(_RoomJobs(self, lambda: self._pools.thinking), lambda: None, None)
        self.play = GamePlay(match, self.view, hints, _RoomJobs(self, self._planners), lambda: None)
        self.finger, self._game_marks = self.play.finger, GameMarks(self.play)
        match.clock.pause()
        if not self.seating.open_seats:
            (self.play.carry_on if match.game.turns or self.seating.ended else self.play.toss)()

    def _planners(self) -> ThreadPool:
        return self._pools.thinking if self.play.match.phase is Phase.BOT else self._pools.hands

    def stop(self) -> None:
        self.post(self._close_match)
        super().stop()

    def _close_match(self) -> None:
        """The time that the player to move has used is kept."""
        self.play.close()
        self._unsaved |= bool(self.play.match.conditions.clock) and not self.seating.ended

    def _state(self) -> Hashable:
        game = self.play.game
        last = id(game.turns[-1]) if game.turns else None
        return self._generation, len(game.turns), last, game.forfeits, game.turned_over

    def _after_event(self) -> None:
        """Each person's time runs only while the table is theirs to use."""
        play, clock = self.play, self.play.match.clock
        theirs = play.phase in (TablePhase.AT_REST, TablePhase.SLIDING)
        (clock.start if theirs and not self.seating.open_seats else clock.pause)()
        if clock.to_move is not None and clock.left(clock.to_move) == 0:
            play.forfeit(play.match.check_clock)
        if (state := self._state()) != self._last_state:
            self._last_state, self._unsaved, self.revision = state, True, self.revision + 1
            self.seating.offer = self.view.cursor = None
            if self.finger.pointer.down:  # it must not go on to move for the next player
                self.finger.let_go()

    def _seconds_to_sleep(self) -> float | None:
        clock = self.play.match.clock
        left = None if clock.running is None else clock.left(clock.running)
        waits = (wait for wait in (left, super()._seconds_to_sleep()) if wait is not None)
        return min(waits, default=None)

    async def _store(self) -> None:
        if not self._unsaved:
            return
        table = StoredTable(self.play.match.record(), self.seating.holders, self.revision)
        try:
            await self._pools.disk.run(partial(self._save, table))
        except CoinClustersError as error:
            logging.getLogger("sandbox").warning("%s", error)
            self._restore()
            self._replies = [
                *(
                    (each, refused(each.say, RefusedError("not_saved")))
                    for each in self.connections
                ),
                *(reply for reply in self._replies if isinstance(reply[1], messages.Pong)),
            ]
        else:
            self.stored, self._unsaved = table, False

    def _may_hover(self, connection: Connection) -> bool:
        return self.seating.is_to_move(connection.holder)

    def _handle(self, connection: Connection, request: Request) -> None:
        holder, play = connection.holder, self.play
        if isinstance(request, messages.Act) and request.revision != self.revision:
            raise RefusedError("stale")
        match request:
            case messages.PointerDown():
                self._require_turn(holder)
                self._press(connection, request)
            case messages.PressKey(key=key):
                self._require_turn(holder)
                take_key(play, key)
            case messages.FlipCoin(coin=coin):
                self._require_idle_hand(holder)
                if not play.hand.may_flip:
                    raise RefusedError("not_allowed")
                play.hand.flip(play.game.position.coin(coin))
            case messages.PlayMove(index=index):
                self._play_move(holder, index)
            case messages.HandTurnBack():
                self._require_idle_hand(holder)
                if not play.may_hand_back:
                    raise RefusedError("not_allowed")
                play.hand_back()
            case messages.AskHint():
                self._ask_hint(holder)
            case messages.Sit(seat=seat, name=name):
                self._sit(holder, seat, name)
            case messages.Resign(seat=seat):
                self._resign(holder, seat)
            case messages.Propose(question=question):
                self._propose(holder, question)
            case messages.Decline():
                self._decline(connection)
            case messages.AskMoves():
                self.reply(connection, legal_moves_view(connection.say, play.game, self.revision))
            case messages.AskPast(turn=turn):
                self.reply(connection, self._past(turn))
            case _:
                raise RefusedError("not_here")

    def _require_turn(self, holder: str) -> None:
        if not self.seating.is_to_move(holder):
            raise RefusedError("not_your_turn")
        if len(self.play.game.turns) >= self.limits.turns:
            raise RefusedError("too_long", limit=self.limits.turns)

    def _require_idle_hand(self, holder: str) -> None:
        self._require_turn(holder)
        self.view.skip()
        if not self.play.may_touch or self.finger.pointer.down:
            raise RefusedError("still_moving")

    def _play_move(self, holder: str, index: int) -> None:
        self._require_idle_hand(holder)
        play, turned = self.play, self.play.game.turned_over
        if index >= len(play.game.moves):
            raise RefusedError("not_allowed")
        move = play.game.moves[index]
        if turned and not (move.flip and move.coin == turned):
            play.match.undo()  # it only turns that coin back
        play.hand.clear()
        play.play_by_hand(move)

    def _ask_hint(self, holder: str) -> None:
        self._require_idle_hand(holder)
        if not self.play.match.may_hint:
            raise RefusedError("not_allowed")
        if self._pools.thinking_is_full:
            raise RefusedError("busy")
        if self.play.hints.shown is None:
            self.play.ask_hint()

    def _sit(self, holder: str, seat: int, name: str) -> None:
        match, holders = self.play.match, list(self.seating.holders)
        if seat not in self.seating.open_seats:
            if seat in self.seating.seats_of(holder):
                return  # it was sent twice
            raise RefusedError("seat_taken")
        seats, holders[seat] = list(match.seats), holder
        seats[seat] = Seat.person(name) if name.strip() else seats[seat]
        self._load_match(resume_match(match.record(), seats=seats), tuple(holders))

    def _resign(self, holder: str, seat: int) -> None:
        own = seat in self.seating.seats_of(holder) and not self.seating.open_seats
        if not (own and self.play.match.may_resign(seat)):
            raise RefusedError("not_allowed")
        self.play.forfeit(partial(self.play.match.resign, seat))

    def _propose(self, holder: str, question: Question) -> None:
        seating = self.seating
        if not (seating.offer and seating.offer.question == question and holder in seating.voters):
            if not seating.may_propose(holder, question):
                raise RefusedError("not_allowed")
            seating.offer = Offer(question, holder)
        seating.offer.agreed.add(holder)
        if seating.offer.agreed < seating.voters:
            return
        if question == "rematch":
            self._load_match(self.play.match.rematch(new_seed()), seating.holders)
        else:
            self.play.rearrange(
                partial(self._take_back, seating.turns_kept(seating.offer.proposer))
            )

    def _take_back(self, kept: int | None) -> None:
        match = self.play.match
        while kept is not None and len(match.game.turns) > kept and match.can_undo:
            match.undo()

    def _decline(self, connection: Connection) -> None:
        offer = self.seating.offer
        if offer and connection.holder in self.seating.voters:
            self.seating.offer = None
            for other in self.connections:
                if other.holder in offer.agreed - {connection.holder}:
                    self.reply(other, refused(other.say, RefusedError("declined")))

    def _past(self, index: int) -> messages.Past:
        if index >= self._turns_shown:
            raise RefusedError("not_allowed")
        frame = still_frame(self.play.game, index + 1, ContactMarks())
        return messages.Past(index, frame_message(frame))

    @property
    def _turns_shown(self) -> int:
        """How a tossed coin fell is told only once it has."""
        turns = self.play.game.turns
        in_the_air = self.play.phase is TablePhase.TOSSING and not self.play.game.turned_over
        return len(turns) - (in_the_air and bool(turns))

    def _topics(self) -> dict[str, Hashable]:
        play, hand, offer = self.play, self.play.hand, self.seating.offer
        picker, held, down = play.picker, play.in_hand, self.finger.pointer.down
        progress = self.revision, self._generation, self._turns_shown
        return {
            "stage": self._generation,
            "history": progress,
            "view": (
                (progress, play.phase, held and held.id, hand.selected, hand.refusal),
                (down and down.moved, picker and picker.lifted and picker.move.touches),
                (picker is None, play.hints.shown is None, play.hints.search.running),
                offer and (offer.question, frozenset(offer.agreed)),
                tuple(each.holder for each in self.connections),
            ),
        }

    def _message_on(self, topic: str, connection: Connection) -> ServerMessage:
        if topic == "history":
            return history(connection, self.seating, self._turns_shown)
        return game_view(connection, self.play, self.seating, self.connections, self.revision)

    def _marks(self, poses: list[Pose]) -> tuple[list[Mark], list[Mark]]:
        if self.play.phase is TablePhase.TOSSING:
            return [], []
        marks = self._game_marks
        return marks.under(), marks.over(poses, landings=not self.seating.open_seats)
