"""Why a film was refused."""

from sandbox.model.errors import InputError
from sandbox.model.phrase import Phrase

_NAME_AN_OPTION = ("slow_motion", "high_friction")


class FilmError(InputError):
    """The film gives no figure. The message says why, and what to change."""


def refusal(reason: str, **values: object) -> FilmError:
    """`reason` names a phrase under [film] in the language files."""
    return FilmError(Phrase(f"film.{reason}", **values))


def for_a_form(warning: Phrase) -> Phrase:
    """As the window and the page word it, which have buttons in place of --slowed."""
    return Phrase(f"film_sheet.{warning.name}") if warning.name in _NAME_AN_OPTION else warning
