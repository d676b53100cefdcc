"""A flicking challenge: its table, its task and the score."""

import math
from dataclasses import replace
from functools import partial

from sandbox.art.palette import AMBER, CORAL, CREAM, MINT, MUTED, NIGHT
from sandbox.files.saves import challenges_folder, new_scene_path
from sandbox.files.scenes import save_scene
from sandbox.files.scores import keep_score, load_scores, score_key, shipped_challenges
from sandbox.model.challenge import Score
from sandbox.model.limits import MAX_SOLUTION
from sandbox.model.scene import Scene
from sandbox.presenters.challenge import chalk_marks, part_marks, score_words, task, title
from sandbox.presenters.finger import GHOST
from sandbox.window.flicking.table import FlickingTable
from sandbox.window.layout import Rect, Stack
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.sheets.lists import NameSheet
from sandbox.window.table.marks import Marker
from sandbox.window.widgets import Action, Form, button, button_row, ending_banner, pill, task_box

_SIGHT_LINE = 130.0  # layout units: it shows the direction, and never the distance


class FlickingScreen(Screen):
    """On `trial` from the editor, it keeps no score, and a success can be saved as the solution."""

    title = "flicking.title"

    def __init__(
        self, services: Services, go: Routes, scene: Scene, *, trial: bool = False
    ) -> None:
        self.table = FlickingTable(services.speaker, go.layout, scene, self._count)
        super().__init__(services, go, self.table.view, self.table.finger)
        self.mouse = self.table
        self._scene, self._trial, self._key = scene, trial, score_key(scene)
        self._challenge = self.table.attempt.challenge
        self.best: Score | None = None
        self._improved = False
        services.writer.wait()
        with services.reporting():
            self.best = load_scores().get(self._key)

    def _count(self) -> None:
        score = self.table.attempt.score
        assert score is not None
        self._improved = self.best is not None and score < self.best
        self.best = min(score, self.best or score)
        if not self._trial:
            self.services.writer.submit(partial(keep_score, self._key, score))

    def close(self) -> None:
        self.table.let_go()
        self.table.finger.drop()
        super().close()

    def key(self, key: str) -> bool:
        if key == "escape" and self.table.finger.holding:
            self.table.let_go()
        elif key == "escape" and self._trial:
            self.go.back_to_editor()
        elif key == "r":
            self.table.restart()
        elif key == "enter" and (ending := self._ending()):
            next(iter(ending.values()))()
        else:
            return super().key(key)
        return True

    def _ask_name(self) -> None:
        self.go.open(NameSheet("flicking.name", self._save))

    def _save(self, name: str) -> None:
        attempt = self.table.attempt
        solution = attempt.played if len(attempt.played) <= MAX_SOLUTION else ()
        challenge = replace(self._challenge, solution=solution)
        path = new_scene_path(name, challenges_folder())
        save_scene(replace(self._scene, name=name, challenge=challenge), path)
        self.services.tell("notice.saved", path=path)
        self.go.open_file(path)

    def _ending(self) -> dict[str, Action]:
        """What to offer once the goal is met, the most likely first."""
        table, shipped = self.table, shipped_challenges()
        if not table.attempt.score:
            return {}
        retry: dict[str, Action] = {"ending.retry": table.restart}
        if table.showing:
            return {"flicking.your_turn": table.restart}
        if self._trial:
            return {"free.save": self._ask_name} | retry
        later = [scene for key, scene in shipped.items() if key > self._key]
        if self._key in shipped and later:
            return {"ending.next": partial(self.go.flicking, later[0])} | retry
        return {"ending.list": self.go.list_challenges} | retry

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say, table, challenge = form.say, self.table, self._challenge
        named = say("flicking.trial") if self._trial else title(say, self._key, self._scene)
        form.text(rows.top(30, 6), named, 19, style="bold")
        task_box(form, rows.top(128, 10), task(say, challenge))
        self._draw_score(form, rows)
        tip = "flicking.spin_tip" if challenge.spin else "flicking.tip"
        form.text(rows.top(88, 6), say(tip), 12.5, MUTED, wrap=True)
        first, second = rows.bottom(38).columns(2)
        if self._trial:
            both = first._replace(width=second.right - first.x)
            button(form, "editor", both, say("flicking.editor"), self.go.back_to_editor)
        else:
            button(form, "list", first, say("ending.list"), self.go.list_challenges)
            edit = partial(self.go.free_play, self._scene)
            button(form, "edit", second, say("flicking.edit"), edit)
        retry, show = rows.bottom(38).columns(2)
        button(form, "retry", retry, say("ending.retry"), table.restart, tip="R")
        solve = table.show_solution if challenge.solution else None
        button(form, "solution", show, say("flicking.show"), solve)
        table.finger.draw_figures(form, rows.top(min(170, rows.rest.height)))

    def _draw_score(self, form: Form, rows: Stack) -> None:
        say, attempt, challenge = form.say, self.table.attempt, self._challenge
        figures = {"flicks": attempt.flicks, "par": challenge.par}
        for (name, figure), cell in zip(
            figures.items(), rows.top(34, 2).columns(2, 24), strict=True
        ):
            over = figure > challenge.par
            form.text(cell.split(-36)[0], say(f"flicking.{name}"), 13, MUTED)
            form.text(cell, str(figure), 26, CORAL if over else CREAM, style="title", align="right")
        row = rows.top(24, 10)
        form.text(row.split(90)[0], say("flicking.best"), 13, MUTED)
        best = score_words(say, challenge, self.best) if self.best else "—"
        form.text(row.split(90)[1], best, 14, MINT, style="bold", align="right")

    def draw_markings(self, marker: Marker) -> None:
        marker.draw(chalk_marks(self._challenge, self.table.finger.position))

    def draw_table(self, marker: Marker, form: Form) -> None:
        table, finger = self.table, self.table.finger
        if finger.shot and not finger.run:
            marker.traced_route(finger.shot.trace.path, GHOST)
        if (aim := finger.aim) and (flick := aim.flick):
            reach = aim.coin.radius + _SIGHT_LINE / marker.scale
            end = (
                aim.coin.x + reach * math.cos(flick.angle),
                aim.coin.y + reach * math.sin(flick.angle),
            )
            marker.route([aim.coin.centre, end], CREAM)
        marker.coins(finger.poses())
        if not (finger.run or self.view.animation or table.attempt.score):
            marker.draw(part_marks(self._challenge, self.view.position))
        # From the same place, the last pull is something to correct.
        if aim and (last := table.last_aim) and last.coin.centre == aim.coin.centre:
            for width, colour in ((4.5, NIGHT), (2, GHOST)):
                marker.layer.ring(marker.at(last.pulled), 7, width, colour)
        finger.draw(marker, form)

    def draw_over(self, form: Form, area: Rect) -> None:
        super().draw_over(form, area)
        say, table, attempt = form.say, self.table, self.table.attempt
        top = area.centre[0], area.y + 34
        if attempt.score:
            self._draw_ending(form, area, attempt.score)
        elif table.showing:
            pill(form, top, say("flicking.showing"), AMBER, 15)
        elif table.strayed or not (attempt.flicks or table.last_aim):
            pill(form, top, say("flicking.how"), AMBER, 15)
        elif attempt.fault and not table.finger.run:
            pill(form, top, say(f"fault.{attempt.fault}"), CORAL, 15)
        if attempt.rounds > 1 and not attempt.score:
            done = len(attempt.distances)
            surface = say(f"surface.{self._challenge.surfaces[done]}")
            pill(form, (top[0], area.bottom - 30), f"{surface}  ·  {done + 1} / {attempt.rounds}")

    def _draw_ending(self, form: Form, area: Rect, score: Score) -> None:
        say, par, actions = form.say, self._challenge.par, self._ending()
        verdict = "under" if score.flicks < par else "on" if score.flicks == par else "over"
        verdict = "shown" if self.table.showing else "record" if self._improved else verdict
        words, buttons = ending_banner(form, area)
        headline, figures = words.split(-170)
        form.text(headline, say(f"flicking.{verdict}"), 24, AMBER, style="title")
        form.text(figures, score_words(say, self._challenge, score), 15, align="right")
        button_row(form, buttons, actions)
