import pytest

from arena.ladders.configuration import create_ladder
from tests.cast import GAME
from tests.house_copies import add_house_bots


@pytest.fixture
def one_games_house_bots(db):
    add_house_bots([GAME])


@pytest.fixture
def ladder(one_games_house_bots):
    """One game's default ladder, with its house bots."""
    return create_ladder(GAME, GAME, "Kyoto Protocol", rest_matches=12, house_matches=8, rest_sigma=0)


@pytest.fixture
def cup(one_games_house_bots):
    """A ladder that bots must be entered in."""
    return create_ladder(GAME, "cup", "Cup", rest_matches=12, house_matches=0, rest_sigma=0, finals_matches=8)
