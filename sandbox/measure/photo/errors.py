"""Why a photo, or a correction to its scan, was refused."""

from sandbox.model.errors import InputError
from sandbox.model.phrase import Phrase


class PhotoError(InputError):
    """`reason` names a phrase of [photo_refusal], and `values` fill its places."""

    def __init__(self, reason: str, **values: object) -> None:
        super().__init__(Phrase(f"photo_refusal.{reason}", **values))
