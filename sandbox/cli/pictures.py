"""The picture of a finished game, which `match` and `replay` both write."""

from pathlib import Path

from sandbox.cli.outcome import result_of
from sandbox.files.pictures import write_image
from sandbox.model.record import Record

PICTURE_SIZE = (1280, 800)  # pixels


def write_last_picture(record: Record, path: Path, size: tuple[int, int] = PICTURE_SIZE) -> None:
    from sandbox.art.picture import picture

    write_image(path, picture(record.positions[-1], size, caption=result_of(record)))
