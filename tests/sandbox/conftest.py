import pytest

from arena.sandbox import Confinement, Sandbox
from arena.sandbox.choice import BEST_FIRST
from tests.sandbox.running import require


@pytest.fixture(scope="module", params=BEST_FIRST)
def sandbox(request, tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("bots"), require(request.param)) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def unconfined(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("bots"), Confinement.NONE) as sandbox:
        yield sandbox
