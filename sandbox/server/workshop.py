"""The workshop for a page, which keeps its own state: all that it asks about is a rule's key."""

from functools import lru_cache

from msgspec import Struct

from sandbox.art.view import Box
from sandbox.files.language import Language
from sandbox.model.position import Position
from sandbox.model.record import clean_name
from sandbox.model.single_rules import SingleRule, key_of
from sandbox.presenters.composer import (
    LONGEST_NAME,
    ComposerView,
    composer_view,
    game_choices,
    printed_cards,
)
from sandbox.presenters.game_views import Card, card_of
from sandbox.presenters.known_rules import known_card
from sandbox.presenters.rule_example import SIGHT, ExampleTable, example_games
from sandbox.presenters.verdict_card import VerdictCard
from sandbox.server.frames import frame_message, stage_of
from sandbox.server.media import coin_url, rule_picture
from sandbox.server.messages import FrameMessage, RulePicture, Stage

_FRAME_RATE = 30  # a second


class WorkshopView(Struct, frozen=True):
    """`setup` has the new-game fields that put the rule in force, and `link` leads to it.

    `name` is what can be shown of the name that was asked with. `printed` has the sections of the
    rules card, with this rule last. `verdict` is that of the shipped study, if it has the rule.
    """

    composer: ComposerView
    name: str
    longest_name: int
    setup: dict[str, str | bool | int | None]
    link: str
    printed: list[RulePicture]
    verdict: VerdictCard | None


class ExampleStep(Struct, frozen=True):
    """From `seconds` on, this is the frame and, if there is a new one, the card."""

    seconds: float
    frame: FrameMessage
    card: Card | None


class ExampleView(Struct, frozen=True):
    """All that happens lies within `sight`."""

    stage: Stage
    sight: Box
    steps: list[ExampleStep]


def workshop_view(say: Language, rule: SingleRule, name: str, page_url: str) -> WorkshopView:
    return WorkshopView(
        composer_view(say, rule),
        clean_name(name, LONGEST_NAME),
        LONGEST_NAME,
        game_choices(rule),
        f"{page_url}#workshop={key_of(rule)}",
        [rule_picture(card, on_white=True) for card in printed_cards(say, rule, "")],
        known_card(say, rule),
    )


def example_view(say: Language, rule: SingleRule) -> ExampleView:
    openings = [game.states[0].position for game in example_games(rule)]
    coins = tuple(coin for position in openings for coin in position.coins)
    return ExampleView(
        stage_of(say, Position(openings[0].table, coins)), SIGHT, _steps(say.code, rule)
    )


@lru_cache(maxsize=32)
def _steps(language: str, rule: SingleRule) -> list[ExampleStep]:
    """The example as the window shows it, less the frames in which nothing changes."""
    say, table = Language(language), ExampleTable()
    table.show(example_games(rule))
    steps: list[ExampleStep] = []
    seconds, said = 0.0, None
    while True:
        frame, remark = frame_message(table.frame()), table.remark(say)
        if not steps or (frame, remark) != (steps[-1].frame, said):
            news = remark if remark != said else None
            card = card_of(news, lambda coin: coin_url(coin, coin.face)) if news else None
            steps.append(ExampleStep(round(seconds, 3), frame, card))
        if not table.moving:
            return steps
        table.update(1 / _FRAME_RATE)
        seconds, said = seconds + 1 / _FRAME_RATE, remark
