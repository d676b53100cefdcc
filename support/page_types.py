"""Writes the protocol's JSDoc types from the server's own, so that `tsc` holds the page to them.

python -m support.page_types
"""

import json
from enum import Enum

import msgspec
from msgspec import inspect

from sandbox.art import charts
from sandbox.model.folders import ASSETS
from sandbox.presenters import (
    challenge,
    composer,
    film,
    finger,
    forms,
    galleries,
    game_views,
    marks,
    photo,
    review,
    verdict_card,
)
from sandbox.presenters.bench import bench, comparison, tilt
from sandbox.server import messages, workshop

PATH = ASSETS / "web" / "protocol.js"
_UNIONS = ("PageMessage", "ServerMessage", "Correction", "Mark")
_REQUESTS = (
    messages.Request,
    messages.Hello,
    messages.NewTable,
    messages.FilmChoices,
    messages.SeatChoice,
)
_PLAIN = {
    inspect.AnyType: "unknown",
    inspect.BoolType: "boolean",
    inspect.FloatType: "number",
    inspect.IntType: "number",
    inspect.NoneType: "null",
    inspect.StrType: "string",
}


def _spelled(kind: inspect.Type) -> str:
    match kind:
        case inspect.StructType():
            return kind.cls.__name__
        case inspect.DataclassType():
            return f"{{{', '.join(f'{each.name}: {_spelled(each.type)}' for each in kind.fields)}}}"
        case inspect.UnionType():
            return " | ".join(dict.fromkeys(map(_spelled, kind.types)))
        case inspect.LiteralType():
            return " | ".join(map(json.dumps, kind.values))
        case inspect.EnumType() if issubclass(kind.cls, Enum):
            return " | ".join(json.dumps(each.value) for each in kind.cls)
        case inspect.TupleType():
            return f"[{', '.join(map(_spelled, kind.item_types))}]"
        case inspect.ListType() | inspect.VarTupleType():
            return f"Array<{_spelled(kind.item_type)}>"
        case inspect.DictType():
            return f"Record<string, {_spelled(kind.value_type)}>"
    return _PLAIN[type(kind)]


def _typedef(struct: type[msgspec.Struct]) -> str:
    """The server sends every field, but the page may leave out one that has a default."""
    info = inspect.type_info(struct)
    fields = [f'type: "{info.tag}"'] if info.tag else []
    for field in info.fields:
        optional = issubclass(struct, _REQUESTS) and not field.required
        fields.append(f"{field.encode_name}{'?' * optional}: {_spelled(field.type)}")
    return f"/** @typedef {{{{{', '.join(fields)}}}}} {struct.__name__} */"


def source() -> str:
    modules = forms, photo, film, marks, game_views, finger, challenge, review, galleries, messages
    modules += composer, verdict_card, workshop
    structs = [
        each
        for module in (charts, comparison, tilt, bench, *modules)
        for each in vars(module).values()
        if isinstance(each, type)
        and each.__module__ == module.__name__
        and issubclass(each, msgspec.Struct)
        and each not in (challenge.ChallengeEntry, messages.Request, messages.Act)
    ]
    unions = {name: _spelled(inspect.type_info(getattr(messages, name))) for name in _UNIONS}
    acts = [each.__struct_config__.tag for each in structs if issubclass(each, messages.Act)]
    lines = [
        "// Written from sandbox/server/messages.py by `python -m support.page_types`.",
        "",
        *map(_typedef, structs),
        *(f"/** @typedef {{{spelled}}} {name} */" for name, spelled in unions.items()),
        "",
        f"export const PROTOCOL = {messages.PROTOCOL};",
        f"export const WITH_REVISION = {json.dumps(acts)};",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PATH.write_text(source(), "utf-8")
