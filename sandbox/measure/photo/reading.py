"""Reading a photo as phones save it: upright, in sRGB, and small enough to work on."""

import io
import math
import struct
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageCms, JpegImagePlugin
from pillow_heif import register_heif_opener

from sandbox.measure.media import PhotoError
from sandbox.measure.pixels import Pixels
from sandbox.model import limits

_WORKING_SIDE = 2_048  # pixels
_SMALLEST_SIDE = 64  # pixels
_FULL_FRAME = math.hypot(36, 24)  # mm: the diagonal that "35 mm equivalent" refers to
_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP")
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, IndexError, struct.error)


@dataclass(frozen=True, slots=True, eq=False)
class Photo:
    """`size` is that of the upright original, and `pixels` a copy that may be smaller.

    `focal` is the lens's focal length as a share of the diagonal, where the file states it.
    """

    pixels: Pixels
    size: tuple[int, int]
    focal: float | None = None

    @property
    def copy_size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @property
    def scale(self) -> float:
        """The original's pixels in one of `pixels`."""
        return self.size[0] / self.copy_size[0]

    def image(self) -> Image.Image:
        return Image.fromarray(self.pixels)


def read_photo(source: str | Path | bytes) -> Photo:
    """A JPEG, PNG, HEIC or WebP file, or its bytes. Its content decides, not its name."""
    data = source if isinstance(source, bytes) else _bytes_of(Path(source))
    _require_size(len(data))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of damaged metadata, which can be done without
            return _decode(_open(data))
    except PhotoError:
        raise
    except _DAMAGE:
        raise PhotoError("damaged") from None


def _bytes_of(path: Path) -> bytes:
    try:
        _require_size(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.MAX_PHOTO_BYTES + 1)
    except PhotoError:
        raise
    except (FileNotFoundError, ValueError):  # no file can have a null in its name
        raise PhotoError("missing") from None
    except OSError as error:
        raise PhotoError("unreadable", cause=error.strerror or str(error)) from None


def _require_size(count: int) -> None:
    if count > limits.MAX_PHOTO_BYTES:
        raise PhotoError("too_many_bytes", limit=limits.MAX_PHOTO_BYTES // 1_000_000)


def _open(data: bytes) -> Image.Image:
    """By Pillow's own readers, but not by `Image.open`, which refuses the largest phones' sizes."""
    Image.init()
    register_heif_opener()
    for reader, accepts in (Image.OPEN[name] for name in _FORMATS):
        if accepts and accepts(data[:16]):
            return reader(io.BytesIO(data), "")
    raise PhotoError("not_a_photo" if data else "damaged")


def _decode(image: Image.Image) -> Photo:
    width, height = image.size
    if width * height > limits.MAX_PHOTO_PIXELS:
        most = limits.MAX_PHOTO_PIXELS // 1_000_000
        raise PhotoError("too_many_pixels", width=width, height=height, limit=most)
    shrink = max(1, max(width, height) / _WORKING_SIDE)
    size = round(width / shrink), round(height / shrink)
    if min(size) < _SMALLEST_SIDE:
        raise PhotoError("too_small", width=width, height=height)
    # A JPEG can be decoded straight to a fraction of its size. pillow-heif would give a thumbnail.
    drafted = image.draft("RGB", size) if isinstance(image, JpegImagePlugin.JpegImageFile) else None
    image.load()
    orientation, focal = _camera_tags(image)
    profile = image.info.get("icc_profile")
    box = drafted[1] if drafted else None
    small = _as_rgb(image).resize(size, Image.Resampling.LANCZOS, box, reducing_gap=2)
    if profile:
        with suppress(ImageCms.PyCMSError, OSError):
            srgb = ImageCms.createProfile("sRGB")
            small = ImageCms.profileToProfile(small, io.BytesIO(profile), srgb) or small
    if orientation in _UPRIGHT:
        small = small.transpose(_UPRIGHT[orientation])
        width, height = (height, width) if orientation > 4 else (width, height)
    return Photo(np.asarray(small), (width, height), focal)


def _camera_tags(image: Image.Image) -> tuple[int, float | None]:
    """The orientation and the focal length. A HEIC picture is upright once it is decoded."""
    orientation, focal = 1, None
    with suppress(*_DAMAGE, TypeError):
        tags = image.getexif()
        orientation = int(tags.get(ExifTags.Base.Orientation, 1))
        lens = float(tags.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm, 0))
        focal = lens / _FULL_FRAME if 10 <= lens <= 500 else None
    return orientation, focal


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
