"""Finding the command that a command line names, without importing the others."""

import difflib
import importlib
from pathlib import Path

import click

from sandbox.model.errors import CoinClustersError

NAME = "coin-clusters"

# Listed here so that --help imports none of them.
_COMMANDS = {
    "play": "Open the window. This is the default command.",
    "moves": "List every legal move of a scene.",
    "simulate": "Play gestures through the physics and the referee.",
    "match": "Play games between bots.",
    "replay": "Open a game record, or export it.",
    "render": "Draw a scene as a picture.",
    "lab": "Compare rules over many bot games, and write a report.",
    "calibrate": "Fit the table's friction to filmed slides.",
}
_OWN_OPTIONS = ("-h", "--help", "--version")


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"sandbox.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*_COMMANDS, *_OWN_OPTIONS):
            if args:
                _refuse_misspelt_command(ctx, args[0])
            args = ["play", *args]
        return super().parse_args(ctx, args)


def _refuse_misspelt_command(ctx: click.Context, word: str) -> None:
    from sandbox.files.scenes import find_scene

    nearest = difflib.get_close_matches(word.lower(), _COMMANDS, n=1, cutoff=0.7)
    if nearest and not word.startswith("-") and not Path(word).suffix:
        try:
            find_scene(word)
        except CoinClustersError:
            ctx.fail(f'there is no command or scene "{word}". Did you mean "{nearest[0]}"?')


def _show_version(ctx: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted:
        from sandbox.lab.release import release

        click.echo(f"{NAME} {release()}")
        ctx.exit()


@click.group(
    NAME,
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    subcommand_metavar="[COMMAND] [ARGS]...",
    epilog=f"Run '{NAME} COMMAND --help' for a command's options.",
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
def group() -> None:
    """Coin Clusters: a café game of sliding coins, on real physics.

    With no command it opens the window, on SCENE if you name one. A SCENE is a TOML or JSON
    file, or the name of a shipped one such as default, sandbox or lessons/join.
    """
