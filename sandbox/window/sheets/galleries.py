"""The sheets that offer things to play: lessons, puzzles, challenges and saved games."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sandbox.art.level import bubble_of, level_image
from sandbox.art.palette import AMBER, CORAL, CREAM, MINT, MUTED, NIGHT, PANEL_LINE
from sandbox.art.picture import picture
from sandbox.art.tables import as_seen, backdrop
from sandbox.art.view import Size, View
from sandbox.files.courses import course
from sandbox.files.language import Language
from sandbox.files.records import load_record
from sandbox.files.saves import saved_challenges
from sandbox.files.scenes import load_scene
from sandbox.files.scores import load_scores, shipped_challenges
from sandbox.files.settings import Settings
from sandbox.model.challenge import Score
from sandbox.model.errors import CoinClustersError
from sandbox.model.record import Record
from sandbox.model.scene import Scene
from sandbox.presenters.challenge import ChallengeEntry, ChallengeList
from sandbox.presenters.galleries import GRADES, course_gallery
from sandbox.presenters.jobs import Latest, Worker
from sandbox.presenters.remarks import line_up, moves_played, result
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.marker import Marker
from sandbox.window.services import Services
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Action, Form, button, pager, plate, stepper

_CELL_HEIGHT = 80


class CourseSheet(Sheet):
    def __init__(self, name: str, settings: Settings, choose: Callable[[str], object]) -> None:
        self._name, self._choose = name, choose
        self._gallery = partial(
            course_gallery, name=name, solved=settings.solved, hinted=settings.hinted
        )
        self.title = "start.learn" if name == "lessons" else "start.puzzles"
        self._columns = 4 if name == "lessons" else 6
        self._rows = max(1, math.ceil(len(course(name)) / self._columns))
        self.size = (860, 160 + _CELL_HEIGHT * self._rows)
        self.first_focus = f"sheet.{self._gallery(Language('en')).suggested or ''}"

    def draw_body(self, form: Form, rows: Stack) -> None:
        gallery = self._gallery(form.say)
        form.text(rows.bottom(52, 12), gallery.about, 12.5, MUTED, wrap=True, middle=True)
        cells = rows.rest.grid(self._columns, self._rows)
        for entry, cell in zip(gallery.entries, cells, strict=False):
            tip = form.say("puzzle.hinted") if entry.state == "hinted" else ""
            plate(form, f"sheet.{entry.name}", cell, partial(self._choose, entry.name), tip=tip)
            lines = Stack(cell.inset(12, 8))
            top = lines.top(28, 2)
            form.text(top, str(entry.number), 20, AMBER, style="title")
            if entry.state == "solved":
                form.icon((top.x + 36, top.centre[1]), "check", MINT)
            elif entry.state == "hinted":
                form.icon((top.x + 36, top.centre[1]), "hint", AMBER)
            form.text(lines.rest, entry.title, 14 if self._name == "lessons" else 13)
            if self._name == "puzzles":
                _draw_grade(form, top, entry.grade)


def _draw_grade(form: Form, rect: Rect, grade: int) -> None:
    for pip in range(GRADES):
        centre = rect.right - 3 - 9 * (GRADES - 1 - pip), rect.centre[1]
        form.layer.disc(centre, 3, AMBER if pip < grade else PANEL_LINE)


_CHALLENGE_COLUMNS, _CHALLENGE_ROWS = 6, 3


def stored_scores(services: Services) -> dict[str, Score]:
    """A file that cannot be read is reported, and gives none."""
    services.writer.wait()  # for a score that was just made
    with services.reporting():
        return load_scores()
    return {}


class ChallengesSheet(Sheet):
    """The shipped ones fill the first page, and the player's own follow."""

    title = "start.challenges"
    size = (1050, 670)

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
        firsts = [0, *range(len(shipped_challenges()), len(scenes), len(cells)), len(scenes)]
        for index, cell in zip(range(*firsts[self._page : self._page + 2]), cells, strict=False):
            plate(form, f"sheet.challenge.{index}", cell, partial(self._play, scenes[index]))
            _draw_entry(form, Stack(cell.inset(10, 7)), self._list.entry(say, index))
        if (pages := len(firsts) - 1) > 1:
            labels = {page: say("flicking.yours", n=page) for page in range(1, pages)}
            labels = {0: say("flicking.shipped"), **labels}
            stepper(form, "sheet.page", pager, labels, self._page, partial(setattr, self, "_page"))


def _draw_entry(form: Form, rows: Stack, entry: ChallengeEntry) -> None:
    form.text(rows.top(22, 4), entry.title, 14, style="bold")
    form.text(rows.bottom(16, 0), entry.best, 12, MINT if entry.made_par else CREAM)
    form.text(rows.bottom(16, 3), entry.par, 12, MUTED)
    table, area = entry.table, rows.rest
    box = -table.width / 2, -table.height / 2, table.width / 2, table.height / 2
    view = View.fitting(box, (round(area.width), round(area.height)))
    marker = Marker(form.layer, view, (area.x, area.y))
    top = Rect.around(marker.at((0, 0)), table.width * view.scale, table.height * view.scale)
    form.layer.box(top.inset(-2), AMBER if table.has_rim else NIGHT, 0.7, radius=3)
    pixels = round(top.width * form.layer.scale), round(top.height * form.layer.scale)
    ground = replace(as_seen(table), obstacles=()), View((0, 0), pixels[0] / table.width, pixels)
    form.layer.picture(top, Sprite(backdrop, ground))
    if table.slope:
        level = Sprite(level_image, (round(24 * form.layer.scale), bubble_of(table)))
        form.layer.picture(Rect(top.x + 2, top.y + 2, 24, 24), level)
    marker.draw(entry.chalk)
    marker.obstacles(table.obstacles)
    marker.coins(entry.poses)
    if entry.made_par:
        form.layer.disc((top.right - 12, top.bottom - 12), 10, NIGHT)
        form.icon((top.right - 12, top.bottom - 12), "check", MINT, 15)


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
