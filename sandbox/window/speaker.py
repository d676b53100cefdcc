"""Playing the synthesized sounds. With no audio device, every call does nothing."""

import ctypes
import os
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.art import sound
from sandbox.presenters.sounds import Sounds
from sandbox.window.pyglet_workarounds import audio, silence

_MOST_VOICES = 8


def _silence_driver_logs() -> None:
    """With no device, OpenAL and ALSA would write their own complaints on standard error."""
    os.environ.setdefault("ALSOFT_LOGLEVEL", "0")
    if sys.platform == "linux":
        with suppress(OSError):
            # Any C function that ignores its arguments will do, and unlike a Python callback
            # it is still safe to call while the interpreter shuts down.
            ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(ctypes.CDLL(None).getpid)


def find_audio() -> Any:
    """pyglet's media package if it found a device, else None. Slow: call it from a thread."""
    _silence_driver_logs()
    return audio()


class Speaker:
    def __init__(self, muted: bool) -> None:
        self._muted = muted
        self._media: Any = None
        self._sources: dict[Hashable, Any] = {}
        self._voices: list[Any] = []
        self._slide: Any = None
        self._slide_look = ""

    def connect(self, media: Any) -> None:
        self._media = media

    def mute(self, muted: bool) -> None:
        self._muted = muted
        self.slide(self._slide_look, 0)

    def sound(self, sounds: Sounds) -> None:
        for cue in sounds.cues:
            self._play(cue.make, *cue.arguments, gain=cue.gain)
        self.slide(sounds.look, sounds.speed)

    def _play(
        self, make: Callable[..., NDArray[np.int16]], *arguments: Hashable, gain: float = 1.0
    ) -> None:
        """Play `make(*arguments)`, which is synthesized only the first time."""
        if self._muted or not self._media:
            return
        while self._voices and (len(self._voices) >= _MOST_VOICES or not self._voices[0].source):
            silence(self._voices.pop(0))
        if voice := self._start(make, arguments, gain):
            self._voices.append(voice)

    def slide(self, look: str, speed: float) -> None:
        """Keep up the hiss of a coin sliding at `speed` mm/s; 0 ends it."""
        gain = 0.0 if self._muted or not self._media or not speed else sound.slide_gain(speed)
        if self._slide and (not gain or look != self._slide_look):
            silence(self._slide)
            self._slide = None
        if gain and not self._slide:
            self._slide, self._slide_look = self._start(sound.slide_loop, (look,), 0, True), look
        if self._slide:
            self._slide.volume, self._slide.pitch = gain, sound.slide_pitch(speed)

    def _start(
        self,
        make: Callable[..., NDArray[np.int16]],
        arguments: tuple[Hashable, ...],
        gain: float,
        loop: bool = False,
    ) -> Any:
        key = make, arguments
        if key not in self._sources:
            file = BytesIO(sound.wav_bytes(make(*arguments)))  # pyglet takes samples only as a file
            self._sources[key] = self._media.load("sound.wav", file, False)
        voice = self._media.Player()
        voice.queue(self._sources[key])
        voice.volume, voice.loop = gain, loop
        try:
            voice.play()
        except Exception:  # the device went away: play on in silence
            self._media = None
            return None
        return voice
