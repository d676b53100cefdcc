"""Seeded games and positions of every sort, for checking the rules on."""

import cmath
import math
import random
from dataclasses import replace

from sandbox.model.coin import Coin, Face
from sandbox.model.currency import CURRENCIES, load_currency
from sandbox.model.errors import InputError
from sandbox.model.move import Kind
from sandbox.model.options import (
    REFEREES,
    AutoCoin,
    AutoFlip,
    FlipRule,
    FlipStyle,
    Leave,
    Rules,
    Win,
)
from sandbox.model.position import Position
from sandbox.model.scene import scatter
from sandbox.model.single_rules import SINGLE_RULES
from sandbox.model.state import GameState
from sandbox.model.table import Edge, Obstacle, Table
from sandbox.rules.moves import legal_moves
from sandbox.rules.turns import after_legal_move


def class_of(move):
    return move.coin, move.kind.value, move.touches, move.flip


def classes(state):
    return {class_of(move) for move in legal_moves(state)}


def random_flip_rule(rng, players):
    style = rng.choice([FlipStyle.NEVER, *FlipStyle])
    by_seat = tuple(rng.sample([0, 0, 1, 1, 2, 3], players))
    tokens = rng.choice([1, 2, by_seat, *[None] * (style is FlipStyle.MOVER)])
    extra = 0 if tokens is None else 1 if tokens == (0, 0) else rng.choice([0, 1])
    return FlipRule(style, tokens, rng.random() < 0.4, rng.random() < 0.4, extra)


def random_auto_flips(rng, counts=(0, 0, 0, 1, 1, 3)):
    automatic = [rule for rule in SINGLE_RULES.values() if isinstance(rule, AutoFlip)]
    coins = rng.choices(list(AutoCoin), k=rng.choice(counts))
    return tuple(rng.choice([rule for rule in automatic if rule.coin is coin]) for coin in coins)


def random_rules(rng, referee="strict"):
    players = rng.randint(2, 6)
    return Rules(
        players,
        REFEREES[referee],
        leave=rng.choice(list(Leave)),
        flip=random_flip_rule(rng, players),
        auto_flip=random_auto_flips(rng),
        win=rng.choice(list(Win)),
        idle_limit=rng.choice([1, 2, 3, 10, None]),
    )


def random_purse(rng, count):
    """Coins of one currency or, one time in five, of the user's own in very different sizes."""
    if rng.random() < 0.2:
        sizes = [rng.choice([5, 8, 15, 30, 60]) * rng.uniform(1, 1.3) for _ in range(count)]
        return [
            Coin(str(i), rng.randint(1, 9), Face.HEADS, 0.0, 0.0, size, max(0.1, size**2 / 120))
            for i, size in enumerate(sizes, 1)
        ]
    currency = load_currency(rng.choice(CURRENCIES))
    return [
        currency.mint(str(i + 1), rng.choice(currency.values), Face.HEADS) for i in range(count)
    ]


def scattered_position(rng, count):
    """On the usual table, or on a small, narrow or crowded one."""
    purse = random_purse(rng, count)
    area = sum(math.pi * coin.radius**2 for coin in purse) / rng.uniform(0.15, 0.5)
    width = math.sqrt(area * rng.choice([1, 1.5, 4]))
    table = Table() if rng.random() < 0.25 else Table(width, max(10.0, area / width))
    while True:
        try:
            return Position(table, scatter(purse, table, rng.randrange(10**9)))
        except InputError:
            table = Table(table.width * 1.1, table.height * 1.1)


def awkward_position(rng, count):
    """Coins set round holes that only just fit the first coin, often against the edge.

    Here are the touches by tolerance alone, triple touches, slivers and tight passages that a
    scatter almost never has. Coins of one face may touch, and one coin may have fallen.
    """
    mover, *purse = (c.flipped() if rng.random() < 0.7 else c for c in random_purse(rng, count))
    side = 2.2 * math.sqrt(sum(coin.diameter**2 for coin in (mover, *purse)))
    table = Table(side, side)
    placed, holes = [], []

    def fit(coin, place):
        coin = coin.moved_to((place.real, place.imag))
        fits = table.overhang(coin) <= 0.05 and all(coin.gap(other) >= -0.05 for other in placed)
        placed.extend([coin] * fits)
        return fits

    def anywhere(radius):
        room = side / 2 - radius
        against_edge = rng.choice([-1, 1]) * (room - _slim(rng))
        along = rng.uniform(-room, room)
        return complex(along, against_edge if rng.random() < 0.4 else rng.uniform(-room, room))

    for coin in purse:
        for _ in range(50):
            if not holes or rng.random() < 0.2:
                holes.append([anywhere(mover.radius), rng.choice([1, -1]) * math.pi / 2])
            hole = holes[-1]
            quarter = math.pi / 2 - rng.uniform(0, 0.1)
            hole[1] += rng.choice([0, math.pi, quarter, quarter, quarter, rng.uniform(0.8, 2.2)])
            if fit(coin, hole[0] + cmath.rect(mover.radius + coin.radius + _slim(rng), hole[1])):
                break
    for _ in range(200):
        choice = rng.random()
        place = anywhere(mover.radius)
        if choice < 0.1:
            place = rng.choice(holes)[0]
        elif choice < 0.55 and placed:
            host = rng.choice(placed)
            apart = host.radius + mover.radius + _slim(rng)
            place = complex(*host.centre) + cmath.rect(apart, rng.uniform(0, math.tau))
        if fit(replace(mover, face=Face.HEADS), place):
            break
    if rng.random() < 0.1:
        placed[0] = replace(placed[0], on_table=False)
    return Position(table, tuple(placed))


def _slim(rng):
    return rng.choice([0.0, rng.uniform(-0.05, 0.1), rng.uniform(0, 0.35), rng.uniform(0, 0.7)])


def furnished(rng, position):
    """Some coins become obstacles where they lie, and more are set close by coins and each other.

    These run from pegs to saucers, and may overlap each other or overhang the edge.
    """
    table, coins = position.table, list(position.coins)
    rng.shuffle(coins)
    obstacles = []
    while len(coins) > 3 and (not obstacles or rng.random() < 0.6):
        coin = coins.pop(0)
        obstacles.append(Obstacle("peg", coin.x, coin.y, coin.diameter, 0.8))
    for _ in range(rng.choice([0, 5, 20])):
        host, diameter = rng.choice(coins + obstacles), rng.choice([2, 10, 70, 120])
        gap = rng.choice([0, rng.choice(coins).diameter, -rng.uniform(0, diameter)]) + _slim(rng)
        apart = host.radius + diameter / 2 + gap
        place = complex(*host.centre) + cmath.rect(apart, rng.uniform(0, math.tau))
        new = Obstacle("cup", place.real, place.imag, diameter, 0.7)
        on_table = abs(new.x) <= table.width / 2 and abs(new.y) <= table.height / 2
        if on_table and all(new.gap(coin) >= -0.05 for coin in coins):
            obstacles.append(new)
    table = replace(table, edge=rng.choice(list(Edge)), obstacles=tuple(obstacles))
    return Position(table, tuple(coins))


def random_opening(rng, most_coins=14, referee="strict", obstacles=False):
    maker = awkward_position if rng.random() < 0.4 else scattered_position
    position = maker(rng, rng.randint(4, most_coins))
    position = furnished(rng, position) if obstacles else position
    rules = random_rules(rng, referee)
    return GameState(position, rules, losers={rng.randrange(rules.players)})


def anywhere_in(rng, move):
    """The move landing at a random one of its places, often the very end of an arc."""
    if move.kind is Kind.FLIP:
        return move
    return replace(move, at=rng.choice(move.arcs).point(rng.choice([0, 1, *[rng.random()] * 4])))


def random_game(seed, most_coins=14, referee="strict", obstacles=False):
    """The states of a game of random moves, from its opening to its end."""
    rng = random.Random(seed)
    states = [random_opening(rng, most_coins, referee, obstacles)]
    while moves := legal_moves(states[-1]):
        move = anywhere_in(rng, rng.choice(moves))
        states.append(after_legal_move(states[-1], move, lands_turned=rng.random() < 0.5))
    return states
