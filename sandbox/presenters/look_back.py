"""A game's move list, and looking at an earlier position while the game goes on."""

from collections.abc import Callable

from msgspec import Struct

from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.position import Position
from sandbox.presenters.game_views import Card, TurnView, card_of, turn_views
from sandbox.presenters.marks import ContactMarks
from sandbox.presenters.remarks import Remark, move_numbers, moves_played, turn_remark
from sandbox.presenters.table import TableFrame, still_frame

_STEPS = {"left": -1, "up": -1, "right": 1, "down": 1}


class PastView(Struct, frozen=True):
    title: str
    card: Card


class LookBack:
    """One reader's. `on_look` is called when they leave the present."""

    def __init__(self, game: Callable[[], Game], on_look: Callable[[], object]) -> None:
        self._game, self._on_look = game, on_look
        self._contacts = ContactMarks()
        self._shown: int | None = None
        self._turns_then = 0  # the game's length when that was chosen
        self._asked: object = None
        self._listed: list[TurnView] = []

    @property
    def shown(self) -> int | None:
        """How many turns had been played in the position on show. None for the present, to
        which an undo returns."""
        if self._shown is not None and len(self._game().turns) < self._turns_then:
            self.close()
        return self._shown

    @property
    def positions(self) -> list[Position]:
        """The opening, and the table after each turn."""
        return [state.position for state in self._game().states]

    def go_to(self, played: int) -> None:
        self._turns_then = len(self._game().turns)
        self._shown = max(0, played) if played < self._turns_then else None
        if self._shown is not None:
            self._on_look()

    def close(self) -> None:
        self._shown = None

    def press_key(self, key: str) -> bool:
        """Return whether the key was used up. One that plays on returns to the present first."""
        if key == "home":
            self.go_to(0)
        elif (shown := self.shown) is None:
            return False
        elif key in _STEPS:
            self.go_to(shown + _STEPS[key])
        else:
            self.close()
            return key in ("escape", "enter", "space", "end", "f")
        return True

    def turns(self, say: Language, start: int, stop: int) -> list[TurnView]:
        """Every frame asks for the same lines, so the last answer is kept."""
        game = self._game()
        if (asked := (say.code, start, stop, game.turns)) != self._asked:
            self._asked, self._listed = asked, turn_views(say, game, start, stop)
        return self._listed

    def frame(self) -> TableFrame | None:
        shown = self.shown
        return None if shown is None else still_frame(self._game(), shown, self._contacts)

    def view(self, say: Language) -> PastView | None:
        game, shown = self._game(), self.shown
        if shown is None:
            return None
        if not shown:
            opening = Remark(say("replay.opening"), say("past.opening"))
            return PastView(say("past.start"), card_of(opening))
        rules, turns = game.state.rules, game.turns
        number, total = move_numbers(rules, turns)[shown - 1], moves_played(rules, turns)
        title = say("past.move" if number else "past.retried", n=number, total=total)
        return PastView(title, card_of(turn_remark(say, game, shown - 1)))
