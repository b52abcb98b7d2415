import pytest

from arena.accounts.models import User
from tests.teams.people import team_of


@pytest.fixture
def ann(db):
    return User.objects.create_user("ann")


@pytest.fixture
def bob(db):
    return User.objects.create_user("bob")


@pytest.fixture
def cat(db):
    return User.objects.create_user("cat")


@pytest.fixture
def rooks(ann, bob):
    return team_of("The Rooks", ann, bob)
