"""`coin-clusters scan`: the position that a photo of a real table shows."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sandbox.cli.options import FILE, json_option, require_outputs, tell_written
from sandbox.cli.output import print_json, print_table, say, warn
from sandbox.files.keeping import picture_format, write_image
from sandbox.files.keys import from_data
from sandbox.files.scenes import save_scene
from sandbox.files.words import choose, quoted
from sandbox.measure.discs import coins_named
from sandbox.measure.media import is_film, is_photo, require_camera_extra
from sandbox.model.coin import Face, Point
from sandbox.model.currency import CurrencyCode, load_currency, value_label
from sandbox.model.errors import InputError, naming
from sandbox.model.numbers import plain_signs
from sandbox.model.phrase import counted

if TYPE_CHECKING:
    from sandbox.measure.photo.scan import Scan

_PIXEL = re.compile(r"([\d.]+)\s*[,; ]\s*([\d.]+)")


@click.command("scan")
@click.argument("photo", type=FILE)
@click.option(
    "--currency", metavar="CODE", help="yen, euro, usd or gbp.  [default: the one that fits best]"
)
@click.option("--out", type=FILE, metavar="SCENE", help="Write the position as a scene.")
@click.option("--picture", type=FILE, metavar="FILE.png", help="Draw what was found on the photo.")
@click.option(
    "--coin",
    "values",
    multiple=True,
    metavar="COIN=VALUE",
    help="Name a coin, as in 3=50c. The others are fitted again.",
)
@click.option(
    "--face",
    "faces",
    multiple=True,
    metavar="COIN=FACE",
    help="Give a face, as in 3=heads. It settles that coin's cluster.",
)
@click.option("--add", "added", multiple=True, metavar="X,Y", help="Add the coin at this pixel.")
@click.option("--remove", "removed", multiple=True, metavar="COIN", help="Remove a false coin.")
@click.option(
    "--touch", "touching", multiple=True, nargs=2, metavar="COIN COIN", help="These two touch."
)
@click.option("--apart", multiple=True, nargs=2, metavar="COIN COIN", help="These two do not.")
@json_option
def command(
    photo: Path,
    currency: str | None,
    out: Path | None,
    picture: Path | None,
    values: tuple[str, ...],
    faces: tuple[str, ...],
    added: tuple[str, ...],
    removed: tuple[str, ...],
    touching: tuple[tuple[str, str], ...],
    apart: tuple[tuple[str, str], ...],
    as_json: bool,
) -> None:
    """Find the coins in PHOTO (JPEG, PNG or HEIC), with their values and places.

    A COIN is an id from an earlier scan of the same photo, or a pixel X,Y that the coin covers.
    Heads and tails are not read from the photo: they are guesses until you give them.
    """
    with naming("--currency"):
        code = None if currency is None else from_data(currency, CurrencyCode, "currency")
    if picture:
        picture_format(picture)
    require_outputs(out, picture, inputs=(photo,))
    if not is_photo(photo) and is_film(photo):
        raise InputError(f"{photo}: this is a film. Give it to calibrate, or give scan a photo")
    require_camera_extra()
    from sandbox.measure.photo.scan import scan_photo

    with naming(photo):
        scan = scan_photo(photo, code)
    for text in removed:
        with naming("--remove"):
            scan = scan.without(_coin_id(scan, text))
    for text in added:
        with naming("--add"):
            scan = scan.with_coin_at(_pixel(text))
    for text in values:
        with naming("--coin"):
            coin_id, value = _assignment(scan, text, "1=50")
            scan = scan.with_value(coin_id, _value(value, scan.currency))
    for text in faces:
        with naming("--face"):
            coin_id, face = _assignment(scan, text, "1=heads")
            scan = scan.with_face(coin_id, Face(choose(face, list(Face))))
    for flag, pairs in (("--touch", touching), ("--apart", apart)):
        for first, second in pairs:
            with naming(flag):
                ids = _coin_id(scan, first), _coin_id(scan, second)
                scan = scan.with_touch(*ids, touching=flag == "--touch")

    with naming(photo):
        scene = scan.scene(photo.stem + (" (faces guessed)" if scan.guessed_faces else ""))
    if out:
        save_scene(scene, out)
    if picture:
        _draw(scan, picture)
    if as_json:
        print_json(scan.as_data())
    else:
        _tell(scan)
        tell_written(out, picture)
    for note in _notes(scan, currency_given=code is not None):
        warn(note)


def _pixel(text: str) -> Point:
    if found := _PIXEL.fullmatch(plain_signs(text)):
        return from_data(found[1], float, "X"), from_data(found[2], float, "Y")
    raise InputError(f"{quoted(text)} is no pixel. Give X,Y from the top left, as in 640,410")


def _coin_id(scan: "Scan", text: str) -> str:
    if not _PIXEL.fullmatch(plain_signs(text)):
        return plain_signs(text).lstrip("#")
    if found := scan.id_at(_pixel(text)):
        return found
    raise InputError(f"no coin was found at the pixel {text}. Add one with --add {text}")


def _assignment(scan: "Scan", text: str, example: str) -> tuple[str, str]:
    parts = re.split("[=:]", plain_signs(text), maxsplit=1)
    if len(parts) != 2:
        raise InputError(f"say which coin {quoted(text)} is for, as in {example} for coin 1")
    return _coin_id(scan, parts[0]), parts[1]


def _value(text: str, currency: str) -> int:
    values = load_currency(currency).values
    named = [value for code, value in coins_named(text) if code == currency]
    # A bare number is a value as a scene writes it, in the smallest unit.
    if found := [value for value in values if text.strip() == str(value)] or named:
        return found[0]
    known = ", ".join(value_label(currency, value) for value in values)
    raise InputError(f"{quoted(text)} is no {currency} coin. Use one of {known}")


def _tell(scan: "Scan") -> None:
    rows = [
        (
            each.id,
            value_label(scan.currency, each.coin.value),
            "given" if each.value_given else f"{min(each.confidence, 0.99):.0%}",
            f"{each.coin.face} ({each.face_source})",
            f"{each.coin.x:.1f}",
            f"{each.coin.y:.1f}",
            "{:.0f}, {:.0f}".format(*each.pixel),
        )
        for each in scan.coins
    ]
    title = f"{counted(len(rows), scan.currency + ' coin')}, seen {scan.tilt:.0f}° from overhead"
    print_table(("Id", "Value", "How sure", "Face", "x (mm)", "y (mm)", "Pixel"), rows, title)
    for words, touching in (("Touching", True), ("Close but apart", False)):
        if pairs := [pair.ids for pair in scan.near_pairs if pair.touching is touching]:
            say(f"{words}: {_pairs(scan, pairs)}.")


def _named(scan: "Scan", coin_id: str) -> str:
    """With no face, which may be a guess."""
    return f"{value_label(scan.currency, scan.coin(coin_id).coin.value)} (id {coin_id})"


def _pairs(scan: "Scan", pairs: Iterable[tuple[str, str]]) -> str:
    return "; ".join(f"{_named(scan, first)} and {_named(scan, second)}" for first, second in pairs)


def _notes(scan: "Scan", *, currency_given: bool) -> list[str]:
    notes = []
    if not currency_given:
        notes.append(
            f"The coins look most like {scan.currency} coins. If they are not, give --currency."
        )
    if doubtful := [each for each in scan.coins if each.doubtful]:
        ids = ", ".join(_named(scan, each.id) for each in doubtful)
        example = f"--coin {doubtful[0].id}={doubtful[0].chances[1][0]}"
        notes.append(f"Doubtful values: {ids}. Name one, as in {example}, to help the rest.")
    if dull := [each.id for each in doubtful if each.discoloured]:
        names = ", ".join(_named(scan, each) for each in dull)
        notes.append(f"These may be tarnished, or mirror a coloured light: {names}.")
    if scan.heaped:
        pairs = _pairs(scan, (pair.ids for pair in scan.heaped))
        notes.append(f"These overlap and were moved apart: {pairs}. Check their values.")
    if parted := [p.ids for p in scan.near_pairs if p.looks_touching and not p.touching]:
        notes.append(
            f"These seem to touch but were left apart: {_pairs(scan, parted)}. In a game, coins "
            "that touch show opposite faces."
        )
    if guessed := scan.guessed_faces:
        notes.append(
            f"Faces are not read from a photo, and {len(guessed)} of {len(scan.coins)} are "
            f"guesses. Give one in each cluster, as in --face {guessed[0]}=heads."
        )
    return notes


def _draw(scan: "Scan", path: Path) -> None:
    from sandbox.art.marks import LabelledOutline, outlined
    from sandbox.art.palette import CORAL, MINT

    scale, guessed = scan.photo.scale, scan.guessed_faces
    outlines = [
        LabelledOutline(
            [(x / scale, y / scale) for x, y in each.outline],
            CORAL if each.doubtful else MINT,
            value_label(scan.currency, each.coin.value) + "?" * each.doubtful,
            f"#{each.id}" if each.id in guessed else f"#{each.id} {each.coin.face}",
        )
        for each in scan.coins
    ]
    touches = [pair.pixel for pair in scan.near_pairs if pair.touching]
    dots = [(x / scale, y / scale) for x, y in touches]
    caption = "A dot is a touch, and ? a doubtful value. Faces are not read from the photo."
    write_image(path, outlined(scan.photo.image(), outlines, dots, caption))
