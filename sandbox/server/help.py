"""The help as a page is sent it."""

from sandbox.files.language import Language
from sandbox.presenters.game_views import RuleView
from sandbox.presenters.help import GameInPlay, gist_of, help_cards
from sandbox.presenters.rules_in_force import rules_in_force
from sandbox.server.media import rule_picture
from sandbox.server.messages import HelpView

_SLIDING, _FLICKING = ("drag", "tap", "push", "flick"), ("swipe", "pull", "roll")


def help_view(say: Language, game: GameInPlay) -> HelpView:
    cards = help_cards(say, game)
    pictured = {card.text for card in cards}
    others = [rule for rule in rules_in_force(say, game.rules) if rule.text not in pictured]
    moving = _FLICKING if game.rules.flicked else _SLIDING
    gestures = [*moving, *["flip"] * game.rules.allows_flips, "zoom", "keys"]
    return HelpView(
        gist_of(say, game.rules),
        [rule_picture(card) for card in cards],
        [RuleView(rule.title, rule.text, rule.topic == "house") for rule in others],
        [_gesture(say, name) for name in gestures],
    )


def _gesture(say: Language, name: str) -> RuleView:
    title, _, text = say(f"page_gesture.{name}").partition(" | ")
    return RuleView(title, text)
