"""The list of flicking challenges, each with a plan of its table and the best score."""

import math
from collections.abc import Callable
from functools import partial

from sandbox.art.palette import AMBER, CREAM, MINT, MUTED, NIGHT
from sandbox.art.poses import still_poses
from sandbox.art.tables import swatch
from sandbox.art.view import View
from sandbox.files.saves import saved_challenges
from sandbox.files.scenes import load_scene
from sandbox.files.scores import load_scores, score_key, shipped_challenges
from sandbox.model.challenge import Score
from sandbox.model.scene import Scene
from sandbox.presenters.challenge import chalk_marks, score_words, title
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.services import Services
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.table.marks import Marker
from sandbox.window.widgets import Action, Form, button, plate, stepper

_COLUMNS, _ROWS = 4, 3
_SWATCH = (128, 96)  # pixels
_MOST_COINS_SHOWN = 100


class ChallengesSheet(Sheet):
    """The shipped ones fill the first page, and the player's own follow."""

    title = "start.challenges"
    size = (900, 670)

    def __init__(self, services: Services, play: Callable[[Scene], object], make: Action) -> None:
        self._play, self._make, self._page = play, make, 0
        self._scores: dict[str, Score] = {}
        services.writer.wait()  # for the score that was just made
        with services.reporting():
            self._scores = load_scores()
        self._scenes = list(shipped_challenges().items())
        for path in saved_challenges():
            with services.reporting():
                if (scene := load_scene(path)).challenge:
                    self._scenes.append((score_key(scene), scene))
        first_page = enumerate(self._scenes[: _COLUMNS * _ROWS])
        untried = (number for number, (key, _) in first_page if key not in self._scores)
        self.first_focus = f"sheet.challenge.{next(untried, 0)}"

    def draw_body(self, form: Form, rows: Stack) -> None:
        say = form.say
        rest, make = rows.bottom(40, 12).split(-210, 12)
        note, pager = rest.split(-170, 12)
        form.text(note, say("flicking.about"), 12.5, MUTED, wrap=True, middle=True)
        button(form, "sheet.make", make, say("flicking.make"), self._make)
        cells = rows.rest.grid(_COLUMNS, _ROWS)
        first = self._page * len(cells)
        for number, cell in enumerate(cells[: len(self._scenes) - first], first):
            key, scene = self._scenes[number]
            plate(form, f"sheet.challenge.{number}", cell, partial(self._play, scene))
            self._draw_entry(form, Stack(cell.inset(10, 7)), key, scene)
        if (pages := math.ceil(len(self._scenes) / len(cells))) > 1:
            labels = {page: say("flicking.yours", n=page) for page in range(1, pages)}
            labels = {0: say("flicking.shipped"), **labels}
            stepper(form, "sheet.page", pager, labels, self._page, partial(setattr, self, "_page"))

    def _draw_entry(self, form: Form, rows: Stack, key: str, scene: Scene) -> None:
        say, challenge, best = form.say, scene.challenge, self._scores.get(key)
        assert challenge is not None
        form.text(rows.top(22, 4), title(say, key, scene), 14, style="bold")
        par, scored = rows.bottom(18, 5).split(50)
        form.text(par, say("flicking.par_of", n=challenge.par), 12, MUTED)
        if best:
            made_par = best.flicks <= challenge.par
            words = score_words(say, challenge, best)
            form.text(scored, words, 12, MINT if made_par else CREAM, align="right")
            if made_par:
                form.icon((rows.rest.right - 9, rows.rest.bottom - 10), "check", MINT)
        table, area = scene.table, rows.rest
        box = -table.width / 2, -table.height / 2, table.width / 2, table.height / 2
        view = View.fitting(box, (round(area.width), round(area.height)))
        marker = Marker(form.layer, view, (area.x, area.y))
        top = Rect.around(marker.at((0, 0)), table.width * view.scale, table.height * view.scale)
        form.layer.box(top.inset(-2), AMBER if table.has_rim else NIGHT, 0.7, radius=3)
        form.layer.picture(top, Sprite(swatch, (table.surface.look, _SWATCH)))
        position = scene.position()
        marker.draw(chalk_marks(challenge, position))
        marker.obstacles(table.obstacles)
        marker.coins(still_poses(position)[:_MOST_COINS_SHOWN])
