"""A running site's database, seen through its own models by the process that is trying it.

Django can be set up on only one site, so call `attach` once, and import models after it.
"""

import io
import os
import time

import psutil

from bots.house import house_bots
from tests.stack import PATIENCE_SECONDS, is_alive

RANDOM = house_bots("")["random"].read_text()
_PR_SET_CHILD_SUBREAPER = 36


def attach(environment):
    os.environ.update(environment)
    from botyard.hosting.database import set_up_django
    from botyard.hosting.supervisor import interrupt_on_signals

    interrupt_on_signals()  # So that a drill which is stopped still stops its site.
    set_up_django()


def patiently(action):
    """Its result, once the database has stayed up for long enough."""
    from django.db import InterfaceError, OperationalError, connection

    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except (InterfaceError, OperationalError):
            connection.close()
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


def upload(username, game):
    """A bot that moves at random, and so can only fault if the host makes it."""
    from arena.accounts.models import User
    from arena.submissions.uploads import submit

    owner = User.objects.get_or_create(username=username)[0]
    content = io.BytesIO(f"# {username}\n{RANDOM}".encode())
    return submit(owner, game, "dice", "main.py", content).submission


def prepare():
    """Sets the site up, with its house bots retired: they think for far longer than the platform works."""
    from arena.submissions.models import Bot
    from botyard.hosting.database import database
    from botyard.hosting.scheduler import prepare_site

    with database():
        prepare_site()
        Bot.objects.filter(owner__is_house=True).update(retired=True)


def adopt_orphans():
    """From now on a process that outlives its parent becomes our child, where `descendants` finds it."""
    from arena.sandbox.launcher.kernel import prctl

    prctl(_PR_SET_CHILD_SUBREAPER, 1)


def descendants():
    return [process for process in psutil.Process().children(recursive=True) if is_alive(process)]
