"""A scene: a table, its coins and the rules to play by."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from sandbox.model import limits
from sandbox.model.challenge import Challenge
from sandbox.model.coin import Coin, Face
from sandbox.model.currency import CurrencyCode
from sandbox.model.errors import InputError
from sandbox.model.options import NamedRule, Rules, Win
from sandbox.model.phrase import Phrase, placed
from sandbox.model.position import CoinGrid, Position
from sandbox.model.schema import Checked, Limits, checked
from sandbox.model.table import Table
from sandbox.model.unchecked import unchecked_replace

_COVER = 0.2  # the share of the patch that the coins cover, where the table has the room
_MOST_COVER = 0.62  # coins dropped at random jam before this
_ROOMY_GAP, _TIGHT_GAP = 2.0, 0.5  # mm between rims; both are clear of touching
_DROPS = 400  # tries for one coin
_CROWDED_DROPS = 300_000  # tries in all on a crowded table, so that a refusal is quick


def scatter(
    purse: Sequence[Coin], table: Table, seed: int, heads: int | None = None
) -> tuple[Coin, ...]:
    """The purse at random places, touching nothing. So many show `heads`: by default, half."""
    rng = random.Random(f"scatter {seed}")
    faces = [Face.HEADS, Face.TAILS] * (len(purse) // 2) + [rng.choice(list(Face))] * (
        len(purse) % 2
    )
    if heads is not None and heads != faces.count(Face.HEADS):  # else the seed's usual deal
        faces = [Face.HEADS] * heads + [Face.TAILS] * (len(purse) - heads)
    rng.shuffle(faces)
    coins = [unchecked_replace(coin, face=face) for coin, face in zip(purse, faces, strict=True)]
    if not coins:
        return ()
    cover = sum(math.pi * coin.radius**2 for coin in coins) / (table.width * table.height)
    if cover <= _MOST_COVER and max(c.diameter for c in coins) <= min(table.width, table.height):
        share = math.sqrt(cover / _COVER)
        while share < 1:
            if dropped := _drop(coins, table, share, _ROOMY_GAP, rng):
                return dropped
            share *= 1.1
        for attempt in range(1 + _CROWDED_DROPS // (_DROPS + 20 * len(coins)) // 2):
            if dropped := _drop(coins, table, 1, _TIGHT_GAP if attempt else _ROOMY_GAP, rng):
                return dropped
    among = Phrase("table_error.among_obstacles") if table.obstacles else ""
    raise InputError(
        Phrase(
            "table_error.crowded",
            count=len(coins),
            width=table.width,
            height=table.height,
            among=among,
        )
    )


def _drop(
    coins: Sequence[Coin], table: Table, share: float, gap: float, rng: random.Random
) -> tuple[Coin, ...] | None:
    """Drop the coins, largest first, in a middle patch whose sides are `share` of the table's."""
    grid = CoinGrid(max(coin.diameter for coin in coins) + gap)
    placed = list(coins)
    for index in sorted(range(len(coins)), key=lambda i: -coins[i].diameter):
        across = max(0.0, table.width * share / 2 - coins[index].radius)
        up = max(0.0, table.height * share / 2 - coins[index].radius)
        for _ in range(_DROPS):
            x, y = rng.uniform(-across, across), rng.uniform(-up, up)
            coin = unchecked_replace(coins[index], x=x, y=y)
            if all(coin.gap(other) >= gap for other in grid.near(coin)) and all(
                obstacle.gap(coin) >= gap for obstacle in table.obstacles
            ):
                break
        else:
            return None
        grid.add(coin)
        placed[index] = coin
    return tuple(placed)


@dataclass(frozen=True, slots=True)
class Goal(Checked):
    """What a lesson or a puzzle asks of player 0.

    `kind` is "join", "roll" or "leave" for one legal move of that kind, "flick" for a legal
    flick, or "win" for winning with at most `moves` moves of one's own. `coin`, if given, must
    be the mover. `grade` runs from 1 (easy) to 5.
    """

    kind: Literal["join", "roll", "leave", "flick", "win"]
    coin: str | None = None
    moves: Annotated[int, Limits(least=1)] = 1
    grade: Annotated[int, Limits(1, 5)] = 1


@dataclass(frozen=True, slots=True)
class Scene(Checked):
    """With `scattered`, the coins are only a purse: their places and faces come from a seed.

    Then `scatter_heads` of them show heads, or half where that is None.
    """

    coins: tuple[Coin, ...]
    table: Table = field(default_factory=Table)
    rules: Rules = field(default_factory=Rules)
    name: str = ""
    currency: CurrencyCode = "yen"
    scattered: bool = False
    scatter_seed: int | None = None
    goal: Goal | None = None
    scatter_heads: int | None = None
    challenge: Challenge | None = None

    def _check(self) -> None:
        if self.challenge and (self.scattered or self.goal):
            raise InputError(Phrase("challenge_error.needs_coins"))
        if self.scatter_heads is not None:
            limits.require_within(
                placed("scatter", "heads"), self.scatter_heads, 0, len(self.coins)
            )
        if self.goal and self.goal.kind == "win" and self.rules.win is not Win.LAST:
            raise InputError(Phrase("scene_error.goal_win"))
        if self.goal and self.goal.kind == "win" and self.rules.house:
            raise InputError(Phrase("scene_error.goal_house"))

    @checked
    def position(self, seed: int = 0) -> Position:
        """The coins as they start. A seed written in the scene wins over `seed`."""
        if not self.scattered:
            return Position(self.table, self.coins)
        chosen = seed if self.scatter_seed is None else self.scatter_seed
        return Position(self.table, scatter(self.coins, self.table, chosen, self.scatter_heads))

    def with_house(self, *rules: NamedRule) -> "Scene":
        """This scene with these house rules switched on, and no others."""
        return replace(self, rules=replace(self.rules, house=rules))

    @checked
    def showing(self, position: Position) -> "Scene":
        """This scene with the table and coins of `position`, fixed where they are."""
        return replace(
            self,
            coins=position.coins,
            table=position.table,
            scattered=False,
            scatter_seed=None,
            scatter_heads=None,
        )
