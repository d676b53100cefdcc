"""Find the "win in N" puzzles and write them to scenes/puzzles (or to `--out`).

Each grade has six puzzles, the currencies taking turns. Each shows another idea, except in the top
grade, where some ideas are too rare. Candidates are the late positions of seeded random games. One
is kept when

- the quickest forced win takes just the grade's number of moves, and that is solved quickly;
- it has the grade's number of move classes, and only one of them wins so soon (from grade 4, two);
- against the best defence, each move of the solution wins on at least 80% of its class's arcs,
  tried every 3 mm, and on 10 mm or more of them, so that a hand need not hit an exact spot.

The first move is then checked again with four times as many landing places for both players.

`--grade N` finds one grade alone. `--check` only checks the puzzles that are there, and exits 1 if
any has a hole. `--mend` replaces those too. A shipped puzzle that changes needs a new version in
`sandbox/files/courses.py`, or it would show as solved to whoever solved the old one.
"""

import argparse
import math
import random
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from sandbox.bots.advice import best_defence, class_values, is_doomed, winning_move
from sandbox.bots.levels import RandomBot
from sandbox.files.scenes import load_scene, save_scene
from sandbox.model.coin import Coin, Face, Point
from sandbox.model.currency import CURRENCIES, load_currency
from sandbox.model.folders import SCENES
from sandbox.model.move import Kind, Move
from sandbox.model.position import Position
from sandbox.model.scene import Goal, Scene
from sandbox.model.state import GameState
from sandbox.model.table import Table
from sandbox.rules.geometry import neighbours
from sandbox.rules.moves import has_move, legal_moves
from sandbox.rules.turns import apply_move

IDEAS = ("join", "leave", "roll", "join a notch", "leave for a notch", "shut out")
PER_GRADE = len(IDEAS)
NODES = 200_000  # for one question on the usual landing places
CHECK_FINENESS = 4
WIDE_SHARE = 0.8
WIDE_LENGTH = 10.0  # mm
SAMPLE_STEP = 3.0  # mm
CRAMPED_COVER = 0.25  # the share of a small table that its coins cover
_DECIMALS = 3


@dataclass(frozen=True)
class Grade:
    number: int
    moves: int
    coins: range
    classes: range
    most_winning: int
    repeats: int = 1  # of one idea


GRADES = (
    Grade(1, moves=1, coins=range(4, 8), classes=range(3, 9), most_winning=1),
    Grade(2, moves=2, coins=range(5, 8), classes=range(4, 9), most_winning=1),
    Grade(3, moves=2, coins=range(7, 11), classes=range(9, 21), most_winning=1),
    Grade(4, moves=3, coins=range(7, 11), classes=range(8, 21), most_winning=2),
    Grade(5, moves=4, coins=range(7, 11), classes=range(8, 25), most_winning=2, repeats=3),
)


def wins_from(state: GameState, move: Move, place: Point, moves: int, fineness: int = 1) -> bool:
    """Whether landing on `place` is found to win within `moves` moves, this one included."""
    after = apply_move(state, replace(move, at=place))
    return bool(is_doomed(after, moves - 1, NODES * fineness**2, fineness=fineness))


def winning_classes(state: GameState, moves: int, fineness: int = 1) -> list[Move] | None:
    """The classes that win in time, each at a place where it does. None if that is not settled."""
    values = class_values(state, NODES * fineness**3, within=2 * moves - 1, fineness=fineness)
    return values and [each.move for each in values if each.move and each.chance == 1]


def is_wide(state: GameState, move: Move, moves: int, fineness: int = 1) -> bool:
    """Whether the class wins nearly wherever a hand may land it."""
    places = []
    for arc in move.arcs:
        count = max(1, math.ceil(arc.radius * arc.length / SAMPLE_STEP))
        places += [arc.point((step + 0.5) / count) for step in range(count)]
    share = sum(wins_from(state, move, place, moves, fineness) for place in places) / len(places)
    length = sum(arc.radius * arc.length for arc in move.arcs)
    return share >= WIDE_SHARE and (length == 0 or share * length >= WIDE_LENGTH)


def main_line(state: GameState, moves: int) -> tuple[list[tuple[GameState, Move]], GameState]:
    """The winner's moves against the best defence, each with the state before it, and the end."""
    line: list[tuple[GameState, Move]] = []
    while move := winning_move(state, moves - len(line), NODES):
        line.append((state, move))
        state = apply_move(state, move)
        if not has_move(state):
            break
        state = apply_move(state, best_defence(state, moves - len(line)))
    return line, state


def hole_in(state: GameState, grade: Grade, fineness: int = CHECK_FINENESS) -> str | None:
    """What keeps a position from being a puzzle of this grade, if anything."""
    if grade.moves > 1 and winning_classes(state, grade.moves - 1, fineness) != []:
        return "a quicker win is not ruled out"
    winning = winning_classes(state, grade.moves, fineness)
    if not winning:
        return "it is too large to settle" if winning is None else "no win is found"
    if len(winning) > grade.most_winning:
        return f"{len(winning)} classes win"
    if not any(is_wide(state, move, grade.moves, fineness) for move in winning):
        return "the first move wins on too little of its arcs"
    return None


def ideas_of(first: Move, end: GameState) -> list[str]:
    """What a solution may stand for, the rarer idea first."""
    notch = {Kind.JOIN: "join a notch", Kind.LEAVE: "leave for a notch"}
    idea = notch.get(first.kind, "roll") if len(first.touches) > 1 else str(first.kind)
    return ["shut out", idea] if _is_shut_out(end.position) else [idea]


def _is_shut_out(position: Position) -> bool:
    """Whether a finished game has a coin that faces and values would let move, given the room."""
    for coin_id, touched in neighbours(position).items():
        if len(touched) < 2:
            face = position.coin(coin_id).face
            to_beat = position.coin(touched[0]).value if touched else 0
            if any(coin.face is not face and coin.value > to_beat for coin in position.coins):
                return True
    return False


def candidate(grade: Grade, currency: str, cramped: bool, rng: random.Random) -> GameState | None:
    """A late position of a random game, if one has a fitting number of classes."""
    mint = load_currency(currency)
    values = sorted(rng.choices(mint.values, k=rng.choice(grade.coins)))
    purse = tuple(mint.mint(str(i), value, Face.HEADS) for i, value in enumerate(values, 1))
    scene = Scene(purse, _cramped_table(purse) if cramped else Table(), scattered=True)
    states = [GameState(scene.position(rng.getrandbits(32)), scene.rules)]
    while has_move(states[-1]):
        move = RandomBot().choose(states[-1], rng.getrandbits(32))
        states.append(apply_move(states[-1], move))
    late = (_as_saved(state) for state in states[-2 * grade.moves - 4 :])
    fitting = [state for state in late if len(legal_moves(state)) in grade.classes]
    return rng.choice(fitting) if fitting else None


def _cramped_table(purse: tuple[Coin, ...]) -> Table:
    """So small that its edge helps to shut coins in and out. On a large one that is very rare."""
    area = sum(math.pi * coin.radius**2 for coin in purse) / CRAMPED_COVER
    unit = math.ceil(math.sqrt(area / 12))
    return Table(4.0 * unit, 3.0 * unit)


def _as_saved(state: GameState) -> GameState:
    """With short numbers, and the solver to move."""
    coins = (
        coin.moved_to((round(coin.x, _DECIMALS), round(coin.y, _DECIMALS)))
        for coin in state.position.coins
    )
    return GameState(state.position.with_coins(*coins), state.rules)


def fitting_idea(state: GameState, grade: Grade, wanted: list[str]) -> str | None:
    """The wanted idea that this position is a good puzzle for, if any. Cheap tests go first."""
    if winning_move(state, grade.moves - 1, NODES):
        return None
    line, end = main_line(state, grade.moves)
    if len(line) != grade.moves or has_move(end):
        return None
    idea = next((idea for idea in ideas_of(line[0][1], end) if idea in wanted), None)
    if idea is None or hole_in(state, grade, 1):
        return None
    steps = zip(line, range(grade.moves, 0, -1), strict=True)
    wide = all(is_wide(before, move, left) for (before, move), left in steps)
    return idea if wide and not hole_in(state, grade) else None


def find_puzzle(
    grade: Grade, currency: str, wanted: list[str], rng: random.Random
) -> tuple[Scene, str]:
    """A puzzle, and which of the wanted ideas it shows."""
    while True:
        state = candidate(grade, currency, wanted == ["shut out"], rng)
        if state and (idea := fitting_idea(state, grade, wanted)):
            goal, position = Goal("win", moves=grade.moves, grade=grade.number), state.position
            print(f"grade {grade.number}, {currency}: {idea}", flush=True)
            return Scene(position.coins, position.table, currency=currency, goal=goal), idea


def start_of(scene: Scene) -> GameState:
    return GameState(scene.position(), scene.rules)


def puzzles_of(grade: Grade) -> list[Scene]:
    """The grade's puzzles, those with fewer choices first."""
    rng = random.Random(f"puzzles {grade.number}")
    found: list[Scene] = []
    wanted = list(IDEAS) * grade.repeats
    while len(found) < PER_GRADE:
        currency = CURRENCIES[(len(found) + 2 * (grade.number - 1)) % len(CURRENCIES)]
        scene, idea = find_puzzle(grade, currency, wanted, rng)
        wanted.remove(idea)
        found.append(scene)
    return sorted(found, key=lambda scene: len(legal_moves(start_of(scene))))


def check(folder: Path, *, mend: bool) -> int:
    """Count the puzzles with a hole. `mend` replaces each, keeping its grade and currency."""
    paths, holes = sorted(folder.glob("*.toml")), 0
    for path in paths:
        scene = load_scene(path)
        assert scene.goal is not None
        grade = GRADES[scene.goal.grade - 1]
        if hole := hole_in(start_of(scene), grade):
            holes += 1
            print(f"{path.name}: {hole}", flush=True)
            if mend:
                rng = random.Random(f"puzzle {path.stem}")
                found, _ = find_puzzle(grade, scene.currency, list(IDEAS), rng)
                path.unlink()  # or it would be kept, as one more puzzle
                save_scene(replace(found, name=scene.name), path)
    print(f"Puzzles with a hole at {CHECK_FINENESS} times the places: {holes} of {len(paths)}")
    return holes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grade", type=int, choices=[grade.number for grade in GRADES])
    parser.add_argument("--out", type=Path, default=SCENES / "puzzles")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--mend", action="store_true")
    arguments = parser.parse_args()
    if arguments.check or arguments.mend:
        return int(check(arguments.out, mend=arguments.mend) > 0)
    for grade in [GRADES[arguments.grade - 1]] if arguments.grade else GRADES:
        for number, scene in enumerate(puzzles_of(grade), 1 + PER_GRADE * (grade.number - 1)):
            (path := arguments.out / f"{number:02}.toml").unlink(missing_ok=True)
            save_scene(replace(scene, name=f"Puzzle {number}"), path)
    return 0


if __name__ == "__main__":
    sys.exit(main())
