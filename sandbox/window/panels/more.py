"""The button "More", and the expert's settings that lie behind it."""

from collections.abc import Iterable
from dataclasses import dataclass

from sandbox.art.palette import MUTED
from sandbox.presenters.forms import MORE, FormField
from sandbox.window.layout import Stack
from sandbox.window.sheets.forms import FieldDrawer
from sandbox.window.widgets import Form, button


@dataclass
class More:
    """While it is `open`, its page takes the place of the rest of the panel."""

    open: bool = False

    def toggle(self) -> None:
        self.open = not self.open

    def draw_button(self, form: Form, rows: Stack, fields: Iterable[FormField]) -> None:
        if any(field.page == MORE for field in fields):
            button(form, "more", rows.top(26, 6), form.say("free.more"), self.toggle, tone="quiet")

    def draw_page(
        self, form: Form, rows: Stack, draw: FieldDrawer, fields: Iterable[FormField]
    ) -> bool:
        """Return whether it is open. Each setting has a line that explains it."""
        expert = [field for field in fields if field.page == MORE]
        self.open = self.open and bool(expert)
        if not self.open:
            return False
        button(form, "more", rows.top(32, 12), form.say("free.less"), self.toggle, icon="previous")
        for field in expert:
            if field.options:
                draw.choice(draw.label(rows.top(32, 4), field, 120), field)
            else:
                draw.control(rows.top(42, 0), field)
            form.text(rows.top(70, 6), field.note, 12, MUTED, wrap=True)
        return True
