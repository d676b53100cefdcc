"""The sheet that shows scenes as pictures, to open one."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from sandbox.art.palette import AMBER, CORAL, MUTED, NIGHT
from sandbox.art.picture import picture
from sandbox.art.view import Size, View
from sandbox.files.scenes import load_scene
from sandbox.files.words import printable
from sandbox.model.errors import CoinClustersError
from sandbox.presenters.jobs import Latest, Worker
from sandbox.presenters.scene_list import SceneEntry
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Form, pager, pill, plate

_COLUMNS, _ROWS = 4, 3
_PICTURE, _CELL_HEIGHT = (196, 120), 174  # layout units


def _picture_of(path: Path, size: Size) -> Sprite | None:
    try:
        scene = load_scene(path)
        position = scene.position()
    except CoinClustersError:
        return None  # a click on it says why
    image = picture(position, view=View.whole(position.table, size), challenge=scene.challenge)
    return Sprite(image.copy, ())


class ScenesSheet(Sheet):
    """Only the scenes of the page that shows are read, and not in the window's own thread."""

    title = "free.open_title"

    def __init__(
        self,
        entries: Sequence[SceneEntry],
        painter: Worker,
        scale: float,
        choose: Callable[[Path], object],
    ) -> None:
        self._entries, self._choose, self._painting = entries, choose, Latest(painter)
        self._pixels = round(_PICTURE[0] * scale), round(_PICTURE[1] * scale)
        self._rows = min(_ROWS, math.ceil(len(entries) / _COLUMNS))
        self.size = (940, 136 + _CELL_HEIGHT * self._rows)
        self._turn_to(0)

    def leave(self) -> None:
        self._painting.cancel()

    def _turn_to(self, page: int) -> None:
        self._page, first = page, page * _COLUMNS * _ROWS
        self._shown = dict(enumerate(self._entries[first : first + _COLUMNS * _ROWS], first))
        self._pictures: dict[Path, Sprite | None] = {}
        self._paint_next()

    def _paint_next(self) -> None:
        def keep(path: Path, sprite: Sprite | None) -> None:
            self._pictures[path] = sprite
            self._paint_next()

        waiting = (each.path for each in self._shown.values() if each.path not in self._pictures)
        if path := next(waiting, None):
            self._painting.start(partial(_picture_of, path, self._pixels), partial(keep, path))

    def draw_body(self, form: Form, rows: Stack) -> None:
        tip, corner = rows.bottom(36, 12).split(-160, 12)
        form.text(tip, form.say("free.drop"), 13, MUTED, wrap=True, middle=True)
        cells = rows.rest.grid(_COLUMNS, self._rows)
        for (number, entry), cell in zip(self._shown.items(), cells, strict=False):
            plate(form, f"sheet.entry.{number}", cell, partial(self._choose, entry.path))
            lines = Stack(cell.inset(9))
            frame = Rect.around(lines.top(_PICTURE[1], 4).centre, *_PICTURE)
            form.layer.box(frame, NIGHT)
            if sprite := self._pictures.get(entry.path):
                form.layer.picture(frame, sprite)
            elif entry.path in self._pictures:
                form.text(frame.inset(8), form.say("games.damaged"), 13, CORAL, wrap=True)
            if entry.own:
                pill(form, (frame.right - 30, frame.y + 15), form.say("free.yours"), AMBER, 11)
            form.text(lines.rest, printable(entry.title), 13.5, style="bold", align="centre")
        pages = math.ceil(len(self._entries) / len(cells))
        pager(form, corner, self._page, pages, self._turn_to)
