"""Running an experiment: play what is still missing, then write the results."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from sandbox.lab.experiment import Experiment
from sandbox.lab.figures import summarise
from sandbox.lab.findings.topics import with_findings
from sandbox.lab.folder import (
    GAMES_CSV,
    RECHECK_CSV,
    REPORT,
    SUMMARY,
    ResultsFolder,
    as_begun,
    open_folder,
)
from sandbox.lab.pool import MAX_WORKERS, available_cores, play_in_pool
from sandbox.lab.reading import load_experiment
from sandbox.lab.rows import Results, Row, games_csv
from sandbox.lab.summary import Summary
from sandbox.model import limits
from sandbox.model.checks import checked
from sandbox.model.errors import InputError
from sandbox.model.plugins import by_name, offering, tell_rules_left_off

OnProgress = Callable[[int, int], None]
"""Told how many games are finished, and of how many."""

_LONG_RUN = 4  # times the usual games


@checked
def run_experiment(
    experiment: str | Path | Mapping[str, Any],
    out: str | Path,
    *,
    games: int | None = None,
    long: bool = False,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    on_progress: OnProgress | None = None,
    plugins: Sequence[Any] = (),
) -> Summary:
    """Play an experiment, and write report.html, games.csv and summary.json into `out`.

    `experiment` is a TOML file, the name of a bundled one, or a dict with a file's keys. `games`
    (for each variant) and `seed` override its own. The games are played by `workers` processes
    (default: one for each core), or on the Dask cluster whose `scheduler` address is given. Games
    that `out` already holds are not played again. `on_progress` may be called from another thread.

    A `long` run plays the file's `long_games`, or else four times its `games`.
    `plugins` holds the house rules and bots that it may name. A dict may hold them itself.
    """
    given = list(plugins)
    named = by_name(experiment, given)
    with offering(given):
        plan = load_experiment(named)
        tell_rules_left_off(plan.source, *(variant.scene.rules for variant in plan.variants))
    path, seed = Path(out).expanduser(), plan.seed if seed is None else seed
    plan = as_begun(path, plan, seed)
    plan = replace(plan, games=_games(plan, games, long), seed=seed)
    if workers is not None:
        if scheduler is not None:
            raise InputError("give workers or a scheduler, not both: a cluster has its own workers")
        limits.require_within("workers", workers, 1, MAX_WORKERS)
    with open_folder(path, plan) as folder:
        results = Results(plan)
        for row in folder.rows():
            results.add(row)

        def keep(row: Row) -> None:
            if not results.has((row.variant, row.game)):  # Ctrl-C can make a cluster send it twice
                folder.append(row)
                results.add(row)
                tell()

        def tell() -> None:
            if on_progress is not None:
                on_progress(results.finished, plan.total)

        tell()
        if missing := plan.total - results.finished:
            if scheduler is None:
                count = min(workers or available_cores(), missing)
                play_in_pool(plan, results.unplayed(), keep, count)
            else:
                from sandbox.lab.cluster import play_on_cluster

                play_on_cluster(plan, results.unplayed(), keep, scheduler)
        return _publish(plan, results, folder)


def _games(plan: Experiment, games: int | None, long: bool) -> int:
    if not long:
        return plan.games if games is None else games
    if games is not None:
        raise InputError("ask for a long run or for a number of games, not both")
    return plan.long_games or _LONG_RUN * plan.games


def _publish(plan: Experiment, results: Results, folder: ResultsFolder) -> Summary:
    from sandbox.lab.report.page import report_html  # matplotlib is slow to import

    summary = with_findings(plan, summarise(plan, results.games, results.rechecks))
    folder.write(GAMES_CSV, games_csv(plan, results.games))
    if results.rechecks is not None:
        folder.write(RECHECK_CSV, games_csv(plan, results.rechecks))
    folder.write(SUMMARY, msgspec.json.format(msgspec.json.encode(summary)) + b"\n")
    folder.write(REPORT, report_html(plan, results, summary).encode())
    return summary
