"""The list of lessons, or of puzzles."""

import math
from collections.abc import Callable
from functools import partial

from sandbox.art.palette import AMBER, MINT, MUTED, PANEL_LINE
from sandbox.files.courses import course, solved_mark
from sandbox.files.scenes import load_scene
from sandbox.files.settings import Settings
from sandbox.model.scene import Goal
from sandbox.window.layout import Rect, Stack
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Form, plate

_GRADES = 5
_CELL_HEIGHT = 80


class CourseSheet(Sheet):
    def __init__(self, name: str, settings: Settings, choose: Callable[[str], object]) -> None:
        self._lessons, self._choose = name == "lessons", choose
        self._solved = {each for each in course(name) if solved_mark(each) in settings.solved}
        self._hinted = {each for each in course(name) if solved_mark(each) in settings.hinted}
        self.title = "start.learn" if self._lessons else "start.puzzles"
        self._goals = {each: load_scene(each).goal or Goal("win") for each in course(name)}
        self._columns = 4 if self._lessons else 6
        self._rows = max(1, math.ceil(len(self._goals) / self._columns))
        self.size = (860, 160 + _CELL_HEIGHT * self._rows)
        unsolved = (each for each in self._goals if each not in self._solved | self._hinted)
        self.first_focus = f"sheet.{next(unsolved, '')}"

    def draw_body(self, form: Form, rows: Stack) -> None:
        say = form.say
        note = say("lesson.about" if self._lessons else "puzzle.proof")
        form.text(rows.bottom(52, 12), note, 12.5, MUTED, wrap=True, middle=True)
        cells = rows.rest.grid(self._columns, self._rows)
        for number, ((name, goal), cell) in enumerate(
            zip(self._goals.items(), cells, strict=False)
        ):
            hinted = name in self._hinted and name not in self._solved
            tip = say("puzzle.hinted") if hinted else ""
            plate(form, f"sheet.{name}", cell, partial(self._choose, name), tip=tip)
            lines = Stack(cell.inset(12, 8))
            top = lines.top(28, 2)
            form.text(top, str(number + 1), 20, AMBER, style="title")
            if name in self._solved:
                form.icon((top.x + 36, top.centre[1]), "check", MINT)
            elif hinted:
                form.icon((top.x + 36, top.centre[1]), "hint", AMBER)
            if self._lessons:
                form.text(lines.rest, say(f"lesson.{name.partition('/')[2]}_title"), 14)
            else:
                form.text(lines.rest, say("puzzle.short", n=goal.moves), 13)
                _draw_grade(form, top, goal.grade)


def _draw_grade(form: Form, rect: Rect, grade: int) -> None:
    for pip in range(_GRADES):
        centre = rect.right - 3 - 9 * (_GRADES - 1 - pip), rect.centre[1]
        form.layer.disc(centre, 3, AMBER if pip < grade else PANEL_LINE)
