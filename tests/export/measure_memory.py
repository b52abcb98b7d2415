"""Memory and CPU time while 100,000 matches are exported: `python -m tests.export.measure_memory`.

It makes a site in a temporary folder, and runs `export --site` against its web server.
"""

import os
import subprocess
import tempfile
from pathlib import Path

import psutil

from botyard.hosting.database import database
from tests.stack import Stack

MARKS = (1_000, 10_000, 99_000)  # The last is short of the end, so that the command is still there.
MATCHES = 100_000


def store_matches(number=MATCHES):
    from django.db import connection

    from arena.matches.queue import queue_deal
    from arena.matches.terms import default_terms
    from arena.submissions.house import house_submission, install_house_bots
    from engines import GAMES
    from tests.cast import GAME, finish_next
    from tests.export.copies import copy_match

    install_house_bots()
    queue_deal(default_terms(GAMES[GAME]), [house_submission(GAME, "random")] * 2, "ladder", rotate=False)
    match = finish_next()
    copy_match(match, number - 1)
    connection.cursor().execute("ANALYZE")
    print(f"Stored {number:,} matches of {len(match.move_log.moves)} moves.", flush=True)


def usage(processes):
    busiest = max(processes, key=lambda process: process.cpu_times().user)
    return f"{busiest.memory_info().rss / 2**20:.0f} MiB, {sum(busiest.cpu_times()[:2]):.0f} s of CPU"


def measure(site):
    with site.spawn("web", "--port=0", stdout=subprocess.PIPE) as web:
        try:
            url = web.stdout.readline().split()[-1]
            with site.spawn("export", "--site", url, stdout=subprocess.PIPE) as export:
                for count, _ in enumerate(export.stdout, 1):
                    if count in MARKS:
                        server, command = psutil.Process(web.pid).children(), [psutil.Process(export.pid)]
                        print(f"{count:,}: server {usage(server)}; command {usage(command)}", flush=True)
            assert count == MATCHES
        finally:
            web.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)  # Never a real site's.
        os.environ["BOTYARD_DATA"] = str(Path(folder, "data"))
        with database():
            store_matches()
            measure(Stack(os.environ["BOTYARD_DATA"]))
