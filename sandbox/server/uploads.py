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

from msgspec.structs import replace

from sandbox.files.language import Language
from sandbox.measure.media import has_camera_extra
from sandbox.model.scene import Scene
from sandbox.presenters.film import FilmPresenter, FilmView
from sandbox.presenters.jobs import ImmediateQueue
from sandbox.presenters.photo import PhotoPresenter, PhotoView
from sandbox.presenters.seating import RefusedError
from sandbox.server import messages
from sandbox.server.limits import MB, ServerLimits, ThreadPools
from sandbox.server.media import encoded
from sandbox.server.messages import Correction
from sandbox.server.store import new_id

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


@dataclass(frozen=True)
class _KeptPhoto:
    presenter: PhotoPresenter
    jpeg: bytes


class Uploads:
    """A photo is kept in memory only, and a film on disk only while it is read."""

    def __init__(self, limits: ServerLimits, pools: ThreadPools) -> None:
        self._limits, self._pools = limits, pools
        self._photos: OrderedDict[str, _KeptPhoto] = OrderedDict()
        self._under_way = 0
        self.closing = False

    async def add_photo(self, say: Language, body: AsyncIterator[bytes], size: int) -> PhotoView:
        with self._slot() as path:
            await self._receive(body, size, self._limits.photo_bytes, path)
            photo = await self._pools.photos.run(partial(_scanned, path))
        self._photos[photo_id := new_id()] = photo
        if len(self._photos) > self._limits.photos:
            self._photos.popitem(last=False)
        return _photo_view(say, photo_id, photo.presenter)

    async def correct(self, say: Language, photo_id: str, correction: Correction) -> PhotoView:
        photo = self._photo(photo_id).presenter
        if self._pools.photos.pending > self._limits.photos:
            raise RefusedError("busy")
        await self._pools.photos.run(partial(_correct, photo, correction))
        return _photo_view(say, photo_id, photo)

    def view(self, say: Language, photo_id: str) -> PhotoView:
        return _photo_view(say, photo_id, self._photo(photo_id).presenter)

    def picture(self, photo_id: str) -> bytes:
        return self._photo(photo_id).jpeg

    def scene(self, say: Language, photo_id: str) -> Scene:
        return self._photo(photo_id).presenter.scene(say)

    async def measure(
        self, say: Language, body: AsyncIterator[bytes], size: int, coin: str, slowed: float
    ) -> FilmView:
        with self._slot() as path:
            await self._receive(body, size, self._limits.film_bytes, path)
            return await self._pools.films.run(partial(self._measured, say, path, coin, slowed))

    def _photo(self, photo_id: str) -> _KeptPhoto:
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

    def _measured(self, say: Language, path: Path, coin: str, slowed: float) -> FilmView:
        deadline = time.monotonic() + self._limits.upload_seconds

        def must_stop() -> bool:
            return self.closing or time.monotonic() > deadline

        film = FilmPresenter(ImmediateQueue(), path, must_stop, coin=coin, slowed=slowed)
        film.measure()
        if (result := film.result(say)) is None:
            raise RefusedError("film_too_long")
        frame = film.picture().convert("RGB")
        frame.thumbnail((_MOST_FILM_PICTURE, _MOST_FILM_PICTURE))
        jpeg = base64.b64encode(encoded(frame, "JPEG")).decode()
        return replace(result, picture=f"data:image/jpeg;base64,{jpeg}")


def _scanned(path: Path) -> _KeptPhoto:
    photo = PhotoPresenter(ImmediateQueue(), ImmediateQueue())
    photo.read(path.read_bytes())
    return _KeptPhoto(photo, encoded(photo.picture().image(), "JPEG"))


def _correct(photo: PhotoPresenter, correction: Correction) -> None:
    match correction:
        case messages.SetValue(coin, value):
            photo.set_coin_value(coin, value)
        case messages.SetFace(coin, face):
            photo.set_face(coin, face)
        case messages.SetTouch(coins, touching):
            photo.set_touch(coins, touching=touching)
        case messages.SetCurrency(currency):
            photo.set_currency(currency)
        case messages.AddCoin(pixel):
            photo.add_coin(pixel)
        case messages.RemoveCoin(coin):
            photo.remove_coin(coin)
        case messages.AcceptGuesses(accepted):
            photo.accept_guesses(accepted)
        case messages.UndoCorrection():
            photo.undo()


def _photo_view(say: Language, photo_id: str, photo: PhotoPresenter) -> PhotoView:
    view = photo.view(say)
    assert view is not None  # only a photo that was read is kept
    return replace(view, photo=photo_id, picture=f"api/photos/{photo_id}/picture.jpg")
