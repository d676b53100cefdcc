"""The ways from one screen to another."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sandbox.files.courses import course_name
from sandbox.files.documents import read_document
from sandbox.files.records import load_record
from sandbox.files.scenes import load_scene
from sandbox.files.words import plain_key
from sandbox.game.game import Game
from sandbox.model.record import HUMAN, Record
from sandbox.model.scene import Scene
from sandbox.ui.screens.challenge import ChallengeScreen
from sandbox.ui.screens.free_play import FreePlayScreen
from sandbox.ui.screens.play import PlayScreen
from sandbox.ui.screens.replay import ReplayScreen
from sandbox.ui.screens.screen import Screen
from sandbox.ui.screens.start import StartScreen
from sandbox.ui.screens.waiting import WaitingScreen
from sandbox.ui.sheets.new_game import NewGameSheet
from sandbox.ui.warmup import warm_up

if TYPE_CHECKING:
    from sandbox.ui.app import App


def fresh_seed() -> int:
    return random.randrange(1_000_000)


class Navigator:
    def __init__(self, app: "App") -> None:
        self._app = app
        self._bots_warming = False
        self._sandbox: FreePlayScreen | None = None
        self.record_path: Path | None = None  # where --record keeps a copy of the first game

    def start_screen(self) -> Screen:
        return StartScreen(self._app)

    def home(self) -> None:
        self._app.screen.close()
        self._app.writer.wait()  # so that "continue" finds the game just left
        self._app.show(self.start_screen())

    def resume(self) -> None:
        """Go on to the screen that was waiting for the compiled code."""
        if isinstance(self._app.screen, WaitingScreen):
            sheet = self._app.sheet
            self._app.show(self._app.screen.make())
            self._app.open(sheet)

    def need_bots(self) -> None:
        """Call before giving the thinker a search: its code is made ready first."""
        if not self._bots_warming:
            self._bots_warming = True
            self._app.thinker.submit(partial(warm_up, "bots", self._app.closing))

    def _show(self, scene: Scene, seed: int, make: Callable[[], Screen]) -> None:
        app = self._app
        app.show(make() if app.ready else WaitingScreen(app, scene.position(seed), make))

    def play(
        self, scene: Scene, players: Sequence[str] | None = None, seed: int | None = None
    ) -> None:
        """A new game or, with the referee off, free play."""
        app, chosen = self._app, fresh_seed() if seed is None else seed
        if not scene.rules.refereed:
            self.free_play(scene, chosen)
        elif scene.goal and players is None:
            self._show(scene, chosen, lambda: ChallengeScreen(app, scene, course_name(scene)))
        else:
            scene.position(chosen).check(refereed=True)
            self._show(
                scene, chosen, lambda: PlayScreen(app, Game(scene, chosen, players=players), scene)
            )

    def face_a_friend(self) -> None:
        self._offer_game([HUMAN] * len(self._app.settings.setup.players))

    def face_the_computer(self) -> None:
        players = self._app.settings.setup.players
        bots = set(players) != {HUMAN}
        self._offer_game(
            players if bots else [HUMAN, *[self._app.settings.level] * (len(players) - 1)]
        )

    def _offer_game(self, players: Sequence[str]) -> None:
        self._app.open(NewGameSheet(self._app, tuple(players)))

    def play_on(self, record: Record, turns: int | None = None, path: Path | None = None) -> None:
        """Go on with a game. It is saved to `path`, or else as a new game."""
        scene = record.scene.showing(record.positions[-1 if turns is None else turns])
        app = self._app
        self._show(scene, 0, lambda: PlayScreen(app, Game.from_record(record, turns), path=path))

    def free_play(self, scene: Scene | None = None, seed: int = 0) -> None:
        """With no `scene`, the sandbox is as it was last left."""
        if scene is None and self._sandbox:
            self._app.show(self._sandbox)
            self._sandbox.resized()
            return
        chosen = scene or load_scene("sandbox")

        def make() -> Screen:
            self._sandbox = FreePlayScreen(self._app, chosen, seed)
            return self._sandbox

        self._show(chosen, seed, make)

    def challenge(self, name: str) -> None:
        scene = load_scene(name)
        self._show(scene, 0, lambda: ChallengeScreen(self._app, scene, name))

    def replay(self, record: Record) -> None:
        self._show(record.scene, 0, lambda: ReplayScreen(self._app, record))

    def open_file(self, path: Path) -> None:
        """A game record or a scene. In free play, any scene opens in free play."""
        if "turns" in map(plain_key, read_document(path)):
            self.replay(load_record(path))
        elif isinstance(self._app.screen, FreePlayScreen):
            self.free_play(load_scene(path))
        else:
            self.play(load_scene(path))
