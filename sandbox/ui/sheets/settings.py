"""The settings sheet."""

from sandbox.art.palette import MUTED
from sandbox.files.language import LANGUAGES, Language
from sandbox.folders import user_folder
from sandbox.ui.draw.rect import Stack
from sandbox.ui.sheets.sheet import Sheet
from sandbox.ui.widgets.buttons import choice, switch
from sandbox.ui.widgets.form import Form


class SettingsSheet(Sheet):
    size = (540, 380)

    @property
    def title(self) -> str:
        return self.app.say("start.settings")

    def draw_body(self, form: Form, rows: Stack) -> None:
        app = self.app
        say, settings = app.say, app.settings
        form.heading(rows.top(20, 4), say("settings.language"))
        names = {"system": say("settings.system")}
        names |= {code: Language(code)("language.name") for code in LANGUAGES}
        choice(
            form,
            "sheet.language",
            rows.top(36, 4),
            names,
            settings.language,
            lambda code: app.remember(language=code),
        )
        form.text(rows.top(20, 14), say("language.credit"), 12, MUTED)
        sound, landings = rows.top(32, 4), rows.top(32, 14)
        on = not settings.muted
        switch(form, "sheet.sound", sound, say("settings.sound"), on, lambda _: app.toggle_mute())
        switch(
            form,
            "sheet.landings",
            landings,
            say("play.landings"),
            settings.show_landings,
            lambda on: app.remember(show_landings=on),
        )
        form.heading(rows.top(20, 4), say("settings.folder"))
        form.text(rows.rest, str(user_folder()), 13, MUTED, wrap=True)
