"""The new-game sheet."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from sandbox.art.palette import MUTED
from sandbox.bots.matches import seats_named
from sandbox.files.settings import CLOCKS, GAME_REFEREES, IDLE_LIMITS, INCREMENTS, PURSES, Setup
from sandbox.files.surfaces import user_surfaces
from sandbox.model import limits
from sandbox.model.currency import CURRENCIES
from sandbox.model.options import FlipStyle, Leave, OnFoul, Win
from sandbox.model.plugins import offered_bots, offered_rules
from sandbox.model.record import HUMAN, LEVELS
from sandbox.model.scene import Scene
from sandbox.model.table import preset_surfaces
from sandbox.presenters.remarks import clock_name, seat_name
from sandbox.window.layout import Rect, Stack
from sandbox.window.services import Services
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Form, button, choice, draw_badge, field, stepper, switch

_LABEL, _TAB = 128, 150  # layout units
_Column = Callable[[Form, Stack], None]


class NewGameSheet(Sheet):
    """With a `table`, the game is played on its coins as they lie, and no purse is asked for."""

    title = "play.new"
    size = (940, 600)
    first_focus = "sheet.start"

    def __init__(
        self,
        services: Services,
        play: Callable[[Setup, Scene | None, int | None], object],
        players: tuple[str, ...] | None,
        table: Scene | None,
    ) -> None:
        self._services, self._play, self._table = services, play, table
        presets = {name: services.say(f"surface.{name}") for name in preset_surfaces()}
        self._surfaces = presets | {name: name for name in user_surfaces()}
        self._setup, self._page = services.settings.setup, "game"
        self._first = 0 if table else None
        # As typed: `Setup` trims a name, which would swallow the space before its next word.
        self._names = [*self._setup.names, *[""] * limits.MAX_PLAYERS][: limits.MAX_PLAYERS]
        self._set("players", players or self._setup.players)
        if self._setup.surface not in self._surfaces:
            self._set("surface", "wood")

    def _set(self, name: str, value: Any) -> None:
        self._setup = replace(self._setup, **{name: value})

    def _set_count(self, count: int) -> None:
        players = self._setup.players
        self._set("players", (*players, *[players[-1]] * count)[:count])
        if self._first is not None and self._first >= count:
            self._first = 0

    def _set_seat(self, seat: int, player: str) -> None:
        players = self._setup.players
        self._set("players", (*players[:seat], player, *players[seat + 1 :]))

    def _set_name(self, seat: int, name: str) -> None:
        self._names[seat] = name[: limits.MAX_NAME_LENGTH]
        self._set("names", tuple(self._names) if any(self._names) else ())

    def _start(self) -> None:
        levels = (player for player in self._setup.players if player in LEVELS)
        level = next(levels, self._services.settings.level)
        self._services.remember(setup=self._setup.without_plugin_bots(level), level=level)
        self._play(self._setup, self._table, self._first)

    def _pages(self) -> dict[str, tuple[_Column, ...]]:
        """The columns under each tab. A column has room for ten rows, or notes."""
        purse = {} if self._table else {"table": (self._draw_purse, self._draw_table)}
        house = {"house": (self._draw_house,)} if offered_rules() else {}
        return {
            "game": (self._draw_players, self._draw_conditions),
            **purse,
            "rules": (self._draw_rules, self._draw_flips),
            **house,
        }

    def draw_body(self, form: Form, rows: Stack) -> None:
        say, pages = form.say, self._pages()
        tabs = {name: say(f"new.page_{name}") for name in pages}
        place = rows.top(36, 18).split(_TAB * len(tabs))[0]
        choice(form, "sheet.page", place, tabs, self._page, partial(setattr, self, "_page"))
        results, start = rows.bottom(46, 8).split(-220, 20)
        self._draw_results(form, results)
        for draw, column in zip(pages[self._page], rows.rest.columns(2, 36), strict=False):
            draw(form, Stack(column))
        button(form, "sheet.start", start, say("new.start"), self._start, icon="play", tone="main")

    def _labelled(self, form: Form, rows: Stack, name: str) -> Rect:
        label, place = rows.top(34, 6).split(_LABEL, 6)
        form.text(label, form.say(f"new.{name}"), 13.5)
        return place

    def _ask(self, form: Form, rows: Stack, name: str, options: Mapping[Any, str]) -> None:
        widget = choice if len(options) <= len(CURRENCIES) else stepper
        place, chosen = self._labelled(form, rows, name), getattr(self._setup, name)
        widget(form, f"sheet.{name}", place, options, chosen, partial(self._set, name))

    def _switch(self, form: Form, rows: Stack, name: str) -> None:
        on, label = getattr(self._setup, name), form.say(f"new.{name}")
        switch(form, f"sheet.{name}", rows.top(30, 4), label, on, partial(self._set, name, not on))

    def _explain(self, form: Form, rows: Stack, key: str) -> None:
        place = rows.top(36, 6).split(_LABEL, 6)[1]
        form.text(place, form.say(key), 12, MUTED, wrap=True)

    def _draw_players(self, form: Form, rows: Stack) -> None:
        say, players = form.say, self._setup.players
        counts = {n: str(n) for n in range(limits.MIN_PLAYERS, limits.MAX_PLAYERS + 1)}
        place = self._labelled(form, rows, "players")
        choice(form, "sheet.players", place, counts, len(players), self._set_count)
        kinds = {HUMAN: say("level.human")}
        kinds |= {level: say("new.computer", level=say(f"level.{level}")) for level in LEVELS}
        kinds |= {name: say("new.computer", level=name) for name in offered_bots()}
        seated = [seat.name for seat in seats_named(players, self._setup.names)]
        names = {seat: seat_name(say, seated, seat) for seat in range(len(players))}
        for seat, player in enumerate(players):
            badge, place = rows.top(34, 6).split(24, 6)
            draw_badge(form, badge.centre, seat)
            place, named = place.split(226, 6)
            if player == HUMAN:
                rename, name = partial(self._set_name, seat), self._names[seat]
                field(form, f"sheet.name.{seat}", named, name, rename, self._start)
                if not name and form.focused != f"sheet.name.{seat}":
                    form.text(named.inset(12, 0), say("new.name"), 13, MUTED)
            stepper(form, f"sheet.seat.{seat}", place, kinds, player, partial(self._set_seat, seat))
        rows.top(8, 0)
        starters: dict[int | None, str] = {None: say("new.by_toss")}
        starters.update(names.items())
        place, pick = self._labelled(form, rows, "first"), partial(setattr, self, "_first")
        stepper(form, "sheet.first", place, starters, self._first, pick)

    def _draw_conditions(self, form: Form, rows: Stack) -> None:
        say, setup = form.say, self._setup
        clocks = {seconds: clock_name(say, seconds) for seconds in sorted({*CLOCKS, setup.clock})}
        self._ask(form, rows, "clock", clocks)
        if setup.clock:
            increments = sorted({*INCREMENTS, setup.increment})
            self._ask(form, rows, "increment", {n: say("unit.time", n=n) for n in increments})
            self._explain(form, rows, "new.clock_note")
        for name in ("hints", "undo", "real_hand"):
            self._switch(form, rows, name)
        form.text(rows.top(36, 6), say("new.real_hand_note"), 12, MUTED, wrap=True)

    def _draw_results(self, form: Form, rect: Rect) -> None:
        say, results = form.say, self._services.settings.results
        played = [
            say("new.result", level=say(f"level.{level}"), won=each.won, lost=each.lost)
            for level in LEVELS
            if (each := results.get(level))
        ]
        if played and self._page == "game":
            lines = Stack(rect)
            form.heading(lines.top(20, 2), say("new.results"))
            form.text(lines.rest, "  ·  ".join(played), 13.5)

    def _draw_purse(self, form: Form, rows: Stack) -> None:
        say = form.say
        self._ask(form, rows, "coins", {count: str(count) for count in PURSES})
        self._ask(form, rows, "currency", {code: say(f"currency.{code}") for code in CURRENCIES})
        counts = {None: say("new.half")} | {n: str(n) for n in range(self._setup.coins + 1)}
        place, chosen = self._labelled(form, rows, "heads"), self._setup.scatter_heads
        stepper(form, "sheet.heads", place, counts, chosen, partial(self._set, "heads"))

    def _draw_table(self, form: Form, rows: Stack) -> None:
        self._ask(form, rows, "surface", self._surfaces)
        for name in ("cafe_table", "rim"):
            self._switch(form, rows, name)
            form.text(rows.top(36, 6), form.say(f"new.{name}_note"), 12, MUTED, wrap=True)

    def _draw_house(self, form: Form, rows: Stack) -> None:
        """The sentences are left out where there is no room for them all."""
        rules, chosen = offered_rules(), set(self._setup.house)
        room = rows.rest.height / len(rules)
        for name, rule in rules.items():
            toggle = partial(self._set, "house", tuple(sorted(chosen ^ {name})))
            place = rows.top(min(30, room), 0)
            switch(form, f"sheet.house.{name}", place, name, name in chosen, toggle)
            if room >= 74:
                form.text(rows.top(36, 8), rule.sentence, 12, MUTED, wrap=True)

    def _draw_rules(self, form: Form, rows: Stack) -> None:
        say, setup = form.say, self._setup
        self._ask(form, rows, "referee", {name: say(f"referee.{name}") for name in GAME_REFEREES})
        self._explain(form, rows, f"referee.{setup.referee}_note")
        self._ask(form, rows, "on_foul", {each: say(f"on_foul.{each}") for each in OnFoul})
        self._ask(form, rows, "leave", {each: say(f"leave.{each}") for each in Leave})
        self._explain(form, rows, f"leave.{setup.leave}_note")
        if setup.leave is Leave.CLUSTER:
            counts = sorted({*IDLE_LIMITS, setup.idle_limit or IDLE_LIMITS[0]})
            self._ask(
                form, rows, "idle_limit", {n: str(n) for n in counts} | {None: say("new.unlimited")}
            )
            self._explain(
                form, rows, "new.idle_limit_note" if setup.idle_limit else "new.endless_note"
            )

    def _draw_flips(self, form: Form, rows: Stack) -> None:
        say, setup = form.say, self._setup
        self._ask(form, rows, "win", {each: say(f"new.win_{each}") for each in Win})
        self._explain(form, rows, f"new.win_{setup.win}_note")
        self._ask(form, rows, "flip", {each: say(f"flip.{each}") for each in FlipStyle})
        self._explain(form, rows, f"flip.{setup.flip}_note")
        if setup.flip is FlipStyle.NEVER:
            return
        tokens = {count: str(count) for count in range(1, limits.MAX_TOKENS + 1)}
        if setup.flip is FlipStyle.MOVER:
            tokens[0] = say("new.unlimited")
        place = self._labelled(form, rows, "tokens")
        stepper(
            form, "sheet.tokens", place, tokens, setup.flip_tokens, partial(self._set, "tokens")
        )
        for name in ("stuck_only", "toss"):
            self._switch(form, rows, name)
