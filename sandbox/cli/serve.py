"""`coin-clusters serve`"""

import gc
import signal
import sys
from io import StringIO
from pathlib import Path

import click
import segno

from sandbox.cli.options import Whole
from sandbox.cli.output import say, say_in_styles
from sandbox.model.folders import user_folder
from sandbox.server.addresses import EVERYWHERE, LOOPBACK, USUAL_PORT, public_url
from sandbox.server.hosting import GameServer

_SWITCH_SECONDS = 0.001  # the longest that a thread in Python keeps a finger waiting
# A square of the QR code. Its signs show only where there is no colour.
_DARK, _LIGHT = ("  ", "on black"), ("##", "bright_white on bright_white")


@click.command("serve")
@click.option(
    "--host",
    default=LOOPBACK,
    show_default=True,
    help=f"The address to listen on. {EVERYWHERE} lets in the local network.",
)
@click.option(
    "--port",
    type=Whole(0, 65_535),
    default=USUAL_PORT,
    show_default=True,
    help="0 takes any free port.",
)
@click.option("--url", help="The public address, behind a reverse proxy. It may have a path.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the tables are kept. By default, beside the saved games.",
)
def command(host: str, port: int, url: str | None, folder: Path | None) -> None:
    """Let friends play from their browsers. They install nothing.

    Every table is saved after each turn, and goes on by the same link after a restart.
    """
    folder = folder or user_folder() / "tables"
    server = GameServer(folder, host, port, public_url(url) if url else None)
    sys.setswitchinterval(_SWITCH_SECONDS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server.start()
    # A full collection of the libraries' objects would stop every finger for a tenth of a second.
    server.submit(server.lobby.ready()).add_done_callback(lambda _: gc.freeze())
    try:
        say(f"Coin Clusters is at {server.url}", "bold")
        _print_qr_code(server.url)
        if url:
            say(f"The proxy must pass requests on to port {server.address.port} of {host}.")
        elif server.address.is_local and host != EVERYWHERE:
            say(f"Only this computer can open it. For phones, add --host {EVERYWHERE}.")
        elif server.address.is_local:
            say("This computer seems to be on no network, so only it can open the address.")
        else:
            say("Anyone on this network can open it and start a table.")
        if others := server.address.urls[1:]:
            say(f"If a phone cannot open it, try {' or '.join(others)}")
        say(f"Tables are kept in {folder}. Press Ctrl-C to stop.")
        server.wait()
    except KeyboardInterrupt:
        pass
    finally:
        # A second Ctrl-C must not cut the saving short.
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, signal.SIG_IGN)
        server.stop()


def _print_qr_code(url: str) -> None:
    """In half blocks where the console has them, and else in coloured squares."""
    code, blocks = segno.make_qr(url), StringIO()
    code.terminal(blocks, border=2, compact=True)
    try:
        blocks.getvalue().encode(sys.stdout.encoding)
    except (UnicodeError, TypeError):
        for row in code.matrix_iter(border=2):
            say_in_styles(_DARK if dark else _LIGHT for dark in row)
    else:
        say(blocks.getvalue().rstrip("\n"), "bright_white on black")
