import pytest
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from django.test import override_settings

from tests.access.sending import undone
from tests.access.world import World


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    """It lives in one transaction, which a request's usual tidying of connections would end."""
    signals = (request_started, request_finished)
    with django_db_blocker.unblock(), undone(), override_settings(EMAIL_HOST="127.0.0.1"):
        for signal in signals:
            signal.disconnect(close_old_connections)
        try:
            yield World()
        finally:
            for signal in signals:
                signal.connect(close_old_connections)
