"""A game in play on the window's table."""

from sandbox.bots.levels import SolverBot
from sandbox.game.match import Match
from sandbox.model.options import OnFoul
from sandbox.model.scene import Goal
from sandbox.presenters.game import GamePlay
from sandbox.presenters.hints import Hints
from sandbox.presenters.pointer import Pointer
from sandbox.window.layout import Layout
from sandbox.window.services import Services
from sandbox.window.table.finger import FingerController
from sandbox.window.table.view import TableView


class GameController(GamePlay):
    """Its table has a camera, and its finger takes the mouse."""

    view: TableView
    finger: FingerController

    def __init__(
        self, services: Services, layout: Layout, match: Match, goal: Goal | None = None
    ) -> None:
        view = TableView(layout, services.speaker, lambda: match.game.position)
        hints = Hints(services.thinker, services.need_solver, goal)
        solves = any(isinstance(seat.player, SolverBot) for seat in match.seats)
        solves |= match.game.state.rules.on_foul is OnFoul.PASS  # to weigh a hand-back
        need_bots = services.need_solver if solves or goal else services.need_bots
        super().__init__(match, view, hints, services.thinker, need_bots, goal)

    def _finger_for(self, pointer: Pointer) -> FingerController:
        return FingerController(self.view, pointer)
