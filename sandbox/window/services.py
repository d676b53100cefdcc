"""What outlasts any screen: the settings and language, sound, notices and threads."""

import locale
import logging
import os
import subprocess
import sys
import threading
import time
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from sandbox.files.language import LANGUAGES, Language
from sandbox.files.settings import Settings, load_settings, settings_path, update_settings
from sandbox.lab.tester import RuleTester
from sandbox.model.errors import CoinClustersError
from sandbox.presenters.jobs import GameQueues, Latest, Worker
from sandbox.window.speaker import Speaker, find_audio


def system_language() -> str:
    """The first language that the system asks for and we have; else English."""
    wishes = (wish.strip(' \n"()').lower()[:2] for wish in _system_locales())
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


def _system_locales() -> list[str]:
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    chosen = next(filter(None, named), "")
    if chosen.split(".")[0] in ("C", "POSIX"):
        return []
    if chosen:
        return [*os.environ.get("LANGUAGE", "").split(":"), chosen]
    # Windows and a program started from the macOS Finder set none of these variables.
    if sys.platform == "win32":
        import ctypes

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin":
        command = ["/usr/bin/defaults", "read", "-g", "AppleLanguages"]
        return subprocess.run(command, capture_output=True, text=True).stdout.split(",")
    return [locale.getlocale()[0] or ""]


def open_outside(path: Path) -> None:
    """Show a file in the system's browser, which may keep its caller waiting until it is closed."""
    threading.Thread(target=webbrowser.open, args=(path.absolute().as_uri(),), daemon=True).start()


_NOTICE_SECONDS, _TROUBLE_SECONDS = 5.0, 15.0


@dataclass(frozen=True)
class Notice:
    text: str
    trouble: bool
    until: float


class Services:
    """`thinker` runs bots and physics, `painter` makes pictures, and `writer` saves games and
    settings. `exporter` has the slow work that none of those should wait behind."""

    def __init__(self, language: str | None) -> None:
        self.workers = Worker(), Worker(), Worker(), Worker(), Worker()
        hands, self.thinker, self.painter, self.writer, self.exporter = self.workers
        self.game_queues = GameQueues(hands, self.thinker)
        self.tester = RuleTester(self.thinker)
        self.notice: Notice | None = None
        self.now: Callable[[], float] = time.monotonic  # the time source of games' clocks
        self.export_share, self._export = 0.0, Latest(self.exporter)
        self.closing = threading.Event()
        self._settings_path = None
        self.settings = Settings()
        self.say = Language(language or system_language())  # for an error in the settings
        with self.reporting():
            self.settings = load_settings(settings_path())
            self._settings_path = settings_path()
        self.say = Language(language or self._chosen_language())
        self.speaker = Speaker(self.settings.muted)
        self.exporter.submit(find_audio, self.speaker.connect)

    def _chosen_language(self) -> str:
        chosen = self.settings.language
        return system_language() if chosen == "system" else chosen

    def tell(self, key: str, *, lasting: bool = False, **values: Any) -> None:
        """Show a phrase as a notice."""
        seconds = _TROUBLE_SECONDS if lasting else _NOTICE_SECONDS
        self.notice = Notice(self.say(key, **values), False, time.monotonic() + seconds)

    def dismiss(self) -> None:
        self.notice = None

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show an error that is meant for the user, and go on."""
        try:
            yield
        except CoinClustersError as error:
            text = self.say.error(error)
            if not self.notice or self.notice.text != text:
                logging.getLogger("sandbox").warning("%s", error)
            self.notice = Notice(text, True, time.monotonic() + _TROUBLE_SECONDS)

    def export(self, write: Callable[[Callable[[float], object]], Path]) -> None:
        """Make a file with the exporter. `write` is handed a function to tell how far it is."""
        self.export_share = 0.0
        work = partial(write, partial(setattr, self, "export_share"))
        self._export.start(work, lambda path: self.tell("notice.saved", path=path))

    @property
    def exporting(self) -> bool:
        return self._export.running

    def remember(self, **changes: Any) -> None:
        self._change_settings(lambda settings: settings.changed(**changes))
        self.speaker.mute(self.settings.muted)
        if "language" in changes:
            self.say = Language(self._chosen_language())

    def remember_result(self, level: str, won: bool) -> None:
        self._change_settings(lambda settings: settings.with_result(level, won))

    def catch_up(self) -> None:
        """Take in what has been solved and won in other windows."""
        if self._settings_path:
            self.writer.submit(partial(load_settings, self._settings_path), self._take_in)

    def _change_settings(self, change: Callable[[Settings], Settings]) -> None:
        self.settings = change(self.settings)
        if self._settings_path:
            self.writer.submit(partial(update_settings, change, self._settings_path), self._take_in)

    def _take_in(self, stored: Settings) -> None:
        self.settings = self.settings.changed(
            solved=stored.solved, hinted=stored.hinted, results=stored.results
        )

    def toggle(self, setting: str) -> None:
        self.remember(**{setting: not getattr(self.settings, setting)})
