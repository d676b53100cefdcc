"""What the referee's card says now: a verdict, advice, a hint, or why a coin cannot move."""

from collections.abc import Sequence
from dataclasses import replace

from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.game.match import Phase
from sandbox.model.state import Reason
from sandbox.presenters.game import GamePlay, TablePhase
from sandbox.presenters.live_hand import Refusal, why_none_moves, why_stuck
from sandbox.presenters.remarks import Remark, about_seat, advice, turn_remark


def remark(say: Language, play: GamePlay, players: Sequence[str] = ()) -> Remark | None:
    """What the referee's card says now. None before anything has happened.

    `players` replaces the game's own names.
    """
    game, held = play.game, play.in_hand
    if play.phase is TablePhase.TOSSING:
        return Remark(say("in_force.tossing_title"), say("in_force.toss"))
    if held and play.picker and play.picker.lifted:
        return Remark(say("play.place_title"), say("play.place"), held)
    if said := _hand_remark(say, play):
        return said
    if held:
        return advice(say, game.state, held, play.slides_of(held.id))
    if hint := play.hints.remark(say, game):
        return hint
    if play.match.phase is Phase.ABANDONED:
        return Remark(
            say("play.over_title"),
            say("in_force.house_endless" if play.match.is_endless else "play.abandoned"),
        )
    if game.outcome and game.outcome.reason is Reason.HOUSE_RULE:
        return Remark(say("play.over_title"), say("in_force.house_ended"))
    if game.forfeits and (last := game.forfeits[-1]).after == len(game.turns):
        gone = about_seat(say, f"play.{last.reason}", players or game.players, last.seat)
        return Remark(say("play.over_title" if play.ended else "seat.out"), gone)
    fouled = game.turns and game.turns[-1].verdict.foul
    if game.turns and not fouled and (said := _ending_remark(say, play)):
        return said
    if play.ended and not fouled:
        over = f"help.end_{game.state.rules.win}"
        return Remark(say("play.over_title"), say(over if game.turns else "play.empty"))
    if play.must_flip and not fouled:
        return Remark(say("play.must_flip_title"), say("play.must_flip"))
    if game.turns and game.turns[-1].handed_back:
        return _handed_back(say, game)
    return turn_remark(say, game) if game.turns else None


def doing(say: Language, play: GamePlay) -> str:
    """What the player to move is doing."""
    if play.person_to_move and play.match.may_hand_back:
        return say("seat.may_hand_back")
    word = "to_move" if play.person_to_move else "moving" if play.view.animation else "thinking"
    return say(f"seat.{word}")


def _handed_back(say: Language, game: Game) -> Remark:
    """It repeats the foul, since a bot hands the turn back before that can be read."""
    foul = max(index for index, turn in enumerate(game.turns) if turn.verdict.foul)
    return replace(turn_remark(say, game, foul), headline=say("headline.hand_back"))


def _hand_remark(say: Language, play: GamePlay) -> Remark | None:
    """None where the hand has nothing to say, or a coin is being dragged."""
    hand, game, held = play.hand, play.game, play.in_hand
    if refusal := hand.refusal:
        return _refused(say, refusal)
    if held and (stuck := why_stuck(game, held.id)) and not play.picker:
        return _refused(say, stuck)
    down = hand.pointer.down
    waiting = not (play.picker or (down and down.moved) or game.turned_over)
    if held and held.id == hand.selected and waiting:
        return Remark(say("hand.selected_title"), say("hand.selected"), held)
    return None


def _ending_remark(say: Language, play: GamePlay) -> Remark | None:
    """Why no coin can move, or why the one that is pointed at cannot. None if some coin can."""
    game, place = play.game, play.view.pointed_at
    reasons = why_none_moves(game, say) if game.over else ""
    if not reasons:
        return None
    coin = game.position.coin_at(place) if place else None
    if coin and (stuck := why_stuck(game, coin.id)):
        return _refused(say, stuck)
    return Remark(say("hand.none_moves_title"), say("hand.none_moves", reasons=reasons))


def _refused(say: Language, refusal: Refusal) -> Remark:
    return Remark(*refusal.words(say), refusal.coin)
