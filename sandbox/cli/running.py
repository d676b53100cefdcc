"""Running a command line: finding its command, Ctrl-C and the status."""

import _thread
import atexit
import difflib
import errno
import gc
import glob
import importlib
import io
import logging
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

import click

from sandbox.cli.output import warn
from sandbox.files.inputs import guarding_inputs
from sandbox.jit.finishing import finish_compiling_the_second_time
from sandbox.model.errors import CoinClustersError

_RETRY_AFTER = 0.005  # s

NAME = "coin-clusters"

# Listed here so that --help imports none of them.
_COMMANDS = {
    "play": "Open the window. This is the default command.",
    "workshop": "Open the window to build a flip rule, play it and test it.",
    "serve": "Let friends play from their browsers.",
    "moves": "List every legal move of a scene.",
    "simulate": "Play gestures through the physics and the referee.",
    "match": "Play games between bots.",
    "replay": "Open a game record, or export it.",
    "render": "Draw a scene as a picture.",
    "lab": "Compare rules over many bot games, and write a report.",
    "scan": "Read the position from a photo of real coins.",
    "calibrate": "Fit the table's friction to filmed slides.",
}
_OWN_OPTIONS = ("-h", "--help", "--version")
BAD_INPUT = 2
INTERRUPTED = 130  # what a shell reports for Ctrl-C
PIPE_CLOSED = 141  # and for a reader that went away
_ON_WINDOWS = os.name == "nt"


@contextmanager
def dependable_interrupts() -> Iterator[None]:
    """Put off an interrupt that comes at a bad moment, and try it again shortly.

    Python drops an exception that is raised in a finalizer or in a callback from C, and one
    raised inside pymunk can leave a space half freed.
    """
    ours_to_handle = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not ours_to_handle or threading.current_thread() is not threading.main_thread():
        yield
        return
    report_dropped = sys.unraisablehook

    def on_dropped(dropped: Any) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            _thread.start_new_thread(_try_again, ())
        else:
            report_dropped(dropped)

    sys.unraisablehook = on_dropped
    signal.signal(signal.SIGINT, _on_interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = report_dropped


def _on_interrupt(_number: int, frame: FrameType | None) -> None:
    modules = (each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(frame))
    if not any(module.startswith("pymunk") for module in modules):
        raise KeyboardInterrupt
    _thread.start_new_thread(_try_again, ())  # `threading` takes locks that may be held just now


def _try_again() -> None:
    time.sleep(_RETRY_AFTER)
    if signal.getsignal(signal.SIGINT) is _on_interrupt:
        _thread.interrupt_main()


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
    context = click.get_current_context()
    if sys.stderr and sys.stderr.isatty():  # someone is there to be told of a wait for the compiler
        logging.getLogger("sandbox.jit").setLevel(logging.INFO)
    if context.invoked_subcommand != "serve":  # it writes only its own tables, which it reads too
        context.with_resource(guarding_inputs())


class _WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Run a command line, by default the process's own, and exit with its status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack 表, or even é
    if args is None:
        atexit.register(gc.freeze)  # a last search for garbage is a tenth of a short command
    logger, handler = logging.getLogger("sandbox"), _WarningHandler()
    logger.addHandler(handler)
    try:
        sys.exit(_status_of(_own_arguments() if args is None else list(args)))
    finally:
        logger.removeHandler(handler)


def _own_arguments() -> list[str]:
    """Windows leaves wildcards, as in `moves *.toml`, to the program."""
    if not _ON_WINDOWS:
        return sys.argv[1:]
    return [name for word in sys.argv[1:] for name in _matching_files(word) or [word]]


def _matching_files(word: str) -> list[str]:
    """`*` and `?` are wildcards, but a bracket is only itself."""
    if not {"*", "?"} & set(word):
        return []
    return sorted(glob.glob(word.replace("[", "[[]")))  # noqa: PTH207 (it may be absolute)


def _status_of(args: list[str]) -> int:
    try:
        with dependable_interrupts(), group.make_context(NAME, args) as context:
            group.invoke(context)
        finish_compiling_the_second_time()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except (KeyboardInterrupt, click.Abort):
        warn("Stopped.")
        return INTERRUPTED
    except BrokenPipeError:
        _abandon_output()
        return PIPE_CLOSED
    except CoinClustersError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("there is not enough memory. Use fewer coins, or close other programs")
    except OSError as error:
        _abandon_output()
        if _ON_WINDOWS and error.errno == errno.EINVAL and error.filename is None:
            return PIPE_CLOSED  # how Windows says that the reader has gone
        return _refuse(f"{error.filename or 'the system refused'}: {error.strerror or error}")
    return 0


def _refuse(message: str) -> int:
    warn(f"Error: {message}{'' if message.endswith(('.', '?')) else '.'}", "red")
    return BAD_INPUT


def _abandon_output() -> None:
    """Python would fail again, loudly, when it flushes standard output on its way out."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
