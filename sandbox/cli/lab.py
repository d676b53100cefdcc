"""`coin-clusters lab`: many bot games for each variant of the rules."""

import contextlib
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sandbox.cli.options import Whole, json_option, plugin_option
from sandbox.cli.output import print_json, progress, say, say_in_styles, warn
from sandbox.files.language import LANGUAGES, Language
from sandbox.model.phrase import counted

if TYPE_CHECKING:
    from sandbox.lab.cards import NamedCard
    from sandbox.lab.summary import Summary

_LINE = 80  # characters
_COINS = {"sure": "●", "doubtful": "○", "empty": "·"}
_MOODS = {"good": "bold green", "bad": "bold red", "plain": "bold", "unknown": "dim"}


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
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    default="en",
    help="The language of the verdict cards.",
)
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
    lang: str,
    as_json: bool,
) -> None:
    """Compare variants of the rules over many bot games.

    EXPERIMENT is a TOML file, or flip (the default), players or friction. Give a scene instead to
    test its rules against the usual ones. It writes report.html, games.csv and summary.json. Run
    again on the same DIR, it goes on where it stopped.
    """
    import msgspec

    from sandbox.lab.run import RunStopped, run_experiment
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
                language=lang,
            )
    except KeyboardInterrupt as stop:
        if isinstance(stop, RunStopped) and not as_json:
            _tell(stop.summary, out, Language(lang))
        warn(f"Every finished game is kept in {out}, and the same command goes on.", style="")
        raise
    if as_json:
        print_json(msgspec.to_builtins(summary))
    else:
        _tell(summary, out, Language(lang))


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


def _tell_card(named: "NamedCard", out: Path, words: Language) -> None:
    from sandbox.lab.summary import shell_line

    def note(text: str, style: str = "", indent: str = "  ") -> None:
        if text:
            say(textwrap.fill(text, _LINE, initial_indent=indent, subsequent_indent=indent), style)

    note(named.title, "bold underline", "")
    for each in named.card.answers:
        say_in_styles([(f"  {each.question} ", ""), (each.answer, _MOODS[each.mood])])
        if each.picture:
            row = "".join(_COINS[coin] for coin in each.picture.coins)
            lines = textwrap.wrap(each.detail, _LINE - len(row) - 6)
            say(f"    {row}  " + f"\n{'':{len(row) + 6}}".join(lines))
    note(words.sentences(filter(None, (named.card.basis, named.against))), "dim")
    if named.example:
        note(words("verdict.example_command"))
        say(f"    {shell_line(['coin-clusters', 'replay', str(out / named.example)])}")
        note(named.example_note, "dim")
    say("")


def _tell(summary: "Summary", out: Path, words: Language) -> None:
    from sandbox.lab.cards import named_cards
    from sandbox.lab.folder import REPORT

    for named in named_cards(words, summary):
        _tell_card(named, out, words)
    say(textwrap.fill(words("verdict.legend"), _LINE) + "\n", "dim")
    answer, *details = summary.findings
    say(textwrap.fill(answer.title, _LINE), "bold")
    for paragraph in filter(None, answer.text.split("\n\n")):
        say(f"\n{textwrap.fill(paragraph, _LINE)}")
    say("")
    for finding in details:
        say(textwrap.fill(f"- {finding.title}", _LINE, subsequent_indent="  "))
    games = counted(sum(each.games for each in (*summary.variants, *summary.recheck)), "bot game")
    say(f"\nFrom {games}. The plots and figures are in {out / REPORT}")
