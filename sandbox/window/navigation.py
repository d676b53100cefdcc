"""The screen that shows, the sheet over it, and the ways from one to another."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from sandbox.bots.matches import match_of, resume_match, scene_of, seat_named
from sandbox.files.courses import course_name
from sandbox.files.records import is_record, load_record
from sandbox.files.saves import (
    Autosave,
    ChangedScene,
    Detour,
    GameFile,
    LeftTable,
    left_table_path,
    load_left_table,
)
from sandbox.files.scenes import load_scene
from sandbox.files.settings import Setup
from sandbox.files.text import is_file
from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.measure.media import is_film, is_photo
from sandbox.model.options import Conditions, MovesBy, Rules
from sandbox.model.plugins import rules_left_off
from sandbox.model.record import HUMAN, Record
from sandbox.model.scene import Scene
from sandbox.model.single_rules import COMPOSED_RULES
from sandbox.model.table import Surface
from sandbox.presenters.course import CoursePresenter
from sandbox.presenters.free_table import FreeTable, Tab
from sandbox.presenters.game import GamePresenter, new_seed
from sandbox.presenters.remarks import line_up
from sandbox.presenters.warmup import warm_up
from sandbox.presenters.workshop import Workshop
from sandbox.window.layout import Layout
from sandbox.window.screens.challenge import ChallengeScreen
from sandbox.window.screens.example import ExampleScreen
from sandbox.window.screens.free_table import FreeTableScreen
from sandbox.window.screens.game import GameScreen
from sandbox.window.screens.photo import PhotoScreen
from sandbox.window.screens.review import ReviewScreen
from sandbox.window.screens.screen import Screen
from sandbox.window.screens.start import StartScreen
from sandbox.window.screens.workshop import WorkshopScreen
from sandbox.window.services import Services
from sandbox.window.sheets.film import FilmSheet
from sandbox.window.sheets.forms import NewGameSheet
from sandbox.window.sheets.galleries import ChallengesSheet, CourseSheet
from sandbox.window.sheets.invitation import InviteSheet
from sandbox.window.sheets.sheet import ListSheet, Sheet
from sandbox.window.sheets.verdict import VerdictSheet
from sandbox.window.widgets import Action


class Navigator:
    """The `Routes` of every screen. `refocus` is told which control starts with the focus."""

    def __init__(
        self, services: Services, layout: Layout, refocus: Callable[[str | None], object]
    ) -> None:
        self._services, self.layout, self._refocus = services, layout, refocus
        self._sandbox: FreeTableScreen | None = None
        self._editor: FreeTableScreen | None = None  # the last table of free play that was shown
        self._photo: PhotoScreen | None = None
        self._workshop = Workshop(services.thinker, services.writer)
        self.record_file: GameFile | None = None  # where --record keeps a copy of the first game
        self.sheet: Sheet | None = None
        self.screen: Screen = StartScreen(services, self)
        services.thinker.submit(warm_up)

    def show(self, screen: Screen) -> None:
        self.screen.close()
        self._services.speaker.slide("", 0)
        self.screen = screen
        self.open(None)

    def open(self, sheet: Sheet | None) -> None:
        self.screen.mouse.let_go()
        if self.sheet and self.sheet is not sheet:
            self.sheet.leave()
        self.sheet = sheet
        if sheet:
            sheet.close = partial(self.open, None)
        self._refocus(sheet.first_focus if sheet else None)

    def home(self) -> None:
        self.screen.close()
        self._services.writer.wait()  # so that "continue" finds the game just left
        self.show(StartScreen(self._services, self))

    def offer_game(
        self,
        players: tuple[str, ...] | None = None,
        table: Scene | None = None,
        moves_by: MovesBy | None = None,
    ) -> None:
        """With no `moves_by`, it is the game that was last chosen."""
        sheet = NewGameSheet(self._services, self.start, players, table)
        if moves_by:
            sheet.choose("moves_by", moves_by)
        self.open(sheet)

    def face_a_friend(self) -> None:
        players = (HUMAN,) * len(self._services.settings.setup.players)
        self.offer_game(players, moves_by=MovesBy.SLIDE)

    def invite(self) -> None:
        # The server takes a while to import, and most runs never need it.
        from sandbox.server.invitation import hosted_table, require_guest, unfinished_hosted
        from sandbox.server.store import read_table
        from sandbox.window.screens.hosted import HostScreen

        def start(setup: Setup, _table: Scene | None, first: int | None) -> None:
            require_guest(setup.players)
            table = hosted_table(match_of(setup, new_seed(), first=first))
            self.show(HostScreen(self._services, self, table))

        def go_on(path: Path) -> None:
            self.show(HostScreen(self._services, self, read_table(path), path.stem))

        choose = partial(self.open, NewGameSheet(self._services, start, (HUMAN, HUMAN), None))
        entries = [
            (
                line_up(self._services.say, game.players),
                time.strftime("%Y-%m-%d", time.localtime(game.changed)),
                partial(go_on, game.path),
            )
            for game in unfinished_hosted()
        ]
        resume: Action | None = entries[0][-1] if entries else None
        if len(entries) > 1:
            resume = partial(self.open, ListSheet("invite.go_on", entries, "invite.same_link"))
        self.open(InviteSheet(choose, resume))

    def face_the_computer(self, moves_by: MovesBy = MovesBy.SLIDE) -> None:
        players, level = self._services.settings.setup.players, self._services.settings.level
        bots = set(players) != {HUMAN}
        players = players if bots else (HUMAN, *[level] * (len(players) - 1))
        self.offer_game(players, moves_by=moves_by)

    def play(
        self,
        scene: Scene,
        players: Sequence[str | Seat] | None = None,
        seed: int | None = None,
        *,
        conditions: Conditions | None = None,
    ) -> None:
        """A new game or, with the referee off, free play. A scattered purse opens with a toss."""
        chosen = new_seed() if seed is None else seed
        names = players or (HUMAN,) * scene.rules.players
        seats = [seat_named(each) if isinstance(each, str) else each for each in names]
        if scene.challenge and players is None:
            self.flicking(scene)
        elif not scene.rules.refereed:
            self.free_play(scene, chosen)
        elif scene.goal and players is None:
            self.lesson_or_puzzle(course_name(scene), scene)
        else:
            scene.position(chosen).check(refereed=True)
            autosave, now = self._autosave(), self._services.now
            match = Match(scene, seats, chosen, conditions=conditions, autosave=autosave, now=now)
            self.show(self._game(match, toss=scene.scattered))
            self.tell_rules_left_off(scene.rules)

    def tell_rules_left_off(self, rules: Rules | None = None) -> None:
        """With no `rules`, those that the new-game sheet would start with."""
        if names := rules_left_off(rules or self._services.settings.setup.rules()):
            self._services.tell("notice.rule_off", name=", ".join(names), lasting=True)

    def start(
        self,
        setup: Setup,
        table: Scene | None = None,
        first: int | None = None,
        *,
        hint: bool = False,
    ) -> None:
        """The game that the new-game sheet asks for. With `hint`, it opens by seeking one."""
        seed = new_seed()
        scene_of(setup, table).position(seed).check(refereed=True)
        autosave, now = self._autosave(), self._services.now
        match = match_of(setup, seed, table=table, first=first, autosave=autosave, now=now)
        self.show(self._game(match, toss=first is None, hint=hint))

    def _rematch(self, game: GamePresenter) -> None:
        self.show(self._game(game.next_match(new_seed(), self._autosave())))

    def resume(self, path: Path) -> None:
        """Go on with a saved game, in its own file."""
        file = GameFile(path)  # before the reading, so that no write can come unseen between
        self.play_on(load_record(path), file=file)

    def play_on(
        self,
        record: Record,
        turns: int | None = None,
        *,
        seats: Sequence[Seat] | None = None,
        file: GameFile | None = None,
    ) -> None:
        """Go on with a game. It is saved to `file`, or else as a new game."""
        services, level = self._services, self._services.settings.level
        autosave = self._autosave(file)
        match = resume_match(
            record, turns, seats=seats, stand_in=level, autosave=autosave, now=services.now
        )
        if absent := ", ".join(dict.fromkeys(seat.name for seat in match.seats if seat.stand_in)):
            services.tell("notice.stand_in", name=absent, level=services.say(f"level.{level}"))
        self.show(self._game(match))

    def _autosave(self, file: GameFile | None = None, *, listed: bool = True) -> Autosave:
        copy, self.record_file = self.record_file, None
        submit = partial(self._services.writer.submit, done=self._tell_where_saved)
        return Autosave(file or GameFile(), copy, listed, submit)

    def _tell_where_saved(self, detour: Detour | None) -> None:
        if detour:
            key = "notice.earlier_kept" if detour.earlier else "notice.own_file"
            self._services.tell(key, path=detour.path, lasting=True)
            logging.getLogger("sandbox").warning("%s", self._services.say(key, path=detour.path))

    def _game(self, match: Match, *, toss: bool = False, hint: bool = False) -> GameScreen:
        game, match.on_over = GamePresenter(match, self._services.game_queues), self._count_result
        game.begin(toss=toss)
        if hint and "hint" in game.view(self._services.say).can:
            game.hint()
        exits: dict[str, Action] = {
            "new": self.offer_game,
            "again": partial(self._rematch, game),
            "review": lambda: self.replay(game.record()),
        }
        return GameScreen(self._services, self, game, exits)

    def _count_result(self, match: Match) -> None:
        if against := match.result_against_level:
            self._services.remember_result(*against)

    def list_course(self, name: str) -> None:
        self.open(CourseSheet(name, self._services.settings, self.lesson_or_puzzle))

    def lesson_or_puzzle(
        self, name: str, scene: Scene | None = None, *, hinted: bool = False
    ) -> None:
        """`name` is that of a shipped scene, as in "lessons/join", or empty for a user's own.

        `hinted` says that the try before this one had a hint.
        """
        services, start = self._services, scene or load_scene(name)

        def keep_mark(mark: str, with_hint: bool) -> None:
            services.remember(**{"hinted" if with_hint else "solved": (mark,)})

        autosave = self._autosave(listed=False)  # not one to "continue"
        course = CoursePresenter(
            start, name, services.game_queues, autosave, hinted=hinted, on_solved=keep_mark
        )
        course.begin()

        def retry() -> None:
            self.lesson_or_puzzle(name, start, hinted=course.hint_carries_over)

        exits: dict[str, Action] = {
            "new": retry,
            "retry": retry,
            "list": partial(self.list_course, course.course),
            "game": partial(self.face_the_computer, start.rules.moves_by),
        }
        if following := course.following:
            exits["next"] = partial(self.lesson_or_puzzle, following)
        title = "start.learn" if course.course == "lessons" else "start.puzzles"
        self.show(GameScreen(services, self, course, exits, title))

    def free_play(self, scene: Scene | None = None, seed: int = 0) -> None:
        """With no `scene`, the sandbox is as it was last left, in this run or an earlier one.

        A `scene` opens beside the sandbox, unless it is the fresh one and there is no other yet.
        """
        unused = not (self._sandbox or is_file(left_table_path()))
        if scene is not None and not (unused and scene == load_scene("sandbox")):
            self._open_table(scene, seed, ChangedScene())
        elif self._sandbox:
            self._return_to(self._sandbox)
        else:
            file = LeftTable()
            with self._services.reporting():
                scene = scene or load_left_table()
            self._open_table(scene or load_scene("sandbox"), seed, file)

    def _open_table(self, scene: Scene, seed: int, file: LeftTable | ChangedScene) -> None:
        self._editor = FreeTableScreen(self._services, self, scene, seed, file)
        self._sandbox = self._editor if self._editor.source.is_sandbox else self._sandbox
        self.show(self._editor)

    def _return_to(self, table: FreeTableScreen) -> None:
        self._editor = table
        self.show(table)
        table.resized()

    def back_to_editor(self) -> None:
        if self._editor:
            self._return_to(self._editor)

    def adopt_as_sandbox(self) -> None:
        if self._editor:
            self._sandbox = self._editor
            self._editor.source.become_sandbox()

    def list_challenges(self) -> None:
        self.open(ChallengesSheet(self._services, self.flicking, self._make_challenge))

    def _make_challenge(self) -> None:
        self.free_play()
        self._in_sandbox(lambda sandbox: sandbox.show(Tab.GOAL))

    def _in_sandbox(self, action: Callable[[FreeTable], object]) -> None:
        if isinstance(self.screen, FreeTableScreen):
            action(self.screen.source)

    def flicking(self, scene: Scene, *, trial: bool = False) -> None:
        """A flicking challenge. On `trial`, it is the one in the sandbox's editor."""
        self.show(ChallengeScreen(self._services, self, scene, trial=trial))

    def replay(self, record: Record) -> None:
        self.show(ReviewScreen(self._services, self, record))

    def workshop(self, key: str | None = None) -> None:
        """With no rule's `key`, the rule that is being built is as it was left."""
        if key is not None:
            self._workshop.rule = COMPOSED_RULES[key]
        self.show(WorkshopScreen(self._services, self, self._workshop))

    def verdict(self) -> None:
        """The card of the workshop's rule."""

        def back() -> None:
            self.workshop()
            self.verdict()

        def watch(record: Record, moves: int) -> None:
            self.show(ExampleScreen(self._services, self, record, moves, back))

        self.open(VerdictSheet(self._services, self._workshop.rule, watch))

    def photo(self, path: Path | None = None) -> None:
        """With no `path`, the last photo is as it was left."""
        self._photo = self._photo or PhotoScreen(self._services, self)
        self.show(self._photo)
        self._photo.resized()
        if path:
            self._photo.read(path)

    def measure_film(self, path: Path) -> None:
        """The surface that it gives goes under the coins that are in play, or in the sandbox."""
        sheet = partial(FilmSheet, self._services, path)
        if isinstance(self.screen, GameScreen) and self.screen.tunable:
            self.open(sheet(self.screen.view.position.table.surface, self.screen.tunable.resurface))
            return
        if not isinstance(self.screen, FreeTableScreen):
            self.free_play()
        surface = self.screen.view.position.table.surface
        self.open(sheet(surface, self._resurface_sandbox, self._tilt_sandbox))

    def _resurface_sandbox(self, surface: Surface) -> None:
        self._in_sandbox(lambda sandbox: sandbox.resurface(surface))

    def _tilt_sandbox(self, slope: float, direction: float) -> None:
        self._in_sandbox(lambda sandbox: sandbox.tilt(slope, direction))

    def open_file(self, path: Path) -> None:
        """A photo, a film, a game record or a scene. In free play, a scene opens in free play."""
        if is_photo(path):
            self.photo(path)
        elif is_film(path):
            self.measure_film(path)
        elif is_record(path):
            self.replay(load_record(path))
        elif isinstance(self.screen, FreeTableScreen):
            self.free_play(load_scene(path))
        else:
            self.play(load_scene(path))
