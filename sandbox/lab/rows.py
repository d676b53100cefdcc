"""What is kept of a game, the table that holds every game of a run, and games.csv."""

import copy
import csv
import io
from collections.abc import Iterator
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray

from sandbox.files.words import spreadsheet_text
from sandbox.lab.experiment import Experiment
from sandbox.model.coin import Face

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
Ending = tuple[tuple[float, float, Face], ...]
"""Each coin's last place and face, in the scene's order."""

Task = tuple[int, int]
"""A game to play: the variant's place in the experiment, and the game's number."""

Counts = dict[str, int | None]
"""Some of a row's columns."""

MISSING = -1
LAST_MOVES = 6
"""Reversals and winning moves are counted this near the end, where nearly all can be solved."""
SAME_PLACE = 5.0
"""A hand that lands within so many mm of the chosen place has played it."""
PICTURED_GAMES = 100
"""Endings are kept for this many games of each variant: enough to find a typical one."""
_ROWS_AT_ONCE = 1_000


class Row(msgspec.Struct, frozen=True, omit_defaults=True):
    """One game, in whole numbers, so that no machine rounds it differently.

    None means not measured. docs/file-formats.md says what each column means.
    """

    variant: Count
    game: Count
    winner: Count | None
    first: Count
    length: Count
    seed: Count
    choices: Count
    decided: Count | None = None
    lead_changes: Count | None = None
    flips: Count | None = None
    flip_moves: Count | None = None
    flipped_when_lost: Count | None = None
    turned_by_flip: Count | None = None
    turns: Count | None = None
    fouls: Count | None = None
    flicks: Count | None = None
    flick_fouls: Count | None = None
    skill_seat: Count | None = None
    skill_won: Count | None = None
    proof_plain: Count | None = None
    proof_winner: Count | None = None
    other_moves: Count | None = None
    other_places: Count | None = None
    rung_1: Count | None = None
    rung_2: Count | None = None
    rung_3: Count | None = None
    rung_4: Count | None = None
    solved_moves: Count | None = None
    reversals: Count | None = None
    won_choices: Count | None = None
    winning_choices: Count | None = None
    kingmade: Count | None = None
    rule_turns: Count | None = None
    winner_changed: Count | None = None
    changed_from: Count | None = None
    ending: Ending | None = None
    recheck: "Row | None" = None


COLUMNS = tuple(n for n in Row.__struct_fields__ if n not in ("variant", "ending", "recheck"))
_ALWAYS_WRITTEN = COLUMNS[: COLUMNS.index("other_moves")]  # those of format 1
Games = NDArray[np.void]
"""The games of one variant in order, with a field for each of COLUMNS."""


class Results:
    """The finished games of a run, at four bytes a figure. `rechecks` has the weaker bots'."""

    def __init__(self, experiment: Experiment) -> None:
        shape = (len(experiment.variants), experiment.games)
        self.games: Games = np.full(shape, MISSING, dtype=[(name, np.int32) for name in COLUMNS])
        rechecked = any(variant.recheck for variant in experiment.variants)
        self.rechecks: Games | None = self.games.copy() if rechecked else None
        self.endings: dict[Task, Ending] = {}
        self.finished = 0

    def add(self, row: Row) -> None:
        """Take a row in. One from a longer run in the same folder is passed over."""
        variants, games = self.games.shape
        if row.variant >= variants or row.game >= games:
            return
        task = (row.variant, row.game)
        self.finished += not self.has(task)
        self.games[task] = _figures(row)
        if row.recheck is not None and self.rechecks is not None:
            self.rechecks[task] = _figures(row.recheck)
        if row.ending is not None:
            self.endings[task] = row.ending

    def has(self, task: Task) -> bool:
        return bool(self.games["game"][task] != MISSING)

    def of_games(self, numbers: list[int]) -> "Results":
        """Only these games of each variant, side by side."""
        chosen, places = copy.copy(self), {game: place for place, game in enumerate(numbers)}
        chosen.games = self.games[:, numbers]
        chosen.rechecks = None if self.rechecks is None else self.rechecks[:, numbers]
        chosen.endings = {
            (variant, places[game]): ending
            for (variant, game), ending in self.endings.items()
            if game in places
        }
        return chosen

    def unplayed(self) -> Iterator[Task]:
        """Opening by opening, so that a run that stops has as many games of every variant."""
        variants, games = self.games.shape
        tasks = ((variant, game) for game in range(games) for variant in range(variants))
        return (task for task in tasks if not self.has(task))


def _figures(row: Row) -> tuple[int, ...]:
    values = (getattr(row, name) for name in COLUMNS)
    return tuple(MISSING if value is None else value for value in values)


def _as_text(name: str) -> str:
    """No formula, even in a spreadsheet that splits the name into cells at its semicolons."""
    return ";".join(map(spreadsheet_text, name.split(";")))


def games_csv(experiment: Experiment, games: Games) -> bytes:
    data = io.BytesIO()
    text = io.TextIOWrapper(data, encoding="utf-8", newline="")
    writer = csv.writer(text, lineterminator="\n")
    columns = [n for n in COLUMNS if n in _ALWAYS_WRITTEN or (games[n] != MISSING).any()]
    writer.writerow(["variant", *columns])
    for variant, line in zip(experiment.variants, games[columns], strict=True):
        name, rows = _as_text(variant.name), line[line["game"] != MISSING]
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            writer.writerows(
                [name, *("" if value == MISSING else value for value in row)]
                for row in rows[start : start + _ROWS_AT_ONCE].tolist()
            )
    text.flush()
    return data.getvalue()
