"""The keys of a game. To play a turn, pick a coin and a place, and the hand plays it."""

from sandbox.presenters.game import GamePlay
from sandbox.presenters.picker import Picker

_ARROWS = ("left", "right", "up", "down")


def take_key(play: GamePlay, key: str) -> bool:
    """Whether the key meant something to the game."""
    finger, hand = play.finger, play.hand
    chosen = play.picker or hand.refusal or (hand.selected and not play.game.turned_over)
    if key in ("u", "ctrl+z"):
        play.undo()
    elif key in ("r", "ctrl+y", "ctrl+shift+z"):
        play.redo()
    elif key == "h":
        play.ask_hint()
    elif key == "b":
        play.hand_back()
    elif key == "escape" and (chosen or finger.aim or finger.run or play.hints.shown):
        _step_back(play)
    elif key in (*_ARROWS, "enter", "space", "f") and not play.ended:
        play.view.skip()
        if play.may_touch and not finger.aim:
            _pick(play, key)
    else:
        return False
    return True


def _step_back(play: GamePlay) -> None:
    play.finger.let_go()
    clicked = play.hand.refusal or (play.hand.selected and not play.game.turned_over)
    if play.finger.run:
        play.finger.drop()
    elif clicked:
        play.hand.clear()
    elif play.picker and play.picker.lifted:
        play.picker.put_down()
    elif play.picker:
        play.picker = None
    else:
        play.hints.shown = None


def _pick(play: GamePlay, key: str) -> None:
    picker, game = play.picker, play.game
    hinted = play.hints.move
    if key == "f":
        _flip(play)
    elif picker is None:
        first = play.hand.selected or (hinted.coin if hinted else None)
        play.hand.clear()
        play.picker = Picker(game.position, game.moves, first)
    elif key in _ARROWS:
        picker.arrow(key)
    elif picker.lifted:
        play.play_by_hand(picker.move)
    elif game.turned_over and game.turned_over != picker.coin:
        play.flip(game.position.coin(game.turned_over))
    elif slides := play.slides_of(picker.coin):
        picker.lift(slides, hinted)
    else:
        _flip(play)  # the picker offers only coins with a move, so this one's is a flip


def _flip(play: GamePlay) -> None:
    place, position = play.view.pointed_at, play.game.position
    coin = position.coin_at(place) if place else None
    if play.picker:
        play.picker.put_down()
    if play.in_hand and (play.picker or coin is None):
        coin = play.in_hand
    if coin and play.hand.may_flip:
        play.flip(coin)
