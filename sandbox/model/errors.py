"""The errors that a user can cause. Each message is complete without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

from sandbox.model.phrase import Message, Phrase, placed

GAME_OVER = Phrase("play_error.game_over")


class _PhrasedError(Exception):
    """Its `str` is English. Given a `Phrase`, it keeps it, so that a window can translate it."""

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        self.phrase: Phrase | None = None
        if args and isinstance(args[0], Phrase):
            self.reword(args[0])

    @property
    def message(self) -> Message:
        return self.phrase or str(self)

    def reword(self, phrase: Phrase) -> None:
        self.phrase, self.args = phrase, (str(phrase),)


class CoinClustersError(_PhrasedError):
    """Any error whose message is meant for the user."""


class InputError(CoinClustersError, ValueError):
    """A file, argument or value that is malformed or past a limit."""


class IllegalMoveError(CoinClustersError):
    """A well-formed request that the game cannot grant, such as a move after the end."""


class PluginError(CoinClustersError):
    """A user's house rule or bot raised, or returned nonsense. It is named, with its line."""


class UnsettledError(CoinClustersError):
    """The coins were still moving when the limit on simulated time ran out."""


class StorageError(CoinClustersError):
    """A file could not be written. What was there before is unchanged."""


class WorkerError(CoinClustersError):
    """The lab's workers could not play the games. No finished game is lost."""


class MisfitError(_PhrasedError, ValueError):
    """A value is not what its place needs. Whoever knows the place makes it an InputError."""


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put `place` at the start of the message of any error that is meant for the user."""
    try:
        yield
    except CoinClustersError as error:
        error.reword(placed(place, error.message))
        raise
