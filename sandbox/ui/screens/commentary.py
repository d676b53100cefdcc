"""The referee's card and the list of turns."""

from collections.abc import Sequence
from dataclasses import dataclass

from sandbox.art.coins import look_of
from sandbox.art.palette import CORAL, CREAM, INK, MUTED, PANEL_RAISED, RED, mix
from sandbox.files.language import Language
from sandbox.model.coin import Coin
from sandbox.model.label import value_label
from sandbox.model.move import Kind, Move
from sandbox.model.options import Leave
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.verdict import Verdict
from sandbox.rules.contacts import neighbours
from sandbox.ui.draw.rect import Rect, Stack
from sandbox.ui.screens.proposal import Hint
from sandbox.ui.screens.seats import draw_badge
from sandbox.ui.widgets.form import Form

REMARK_HEIGHT = 136
_ROW = 27


@dataclass(frozen=True)
class Remark:
    headline: str
    text: str
    coin: Coin | None = None
    foul: bool = False


def verdict_remark(say: Language, before: Position, verdict: Verdict) -> Remark:
    coin = verdict.position.coin(verdict.coin) if verdict.coin else None
    return Remark(say.headline(verdict), say.verdict(before, verdict), coin, bool(verdict.foul))


def advice(
    say: Language, position: Position, leave: Leave, coin: Coin, slides: Sequence[Move]
) -> Remark:
    """What this coin may do, given its legal `slides`."""
    touching = [position.coin(each) for each in neighbours(position).get(coin.id, ())]
    kinds = {move.kind for move in slides}
    if len(touching) > 1:
        case = "pinned"
    elif not kinds:
        case = "stuck"
    elif Kind.JOIN in kinds:
        case = "join"
    else:
        case = "both" if len(kinds) > 1 else kinds.pop().value
    old = value_label(touching[0].currency, touching[0].value) if touching else ""
    target = say(f"advice.target_{leave}", face=say(f"coin.{coin.face.opposite}"), old=old)
    text = say(f"advice.{case}", face=say(f"coin.{coin.face.opposite}"), old=old, target=target)
    return Remark(say(f"advice.{case}_title"), text, coin)


def hint_remark(say: Language, position: Position, hint: Hint, *, flick: bool) -> Remark:
    move = hint.move
    coin = position.coin(move.coin)
    slide = "turn" if move.flip else "flick" if flick else "slide"
    text = say(f"play.hint_{'flip' if move.kind is Kind.FLIP else slide}", coin=say.coin(coin))
    if hint.chance is not None:
        percent = round(100 * hint.chance)
        outlook = {100: "won", 0: "lost"}.get(percent, "chance") if hint.proven else "chance"
        text += " " + say(f"play.hint_{outlook}", n=percent)
    return Remark(say("play.hint"), text, coin)


def draw_remark(form: Form, rect: Rect, remark: Remark) -> None:
    form.layer.box(rect, CREAM, radius=12)
    rows = Stack(rect.inset(14, 10))
    title = rows.top(36, 4)
    if remark.coin:
        picture, title = title.split(36, 9)
        form.layer.coin(picture.centre, 36, look_of(remark.coin))
    form.text(title, remark.headline, 18, mix(RED, INK, 0.2) if remark.foul else INK, style="title")
    form.text(rows.rest, remark.text, 13.5, mix(INK, CREAM, 0.12), wrap=True)


def draw_turns(form: Form, rect: Rect, say: Language, turns: Sequence[Turn]) -> None:
    """As many of the latest turns as fit."""
    rows = Stack(rect)
    room = int(rect.height // _ROW)
    for number in range(max(0, len(turns) - room), len(turns)):
        turn, row = turns[number], rows.top(_ROW, 0)
        verdict = turn.verdict
        if number == len(turns) - 1:
            form.layer.box(row, PANEL_RAISED, radius=7)
        count, rest = row.inset(4, 0).split(22, 6)
        form.text(count, str(number + 1), 11.5, MUTED, align="right")
        badge, rest = rest.split(16, 8)
        draw_badge(form, badge.centre, turn.player, 7.5)
        mover, rest = rest.split(56)
        if verdict.coin:
            _draw_chip(form, mover, verdict.position.coin(verdict.coin))
        if not verdict.legal or not verdict.touches:
            colour = CORAL if verdict.foul else MUTED
            form.text(rest, say.headline(verdict), 12, colour, align="right")
            continue
        arrow, rest = rest.split(20)
        form.text(arrow, "→", 12, MUTED)
        target, note = rest.split(56)
        _draw_chip(form, target, verdict.position.coin(verdict.touches[0]))
        more = f"+{len(verdict.touches) - 1}" if len(verdict.touches) > 1 else ""
        form.text(note, more, 11, MUTED)
        form.text(note, say(f"kind.{verdict.kind}"), 11.5, MUTED, align="right")


def _draw_chip(form: Form, rect: Rect, coin: Coin) -> None:
    picture, label = rect.split(19, 4)
    form.layer.coin(picture.centre, 19, look_of(coin))
    form.text(label, value_label(coin.currency, coin.value), 12.5)
