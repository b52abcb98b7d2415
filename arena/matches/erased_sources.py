"""Removes a worker's copies and builds of uploads whose files the site has erased."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from django.db import Error as DatabaseError
from django.db import connection

from arena.runner import workspace
from arena.submissions.models import Source
from arena.submissions.quotas import Size

PAUSE_SECONDS = 60


def remove_erased(folder: Path) -> None:
    kept = Source.objects.filter(pk__in=workspace.hashes_in(folder))
    for content_hash in kept.alias(size=Size("archive")).filter(size=0).values_list("pk", flat=True):
        with suppress(OSError):  # Another process may share the folder.
            workspace.remove(folder / content_hash)


def keep_removing_erased(folder: Path) -> None:
    threading.Thread(target=_remove_for_ever, args=[folder], daemon=True, name="erased sources").start()


def _remove_for_ever(folder: Path) -> None:
    while True:
        with suppress(DatabaseError, OSError):
            remove_erased(folder)
        connection.close()
        time.sleep(PAUSE_SECONDS)
