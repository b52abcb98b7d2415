import pytest

from botyard.cli import main


@pytest.fixture
def command(capfd):
    """Runs a command in this process, which saves starting Python. Gives its status, output and errors."""

    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as exit:
            status = exit.code
        return status, *capfd.readouterr()

    return run
