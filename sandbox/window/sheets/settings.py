"""The settings sheet."""

from functools import partial

from sandbox.art.palette import MUTED
from sandbox.files.language import LANGUAGES, Language
from sandbox.model.folders import user_folder
from sandbox.window.layout import Stack
from sandbox.window.services import Services
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Form, choice, switch


class SettingsSheet(Sheet):
    title = "start.settings"
    size = (540, 416)

    def __init__(self, services: Services) -> None:
        self._services = services

    def _speak(self, code: str) -> None:
        self._services.remember(language=code)

    def draw_body(self, form: Form, rows: Stack) -> None:
        say, settings = form.say, self._services.settings
        form.heading(rows.top(20, 4), say("settings.language"))
        names = {"system": say("settings.system")}
        names |= {code: Language(code)("language.name") for code in LANGUAGES}
        choice(form, "sheet.language", rows.top(36, 4), names, settings.language, self._speak)
        form.text(rows.top(20, 14), say("language.credit"), 12, MUTED)
        mute, show = (partial(self._services.toggle, name) for name in ("muted", "show_landings"))
        on = settings.show_landings
        switch(
            form, "sheet.sound", rows.top(32, 4), say("settings.sound"), not settings.muted, mute
        )
        switch(form, "sheet.landings", rows.top(32, 4), say("play.landings"), on, show)
        fill, label = partial(self._services.toggle, "full_screen"), say("settings.full_screen")
        switch(form, "sheet.full_screen", rows.top(32, 14), label, settings.full_screen, fill)
        form.heading(rows.top(20, 4), say("settings.folder"))
        form.text(rows.rest, str(user_folder()), 13, MUTED, wrap=True)
