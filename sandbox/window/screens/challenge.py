"""The screen of a flicking challenge."""

from functools import partial

from sandbox.art.palette import AMBER, CORAL, CREAM, MINT, MUTED
from sandbox.files.saves import challenges_folder, new_scene_path
from sandbox.files.scenes import save_scene
from sandbox.files.scores import keep_score
from sandbox.model.scene import Scene
from sandbox.presenters.challenge import ChallengeView, FlickingChallenge, Offer
from sandbox.window.layer import Frame
from sandbox.window.layout import Rect, Stack
from sandbox.window.marker import Marker
from sandbox.window.panels.shot import draw_shot
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.sheets.galleries import stored_scores
from sandbox.window.sheets.sheet import NameSheet
from sandbox.window.viewport import TableCamera
from sandbox.window.widgets import Action, Form, button, button_row, ending_banner, pill, task_box

_SIGHT = 0.73  # of the table's sides, from its middle: the floor is room to pull back in


class ChallengeScreen(Screen):
    """On `trial`, it leads back to the editor."""

    title = "flicking.title"
    source: FlickingChallenge
    _shown: ChallengeView

    def __init__(
        self, services: Services, go: Routes, scene: Scene, *, trial: bool = False
    ) -> None:
        self._scene, self._trial = scene, trial
        table = FlickingChallenge(
            scene,
            stored_scores(services),
            lambda key, score: services.writer.submit(partial(keep_score, key, score)),
            trial=trial,
        )
        super().__init__(services, go, table, self._frame)
        self._offers: dict[Offer, tuple[str, Action]] = {
            "retry": ("ending.retry", table.restart),
            "your_turn": ("flicking.your_turn", table.restart),
            "save": ("free.save", lambda: go.open(NameSheet("flicking.name", self._save))),
            "next": ("ending.next", self._play_next),
            "list": ("ending.list", go.list_challenges),
        }

    def _frame(self, camera: TableCamera) -> None:
        across, up = _SIGHT * self._scene.table.width, _SIGHT * self._scene.table.height
        camera.show((-across, -up, across, up))

    def _play_next(self) -> None:
        if scene := self.source.next_scene:
            self.go.flicking(scene)

    def _save(self, name: str) -> None:
        path = new_scene_path(name, challenges_folder())
        save_scene(self.source.solved_scene(name), path)
        self.services.tell("notice.saved", path=path)
        self.go.open_file(path)

    def close(self) -> None:
        self.source.close()

    def key(self, key: str) -> bool:
        if key == "escape" and self.source.pressed:
            self.source.cancel()
        elif key == "escape" and self._trial:
            self.go.back_to_editor()
        elif key == "r":
            self.source.restart()
        elif key == "enter" and (offers := self.source.offers):
            self._offers[offers[0]][1]()
        else:
            return super().key(key)
        return True

    def draw(self, frame: Frame, form: Form) -> None:
        self._shown = self.source.view(form.say)
        super().draw(frame, form)

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say, shown = form.say, self._shown
        form.text(rows.top(30, 6), shown.title, 19, style="bold")
        task_box(form, rows.top(128, 10), shown.task)
        _draw_score(form, rows, shown)
        form.text(rows.top(88, 6), shown.tip, 12.5, MUTED, wrap=True)
        ways_out = rows.bottom(38)
        if self._trial:
            button(form, "editor", ways_out, say("flicking.editor"), self.go.back_to_editor)
        else:
            listing, edit = ways_out.columns(2)
            button(form, "list", listing, say("ending.list"), self.go.list_challenges)
            button(form, "edit", edit, say("flicking.edit"), lambda: self.go.free_play(self._scene))
        retry, show = rows.bottom(38).columns(2)
        button(form, "retry", retry, say("ending.retry"), self.source.restart, tip="R")
        solve = self.source.show_solution if shown.has_solution else None
        button(form, "solution", show, say("flicking.show"), solve)
        draw_shot(form, rows.top(min(170, rows.rest.height)), shown.shot)

    def draw_markings(self, marker: Marker) -> None:
        marker.draw(self.source.chalk())

    def draw_over(self, form: Form, area: Rect) -> None:
        super().draw_over(form, area)
        shown, middle = self._shown, area.centre[0]
        if ending := shown.ending:
            words, buttons = ending_banner(form, area)
            headline, figures = words.split(-170)
            form.text(headline, ending.headline, 24, AMBER, style="title")
            form.text(figures, ending.score, 15, align="right")
            button_row(form, buttons, dict(self._offers[offer] for offer in ending.offers))
        if shown.banner:
            pill(form, (middle, area.y + 34), shown.banner, shown.banner_colour, 15)
        if shown.round:
            pill(form, (middle, area.bottom - 30), shown.round)


def _draw_score(form: Form, rows: Stack, shown: ChallengeView) -> None:
    figures = {"flicks": shown.flicks, "par": shown.par}
    for (name, figure), cell in zip(figures.items(), rows.top(34, 2).columns(2, 24), strict=True):
        colour = CORAL if figure > shown.par else CREAM
        form.text(cell.split(-36)[0], form.say(f"flicking.{name}"), 13, MUTED)
        form.text(cell, str(figure), 26, colour, style="title", align="right")
    label, best = rows.top(24, 10).split(90)
    form.text(label, form.say("flicking.best"), 13, MUTED)
    form.text(best, shown.best, 14, MINT, style="bold", align="right")
