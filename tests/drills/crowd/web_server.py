"""The site that the web server's parts share, and what its processes use."""

import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psycopg

from botyard.hosting.postgres.cluster import Cluster
from tests.drills.crowd.core_waits import CoreWaits
from tests.raw_clients import GAME

PAGES = ("/", f"/ladders/{GAME}/", "/api/v1/ladders", "/static/web/layout.css")
LATE_BY_SECONDS = 3
"""The server looks for stalled clients once a second, and needs a moment to get to a burst of new ones."""


def stall_seconds(drill):
    return 5 if drill.short else 30


def web_site(drill):
    """The long form keeps the default time for stalling, and so checks it."""
    env = {"BOTYARD_STALL_SECONDS": str(stall_seconds(drill))} if drill.short else {}
    return _warmed(drill, drill.site("--workers=0", **env))


@cache
def _warmed(drill, site):
    for _ in range(4):
        time_pages(drill, site)
    return site


@cache
def token(site):
    return site.run("token", "ada", "--create").stdout.strip()


def time_pages(drill, site):
    """The seconds that the slowest of a few pages takes."""
    times, servers = [], processes(site)
    for path in PAGES:
        waits, began = CoreWaits(drill, servers), time.monotonic()
        status, text = site.get(path)
        assert status == 200, (path, status, text)
        times.append(time.monotonic() - began - waits.seconds())
    return max(times)


def processes(site):
    return site.part("web").children()


def memory_mib(site):
    return sum(process.memory_info().rss for process in processes(site)) / 2**20


def open_files(site):
    return sum(process.num_fds() for process in processes(site))


def temporary_mib(site):
    """The size of the nameless files that the fullest web process holds open."""
    return max(sum(_nameless_sizes(process)) for process in processes(site)) / 2**20


def _nameless_sizes(process):
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            if (file := link.stat()).st_nlink == 0:
                yield file.st_size


def database_connections(site):
    """All of the site's, the scheduler's among them."""
    with psycopg.connect(**Cluster(site.data).address()) as database:
        others = "backend_type = 'client backend' AND pid != pg_backend_pid()"
        return database.execute(f"SELECT count(*) FROM pg_stat_activity WHERE {others}").fetchone()[0]
