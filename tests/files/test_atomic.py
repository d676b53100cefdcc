import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from benchmarks.faults_saves import kill_while_saving
from sandbox.files.atomic import require_writable, write_bytes
from sandbox.files.keeping import write_image
from sandbox.model.errors import InputError, StorageError

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes or pipes")


def failing(code):
    def fail(*_arguments, **_options):
        raise OSError(code, os.strerror(code))

    return fail


def test_it_makes_folders_replaces_the_file_and_leaves_nothing_else(tmp_path):
    path = tmp_path / "mes scènes" / "表.txt"
    write_bytes(path, b"old")
    write_bytes(path, "é".encode())
    require_writable(path)
    assert path.read_bytes() == b"\xc3\xa9"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("owner", "step", "code", "cause"),
    [
        (os, "fsync", errno.ENOSPC, "the disk is full"),
        (Path, "open", errno.EROFS, "read-only"),
        (Path, "open", errno.EACCES, "read-only"),
        (Path, "replace", errno.EIO, os.strerror(errno.EIO)),
    ],
)
def test_a_failed_write_names_its_cause_and_keeps_the_old_file(tmp_path, owner, step, code, cause):
    path = tmp_path / "save"
    path.write_bytes(b"old")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, step, failing(code))
        with pytest.raises(StorageError, match=f"save cannot be written: .*{cause}"):
            write_bytes(path, b"new")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_is_busy_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    attempts = [failing(errno.EACCES), Path.replace]
    monkeypatch.setattr(Path, "replace", lambda draft, target: attempts.pop(0)(draft, target))
    write_bytes(tmp_path / "save", b"new")
    assert (tmp_path / "save").read_bytes() == b"new"


def test_a_folder_or_a_path_through_a_file_is_refused_beforehand(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="it is a folder"):
        require_writable(tmp_path)
    with pytest.raises(StorageError, match="is a file, not a folder"):
        require_writable(tmp_path / "file" / "save")


@posix_only
def test_a_link_and_a_private_mode_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_bytes(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o600)


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_bytes(tmp_path / "pipe", b"new")
    assert os.read(reader, 10) == b"new"
    os.close(reader)


def test_only_old_drafts_are_swept_away(tmp_path):
    old, recent = (tmp_path / f".coin-clusters-draft-{name}" for name in ("old", "recent"))
    old.touch()
    recent.touch()
    os.utime(old, (0, 0))
    write_bytes(tmp_path / "save", b"")
    assert (old.exists(), recent.exists()) == (False, True)


def test_a_picture_takes_the_format_of_its_name(tmp_path):
    image = Image.new("RGBA", (4, 4))
    for name, kind in (("a.PNG", "PNG"), ("a.jpg", "JPEG")):
        write_image(tmp_path / name, image)
        with Image.open(tmp_path / name) as written:
            assert written.format == kind
    with pytest.raises(InputError, match=r"must end in \.png"):
        write_image(tmp_path / "scene.toml", image)


def test_the_last_good_save_opens_after_a_kill(tmp_path):
    assert kill_while_saving(tmp_path, kills=3, seed=1).failures == []


@posix_only
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_standard_output_that_is_added_to_a_log_keeps_the_log(tmp_path, name):
    log = tmp_path / "log.txt"
    log.write_bytes(b"old\n")
    script = f"""
from sandbox.files.atomic import require_writable, write_bytes
print("before")
require_writable({name!r})
write_bytes({name!r}, b"new\\n")
print("after")
"""
    with log.open("ab") as output:
        subprocess.run([sys.executable, "-c", script], stdout=output, check=True)
    assert log.read_bytes() == b"old\nbefore\nnew\nafter\n"
