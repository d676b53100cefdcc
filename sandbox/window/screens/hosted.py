"""What hosting adds to the game screen: the link, and a server that stops when the host leaves."""

from sandbox.server.invitation import HostedGame, Invitation
from sandbox.server.store import StoredTable
from sandbox.window.routes import Routes
from sandbox.window.screens.game import GameScreen
from sandbox.window.services import Services
from sandbox.window.sheets.invitation import LinkSheet
from sandbox.window.sheets.sheet import ConfirmSheet

_POLL_SECONDS = 0.04  # the server's thread cannot wake the window


class HostScreen(GameScreen):
    """With no `table_id`, the table is new."""

    game: HostedGame

    def __init__(
        self, services: Services, go: Routes, stored: StoredTable, table_id: str | None = None
    ) -> None:
        invitation = Invitation(services.say, stored, table_id)
        game = HostedGame(
            invitation, stored.record, lambda text: services.tell("invite.refused", text=text)
        )
        super().__init__(services, go, game, {"link": self._show_link})
        self._link = LinkSheet(invitation.links, local=invitation.server.address.is_local)
        self._waiting = self._link_shown = False

    def watch_clock(self, *, covered: bool) -> bool:
        """The link shows by itself while a seat is free, and goes when the last one is taken."""
        changed, seen = super().watch_clock(covered=covered), self.game.view(self.services.say)
        self._link_shown &= covered
        waited, self._waiting = self._waiting, seen is not None and seen.phase == "waiting"
        if self._waiting and not (waited or covered):
            self._show_link()
        elif waited and not self._waiting and self._link_shown:
            self.go.open(None)
        return changed

    @property
    def wakes_in(self) -> float:
        return 0.0 if self.game.expects_frames else _POLL_SECONDS

    def _show_link(self) -> None:
        self.go.open(self._link)
        self._link_shown = True

    def _leave_by(self, key: str) -> bool:
        if key == "escape":
            question = self.services.say("invite.leave_ask")
            self.go.open(ConfirmSheet("invite.leave", question, self.go.home))
        return key == "escape"
