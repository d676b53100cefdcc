"""The list of flicking challenges, each with a plan of its table and the best score."""

import math
from collections.abc import Callable
from functools import partial

from sandbox.art.palette import AMBER, CREAM, MINT, MUTED, NIGHT
from sandbox.art.tables import swatch
from sandbox.art.view import View
from sandbox.files.saves import saved_challenges
from sandbox.files.scenes import load_scene
from sandbox.files.scores import load_scores
from sandbox.model.challenge import Score
from sandbox.model.scene import Scene
from sandbox.presenters.challenge import ChallengeEntry, ChallengeList
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.marker import Marker
from sandbox.window.services import Services
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Action, Form, button, plate, stepper

_CHALLENGE_COLUMNS, _CHALLENGE_ROWS = 4, 3
_SWATCH = (128, 96)  # pixels


def stored_scores(services: Services) -> dict[str, Score]:
    """A file that cannot be read is reported, and gives none."""
    services.writer.wait()  # for a score that was just made
    with services.reporting():
        return load_scores()
    return {}


class ChallengesSheet(Sheet):
    """The shipped ones fill the first page, and the player's own follow."""

    title = "start.challenges"
    size = (900, 670)

    def __init__(self, services: Services, play: Callable[[Scene], object], make: Action) -> None:
        self._play, self._make, self._page = play, make, 0
        scores, own = stored_scores(services), []
        for path in saved_challenges():
            with services.reporting():
                own.append(load_scene(path))
        self._list = ChallengeList(own, scores)
        self.first_focus = f"sheet.challenge.{self._list.suggested}"

    def draw_body(self, form: Form, rows: Stack) -> None:
        say, scenes = form.say, self._list.scenes
        rest, make = rows.bottom(40, 12).split(-210, 12)
        note, pager = rest.split(-170, 12)
        form.text(note, say("flicking.about"), 12.5, MUTED, wrap=True, middle=True)
        button(form, "sheet.make", make, say("flicking.make"), self._make)
        cells = rows.rest.grid(_CHALLENGE_COLUMNS, _CHALLENGE_ROWS)
        first = self._page * len(cells)
        for index, cell in enumerate(cells[: len(scenes) - first], first):
            plate(form, f"sheet.challenge.{index}", cell, partial(self._play, scenes[index]))
            _draw_entry(form, Stack(cell.inset(10, 7)), self._list.entry(say, index))
        if (pages := math.ceil(len(scenes) / len(cells))) > 1:
            labels = {page: say("flicking.yours", n=page) for page in range(1, pages)}
            labels = {0: say("flicking.shipped"), **labels}
            stepper(form, "sheet.page", pager, labels, self._page, partial(setattr, self, "_page"))


def _draw_entry(form: Form, rows: Stack, entry: ChallengeEntry) -> None:
    form.text(rows.top(22, 4), entry.title, 14, style="bold")
    par, best = rows.bottom(18, 5).split(50)
    form.text(par, entry.par, 12, MUTED)
    form.text(best, entry.best, 12, MINT if entry.made_par else CREAM, align="right")
    table, area = entry.table, rows.rest
    if entry.made_par:
        form.icon((area.right - 9, area.bottom - 10), "check", MINT)
    box = -table.width / 2, -table.height / 2, table.width / 2, table.height / 2
    view = View.fitting(box, (round(area.width), round(area.height)))
    marker = Marker(form.layer, view, (area.x, area.y))
    top = Rect.around(marker.at((0, 0)), table.width * view.scale, table.height * view.scale)
    form.layer.box(top.inset(-2), AMBER if table.has_rim else NIGHT, 0.7, radius=3)
    form.layer.picture(top, Sprite(swatch, (table.surface.look, _SWATCH)))
    marker.draw(entry.chalk)
    marker.obstacles(table.obstacles)
    marker.coins(entry.poses)
