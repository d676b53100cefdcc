"""The program's words in each language, read from `assets/languages/`."""

from collections.abc import Iterable

from sandbox.model.coin import Coin
from sandbox.model.currency import value_label
from sandbox.model.errors import CoinClustersError, InputError
from sandbox.model.phrase import Message, Phrase, phrases

LANGUAGES = ("en", "fr", "ja")


class Language:
    """Call it with a phrase's key and the values for its {places}."""

    def __init__(self, code: str) -> None:
        if code not in LANGUAGES:
            raise InputError(
                Phrase("value_error.no_language", code=code, known=", ".join(LANGUAGES))
            )
        self.code = code
        self._phrases = phrases(code)

    def __call__(self, key: str, /, **values: object) -> str:
        return self._phrases[key].format(**values)

    def message(self, message: Message) -> str:
        """Words that were chosen without knowing the language."""
        return message.in_language(self.code) if isinstance(message, Phrase) else message

    def error(self, error: CoinClustersError, *, place: bool = True) -> str:
        """The error, for a notice. `place=False` leaves out a file that is already in view."""
        phrase = error.phrase
        if phrase is None:
            return str(error)
        phrase = phrase if place else phrase.cause
        text = phrase.in_language(self.code).rstrip()
        if not self._phrases[phrase.key].startswith("{"):  # a file or a key keeps its case
            text = text[:1].upper() + text[1:]
        return text

    def sentences(self, sentences: Iterable[str]) -> str:
        """One after another. Japanese puts no space between them."""
        return self("language.sentences", first="", second="").join(sentences)

    def number(self, number: float, decimals: int = 0) -> str:
        return f"{number:.{decimals}f}".replace(".", self("language.decimal_mark"))

    def figure(self, number: float) -> str:
        """A number with as many decimals as it needs."""
        return f"{number:g}".replace(".", self("language.decimal_mark"))

    def scene_title(self, name: str) -> str:
        """The title of a shipped scene, by its bare name."""
        return self._phrases.get(f"scene.{name}", name)

    def coin(self, coin: Coin) -> str:
        """A coin as a player would name it, without the article."""
        return self("coin.named", value=value_label(coin.currency, coin.value))
