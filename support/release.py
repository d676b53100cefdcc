"""The last release, for the benchmarks that run beside it."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
LAST_RELEASE = "0dc700d"


def release_from_git(folder: Path) -> Path:
    command = ["git", "archive", "--format=zip", LAST_RELEASE]
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True)
    if done.returncode:
        sys.exit(f"git has no commit {LAST_RELEASE} here. Name a checkout of the last release.")
    zipfile.ZipFile(io.BytesIO(done.stdout)).extractall(folder)
    return folder
