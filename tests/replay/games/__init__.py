"""Small games with no board and no rules.md."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from engines import GAMES

FOLDER = Path(__file__).parent


@contextmanager
def example(name, folder=FOLDER):
    """Makes one of these games known inside the block."""
    try:
        yield GAMES.find(folder / name)
    finally:
        GAMES.refresh()


def added(name, folder, files):
    """Like `example`, for a copy of the game in `folder` that also has these files."""
    shutil.copytree(FOLDER / name, folder / name)
    for path, content in files.items():
        (folder / name / path).parent.mkdir(exist_ok=True)
        (folder / name / path).write_bytes(content)
    return example(name, folder)
