"""The whole site under `up`, on the embedded Postgres and broker, with four owners' `random` bots a game."""

import os
import time
from contextlib import suppress

import psutil

from engines import GAMES
from tests.benchmarks.local import play
from tests.benchmarks.peers import keep_to
from tests.benchmarks.rows import at_least, at_most
from tests.drills import inside
from tests.stack import Stack, wait_for

CORES, WARM_UP, MATCHES, IDLE_SECONDS = 2, 40, 500, 60

STORED = """
SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE relname <> 'matches_seatlog'
"""


def sql(statement, *values):
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchone()[0]


def cpu_seconds(processes):
    """Theirs, and that of all the children that they have waited for."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def rest():
    from tests.drills.audit import at_rest

    wait_for(at_rest, "the site to come to rest")


def play_ladder(slug):
    """Matches rated each second, and bytes stored for each decision."""
    from arena.ladders.configuration import change_ladder
    from arena.ladders.models import Ladder

    def rated_after(least):
        while (rated := sql("SELECT rated FROM ladders_ladder WHERE slug = %s", slug)) < least:
            time.sleep(0.1)
        return rated, time.monotonic()

    size = sql(STORED)
    change_ladder(ladder := Ladder.objects.get(slug=slug), rest_sigma=0, rest_matches=10**6)
    for number in range(4):
        inside.upload(f"owner{number}", slug)
    first, start = rated_after(WARM_UP)
    last, end = rated_after(first + MATCHES)
    change_ladder(ladder, rest_matches=1)
    rest()
    decisions = sql(
        "SELECT sum(cardinality(moves)) FROM matches_movelog JOIN matches_match ON id = match_id"
        " WHERE game = %s",
        slug,
    )
    return (last - first) / (end - start), float(sql(STORED) - size) / decisions


def replay_kilobytes(site):
    """All that a browser with an empty cache fetches, for the longest matches at the largest tables."""
    from playwright.sync_api import sync_playwright

    from arena.matches.models import MoveLog
    from arena.matches.queue import queue_deal
    from arena.matches.terms import default_terms
    from arena.submissions.house import house_submission
    from tests.browser import launch

    longest = {}
    for slug, game in GAMES.items():
        lineup = [house_submission(slug, name) for name in ("random", "greedy")] * 4
        for _ in range(3):
            queue_deal(default_terms(game), lineup[: game.players[-1]], "benchmark")
        rest()
        log = max(MoveLog.objects.filter(match__game=slug), key=lambda log: len(log.moves))
        longest[log.pk] = f"{game.title}, {len(log.moves)} moves"

    sizes = {}
    with sync_playwright() as playwright, launch(playwright) as browser:
        for match, what in longest.items():
            page, fetched = browser.new_page(), []
            page.on("requestfinished", lambda request, fetched=fetched: fetched.append(request))
            page.goto(f"{site.url}/matches/{match}/", wait_until="networkidle")
            assert any("/frames/" in request.url for request in fetched)
            parts = [request.sizes() for request in fetched]
            sizes[what] = sum(part["responseHeadersSize"] + part["responseBodySize"] for part in parts) / 1000
    return max(sizes.items(), key=lambda item: item[1])


def measure():
    keep_to(CORES)
    site = Stack(os.environ["BOTYARD_DATA"], f"--workers={CORES}")
    inside.attach(site.env)
    inside.prepare()
    site.start()
    try:
        for slug, game in GAMES.items():
            alone = play(slug, jobs=CORES, matches=MATCHES).matches
            rate, size = play_ladder(slug)
            yield at_least(
                f"Rated on the site, {game.title}", f"{rate:.1f} matches/s", rate / alone, 0.7, "`play`"
            )
            yield at_most("stored for each decision", size, 20, " bytes")
        what, size = replay_kilobytes(site)
        yield at_most(f"Opening the largest replay: {what}", size, 150, " KB")

        time.sleep(10)
        processes = [psutil.Process(site.process.pid), *site.processes()]
        before = cpu_seconds(processes)
        time.sleep(IDLE_SECONDS)
        spent = cpu_seconds([processes[0], *site.processes()]) - before
        yield at_most("An idle site, with Postgres", 100 * spent / IDLE_SECONDS, 3, "% of a core")
    finally:
        site.stop()
