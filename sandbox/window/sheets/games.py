"""The list of saved games, each with a small picture, its players and its result."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sandbox.art.palette import AMBER, CORAL, CREAM, MUTED, NIGHT
from sandbox.art.picture import picture
from sandbox.art.view import Size, View
from sandbox.files.records import load_record
from sandbox.model.errors import CoinClustersError
from sandbox.model.record import Record
from sandbox.presenters.jobs import Latest, Worker
from sandbox.presenters.remarks import line_up, moves_played, result
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Form, button, pager, plate

_GAME_COLUMNS, _GAME_ROWS = 2, 4
_PICTURE = (128, 96)  # layout units


@dataclass(frozen=True)
class _Preview:
    record: Record
    picture: Sprite


def _preview(path: Path, size: Size) -> _Preview | None:
    try:
        record = load_record(path)
    except CoinClustersError:
        return None  # a click on it says why
    last = record.positions[-1]
    image = picture(last, view=View.framing(last, size, room=0.9, obstacles=True))
    return _Preview(record, Sprite(image.copy, ()))


class GamesSheet(Sheet):
    """Only the games of the page that shows are read, and not in the window's own thread."""

    title = "start.games"
    size = (960, 630)

    def __init__(
        self,
        paths: Sequence[Path],
        painter: Worker,
        scale: float,
        review: Callable[[Path], object],
        resume: Callable[[Path], object],
    ) -> None:
        self._paths, self._review, self._resume = paths, review, resume
        self._pixels = round(_PICTURE[0] * scale), round(_PICTURE[1] * scale)
        self._reading = Latest(painter)
        self._turn_to(0)

    def _turn_to(self, page: int) -> None:
        self._page, first = page, page * _GAME_COLUMNS * _GAME_ROWS
        self._shown = dict(
            enumerate(self._paths[first : first + _GAME_COLUMNS * _GAME_ROWS], first)
        )
        self._previews: dict[Path, _Preview | None] = {}
        self._read_next()

    def _read_next(self) -> None:
        def keep(path: Path, preview: _Preview | None) -> None:
            self._previews[path] = preview
            self._read_next()

        if path := next((p for p in self._shown.values() if p not in self._previews), None):
            self._reading.start(partial(_preview, path, self._pixels), partial(keep, path))

    def draw_body(self, form: Form, rows: Stack) -> None:
        tip, corner = rows.bottom(36, 12).split(-160, 12)
        form.text(tip, form.say("start.games_tip"), 13, MUTED, wrap=True, middle=True)
        cells = rows.rest.grid(_GAME_COLUMNS, _GAME_ROWS)
        for (number, path), cell in zip(self._shown.items(), cells, strict=False):
            self._draw_game(form, cell, number, path)
        pages = math.ceil(len(self._paths) / len(cells))
        pager(form, corner, self._page, pages, self._turn_to)

    def _draw_game(self, form: Form, cell: Rect, number: int, path: Path) -> None:
        say, preview = form.say, self._previews.get(path)
        plate(form, f"sheet.entry.{number}", cell, partial(self._review, path))
        left, words = cell.inset(10).split(_PICTURE[0], 14)
        frame, lines = Rect.around(left.centre, *_PICTURE), Stack(words)
        names, ending = lines.top(42, 0), lines.top(32, 0)
        form.text(lines.rest, path.stem, 12, MUTED)
        if preview is None:
            form.layer.box(frame, NIGHT)
            form.text(names, say("games.damaged") if path in self._previews else "", 14, CORAL)
            return
        record = preview.record
        form.layer.picture(frame, preview.picture)
        players = line_up(say, record.players)
        form.text(names, players, 14.5, style="bold", wrap=True, middle=True)
        moves = moves_played(record.scene.rules, record.turns)
        form.text(lines.rest, say("games.moves", n=moves), 12, MUTED, align="right")
        if record.over:
            form.text(ending, result(say, record), 13.5, CREAM)
            return
        state, place = ending.split(-120, 8)
        form.text(state, say("games.unfinished"), 13.5, AMBER)
        resume, label = partial(self._resume, path), say("start.continue")
        button(form, f"sheet.continue.{number}", place.inset(0, 2), label, resume, tone="main")
