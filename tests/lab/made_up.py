"""Experiments written in a test, and made-up games whose right answers are known."""

import numpy as np

from sandbox.lab.findings import with_findings
from sandbox.lab.reading import load_experiment
from sandbox.lab.rows import Results
from sandbox.lab.summary import summarise

SMALL = """
games = 6
players = 5
solve = { games = 2, nodes = 500 }
scatter.count = 6

[[variants]]
name = "plain"

[[variants]]
name = "flip"
rules.flip = "mover"
"""


def written(folder, text=SMALL, name="trial.toml"):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path


def loaded(folder, text=SMALL):
    return load_experiment(written(folder, text))


def alike_games(experiment, seed=0):
    """Every variant's games are drawn from one law: fair seats, and skill that wins 80%."""
    rng = np.random.default_rng(seed)
    results = Results(experiment)
    count = experiment.games
    lines = [*zip(experiment.variants, results.games, strict=True)]
    if results.rechecks is not None:
        lines += zip(experiment.variants, results.rechecks, strict=True)
    for variant, games in lines:
        games["game"] = games["seed"] = np.arange(count)
        games["first"] = games["skill_seat"] = games["game"] % variant.seats
        games["winner"] = rng.integers(variant.seats, size=count)
        games["length"] = rng.integers(10, 20, size=count)
        games["choices"] = rng.poisson(30 * games["length"])
        games["decided"] = games["length"] - rng.integers(2, 9, size=count)
        games["lead_changes"] = rng.poisson(0.5, size=count)
        games["skill_won"] = rng.random(count) < 0.8
    return results


def first_player_wins(games, share, seats=2):
    """Let the first player win exactly this share, and the others the rest in turn."""
    later = 1 + games["game"] % (seats - 1)
    seat = np.where(games["game"] < share * len(games), 0, later)
    games["winner"] = (games["first"] + seat) % seats


def summary_of(experiment, results):
    return with_findings(experiment, summarise(experiment, results.games, results.rechecks))


def finding(summary, topic):
    (found,) = (each for each in summary.findings if each.topic == topic)
    return found
