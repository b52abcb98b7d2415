from itertools import count
from random import Random
from secrets import token_urlsafe
from types import SimpleNamespace

import pytest

from arena.live.players import Player
from arena.live.worker import LiveWorkerProcess
from arena.runner import Runner
from arena.sandbox import choose_confinement
from arena.submissions.house import house_submission
from tests.cast import GAME
from tests.house_copies import add_house_bots


@pytest.fixture(scope="package")
def runner(tmp_path_factory):
    with Runner(tmp_path_factory.mktemp("bots"), choose_confinement()) as runner:
        yield runner


@pytest.fixture
def live_worker(runner, db):
    """What the Celery task serves with, here in the test's own process and transaction."""
    worker = LiveWorkerProcess(runner, ["python"])
    worker.beat()
    yield worker
    worker.close()


@pytest.fixture
def greedy(db):
    add_house_bots([GAME])
    return house_submission(GAME, "greedy").pk


@pytest.fixture
def ann(owner, greedy):
    return Player(owner)


@pytest.fixture
def bob(rival, greedy):
    return Player(rival)


@pytest.fixture(autouse=True)
def _same_luck(monkeypatch):
    """Every run has the same deal, seat and random moves."""
    seeds = count()
    chance = SimpleNamespace(
        token_hex=lambda size: "07" * size, randbelow=lambda seats: 1, token_urlsafe=token_urlsafe
    )
    monkeypatch.setattr("arena.live.starting.secrets", chance)
    monkeypatch.setattr("tests.live.scenes.Random", lambda _: Random(next(seeds)))
