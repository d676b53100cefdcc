"""The base of the views and marks that say what they are when the server sends them."""

from msgspec import Struct


def _snake_case(name: str) -> str:
    return "".join(f"_{each.lower()}" if each.isupper() else each for each in name).lstrip("_")


class Tagged(Struct, frozen=True, tag=_snake_case, forbid_unknown_fields=True):
    """Its "type" is the name of its class, in snake case."""
