import os
import re
import shutil
from textwrap import dedent

import pytest

from engines import GAMES
from tests.stack import ROOT

MANUAL = (ROOT / "docs/adding-a-game.md").read_text()
EXAMPLES = dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", MANUAL, re.DOTALL))
"""The manual's files, by the path in each one's first line."""
OLD_RECIPE = ROOT / "tests/fifth_game/files"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text))
    return folder


def tic_tac_toe(*additions):
    """The manual's game.py, with more code after it."""
    return "\n".join([EXAMPLES["tic_tac_toe/game.py"], *map(dedent, additions)])


def copy_of_botyard(folder):
    """The path of manage.py in a copy whose files a test may edit."""
    for name in ("arena", "bots", "engines", "platform"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("manage.py", "requirements.txt"):
        shutil.copy(ROOT / name, folder)
    return folder / "manage.py"


@pytest.fixture
def examples(tmp_path):
    return write(tmp_path / "games", EXAMPLES)


@pytest.fixture
def use_games():
    """Sets BOTYARD_GAMES for this process and its children. Afterwards the outside games are forgotten."""
    with pytest.MonkeyPatch.context() as patch:

        def use(*folders):
            patch.setenv("BOTYARD_GAMES", os.pathsep.join(map(str, folders)))
            GAMES.refresh()

        yield use
    GAMES.refresh()
