"""For tests of a real site's processes, which need no match to be played."""

import subprocess
from contextlib import contextmanager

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
