from dataclasses import replace

import pytest

from sandbox.files.kept_rules import load_kept_rules
from sandbox.files.language import LANGUAGES, Language
from sandbox.files.settings import Setup
from sandbox.model.options import AutoFlip, FlipRule, Rules
from sandbox.model.single_rules import COMPOSED_RULES, SINGLE_RULES, key_of, with_rule
from sandbox.presenters.composer import FIRST_RULE, composer_view, game_choices
from sandbox.presenters.jobs import ImmediateQueue
from sandbox.presenters.new_game import checked_setup
from sandbox.presenters.rule_example import SIGHT, example_games
from sandbox.presenters.rule_sentence import rule_sentence
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.workshop import Workshop
from sandbox.rules.moves import has_move
from support.games import class_of
from support.oracle import pattern_after, pattern_of

EN = Language("en")


def entered():
    workshop = Workshop(ImmediateQueue(), ImmediateQueue())
    workshop.enter()
    return workshop


def test_the_options_lead_to_every_rule_and_to_no_other():
    reached = [key_of(FIRST_RULE)]
    for key in reached:
        for blank in composer_view(EN, COMPOSED_RULES[key]).blanks:
            assert [option.rule for option in blank.options if option.chosen] == [key]
            assert len({option.label for option in blank.options}) == len(blank.options)
            reached += [option.rule for option in blank.options if option.rule not in reached]
    assert set(reached) == set(COMPOSED_RULES) >= set(SINGLE_RULES)
    with pytest.raises(RefusedError):
        entered().choose("any.unlimited")


@pytest.mark.parametrize("code", LANGUAGES)
def test_no_two_rules_read_alike(code):
    views = [composer_view(Language(code), rule) for rule in COMPOSED_RULES.values()]
    assert len({view.sentence for view in views}) == len(COMPOSED_RULES)


def test_each_language_has_its_own_word_order():
    rule = FlipRule("pinned", 2, stuck_only=True)
    assert [rule_sentence(Language(code), rule) for code in LANGUAGES] == [
        "If you have no move, you may turn over a pinned coin as your move, twice a game.",
        "Si vous êtes bloqué, vous pouvez, deux fois par partie, retourner une pièce clouée "
        "en guise de coup.",
        "手詰まりのとき、1ゲームに2回まで、1手を使って固定されたコインを裏返すことができます。",
    ]


def test_the_form_values_of_a_rule_replace_any_other_flip_rule():
    busy = Setup(flip="any", tokens=None, loser_tokens=2, toss=True, auto_coin="cluster")
    for rule in COMPOSED_RULES.values():
        setup = replace(busy, **game_choices(rule))
        assert setup.rules() == with_rule(Rules(), rule)
        assert checked_setup(game_choices(rule), ["human"] * 2, []).rules() == setup.rules()


@pytest.mark.parametrize("key", SINGLE_RULES)
def test_every_example_is_legal_play_in_which_the_rule_does_what_the_oracle_says(key):
    rule = SINGLE_RULES[key]
    games = example_games(rule)
    if isinstance(rule, AutoFlip):
        assert tuple(game.turns[0].verdict.kind for game in games) == rule.after
        assert all(game.turns[0].auto_flipped for game in games)
    else:
        assert not has_move(replace(games[0].states[0], rules=Rules()))
        assert [game.position == game.states[0].position for game in games] == [
            *[True] * rule.toss,
            False,
        ]
    for game in games[-1:] if isinstance(rule, FlipRule) else games:
        for state, turn in zip(game.states, game.turns, strict=False):
            verdict = turn.verdict
            move = *class_of(verdict)[:3], verdict.flip and verdict.kind != "flip"
            assert pattern_of(verdict.position.coins) == pattern_after(state, move)
            for coin in (*state.position.coins, *verdict.position.coins):
                assert (
                    abs(coin.x) + coin.radius <= SIGHT[2] and abs(coin.y) + coin.radius <= SIGHT[3]
                )


def test_an_example_plays_once_and_rests_on_its_result():
    example, said = entered().example, []
    while example.moving:
        example.update(0.1)
        said += [example.remark(EN).text] * (example.remark(EN).text not in said)
    assert len(said) == 6
    assert said[1] == "The 10 joined the 100. Then the 10 turned over to tails."


def test_a_name_stays_with_its_rule_and_never_replaces_another():
    workshop, other_window = entered(), entered()
    workshop.typed = "  Bump\n"
    workshop.keep(EN)
    assert workshop.is_kept and workshop.typed == "Bump"
    other_window.choose("any.1")
    other_window.typed = "Bump"
    other_window.keep(EN)
    assert load_kept_rules() == {"Bump 2": FlipRule("any"), "Bump": FIRST_RULE}
    workshop.choose("left.leave")
    workshop.keep(EN)
    assert workshop.typed == "The coin left behind turns"
    workshop.choose("any.1")
    assert workshop.typed == "Bump 2"
    workshop.typed = "Wild"
    workshop.keep(EN)
    workshop.forget("Bump")
    assert list(entered().kept) == ["Wild", "The coin left behind turns"]
