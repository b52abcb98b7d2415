import shutil

import pytest

from bots.features import Features
from engines import GAMES
from tests.stack import ROOT


@pytest.fixture(autouse=True, scope="module")
def outside_games_are_forgotten():
    yield
    GAMES.refresh()


@pytest.fixture(scope="module")
def orchard(tmp_path_factory):
    """The features of the game that `new-game` writes, for three players."""
    folder = tmp_path_factory.mktemp("games") / "orchard"
    return Features(shutil.copytree(ROOT / "platform/botyard/authoring/game_template", folder), 3)
