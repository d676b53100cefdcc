"""Running an experiment: play what is still missing, then write the results."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from sandbox.files.inputs import guarding_inputs
from sandbox.files.language import Language
from sandbox.files.words import printable
from sandbox.jit.processes import available_cores
from sandbox.lab.experiment import Experiment
from sandbox.lab.findings import with_findings
from sandbox.lab.folder import (
    GAMES_CSV,
    NEW_FOLDER,
    RECHECK_CSV,
    REPORT,
    SUMMARY,
    ResultsFolder,
    holds_file_as_given,
    open_folder,
)
from sandbox.lab.pool import MAX_WORKERS, play_in_pool
from sandbox.lab.reading import load_experiment
from sandbox.lab.rows import Games, Results, Row, games_csv
from sandbox.lab.rule_test import load_rule_test
from sandbox.lab.summary import Summary, VariantVerdict, summarise
from sandbox.lab.tallies import evidence_of, whole_openings
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.phrase import counted
from sandbox.model.plugins import by_name, offering, tell_rules_left_off
from sandbox.model.schema import checked
from sandbox.presenters.evidence import reading_of

OnProgress = Callable[[int, int], None]
"""Told how many games are finished, and of how many."""

_LONG_RUN = 4  # times the usual games


class RunStopped(KeyboardInterrupt):
    """Ctrl-C, once the openings that every variant had finished have been reported."""

    def __init__(self, summary: Summary) -> None:
        super().__init__()
        self.summary = summary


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
    language: str = "en",
) -> Summary:
    """Play an experiment, and write report.html, games.csv and summary.json into `out`.

    `experiment` is a TOML file, the name of a bundled one, or a dict with a file's keys. `games`
    (for each variant) and `seed` override its own. The games are played by `workers` processes
    (default: one for each core), or on the Dask cluster whose `scheduler` address is given. Games
    that `out` already holds are not played again. `on_progress` may be called from another thread.
    A folder whose games this release might play differently is only reported again.

    A `long` run plays the file's `long_games`, or else four times its `games`.
    `plugins` holds the house rules and bots that it may name. A dict may hold them itself.
    A scene, or a single rule's key, in place of an experiment is tested against the usual rules.
    `language` is that of the report's cards. Ctrl-C still leaves a report of the games so far.
    """
    given, say = list(plugins), Language(language)
    named, path = by_name(experiment, given), Path(out).expanduser()
    with guarding_inputs():
        with offering(given):
            is_experiment = isinstance(named, Mapping) or holds_file_as_given(path)
            plan = (None if is_experiment else load_rule_test(named)) or load_experiment(named)
            tell_rules_left_off(plan.source, *(variant.scene.rules for variant in plan.variants))
        seed = plan.seed if seed is None else seed
        plan = replace(plan, games=_games(plan, games, long), seed=seed)
        _require_workers(workers, scheduler)
        with open_folder(path, plan) as folder:
            if folder.experiment.played_by is not None:
                asked = long or games is not None
                return _report_stored(path, folder, plan.games, say, asked=asked)
            plan = folder.experiment
            results = Results(plan)

            def tell() -> None:
                if on_progress is not None:
                    on_progress(results.finished, plan.total)

            try:
                play_missing(folder, results, tell, workers, scheduler)
            except KeyboardInterrupt:
                if not (count := whole_openings(results.games)):
                    raise
                so_far = replace(plan, games=count)
                raise RunStopped(_publish(so_far, results, folder, say, [*range(count)])) from None
            return _publish(plan, results, folder, say)


def _require_workers(workers: int | None, scheduler: str | None) -> None:
    if workers is not None:
        if scheduler is not None:
            raise InputError("give workers or a scheduler, not both: a cluster has its own workers")
        limits.require_within("workers", workers, 1, MAX_WORKERS)


def play_missing(
    folder: ResultsFolder,
    results: Results,
    tell: Callable[[], object],
    workers: int | None = None,
    scheduler: str | None = None,
) -> None:
    """Fill `results` from the folder, and play the rest. `tell` is called whenever they grow."""
    plan = folder.experiment
    for row in folder.rows():
        results.add(row)

    def keep(row: Row) -> None:
        if not results.has((row.variant, row.game)):  # Ctrl-C can make a cluster send it twice
            folder.append(row)
            results.add(row)
            tell()

    tell()
    if missing := plan.total - results.finished:
        if scheduler is None:
            count = min(workers or available_cores(), missing)
            play_in_pool(plan, results.unplayed(), keep, count)
        else:
            from sandbox.lab.cluster import play_on_cluster

            play_on_cluster(plan, results.unplayed(), keep, scheduler)


def _report_stored(
    path: Path, folder: ResultsFolder, games: int, say: Language, *, asked: bool
) -> Summary:
    """Report another release's games, and play none. Unless a number was `asked`, report all."""
    plan = folder.experiment
    count = len(plan.variants)
    rows = [r for r in folder.rows() if r.variant < count and r.game < limits.MAX_GAMES // count]
    variants_of = defaultdict(set)
    for row in rows:
        variants_of[row.game].add(row.variant)
    whole = sorted(game for game, variants in variants_of.items() if len(variants) == count)
    closed = (
        f"{path} holds {counted(len(whole), 'game')} of each variant from release "
        f"{printable(plan.played_by or '')}, and takes no more, since this release may play them "
        f"differently. For more games, {NEW_FOLDER}"
    )
    if not whole or (asked and games > len(whole)):
        raise InputError(closed + ". To report these, leave out --games and --long" * bool(whole))
    results = Results(replace(plan, games=max(variants_of) + 1))
    for row in rows:
        results.add(row)
    odd = results.finished - count * len(whole)
    left_out = f" The figures leave out {counted(odd, 'game')} whose opening a variant lacks."
    logging.getLogger("sandbox").warning(f"{closed}.{left_out if odd else ''}")
    whole = whole[:games] if asked else whole
    return _publish(replace(plan, games=len(whole)), results, folder, say, whole)


def _games(plan: Experiment, games: int | None, long: bool) -> int:
    if not long:
        return plan.games if games is None else games
    if games is not None:
        raise InputError("ask for a long run or for a number of games, not both")
    return plan.long_games or _LONG_RUN * plan.games


def _publish(
    plan: Experiment,
    results: Results,
    folder: ResultsFolder,
    say: Language,
    games: list[int] | None = None,
) -> Summary:
    """The tables have all of `results`, and the figures just those `games`, if any are given."""
    from sandbox.lab.report import report_html  # matplotlib is slow to import

    reported = results if games is None else results.of_games(games)
    summary = summarise(plan, reported.games, reported.rechecks)
    verdicts = (_verdict(plan, reported.games, n, folder) for n in range(len(plan.variants)))
    summary = with_findings(plan, msgspec.structs.replace(summary, verdicts=tuple(verdicts)))
    folder.write(GAMES_CSV, games_csv(plan, results.games))
    if results.rechecks is not None:
        folder.write(RECHECK_CSV, games_csv(plan, results.rechecks))
    folder.write(SUMMARY, msgspec.json.format(msgspec.json.encode(summary)) + b"\n")
    folder.write(REPORT, report_html(plan, reported, summary, say).encode())
    return summary


def _verdict(plan: Experiment, games: Games, place: int, folder: ResultsFolder) -> VariantVerdict:
    evidence, base = evidence_of(plan, games, place), plan.baseline_of(place)
    names = plan.variants[place].name, None if base == place else plan.variants[base].name
    if evidence.examples and plan.played_by is None:
        from sandbox.lab.examples import find_example  # the bots are slow to import

        if example := find_example(plan, place, evidence.examples):
            file = folder.write_example(place, example.record)
            return VariantVerdict(*names, reading_of(evidence), file, example.moves)
    return VariantVerdict(*names, reading_of(evidence))
