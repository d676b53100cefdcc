"""Why a coin cannot move, or cannot go where it was asked to."""

from collections import Counter
from dataclasses import dataclass, replace

from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.coin import Coin, Point
from sandbox.model.currency import value_label
from sandbox.model.move import Move
from sandbox.model.schema import Word
from sandbox.rules.contacts import within
from sandbox.rules.house import allowed_moves
from sandbox.rules.moves import may_leave_for, slides_of


class RefusalReason(Word):
    """Each has the phrases `refusal.REASON` and `refusal.REASON_title`."""

    # The coin has no slide at all. These also have the phrase `stuck.REASON`.
    PINNED = "pinned"
    NO_OPPOSITE = "no_opposite"
    TRAPPED = "trapped"
    NOTHING_HIGHER = "nothing_higher"
    BLOCKED = "blocked"
    REPETITION = "repetition"
    HOUSE_RULE = "house_rule"
    # It has a slide, but not this one.
    SAME_FACE = "same_face"
    SAME_NEIGHBOUR = "same_neighbour"
    LOW_VALUE = "low_value"
    NO_CONTACT = "no_contact"
    NO_WAY = "no_way"
    TURNED_OVER = "turned_over"


@dataclass(frozen=True, slots=True)
class Refusal:
    """No turn was played, and no foul. `other` is the coin that `coin` was sent to, if any."""

    reason: RefusalReason
    coin: Coin
    other: Coin | None = None
    neighbour: Coin | None = None

    def words(self, say: Language) -> tuple[str, str]:
        """A headline and a sentence."""
        old = value_label(self.neighbour.currency, self.neighbour.value) if self.neighbour else ""
        face = say(f"coin.{self.coin.face.opposite}")
        key = f"refusal.{self.reason}"
        return say(f"{key}_title"), say(key, face=face, old=old)


def why_stuck(game: Game, coin_id: str) -> Refusal | None:
    """Why the coin cannot slide with the face that it shows. None if it can."""
    position = game.position
    coin = position.coin(coin_id)
    held_by = within(position, coin)
    if len(held_by) > 1:
        return Refusal(RefusalReason.PINNED, coin)
    if slides := _slides(game, coin_id, repeating=False):
        return None if _allowed(game, slides) else Refusal(RefusalReason.HOUSE_RULE, coin)
    targets = [
        other.id
        for other in position.coins
        if other.on_table and other.face is not coin.face and other.id not in held_by
    ]
    if _slides(game, coin_id, repeating=True):
        reason = RefusalReason.REPETITION
    elif not targets:
        reason = RefusalReason.NO_OPPOSITE
    elif not held_by:
        reason = RefusalReason.TRAPPED
    elif may_leave_for(game.state, coin_id, tuple(targets)):
        reason = RefusalReason.BLOCKED
    else:
        reason = RefusalReason.NOTHING_HIGHER
    return Refusal(reason, coin, None, position.coin(held_by[0]) if held_by else None)


def why_not(game: Game, coin_id: str, place: Point) -> Refusal:
    """Why none of the coin's slides ends at `place`, or on the coin that lies there."""
    if stuck := why_stuck(game, coin_id):
        return stuck
    position = game.position
    coin, other = position.coin(coin_id), position.coin_at(place)
    held_by = within(position, coin)
    if other is None and (met := within(position, coin.moved_to(place))):
        other = min(map(position.coin, met), key=coin.moved_to(place).gap)
    if other is None:
        reason = RefusalReason.NO_CONTACT
    elif other.id in held_by:
        reason = RefusalReason.SAME_NEIGHBOUR
    elif other.face is coin.face:
        reason = RefusalReason.SAME_FACE
    elif _meets(game, coin_id, other, repeating=False):
        usual = [
            move for move in _slides(game, coin_id, repeating=False) if other.id in move.touches
        ]
        untouched = _allowed(game, usual) == usual
        reason = RefusalReason.NO_WAY if untouched else RefusalReason.HOUSE_RULE  # to that side
    elif _meets(game, coin_id, other, repeating=True):
        reason = RefusalReason.REPETITION
    elif held_by and not may_leave_for(game.state, coin_id, (other.id,)):
        reason = RefusalReason.LOW_VALUE
    else:
        reason = RefusalReason.NO_WAY
    return Refusal(reason, coin, other, position.coin(held_by[0]) if held_by else None)


def why_none_moves(game: Game, say: Language) -> str:
    """How many coins are stuck for each reason. It is empty if some coin can slide."""
    refusals = [why_stuck(game, coin.id) for coin in game.position.coins if coin.on_table]
    if not all(refusals):
        return ""
    counts = Counter(refusal.reason for refusal in refusals if refusal)
    return " ".join(say(f"stuck.{reason}", n=count) for reason, count in counts.most_common())


def _slides(game: Game, coin_id: str, *, repeating: bool) -> list[Move]:
    state = replace(game.state, seen=frozenset()) if repeating else game.state
    return slides_of(state, coin_id, flipped=coin_id == game.turned_over)


def _allowed(game: Game, slides: list[Move]) -> list[Move]:
    return list(allowed_moves(game.state, slides))


def _meets(game: Game, coin_id: str, other: Coin, *, repeating: bool) -> bool:
    return any(other.id in move.touches for move in _slides(game, coin_id, repeating=repeating))
