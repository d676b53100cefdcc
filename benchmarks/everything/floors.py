"""The least that some jobs need, done by a library with nothing round it."""

import io
import json
from dataclasses import replace

import av
from PIL import Image, ImageSequence

from benchmarks.physics_speed import SleepingBaseline
from sandbox.model.tolerances import STEP


def bare_pymunk(position, seconds, flick=None):
    """With friction joints and sleeping. It is told how long to run, so it never reads a coin."""
    if flick:
        coin, (vx, vy) = position.coin(flick.coin), flick.velocity
        position = position.with_coins(replace(coin, vx=vx, vy=vy))
    SleepingBaseline(position).step(round(seconds / STEP))


def parse_json(path):
    return json.loads(path.read_bytes())


def decode_photo(path):
    Image.open(path).load()


def decode_film(path):
    with av.open(str(path)) as container:
        container.streams.video[0].cctx.thread_count = 1
        for _ in container.decode(video=0):
            pass


def encode(image, kind):
    image.save(io.BytesIO(), kind)


def encode_again(data):
    """Every frame of a picture file, decoded and encoded by Pillow."""
    with Image.open(io.BytesIO(data)) as image:
        if image.format == "GIF":
            first, *others = (frame.convert("RGB") for frame in ImageSequence.Iterator(image))
            first.save(io.BytesIO(), "GIF", save_all=True, append_images=others)
        else:
            encode(image, image.format)
