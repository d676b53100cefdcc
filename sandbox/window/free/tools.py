"""The tools of free play, and what each does to the table."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sandbox.art import sound
from sandbox.model.coin import Coin, Face, Point
from sandbox.model.currency import load_currency
from sandbox.model.position import Position, require_coin_count
from sandbox.model.table import Obstacle, require_obstacle_count
from sandbox.presenters.placing import obstacle_at, placed_coin, placed_obstacle
from sandbox.window.free.draft import Draft
from sandbox.window.free.table import FreeTable
from sandbox.window.table.view import Button

TOOLS = ("finger", "place", "add", "remove", "flip", "ruler")
_PUT_DOWN = 60.0  # mm/s: how hard a thing that is added sounds


class Tools:
    """The `MouseHandler` of free play.

    The add tool puts down `obstacle` if there is one, and else the coin `stock`. `selected` is
    the index of the obstacle that the panel's sliders change.
    """

    def __init__(self, table: FreeTable, draft: Draft) -> None:
        self._table, self._view, self._finger, self._draft = table, table.view, table.finger, draft
        currency = load_currency(table.scene.currency)
        self.stock = currency.mint("", currency.values[-1], Face.HEADS)
        self.obstacle: Obstacle | None = None
        self.selected: int | None = None
        self.tool = TOOLS[0]
        self.ruler: tuple[Point, Point] | None = None
        self._dragging: Callable[[Point], object] | None = None

    def choose(self, tool: str) -> None:
        self.let_go()
        self.tool, self._finger.chosen, self._draft.picking = tool, tool == "finger", None

    def undo(self) -> None:
        self.let_go()
        self.selected = None
        self._table.undo()

    def shoot_again(self) -> None:
        """On the table as it is now, unless that leaves the coins no room."""
        if shot := self._finger.shot:
            self.let_go()
            if self._table.refit(shot.before, self._table.position.table):
                self._finger.shot = replace(shot, before=self._table.position)
                self._finger.shoot_again()
                self._finger.ghost = shot

    @property
    def in_hand(self) -> Obstacle | None:
        """The obstacle that is selected."""
        obstacles, index = self._table.position.table.obstacles, self.selected
        return obstacles[index] if index is not None and index < len(obstacles) else None

    def change_obstacle(self, figure: str, value: float) -> None:
        """Of the one that is selected, and of those to come."""
        if (old := self.in_hand) and self.selected is not None:
            changed = self._with(self.selected, replace(old, **{figure: value}))  # type: ignore[arg-type]
            self._table.rebuild(changed.table, f"{figure} {self.selected}")
        if self.obstacle and (not old or old.kind is self.obstacle.kind):
            self.obstacle = replace(self.obstacle, **{figure: value})  # type: ignore[arg-type]

    def remove_selected(self) -> None:
        if self.in_hand and self.selected is not None:
            self.let_go()
            self._table.edit(self._with(self.selected))
            self.selected = None

    def _with(self, index: int, *obstacles: Obstacle) -> Position:
        """The position with these in place of the obstacle at `index`."""
        position = self._finger.position
        old = position.table.obstacles
        table = replace(position.table, obstacles=(*old[:index], *obstacles, *old[index + 1 :]))
        return Position(table, position.coins)

    def stock_at(self, place: Point) -> Coin | Obstacle | None:
        """What the add tool would put down there."""
        position = self._finger.position
        if self.obstacle is None:
            return placed_coin(position, self.stock.moved_to(place))
        table, under = position.table, obstacle_at(position.table, place)
        on_table = abs(place[0]) <= table.width / 2 and abs(place[1]) <= table.height / 2
        if not on_table or (
            under is not None and table.obstacles[under].kind is self.obstacle.kind
        ):
            return None
        return placed_obstacle(position, replace(self.obstacle, x=place[0], y=place[1]))

    def press(self, point: Point, button: Button) -> None:
        place = self._view.camera.to_table(point)
        if button is Button.TOUCH and self._draft.takes(place):
            self._dragging = self._draft.press(place)
        elif self._finger.chosen or button is not Button.TOUCH:
            self._finger.press(point, button)
        else:
            self._view.animation = None
            self._view.camera.hold()
            self._use_tool(self._finger.position, place)

    def _use_tool(self, position: Position, place: Point) -> None:
        coin = position.coin_at(place)
        if self.tool == "ruler":
            self.ruler, self._dragging = (coin.centre if coin else place,) * 2, self._measure
        elif self.tool == "add" and (stock := self.stock_at(place)):
            self._add(position, stock)
        elif coin and self.tool == "place":
            self._table.remember()
            self._dragging = partial(self._carry, coin.id, _grip(coin.centre, place))
        elif coin and self.tool == "flip":
            self._table.flip(coin)
        elif coin and self.tool == "remove":
            kept = tuple(each for each in position.coins if each.id != coin.id)
            self._table.ease_to(Position(position.table, kept))
        elif self.tool != "flip":
            self.selected = obstacle_at(position.table, place)
            if self.tool == "remove":
                self.remove_selected()
            elif obstacle := self.in_hand:
                self._table.remember()
                self._dragging = partial(self._carry_obstacle, _grip(obstacle.centre, place))

    def _add(self, position: Position, thing: Coin | Obstacle) -> None:
        if isinstance(thing, Obstacle):
            require_obstacle_count((count := len(position.table.obstacles)) + 1)
            self._table.edit(self._with(count, thing))
            self.selected, self._dragging = count, partial(self._carry_obstacle, (0.0, 0.0))
            self._view.speaker.play(sound.strike, thing.kind, gain=sound.clink_gain(_PUT_DOWN))
            return
        require_coin_count(len(position.coins) + 1, refereed=False)
        taken = {each.id for each in position.coins}
        coin_id = next(str(n) for n in itertools.count(1) if str(n) not in taken)
        self._table.edit(Position(position.table, (*position.coins, replace(thing, id=coin_id))))
        self._view.speaker.clink(thing, thing, _PUT_DOWN)

    def drag(self, point: Point) -> None:
        self._finger.drag(point)
        if self._dragging:
            self._dragging(self._view.camera.to_table(point))
        self._table.ask_preview()

    def _measure(self, place: Point) -> None:
        if self.ruler:
            coin = self._finger.position.coin_at(place)
            self.ruler = self.ruler[0], coin.centre if coin else place

    def _carry(self, coin_id: str, grip: Point, place: Point) -> None:
        position = self._finger.position
        coin = position.coin(coin_id).at_rest()
        if placed := placed_coin(position, coin.moved_to((place[0] + grip[0], place[1] + grip[1]))):
            self._table.set(position.with_coins(placed))

    def _carry_obstacle(self, grip: Point, place: Point) -> None:
        if (obstacle := self.in_hand) and self.selected is not None:
            wanted = replace(obstacle, x=place[0] + grip[0], y=place[1] + grip[1])
            if placed := placed_obstacle(self._finger.position, wanted):
                self._table.set(self._with(self.selected, placed))

    def release(self, point: Point) -> None:
        self._dragging = None
        self._finger.release(point)

    def let_go(self) -> None:
        self._dragging = None
        self._finger.let_go()


def _grip(centre: Point, place: Point) -> Point:
    return centre[0] - place[0], centre[1] - place[1]
