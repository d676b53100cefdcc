"""`coin-clusters workshop`: the window, opened on the rule workshop."""

import click

from sandbox.files.language import LANGUAGES
from sandbox.files.words import quoted
from sandbox.model.errors import InputError
from sandbox.model.single_rules import COMPOSED_RULES


@click.command("workshop")
@click.argument("rule", required=False)
@click.option("--lang", type=click.Choice(LANGUAGES, case_sensitive=False), help="The language.")
def command(rule: str | None, lang: str | None) -> None:
    """Open the window on the workshop, where a flip rule is built, played and tested.

    RULE is the key of the rule to begin with, such as landed-on.roll or mover.stuck.1.
    """
    from sandbox.cli.play import open_window

    if rule is not None and rule not in COMPOSED_RULES:
        raise InputError(
            f"there is no rule {quoted(rule)}. Give a key such as landed-on.roll or "
            "mover.stuck.1, or leave it out and build the rule in the window"
        )
    open_window(lambda go: go.workshop(rule), lang)
