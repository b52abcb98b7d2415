"""What every test can use: a private Postgres and a browser."""

import gc

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.test.testcases import QuietWSGIRequestHandler

from botyard.hosting.postgres.cluster import Cluster

pytest.register_assert_rewrite("tests.engines", "tests.browser", "tests.stack")

from tests.browser import browser, console_errors, page  # noqa: E402, F401
from tests.cast import house_bots, owner, rival, staff, worker  # noqa: E402, F401

# `live_server` writes an answer in pieces. Otherwise the last would wait 40 ms for the client's receipt.
QuietWSGIRequestHandler.disable_nagle_algorithm = True


def pytest_collection_finish():
    gc.freeze()  # Otherwise every full garbage collection walks all the tests and all that they import.


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_blocker):
    """Start this process's own Postgres when a test first asks for the database."""
    assert settings.SETTINGS_MODULE == "tests.settings", "tests would empty a real site's database"
    with Cluster(settings.BOTYARD_DATA).running():
        with django_db_blocker.unblock():
            with connections["default"].cursor() as cursor:
                cursor.execute("ALTER SYSTEM SET fsync = off")
                cursor.execute("SELECT pg_reload_conf()")
            call_command("migrate", verbosity=0)
        yield
        with django_db_blocker.unblock():
            connections.close_all()


@pytest.fixture(autouse=True)
def no_copies_from_other_tests():
    from arena.caching import serving

    serving.forget_copies()
