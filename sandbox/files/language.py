"""The program's words in each language, read from `assets/languages/`."""

import locale
import os
import subprocess
import sys
import tomllib
from functools import cache

from sandbox.folders import ASSETS
from sandbox.model.coin import Coin
from sandbox.model.errors import InputError
from sandbox.model.label import value_label
from sandbox.model.position import Position
from sandbox.model.verdict import Verdict

LANGUAGES = ("en", "fr", "ja")


@cache
def phrases(code: str) -> dict[str, str]:
    """Every phrase of a language, by "section.key"."""
    data = tomllib.loads((ASSETS / "languages" / f"{code}.toml").read_text(encoding="utf-8"))
    return {f"{name}.{key}": text for name, part in data.items() for key, text in part.items()}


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


class Language:
    """Call it with a phrase's key and the values for its {places}."""

    def __init__(self, code: str) -> None:
        if code not in LANGUAGES:
            raise InputError(f'there is no language "{code}". Use one of {", ".join(LANGUAGES)}')
        self.code = code
        self._phrases = phrases(code)

    def __call__(self, key: str, /, **values: object) -> str:
        return self._phrases[key].format(**values)

    def has(self, key: str) -> bool:
        return key in self._phrases

    def number(self, number: float, decimals: int = 0) -> str:
        return f"{number:.{decimals}f}".replace(".", self("language.decimal_mark"))

    def coin(self, coin: Coin, form: str = "named") -> str:
        """A coin as a player would name it: by value and face. The "listed" form is shorter."""
        label = value_label(coin.currency, coin.value)
        return self(f"coin.{form}", value=label, face=self(f"coin.{coin.face}"))

    def headline(self, verdict: Verdict) -> str:
        """The verdict in a word or two."""
        return self(f"headline.{verdict.foul or verdict.kind or 'none'}")

    def verdict(self, before: Position, verdict: Verdict) -> str:
        """The verdict in a sentence. `before` is the table at the start of the turn."""
        if verdict.coin is None or not (verdict.foul or verdict.kind):
            return self("verdict.none")
        mover = before.coin(verdict.coin)
        if verdict.flip and verdict.legal and verdict.touches:
            mover = mover.flipped()
        elif verdict.flip and verdict.legal and verdict.position.coins == before.coins:
            return self("verdict.toss_kept", coin=self.coin(mover))
        ids = verdict.touches if verdict.legal else verdict.blamed
        form = "named" if len(ids) == 1 else "listed"
        names = [self.coin(before.coin(each), form) for each in ids[:3]] or [self("coin.other")]
        return self(
            f"verdict.{verdict.foul or verdict.kind}",
            coin=self.coin(mover),
            first=names[0],
            others=self("coin.and").join(names),
        )
