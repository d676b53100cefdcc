import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from sandbox.measure.media import PhotoError
from sandbox.measure.photo.reading import read_photo
from sandbox.model.limits import MAX_PHOTO_BYTES

FORMATS = ("JPEG", "PNG", "HEIF", "WEBP")
# A colour in each corner, so that every turn and mirror shows.
CORNERS = np.array([[(200, 40, 40), (40, 200, 40)], [(40, 40, 200), (220, 220, 220)]], np.uint8)
PICTURE = Image.fromarray(CORNERS).resize((128, 96), Image.Resampling.NEAREST)


def encoded(image, kind, **options):
    pillow_heif.register_heif_opener()
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def assert_looks_like(photo, image):
    assert photo.size == image.size
    assert np.abs(photo.pixels - np.asarray(image.convert("RGB"), float)).mean() < 8


def reason(source):
    with pytest.raises(PhotoError) as refused:
        read_photo(source)
    return refused.value.phrase.name


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_format_comes_upright_with_its_lens(kind, orientation):
    stored = PICTURE.copy()
    tags = stored.getexif()
    tags[ExifTags.Base.Orientation] = orientation
    tags.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = 26
    photo = read_photo(encoded(stored, kind, exif=tags.tobytes()))
    assert_looks_like(photo, ImageOps.exif_transpose(stored))
    assert photo.focal == pytest.approx(26 / 43.27, rel=1e-3)


@pytest.mark.parametrize(
    ("mode", "kind"), [("CMYK", "JPEG"), ("L", "JPEG"), ("RGBA", "PNG"), ("P", "PNG")]
)
def test_other_colour_modes(mode, kind):
    image = PICTURE.quantize() if mode == "P" else PICTURE.convert(mode)
    assert_looks_like(read_photo(encoded(image, kind)), image)


def test_sixteen_bits_are_not_clipped():
    grey = PICTURE.convert("L")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    assert_looks_like(read_photo(encoded(deep, "PNG")), grey)


def test_a_large_photo_is_worked_on_small_and_reported_at_its_own_size():
    photo = read_photo(encoded(PICTURE.resize((4200, 300)), "JPEG"))
    assert (photo.size, photo.copy_size) == ((4200, 300), (2048, 146))


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_file_cut_short(kind, share):
    data = encoded(PICTURE, kind)
    assert reason(data[: int(share * len(data))]) == "damaged"


def test_too_many_pixels_are_refused_from_the_header():
    data = encoded(PICTURE, "PNG")
    header = b"IHDR" + struct.pack(">II", 20_000, 20_000) + data[24:29]
    huge = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    assert reason(huge) == "too_many_pixels"


def test_other_refusals(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(MAX_PHOTO_BYTES + 1)
    assert reason(tmp_path / "huge.jpg") == "too_many_bytes"
    assert reason(tmp_path / "absent.jpg") == "missing"
    assert reason(tmp_path) == "unreadable"
    assert reason(b"t,x,y\n") == "not_a_photo"
    assert reason(b"") == "damaged"
    assert reason(encoded(PICTURE.resize((500, 20)), "PNG")) == "too_small"


SAMPLES = [encoded(PICTURE, kind) for kind in FORMATS]


@settings(max_examples=80, deadline=None)
@given(st.sampled_from(SAMPLES), st.floats(0, 1), st.binary(min_size=1, max_size=3))
def test_a_damaged_file_is_read_or_refused(data, share, put):
    at = int(share * len(data))
    try:
        assert read_photo(data[:at] + put + data[at + len(put) :]).pixels.shape[2] == 3
    except PhotoError as error:
        assert error.phrase.key.startswith("photo_refusal.")
