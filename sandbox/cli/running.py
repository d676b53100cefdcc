"""Running a command line, and turning each way that it can end into an exit status."""

import errno
import glob
import io
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from sandbox.cli.group import NAME, group
from sandbox.cli.interrupts import dependable_interrupts
from sandbox.cli.output import warn
from sandbox.model.errors import CoinClustersError

BAD_INPUT = 2
INTERRUPTED = 130  # what a shell reports for Ctrl-C
PIPE_CLOSED = 141  # and for a reader that went away
_ON_WINDOWS = os.name == "nt"


class _WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Run a command line, by default the process's own, and exit with its status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack 表, or even é
    logger, handler = logging.getLogger("sandbox"), _WarningHandler(logging.WARNING)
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
