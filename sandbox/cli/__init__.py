"""The `coin-clusters` command: a thin module for each of its commands."""

from sandbox.cli.running import main

__all__ = ["main"]
