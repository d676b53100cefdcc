"""A game in words and figures, as one device is to see it."""

from collections.abc import Iterator, Sequence
from typing import Any

from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.move import Kind, Move
from sandbox.presenters.card import doing, remark
from sandbox.presenters.game import GamePlay, TablePhase
from sandbox.presenters.remarks import (
    Remark,
    about_seat,
    as_seen_from,
    move_list,
    opening_remark,
    result,
    seat_name,
    turn_remark,
)
from sandbox.presenters.rules_in_force import rules_in_force, rules_summary
from sandbox.server.connection import Connection
from sandbox.server.media import coin_url
from sandbox.server.messages import (
    Card,
    GameHistory,
    GameView,
    LegalMoves,
    MoveView,
    OfferView,
    RuleView,
    SeatView,
    TurnView,
)
from sandbox.server.seating import Seating


def game_view(
    reader: Connection,
    play: GamePlay,
    seating: Seating,
    present: Sequence[Connection],
    revision: int,
) -> GameView:
    say, state, players = reader.say, play.game.state, _players(reader, seating)
    ended = seating.ended and play.phase is not TablePhase.TOSSING
    online = {each.holder for each in present}
    return GameView(
        revision=revision,
        phase="waiting" if seating.open_seats else "over" if ended else "playing",
        seats=[_seat(reader, play, seating, seat, online) for seat in range(len(players))],
        watchers=len(online - set(seating.holders)),
        status=_status(say, play, seating, players),
        card=_card(_said(say, play, players, to_move=seating.is_to_move(reader.holder))),
        can=list(_allowed(reader.holder, play, seating)),
        resign=seating.resigner(reader.holder),
        offer=_offer(reader, seating, players),
        rematch=play.match.is_rematch,
        flips=state.rules.allows_flips,
        summary=rules_summary(say, state.rules, play.shown_state),
        rules=[RuleView(each.title, each.text) for each in rules_in_force(say, state.rules)],
    )


def history(reader: Connection, seating: Seating, turns: int) -> GameHistory:
    say, players, listed = reader.say, _players(reader, seating), []
    for each in move_list(say, seating.match.game, stop=turns):
        name, said = seat_name(say, players, each.player), each.remark
        spoken = say("server.spoken", name=name, headline=said.headline, text=said.text)
        listed.append(TurnView(each.number, each.player, _card(said), spoken))
    return GameHistory(listed)


def legal_moves_view(say: Language, game: Game, revision: int) -> LegalMoves:
    return LegalMoves(
        revision,
        [
            MoveView(_label(say, game, m), m.coin, m.kind, m.touches, m.at, m.flip)
            for m in game.moves
        ],
    )


def _players(reader: Connection, seating: Seating) -> list[str]:
    """A device with several seats calls each by its name."""
    own = seating.seats_of(reader.holder)
    return as_seen_from(reader.say, seating.match.game.players, own[0] if len(own) == 1 else None)


def _seat(
    reader: Connection, play: GamePlay, seating: Seating, seat: int, online: set[str]
) -> SeatView:
    say, match, game, holder = reader.say, play.match, play.game, seating.holders[seat]
    is_bot, is_open, out = (
        match.seats[seat].is_bot,
        seat in seating.open_seats,
        seat in game.state.out,
    )
    hidden = bool(seating.open_seats) or play.phase is TablePhase.TOSSING
    active = not hidden and seat == (game.winner if seating.ended else game.to_move)
    if is_open or out:
        note = say("server.open" if is_open else "seat.out")
    elif holder and holder not in online:
        note = say("server.away")
    elif active:
        note = say("seat.winner") if seating.ended else doing(say, play)
    elif seating.seats_of(reader.holder) == [seat]:
        note = say("seat.you")
    else:
        note = say(f"level.{level}") if (level := match.seats[seat].level) else ""
    left = match.clock.left(seat)
    return SeatView(
        name=seat_name(say, as_seen_from(say, game.players, None), seat),
        note=note,
        kind="bot" if is_bot else "open" if is_open else "person",
        mine=holder == reader.holder,
        online=is_bot or holder in online,
        active=active,
        out=out,
        wins=match.score[seat],
        flips=play.shown_state.tokens(seat),
        fouls=game.state.fouls[seat],
        clock=None if left is None else round(left, 2),
        ticking=match.clock.running == seat,
    )


def _status(say: Language, play: GamePlay, seating: Seating, players: Sequence[str]) -> str:
    if seating.open_seats:
        return say("server.waiting", n=len(seating.open_seats))
    if play.phase is TablePhase.TOSSING:
        return say("in_force.tossing_title")
    if seating.ended:
        return result(say, play.match.record(), players)
    key = "seat.starts" if play.phase is TablePhase.TOSS else "server.to_move"
    return about_seat(say, key, players, play.game.to_move)


def _said(say: Language, play: GamePlay, players: Sequence[str], *, to_move: bool) -> Remark:
    """Advice on a coin in hand is for its mover. What the keys pick is put into words."""
    said, picker = remark(say, play, players), play.picker
    if play.person_to_move and not to_move and (play.in_hand or play.hand.refusal or picker):
        said, picker = turn_remark(say, play.game) if play.game.turns else None, None
    if said and picker:
        picked = _label(say, play.game, picker.move) if picker.lifted else None
        picked = picked or _coin(say, play.game, picker.coin)
        text = say("server.picked", picked=picked, text=said.text)
        return Remark(said.headline, text, said.coin, said.foul)
    return said or opening_remark(say, play.game.state.rules)


def _card(said: Remark) -> Card:
    coin = said.coin
    picture = coin_url(coin, coin.face) if coin else None
    return Card(said.headline, said.text, coin.id if coin else None, picture, said.foul)


def _allowed(holder: str, play: GamePlay, seating: Seating) -> Iterator[Any]:
    if seating.is_to_move(holder) and play.takes_a_press:
        yield "move"
        if play.game.state.rules.allows_flips:
            yield "flip"
        if play.may_hand_back:
            yield "hand_back"
        if play.match.may_hint and not play.hints.search.running:
            yield "hint"
    if seating.open_seats:
        yield "sit"
    if play.phase is not TablePhase.TOSSING:
        yield from (each for each in ("take_back", "rematch") if seating.may_propose(holder, each))


def _offer(reader: Connection, seating: Seating, players: Sequence[str]) -> OfferView | None:
    offer = seating.offer
    if offer is None or reader.holder not in seating.voters:
        return None
    agreed = reader.holder in offer.agreed
    name = seat_name(reader.say, players, seating.seats_of(offer.proposer)[0])
    key = f"server.{offer.question}_{'asked' if agreed else 'offer'}"
    return OfferView(offer.question, reader.say(key, name=name), agreed)


def _coin(say: Language, game: Game, coin_id: str) -> str:
    """With its id, since several coins may have one value and one face."""
    coin = game.position.coin(coin_id)
    return say("server.coin", coin=say.coin(coin), face=say(f"coin.{coin.face}"), id=coin.id)


def _label(say: Language, game: Game, move: Move) -> str:
    kind, coin = say(f"kind.{move.kind}"), _coin(say, game, move.coin)
    if move.kind is Kind.FLIP:
        return say("server.flip", kind=kind, coin=coin)
    if move.flip:
        kind = say("headline.flip_and", flip=say("kind.flip"), kind=kind.lower())
    others = say("games.comma").join(_coin(say, game, each) for each in move.touches)
    return say("server.slide", kind=kind, coin=coin, others=others)
