"""The language that the system asks for."""

import locale
import os
import subprocess
import sys

from sandbox.files.language import LANGUAGES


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
