"""Empty databases in the tests' own Postgres, for what must not begin with a migrated one."""

import os
from contextlib import contextmanager
from unittest import mock
from uuid import uuid4

from django.contrib.contenttypes.models import ContentType
from django.db import connection


@contextmanager
def new_database(options=""):
    """Django uses it inside the block, and so do commands that are called in this process."""
    name = f"test_{uuid4().hex}"
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name} {options}")
    connection.close()
    ContentType.objects.clear_cache()
    try:
        # Commands name the real settings in the environment, which is put back.
        with mock.patch.dict(connection.settings_dict, NAME=name), mock.patch.dict(os.environ):
            yield
    finally:
        connection.close()
        ContentType.objects.clear_cache()
