"""Test films, rendered with a phone camera's faults and saved as phones save them.

The table is drawn once. Each coin is drawn on a small patch in linear light, with its wall,
relief, glint and shadow, timed row by row as a rolling shutter does, and smeared by its motion.
"""

import math
from fractions import Fraction

import av
import cv2
import numpy as np

from support.shoots import COINS, Staging, unit

_GAMMA = 2.2
_LINEAR = ((np.arange(256) / 255) ** _GAMMA).astype(np.float32)
_TABLES = {  # BGR, the depth of the pattern, and its grain along and across in texels
    "wood": ((62, 112, 165), 0.09, (40, 3)),
    "stone": ((78, 76, 72), 0.16, (5, 5)),
    "cloth": ((70, 110, 45), 0.08, (3, 3)),
    "white": ((232, 234, 235), 0.002, (30, 30)),
}
# The first, which is white, is never laid on a white table.
_CARDS = ((240, 238, 236), (130, 60, 25), (35, 30, 30), (40, 40, 190))
_SKIN = (135, 160, 220)
_NEAREST = 25.0  # mm from the lens
_TICKS = 90_000  # a second


def render(shoot, path, staging=None):
    """Write the film to `path`, whose suffix chooses the container, and return the path."""
    set_ = _Set(staging or Staging(shoot))
    write_film(path, ((time, set_.frame(time)) for time in set_.times()), shoot)
    return path


def write_film(path, frames, shoot):
    """`frames` are pairs of a time and a picture in BGR."""
    options = {"movflags": "use_metadata_tags+faststart"}
    with av.open(str(path), "w", options=options) as container:
        if shoot.tagged:
            container.metadata["com.android.capture.fps"] = f"{shoot.tag or shoot.rate:.6f}"
        stream = container.add_stream(
            "libx265" if shoot.hevc else "libx264", rate=round(shoot.rate / shoot.slowed)
        )
        codec = stream.cctx
        codec.width, codec.height = shoot.size
        codec.pix_fmt = "yuv420p10le" if shoot.hevc else "yuv420p"
        stream.time_base = codec.time_base = Fraction(1, _TICKS)
        codec.thread_count = 1
        # Phones write a key frame each second, at some 8 Mbit/s for 720p.
        codec.options = {"crf": "21", "preset": "superfast", "g": "30", "bf": "1"}
        if shoot.hevc:
            hlg = "colorprim=bt2020:transfer=arib-std-b67"
            extra = f"log-level=none:pools=none:frame-threads=1:{hlg}"
            codec.options = {"crf": "20", "preset": "ultrafast", "x265-params": extra}
        if shoot.matrix:
            codec.colorspace = shoot.matrix
        if shoot.rotation:
            stream.set_display_rotation(int(shoot.rotation))
        for time, picture in frames:
            planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
            frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
            frame.pts, frame.time_base = round(time * shoot.slowed * _TICKS), Fraction(1, _TICKS)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def _noise(rng, size, grain):
    coarse = rng.standard_normal((size // grain[1] + 2, size // grain[0] + 2), np.float32)
    return cv2.resize(coarse, (size, size), interpolation=cv2.INTER_CUBIC)


def _linear(colour):
    return (np.array(colour, np.float32) / 255) ** _GAMMA


def _inside(distance, softness):
    """The share of a pixel that lies within an edge, from its signed distance."""
    return np.clip(0.5 - distance / softness, 0, 1)


class _Set:
    def __init__(self, staging):
        self._staging, self._shoot = staging, staging.shoot
        rng = self._rng = staging.rng
        self._sun = unit(rng.uniform(0, 360)).astype(np.float32)
        self._lamp = rng.uniform(-150, 150, 2)
        self._relief = _noise(rng, 96, (7, 7))
        self._spin = rng.uniform(-0.006, 0.006)  # radians a millimetre
        self._sway = (
            rng.uniform(0, 2 * math.pi, (4, 3)),
            rng.uniform([0.5, 2, 5], [2, 5, 9], (4, 3)),
        )
        self._table = self._bare_table()
        if staging.card:
            self._draw_card(*staging.card)
        for piece in staging.pieces:
            if not piece.legs:
                self._draw_coin(self._table, piece, 0.0)
        width, height = self._shoot.size
        self._grain = rng.integers(0, 6, (height + 32, width + 32, 3), np.uint8)

    def times(self):
        shoot, time = self._shoot, 0.0
        while time < self._staging.seconds:
            yield time
            time += (self._rng.choice([0.7, 1, 1, 1.3]) if shoot.variable_rate else 1) / shoot.rate

    def frame(self, time):
        picture = self._table.copy()
        for piece in self._staging.pieces:
            if piece.legs:
                self._draw_coin(picture, piece, time)
        self._draw_hand(picture, time)
        phases, rates = self._sway
        sway = np.sin(phases + 2 * math.pi * rates * time) @ (0.7, 0.25, 0.08)
        width, height = self._shoot.size
        if shake := self._shoot.shake:
            move = cv2.getRotationMatrix2D((width / 2, height / 2), 0.05 * shake * sway[2], 1)
            move[:, 2] += shake * sway[:2]
            picture = cv2.warpAffine(picture, move, (width, height), borderMode=cv2.BORDER_REFLECT)
        left, top = self._rng.integers(32, size=2)
        grain = self._grain[top : top + height, left : left + width]
        return cv2.addWeighted(picture, 1 + 0.02 * sway[3], grain, 1, -2.5)

    def _bare_table(self):
        colour, depth, grain = _TABLES[self._shoot.table]
        rng, size = self._rng, self._shoot.size
        pattern = _noise(rng, 1024, grain) + 0.6 * _noise(rng, 1024, (5 * grain[0], 5 * grain[1]))
        pattern += 0.35 * _noise(rng, 1024, (3, 3))
        turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 180), 0.6)  # mm to a texel
        onto = self._staging.homography(0) @ np.vstack([turn, [0, 0, 1]])
        seen = cv2.warpPerspective(pattern, onto, size, borderMode=cv2.BORDER_REFLECT)
        light = cv2.resize(
            rng.uniform(0.9, 1.03, (3, 4)).astype(np.float32), size, interpolation=cv2.INTER_CUBIC
        )
        level = (1 + depth * seen) * light
        return cv2.merge([cv2.convertScaleAbs(level, alpha=channel) for channel in colour])

    def _patch(self, picture, points):
        """The part of the picture about these pixels, and a function for its places at a height."""
        size = np.array(self._shoot.size)
        left, top = np.clip(points.min(axis=0) - 3, 0, size).astype(int)
        right, bottom = np.clip(points.max(axis=0) + 4, 0, size).astype(int)
        rows = np.arange(top, bottom, dtype=np.float32)[:, None]
        columns = np.arange(left, right, dtype=np.float32)

        def places(z):
            back = np.linalg.inv(self._staging.homography(z)).astype(np.float32)
            x, y, w = (a * columns + b * rows + c for a, b, c in back)
            return x / w, y / w

        return picture[top:bottom, left:right], rows, places

    @staticmethod
    def _lay(part, colours, cover):
        """Premultiplied linear colours over a part of the picture."""
        light = _LINEAR[part] * (1 - cover[..., None]) + colours
        part[:] = cv2.convertScaleAbs(
            cv2.pow(np.maximum(light, 0).astype(np.float32), 1 / _GAMMA), alpha=255
        )

    def _draw_card(self, centre, bearing):
        staging, rng = self._staging, self._rng
        ring = centre + 56 * np.array([unit(30 * k) for k in range(12)])
        part, _, places = self._patch(self._table, staging.pixels(ring))
        (cos, sin), pixel = unit(bearing), 1.3 / staging.scale(centre)

        def card(z, offset=(0, 0)):
            x, y = (each - at for each, at in zip(places(z), centre + offset, strict=True))
            along, across = x * cos + y * sin, y * cos - x * sin
            out = np.abs(along) - 42.8 + 3.18, np.abs(across) - 26.99 + 3.18
            edge = np.hypot(*np.maximum(out, 0)) + np.minimum(np.maximum(*out), 0) - 3.18
            return edge, along, across

        edge, along, across = card(0.76)
        colours = (
            _linear(_CARDS[rng.integers(self._shoot.table == "white", len(_CARDS))])
            * (1 + along / 250)[..., None]
        )
        colours[(np.abs(along + 26) < 6) & (np.abs(across + 4) < 4.5)] = _linear((90, 180, 210))
        colours[(np.abs(across - 9) < 2) & (np.abs(along) < 34) & (along % 4 < 2.5)] = 0.45
        colours[np.hypot(along - 30, across + 16) < 6] = _linear((30, 140, 240))
        face = _inside(edge, pixel)
        shadow = 0.5 * _inside(card(0, 0.35 * self._shoot.shadow * self._sun)[0], 2 * pixel)
        self._lay(part, colours * face[..., None], 1 - (1 - face) * (1 - shadow))

    def _draw_coin(self, picture, piece, time):
        staging, shoot = self._staging, self._shoot
        diameter, thickness, hole, ring_colour, middle_colour = COINS[piece.name]
        radius, lag = diameter / 2, shoot.readout / shoot.size[1]  # seconds a row
        moment = time
        for _ in range(4):
            row = staging.pixels(staging.carried(piece, moment))[1]
            moment = time + lag * row
        centre = staging.carried(piece, moment)
        open_for = moment + shoot.exposure * np.linspace(-0.5, 0.5, 48)
        trail = np.array([staging.carried(piece, each) for each in open_for])
        velocity = (trail[-1] - trail[0]) / shoot.exposure
        smear = staging.pixels(trail, thickness) - staging.pixels(centre, thickness)
        around = staging.pixels(
            centre + (1.3 * radius + shoot.shadow + 2) * np.array([unit(45 * k) for k in range(8)])
        )
        part, rows, places = self._patch(
            picture, np.vstack([around + smear[0], around + smear[-1]])
        )
        if not part.size:
            return
        pixel = 1.3 / staging.scale(centre)
        angle = self._spin * math.dist(centre, piece.place) + piece.place[0]

        def disc(z, offset=(0, 0)):
            x, y = (
                each - np.float32(at) - np.float32(speed * lag) * (rows - np.float32(row))
                for each, at, speed in zip(places(z), centre + offset, velocity, strict=True)
            )
            reach = np.hypot(x, y)
            if piece.name == "50p":  # seven arcs, of constant width
                reach = reach * (1 + 0.022 * np.cos(7 * (np.arctan2(y, x) - angle)))
            return np.maximum(reach - radius, hole / 2 - reach if hole else -99), reach, x, y

        edge, reach, x, y = disc(thickness)
        face = _inside(edge, pixel)
        body = np.maximum(face, _inside(disc(0)[0], pixel))
        softness = pixel if shoot.hard_shadow else 1.5 + shoot.shadow
        shadow = np.maximum(
            *(_inside(disc(0, share * shoot.shadow * self._sun)[0], softness) for share in (0.5, 1))
        )
        shadow *= 0.65 if shoot.hard_shadow else 0.5

        cos, sin = (np.float32(46 / radius * each(angle)) for each in (math.cos, math.sin))
        relief = cv2.remap(
            self._relief, 48 + x * cos + y * sin, 48 + y * cos - x * sin, cv2.INTER_LINEAR
        )
        facing = (x * self._sun[0] + y * self._sun[1]) / (reach + 0.01)
        groove = np.exp(-(((reach - 0.9 * radius) / 0.3) ** 2))
        glint = 0.7 + 0.55 * math.exp(-((math.dist(centre, self._lamp) / 130) ** 2))
        level = (
            glint
            * (1 + 0.22 * relief * (reach < 0.88 * radius))
            * (1 + groove * (0.35 * facing - 0.25))
        )
        middle = _inside(reach - 0.71 * radius, pixel)[..., None]
        metal = _linear(ring_colour) * (1 - middle) + _linear(middle_colour) * middle
        colours = metal * (level * face + (0.36 - 0.22 * facing) * (body - face))[..., None]
        layers = np.dstack([colours, 1 - (1 - body) * (1 - shadow)]).astype(np.float32)
        if np.ptp(smear, axis=0).max() > 0.3:
            layers = cv2.filter2D(layers, -1, _streak(smear), borderType=cv2.BORDER_CONSTANT)
        self._lay(part, layers[..., :3], layers[..., 3])

    def _draw_hand(self, picture, time):
        staging = self._staging
        row = staging.pixels(staging.finger(time)[0])[1]
        tip, way, z = staging.finger(
            time + self._shoot.readout * np.clip(row / self._shoot.size[1], 0, 1)
        )
        side = np.array([-way[1], way[0]])
        half = np.linspace(-90, 90, 13)

        def limb(back, aside, radius, length, height):
            cap = np.array([unit(angle) for angle in half]) * radius - (back + radius, -aside)
            points = np.vstack(
                [cap, [(-back - length, aside + radius), (-back - length, aside - radius)]]
            )
            places = tip + points @ np.array([way, side])
            if (depths := staging.depths(places, height)).max() < _NEAREST:
                return np.full((3, 2), -99.0)
            # What reaches behind the camera is drawn in towards the part that is furthest off.
            far = depths.argmax()
            shares = np.minimum(1, (depths[far] - _NEAREST) / (depths[far] - depths + 1e-9))
            return staging.pixels(places[far] + shares[:, None] * (places - places[far]), height)

        limbs = [limb(0, 0, 7.5, 90, z), limb(62, 22, 36, 130, z + 12)]
        part, _, _ = self._patch(picture, np.vstack([*limbs, *(each + 14 for each in limbs)]))
        if min(part.shape[:2]) < 4:
            return
        corner = np.clip(np.vstack(limbs).min(axis=0) - 3, 0, self._shoot.size).astype(int)
        mask = np.zeros(part.shape[:2], np.uint8)
        for each in limbs:
            cv2.fillConvexPoly(
                mask, np.rint((each - corner) * 16).astype(np.int32), 255, cv2.LINE_AA, 4
            )
        shadow = cv2.blur(np.pad(mask, ((8, 0), (8, 0)), "edge")[:-8, :-8], (11, 11))
        part[:] = cv2.multiply(part, cv2.merge([255 - shadow // 4] * 3), scale=1 / 255)
        round_ = cv2.blur(mask, (21, 21))
        skin = cv2.merge(
            [cv2.convertScaleAbs(round_, alpha=0.4 * each / 255, beta=0.6 * each) for each in _SKIN]
        )
        cover = mask.astype(np.float32) / 255
        part[:] = cv2.blendLinear(skin, np.ascontiguousarray(part), cover, 1 - cover)


def _streak(offsets):
    """A filter that spreads each pixel evenly over these offsets."""
    reach = np.ceil(np.abs(offsets).max(axis=0)).astype(int) + 1
    kernel = np.zeros(2 * reach[::-1] + 1, np.float32)
    whole, part = np.divmod(reach - offsets, 1)
    for corner in ((0, 0), (0, 1), (1, 0), (1, 1)):
        columns, rows = (whole.astype(int) + corner).T
        np.add.at(kernel, (rows, columns), np.abs(1 - np.array(corner) - part).prod(axis=1))
    return kernel / kernel.sum()


def repeat(source, path, times):
    """Write `source` over and over, with no new encoding: a long film at little cost."""
    with av.open(str(path), "w") as container:
        stream, offset = None, 0
        for _ in range(times):
            with av.open(str(source)) as film:
                video = film.streams.video[0]
                stream = stream or container.add_stream_from_template(video)
                for packet in film.demux(video):
                    if packet.dts is not None:
                        packet.pts, packet.dts = packet.pts + offset, packet.dts + offset
                        packet.stream = stream
                        container.mux(packet)
                offset += video.duration + round(0.04 / video.time_base)
    return path
