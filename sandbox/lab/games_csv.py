"""games.csv: a row for each game, in the order of the variants and then of the games."""

import csv
import io

from sandbox.files.words import spreadsheet_text
from sandbox.lab.experiment import Experiment
from sandbox.lab.rows import COLUMNS, MISSING, Games

_ROWS_AT_ONCE = 1_000


def as_text(name: str) -> str:
    """No formula, even in a spreadsheet that splits the name into cells at its semicolons."""
    return ";".join(map(spreadsheet_text, name.split(";")))


def games_csv(experiment: Experiment, games: Games) -> bytes:
    data = io.BytesIO()
    text = io.TextIOWrapper(data, encoding="utf-8", newline="")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["variant", *COLUMNS])
    for variant, rows in zip(experiment.variants, games, strict=True):
        name = as_text(variant.name)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            writer.writerows(
                [name, *("" if value == MISSING else value for value in row)]
                for row in rows[start : start + _ROWS_AT_ONCE].tolist()
            )
    text.flush()
    return data.getvalue()
