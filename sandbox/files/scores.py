"""The best score in each flicking challenge, kept from one run to the next."""

import hashlib
import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Required

from sandbox.files.documents import read_document, write_document
from sandbox.files.keys import from_data, keys_of
from sandbox.files.locking import locked
from sandbox.files.scenes import data_from_scene, load_scene, shipped_scenes
from sandbox.files.text import is_file
from sandbox.model.challenge import Score
from sandbox.model.errors import InputError, naming
from sandbox.model.folders import user_folder
from sandbox.model.phrase import Phrase
from sandbox.model.scene import Scene
from sandbox.model.schema import Limits

FORMAT = 1
_BEST: Any = keys_of(
    challenge=Required[str],
    flicks=Required[Annotated[int, Limits(least=1)]],
    distance=Required[Annotated[float, Limits(least=0)]],
)
_FILE: Any = keys_of(format=int, best=list[_BEST])


@cache
def shipped_challenges() -> dict[str, Scene]:
    """By name, in the order in which they are played."""
    return {name: load_scene(name) for name in shipped_scenes("challenges")}


def score_key(scene: Scene) -> str:
    """A shipped challenge goes by its name, and any other by a digest of what makes it hard."""
    assert scene.challenge is not None
    if name := next((name for name, each in shipped_challenges().items() if each == scene), ""):
        return name
    bare = replace(scene, name="", challenge=replace(scene.challenge, par=1, solution=()))
    data = data_from_scene(bare)
    text = json.dumps([data.get(key) for key in ("table", "obstacles", "coins", "challenge")])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def scores_path() -> Path:
    return user_folder() / "scores.json"


def load_scores() -> dict[str, Score]:
    if not is_file(path := scores_path()):
        return {}
    try:
        data = read_document(path, FORMAT)
        with naming(path):
            best = from_data(data, _FILE).get("best", ())
    except InputError as error:
        raise InputError(Phrase("read_error.scores", cause=error.message)) from None
    return {each["challenge"]: Score(each["flicks"], each["distance"]) for each in best}


def keep_score(key: str, score: Score) -> None:
    """Write it if it is the best yet, and keep what other windows have written."""
    with locked(path := scores_path()):
        scores = load_scores()
        scores[key] = min(score, scores.get(key, score))
        best = [{"challenge": name, **each._asdict()} for name, each in scores.items()]
        write_document(path, {"format": FORMAT, "best": best})
