import pytest

from arena.accounts import classes
from tests.teams.conftest import ann, bob, cat  # noqa: F401


@pytest.fixture
def year(ann, bob):  # noqa: F811
    """Ann and Bob are in it, and Cat is not."""
    classes.add(made := classes.create("Year 9"), [ann, bob])
    return made
