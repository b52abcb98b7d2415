"""Empty databases in the tests' own Postgres, for what must not begin with a migrated one."""

import os
from contextlib import contextmanager
from unittest import mock
from uuid import uuid4

from django.contrib.contenttypes.models import ContentType
from django.core.cache import cache
from django.db import connection


@contextmanager
def new_database(options=""):
    """Django uses it inside the block, and so do commands that are called in this process."""
    name = f"test_{uuid4().hex}"
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name} {options}")
    _forget_the_database()
    try:
        # Commands name the real settings in the environment, which is put back.
        with mock.patch.dict(connection.settings_dict, NAME=name), mock.patch.dict(os.environ):
            yield
    finally:
        _forget_the_database()


def _forget_the_database():
    """Rows of another database have the same ids, so nothing that was kept by id may be used again."""
    connection.close()
    ContentType.objects.clear_cache()
    cache.clear()
