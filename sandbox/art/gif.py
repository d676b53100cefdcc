"""Writing a GIF frame by frame. Pillow's own writer would keep every frame in memory."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

from sandbox.art.palette import Colour

Frame = tuple[Image.Image, int]  # an RGB picture and its milliseconds

_UNCHANGED = 255  # the transparent index: the pixel of the frame before shows through
_KEEP_FRAME = 1  # the disposal method that leaves a frame for the next to draw on
_TRAILER = b";"


def palette_for(sample: Image.Image, exact: Sequence[Colour]) -> Image.Image:
    """A palette that holds the `exact` colours, and the best others for the sample."""
    fitted = sample.quantize(_UNCHANGED - len(exact), Image.Quantize.MEDIANCUT, kmeans=2)
    palette = Image.new("P", (1, 1))
    palette.putpalette([*chain(*exact), *(fitted.getpalette() or ())][: 3 * _UNCHANGED])
    return palette


def encode_gif(frames: Iterable[Frame], palette: Image.Image) -> bytes:
    """A looping GIF with one palette, in which each frame holds only the pixels that changed."""
    return b"".join(_blocks(frames, palette))


def _blocks(frames: Iterable[Frame], palette: Image.Image) -> Iterator[bytes]:
    shown = None
    for image, milliseconds in frames:
        if shown is None:
            yield from _header(image.size, palette)
            corner, change = (0, 0), _indexed(image, palette)
        else:
            box = ImageChops.difference(image, shown).getbbox() or (0, 0, 1, 1)
            old, new = (np.asarray(_indexed(each.crop(box), palette)) for each in (shown, image))
            corner, change = box[:2], Image.fromarray(np.where(new == old, _UNCHANGED, new))
        blocks = GifImagePlugin.getdata(
            change, corner, duration=milliseconds, disposal=_KEEP_FRAME, transparency=_UNCHANGED
        )
        yield from blocks
        shown = image
    yield _TRAILER


def _header(size: tuple[int, int], palette: Image.Image) -> list[bytes]:
    screen = Image.new("P", size)
    screen.putpalette(bytes(palette.getpalette() or ()).ljust(3 * 256, b"\0"))
    return GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0]


def _indexed(image: Image.Image, palette: Image.Image) -> Image.Image:
    # Dithering would make still pixels flicker, and the file several times larger.
    return image.quantize(palette=palette, dither=Image.Dither.NONE)
