"""Editing the free table: the tools and forms that change it."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

from sandbox.art import sound
from sandbox.art.palette import AMBER, CREAM
from sandbox.art.poses import Pose
from sandbox.files.language import Language
from sandbox.model import limits
from sandbox.model.coin import Coin, Face, Point
from sandbox.model.currency import CURRENCIES, load_currency, value_label
from sandbox.model.position import Position, require_coin_count
from sandbox.model.schema import Word
from sandbox.model.table import Edge, Obstacle, ObstacleKind, require_obstacle_count
from sandbox.presenters import marks
from sandbox.presenters.animation import Tabletop
from sandbox.presenters.edited_table import EditedTable
from sandbox.presenters.forms import (
    MORE,
    FormField,
    FormOption,
    FormPresenter,
    FormSlider,
    worded_options,
)
from sandbox.presenters.marks import Mark, ObstacleMark
from sandbox.presenters.patches import PatchTool, outline_marks
from sandbox.presenters.placing import (
    kept_on,
    obstacle_at,
    placed_coin,
    placed_obstacle,
)

_PUT_DOWN = 60.0  # mm/s: how hard a thing that is added sounds
_COIN_SLIDERS = {
    "value": FormSlider(1, 500, 1, 0, "", (1, limits.MAX_VALUE)),
    "diameter": FormSlider(10, 60, 0.5, 1, "mm", (limits.MIN_DIAMETER, limits.MAX_DIAMETER)),
    "mass": FormSlider(0.5, 50, 0.5, 1, "g", (limits.MIN_MASS, limits.MAX_MASS)),
}
_ANY_DIAMETER = limits.MIN_OBSTACLE_DIAMETER, limits.MAX_OBSTACLE_DIAMETER
_DIAMETERS = {
    ObstacleKind.CUP: FormSlider(40, 140, 1, 0, "mm", _ANY_DIAMETER),
    ObstacleKind.SAUCER: FormSlider(60, 260, 2, 0, "mm", _ANY_DIAMETER),
    ObstacleKind.PEG: FormSlider(3, 50, 1, 0, "mm", _ANY_DIAMETER),
}
_SIDE = FormSlider(100, 1200, 10, 0, "mm", (limits.MIN_TABLE_SIDE, limits.MAX_TABLE_SIDE))
_BOUNCE = FormSlider(0, 1, 0.01, 2)


class Tool(Word):
    FINGER = "finger"
    PLACE = "place"
    ADD = "add"
    REMOVE = "remove"
    FLIP = "flip"
    RULER = "ruler"


class Tools:
    """The tool in hand, and what a press or a drag with it does. The finger is the table's own.

    The add tool puts down `obstacle` or the stock of `patches` if there is one, and else the coin
    `stock`. `selected` is the index of the obstacle that the sliders change.
    """

    def __init__(self, table: EditedTable, tabletop: Tabletop, currency: str) -> None:
        self._table, self._sounds = table, tabletop.sounds
        self.tool = Tool.FINGER
        self.stock = _purse(currency, Face.HEADS)[-1]
        self.obstacle: Obstacle | None = None
        self.selected: int | None = None
        self.patches = PatchTool(table)
        self.ruler: tuple[Point, Point] | None = None

    def deselect(self) -> None:
        self.selected = self.patches.selected = None

    @property
    def selection(self) -> Obstacle | None:
        obstacles, index = self._table.position.table.obstacles, self.selected
        return obstacles[index] if index is not None and index < len(obstacles) else None

    def press(self, place: Point) -> Callable[[Point], object] | None:
        """Use the tool at `place`, and return what dragging then does, if anything."""
        table, tool = self._table, self.tool
        now = table.now
        coin = now.coin_at(place)
        if tool is Tool.RULER:
            self.ruler = (coin.centre if coin else place,) * 2
            return self._measure
        if tool is Tool.PLACE and (reshape := self.patches.take_handle(place)):
            return reshape
        if tool is Tool.ADD and (patch := self.patches.stock_at(place)):
            self.patches.add(patch)
            self.tool = Tool.PLACE  # so that its handles work at once
            return self.patches.take(place)
        if tool is Tool.ADD and (stock := self._stock_at(place)):
            if isinstance(stock, Obstacle):
                self._add_obstacle(stock)
                return partial(self._carry_obstacle, (0.0, 0.0))
            self._add_coin(stock)
        elif coin and tool is Tool.PLACE:
            table.remember()
            return partial(self._carry_coin, coin.id, _grip(coin.centre, place))
        elif coin and tool is Tool.FLIP:
            table.flip(coin)
        elif coin and tool is Tool.REMOVE:
            table.ease_to(Position(now.table, tuple(c for c in now.coins if c.id != coin.id)))
        elif tool is not Tool.FLIP:
            self.selected = obstacle_at(now.table, place)
            under = self.selected is None and tool is not Tool.ADD
            self.patches.selected = self.patches.index_at(place) if under else None
            if tool is Tool.REMOVE:
                self.remove_selected()
            elif obstacle := self.selection:
                table.remember()
                return partial(self._carry_obstacle, _grip(obstacle.centre, place))
            return self.patches.take(place)
        return None

    def _stock_at(self, place: Point) -> Coin | Obstacle | None:
        """What the add tool would put down there."""
        now = self._table.now
        if self.patches.stock:
            return None
        if self.obstacle is None:
            return placed_coin(now, self.stock.moved_to(place))
        table, under = now.table, obstacle_at(now.table, place)
        on_its_like = under is not None and table.obstacles[under].kind is self.obstacle.kind
        if not table.covers(place) or on_its_like:
            return None
        return placed_obstacle(now, replace(self.obstacle, x=place[0], y=place[1]))

    def _add_coin(self, coin: Coin) -> None:
        now = self._table.now
        require_coin_count(len(now.coins) + 1, refereed=False)
        taken = {each.id for each in now.coins}
        coin_id = next(str(n) for n in itertools.count(1) if str(n) not in taken)
        self._table.edit(Position(now.table, (*now.coins, replace(coin, id=coin_id))))
        self._sounds.clink(coin, coin, _PUT_DOWN)

    def _add_obstacle(self, obstacle: Obstacle) -> None:
        count = len(self._table.position.table.obstacles)
        require_obstacle_count(count + 1)
        self._table.edit(self._with_obstacles(count, obstacle))
        self.selected = count
        self._sounds.play(sound.strike, obstacle.kind, gain=sound.clink_gain(_PUT_DOWN))

    def remove_selected(self) -> None:
        self.patches.change(None)
        if self.selection and self.selected is not None:
            self._table.edit(self._with_obstacles(self.selected))
            self.selected = None

    def _with_obstacles(self, index: int, *obstacles: Obstacle) -> Position:
        """Return the position with these in place of the obstacle at `index`."""
        now = self._table.now
        old = now.table.obstacles
        table = replace(now.table, obstacles=(*old[:index], *obstacles, *old[index + 1 :]))
        return Position(table, now.coins)

    def _measure(self, place: Point) -> None:
        if self.ruler:
            coin = self._table.now.coin_at(place)
            self.ruler = self.ruler[0], coin.centre if coin else place

    def _carry_coin(self, coin_id: str, grip: Point, place: Point) -> None:
        now = self._table.now
        wanted = now.coin(coin_id).at_rest().moved_to((place[0] + grip[0], place[1] + grip[1]))
        if placed := placed_coin(now, wanted):
            self._table.set(now.with_coins(placed))

    def _carry_obstacle(self, grip: Point, place: Point) -> None:
        if (obstacle := self.selection) and self.selected is not None:
            wanted = replace(obstacle, x=place[0] + grip[0], y=place[1] + grip[1])
            if placed := placed_obstacle(self._table.now, wanted):
                self._table.set(self._with_obstacles(self.selected, placed))

    def marks(self, pointed_at: Point | None) -> list[Mark]:
        """The ruler, the selection, and what the tool would add or work on."""
        shown: list[Mark] = [marks.ruler(*self.ruler)] if self.ruler else []
        if selection := self.selection:
            shown.append(marks.halo(selection.centre, selection.radius))
        shown += self.patches.marks()
        if pointed_at is None or self.tool is Tool.FINGER or self.patches.dragging:
            return shown
        now, coins_only = self._table.now, self.tool in (Tool.FLIP, Tool.RULER)
        stock = self._stock_at(pointed_at) if self.tool is Tool.ADD else None
        index = None if coins_only else obstacle_at(now.table, pointed_at)
        under = now.coin_at(pointed_at) if index is None else now.table.obstacles[index]
        patch = None if coins_only or self.tool is Tool.ADD else self.patches.index_at(pointed_at)
        if self.tool is Tool.ADD and (laid := self.patches.stock_at(pointed_at)):
            shown += outline_marks(laid, AMBER)
        elif isinstance(stock, Obstacle):
            shown.append(ObstacleMark(stock.kind, stock.centre, stock.diameter))
        elif stock:
            shown.append(marks.ghost(Pose.of(stock)))
        elif under:
            shown.append(marks.halo(under.centre, under.radius))
        elif patch is not None and patch != self.patches.selected:
            shown += outline_marks(now.table.patches[patch], CREAM)
        return shown

    def change_obstacle(self, field: str, value: Any) -> None:
        """Change the one that is selected, and those of its kind that are still to be added."""
        if (old := self.selection) and self.selected is not None:
            changed = self._with_obstacles(self.selected, replace(old, **{field: value}))
            self._table.rebuild(changed.table, f"{field} {self.selected}")
        if self.obstacle and (not old or old.kind is self.obstacle.kind):
            self.obstacle = replace(self.obstacle, **{field: value})


class PurseForm(FormPresenter):
    """The coin that the add tool puts down: one of a currency's, or one's own.

    The note on "value" is that value as it is written in the currency.
    """

    def __init__(self, tools: Tools) -> None:
        self._tools = tools

    def coins(self) -> list[Coin]:
        """Those that the field "coin" offers."""
        return list(_purse(self._tools.stock.currency, self._tools.stock.face))

    def _fields(self, say: Language) -> Iterator[FormField]:
        stock, coins = self._tools.stock, self.coins()
        values = [FormOption(coin.value, value_label(coin.currency, coin.value)) for coin in coins]
        yield FormField("currency", "", stock.currency, worded_options(say, "currency", CURRENCIES))
        yield FormField("coin", "", stock.value if stock in coins else None, values)
        yield FormField("face", "", stock.face, worded_options(say, "face", Face))
        for key, slider in _COIN_SLIDERS.items():
            note = value_label(stock.currency, stock.value) if key == "value" else ""
            yield FormField(key, say(f"free.{key}"), getattr(stock, key), slider=slider, note=note)

    def _set(self, key: str, value: Any) -> None:
        stock = self._tools.stock
        if key == "currency":
            stock = _purse(value, stock.face)[-1]
        elif key == "coin":
            stock = load_currency(stock.currency).mint("", value, stock.face)
        elif key == "face":
            stock = replace(stock, face=value)
        else:
            stock = replace(stock, hole=0.0, **{key: round(value) if key == "value" else value})
        self._tools.stock = stock


class BuildForm(FormPresenter):
    """The table's size and edge, and the obstacle that is selected or is to be added."""

    def __init__(self, table: EditedTable, tools: Tools) -> None:
        self._table, self._tools = table, tools

    def _fields(self, say: Language) -> Iterator[FormField]:
        table, tools = self._table.position.table, self._tools
        stock = tools.obstacle if tools.tool is Tool.ADD else None
        kinds = worded_options(say, "obstacle", ObstacleKind)
        yield FormField("obstacle", "", stock.kind if stock else None, kinds)
        if shown := tools.selection or stock:
            label = say(f"obstacle.{shown.kind}_size")
            yield FormField("size", label, shown.diameter, slider=_DIAMETERS[shown.kind])
            yield _bounce_field(say, "bounce", shown.restitution)
        for side in ("width", "height"):
            yield FormField(side, say(f"build.{side}"), getattr(table, side), slider=_SIDE)
        yield FormField("edge", "", table.edge, worded_options(say, "build", Edge))
        if table.has_rim:
            yield _bounce_field(say, "rim_bounce", table.edge_restitution)

    def _set(self, key: str, value: Any) -> None:
        tools, old = self._tools, self._table.position.table
        if key == "obstacle":
            tools.obstacle, tools.patches.stock = Obstacle.usual(ObstacleKind(value), 0, 0), None
            tools.deselect()
        elif key in ("size", "bounce"):
            tools.change_obstacle("diameter" if key == "size" else "restitution", value)
        else:
            field = "edge_restitution" if key == "rim_bounce" else key
            table = replace(old, obstacles=(), patches=(), **{field: value})
            obstacles = tuple(kept_on(table, each) for each in old.obstacles)
            patches = tuple(kept_on(table, each) for each in old.patches)
            self._table.rebuild(replace(table, obstacles=obstacles, patches=patches), key)


def _bounce_field(say: Language, key: str, value: float) -> FormField:
    label, note = say(f"build.{key}"), say(f"build.{key}_note")
    return FormField(key, label, value, slider=_BOUNCE, note=note, page=MORE)


@cache
def _purse(code: str, face: Face) -> tuple[Coin, ...]:
    """One of each of a currency's coins, the most valuable last."""
    currency = load_currency(code)
    return tuple(currency.mint("", value, face) for value in currency.values)


def _grip(centre: Point, place: Point) -> Point:
    return centre[0] - place[0], centre[1] - place[1]
