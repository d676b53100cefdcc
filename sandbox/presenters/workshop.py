"""The workshop at one screen: the rule being built, its example, its name and the kept rules."""

from dataclasses import replace
from functools import partial

from sandbox.files.kept_rules import KeptRules, load_kept_rules, update_kept_rules
from sandbox.files.language import Language
from sandbox.files.settings import Setup
from sandbox.model.options import Rules
from sandbox.model.record import clean_name
from sandbox.model.single_rules import SingleRule, with_rule
from sandbox.presenters.composer import (
    FIRST_RULE,
    LONGEST_NAME,
    ComposerView,
    composer_view,
    game_choices,
    rule_with_key,
    usual_name,
    with_kept,
)
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.rule_example import ExampleTable, example_games


class Workshop:
    """`thinker` plays the examples, and `writer` reads and writes the kept rules.

    `blank` is the one whose options show, and `typed` is the name as far as it has been typed.
    """

    def __init__(self, thinker: JobQueue, writer: JobQueue) -> None:
        self._playing, self._writer = Latest(thinker), writer
        self.example = ExampleTable()
        self.kept: KeptRules = {}
        self.rule: SingleRule = FIRST_RULE
        self.blank, self.typed = "what", ""

    def enter(self) -> None:
        """Show the example afresh, and take in what other windows have kept."""
        self._build(self.rule)
        self._writer.submit(load_kept_rules, partial(setattr, self, "kept"))

    def view(self, say: Language) -> ComposerView:
        return composer_view(say, self.rule)

    @property
    def rules(self) -> Rules:
        """The usual game with this rule."""
        return with_rule(Rules(), self.rule)

    def setup(self, usual: Setup, players: tuple[str, ...]) -> Setup:
        """The user's last choices for a game, with this as its only house rule."""
        return replace(usual, **game_choices(self.rule), players=players, house=())

    def name(self, say: Language) -> str:
        return clean_name(self.typed, LONGEST_NAME) or usual_name(say, self.rule)

    @property
    def is_kept(self) -> bool:
        return self.kept.get(clean_name(self.typed, LONGEST_NAME)) == self.rule

    def choose(self, key: str) -> None:
        """Go to the rule of an option. A kept rule's name goes with that rule alone."""
        rule, own_name = rule_with_key(key), "" if self.is_kept else self.typed
        kept_name = next((name for name, each in self.kept.items() if each == rule), "")
        self.typed = own_name or kept_name
        self._build(rule)

    def open(self, name: str) -> None:
        self.typed, self.blank = name, "what"
        self._build(self.kept[name])

    def keep(self, say: Language) -> None:
        rule = self.rule

        def kept(rules: KeptRules) -> None:
            self.kept = rules
            if self.rule == rule:
                self.typed = next(iter(rules))

        change = partial(with_kept, typed=self.name(say), rule=rule)
        self._writer.submit(partial(update_kept_rules, change), kept)

    def forget(self, name: str) -> None:
        def without(rules: KeptRules) -> KeptRules:
            return {each: rule for each, rule in rules.items() if each != name}

        self._writer.submit(partial(update_kept_rules, without), partial(setattr, self, "kept"))

    def _build(self, rule: SingleRule) -> None:
        self.rule = rule
        self._playing.start(partial(example_games, rule), self.example.show)
