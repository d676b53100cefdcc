"""A game for its readers: what each device sees, and what it may do.

In a game that is not shared, the one device `LOCAL` holds every person's seat.
"""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from sandbox.art.coins import look_of
from sandbox.bots.matches import resume_match
from sandbox.files.language import Language
from sandbox.files.saves import Autosave
from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.model.coin import Face
from sandbox.model.options import Rules
from sandbox.model.record import Record
from sandbox.model.scene import Goal
from sandbox.model.table import Surface
from sandbox.presenters.finger import ShotView
from sandbox.presenters.game_table import GameTable, TablePhase
from sandbox.presenters.game_views import (
    Card,
    Command,
    EndingView,
    GameHistory,
    GameView,
    LegalMoves,
    PictureOf,
    RuleView,
    SeatView,
    TossView,
    card_of,
    current_remark,
    doing,
    move_views,
    no_picture,
    offer_view,
    rule_views,
    seat_views,
    turn_views,
    with_pick,
)
from sandbox.presenters.jobs import GameQueues
from sandbox.presenters.look_back import LookBack
from sandbox.presenters.marks import ContactMarks
from sandbox.presenters.remarks import (
    Remark,
    about_seat,
    as_seen_from,
    opening_remark,
    result,
    seat_name,
    turn_remark,
)
from sandbox.presenters.rules_in_force import rules_summary
from sandbox.presenters.seating import LOCAL, Offer, Question, RefusedError, Seating
from sandbox.presenters.table import TableFrame, TableSource, still_frame

_PERSONS_PHASES = (TablePhase.AT_REST, TablePhase.SLIDING, TablePhase.REHEARSING)


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


class GameSource(Protocol):
    """A game as one device has it, whether it runs in that device's thread or in a server's."""

    look_back: LookBack

    @property
    def table(self) -> TableSource: ...
    @property
    def rules(self) -> Rules: ...
    @property
    def real_hand(self) -> bool: ...

    @property
    def commands(self) -> Mapping[Command, Callable[[], object]]:
        """What the names in a view's `can` do, where they need no argument."""

    @property
    def time_left(self) -> float | None:
        """The seconds on the clock that is running, if one is."""

    def tick(self, *, paused: bool = False) -> bool:
        """Catch up with the time, and return whether that has changed anything."""

    def view(self, say: Language) -> GameView | None: ...
    def frame(self, *, landings: bool = True) -> TableFrame: ...
    def press_key(self, key: str) -> bool: ...
    def resign(self, seat: int) -> None: ...
    def close(self) -> None: ...


class GamePresenter:
    """A command that is not allowed raises `RefusedError`. `revision` rises as the game changes.

    `holders` names the device of each seat of a shared game, and has None for a bot or a free seat.
    A game whose rematch has begun is `superseded`, and can only be looked at.
    Call `begin` first, and `tick` after every command and whenever `time_left` has passed.
    """

    def __init__(
        self,
        match: Match,
        queues: GameQueues,
        holders: tuple[str | None, ...] | None = None,
        *,
        goal: Goal | None = None,
        revision: int = 0,
        superseded: bool = False,
        most_turns: int | None = None,
        picture_of: PictureOf = no_picture,
    ) -> None:
        self._queues, self._goal, self.revision = queues, goal, revision
        self._most_turns, self._picture_of = most_turns, picture_of
        self._replaced: list[Record] = []
        if holders is None:
            self._load(Seating.local(match))
        else:
            self._load(Seating(match, holders, superseded=superseded))
        self.look_back = LookBack(lambda: self.table.game, lambda: self.table.hints.clear())

    def _load(self, seating: Seating) -> None:
        self._seating, self._match = seating, seating.match
        self.table = GameTable(seating.match, self._queues, self._goal)
        self._counted = self._progress()
        self._histories: dict[tuple[str, ...], GameHistory] = {}
        self._worded_rules: dict[str, tuple[str, list[RuleView]]] = {}  # by language

    def begin(self, *, toss: bool = False) -> None:
        """Play does not begin while a seat is free."""
        self._match.clock.hold()
        if not self._seating.open_seats:
            (self.table.toss if toss else self.table.carry_on)()

    def _change_match(self, match: Match, holders: tuple[str | None, ...]) -> None:
        self.table.close()
        old = self._seating
        old.drop_offer("lapsed", old.parties)
        self._load(Seating(match, holders, old.present, old.shared, notices=old.notices))
        self.revision += 1
        self.begin(toss=not (match.game.turns or self._seating.ended))

    def close(self) -> None:
        self.table.close()

    # What a front end keeps, and its time.

    def record(self) -> Record:
        return self._match.record()

    def next_match(self, seed: int, autosave: Autosave | None = None) -> Match:
        """The rematch of this game."""
        return self._match.rematch(seed, autosave)

    @property
    def holders(self) -> tuple[str | None, ...]:
        return self._seating.holders

    @property
    def rules(self) -> Rules:
        return self._match.game.state.rules

    @property
    def real_hand(self) -> bool:
        return self._match.conditions.real_hand

    @property
    def time_left(self) -> float | None:
        clock = self._match.clock
        return None if clock.running is None else clock.left(clock.running)

    def set_present(self, devices: frozenset[str], ready: frozenset[str] | None = None) -> None:
        """The clocks start once every player is `ready`. By default, all `devices` are."""
        self._seating.attend(devices, devices if ready is None else ready)

    def take_notices(self) -> list[tuple[str, RefusedError]]:
        """Each device whose request has come to nothing since the last call, and why."""
        notices, self._seating.notices = self._seating.notices, []
        return notices

    def take_replaced(self) -> list[Record]:
        """The finished games that a rematch has replaced since the last call."""
        replaced, self._replaced = self._replaced, []
        return replaced

    def tick(self, *, paused: bool = False) -> bool:
        """A person's time runs only while the table is theirs to use, and is not `paused`."""
        table, clock, seating = self.table, self._match.clock, self._seating
        theirs = table.phase in _PERSONS_PHASES and seating.clocks_may_run and not paused
        (clock.start if theirs else clock.pause)()
        if clock.to_move is not None and clock.left(clock.to_move) == 0:
            table.forfeit(self._match.check_clock)
        if (progress := self._progress()) == self._counted:
            return False
        if seating.offer and seating.offer.question != "seat":
            seating.drop_offer("lapsed", seating.parties)
        self._counted = progress
        self.revision += 1
        self._histories.clear()
        table.hover(None)
        if table.pressed:  # it must not go on to move for the next player
            table.cancel()
        return True

    def _progress(self) -> object:
        """All that a revision stands for."""
        game = self._match.game
        return game.turns, game.forfeits, game.turned_over

    # Commands.

    @property
    def commands(self) -> Mapping[Command, Callable[[], object]]:
        return {
            "hint": self.hint,
            "flip": self.flip,
            "hand_back": self.hand_back,
            "undo": self.undo,
            "redo": self.redo,
            "rehearse": self.rehearse,
        }

    def has_turn(self, device: str) -> bool:
        """Only the device that has the turn may hover over the table."""
        return self._seating.is_to_move(device)

    def require_turn(self, device: str) -> None:
        """Call it before passing a device's press on to `table`."""
        if not self.has_turn(device):
            raise RefusedError("not_your_turn")
        if self._too_long:
            raise RefusedError("too_long", limit=self._most_turns)

    @property
    def _too_long(self) -> bool:
        return self._most_turns is not None and len(self._match.game.turns) >= self._most_turns

    def _require_idle_hand(self, device: str) -> None:
        self.require_turn(device)
        self.table.tabletop.skip()
        if not self.table.may_touch or self.table.pressed:
            raise RefusedError("still_moving")

    def _require(self, command: Command, device: str) -> None:
        if command not in self._allowed(device):
            raise RefusedError("not_allowed")
        self.look_back.close()

    def press_key(self, key: str, device: str = LOCAL) -> bool:
        """An arrow, "enter", "space", "f" or "escape". Return whether it meant something."""
        if self._seating.shared:
            self.require_turn(device)
        return self.table.press_key(key)

    def flip(self, coin_id: str | None = None, device: str = LOCAL) -> None:
        """With no coin, it is the one in hand, or else the next one that is clicked."""
        self._require_idle_hand(device)
        self._require("flip", device)
        if coin_id is None:
            self.table.choose_flip()
        else:
            self.table.hand.flip(self.table.position.coin(coin_id))

    def play_move(self, index: int, device: str = LOCAL) -> None:
        """Have the hand play that one of `legal_moves`."""
        self._require_idle_hand(device)
        if index >= len(moves := self._match.moves):
            raise RefusedError("not_allowed")
        self.table.play_listed(moves[index])

    def hand_back(self, device: str = LOCAL) -> None:
        self.require_turn(device)
        self._require("hand_back", device)
        self.table.hand_back()

    def hint(self, device: str = LOCAL) -> None:
        self._require_idle_hand(device)
        if not self._match.may_hint:
            raise RefusedError("not_allowed")
        self.look_back.close()
        if self.table.hints.shown is None:
            self.table.ask_hint()

    def undo(self) -> None:
        self._require("undo", LOCAL)
        self.table.undo()

    def redo(self) -> None:
        self._require("redo", LOCAL)
        self.table.redo()

    def rehearse(self) -> None:
        """Repeat the last shot beside its ghost. It does not count."""
        self._require("rehearse", LOCAL)
        self.table.rehearse()

    @property
    def may_resurface(self) -> bool:
        """A shared game, a lesson and a puzzle keep their surface."""
        return not (self._seating.shared or self._goal)

    def resurface(self, surface: Surface) -> None:
        if not self.may_resurface:
            raise RefusedError("not_allowed")
        self.table.resurface(surface)

    def resign(self, seat: int, device: str = LOCAL) -> None:
        own = seat in self._seating.seats_of(device) and not self._seating.open_seats
        if not (own and self._match.may_resign(seat)):
            raise RefusedError("not_allowed")
        self.table.forfeit(partial(self._match.resign, seat))

    def sit(self, seat: int, name: str, device: str) -> None:
        if seat not in self._seating.open_seats:
            if seat in self._seating.seats_of(device):
                return  # it was sent twice
            raise RefusedError("seat_taken")
        if self._seating.seats_of(device):
            raise RefusedError("seated")
        seats, holders = list(self._match.seats), list(self.holders)
        seats[seat], holders[seat] = Seat.person(name) if name.strip() else seats[seat], device
        self._change_match(resume_match(self.record(), seats=seats), tuple(holders))

    def leave(self, device: str) -> None:
        """Free the device's seats. The game waits until they are taken."""
        if not (left := self._seating.seats_to_leave(device)):
            raise RefusedError("not_allowed")
        seats, holders = list(self._match.seats), list(self.holders)
        for seat in left:  # a name stays with the moves that were made under it
            seats[seat], holders[seat] = seats[seat] if self._match.game.turns else Seat(), None
        self._change_match(resume_match(self.record(), seats=seats), tuple(holders))

    def ask_seat(self, seat: int, device: str) -> None:
        """Ask for a seat whose holder is away, as a player does who has changed browsers."""
        seating = self._seating
        if not (seating.may_propose(device, "seat") and seat in seating.away_seats):
            raise RefusedError("not_allowed")
        seating.drop_offer("lapsed", seating.parties)
        seating.offer = Offer("seat", device, seat, {device})

    def propose(self, question: Question, device: str = LOCAL) -> None:
        """Ask, or agree if another has asked the same."""
        seating = self._seating
        if question == "take_back" and seating.may_turn_back(device):
            self.table.rearrange(self._match.undo)
            return
        if not (seating.offer and seating.offer.question == question):
            if question == "seat" or not seating.may_propose(device, question):
                raise RefusedError("not_allowed")
            seating.offer = Offer(question, device)
        self.agree(question, device)

    def agree(self, question: Question, device: str) -> None:
        """It happens once all who decide it have agreed."""
        seating, offer = self._seating, self._seating.offer
        if offer is None or offer.question != question:
            raise RefusedError("withdrawn")
        if device not in seating.deciders:
            raise RefusedError("not_allowed")
        offer.agreed.add(device)
        if not offer.agreed >= seating.deciders:
            return
        seating.offer = None
        if offer.seat is not None:
            seating.hand_over(offer.seat, offer.proposer)
            self.revision += 1
        elif question == "rematch":
            following = self.next_match(new_seed())
            self._replaced.append(self.record())
            self._change_match(following, self.holders)
        else:
            self.table.rearrange(partial(self._take_back, seating.turns_kept(offer.proposer)))

    def _take_back(self, kept: int | None) -> None:
        match = self._match
        while kept is not None and len(match.game.turns) > kept and match.can_undo:
            match.undo()

    def decline(self, device: str = LOCAL) -> None:
        """Refuse the offer, or withdraw one's own."""
        seating, offer = self._seating, self._seating.offer
        if offer and device == offer.proposer:
            seating.drop_offer("withdrawn", seating.parties - {device})
        elif offer and device in seating.parties:
            seating.drop_offer("declined", offer.agreed - {device})

    # Views.

    def frame(self, *, landings: bool = True) -> TableFrame:
        """`landings` marks the coins that can move, and where the one in hand may land."""
        self.table.shows_landings = landings and not self._seating.open_seats
        return self.look_back.frame() or self.table.frame()

    def rehearsal(self, say: Language) -> ShotView | None:
        """The figures of a shot that is being repeated, beside those of its ghost."""
        return self.table.finger.shot_view(say) if self.table.finger.ghost else None

    def past(self, index: int) -> TableFrame:
        """The table after that turn of the `history`."""
        if index >= self._turns_shown:
            raise RefusedError("not_allowed")
        return still_frame(self._match.game, index + 1, ContactMarks())

    def history(self, say: Language, device: str = LOCAL) -> GameHistory:
        """It takes long to word, so it is kept until the game changes."""
        players, count = self._players(say, device), self._turns_shown
        history = self._histories.get(reader := (say.code, *players))  # all watchers share one
        if history is None or len(history.turns) != count:
            turns = turn_views(say, self._match.game, 0, count, players, self._picture_of)
            history = self._histories[reader] = GameHistory(turns)
        return history

    def legal_moves(self, say: Language) -> LegalMoves:
        return LegalMoves(self.revision, move_views(say, self._match.game, self._match.moves))

    def view(self, say: Language, device: str = LOCAL) -> GameView:
        table, seating, rules = self.table, self._seating, self.rules
        players, ended = self._players(say, device), seating.ended and not self._in_the_air
        said, (summary, in_full) = self._remark(say, device, players), self._rules_in_words(say)
        resign = None if self._undecided else seating.resigner(device)
        shoves = table.hand.about_to_shove and self.has_turn(device)
        at_an_end = table.ended and not (seating.shared or table.tabletop.animation)
        return GameView(
            revision=self.revision,
            phase="waiting" if seating.open_seats else "over" if ended else "playing",
            seats=self._seats(say, device),
            watchers=len(seating.present - set(seating.holders)) if seating.shared else 0,
            status=self._status(say, players),
            card=card_of(said, self._picture_of) if said else Card("", ""),
            can=list(self._allowed(device)),
            resign=resign,
            offer=offer_view(say, seating, device, players),
            rematch=self._match.is_rematch,
            flips=rules.allows_flips,
            flicking=table.hand.flicking,
            summary=summary,
            rules=in_full,
            turns=self._turns_shown,
            hints=self._match.conditions.hints,
            resign_question=(
                "" if resign is None else about_seat(say, "play.resign_ask", players, resign)
            ),
            warning=say("hand.shove") if shoves else "",
            notice=self._notice(say, device),
            own_card=self._own_card(say, device),
            toss=self._toss(say, players),
            ending=self._ending(say) if at_an_end else None,
        )

    def _rules_in_words(self, say: Language) -> tuple[str, list[RuleView]]:
        """In brief and in full. Only the count towards the idle limit changes during a game."""
        rules, state = self.rules, self.table.shown_state
        if say.code not in self._worded_rules:
            self._worded_rules[say.code] = rules_summary(say, rules), rule_views(say, rules)
        summary, in_full = self._worded_rules[say.code]
        return rules_summary(say, rules, state) if state.idle else summary, in_full

    @property
    def _in_the_air(self) -> bool:
        """How a tossed coin falls is told only once it has."""
        return self.table.phase is TablePhase.TOSSING

    @property
    def _shows_toss(self) -> bool:
        return self.table.phase is TablePhase.TOSS and not self._seating.shared

    @property
    def _undecided(self) -> bool:
        """Whether the players are still to learn who moves next."""
        return bool(self._seating.open_seats) or self._in_the_air or self._shows_toss

    @property
    def _turns_shown(self) -> int:
        game = self._match.game
        return max(0, len(game.turns) - (self._in_the_air and not game.turned_over))

    def _players(self, say: Language, device: str) -> Sequence[str]:
        """A device with several seats calls each by its name."""
        players, own = self._match.game.players, self._seating.seats_of(device)
        if not self._seating.shared:
            return players
        return as_seen_from(say, players, own[0] if len(own) == 1 else None)

    def _allowed(self, device: str) -> Iterator[Command]:
        table, seating = self.table, self._seating
        if self.has_turn(device) and table.takes_a_press and not (table.ended or self._too_long):
            yield "move"
            if table.hand.can_flip:
                yield "flip"
            if table.may_hand_back:
                yield "hand_back"
            busy = table.pressed or table.finger.run or table.hints.search.running
            if self._match.may_hint and not (busy or self._shows_toss):
                yield "hint"
        if not seating.shared:
            if table.can_undo:
                yield "undo"
            if self._match.can_redo:
                yield "redo"
            if table.finger.shot and table.may_touch and self.may_resurface:
                yield "rehearse"
        else:
            yield from self._allowed_when_shared(device)

    def _allowed_when_shared(self, device: str) -> Iterator[Command]:
        seating = self._seating
        if seating.open_seats and not seating.seats_of(device):
            yield "sit"
        if seating.may_propose(device, "seat"):
            yield "ask_seat"
        if seating.seats_to_leave(device):
            yield "leave"
        if not self._in_the_air:
            if seating.may_turn_back(device) or seating.may_propose(device, "take_back"):
                yield "take_back"
            if seating.may_propose(device, "rematch"):
                yield "rematch"
        if seating.offer and device in seating.parties:
            if device not in seating.offer.agreed:
                yield "agree"
            yield "decline"

    def _seats(self, say: Language, device: str) -> list[SeatView]:
        table, seating, game = self.table, self._seating, self._match.game
        active = None if self._undecided else game.winner if seating.ended else game.to_move
        note = say("seat.winner") if seating.ended else doing(say, table)
        players = as_seen_from(say, game.players, None) if seating.shared else game.players
        seats = seat_views(say, players, table.shown_state, active, note)
        return [self._as_held(say, device, number, seat) for number, seat in enumerate(seats)]

    def _as_held(self, say: Language, device: str, number: int, seat: SeatView) -> SeatView:
        """The seat with its clock and its score, and with who holds it."""
        seating, match, note = self._seating, self._match, seat.note
        holder, is_bot = seating.holders[number], match.seats[number].is_bot
        is_open, online = number in seating.open_seats, is_bot or holder in seating.present
        if is_open:
            note = say("server.open")
        elif not (online or seat.out):
            note = say("server.away")
        elif not note and seating.shared and seating.seats_of(device) == [number]:
            note = say("seat.you")
        left = match.clock.left(number)
        return replace(
            seat,
            note=note,
            kind="bot" if is_bot else "open" if is_open else "person",
            mine=holder == device,
            online=online,
            wins=match.score[number],
            clock=None if left is None else round(left, 2),
            ticking=match.clock.running == number,
        )

    def _status(self, say: Language, players: Sequence[str]) -> str:
        if self._seating.open_seats:
            return say("server.waiting", n=len(self._seating.open_seats))
        if self._in_the_air:
            return say("in_force.tossing_title")
        if self._seating.ended:
            return result(say, self.record(), players)
        key = "seat.starts" if self.table.phase is TablePhase.TOSS else "server.to_move"
        return about_seat(say, key, players, self._match.to_move)

    def _remark(self, say: Language, device: str, players: Sequence[str]) -> Remark | None:
        """Advice on a coin in hand is for its mover alone."""
        table, game, picker = self.table, self._match.game, self.table.picker
        choosing = table.person_to_move and (table.in_hand or table.hand.refusal or picker)
        if choosing and not self.has_turn(device):
            said = turn_remark(say, game) if game.turns else None
        elif (said := current_remark(say, table, players)) and picker and self._seating.shared:
            said = with_pick(say, said, game, picker)
        return said or opening_remark(say, self.rules)

    def _own_card(self, say: Language, device: str) -> Card | None:
        """A bot replies before the verdict on one's own move can be read, so that stays in sight
        until one turns to the next move."""
        table, game, seats = self.table, self._match.game, self._seating.seats_of(device)
        if self.has_turn(device) and (table.in_hand or table.hand.refusal or table.hints.shown):
            return None
        shown = range(self._turns_shown)
        own = next((n for n in reversed(shown) if game.turns[n].player in seats), None)
        if own is None or own == shown[-1] or table.ended:
            return None
        said = turn_remark(say, game, own)
        return Card(say("own_move.headline", headline=said.headline), said.text, foul=said.foul)

    def _notice(self, say: Language, device: str) -> str:
        """Why the reader cannot play, or why the clocks stand still."""
        seating = self._seating
        if not seating.shared or seating.open_seats:
            return ""
        if not seating.seats_of(device):
            return say("server.watching")
        waits = self._match.conditions.clock and not (seating.gathered or seating.ended)
        return say("server.clocks_wait") if waits else ""

    def _toss(self, say: Language, players: Sequence[str]) -> TossView | None:
        """With two players, heads is for the first seat."""
        animation, first = self.table.tabletop.animation, self._match.to_move
        if not (self._shows_toss and animation):
            return None
        heads, tails = (seat_name(say, players, seat) for seat in (0, 1))
        sides = say(
            "play.toss_sides" if len(players) == 2 else "play.toss", heads=heads, tails=tails
        )
        coin = max(self.table.position.coins, key=lambda coin: coin.value)
        coin = coin if coin.face is (Face.TAILS if first % 2 else Face.HEADS) else coin.flipped()
        return TossView(look_of(coin), first, animation.age, sides, self._status(say, players))

    def _ending(self, say: Language) -> EndingView:
        return EndingView(result(say, self.record()), ("again", "review"))
