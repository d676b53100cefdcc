"""Photos and films from a phone's camera."""

import asyncio
import base64
import tempfile
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sandbox.files.language import Language
from sandbox.files.words import choose
from sandbox.measure.discs import FilmedDisc
from sandbox.measure.film.measuring import FilmCancelledError, measure_film
from sandbox.measure.media import for_a_form, has_camera_extra, is_film
from sandbox.model.currency import CURRENCIES, load_currency, value_label
from sandbox.model.scene import Scene
from sandbox.server import messages
from sandbox.server.limits import MB, ServerLimits, ThreadPools
from sandbox.server.media import encoded
from sandbox.server.messages import Correction, FilmView, FormOption, PhotoView
from sandbox.server.refusals import RefusedError
from sandbox.server.store import new_id

if TYPE_CHECKING:
    from sandbox.measure.photo.scan import Scan

_UNDO_DEPTH = 100
_MOST_FILM_PICTURE = 1_280  # pixels


async def within(
    body: AsyncIterator[bytes], most: int, error: RefusedError
) -> AsyncIterator[bytes]:
    """The body's pieces, until they come to more than `most` bytes."""
    async for piece in body:
        most -= len(piece)
        if most < 0:
            raise error
        yield piece


@contextmanager
def _on_disk() -> Iterator[None]:
    """Only a failure to store an upload means that the server is full."""
    try:
        yield
    except OSError:
        raise RefusedError("full") from None


@dataclass
class _Corrected:
    scans: list["Scan"]  # the newest last
    picture: bytes


class Uploads:
    """A photo is kept in memory only, and a film on disk only while it is read."""

    def __init__(self, limits: ServerLimits, pools: ThreadPools) -> None:
        self._limits, self._pools = limits, pools
        self._photos: OrderedDict[str, _Corrected] = OrderedDict()
        self._under_way = 0
        self.closing = False

    async def add_photo(self, body: AsyncIterator[bytes], size: int) -> PhotoView:
        with self._slot() as path:
            await self._receive(body, size, self._limits.photo_bytes, path)
            photo = await self._pools.photos.run(partial(_scanned, path))
        self._photos[photo_id := new_id()] = photo
        if len(self._photos) > self._limits.photos:
            self._photos.popitem(last=False)
        return _photo_view(photo_id, photo.scans)

    async def correct(self, photo_id: str, correction: Correction) -> PhotoView:
        photo = self._photo(photo_id)
        if self._pools.photos.pending > self._limits.photos:
            raise RefusedError("busy")
        return await self._pools.photos.run(partial(_correct, photo_id, photo, correction))

    def picture(self, photo_id: str) -> bytes:
        return self._photo(photo_id).picture

    def scene(self, photo_id: str) -> Scene:
        return self._photo(photo_id).scans[-1].scene()

    async def measure(
        self,
        say: Language,
        body: AsyncIterator[bytes],
        size: int,
        disc: FilmedDisc,
        slowed: float | None,
    ) -> FilmView:
        with self._slot() as path:
            await self._receive(body, size, self._limits.film_bytes, path)
            return await self._pools.films.run(partial(self._measured, say, path, disc, slowed))

    def _photo(self, photo_id: str) -> _Corrected:
        if photo_id not in self._photos:
            raise RefusedError("no_photo")
        self._photos.move_to_end(photo_id)
        return self._photos[photo_id]

    @contextmanager
    def _slot(self) -> Iterator[Path]:
        if not has_camera_extra():
            raise RefusedError("no_camera")
        if self._under_way >= self._limits.uploads:
            raise RefusedError("busy")
        self._under_way += 1
        try:
            with _on_disk():
                # On Windows, a virus scanner or a cancelled reader may still hold the file.
                folder = tempfile.TemporaryDirectory(
                    prefix="coin-clusters-", ignore_cleanup_errors=True
                )
            with folder:
                yield Path(folder.name) / "upload"
        finally:
            self._under_way -= 1

    async def _receive(self, body: AsyncIterator[bytes], size: int, most: int, path: Path) -> None:
        """`size` is what the sender declared, which allows a refusal before the file has come."""
        too_large = RefusedError("file_too_large", limit=f"{most / MB:g}")
        if size > most:
            raise too_large
        with _on_disk():
            try:
                async with asyncio.timeout(self._limits.upload_seconds):
                    with path.open("wb") as file:
                        async for piece in within(body, most, too_large):
                            await self._pools.disk.run(partial(file.write, piece))
            except TimeoutError:
                raise RefusedError("too_slow") from None

    def _measured(
        self, say: Language, path: Path, disc: FilmedDisc, slowed: float | None
    ) -> FilmView:
        if not is_film(path):  # the decoder would follow a playlist to the files that it names
            raise RefusedError("not_a_film")
        deadline = time.monotonic() + self._limits.upload_seconds
        try:
            found = measure_film(
                path,
                disc,
                slowed=slowed,
                cancelled=lambda: self.closing or time.monotonic() > deadline,
            )
        except FilmCancelledError:
            raise RefusedError("film_too_long") from None
        frame = found.picture.convert("RGB")
        frame.thumbnail((_MOST_FILM_PICTURE, _MOST_FILM_PICTURE))
        hit = found.restitution
        return FilmView(
            _rounded(found.friction),
            _rounded_ends(found.interval),
            _rounded(hit.value if hit else None),
            [say.message(for_a_form(each)) for each in found.warnings],
            bool(found.suspect),
            "data:image/jpeg;base64," + base64.b64encode(encoded(frame, "JPEG")).decode(),
            _rounded_ends(hit.interval if hit else None),
        )


def _rounded(figure: float | None) -> float | None:
    return None if figure is None else round(float(figure), 3)


def _rounded_ends(interval: tuple[float, float] | None) -> tuple[float, float] | None:
    return interval and (round(float(interval[0]), 3), round(float(interval[1]), 3))


def _scanned(path: Path) -> _Corrected:
    from sandbox.measure.photo.scan import scan_photo

    scan = scan_photo(path.read_bytes())
    scan.scene()  # the fit is lazy, and belongs in this thread
    return _Corrected([scan], encoded(scan.photo.image(), "JPEG"))


def _correct(photo_id: str, photo: _Corrected, correction: Correction) -> PhotoView:
    scans = photo.scans
    if isinstance(correction, messages.UndoCorrection):
        scans = scans[:-1] or scans
    else:
        scans = [*scans[-_UNDO_DEPTH:], _corrected(scans[-1], correction)]
    view = _photo_view(photo_id, scans)
    photo.scans = scans
    return view


def _corrected(scan: "Scan", correction: Correction) -> "Scan":
    match correction:
        case messages.SetValue(coin, value):
            return scan.with_value(coin, value)
        case messages.SetFace(coin, face):
            return scan.with_face(coin, face)
        case messages.SetTouch(coins, touching):
            return scan.with_touch(*coins, touching=touching)
        case messages.SetCurrency(currency):
            return scan.with_currency(choose(currency, CURRENCIES))
        case messages.AddCoin(pixel):
            return scan.with_coin_at(pixel)
        case messages.RemoveCoin(coin):
            return scan.without(coin)
    return scan


def _photo_view(photo_id: str, scans: list["Scan"]) -> PhotoView:
    scan = scans[-1]
    guessed, label = scan.guessed_faces, partial(value_label, scan.currency)
    coins = [
        messages.PhotoCoin(
            each.id,
            each.coin.value,
            label(each.coin.value),
            None if each.id in guessed else each.coin.face,
            each.doubtful,
            each.pixel,
            each.pixel_radius,
            tuple((round(x, 1), round(y, 1)) for x, y in each.outline),
        )
        for each in scan.coins
    ]
    return PhotoView(
        photo_id,
        f"api/photos/{photo_id}/picture.jpg",
        scan.photo.size,
        scan.currency,
        [FormOption(value, label(value)) for value in load_currency(scan.currency).values],
        coins,
        [messages.PhotoPair(each.ids, each.pixel, each.touching) for each in scan.near_pairs],
        bool(scan.heaped),
        len(scans) > 1,
    )
