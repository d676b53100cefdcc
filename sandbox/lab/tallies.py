"""From a run's games to the evidence for each variant's card."""

import numpy as np
from numpy.typing import NDArray

from sandbox.lab.experiment import Experiment
from sandbox.lab.rows import MISSING, Games
from sandbox.presenters.evidence import Evidence

_MOST_EXAMPLES = 5


def whole_openings(games: Games) -> int:
    """Count the openings, from the first on, that every line of `games` has finished.

    Later ones that have ended are the shorter games, and would bias every figure.
    """
    unfinished = (games["game"] == MISSING).any(axis=0)
    return int(unfinished.argmax()) if unfinished.any() else len(unfinished)


def evidence_of(experiment: Experiment, games: Games, place: int) -> Evidence:
    """Return the evidence on the variant at that place, against its baseline."""
    base = experiment.baseline_of(place)
    variant, baseline = experiment.variants[place], experiment.variants[base]
    count = whole_openings(games[[place, base]])
    count -= count % variant.seats  # the seats take turns to start, so only whole rounds are alike
    ours, theirs = games[place, :count], games[base, :count]
    won = ours[ours["winner"] != MISSING] if variant.can_show_fairness else ours[:0]

    def column(name: str) -> dict[int, int]:
        return _tally(ours[name][ours[name] != MISSING])

    def change(name: str) -> dict[int, int]:
        both = (ours[name] != MISSING) & (theirs[name] != MISSING)
        return _tally((ours[name] - theirs[name])[both]) if base != place else {}

    return Evidence(
        seats=variant.seats,
        coins=max(1, len(variant.scene.coins)),
        openings=count,
        first_wins=_tally((won["winner"] - won["first"]) % variant.seats),
        seat_wins=_tally(won["winner"]) if variant.seats_differ else {},
        skill=column("skill_won"),
        skill_change=change("skill_won") if variant.skill == baseline.skill else {},
        length=column("length"),
        length_change=change("length"),
        rule_turns=column("rule_turns"),
        winner_changed=column("winner_changed"),
        examples=_examples(ours),
    )


def _tally(values: NDArray[np.int32]) -> dict[int, int]:
    seen, counts = np.unique(values, return_counts=True)
    return dict(zip(seen.tolist(), counts.tolist(), strict=True))


def _examples(games: Games) -> tuple[int, ...]:
    return tuple(games["game"][games["winner_changed"] == 1][:_MOST_EXAMPLES].tolist())
