import pytest

from arena.runner import Runner
from arena.sandbox import choose_confinement


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    with Runner(tmp_path_factory.mktemp("bots"), choose_confinement()) as runner:
        yield runner
