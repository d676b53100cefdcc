"""Playing a turn with the keys: pick a coin, pick a place, and the hand plays it."""

from typing import TYPE_CHECKING

from sandbox.ui.table.picker import Picker
from sandbox.ui.widgets.focus import ARROWS

if TYPE_CHECKING:
    from sandbox.ui.screens.turn_taking import TurnTakingScreen

PICKING_KEYS = (*ARROWS, "enter", "space", "f")


def pick(screen: "TurnTakingScreen", key: str) -> None:
    picker, game = screen.picker, screen.game
    hinted = screen.hint.move if screen.hint else None
    if key == "f":
        _flip(screen)
    elif picker is None:
        first = game.turned_over or (hinted.coin if hinted else None)
        screen.picker = Picker(screen.position, game.moves, first)
    elif key in ARROWS:
        picker.arrow(key)
    elif picker.lifted:
        move = picker.move
        screen.play_by_hand(lambda _state, _seed: move)
    elif game.turned_over and game.turned_over != picker.coin:
        screen.flip(screen.position.coin(game.turned_over))
    elif slides := screen.slides_of(picker.coin):
        picker.lift(slides, hinted)
    else:
        _flip(screen)  # the picker offers only coins with a move, so this one's is a flip


def _flip(screen: "TurnTakingScreen") -> None:
    place = screen.pointed_at
    coin = screen.position.coin_at(place) if place else None
    if screen.picker:
        screen.picker.put_down()
        coin = screen.position.coin(screen.picker.coin)
    if coin and screen.may_flip:
        screen.flip(coin)
