"""`coin-clusters lab`: many bot games for each variant of the rules."""

import contextlib
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sandbox.cli.options import Whole, json_option, plugin_option
from sandbox.cli.output import print_json, progress, say, warn
from sandbox.model.phrase import counted

if TYPE_CHECKING:
    from sandbox.lab.summary import Summary

_LINE = 80  # characters


@click.command("lab")
@click.argument("experiment", default="flip")
@click.option(
    "--out",
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    help="The folder for the results. Default: lab-EXPERIMENT.",
)
@click.option("--games", type=Whole(), metavar="N", help="Games for each variant.")
@click.option("--long", is_flag=True, help="Play the file's long_games, for narrower intervals.")
@click.option(
    "--seed", type=Whole(), metavar="N", help="Decides the openings and the bots' choices."
)
@click.option("--workers", type=Whole(), metavar="N", help="Processes. Default: one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster instead.")
@plugin_option
@json_option
def command(
    experiment: str,
    out: Path | None,
    games: int | None,
    long: bool,
    seed: int | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Compare variants of the rules over many bot games.

    EXPERIMENT is a TOML file, or flip (the default), players or friction. It writes report.html,
    games.csv and summary.json. Run again on the same DIR, it goes on where it stopped.
    """
    import msgspec

    from sandbox.lab.run import run_experiment
    from sandbox.lab.summary import default_folder

    out = out or Path(default_folder(experiment))
    try:
        with _progress_bar() as show:
            summary = run_experiment(
                experiment,
                out,
                games=games,
                long=long,
                seed=seed,
                workers=workers,
                scheduler=scheduler,
                on_progress=show,
            )
    except KeyboardInterrupt:
        warn(f"Every finished game is kept in {out}, and the same command goes on.", style="")
        raise
    if as_json:
        print_json(msgspec.to_builtins(summary))
    else:
        _tell(summary, out)


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """The bar is of the games that are left to play, so that earlier ones do not skew its clock."""
    with contextlib.ExitStack() as stack:
        bars: list[Callable[[], None]] = []

        def show(finished: int, total: int) -> None:
            if bars:
                bars[0]()
                return
            if 0 < finished < total:
                warn(f"Going on from {finished:,} of {total:,} games.", style="")
            bars.append(stack.enter_context(progress("Playing", total - finished)))

        yield show


def _tell(summary: "Summary", out: Path) -> None:
    from sandbox.lab.folder import REPORT

    answer, *details = summary.findings
    say(textwrap.fill(answer.title, _LINE), "bold")
    for paragraph in filter(None, answer.text.split("\n\n")):
        say(f"\n{textwrap.fill(paragraph, _LINE)}")
    say("")
    for finding in details:
        say(textwrap.fill(f"- {finding.title}", _LINE, subsequent_indent="  "))
    games = counted(sum(each.games for each in (*summary.variants, *summary.recheck)), "bot game")
    say(f"\nFrom {games}. The plots and figures are in {out / REPORT}")
