import logging

import pytest


@pytest.fixture(autouse=True)
def no_swallowed_errors(caplog):
    """The scheduler logs a tournament's exception and goes on. A test must not."""
    yield
    assert not [
        caplog.handler.format(record)
        for record in caplog.get_records("call")
        if record.levelno >= logging.ERROR
    ]
