"""A game as one reader is to see it: the views, and the wording of their parts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from msgspec import Struct, structs

from sandbox.art.coins import CoinLook, look_of
from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.game.match import Phase
from sandbox.model.coin import Coin, Point
from sandbox.model.move import Kind, Move
from sandbox.model.options import Rules
from sandbox.model.record import LEVELS
from sandbox.model.state import GameState, Reason
from sandbox.presenters.game_table import GameTable, TablePhase
from sandbox.presenters.landings import Picker
from sandbox.presenters.live_hand import Refusal, why_none_moves, why_stuck
from sandbox.presenters.remarks import (
    Remark,
    about_seat,
    advice,
    move_list,
    moves_played,
    seat_name,
    told_apart,
    turn_remark,
)
from sandbox.presenters.rules_in_force import rules_in_force
from sandbox.presenters.seating import Question, Seating
from sandbox.presenters.views import Tagged

PictureOf = Callable[[Coin], str | None]
"""Gives the URL of a coin's picture, for a front end that needs one."""

Command = Literal[
    "move",
    "flip",
    "hand_back",
    "hint",
    "sit",
    "ask_seat",
    "leave",
    "take_back",
    "rematch",
    "agree",
    "decline",
    "undo",
    "redo",
    "rehearse",
]


class Card(Struct, frozen=True):
    """The referee's card. `coin`, `picture` and `look` are of the coin that it is about."""

    headline: str
    text: str
    coin: str | None = None
    picture: str | None = None
    foul: bool = False
    look: CoinLook | None = None


class SeatView(Struct, frozen=True):
    name: str
    note: str
    kind: Literal["person", "open", "bot"]
    mine: bool
    online: bool
    active: bool
    out: bool
    wins: int
    flips: int | None  # tokens left; None is unlimited
    fouls: int  # in a row, where a foul passes the turn
    clock: float | None
    ticking: bool


class OfferView(Struct, frozen=True):
    """`unanswerable` is the seat that the reader asks for, if nobody is there who could give it."""

    question: Question
    text: str
    agreed: bool
    unanswerable: int | None = None


class RuleView(Struct, frozen=True):
    title: str
    text: str
    house: bool = False


class TossView(Struct, frozen=True):
    """The opening toss, `age` seconds after the coin went up."""

    look: CoinLook
    first: int
    age: float
    in_the_air: str
    landed: str


class EndingView(Struct, frozen=True):
    """Each of `choices` says what may come next, and has the phrase `ending.CHOICE`."""

    title: str
    choices: tuple[str, ...]


class CourseView(Struct, frozen=True):
    """A lesson or a puzzle. `place` is its place in its course, as in "2 / 8"."""

    lesson: bool
    title: str
    place: str
    text: str
    task: str


class GameView(Tagged, frozen=True):
    """`can` holds the commands that are allowed now, and `turns` counts those in the move list.

    `toss` and `ending` are only for a game that is not shared. A card with no headline is blank.
    """

    revision: int
    phase: Literal["waiting", "playing", "over"]
    seats: list[SeatView]
    watchers: int
    status: str
    card: Card
    can: list[Command]
    resign: int | None  # the seat that the reader may give up
    offer: OfferView | None
    rematch: bool  # whether the seats' wins are worth showing
    flips: bool  # whether their flip tokens are
    summary: str  # of the rules
    rules: list[RuleView]
    turns: int
    hints: bool  # whether the game allows any
    flicking: bool = False  # joins and leaves are flicked
    resign_question: str = ""
    warning: str = ""
    notice: str = ""
    own_card: Card | None = None  # the verdict on the reader's last turn, once another has followed
    toss: TossView | None = None
    ending: EndingView | None = None
    course: CourseView | None = None


class TurnView(Struct, frozen=True):
    """`target` is the coin that makes a slide legal, and `turned` those that a rule then turned."""

    number: int | None
    seat: int
    card: Card
    spoken: str
    target: CoinLook | None = None
    flip: bool = False
    turned: tuple[CoinLook, ...] = ()


class GameHistory(Tagged, frozen=True, tag="history"):
    turns: list[TurnView]


class MoveView(Struct, frozen=True):
    label: str
    coin: str
    kind: Kind
    touches: tuple[str, ...]
    at: Point | None
    flip: bool


class LegalMoves(Tagged, frozen=True):
    revision: int
    moves: list[MoveView]


def without_running_clock(view: GameView) -> GameView:
    """A front end runs a clock down itself, so time that passes is no news."""
    seats = [structs.replace(seat, clock=None) if seat.ticking else seat for seat in view.seats]
    return structs.replace(view, seats=seats)


def no_picture(coin: Coin) -> None:
    """The `PictureOf` of a front end that draws coins itself."""


def card_of(said: Remark, picture_of: PictureOf = no_picture) -> Card:
    if coin := said.coin:
        return Card(said.headline, said.text, coin.id, picture_of(coin), said.foul, look_of(coin))
    return Card(said.headline, said.text, foul=said.foul)


def rule_views(say: Language, rules: Rules) -> list[RuleView]:
    listed = rules_in_force(say, rules)
    return [RuleView(each.title, each.text, each.topic == "house") for each in listed]


def seat_views(
    say: Language, players: Sequence[str], state: GameState, active: int | None, note: str
) -> list[SeatView]:
    """The seats as far as a position tells of them. `note` is for the `active` one."""
    seats = []
    for seat, player in enumerate(players):
        level, out = say(f"level.{player}") if player in LEVELS else "", seat in state.out
        seats.append(
            SeatView(
                name=seat_name(say, players, seat),
                note=say("seat.out") if out else note if seat == active else level,
                kind="bot" if level else "person",
                mine=False,
                online=True,
                active=seat == active,
                out=out,
                wins=0,
                flips=state.tokens(seat),
                fouls=state.fouls[seat],
                clock=None,
                ticking=False,
            )
        )
    return seats


def offer_view(
    say: Language, seating: Seating, device: str, players: Sequence[str]
) -> OfferView | None:
    offer, game = seating.offer, seating.match.game
    if offer is None or device not in seating.parties:
        return None
    agreed, moves, nobody = device in offer.agreed, 0, not seating.deciders
    seat = seating.seats_of(offer.proposer)[0] if offer.seat is None else offer.seat
    if offer.question == "take_back":
        moves = moves_played(game.state.rules, game.turns[seating.turns_kept(offer.proposer) :])
    stage = "unanswerable" if nobody else "asked" if agreed else "offer"
    key = f"server.{offer.question}_{stage}{'_many' * (moves > 1)}"
    text = say(key, name=seat_name(say, players, seat), n=moves)
    return OfferView(offer.question, text, agreed, offer.seat if nobody else None)


def turn_views(
    say: Language,
    game: Game,
    start: int = 0,
    stop: int | None = None,
    players: Sequence[str] = (),
    picture_of: PictureOf = no_picture,
) -> list[TurnView]:
    """A line for each of `game.turns[start:stop]`. `players` replaces the game's own names."""
    listed = []
    for each in move_list(say, game, start, stop):
        name, said = seat_name(say, players or game.players, each.player), each.remark
        spoken = say("server.spoken", name=name, headline=said.headline, text=said.text)
        card, target = card_of(said, picture_of), look_of(each.target) if each.target else None
        turned = tuple(map(look_of, game.turns[each.index].auto_flipped))
        listed.append(TurnView(each.number, each.player, card, spoken, target, each.flip, turned))
    return listed


def move_views(say: Language, game: Game, moves: Sequence[Move]) -> list[MoveView]:
    return [
        MoveView(_move_label(say, game, m), m.coin, m.kind, m.touches, m.at, m.flip) for m in moves
    ]


def with_pick(say: Language, said: Remark, game: Game, picker: Picker) -> Remark:
    """Put what the keys have picked into words, for a player who cannot see it."""
    lifted = picker.lifted
    picked = _move_label(say, game, picker.move) if lifted else _coin_label(say, game, picker.coin)
    return replace(said, text=say("server.picked", picked=picked, text=said.text))


def _coin_label(say: Language, game: Game, coin_id: str) -> str:
    coins, coin = game.position.coins, game.position.coin(coin_id)
    label = say("picked.coin", coin=say.coin(coin), face=say(f"coin.{coin.face}"))
    alike = [each for each in coins if each.on_table and look_of(each) == look_of(coin)]
    return told_apart(say, label, coin, alike)


def _move_label(say: Language, game: Game, move: Move) -> str:
    kind, coin = say(f"kind.{move.kind}"), _coin_label(say, game, move.coin)
    if move.kind is Kind.FLIP:
        return say("server.flip", kind=kind, coin=coin)
    if move.flip:
        kind = say("headline.flip_and", flip=say("kind.flip"), kind=kind.lower())
    others = say("games.comma").join(_coin_label(say, game, each) for each in move.touches)
    return say("server.slide", kind=kind, coin=coin, others=others)


def current_remark(say: Language, table: GameTable, players: Sequence[str] = ()) -> Remark | None:
    """What the referee's card says now. None before anything has happened.

    `players` replaces the game's own names.
    """
    game, held = table.game, table.in_hand
    if table.phase is TablePhase.TOSSING:
        return Remark(say("in_force.tossing_title"), say("in_force.toss"))
    if held and table.picker and table.picker.lifted:
        return Remark(say("play.place_title"), say("play.place"), held)
    if said := _hand_remark(say, table):
        return said
    if game.tossed and game.turns and game.turns[-1].verdict.foul and not table.pressed:
        return turn_remark(say, game)  # the coin stays in hand, but the foul must be read
    if held:
        return _advice(say, table, held)
    if hint := table.hints.remark(say, game):
        return hint
    if table.match.phase is Phase.ABANDONED:
        return Remark(
            say("play.over_title"),
            say("in_force.house_endless" if table.match.is_endless else "play.abandoned"),
        )
    if game.outcome and game.outcome.reason is Reason.HOUSE_RULE:
        return Remark(say("play.over_title"), say("in_force.house_ended"))
    if game.forfeits and (last := game.forfeits[-1]).after == len(game.turns):
        gone = about_seat(say, f"play.{last.reason}", players or game.players, last.seat)
        return Remark(say("play.over_title" if table.ended else "seat.out"), gone)
    fouled = game.turns and game.turns[-1].verdict.foul
    if game.turns and not fouled and (said := _ending_remark(say, table)):
        return said
    if table.ended and not fouled:
        over = f"help.end_{game.state.rules.win}"
        return Remark(say("play.over_title"), say(over if game.turns else "play.empty"))
    if table.must_flip and not fouled:
        return Remark(say("play.must_flip_title"), say("play.must_flip"))
    if game.turns and game.turns[-1].handed_back:
        return _handed_back(say, game)
    return turn_remark(say, game) if game.turns else None


def _advice(say: Language, table: GameTable, coin: Coin) -> Remark:
    """What the coin in hand may do. One who clicks a coin that needs a flick is told how."""
    hand, aim, run = table.hand, table.finger.aim, table.finger.run
    if aim and not table.pressed and (flick := aim.flick):
        speed = say("unit.speed", n=say.number(flick.speed))
        keys = say("swipe.keys", speed=speed, degrees=round(math.degrees(flick.angle)) % 360)
        return Remark(say("swipe.keys_title"), keys, coin)
    slides, flicking = table.slides_of(coin.id), bool(hand.flicking or aim or (run and run.flick))
    if coin.id == hand.selected and not table.pressed and any(map(hand.must_flick, slides)):
        return Remark(say("refusal.must_flick_title"), say("refusal.must_flick"), coin)
    if aim and aim.flick and table.shows_map and any(m.kind is not Kind.ROLL for m in slides):
        shot = table.hints.shown.shot if table.hints.shown else None
        words = say("swipe.hinted_map" if shot and shot.coin == coin.id else "swipe.map")
        return Remark(say("swipe.keys_title"), words, coin)
    return advice(say, table.game.state, coin, slides, flicking=flicking)


def doing(say: Language, table: GameTable) -> str:
    """What the player to move is doing."""
    if table.person_to_move and table.match.may_hand_back:
        return say("seat.may_hand_back")
    word = (
        "to_move" if table.person_to_move else "moving" if table.tabletop.animation else "thinking"
    )
    return say(f"seat.{word}")


def _handed_back(say: Language, game: Game) -> Remark:
    """It repeats the foul, since a bot hands the turn back before that can be read."""
    foul = max(index for index, turn in enumerate(game.turns) if turn.verdict.foul)
    return replace(turn_remark(say, game, foul), headline=say("headline.hand_back"))


def _hand_remark(say: Language, table: GameTable) -> Remark | None:
    """None where the hand has nothing to say, or a coin is being dragged."""
    hand, game, held = table.hand, table.game, table.in_hand
    if refusal := hand.refusal:
        return _refused(say, refusal)
    if hand.flipping:
        return Remark(say("hand.flipping_title"), say("hand.flipping"))
    if held and (stuck := why_stuck(game, held.id)) and not table.picker:
        return _refused(say, stuck)
    down = hand.pointer.down
    waiting = not (table.picker or (down and down.moved) or game.turned_over)
    if held and held.id == hand.selected and waiting and not (hand.flicking or table.finger.aim):
        return Remark(say("hand.selected_title"), say("hand.selected"), held)
    return None


def _ending_remark(say: Language, table: GameTable) -> Remark | None:
    """Why no coin can move, or why the one that is pointed at cannot. None if some coin can."""
    game, place = table.game, table.tabletop.pointed_at
    reasons = why_none_moves(game, say) if game.over else ""
    if not reasons:
        return None
    coin = game.position.coin_at(place) if place else None
    if coin and (stuck := why_stuck(game, coin.id)):
        return _refused(say, stuck)
    return Remark(say("hand.none_moves_title"), say("hand.none_moves", reasons=reasons))


def _refused(say: Language, refusal: Refusal) -> Remark:
    return Remark(*refusal.words(say), refusal.coin)
