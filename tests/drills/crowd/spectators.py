"""Crowds watch a ladder and a tournament while they play. Costs are the CPU time of the web and Postgres."""

import gzip
import http.client
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import psutil
import psycopg

from botyard.hosting.postgres.cluster import Cluster
from tests.drills.crowd import web_server as web
from tests.drills.crowd.frame import Figure

SPECTATORS, POLL_SECONDS, WATCH_SECONDS = 200, 3, 14
TICK_SECONDS = 4
INSIDE = "from tests.drills.crowd.spectated_site import *; "
RENAME = "UPDATE submissions_bot SET name = split_part(name, '-', 1) || %s WHERE name ~ '^b[0-9]'"


class Browser(http.client.HTTPConnection):
    def __init__(self, site, session=None):
        super().__init__(site.url.removeprefix("http://"), timeout=60)
        self.sent = {"Accept-Encoding": "gzip"}
        if session:
            self.sent["Cookie"] = f"sessionid={session}; csrftoken={session}"

    def get(self, path, headers=()):
        """The headers, and the body as it was sent."""
        try:
            self.request("GET", path, headers=self.sent | dict(headers))
            response = self.getresponse()
        except ConnectionError:  # The server closes an idle connection, and a browser then opens another.
            self.close()
            self.request("GET", path, headers=self.sent | dict(headers))
            response = self.getresponse()
        assert response.status in (200, 304), (path, response.status)
        return response.headers, response.read()


def cpu_seconds(site):
    seconds = 0
    for process in web.processes(site) + site.part("botyard.hosting.postgres.keeper").children(
        recursive=True
    ):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])  # A process that has ended is counted in its parent.
    return seconds


def repeat_views(site, paths, session, views):
    """The CPU milliseconds of a whole view of each path. They take turns, as machines drift."""
    costs = dict.fromkeys(paths, 0)
    with closing(Browser(site, session)) as browser:
        for path in paths * 2:
            browser.get(path)
        for path in paths * 3:
            before = cpu_seconds(site)
            for _ in range(views // 3):
                browser.get(path)
            costs[path] += 1000 * (cpu_seconds(site) - before) / views
    return costs


def watch(site, path, sessions, seconds, headers):
    """The share of a core that they cost after their first view, and the longest wait for a change."""
    mark, browsers = f"-{time.monotonic_ns()}", [Browser(site, session) for session in sessions]
    for browser in browsers:
        browser.get(path, headers)
    began, before = time.monotonic(), cpu_seconds(site)

    def follow(number):
        etag, seen = "", float("inf")
        # A site too busy to answer misses its target, and the drill goes on.
        with closing(browsers[number]) as browser, suppress(TimeoutError):
            time.sleep(POLL_SECONDS * number / len(browsers))
            while time.monotonic() < began + seconds:
                told, body = browser.get(path, headers | {"If-None-Match": etag})
                etag, after = told["ETag"], told["X-Refresh-After"]
                # This is how long site.js waits.
                pause = float(after) + 0.2 * number / len(browsers) if after else POLL_SECONDS
                if body and mark.encode() in gzip.decompress(body):
                    seen = min(seen, time.monotonic())
                time.sleep(max(0, min(pause, began + seconds - time.monotonic())))
            return seen
        return float("inf")

    with ThreadPoolExecutor(len(browsers)) as pool:
        sightings = pool.map(follow, range(len(browsers)))
        time.sleep(seconds / 3)
        time.sleep(-time.time() % TICK_SECONDS + 0.2)  # Just after a render, a change has longest to wait.
        with psycopg.connect(**Cluster(site.data).address()) as database:
            database.execute(RENAME, [mark])
        changed = time.monotonic()
        delay = max(sightings) - changed
    return (cpu_seconds(site) - before) / (time.monotonic() - began), delay


@contextmanager
def playing(site):
    with site.spawn(
        "shell", "--no-imports", "--command", f"{INSIDE}play()", stdout=subprocess.PIPE
    ) as player:
        try:
            player.stdout.readline()
            yield
        finally:
            player.terminate()


def matches_played(site):
    with psycopg.connect(**Cluster(site.data).address()) as database:
        return database.execute("SELECT count(*) FROM matches_match WHERE status = 'finished'").fetchone()[0]


def unwatched_share(site):
    began, before = time.monotonic(), cpu_seconds(site)
    time.sleep(WATCH_SECONDS / 2)
    return (cpu_seconds(site) - before) / (time.monotonic() - began)


def crowds(site, pages, sessions):
    """Postgres also works for the matches, and that is taken off.

    It is measured with nobody watching, just before and after each crowd, since the machine's speed drifts.
    """
    poll = {"X-Refresh": "paced"}
    kinds = {
        "visitors": ([None] * SPECTATORS, poll),
        "users": (sessions, poll),
        "reloading users": (sessions, {}),
    }
    after = unwatched_share(site)
    for name, path in pages.items():
        for kind, (crowd, headers) in kinds.items():
            played = matches_played(site)
            share, delay = watch(site, path, crowd, WATCH_SECONDS, headers)
            played = matches_played(site) - played
            before, after = after, unwatched_share(site)
            print(f"  play with nobody watching: {(unwatched := (before + after) / 2):.3f} of a core")
            yield Figure(f"{SPECTATORS} {kind} at the {name} add", share - unwatched, "of a core", most=0.25)
            yield Figure("  the last saw a change after", delay, "s", most=5)
            yield Figure("  matches played meanwhile", played, least=WATCH_SECONDS)


def run(drill):
    """The short form has only the repeat views, of a smaller field."""
    site = web.web_site(drill)
    sizes = (12, 1) if drill.short else (100, SPECTATORS)
    made = json.loads(site.python(f"{INSIDE}populate{sizes}"))
    pages, sessions = made["pages"], made["sessions"]
    # The scheduler queues the first matches, and then has nothing to write.
    time.sleep(2 if drill.short else 6)
    watched = [pages["ladder"], pages["tournament"]] + (
        [] if drill.short else ["/", f"/api/v1{pages['ladder'][:-1]}"]
    )
    for who, session in {"a visitor": None, "a user": sessions[0]}.items():
        costs = repeat_views(site, ["/healthz", *watched], session, 300 if drill.short else 600)
        for path in watched:
            name = f"{who}'s repeat view of {path} ({costs[path]:.2f} ms)"
            yield Figure(name, costs[path] / costs["/healthz"], "times /healthz", most=2)
    if not drill.short:
        with playing(site):
            yield from crowds(site, pages, sessions)
