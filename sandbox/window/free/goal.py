"""The page of free play that sets a challenge's goal and its conditions."""

from functools import partial

from sandbox.art.palette import AMBER, MUTED
from sandbox.model.challenge import Challenge, Objective
from sandbox.model.limits import MAX_BANKS
from sandbox.window.free.draft import COINS_NEEDED, Draft
from sandbox.window.layout import Stack
from sandbox.window.widgets import Form, Span, Tone, button, slider, stepper, switch

_ZONE, _WITHIN, _PAR = Span(10, 300, 2), Span(2, 60, 1), Span(1, 10, 1)
_THREE_SURFACES = ("cloth", "marble", "ice")


def draw_goal(form: Form, rows: Stack, draft: Draft, *, has_rim: bool) -> None:
    say, challenge = form.say, draft.challenge
    goals = {goal: say(f"objective.{goal}") for goal in Objective}
    stepper(form, "objective", rows.top(36), goals, draft.goal, draft.choose_goal)
    if challenge is None:
        form.text(rows.top(80), say("draft.few", n=COINS_NEEDED[draft.goal]), 13, AMBER, wrap=True)
        return
    _draw_pickers(form, rows, draft, challenge)
    if zone := challenge.zone:
        caption = say("draft.zone"), say("unit.length", n=say.number(zone.diameter))
        slider(form, "zone", rows.top(40, 2), caption, zone.diameter, _ZONE, draft.size_zone)
    elif challenge.goal is Objective.EDGE:
        caption = say("draft.within"), say("unit.length", n=say.number(challenge.within))
        change = partial(draft.change, "within")
        slider(form, "within", rows.top(40, 2), caption, challenge.within, _WITHIN, change)

    def count(key: str, span: Span) -> None:
        value = getattr(challenge, key)
        caption = say(f"draft.{key}"), str(value)
        slider(
            form, key, rows.top(40, 2), caption, value, span, lambda n: draft.change(key, int(n))
        )

    count("par", _PAR)
    if has_rim:
        count("banks", Span(0, MAX_BANKS, 1))
    flipped = {
        "spin": not challenge.spin,
        "clean": not challenge.clean,
        "surfaces": () if challenge.surfaces else _THREE_SURFACES,
    }
    for key, value in flipped.items():
        toggle = partial(draft.change, key, value)
        switch(form, key, rows.top(29, 0), say(f"draft.{key}"), not value, toggle)


def _draw_pickers(form: Form, rows: Stack, draft: Draft, challenge: Challenge) -> None:
    def pick(part: str) -> None:
        draft.picking = None if draft.picking == part else part

    say = form.say
    parts = "coin", "between" if challenge.goal is Objective.GATE else "target"
    for part, cell in zip(parts, rows.top(36, 6).columns(2, 6), strict=True):
        tone: Tone = "chosen" if draft.picking == part else "plain"
        button(form, f"pick.{part}", cell, say(f"draft.{part}"), partial(pick, part), tone=tone)
    idle = "draft.zone_tip" if challenge.zone else "draft.tip"
    tip = say(f"draft.{draft.picking}_tip" if draft.picking else idle)
    form.text(rows.top(68, 4), tip, 12, AMBER if draft.picking else MUTED, wrap=True)
