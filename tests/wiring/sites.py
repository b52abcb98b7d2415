"""For tests of a real site's processes, which need no match to be played."""

import shutil
import subprocess
from contextlib import contextmanager
from functools import cache

from django.conf import settings

from tests.stack import Stack

# Celery's own no-op. A worker has run it once the queue, which keeps a message until then, is empty of it.
ROUND_TRIP = """
import time
from django.db import connection
from botyard.celery import app
sent = app.send_task("celery.accumulate", [1]).id
with connection.cursor() as cursor:
    while cursor.execute("SELECT FROM pgmq.q_celery WHERE message->'headers'->>'id' = %s", [sent]).rowcount:
        time.sleep(0.05)
print("done")
"""
_REST = """
from arena.ladders.models import Ladder
from botyard.hosting.scheduler import prepare_site
prepare_site()
Ladder.objects.update(house_matches=0)
"""


def at_rest(site):
    """Keeps a new site's house bots from playing. They would take a core, and its worker for minutes."""
    site.python(_REST)
    return site


def rested_data(folder):
    """Makes this the data folder of a new site at rest. Copying one is much quicker than setting one up."""
    return shutil.copytree(_first_rested_data(), folder)


@cache
def _first_rested_data():
    only_shipped_games = {"PYTHONPATH": "", "BOTYARD_GAMES": ""}  # Whichever test happens to ask first.
    return at_rest(Stack(settings.BOTYARD_DATA / "rested site", env=only_shipped_games)).data


@contextmanager
def serving(site):
    """Runs `web` alone, and gives its process."""
    with (
        site.log.open("w") as log,
        site.spawn("web", "--port=0", stdout=subprocess.PIPE, stderr=log) as web,
    ):
        try:
            site.url = web.stdout.readline().split()[-1].rstrip("/")
            assert site.get("/healthz")[0] == 200
            yield web
        finally:
            web.terminate()
    assert "Traceback" not in site.output()
